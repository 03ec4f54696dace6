"""Merging two reviews that both began as one saved file."""

from collections.abc import Callable, Hashable, Iterable, Mapping
from functools import partial
from typing import Any, Literal, TypeVar

from msgspec import Struct

from modelacc_gui.data.roles import Input
from modelacc_gui.errors import Progress
from modelacc_gui.records import replace
from modelacc_gui.review.questions.filtering import describe
from modelacc_gui.review.saved.codec import VERSION, SavedReview
from modelacc_gui.review.saved.migrations import as_first_read
from modelacc_gui.review.saved.references import Renames, followed
from modelacc_gui.review.saved.row_identity import places_of
from modelacc_gui.review.saved.row_notes import placed
from modelacc_gui.review.saved.storage import load_inputs, pinned
from modelacc_gui.review.state.declaration import Setting
from modelacc_gui.review.state.records import Condition, ThresholdChoice
from modelacc_gui.review.state.review import Review
from modelacc_gui.review.state.settings import (
    SETTINGS,
    Bookmark,
    DecisionSettings,
    ReportSettings,
    Settings,
    ThresholdSettings,
)
from modelacc_gui.wording import and_list, digits

T = TypeVar("T")
Side = Literal["mine", "theirs"]
Sides = tuple[T, T, T]
"""As it was in the file, as it is here, and as the other window saved it."""
_IN_A_MODELS_UNITS: tuple[Setting[Any], ...] = (
    ThresholdSettings.readings,
    ThresholdSettings.choices,
    DecisionSettings.review_from,
)


class Conflict(Struct, frozen=True):
    """A decision that the two windows changed in different ways."""

    title: str
    mine: str
    theirs: str


class Merged(Struct, frozen=True):
    review: Review
    conflicts: list[Conflict]
    """Those that are still to be settled. Until then, the review holds this window's side."""


def _each(sides: Sides[Any], part: Callable[[Any], T]) -> Sides[T]:
    base, mine, theirs = sides
    return part(base), part(mine), part(theirs)


def _merged_entries(sides: Sides[Iterable[T]], key: Callable[[T], object]) -> tuple[T, ...]:
    """Mine, less what they removed, plus what they added."""
    _, mine, theirs = sides
    old, my_keys, their_keys = _each(sides, lambda entries: list(map(key, entries)))
    kept = [entry for entry in mine if key(entry) not in old or key(entry) in their_keys]
    added = [entry for entry in theirs if key(entry) not in old and key(entry) not in my_keys]
    return (*kept, *added)


def _in_words(value: object) -> str:
    if value in (None, "", ()):
        return "none"
    if isinstance(value, tuple):
        return describe(value) if isinstance(value[0], Condition) else and_list(value)
    return digits(value) if isinstance(value, float) else str(value)


class _Merger:
    def __init__(self, settled: Mapping[Conflict, Side]) -> None:
        self._settled = settled
        self.conflicts: list[Conflict] = []

    def side_of(self, sides: Sides[object], conflict: Conflict | None) -> Side:
        """The side that changed. With no `conflict` to ask about, mine stays if both did."""
        base, mine, theirs = sides
        if theirs in (base, mine):
            return "mine"
        if mine == base:
            return "theirs"
        if conflict is None:
            return "mine"
        if conflict not in self._settled:
            self.conflicts.append(conflict)
        return self._settled.get(conflict, "mine")

    def value(self, sides: Sides[T], title: str, words: Callable[[T], str] = _in_words) -> T:
        """Merge one value. Without a `title`, it is not worth a question."""
        _, mine, theirs = sides
        conflict = Conflict(title=title, mine=words(mine), theirs=words(theirs)) if title else None
        return mine if self.side_of(sides, conflict) == "mine" else theirs

    def by_name(self, sides: Sides[dict[str, T]], title: str) -> dict[str, T]:
        merged = {}
        for name in sides[1] | sides[2]:
            values = (sides[0].get(name), sides[1].get(name), sides[2].get(name))
            value = self.value(values, title and f"{title} ({name})")
            if value is not None:
                merged[name] = value
        return merged


def _identity(given: Input) -> Hashable:
    return given.roles, tuple((source.name, source.text) for source in given.own_sources)


def _of_the_same_kind(given: Input, inputs: Iterable[Input]) -> list[Hashable]:
    return [_identity(each) for each in inputs if type(each.roles) is type(given.roles)]


def _merged_tables(
    merger: _Merger, base: SavedReview, mine: Review, theirs: SavedReview, progress: Progress
) -> Review:
    """A table that they added, or whose columns they chose anew, is read as they saved it."""
    own = [table.input for table in mine.tables if table.input is not None]
    for given in theirs.inputs:
        sides = _each((base.inputs, own, [given]), partial(_of_the_same_kind, given))
        conflict = Conflict(f"The columns of {given.source.name}", "as chosen here", "as saved")
        if merger.side_of(sides, conflict) == "theirs":
            mine = mine.holding(load_inputs([given], progress)[0])
    files = (base.dataset_files, [data.input for data in mine.dataset_files], theirs.dataset_files)
    conflict = Conflict("The files that are ranked", "as chosen here", "as saved")
    if merger.side_of(_each(files, lambda each: list(map(_identity, each))), conflict) == "theirs":
        loaded: Any = load_inputs(theirs.dataset_files, progress)
        mine = replace(mine, dataset_files=tuple(loaded))
    return mine


