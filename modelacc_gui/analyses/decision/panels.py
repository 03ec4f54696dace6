"""What the threshold is worth: gains and lift, expected cost, and net benefit."""

import numpy as np

from modelacc_gui.analyses.threshold.curve_panels import color_of, draggable
from modelacc_gui.analyses.threshold.panels import POSITIONS, dragging, scale_of, threshold_rules
from modelacc_gui.errors import Unavailable
from modelacc_gui.metrics import business
from modelacc_gui.metrics.arrays import Floats, ratio
from modelacc_gui.metrics.goals import Goal, Stakes
from modelacc_gui.review.one_class import full_ranking, ranking, scored_models
from modelacc_gui.review.questions import Asker, question
from modelacc_gui.review.review import ModelOnRows, Review
from modelacc_gui.review.settings import DecisionSettings
from modelacc_gui.review.thresholds import confusion_of, threshold_of
from modelacc_gui.tasks.binary_figures import is_probability
from modelacc_gui.views.formatting import amount, number, percent
from modelacc_gui.views.marks import Axis, Line, Mark, Plot, Points, Rule, diagonal, floats
from modelacc_gui.views.panel import Analysis, Choice, Control, Number, Panel
from modelacc_gui.views.score_scale import ScoreScale


def _on_gains(tp: Floats, fp: Floats, positives: float, negatives: float) -> tuple[Floats, Floats]:
    return (tp + fp) / (positives + negatives), tp / positives


def _on_lift(tp: Floats, fp: Floats, positives: float, negatives: float) -> tuple[Floats, Floats]:
    flagged, found = _on_gains(tp, fp, positives, negatives)
    return flagged, ratio(found, flagged)


@question("Tracing the gains", quick=True)
def _gains_lines(
    ask: Asker, judged_models: tuple[ModelOnRows, ...], lift: bool
) -> tuple[tuple[Mark, ...], Axis]:
    lines = []
    for judged in judged_models:
        curve = business.gains_curve(ask(ranking(judged)))
        curve = business.lift_curve(curve) if lift else curve
        lines.append(Line(curve.x, curve.y, color_of(judged), judged.model))
    if lift:
        return (Rule(1, False), *lines), Axis.around("Lift", 0, *(line.y for line in lines))
    return (diagonal(), *lines), Axis.share("Share of positives found")


def _gains(ask: Asker, review: Review) -> Panel:
    lift = review.settings.decision.show_lift
    marks, y = ask(_gains_lines(tuple(scored_models(ask, review)), lift))
    x, c = Axis.share("Share of rows flagged"), confusion_of(ask, review, review.model)
    flagged, found = c.flagged / c.total, c.tp / c.positives
    finding = f"Flagging {percent(flagged)} of the rows finds {percent(found)} of the positives"
    finding += f": a lift of {found / flagged:.1f}." if flagged else "."
    return Panel(finding, (draggable(ask, review, _on_lift if lift else _on_gains, x, y, marks),))


def _gains_controls(ask: Asker, review: Review) -> list[Control]:
    options = ((False, "Cumulative gains"), (True, "Lift"))
    return [Choice("Show", DecisionSettings.show_lift, review.settings.decision.show_lift, options)]


@question("Tracing the cost", quick=True)
def _cost_line(
    ask: Asker, judged: ModelOnRows, scale: ScoreScale, stakes: Stakes, prevalence: float | None
) -> tuple[tuple[Mark, ...], Axis, float, float]:
    """The line, its axis, and the cheapest threshold with its cost."""
    ranked = full_ranking(ask, judged)
    actual = business.prevalence_of(ranked)
    share = actual if prevalence is None else prevalence
    restated = Stakes(
        1, stakes.cost_fp * (1 - share) / (1 - actual), stakes.cost_fn * share / actual
    )
    best = Goal("min-cost").solve(ranked, restated).threshold
    thresholds = np.append(scale.score(POSITIONS), best)
    costs = business.cost_per_row(ranked, thresholds, stakes.cost_fp, stakes.cost_fn, share)
    marks = (
        Line(POSITIONS, costs[:-1], color_of(judged), judged.model),
        Points(scale.position(best), costs[-1:], "ink", "Cheapest", 10, hollow=True),
    )
    # Flagging every row can cost so much that the valley would be flat.
    top = min(costs.max(), 3 * min(costs[0], costs[-2]) or costs.max())
    return marks, Axis.around("Cost per row", 0, top), best, float(costs[-1])


