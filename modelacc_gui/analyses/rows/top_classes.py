"""A row's few likeliest classes, in the place of a column for every class."""

import numpy as np
import polars as pl

from modelacc_gui.data.roles import ModelColumns
from modelacc_gui.data.table import names_beside
from modelacc_gui.data.tables.predictions import Predictions
from modelacc_gui.metrics.arrays import Ints
from modelacc_gui.review.questions.asking import Asker
from modelacc_gui.review.scores.one_class import class_scores_of
from modelacc_gui.review.state.review import Review
from modelacc_gui.tasks.scoring import judged_model
from modelacc_gui.tasks.task import DerivedColumn
from modelacc_gui.views.formatting import number

TOP_CLASSES = 3
_NEGLIGIBLE = 0.001


def _many_scores(model: ModelColumns) -> list[str]:
    columns = [column for _, column in model.class_scores] or list(model.by_position)
    return columns if len(columns) > TOP_CLASSES else []


def _score_text(score: float) -> str:
    return f"< {_NEGLIGIBLE}" if 0 < score < _NEGLIGIBLE else number(score)


def folded_columns(data: Predictions) -> frozenset[str]:
    return frozenset(column for model in data.roles.models for column in _many_scores(model))


def top_classes_column(ask: Asker, review: Review) -> tuple[DerivedColumn, ...]:
    """The column for the current model, if its own are folded away."""
    data = review.data
    if not _many_scores(data.roles.models[data.names.index(review.model)]):
        return ()
    every = zip(
        data.classes, class_scores_of(ask, judged_model(review, review.model)), strict=False
    )
    scores = {label: column for label, column in every if column is not None}
    if not scores:
        return ()  # Columns of 0 and 1 are labels, and the column of predictions lists those.
    labels = list(scores)

    def listed(rows: Ints) -> pl.Series:
        block = np.column_stack([column[rows] for column in scores.values()])
        tops = np.argsort(-block, axis=1, kind="stable")[:, :TOP_CLASSES]
        texts = [
            ", ".join(f"{labels[place]} {_score_text(row[place])}" for place in top)
            for row, top in zip(block.tolist(), tops.tolist(), strict=True)
        ]
        return pl.Series(texts, dtype=pl.String)

    name = names_beside(data.table.columns, ["Highest scores"])[0]
    return (DerivedColumn(name, listed, is_exported=False),)
