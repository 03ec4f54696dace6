"""The scores by class, and precision, recall and F-beta against the threshold."""

from collections.abc import Callable

import numpy as np

from modelacc_gui.errors import Unavailable
from modelacc_gui.metrics.confusion import Confusion, rates
from modelacc_gui.metrics.ranking import Ranking
from modelacc_gui.review.one_class import labels_only, ranking
from modelacc_gui.review.questions import Asker, question
from modelacc_gui.review.review import ModelOnRows, Review
from modelacc_gui.review.setting import Change
from modelacc_gui.review.settings import ThresholdSettings
from modelacc_gui.review.thresholds import threshold_of
from modelacc_gui.views.formatting import amount, exact, number, percent
from modelacc_gui.views.marks import Axis, Bars, Line, Mark, Plot, Rule
from modelacc_gui.views.panel import Analysis, Control, Number, Panel
from modelacc_gui.views.score_scale import ScoreScale

_BINS = 48
POSITIONS = np.linspace(0, 1, 401)


@question("Choosing a scale", quick=True)
def _scale(ask: Asker, judged: ModelOnRows) -> ScoreScale:
    return ScoreScale.of(ask(ranking(judged)))


def scale_of(ask: Asker, review: Review) -> tuple[Ranking, ScoreScale]:
    """The current model's ranking of all rows, and its axis, which a filter does not move."""
    judged = review.one_class(review.model).on(review.data)
    if not judged.has_scores:
        raise Unavailable(f"{labels_only(review.model)}.")
    return ask(ranking(judged)), ask(_scale(judged))


def threshold_rules(ask: Asker, review: Review, scale: ScoreScale) -> tuple[Mark, ...]:
    at = float(scale.position(threshold_of(ask, review, review.model).value)[0])
    marks = [Rule(at, True, "accent", dash=0, width=2)]
    pinned = review.settings.threshold.pinned
    if pinned and (pinned.cut.model, pinned.cut.positive) == (review.model, review.positive):
        marks.append(Rule(float(scale.position(float(pinned.cut.threshold or 0))[0]), True))
    return tuple(marks)


def dragging(review: Review, whole: Ranking, scale: ScoreScale) -> Callable[[float, float], Change]:
    return lambda x, _: review.with_threshold(scale.observed(whole, x))


def describe_point(threshold: float, confusion: Confusion) -> str:
    values = rates(confusion.cells, 1.0)
    parts = [f"{key} {number(float(values[key]))}" for key in ("precision", "recall")]
    return f"At {threshold:.6g}: {', '.join(parts)}, FPR {number(float(values['fpr']))}"


@question("Binning the scores", quick=True)
def _distribution(
    ask: Asker, judged: ModelOnRows, scale: ScoreScale, negative: str
) -> tuple[tuple[Mark, ...], Axis]:
    ranked, edges = ask(ranking(judged)), np.linspace(0, 1, _BINS + 1)
    marks = []
    for side, sign, name in (
        (ranked.positives, 1, judged.positive),
        (ranked.negatives, -1, negative),
    ):
        above = np.concatenate([[side.total], side.at_or_above(scale.score(edges[1:-1])), [0]])
        # Each class is scaled to its own peak, or a rare one could not be seen.
        heights = -np.diff(above) / (-np.diff(above).min() or 1)
        label = f"True {name} ({amount(side.total)})"
        bottom, top = np.sort([0 * heights, sign * heights], axis=0)
        marks.append(
            Bars(edges[:-1], edges[1:], bottom, top, "positive" if sign > 0 else "negative", label)
        )
    return tuple(marks), Axis("Rows, by true class", -1.05, 1.05, ())


@question("Tracing the trade-off", quick=True)
def _trade_off(ask: Asker, judged: ModelOnRows, scale: ScoreScale, beta: float) -> tuple[Mark, ...]:
    ranked, thresholds = ask(ranking(judged)), scale.score(POSITIONS)
    tp, fp = ranked.positives.at_or_above(thresholds), ranked.negatives.at_or_above(thresholds)
    cells = np.column_stack([ranked.negatives.total - fp, fp, ranked.positives.total - tp, tp])
    values = rates(cells, beta)
    return (
        Line(POSITIONS, values["precision"], "good", "Precision", dash=1),
        Line(POSITIONS, values["recall"], "positive", "Recall"),
        Line(POSITIONS, values["fbeta"], "ink", f"F{beta:g}", 1.5, dash=2),
    )


def _show(ask: Asker, review: Review) -> Panel:
    (whole, scale), judged = scale_of(ask, review), review.one_class(review.model)
    threshold, ranked = threshold_of(ask, review, review.model), ask(ranking(judged))
    confusion, live = ranked.confusion_at(threshold.value), threshold_rules(ask, review, scale)

    def readout(x: float, _: float) -> str:
        score = scale.observed(whole, x)
        return describe_point(score, ranked.confusion_at(score))

    bars, heights = ask(_distribution(judged, scale, review.negative))
    lines = ask(_trade_off(judged, scale, review.settings.threshold.beta))
    drag = dragging(review, whole, scale)
    plots = (
        Plot(scale.axis("Score"), heights, bars, live, readout, drag, drag),
        Plot(scale.axis("Threshold"), Axis.share(""), lines, live, readout, drag, drag),
    )
    finding = (
        f"'{review.model}' flags {amount(confusion.flagged)} rows "
        f"({percent(confusion.flagged / confusion.total)}) at {exact(threshold.value)}, "
        f"{threshold.why}. {threshold.warning if threshold.why.startswith('chosen') else ''}"
    )
    return Panel(finding.strip(), plots)


def stakes_controls(ask: Asker, review: Review) -> list[Control]:
    settings = review.settings
    return [
        Number("β", ThresholdSettings.beta, settings.threshold.beta),
        Number("Cost: false alarm", ThresholdSettings.cost_fp, settings.threshold.cost_fp),
        Number("miss", ThresholdSettings.cost_fn, settings.threshold.cost_fn),
    ]


THRESHOLD = Analysis(
    "threshold",
    "Threshold",
    _show,
    stakes_controls,
    "A score at or above the threshold is positive. A goal gives an observed score, and among "
    "equally good ones the highest. Figures at a threshold that was tuned on the same rows are "
    "somewhat optimistic.",
)
