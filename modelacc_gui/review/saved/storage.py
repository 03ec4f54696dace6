"""Writing a review to its file, and reading it back onto its data."""

import hashlib
import os
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

from modelacc_gui.data.dates import DateOrder
from modelacc_gui.data.kinds import Data
from modelacc_gui.data.loading import NeedsChoice, interpret, read_input, with_joins
from modelacc_gui.data.mending import mended_roles
from modelacc_gui.data.roles import Input, Join, Roles
from modelacc_gui.data.table import Source, Table
from modelacc_gui.errors import Caution, InputError, NoSuchColumn, Progress, Remedy
from modelacc_gui.records import replace
from modelacc_gui.review.questions.asking import Asker
from modelacc_gui.review.saved import codec
from modelacc_gui.review.saved.carrying import carrier_to
from modelacc_gui.review.saved.codec import Home, SavedReview
from modelacc_gui.review.saved.handover import copied_beside, is_handed_over
from modelacc_gui.review.saved.keeping import fitted_in, outline_of
from modelacc_gui.review.saved.migrations import (
    as_first_read,
    under_saved_header,
    with_saved_date_order,
)
from modelacc_gui.review.saved.references import NO_RENAMES, Renames
from modelacc_gui.review.saved.safe_write import written_whole
from modelacc_gui.review.scores.thresholds import chosen_threshold
from modelacc_gui.review.state.models import settled
from modelacc_gui.review.state.records import ThresholdChoice
from modelacc_gui.review.state.review import Review
from modelacc_gui.review.state.settings import Settings, ThresholdSettings, ViewSettings
from modelacc_gui.version import VERSION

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
    if data is None or not data.traits.has_classes:
        return ()
    data = review.data
    wanted = {(name, review.positive) for name in data.names}
    wanted |= {(choice.model, choice.positive) for choice in review.settings.threshold.choices}
    decided = []
    for model, positive in sorted(wanted):
        on_class = review.changed(ViewSettings.positive.to(positive))
        if (
            model not in data.names
            or positive not in data.classes
            or not on_class.one_class(model).has_scores
        ):
            continue
        choice = on_class.choice_of(model)
        try:
            threshold = chosen_threshold(ask, on_class, model)
        except InputError:
            continue  # The goal is saved unsolved, since no bad cell may keep work from its file.
        if threshold.is_tuned or choice.threshold is not None:
            decided.append(ThresholdChoice.at(model, positive, threshold.value, choice.goal))
    return tuple(decided)


class ChangedOnDisk(InputError):
    def __init__(self, path: Path) -> None:
        super().__init__(f"{path.name} was changed elsewhere since it was opened here.")


class UnfitColumns(NeedsChoice):
    """One of a review's tables no longer has the columns that the review names."""

    def __init__(self, error: InputError, table: Table, best: Input, place: int) -> None:
        remedy = Remedy("If it is in another file, use {join}.")
        super().__init__(Caution(error.cause, remedy), table, best, is_fault=True)
        self.place = place
        """Among the review's inputs."""


def pinned(review: Review, settings: Settings) -> Settings:
    """Write down what was left to the data, since next week's data may say otherwise."""
    data = review.predictions
    if data is None or not data.traits.has_classes:
        return settings
    view = replace(review, settings=settings)
    readings = {
        outputs.name: settled(view.reading_of(outputs.name), outputs)
        for outputs in data.models
        if outputs.has_scores
    }
    change = ThresholdSettings.readings.to(settings.threshold.readings | readings)
    if len(data.classes) == 2:
        change |= ViewSettings.positive.to(view.positive)
    return settings.changed(change)


def document_of(ask: Asker, review: Review) -> SavedReview:
    bookmarks = tuple(
        replace(
            mark,
            settings=pinned(review, mark.settings),
            decided=decided_choices(ask, replace(review, settings=mark.settings)),
        )
        for mark in review.bookmarks
    )
    decided = decided_choices(ask, review)
    return SavedReview(
        release=VERSION,
        inputs=tuple(table.input for table in review.tables if table.input is not None),
        dataset_files=tuple(data.input for data in review.dataset_files),
        settings=pinned(review, review.settings),
        decided=decided,
        fitted=fitted_in(ask, review),
        outline=outline_of(ask, review, decided),
        bookmarks=bookmarks,
        row_notes=review.row_notes,
    )


def fingerprint_of(path: Path) -> str:
    """Empty if there is no such file."""
    try:
        return hashlib.sha256(path.read_bytes()).hexdigest()
    except OSError:
        return ""


