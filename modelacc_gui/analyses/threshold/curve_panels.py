"""ROC and precision-recall plots of all models, with their operating points."""

from collections.abc import Callable

import numpy as np

from modelacc_gui.analyses.threshold.panels import describe_point
from modelacc_gui.metrics.arrays import Floats, ratio
from modelacc_gui.metrics.binary.confusion import Confusion
from modelacc_gui.metrics.binary.curves import iso_f_beta
from modelacc_gui.metrics.binary.gains import prevalence_of
from modelacc_gui.metrics.uncertainty.bootstrap import BAND_GRID
from modelacc_gui.review.questions.asking import Asker, question
from modelacc_gui.review.scores.one_class import precision_recall, ranked_scores, roc, scored_models
from modelacc_gui.review.scores.thresholds import confusion_of, pinned_confusion
from modelacc_gui.review.state.declaration import Change
from modelacc_gui.review.state.review import ModelOnRows, Resampling, Review
from modelacc_gui.tasks.scoring import row_draws
from modelacc_gui.tasks.task import DecisionRule
from modelacc_gui.views.formatting import number
from modelacc_gui.views.marks import (
    Axis,
    Band,
    Line,
    Mark,
    Plot,
    Points,
    Rule,
    Text,
    diagonal,
    floats,
)
from modelacc_gui.views.panel import Analysis, Panel

Place = Callable[[Floats, Floats, float, float], tuple[Floats, Floats]]
"""Where hits and false alarms lie on a plot, given the totals of positives and negatives."""


def on_roc(tp: Floats, fp: Floats, positives: float, negatives: float) -> tuple[Floats, Floats]:
    return ratio(fp, negatives), ratio(tp, positives)


def on_pr(tp: Floats, fp: Floats, positives: float, negatives: float) -> tuple[Floats, Floats]:
    return ratio(tp, positives), ratio(tp, tp + fp)


def color_of(judged: ModelOnRows) -> int:
    return judged.scope.data.names.index(judged.name)


def _point(place: Place, c: Confusion) -> tuple[Floats, Floats]:
    return place(floats(c.tp), floats(c.fp), c.positives, c.negatives)


def operating_points(ask: Asker, review: Review, place: Place) -> tuple[Mark, ...]:
    marks = []
    if pinned := pinned_confusion(ask, review):
        marks.append(Points(*_point(place, pinned), "ink", size=12, hollow=True))
    for name in sorted(review.data.names, key=lambda name: name == review.model):
        judged = review.one_class(name)
        size = 13 if name == review.model else 8
        point = _point(place, confusion_of(ask, review, name))
        label = "" if judged.has_scores else f"{name} (labels only)"
        marks.append(Points(*point, color_of(judged), label, size))
    return tuple(marks)


@question("Sampling the curve", quick=True)
def _stops(ask: Asker, judged: ModelOnRows) -> Floats:
    """Thresholds spread along the whole curve, among which a pointer picks the nearest."""
    picks = [
        side.values[np.linspace(0, len(side.values) - 1, min(1500, len(side.values))).astype(int)]
        for side in ask(ranked_scores(judged)).sides
    ]
    return np.unique(np.concatenate(picks))[::-1]


def draggable(
    ask: Asker, review: Review, place: Place, x: Axis, y: Axis, marks: tuple[Mark, ...]
) -> Plot:
    """A plot on which the pointer moves the current model's operating point."""
    judged = review.one_class(review.model)
    live = operating_points(ask, review, place)
    if not judged.has_scores:
        return Plot(x, y, marks, live)
    ranked = ask(ranked_scores(judged))
    stops = ask(_stops(judged))

    units = judged.units

    def nearest(at_x: float, at_y: float) -> float:
        tp = ranked.positives.at_or_above(stops)
        fp = ranked.negatives.at_or_above(stops)
        xs, ys = place(tp, fp, ranked.positives.total, ranked.negatives.total)
        return float(stops[np.nanargmin(np.hypot(xs - at_x, (ys - at_y) / (y.high - y.low)))])

    def readout(at_x: float, at_y: float) -> str:
        threshold = nearest(at_x, at_y)
        return describe_point(units.mirrored(threshold), ranked.confusion_at(threshold))

    def move(at_x: float, at_y: float) -> Change:
        return review.with_threshold(nearest(at_x, at_y))

    return Plot(x=x, y=y, marks=marks, live=live, readout=readout, on_click=move, on_drag=move)


