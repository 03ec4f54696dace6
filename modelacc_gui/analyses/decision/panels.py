"""What the threshold is worth: gains, lift and net benefit."""

import numpy as np

from modelacc_gui.analyses.threshold.curve_panels import color_of, draggable
from modelacc_gui.analyses.threshold.panels import POSITIONS, dragging, scale_of, threshold_rules
from modelacc_gui.errors import Unavailable
from modelacc_gui.metrics.arrays import Floats, ratio
from modelacc_gui.metrics.binary import gains
from modelacc_gui.review.questions.asking import Asker, question
from modelacc_gui.review.scores.one_class import ranked_scores, roc, scored_models
from modelacc_gui.review.scores.thresholds import confusion_of, threshold_of
from modelacc_gui.review.state.review import ModelOnRows, Review
from modelacc_gui.review.state.settings import DecisionSettings
from modelacc_gui.tasks.binary_figures import is_probability, why_no_probability
from modelacc_gui.tasks.field_figures import separation
from modelacc_gui.views.formatting import number, percent
from modelacc_gui.views.marks import Axis, Line, Mark, Plot, Rule, Strokes, diagonal, floats
from modelacc_gui.views.panel import Analysis, Choice, Control, Panel
from modelacc_gui.views.score_scale import ScoreScale
from modelacc_gui.wording import digits


def _on_gains(tp: Floats, fp: Floats, positives: float, negatives: float) -> tuple[Floats, Floats]:
    return (tp + fp) / (positives + negatives), tp / positives


def _on_lift(tp: Floats, fp: Floats, positives: float, negatives: float) -> tuple[Floats, Floats]:
    flagged, found = _on_gains(tp, fp, positives, negatives)
    return flagged, ratio(found, flagged)


_NET_BENEFIT = (
    "This assumes that the threshold says what a false alarm costs: at 0.2, four of them cancel "
    "one hit."
)


@question("Tracing the gains", quick=True)
def _gains_lines(
    ask: Asker, judged_models: tuple[ModelOnRows, ...], lift: bool
) -> tuple[tuple[Mark, ...], Axis]:
    lines = []
    for judged in judged_models:
        curve = gains.gains_curve(ask(ranked_scores(judged)))
        if lift:
            curve = gains.lift_curve(curve)
        lines.append(Line(curve.x, curve.y, color_of(judged), judged.name))
    if lift:
        return (Rule(1, False), *lines), Axis.around("Lift", 0, *(line.y for line in lines))
    return (diagonal(), *lines), Axis.share("Share of positives found")


@question("Marking KS", quick=True)
def _ks_marks(ask: Asker, judged: ModelOnRows) -> tuple[Mark, ...]:
    widest = ask(separation(judged))
    share = gains.prevalence_of(ask(ranked_scores(judged)))
    x = floats(share * widest.recall + (1 - share) * widest.fpr)
    negatives = Line(
        gains.gains_curve(ask(ranked_scores(judged))).x,
        ask(roc(judged)).x,
        "negative",
        "Its share of negatives",
        width=1,
    )
    return negatives, Strokes(
        x0=x,
        y0=floats(widest.fpr),
        x1=x,
        y1=floats(widest.recall),
        color="ink",
        label=f"KS {number(widest.gap)}",
        width=2,
    )


def _gains(ask: Asker, review: Review) -> Panel:
    lift = review.settings.decision.show_lift
    marks, y = ask(_gains_lines(tuple(scored_models(ask, review)), lift))
    if not lift and review.one_class(review.model).has_scores:
        marks += ask(_ks_marks(review.one_class(review.model)))
    confusion = confusion_of(ask, review, review.model)
    flagged = confusion.flagged / confusion.total
    found = confusion.tp / confusion.positives
    answer = f"Flagging {percent(flagged)} of the rows finds {percent(found)} of the positives"
    answer += f": {found / flagged:.1f} times as many as chance." if flagged else "."
    plot = draggable(
        ask, review, _on_lift if lift else _on_gains, Axis.share("Share of rows flagged"), y, marks
    )
    return Panel(answer=answer, plots=(plot,))


def _gains_controls(ask: Asker, review: Review) -> list[Control]:
    options = ((False, "Cumulative gains"), (True, "Lift"))
    return [Choice("Show", DecisionSettings.show_lift, review.settings.decision.show_lift, options)]


@question("Tracing the net benefit", quick=True)
def _benefit_lines(
    ask: Asker, judged_models: tuple[ModelOnRows, ...], scale: ScoreScale
) -> tuple[tuple[Mark, ...], Axis]:
    thresholds = np.clip(scale.score(POSITIONS), 0, 0.995)
    prevalence = gains.prevalence_of(ask(ranked_scores(judged_models[0])))
    everyone = gains.net_benefit_of_flagging_all(prevalence, thresholds)
    lines = [
        Line(POSITIONS, gains.net_benefit(ask(ranked_scores(s)), thresholds), color_of(s), s.name)
        for s in judged_models
    ]
    guides = (
        Rule(0, False, label="Flag none", dash=0),
        Line(x=POSITIONS, y=everyone, color="muted", label="Flag all", width=1, dash=1),
    )
    return (*guides, *lines), Axis("Net benefit", -0.25 * prevalence, 1.08 * prevalence)


def _benefit(ask: Asker, review: Review) -> Panel:
    judged_models = tuple(s for s in scored_models(ask, review) if is_probability(ask, s))
    if review.one_class(review.model) not in judged_models:
        why = why_no_probability(review.one_class(review.model))
        raise Unavailable(f"Net benefit cannot be worked out for '{review.model}', because {why}.")
    whole, scale = scale_of(ask, review)
    marks, y = ask(_benefit_lines(judged_models, scale))
    threshold = threshold_of(ask, review, review.model).value
    finding = ""
    if 0 <= threshold < 1:
        ranked = ask(ranked_scores(review.one_class(review.model)))
        gain = float(gains.net_benefit(ranked, floats(threshold))[0])
        hits = f"{digits(1000 * abs(gain), 3)} hits per 1,000 rows"
        finding = f"Net of false alarms, this is worth {hits}."
        if gain < 0:
            finding = f"This is worse than flagging nobody, by {hits}."
    drag = dragging(review, whole, scale)
    live = threshold_rules(ask, review, scale)
    plot = Plot(scale.axis("Threshold"), y, marks, live=live, on_click=drag, on_drag=drag)
    return Panel(answer=finding, detail=_NET_BENEFIT, plots=(plot,))


GAINS = Analysis("gains", "Gains and lift", _gains, _gains_controls)
BENEFIT = Analysis(
    "benefit",
    "Net benefit",
    _benefit,
    method="Net benefit is hits per row, less false alarms weighed by the threshold's odds.",
)
