"""Carrying a review over to tables that were read anew, and may have changed."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from msgspec.structs import replace as changed

from modelacc_gui.data.loading import Data
from modelacc_gui.data.roles import AnyRoles, Input, Roles
from modelacc_gui.data.tables.predictions import Predictions
from modelacc_gui.review.codec import SavedReview
from modelacc_gui.review.records import RowNote, ThresholdChoice
from modelacc_gui.review.review import Review
from modelacc_gui.review.row_notes import Places, placed, places_of
from modelacc_gui.review.setting import Setting
from modelacc_gui.review.settings import (
    ChooseSettings,
    CompareSettings,
    DecisionSettings,
    ScopeSettings,
    Settings,
    ThresholdSettings,
    ViewSettings,
)
from modelacc_gui.wording import counted, listing

_COLUMN_SETTINGS = (
    ThresholdSettings.fp_column,
    ThresholdSettings.fn_column,
    DecisionSettings.fairness,
)


def model_renames(before: AnyRoles | None, after: AnyRoles | None) -> dict[str, str]:
    """Models that went and models that came are the same ones, if they are equally many."""
    if not isinstance(before, Roles) or not isinstance(after, Roles):
        return {}
    old = [model.name for model in before.models]
    new = [model.name for model in after.models]
    gone = [name for name in old if name not in new]
    come = [name for name in new if name not in old]
    return dict(zip(gone, come, strict=True)) if len(gone) == len(come) else {}


def _with_renamed_models(settings: Settings, renames: dict[str, str]) -> Settings:
    def renamed(choice: ThresholdChoice) -> ThresholdChoice:
        return changed(choice, model=renames.get(choice.model, choice.model))

    change = ThresholdSettings.choices.to(tuple(map(renamed, settings.threshold.choices)))
    if pinned := settings.threshold.pinned:
        change |= ThresholdSettings.pinned.to(changed(pinned, cut=renamed(pinned.cut)))
    for single in (ViewSettings.model, CompareSettings.model_a, CompareSettings.model_b):
        if name := renames.get(settings[single] or ""):
            change |= single.to(name)
    by_model: list[Setting[Any]] = [
        ThresholdSettings.transforms,
        ChooseSettings.complexities,
        DecisionSettings.review_from,
    ]
    for each in by_model:
        change |= each.to(
            {renames.get(name, name): value for name, value in settings[each].items()}
        )
    return settings.changed(change)


@dataclass(frozen=True, eq=False)
class Carrier:
    """All the slow work of a carry, done beforehand, so that any step of Undo can
    follow at once.
    """

    tables: Review
    """Only its tables and notices count."""
    places: Places = field(default_factory=dict)
    renames: dict[str, str] = field(default_factory=dict)
    holds_thresholds: bool = False
    """Whether thresholds stay as they were decided, instead of their goals being solved again."""

    def _settings(self, settings: Settings, decided: Iterable[ThresholdChoice]) -> Settings:
        if self.holds_thresholds:
            settings = settings.changed(Review(settings=settings).with_choices(*decided))
        settings = _with_renamed_models(settings, self.renames)
        if (data := self.tables.predictions) is None:
            return settings
        kept = tuple(each for each in settings.scope.filters if each.column in data.table.columns)
        change = ScopeSettings.filters.to(kept)
        for each in _COLUMN_SETTINGS:
            if settings[each] not in data.table.columns:
                change |= each.to(None)
        return settings.changed(change)

    def carry(self, work: Review | SavedReview, decided: Iterable[ThresholdChoice] = ()) -> Review:
        settings = self._settings(work.settings, decided)
        bookmarks = tuple(
            changed(mark, settings=self._settings(mark.settings, mark.decided), decided=())
            for mark in work.bookmarks
        )
        notes = placed(work.row_notes, self.places)
        notices = list(self.tables.notices)
        lost = sum(note.row is None for note in notes)
        if lost and self.places:
            notices.append(
                f"{counted(lost, 'row note')} could not be placed: see Bookmarks > Show All Notes."
            )
        altered = sum(bool(note.change) for note in notes)
        if altered and self.places:
            notices.append(f"{counted(altered, 'noted row')} changed since the note was written.")
        if len(settings.scope.filters) < len(work.settings.scope.filters):
            notices.append("A filter was dropped, because its column is gone.")
        if gone := [
            name
            for each in _COLUMN_SETTINGS
            if (name := work.settings[each]) and not settings[each]
        ]:
            notices.append(
                f"The column {listing(gone)} is gone, so its costs or groups are no longer used."
            )
        if self.holds_thresholds and self.tables.data.table.earlier_rows:
            settings = settings.changed(ViewSettings.workspace.to("time"))
        return replace(
            self.tables,
            settings=settings,
            bookmarks=bookmarks,
            row_notes=notes,
            notices=tuple(notices),
        )


def _changed_files(before: Input, after: Input | None) -> list[str]:
    earlier = {source.fingerprint for source in before.sources}
    sources = after.sources if after else []
    return [source.name for source in sources if source.fingerprint not in earlier]


def carrier_to(document: SavedReview, loaded: Sequence[Data], notes: Iterable[RowNote]) -> Carrier:
    """`loaded` holds the tables of the document's inputs as they are now."""
    tables = Review()
    for data in loaded[: len(document.inputs)]:
        tables = tables.holding(data)
    files = [data for data in loaded[len(document.inputs) :] if isinstance(data, Predictions)]
    carrier = Carrier(tables)
    notices = []
    for before, data in zip(document.all_inputs, loaded, strict=True):
        different = _changed_files(before, data.input)
        if not different:
            continue
        notices.append(
            f"The data in {listing(different)} is not the data that this review was made on."
        )
        if data is tables.predictions:
            carrier = Carrier(
                tables=tables,
                places=places_of(notes, tables.data),
                renames=model_renames(before.roles, tables.data.input.roles),
                holds_thresholds=True,
            )
    return replace(
        carrier, tables=replace(tables, dataset_files=tuple(files), notices=tuple(notices))
    )
