"""Names and titles on a plot's axes, fitted so that none is printed over another."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import pairwise, takewhile

from msgspec import Struct

from modelacc_gui.records import replace
from modelacc_gui.report.fonts import text_width, wrapped
from modelacc_gui.views.marks import Axis
from modelacc_gui.wording import cut_off, shorten

TYPE_SIZE = 9
LINE_SPACING = 1.3
_SMALL_TYPE_SIZE = 7.5
_MANY_NAMES = 12
_GAP = 7
"""Between two names on one line, in points."""
_MOST_TITLE_LINES = 2
_LONGEST_WORD_IN_A_TITLE = 24
_WORD = re.compile(r"[^\s_/-]+[\s_/-]*|[\s_/-]+")


class Ticks(Struct, frozen=True):
    places: list[float]
    texts: list[str]
    size: float
    is_turned: bool = False

    @property
    def widest(self) -> float:
        return max((text_width(text, self.size) for text in self.texts), default=0.0)


def _without_shared_words(name: str, shared: set[str]) -> str:
    """A shared word stays where it says what the next one is, as "depth" does in depth_05."""
    words = _WORD.findall(name)
    is_telling = [word not in shared for word in words]
    if not any(is_telling):
        return name
    is_kept = [own or following for own, following in pairwise([*is_telling, False])]
    kept = [word if keep else "…" for word, keep in zip(words, is_kept, strict=True)]
    return re.sub("…+", "…", "".join(kept))


def _from_the_difference(names: list[str], length: int) -> list[str]:
    columns = zip(*names, strict=False)
    alike = takewhile(lambda letters: len(set(letters)) == 1, columns)
    start = max(0, len(list(alike)) - length // 4)
    return [shorten(f"…{name[start:]}", length) for name in names]


def told_apart(names: Sequence[str], length: int) -> list[str]:
    """Each name shortened. Long names of one family keep the words in which they differ."""
    long = [name for name in dict.fromkeys(names) if len(name) > length]
    uses = Counter(word for name in long for word in set(_WORD.findall(name)))
    shared = {word for word, count in uses.items() if count > max(1, len(long) / 2)}
    alike = defaultdict(list)
    for name in long:
        alike[shorten(_without_shared_words(name, shared), length)].append(name)
    short: dict[str, str] = {}
    for text, group in alike.items():
        texts = _from_the_difference(group, length) if len(group) > 1 else [text]
        short |= zip(group, texts, strict=True)
    return [short.get(name, name).replace("\n", " ") for name in names]


def fitted_title(title: str, room: float) -> str:
    if text_width(title, TYPE_SIZE) > room:
        title = " ".join(told_apart(title.split(" "), _LONGEST_WORD_IN_A_TITLE))
    lines = wrapped(title, room, TYPE_SIZE).split("\n")
    if len(lines) <= _MOST_TITLE_LINES:
        return "\n".join(lines)
    return f"{lines[0]}\n{cut_off(lines[1] + lines[2], len(lines[1]))}"


def _spaced(axis: Axis, ticks: Ticks, extent: float, room: float) -> Ticks:
    """The ticks that stay apart, if each takes up `extent` of the room."""
    scale = room / (abs(axis.high - axis.low) or 1)
    in_order = sorted(range(len(ticks.places)), key=ticks.places.__getitem__)
    kept: list[int] = []
    for tick in in_order:
        if not kept or (ticks.places[tick] - ticks.places[kept[-1]]) * scale >= extent:
            kept.append(tick)
    return Ticks(
        places=[ticks.places[tick] for tick in kept],
        texts=[ticks.texts[tick] for tick in kept],
        size=ticks.size,
        is_turned=ticks.is_turned,
    )


def all_ticks(axis: Axis, length: int) -> Ticks:
    ticks = axis.ticks or ()
    return Ticks(
        places=[place for place, _ in ticks],
        texts=told_apart([text for _, text in ticks], length),
        size=TYPE_SIZE if len(ticks) <= _MANY_NAMES else _SMALL_TYPE_SIZE,
    )


def ticks_stacked(axis: Axis, ticks: Ticks, room: float) -> Ticks:
    """For names that stand one above the other, or are turned to stand side by side."""
    return _spaced(axis, ticks, LINE_SPACING * ticks.size, room)


def ticks_across(axis: Axis, ticks: Ticks, room: float, is_sequence: bool) -> Ticks:
    """In a sequence, such as months, a reader can fill the gaps. Other names are turned instead."""
    level = _spaced(axis, ticks, ticks.widest + _GAP, room)
    if is_sequence or len(level.places) == len(ticks.places):
        return level
    return ticks_stacked(axis, replace(ticks, is_turned=True), room)
