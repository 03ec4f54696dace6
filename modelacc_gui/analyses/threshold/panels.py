"""The scores by class, and precision, recall and F-beta against the threshold."""

from collections.abc import Callable

import numpy as np

from modelacc_gui.errors import Unavailable
from modelacc_gui.metrics.binary.confusion import Confusion, rates
from modelacc_gui.metrics.binary.ranked_scores import RankedScores
from modelacc_gui.records import replace
from modelacc_gui.review.questions.asking import Asker, question
from modelacc_gui.review.scores.one_class import labels_only, ranked_scores
from modelacc_gui.review.scores.points import in_points
from modelacc_gui.review.scores.thresholds import (
    Threshold,
    chosen_threshold,
    is_class_threshold_unchosen,
    threshold_of,
)
from modelacc_gui.review.state.declaration import Change
from modelacc_gui.review.state.review import ModelOnRows, Review
from modelacc_gui.review.state.settings import ScopeSettings, ThresholdSettings
from modelacc_gui.views.formatting import amount, number, percent, rough, weight_unit
from modelacc_gui.views.marks import Axis, Bars, Line, Mark, Plot, Rule
from modelacc_gui.views.panel import Analysis, Choice, Control, Number, Panel
from modelacc_gui.views.score_scale import ScoreScale

_BINS = 48
POSITIONS = np.linspace(0, 1, 401)


@question("Choosing a scale", quick=True)
def _scale(ask: Asker, judged: ModelOnRows) -> ScoreScale:
    return replace(ScoreScale.of(ask(ranked_scores(judged))), units=judged.units)


def scale_of(ask: Asker, review: Review) -> tuple[RankedScores, ScoreScale]:
    """The current model's ranking of all rows, and its axis, which a filter does not move."""
    judged = review.one_class(review.model).on(review.data)
    if not judged.has_scores:
        raise Unavailable(f"{labels_only(review.model)}.")
    return ask(ranked_scores(judged)), ask(_scale(judged))


def threshold_rules(ask: Asker, review: Review, scale: ScoreScale) -> tuple[Mark, ...]:
    at = float(scale.position(chosen_threshold(ask, review, review.model).value)[0])
    marks = [Rule(at, True, "accent", dash=0, width=2)]
    pinned = review.settings.threshold.pinned
    if pinned and (pinned.cut.model, pinned.cut.positive) == (review.model, review.positive):
        marks.append(Rule(float(scale.position(float(pinned.cut.threshold or 0))[0]), True))
    return tuple(marks)


def dragging(
    review: Review, whole: RankedScores, scale: ScoreScale
) -> Callable[[float, float], Change]:
    return lambda x, _: review.with_threshold(scale.observed(whole, x))


def describe_point(threshold: float, confusion: Confusion) -> str:
    """An operating point in words. `threshold` is in the column's own units."""
    values = rates(confusion.cells, 1.0)
    parts = [f"{key} {number(float(values[key]))}" for key in ("precision", "recall")]
    return f"At {rough(threshold)}: {', '.join(parts)}, FPR {number(float(values['fpr']))}"


@question("Binning the scores", quick=True)
def distribution(
    ask: Asker, judged: ModelOnRows, scale: ScoreScale, negative: str
) -> tuple[tuple[Mark, ...], Axis]:
    ranked = ask(ranked_scores(judged))
    edges = np.linspace(0, 1, _BINS + 1)
    marks = []
    for side, sign, name in (
        (ranked.positives, 1, judged.positive),
        (ranked.negatives, -1, negative),
    ):
        above = np.concatenate([[side.total], side.at_or_above(scale.score(edges[1:-1])), [0]])
        # Each class is scaled to its own peak, or a rare one could not be seen.
        heights = -np.diff(above) / (-np.diff(above).min() or 1)
        label = f"Actually {name} ({amount(side.total)})"
        bottom, top = np.sort([0 * heights, sign * heights], axis=0)
        marks.append(
            Bars(
                left=edges[:-1],
                right=edges[1:],
                bottom=bottom,
                top=top,
                color="positive" if sign > 0 else "negative",
                label=label,
            )
        )
    return tuple(marks), Axis("Rows, by actual class", -1.05, 1.05, ())