def _cost(ask: Asker, review: Review) -> Panel:
    (whole, scale), stakes = scale_of(ask, review), review.stakes
    prevalence, judged = review.settings.decision.prevalence, review.one_class(review.model)
    marks, y, best, least = ask(_cost_line(judged, scale, stakes, prevalence))
    confusion, opening = confusion_of(ask, review, review.model), "Here"
    if prevalence is not None:
        confusion = confusion.at_prevalence(prevalence)
        opening = f"If {percent(prevalence)} were positive,"
    cost = confusion.cost(stakes.cost_fp, stakes.cost_fn)
    precision = number(float(ratio(confusion.tp, confusion.flagged)))
    finding = (
        f"{opening} precision is {precision} and the total cost "
        f"{amount(round(cost, 1))}. The least "
        f"is {amount(round(least * confusion.total, 1))}, at threshold {best:.6g}."
    )
    while cost / confusion.total > y.high:  # In large steps, so that a drag seldom rescales.
        y = Axis.around(y.label, 0, 3 * y.high)
    drag, live = dragging(review, whole, scale), threshold_rules(ask, review, scale)
    return Panel(finding, (Plot(scale.axis("Threshold"), y, marks, live, None, drag, drag),))


def _cost_controls(ask: Asker, review: Review) -> list[Control]:
    share = review.settings.decision.prevalence
    return [
        Number(
            "What if positives were (%)",
            lambda typed: DecisionSettings.prevalence.to(None if typed is None else typed / 100),
            None if share is None else share * 100,
            limits=(1e-6, 99.9999),
            blank="as is",
        )
    ]


@question("Tracing the net benefit", quick=True)
def _benefit_lines(
    ask: Asker, judged_models: tuple[ModelOnRows, ...], scale: ScoreScale
) -> tuple[tuple[Mark, ...], Axis]:
    thresholds = np.clip(scale.score(POSITIONS), 0, 0.995)
    prevalence = business.prevalence_of(ask(ranking(judged_models[0])))
    everyone = business.net_benefit_of_flagging_all(prevalence, thresholds)
    lines = [
        Line(POSITIONS, business.net_benefit(ask(ranking(s)), thresholds), color_of(s), s.model)
        for s in judged_models
    ]
    guides = (
        Rule(0, False, label="Flag none", dash=0),
        Line(POSITIONS, everyone, "muted", "Flag all", 1, 1),
    )
    return (*guides, *lines), Axis("Net benefit", -0.25 * prevalence, 1.08 * prevalence)


def _benefit(ask: Asker, review: Review) -> Panel:
    judged_models = tuple(s for s in scored_models(ask, review) if is_probability(ask, s))
    if review.one_class(review.model) not in judged_models:
        raise Unavailable(f"Net benefit needs probabilities, which '{review.model}' does not give.")
    whole, scale = scale_of(ask, review)
    marks, y = ask(_benefit_lines(judged_models, scale))
    drag, live = dragging(review, whole, scale), threshold_rules(ask, review, scale)
    threshold, finding = threshold_of(ask, review, review.model).value, ""
    if 0 <= threshold < 1:
        ranked = ask(ranking(review.one_class(review.model)))
        gain = float(business.net_benefit(ranked, floats(threshold))[0])
        finding = f"Net of false alarms, this is worth {1000 * gain:.3g} hits per 1,000 rows."
    return Panel(finding, (Plot(scale.axis("Threshold"), y, marks, live, None, drag, drag),))


GAINS = Analysis("gains", "Gains and lift", _gains, _gains_controls)
COST = Analysis(
    "cost",
    "Expected cost",
    _cost,
    _cost_controls,
    "Another prevalence keeps recall and the false-positive rate, and reweights the classes.",
)
BENEFIT = Analysis(
    "benefit",
    "Net benefit",
    _benefit,
    method="Net benefit is hits per row, less false alarms weighed by the threshold's odds.",
)
