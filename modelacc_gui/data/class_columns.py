"""Matching score columns to classes by their names: p_cat, .pred_cat, P (y=cat) or plain cat."""

import re
from collections.abc import Collection, Iterator
from dataclasses import dataclass

import numpy as np

from modelacc_gui.data import conventions
from modelacc_gui.data.labels import canonical, polarity
from modelacc_gui.data.profile import Columns
from modelacc_gui.data.table import listing
from modelacc_gui.errors import InputError

_LONGEST_NAME = 120


@dataclass(frozen=True)
class ClassGroup:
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
    pieces = re.finditer(r"[A-Z]?[^\W\d_A-Z]+|[A-Z]+(?![a-z])|\d+|.", name[:_LONGEST_NAME])
    cuts = [0, *(piece.end() for piece in pieces)]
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


def sums_to_one(columns: Columns, names: Collection[str]) -> bool:
    total = np.sum([columns.all[name].numbers for name in names], axis=0)
    total = total[np.isfinite(total)]
    return len(names) > 1 and len(total) > 0 and bool(np.mean(np.abs(total - 1) < 0.02) > 0.9)


def with_siblings(group: ClassGroup, names: Collection[str]) -> ClassGroup:
    """Add the columns that are named in the same way, for classes that no row holds."""
    if not group.prefix + group.suffix:
        return group
    pattern = re.compile(f"{re.escape(group.prefix)}(.+){re.escape(group.suffix)}")
    matches = (pattern.fullmatch(name) for name in names if name not in group.columns.values())
    siblings = {canonical(found[1]): found[0] for found in matches if found}
    return ClassGroup(group.prefix, group.suffix, siblings | group.columns)


def class_groups(columns: Columns, classes: Collection[str]) -> list[ClassGroup]:
    """The sets of columns that are one model's scores for each class."""
    free = [name for name in columns if columns[name].is_numeric]
    accepted = []
    for group in candidate_groups(free, classes):
        own = group.columns.values()
        if not set(own) <= set(free):
            continue
        wider = with_siblings(group, free)
        is_bare = not group.template.strip()
        says_so = conventions.is_model_name(group.template)
        if sums_to_one(columns, own):
            is_one_model = says_so or any(columns[name].is_fractional for name in own)
        elif sums_to_one(columns, wider.columns.values()):
            if says_so and (lacking := set(classes) - set(wider.columns)):
                raise InputError(
                    f"{listing(wider.columns.values())} sum to one, but none names the class "
                    f"{listing(sorted(lacking))}. Columns match classes by name, never by position."
                )
            group, is_one_model = wider, says_so
        elif len(classes) > 2:
            # pred_1 and pred_2 beside a truth of 1, 2 and 3 are two models.
            is_telling = not any(label.isdigit() for label in group.columns) or (
                any(columns[name].is_fractional for name in own)
                and all(columns[name].is_probability for name in own)
            )
            is_telling |= conventions.says(group.template, {"logit", "logits"})
            is_one_model = len(own) > 1 and (says_so or is_bare) and is_telling
        elif len(own) == 2:
            # score_0 and score_1 that do not sum to one are two models, unless they are logits.
            is_one_model = is_bare or (says_so and not all(columns[n].is_probability for n in own))
        else:
            label, name = next(iter(group.columns.items()))
            is_telling = conventions.says(group.template, conventions.PROBABILITY_WORDS)
            is_telling |= (says_so or is_bare) and len(label) > 1
            is_one_model = is_telling and wider == group and columns[name].is_probability
        if is_one_model:
            accepted.append(group)
            free = [name for name in free if name not in group.columns.values()]
    return accepted
