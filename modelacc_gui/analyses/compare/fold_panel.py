"""Each model's figure in each fold."""

import numpy as np

from modelacc_gui.analyses.compare.fold_tests import FoldValues, fold_metric, fold_values
from modelacc_gui.analyses.merit import pair_of
from modelacc_gui.analyses.metric_names import in_sentence, metric_choice
from modelacc_gui.metrics.arrays import mean
from modelacc_gui.metrics.uncertainty.estimate import ALPHA
from modelacc_gui.review.questions.asking import Asker
from modelacc_gui.review.questions.filtering import value_text
from modelacc_gui.review.state.review import Review
from modelacc_gui.review.state.settings import CompareSettings
from modelacc_gui.tasks.scoring import NOT_GIVEN, model_scores
from modelacc_gui.views.formatting import (
    figure_cell,
    model_cell,
    number_cell,
    p_text,
    with_interval,
)
from modelacc_gui.views.marks import Axis, Line, Mark, Plot, Points
from modelacc_gui.views.panel import Analysis, Control, Grid, Panel


def _tested(ask: Asker, review: Review, found: FoldValues, metric: str) -> tuple[str, str]:
    if len(review.data.names) < 2:
        return "", ""
    a, b = pair_of(ask, review)
    test = found.test(a, b)
    gap = f"'{b}' minus '{a}' is {with_interval(test.difference, True)}"
    if test.p.value is None:
        return f"The folds cannot be compared, because {test.p.reason}.", f"{gap}."
    shown = "show a difference" if test.p.value < ALPHA else "show no difference"
    answer = f"The {len(found.folds)} folds {shown} in {in_sentence(metric, review)}."
    return answer, f"{gap}; corrected t-test p {p_text(test.p.value)}."


def _folds(ask: Asker, review: Review) -> Panel:
    metric = fold_metric(review)
    found = fold_values(ask, review, metric)
    places = np.arange(len(found.folds), dtype=float)
    marks: list[Mark] = []
    rows = []
    for color, (name, values) in enumerate(found.values.items()):
        marks += [
            Line(places, values, color, label=name, width=1),
            Points(places, values, color, size=6),
        ]
        pooled = model_scores(ask, review, name).get(metric, NOT_GIVEN)
        numbers = [mean(values[~np.isnan(values)], None), *values]
        rows.append(
            [
                model_cell(review, name),
                figure_cell(pooled, interval=False),
                *map(number_cell, numbers),
            ]
        )
    folds = [value_text(fold.conditions[0]) for fold in found.folds]
    y = Axis.around(review.metric(metric).label, *found.values.values())
    answer, detail = _tested(ask, review, found, metric)
    return Panel(
        answer=answer,
        detail=detail,
        plots=(Plot(Axis.of_names(folds, flipped=False), y, tuple(marks)),),
        grids=(Grid(("Model", "Pooled", "Mean of folds", *folds), rows, essential=3),),
    )


def _fold_controls(ask: Asker, review: Review) -> list[Control]:
    return [metric_choice(review, CompareSettings.fold_metric, fold_metric(review), directed=False)]


FOLDS = Analysis(
    "folds",
    "By fold",
    _folds,
    _fold_controls,
    "Folds share training rows, so they are compared by Nadeau and Bengio's corrected t-test.",
)