@question("Tracing the trade-off", quick=True)
def _trade_off(ask: Asker, judged: ModelOnRows, scale: ScoreScale, beta: float) -> tuple[Mark, ...]:
    ranked = ask(ranked_scores(judged))
    thresholds = scale.score(POSITIONS)
    tp = ranked.positives.at_or_above(thresholds)
    fp = ranked.negatives.at_or_above(thresholds)
    cells = np.column_stack([ranked.negatives.total - fp, fp, ranked.positives.total - tp, tp])
    values = rates(cells, beta)
    return (
        Line(POSITIONS, values["precision"], "good", "Precision", dash=1),
        Line(POSITIONS, values["recall"], "positive", "Recall"),
        Line(POSITIONS, values["fbeta"], "ink", f"F{beta:g}", 1.5, dash=2),
    )


def _why(review: Review, threshold: Threshold) -> str:
    sentences = [f"The threshold is {threshold.why}."]
    if is_class_threshold_unchosen(review):
        sentences = [f"Nobody has chosen this threshold: it is {threshold.why}."]
    if threshold.is_tuned and threshold.warning:
        sentences.append(threshold.warning)
    elif threshold.is_tuned and review.is_tuned_on_judged and not threshold.is_assured:
        sentences.append("It was tuned on these same rows, so new ones may do a little worse.")
    return " ".join(sentences)


def _show(ask: Asker, review: Review) -> Panel:
    whole, scale = scale_of(ask, review)
    judged = review.one_class(review.model)
    threshold = threshold_of(ask, review, review.model)
    ranked = ask(ranked_scores(judged))
    confusion = ranked.confusion_at(threshold.value)

    def readout(x: float, _: float) -> str:
        score = scale.observed(whole, x)
        return describe_point(scale.units.mirrored(score), ranked.confusion_at(score))

    drag = dragging(review, whole, scale)
    live = threshold_rules(ask, review, scale)
    bars, heights = ask(distribution(judged, scale, review.negative))
    lines = ask(_trade_off(judged, scale, review.settings.threshold.beta))
    plots = [(scale.axis("Score"), heights, bars), (scale.axis("Threshold"), Axis.share(""), lines)]
    flagged = (
        f"{amount(confusion.flagged)} {weight_unit(review.data)} "
        f"({percent(confusion.flagged / confusion.total)})"
    )
    return Panel(
        answer=f"Flags {flagged} {threshold.units.relation} {rough(threshold.shown)}"
        f"{in_points(ask, review, review.model, threshold.value)}.",
        detail=_why(review, threshold),
        plots=tuple(
            Plot(x, y, marks, live=live, readout=readout, on_click=drag, on_drag=drag)
            for x, y, marks in plots
        ),
    )


def _controls(ask: Asker, review: Review) -> list[Control]:
    """Stakes come forward only for the goal that uses them."""
    chosen = review.settings.threshold
    goal = review.choice_of(review.model).goal
    controls: list[Control] = [
        Number("β", ThresholdSettings.beta, chosen.beta, is_rare=goal != "max-fbeta")
    ]
    if review.settings.view.workspace != "decision":  # There, the Money dock has them.
        controls += [replace(each, is_rare=goal != "min-cost") for each in cost_controls(review)]
    if split := review.data.split:
        options: tuple[tuple[tuple[str, ...], str], ...]
        options = tuple(((value,), split.title([value])) for value in split.in_order)
        if review.tuned_parts not in dict(options):
            options += ((review.tuned_parts, split.title(review.tuned_parts)),)
        controls.append(
            Choice(
                "Solve goals on",
                ScopeSettings.tune_on,
                review.tuned_parts,
                options,
                is_rare=not goal,
            )
        )
    return controls


def cost_controls(review: Review) -> list[Control]:
    chosen = review.settings.threshold
    return [
        Number("Cost: false alarm", ThresholdSettings.cost_fp, chosen.cost_fp),
        Number("miss", ThresholdSettings.cost_fn, chosen.cost_fn),
    ]


THRESHOLD = Analysis(
    "threshold",
    "Threshold",
    _show,
    _controls,
    "A score at or above the threshold is positive. A goal gives an observed score, and among "
    "equally good ones the highest. Figures at a threshold that was tuned on the same rows are "
    "somewhat optimistic.",
)