def save(
    ask: Asker,
    review: Review,
    path: Path,
    expected: str | None = None,
    base: SavedReview | None = None,
    is_draft: bool = False,
) -> SavedReview:
    """Write a review to its file.

    With `expected`, the file is replaced only if it still has that fingerprint. A frame that was
    handed over is copied beside it, unless it is only a draft. A draft of a review that has a file
    keeps that file's content as its `base`. Returns what `read_document` would now give.
    """
    sources = [source for each in inputs_of(review) for source in each.sources]
    frames = [source for source in sources if is_handed_over(source.path) and not is_draft]
    copies = {source.path: copied_beside(source, path) for source in frames}

    def relative(name: str) -> str:
        target = Path(copies.get(name, name)).resolve()
        folder = path.resolve().parent
        is_same_drive = target.drive == folder.drive
        return Path(os.path.relpath(target, folder) if is_same_drive else target).as_posix()

    home = base.home if base else None
    document = replace(document_of(ask, review), home=home, base=base if home else None)
    content = codec.encode(document.with_paths(relative))
    with written_whole(path, input_paths(review)) as stream:
        stream.write(content)
        if expected is not None and fingerprint_of(path) not in ("", expected):
            raise ChangedOnDisk(path)
    return replace(document, home=home or Home(str(path), hashlib.sha256(content).hexdigest()))


def read_document(path: Path, is_autosave: bool = False) -> SavedReview:
    """Read a saved review, without its data.

    Its `home` says which file it belongs in, and what that file held.
    """
    try:
        content = path.read_bytes()
    except OSError as error:
        raise InputError(f"Cannot open {path}: {error.strerror}.") from None
    document = codec.decode(content, path.name)
    if not is_autosave:
        document = replace(document, home=Home(str(path), hashlib.sha256(content).hexdigest()))
    return document.with_paths(lambda name: os.path.normpath(path.resolve().parent / name))


def load_inputs(inputs: Sequence[Input], progress: Progress) -> list[Data]:
    for source in (source for each in inputs for source in each.own_sources):
        if source.text is None and not Path(source.path).exists():
            raise MissingData(source.path)
    loaded = []
    for place, wanted in enumerate(inputs):
        own, _ = read_input(Input(wanted.source, wanted.roles), progress)
        table, read = with_joins(under_saved_header(own, wanted), wanted, progress)
        try:
            loaded.append(interpret(table, read, progress=progress))
        except NoSuchColumn as error:
            best = replace(read, roles=mended_roles(table, read.roles or Roles()))
            raise UnfitColumns(error, table, best, place) from None
    return loaded


def _as_decided(ask: Asker, review: Review, decided: Iterable[ThresholdChoice]) -> Settings:
    """A goal that a later release solves differently keeps the threshold that it gave."""
    now = decided_choices(ask, review)
    moved = [choice for choice in decided if choice not in now]
    return review.settings.changed(review.with_choices(*moved))


def _as_first_read(review: Review, version: int) -> Review:
    if review.predictions is None:
        return review
    bookmarks = tuple(
        replace(mark, settings=as_first_read(mark.settings, review.data, version))
        for mark in review.bookmarks
    )
    settings = as_first_read(review.settings, review.data, version)
    return replace(review, settings=settings, bookmarks=bookmarks)


def reopened(
    ask: Asker, document: SavedReview, loaded: Sequence[Data], answers: Renames = NO_RENAMES
) -> Review:
    loaded = [with_saved_date_order(data, document.version) for data in loaded]
    carrier = carrier_to(document, loaded, document.row_notes, answers)
    review = _as_first_read(carrier.carry(document, document.decided), document.version)
    is_of_this_release = (document.version, document.release) == (codec.VERSION, VERSION)
    if is_of_this_release or carrier.holds_thresholds:
        return review
    bookmarks = tuple(
        replace(
            mark, settings=_as_decided(ask, replace(review, settings=mark.settings), old.decided)
        )
        for mark, old in zip(review.bookmarks, document.bookmarks, strict=True)
    )
    return replace(review, settings=_as_decided(ask, review, document.decided), bookmarks=bookmarks)


def restore(ask: Asker, document: SavedReview, found: Mapping[str, str] = {}) -> Review:
    """Load a saved review's data. `found` gives the new places of data files that have moved."""
    document = document.with_paths(lambda name: found.get(name, name))
    return reopened(ask, document, load_inputs(document.all_inputs, ask.progress))


def is_saved_review(path: str) -> bool:
    return path.lower().endswith(SUFFIX)


def predictions_input(inputs: Iterable[Input]) -> Input:
    first = next((each for each in inputs if isinstance(each.roles, Roles)), None)
    if first is None:
        raise InputError("This review holds no predictions, so it has no threshold to apply.")
    return first


def applied_to(
    document: SavedReview,
    source: Source,
    joins: Sequence[Join] = (),
    dates: DateOrder | None = None,
    beside: Sequence[Source] = (),
) -> SavedReview:
    """The same review, on other files in place of its predictions.

    What it joined belongs to the earlier rows, and is never joined to the new ones.
    """
    first = predictions_input(document.inputs)
    new = replace(source.read_like(first.source), fingerprint=first.source.fingerprint)
    earlier = first.earlier or replace(first, roles=None)
    key = next((join.on for join in earlier.joins if join.on), None)
    keyed = tuple(replace(join, on=join.on or key) for join in joins)
    applied = Input(source=new, roles=first.roles, joins=keyed, earlier=earlier)
    if beside and not first.beside:
        raise InputError("This review was not made on several models' files side by side.")
    applied = replace(applied, beside=tuple(beside))
    if dates is not None and isinstance(first.roles, Roles):
        applied = replace(applied, roles=replace(first.roles, dates=dates))
    return replace(
        document, inputs=tuple(applied if each is first else each for each in document.inputs)
    )