def _choice_in_words(review: Review, choice: ThresholdChoice | None) -> str:
    if choice is None:
        return "the usual one"
    if choice.threshold is None:
        return choice.goal or "the usual one"
    value = float(choice.threshold)
    if review.predictions and choice.model in review.data.names:
        value = review.model_named(choice.model).units.mirrored(value)
    return digits(value)


def _merged_choices(merger: _Merger, views: Sides[Review]) -> tuple[ThresholdChoice, ...]:
    base, mine, theirs = _each(
        views, lambda view: {(c.model, c.positive): c for c in view.settings.threshold.choices}
    )
    choices = []
    for key in mine | theirs:
        conflict = Conflict(
            title=f"The threshold of '{key[0]}' for '{key[1]}'",
            mine=_choice_in_words(views[1], mine.get(key)),
            theirs=_choice_in_words(views[2], theirs.get(key)),
        )
        side = merger.side_of((base.get(key), mine.get(key), theirs.get(key)), conflict)
        choices.append((mine if side == "mine" else theirs).get(key))
    return tuple(filter(None, choices))


def _in_one_unit(merger: _Merger, sides: Sides[Settings]) -> Sides[Settings]:
    """Where the windows read a score differently, its thresholds go with the reading that stays."""
    _, mine, theirs = sides
    for model, reading in mine.threshold.readings.items():
        if theirs.threshold.readings.get(model, reading) == reading:
            continue
        others: Renames = {
            ("model", name): None for name in mine.threshold.readings if name != model
        }
        own = _each(sides, partial(followed, renames=others))
        decided = _each(own, lambda each: [each[setting] for setting in _IN_A_MODELS_UNITS])
        conflict = Conflict(f"The reading and thresholds of '{model}'", "as set here", "as saved")
        kept = own[1] if merger.side_of(decided, conflict) == "mine" else own[2]
        sides = _each(sides, partial(_with_model_of, kept=kept, model=model))
    return sides


def _with_model_of(settings: Settings, kept: Settings, model: str) -> Settings:
    without = followed(settings, {("model", model): None})
    choices = (*without.threshold.choices, *kept.threshold.choices)
    return settings.changed(
        ThresholdSettings.choices.to(choices)
        | ThresholdSettings.readings.to(without.threshold.readings | kept.threshold.readings)
        | DecisionSettings.review_from.to(without.decision.review_from | kept.decision.review_from)
    )


def _both_texts(sides: Sides[str]) -> str:
    base, mine, theirs = sides
    if theirs in (base, mine):
        return mine
    if mine == base:
        return theirs
    return "\n\n".join(filter(None, (mine, theirs)))


def _merged_settings(merger: _Merger, review: Review, sides: Sides[Settings]) -> Settings:
    base, mine, theirs = sides = _in_one_unit(merger, sides)
    values: dict[Setting[Any], Any] = {}
    for setting in SETTINGS:
        own = (base[setting], mine[setting], theirs[setting])
        title = setting.title if setting.is_decided else ""
        if setting.standing == "place":
            values[setting] = mine[setting]
        elif setting is ThresholdSettings.choices:
            views = _each(sides, lambda settings: replace(review, settings=settings))
            values[setting] = _merged_choices(merger, views)
        elif setting is ReportSettings.requirements:
            values[setting] = _merged_entries(own, lambda rule: rule)
        elif setting is ReportSettings.conclusion:
            values[setting] = _both_texts(own)
        elif isinstance(setting.default, dict):
            values[setting] = merger.by_name(own, title)
        else:
            values[setting] = merger.value(own, title)
    return Settings(values)


def _comparable(review: Review, work: Review | SavedReview) -> SavedReview:
    """Some work with the same things written down as on the other sides, so that only real changes
    differ.
    """
    version = work.version if isinstance(work, SavedReview) else VERSION

    def written(settings: Settings) -> Settings:
        if review.predictions is not None:
            settings = as_first_read(settings, review.data, version)
        return pinned(review, settings)

    bookmarks = [
        replace(mark, settings=written(mark.settings), decided=()) for mark in work.bookmarks
    ]
    return SavedReview(
        settings=written(work.settings), bookmarks=tuple(bookmarks), row_notes=work.row_notes
    )


def _bookmark_key(mark: Bookmark) -> object:
    return mark.title, mark.note, mark.settings


def merged(
    base: SavedReview,
    mine: Review,
    theirs: SavedReview,
    settled: Mapping[Conflict, Side],
    progress: Progress,
) -> Merged:
    """Whatever only one side changed is kept. `settled` holds the user's answers so far."""
    merger = _Merger(settled)
    review = _merged_tables(merger, base, mine, theirs, progress)
    sides = (_comparable(review, base), _comparable(review, mine), _comparable(review, theirs))
    notes = _merged_entries(
        _each(sides, lambda side: side.row_notes), lambda note: (note.anchor, note.note, note.label)
    )
    if review.predictions is not None:
        here = {source.fingerprint for source in review.data.input.sources}
        there = {source.fingerprint for given in theirs.inputs for source in given.sources}
        if review.predictions is not mine.predictions or not here <= there:
            notes = placed(notes, places_of(notes, review.data))
    review = replace(
        review,
        settings=_merged_settings(merger, review, _each(sides, lambda side: side.settings)),
        bookmarks=_merged_entries(_each(sides, lambda side: side.bookmarks), _bookmark_key),
        row_notes=notes,
    )
    return Merged(review=review, conflicts=merger.conflicts)
