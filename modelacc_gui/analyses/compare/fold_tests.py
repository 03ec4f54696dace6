"""Comparing models fold by fold."""

from dataclasses import dataclass

import numpy as np

from modelacc_gui.analyses.metric_names import in_sentence, label_of, metric_choice
from modelacc_gui.analyses.segments.breakdown import Segment, breakdown
from modelacc_gui.errors import Unavailable
from modelacc_gui.metrics import paired
from modelacc_gui.metrics.arrays import Floats
from modelacc_gui.metrics.estimate import undefined
from modelacc_gui.review.filtering import restricted, value_text
from modelacc_gui.review.questions import Asker, question
from modelacc_gui.review.review import Resampling, Review
from modelacc_gui.review.settings import CompareSettings
from modelacc_gui.tasks.scoring import main_metric, model_scores, rules_of
from modelacc_gui.tasks.task import DecisionRule
from modelacc_gui.views.formatting import (
    figure_cell,
    model_cell,
    number_cell,
    p_text,
    with_interval,
)
from modelacc_gui.views.marks import Axis, Line, Mark, Plot, Points
from modelacc_gui.views.panel import Analysis, Control, Grid, Panel


@dataclass(frozen=True, eq=False)
class FoldValues:
    folds: tuple[Segment, ...]
    values: dict[str, Floats]
    """Each model's value in each fold, with NaN where it is undefined."""
    test_share: float

    def test(self, a: str, b: str) -> paired.PairedTest:
        gaps = self.values[b] - self.values[a]
        gaps = gaps[~np.isnan(gaps)]
        if len(gaps) < 2:
            lack = undefined("the figure is defined in fewer than two folds")
            return paired.PairedTest(lack, lack)
        return paired.corrected_t_test(gaps, self.test_share)


@question("Sizing the folds", quick=True)
def _test_share(ask: Asker, rule: DecisionRule, folds: int) -> float:
    """In repeated cross-validation ids come again, and each fold holds more than 1 / folds."""
    rows = restricted(ask, rule.judged.scope)
    distinct = rows.column(rows.roles.id).n_unique() if rows.roles.id else len(rows)
    share = len(rows) / folds / distinct
    # Ids that restart in every fold say nothing about the size of the data.
    return share if share <= 0.5 else 1 / folds


def fold_values(ask: Asker, review: Review, metric: str) -> FoldValues:
    if not (column := review.data.roles.fold):
        raise Unavailable("The file has no fold column. If it has, name it under Columns.")
    rules = rules_of(ask, review)
    folds = ask(breakdown(rules, (column,), 0, Resampling()))
    folds = tuple(fold for fold in folds if fold.conditions[0].values != ("",))
    if len(folds) < 2:
        raise Unavailable("These rows lie in a single fold.")
    values = {name: np.array([f.value(name, metric) for f in folds]) for name in review.data.names}
    return FoldValues(folds, values, ask(_test_share(rules[0], len(folds))))


def _folds(ask: Asker, review: Review) -> Panel:
    metric, names = main_metric(review.data, review.settings.compare.fold_metric), review.data.names
    found, label = fold_values(ask, review, metric), in_sentence(metric, review)
    places = np.arange(len(found.folds), dtype=float)
    marks: list[Mark] = []
    rows = []
    for color, name in enumerate(names):
        values = found.values[name]
        marks += [Line(places, values, color, name, 1), Points(places, values, color, size=6)]
        pooled = model_scores(ask, review, name).get(metric, undefined("the model gives labels"))
        known = values[~np.isnan(values)]
        numbers = [known.mean() if len(known) else np.nan, *values]
        rows.append(
            [
                model_cell(review, name),
                figure_cell(pooled, interval=False),
                *map(number_cell, numbers),
            ]
        )
    finding = ""
    if len(names) > 1:
        (a, b), test = review.pair, found.test(*review.pair)
        p = f"undefined, because {test.p.reason}" if test.p.value is None else p_text(test.p.value)
        finding = (
            f"Over {len(places)} folds, the {label} of '{b}' minus '{a}' is "
            f"{with_interval(test.difference, True)}; corrected t-test p {p}."
        )
    folds = [value_text(fold.conditions[0]) for fold in found.folds]
    y = Axis.around(label_of(metric, review), *found.values.values())
    plot = Plot(Axis.of_names(folds, flipped=False), y, tuple(marks))
    return Panel(finding, (plot,), (Grid(("Model", "Pooled", "Mean of folds", *folds), rows),))


def _fold_controls(ask: Asker, review: Review) -> list[Control]:
    metric = main_metric(review.data, review.settings.compare.fold_metric)
    return [metric_choice(review, CompareSettings.fold_metric, metric, directed=False)]


FOLDS = Analysis(
    "folds",
    "By fold",
    _folds,
    _fold_controls,
    "Folds share training rows, so they are compared by Nadeau and Bengio's corrected t-test.",
)
