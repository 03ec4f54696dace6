"""Carrying a review over to tables that were read anew, and may have changed."""

from collections.abc import Iterable, Sequence

from msgspec import Struct, field

from modelacc_gui.data.kinds import Data
from modelacc_gui.data.roles import Input, Roles
from modelacc_gui.data.tables.predictions import Predictions
from modelacc_gui.records import replace
from modelacc_gui.review.saved.codec import SavedReview
from modelacc_gui.review.saved.references import Renames, followed, renames_to, vanished_columns
from modelacc_gui.review.saved.row_identity import Places, places_of
from modelacc_gui.review.saved.row_notes import placed
from modelacc_gui.review.state.declaration import Change
from modelacc_gui.review.state.fitted import Fitted
from modelacc_gui.review.state.records import RowNote, ThresholdChoice
from modelacc_gui.review.state.review import Review
from modelacc_gui.review.state.settings import RepairSettings, Settings, ViewSettings
from modelacc_gui.wording import counted, listing


def _holding(settings: Settings, decided: Iterable[ThresholdChoice]) -> Settings:
    return settings.changed(Review(settings=settings).with_choices(*decided))


def _note_notices(notes: Sequence[RowNote]) -> list[str]:
    notices = []
    if lost := sum(note.row is None for note in notes):
        notices.append(
            f"{counted(lost, 'row note')} could not be placed: see Bookmarks > Show All Notes."
        )
    if altered := sum(bool(note.change) for note in notes):
        notices.append(f"{counted(altered, 'noted row')} changed since the note was written.")
    if outdated := sum(note.is_outdated for note in notes):
        notices.append(f"That leaves {counted(outdated, 'checked label')} to be checked again.")
    return notices


class Carrier(Struct, frozen=True, eq=False):
    """All the slow work of a carry, done beforehand, so that any step of Undo can
    follow at once.
    """

    tables: Review
    """Only its tables and notices count."""
    places: Places = field(default_factory=dict)
    renames: Renames = field(default_factory=dict)
    holds_thresholds: bool = False
    """Whether thresholds stay as they were decided, instead of their goals being solved again."""
    fitted: dict[str, Fitted] = field(default_factory=dict)
    """The repairs that stay with them."""

    def _settings(
        self, settings: Settings, decided: Iterable[ThresholdChoice]
    ) -> tuple[Settings, list[str]]:
        """The settings on the new data, and the columns that they have had to do without."""
        if self.holds_thresholds:
            settings = _holding(settings, decided).changed(RepairSettings.kept.to(self.fitted))
        settings = followed(settings, self.renames)
        if self.tables.predictions is None:
            return settings, []
        vanished = vanished_columns(settings, self.tables.data)
        change = Change({setting: setting.default for setting, _ in vanished})
        return settings.changed(change), [name for _, name in vanished]

    def carry(self, work: Review | SavedReview, decided: Iterable[ThresholdChoice] = ()) -> Review:
        settings, gone = self._settings(work.settings, decided)
        bookmarks = tuple(
            replace(mark, settings=self._settings(mark.settings, mark.decided)[0], decided=())
            for mark in work.bookmarks
        )
        notes = placed(work.row_notes, self.places)
        notices = list(self.tables.notices)
        if self.places:
            notices += _note_notices(notes)
        if gone:
            notices.append(f"The column {listing(gone)} is gone, so nothing is broken down by it.")
        if self.holds_thresholds and self.tables.data.new_rows is not None:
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


def _models_in_columns(given: Input) -> list[str]:
    """The models that the roles name. In long form the rows name them instead."""
    if not isinstance(given.roles, Roles) or given.roles.model_column:
        return []
    return [model.name for model in given.roles.models]


def carrier_to(
    document: SavedReview, loaded: Sequence[Data], notes: Iterable[RowNote], answers: Renames
) -> Carrier:
    """Work out how a review carries over to its data.

    `loaded` holds the tables of the document's inputs as they are now. `answers` say what names
    have become, once `Unmatched` has asked.
    """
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
            kept = RepairSettings.kept.to(document.fitted)
            views = [_holding(document.settings, document.decided).changed(kept)]
            views += [mark.settings for mark in document.bookmarks]
            carrier = Carrier(
                tables=tables,
                places=places_of(notes, tables.data),
                renames=renames_to(tables.data, views, _models_in_columns(before), answers),
                holds_thresholds=True,
                fitted=document.fitted,
            )
    return replace(
        carrier, tables=replace(tables, dataset_files=tuple(files), notices=tuple(notices))
    )
