"""Merging two reviews that both began as one saved file."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from typing import TypeVar

from modelacc_gui.review.codec import SavedReview
from modelacc_gui.review.records import RowNote, ThresholdChoice
from modelacc_gui.review.review import Review
from modelacc_gui.review.setting import Change
from modelacc_gui.review.settings import (
    Bookmark,
    ChooseSettings,
    Settings,
    ThresholdSettings,
    ViewSettings,
)

_Entry = TypeVar("_Entry", Bookmark, RowNote, ThresholdChoice)


def _merged(
    base: Iterable[_Entry],
    mine: Iterable[_Entry],
    theirs: Iterable[_Entry],
    key: Callable[[_Entry], object],
) -> list[_Entry]:
    """Mine, less what they removed, plus what they added."""
    mine = list(mine)
    theirs = list(theirs)
    old = [key(entry) for entry in base]
    their_keys = [key(entry) for entry in theirs]
    my_keys = [key(entry) for entry in mine]
    kept = [entry for entry in mine if key(entry) not in old or key(entry) in their_keys]
    return kept + [entry for entry in theirs if key(entry) not in old and key(entry) not in my_keys]


def _merged_settings(base: Settings, mine: Settings, theirs: Settings) -> Settings:
    """Where both changed the same thing, mine stays."""
    untouched = [each for each in {*base.values, *theirs.values} if mine[each] == base[each]]
    change = Change(
        {each: theirs[each] for each in untouched if each is not ViewSettings.workspace}
    )
    choices: dict[tuple[str, str], ThresholdChoice] = {}
    sides = [side.threshold.choices for side in (base, mine, theirs)]
    for choice in _merged(sides[0], sides[1], sides[2], lambda choice: choice):
        choices.setdefault((choice.model, choice.positive), choice)
    change |= ThresholdSettings.choices.to(tuple(choices.values()))
    old = base.choose.complexities
    my_own = {
        name: size for name, size in mine.choose.complexities.items() if old.get(name) != size
    }
    change |= ChooseSettings.complexities.to(theirs.choose.complexities | my_own)
    return mine.changed(change)


def merged(base: SavedReview, mine: Review, theirs: SavedReview) -> Review:
    """Their notes must already be placed in my data."""
    bookmarks = _merged(
        base.bookmarks,
        mine.bookmarks,
        theirs.bookmarks,
        lambda mark: (mark.title, mark.note, mark.settings),
    )
    notes = _merged(
        base.row_notes,
        mine.row_notes,
        theirs.row_notes,
        lambda note: (note.anchor, note.note, note.label),
    )
    return replace(
        mine,
        settings=_merged_settings(base.settings, mine.settings, theirs.settings),
        bookmarks=tuple(bookmarks),
        row_notes=tuple(notes),
    )
