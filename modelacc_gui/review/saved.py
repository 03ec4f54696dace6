"""The .modelacc file, and carrying a review over to data that has changed."""

import os
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path

from msgspec.structs import replace as changed

from modelacc_gui.data.loading import load
from modelacc_gui.data.roles import Input, Roles
from modelacc_gui.data.table import Source
from modelacc_gui.data.tables.predictions import Predictions
from modelacc_gui.errors import InputError
from modelacc_gui.review import codec
from modelacc_gui.review.codec import SavedReview
from modelacc_gui.review.one_class import threshold_of
from modelacc_gui.review.questions import Asker
from modelacc_gui.review.records import ThresholdChoice
from modelacc_gui.review.review import Review
from modelacc_gui.review.row_notes import relocated
from modelacc_gui.review.safe_write import written_whole
from modelacc_gui.review.settings import Bookmark, ScopeSettings, ViewSettings
from modelacc_gui.wording import counted, listing

SUFFIX = ".modelacc"


class MissingData(InputError):
    def __init__(self, path: str) -> None:
        super().__init__(f"The review's data file {path} is not there any more.")
        self.path = path


def inputs_of(review: Review) -> list[Input]:
    tables = (*review.tables, *review.dataset_files)
    return [table.input for table in tables if table.input is not None]


def input_paths(review: Review) -> list[str]:
    return [source.path for each in inputs_of(review) for source in each.sources]


def decided_choices(ask: Asker, review: Review) -> tuple[ThresholdChoice, ...]:
    data = review.predictions
    if data is None or not data.classes:
        return ()
    wanted = {(name, review.positive) for name in data.names}
    wanted |= {(cut.model, cut.positive) for cut in review.settings.threshold.choices}
    cuts = []
    for model, positive in sorted(wanted):
        on_class = review.changed(ViewSettings.positive.to(positive))
        is_there = model in data.names and positive in data.classes
        if is_there and on_class.one_class(model).has_scores:
            cut, threshold = on_class.choice_of(model), threshold_of(ask, on_class, model).value
            is_constant = cut == ThresholdChoice(model, positive) and threshold in (0, 0.5)
            cuts += (
                [] if is_constant else [ThresholdChoice.at(model, positive, threshold, cut.goal)]
            )
    return tuple(cuts)


def document_of(ask: Asker, review: Review) -> SavedReview:
    settings = review.settings
    if review.predictions and review.predictions.task == "binary":
        # The rarer class of next week's file may be the other one.
        settings = settings.changed(ViewSettings.positive.to(review.positive))
    return SavedReview(
        inputs=tuple(table.input for table in review.tables if table.input is not None),
        dataset_files=tuple(data.input for data in review.dataset_files),
        settings=settings,
        decided=decided_choices(ask, review),
        bookmarks=review.bookmarks,
        row_notes=review.row_notes,
    )


def save(ask: Asker, review: Review, path: Path) -> None:
    def relative(name: str) -> str:
        target, folder = Path(name).resolve(), path.resolve().parent
        same_drive = target.drive == folder.drive
        return Path(os.path.relpath(target, folder) if same_drive else target).as_posix()

    text = codec.encode(document_of(ask, review).with_paths(relative))
    with written_whole(path, input_paths(review)) as stream:
        stream.write(text)


def is_saved_review(path: str) -> bool:
    return path.lower().endswith(SUFFIX)


def read_document(path: Path) -> SavedReview:
    try:
        content = path.read_bytes()
    except OSError as error:
        raise InputError(f"Cannot open {path}: {error.strerror}.") from None
    document = codec.decode(content, path.name)
    return document.with_paths(lambda name: os.path.normpath(path.resolve().parent / name))


def applied_to(document: SavedReview, source: Source) -> SavedReview:
    """The same review, on another file in place of its predictions."""
    first = next((each for each in document.inputs if isinstance(each.roles, Roles)), None)
    if first is None:
        raise InputError("This review holds no predictions, so it has no threshold to apply.")
    new = changed(source, fingerprint=first.source.fingerprint, decimal=first.source.decimal)
    return document.with_sources(lambda old: new if old == first.source else old)


def restore(ask: Asker, document: SavedReview, found: Mapping[str, str] = {}) -> Review:
    """`found` gives the new places of data files that have moved."""
    document = document.with_paths(lambda name: found.get(name, name))
    wanted = [*document.inputs, *document.dataset_files]
    for source in (source for each in wanted for source in each.sources):
        if source.text is None and not Path(source.path).exists():
            raise MissingData(source.path)
    loaded = [load(each, progress=ask.progress) for each in wanted]
    files = tuple(d for d in loaded[len(document.inputs) :] if isinstance(d, Predictions))
    review = Review(
        settings=document.settings, bookmarks=document.bookmarks, row_notes=document.row_notes
    )
    for data in loaded[: len(document.inputs)]:
        review = review.holding(data)
    review = replace(review, dataset_files=files)
    for before, data in zip(wanted, loaded, strict=True):
        now = (data.input or before).sources
        pairs = zip(before.sources, now, strict=True)
        if different := [new.name for old, new in pairs if old.fingerprint != new.fingerprint]:
            notice = (
                f"The data in {listing(different)} is not the data that this review was made on."
            )
            review = replace(review, notices=(*review.notices, notice))
            if data is review.predictions:
                marks = tuple(_held(bookmark, review) for bookmark in review.bookmarks)
                review = replace(
                    review.changed(review.with_choices(*document.decided)), bookmarks=marks
                )
                review = carried_over(review)
    return review


def _held(bookmark: Bookmark, review: Review) -> Bookmark:
    then = replace(review, settings=bookmark.settings)
    return changed(bookmark, settings=then.changed(then.with_choices(*bookmark.decided)).settings)


def carried_over(review: Review) -> Review:
    """Fit the notes and filters to predictions whose rows or columns may have changed."""
    data, notices = review.data, list(review.notices)
    notes = relocated(review.row_notes, data)
    if lost := sum(note.row is None for note in notes):
        notices.append(
            f"{counted(lost, 'row note')} could not be placed: see Bookmarks > Show All Notes."
        )
    filters = tuple(c for c in review.settings.scope.filters if c.column in data.table.columns)
    if len(filters) < len(review.settings.scope.filters):
        notices.append("A filter was dropped, because its column is gone.")
    return replace(
        review.changed(ScopeSettings.filters.to(filters)), row_notes=notes, notices=tuple(notices)
    )