@question("Tracing the ROC curves", quick=True)
def roc_lines(ask: Asker, judged_models: tuple[ModelOnRows, ...]) -> tuple[Mark, ...]:
    lines = []
    for judged, curve in zip(judged_models, ask.each(map(roc, judged_models)), strict=True):
        auc = number(ask(ranked_scores(judged)).roc_auc().value or 0)
        lines.append(Line(curve.x, curve.y, color_of(judged), f"{judged.name}  AUC {auc}"))
    return (diagonal(), *lines)


@question("Tracing the precision-recall curves", quick=True)
def _pr_lines(ask: Asker, judged_models: tuple[ModelOnRows, ...], beta: float) -> tuple[Mark, ...]:
    marks: list[Mark] = [Rule(prevalence_of(ask(ranked_scores(judged_models[0]))), False)]
    for level in (0.2, 0.4, 0.6, 0.8):
        iso = iso_f_beta(level, beta)
        marks.append(Line(iso.x, iso.y, "faint", width=1))
        if level > 0.5:  # Lower down, the labels would lie under the curves.
            marks.append(Text(float(iso.x[0]), 0.96, f"F{beta:g} {level}", side="right"))
    for judged, curve in zip(
        judged_models, ask.each(map(precision_recall, judged_models)), strict=True
    ):
        area = number(ask(ranked_scores(judged)).average_precision().value or 0)
        marks.append(Line(curve.x, curve.y, color_of(judged), f"{judged.name}  AP {area}"))
    return tuple(marks)


@question("Bootstrapping the bands")
def _bands(
    ask: Asker, judged_models: tuple[ModelOnRows, ...], key: str, resampling: Resampling
) -> tuple[Mark, ...]:
    draws = row_draws(ask, map(DecisionRule, judged_models), resampling)
    marks = []
    grid = BAND_GRID if key == "roc_band" else np.sqrt(BAND_GRID)
    for judged in judged_models:
        rounds = draws[judged.name].get(key, np.empty((0, 1)))
        if len(rounds := rounds[~np.isnan(rounds).any(axis=1)]):
            low, high = np.quantile(rounds, [0.025, 0.975], axis=0)
            marks.append(Band(grid, low, high, color_of(judged)))
    return tuple(marks)


def bands(ask: Asker, review: Review, key: str) -> tuple[Mark, ...]:
    if not review.settings.compare.bands or not review.resampling.rounds:
        return ()
    judged_models = tuple(map(review.one_class, review.data.names))
    return ask.if_ready(_bands(judged_models, key, review.resampling)) or ()


ROC_AXES = (Axis.share("False-positive rate"), Axis.share("Recall"))


def _roc(ask: Asker, review: Review) -> Panel:
    lines = ask(roc_lines(tuple(scored_models(ask, review))))
    marks = (*bands(ask, review, "roc_band"), *lines)
    return Panel(plots=(draggable(ask, review, on_roc, *ROC_AXES, marks),))


def _pr(ask: Asker, review: Review) -> Panel:
    lines = ask(_pr_lines(tuple(scored_models(ask, review)), review.settings.threshold.beta))
    marks = (*bands(ask, review, "pr_band"), *lines)
    axes = (Axis.share("Recall"), Axis.share("Precision"))
    return Panel(plots=(draggable(ask, review, on_pr, *axes, marks),))


ROC = Analysis(
    "roc",
    "ROC curve",
    _roc,
    method="AUC counts ties as half. Its interval joins DeLong's, on the logit scale, and "
    "Newcombe's.",
)
PR = Analysis(
    "pr",
    "Precision and recall",
    _pr,
    method="Average precision is the step-wise sum over the positives, not a trapezoid area.",
)
