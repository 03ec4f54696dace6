"""Matching score columns to classes by their names: p_cat, .pred_cat, P (y=cat) or plain cat."""

import re
from collections.abc import Collection, Iterator

from msgspec import Struct

from modelacc_gui.data.conventions import UNSPACED_WORDS
from modelacc_gui.data.labels import canonical, polarity

_LONGEST_NAME = 120
_TELLING_LETTERS = 3
_WORD = re.compile(r"[A-Z]?[^\W\d_A-Z]+|[A-Z]+(?![a-z])")
_PIECE = re.compile(rf"{_WORD.pattern}|\d+|.")


class ClassGroup(Struct, frozen=True):
    prefix: str
    suffix: str
    columns: dict[str, str]
    """The column of each class."""

    @property
    def template(self) -> str:
        return f"{self.prefix} {self.suffix}"


def _squashed(text: str) -> str:
    return re.sub(r"[\W_]+", " ", text).casefold()


def _spellings(classes: Collection[str]) -> dict[str, str]:
    """Tools change case, turn spaces into dots, and write true and false as 1 and 0."""
    found: dict[str, list[str]] = {}
    for label in classes:
        loose = {label.casefold(), _squashed(label) if label[0].isalnum() else label}
        if len(classes) == 2 and polarity(label) is not None:
            loose.add(str(int(bool(polarity(label)))))
        for spelling in loose:
            found.setdefault(spelling, []).append(label)
    unique = {spelling: labels[0] for spelling, labels in found.items() if len(labels) == 1}
    return unique | {label: label for label in classes}


def _splits(name: str, spellings: dict[str, str]) -> Iterator[tuple[str, str, str]]:
    """Every way to read the name as prefix, class and suffix, cutting only between words."""
    pieces = _PIECE.finditer(name[:_LONGEST_NAME])
    unspaced = (
        end for word in UNSPACED_WORDS.finditer(name[:_LONGEST_NAME]) for end in word.span()
    )
    cuts = sorted({0, *(piece.end() for piece in pieces), *unspaced})
    for place, start in enumerate(cuts):
        for end in cuts[place + 1 :]:
            middle = name[start:end]
            if middle == middle.strip():
                for spelling in (canonical(middle), middle.casefold(), _squashed(middle)):
                    if spelling in spellings:
                        yield name[:start], spellings[spelling], name[end:]
                        break


def candidate_groups(names: Collection[str], classes: Collection[str]) -> list[ClassGroup]:
    """The largest first, and among equals those whose names are most nearly all class."""
    spellings = _spellings(classes)
    groups: dict[tuple[str, str], dict[str, str]] = {}
    for name in names:
        for prefix, label, suffix in _splits(name, spellings):
            groups.setdefault((prefix, suffix), {}).setdefault(label, name)
    found = [ClassGroup(*around, columns) for around, columns in groups.items()]
    return sorted(found, key=lambda group: (-len(group.columns), len(group.template)))


def groups_by_first_letters(names: Collection[str], classes: Collection[str]) -> list[ClassGroup]:
    """Those in which every class has a word that starts as it does: neg, or anger for angry."""
    starts = {label[:_TELLING_LETTERS].casefold(): label for label in classes}
    if len(starts) < len(classes):
        return []
    groups: dict[tuple[str, str], list[tuple[str, str]]] = {}
    for name in names:
        for word in _WORD.finditer(name[:_LONGEST_NAME]):
            if label := starts.get(word[0][:_TELLING_LETTERS].casefold()):
                around = (name[: word.start()], name[word.end() :])
                groups.setdefault(around, []).append((label, name))
    return [
        ClassGroup(*around, dict(pairs))
        for around, pairs in groups.items()
        if len(pairs) == len(dict(pairs)) == len(classes)
    ]


def with_siblings(group: ClassGroup, names: Collection[str]) -> ClassGroup:
    """Add the columns that are named in the same way, for classes that no row holds."""
    if not group.prefix + group.suffix:
        return group
    pattern = re.compile(f"{re.escape(group.prefix)}(.+){re.escape(group.suffix)}")
    matches = (pattern.fullmatch(name) for name in names if name not in group.columns.values())
    siblings = {canonical(found[1]): found[0] for found in matches if found}
    return ClassGroup(group.prefix, group.suffix, siblings | group.columns)
