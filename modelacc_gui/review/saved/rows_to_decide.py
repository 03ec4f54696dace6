"""A saved review, put on rows that have no truth. It needs none of the review's own data."""

import numpy as np
from msgspec import Struct

from modelacc_gui.data.labels import to_levels
from modelacc_gui.data.read.reader import read_table
from modelacc_gui.data.roles import Input, ModelColumns, Roles
from modelacc_gui.data.table import Needs, Source, Table
from modelacc_gui.data.tables.build import outputs_alone
from modelacc_gui.errors import InputError
from modelacc_gui.metrics.arrays import Ints
from modelacc_gui.records import replace
from modelacc_gui.review.questions.asking import Asker
from modelacc_gui.review.saved import storage
from modelacc_gui.review.saved.codec import SavedReview
from modelacc_gui.review.scores.conformal import promise_of
from modelacc_gui.review.state.fitted import Outline
from modelacc_gui.review.state.records import ThresholdChoice
from modelacc_gui.review.state.review import Review
from modelacc_gui.review.state.settings import RepairSettings, ViewSettings
from modelacc_gui.wording import listing

_ROWS_TO_TELL_A_SCALE = 20


class RowsToDecide(Struct, frozen=True, eq=False):
    table: Table
    review: Review
    """It holds one of the file's models, and shows that or its recalibration."""
    places: Ints
    """Where the review's rows are in the table."""
    warnings: tuple[str, ...]


def _with_outline(ask: Asker, document: SavedReview) -> tuple[SavedReview, Outline]:
    """A review of an earlier format has none, and gets it from its own data."""
    if document.outline is None:
        document = storage.document_of(ask, storage.restore(ask, document))
    if document.outline is None:
        raise InputError("This review has no threshold, class or interval to decide by.")
    return document, document.outline


def _columns_of(roles: Roles, model: str) -> tuple[ModelColumns, str]:
    """A model's columns, and in long form what the file calls it."""
    for columns in roles.models:
        if not roles.model_column:
            if columns.name == model:
                return columns, model
        elif len(roles.models) == 1:
            return columns, model
        elif model.endswith(f" {columns.name}"):
            return columns, model.removesuffix(f" {columns.name}")
    raise InputError(f"The review is damaged: it names no column for '{model}'.")


def _rows_named(table: Table, column: str, name: str) -> Ints:
    levels = to_levels(table.column(table.find(column)))
    if name not in levels.names:
        raise InputError(f"{table.source.name} has no rows of '{name}'.")
    return np.flatnonzero(levels.codes == levels.names.index(name))


def _scale_warnings(review: Review, base: str) -> list[str]:
    """With no truth, no figure would show that the scores are on another scale."""
    reading, _ = review.terms_of(base)
    if reading is None:
        return []
    are_probabilities = review.data.model(base).are_probabilities
    if reading.scale == "probability" and not are_probabilities:
        raise InputError(
            f"The review was made on probabilities, but these scores of '{base}' go beyond 0 to 1."
        )
    is_telling = len(review.data) >= _ROWS_TO_TELL_A_SCALE
    if reading.scale != "probability" and are_probabilities and is_telling:
        return [
            f"These scores of '{base}' all lie within 0 to 1, but the review did not read its own "
            "as probabilities. Check that both are on one scale."
        ]
    return []


def _chosen_model(document: SavedReview, outline: Outline, asked: str | None) -> str:
    if asked is not None and asked not in outline.models:
        raise InputError(f"The review has no model '{asked}'. It has {listing(outline.models)}.")
    wanted = asked or document.settings.view.model
    return wanted if wanted in outline.models else next(iter(outline.models))


def rows_to_decide(
    ask: Asker, document: SavedReview, source: Source, model: str | None = None
) -> RowsToDecide:
    """The file needs only the columns of one model: by default, the one that was on show."""
    document, outline = _with_outline(ask, document)
    shown = _chosen_model(document, outline, model)
    base = outline.models[shown]
    given = storage.predictions_input(document.inputs)
    roles = given.roles
    assert isinstance(roles, Roles)
    columns, name_in_file = _columns_of(roles, base)
    source = source.read_like(given.source)
    table = read_table(source, ask.progress, Needs(columns=columns.columns, fingerprint=False))
    places: Ints = np.arange(len(table))
    own_rows = table
    if roles.model_column and not given.beside:
        places = _rows_named(table, roles.model_column, name_in_file)
        own_rows = table.take(places)
    rows = outputs_alone(own_rows, Input(table.source, roles), replace(columns, name=base), outline)
    review = Review(predictions=rows, settings=document.settings)
    review = review.changed(
        review.with_choices(*_held(document, outline, rows.traits.has_top_label))
        | RepairSettings.kept.to(document.fitted)
        | ViewSettings.model.to(shown)
    )
    _refuse_lost_repairs(review, outline, shown)
    warnings = [each.cause for each in rows.warnings] + _scale_warnings(review, base)
    repaired = [name for name, own in outline.models.items() if own == shown != name]
    if repaired and model is None:
        warnings.append(f"The review showed '{shown}', so '{repaired[0]}' was not used.")
    return RowsToDecide(
        table=table, review=review, places=places[rows.table_rows], warnings=tuple(warnings)
    )


def _held(document: SavedReview, outline: Outline, has_top_label: bool) -> list[ThresholdChoice]:
    """Of many classes, only one whose threshold was chosen is decided by it."""
    if not has_top_label:
        return [*document.decided, *outline.thresholds]
    chosen = {(each.model, each.positive) for each in document.settings.threshold.choices}
    return [each for each in document.decided if (each.model, each.positive) in chosen]


def _refuse_lost_repairs(review: Review, outline: Outline, shown: str) -> None:
    is_recalibrated = outline.models[shown] != shown
    strange = [label for label in review.data.classes if label not in outline.classes]
    if strange and (is_recalibrated or review.settings.repairs.level is not None):
        raise InputError(f"The repair was fitted without the class {listing(strange)}.")
    kept = review.kept_for(shown)
    lacks_cutoff = promise_of(review, shown) is not None and kept.conformal is None
    if lacks_cutoff or (is_recalibrated and kept.recalibration is None):
        raise InputError(
            f"The repair of '{shown}' could not be fitted when the review was saved. Open the "
            "review to see why."
        )
