"""Total cost against the threshold, and what the model saves."""

import math

import numpy as np

from modelacc_gui.analyses.threshold.curve_panels import color_of
from modelacc_gui.analyses.threshold.panels import POSITIONS, dragging, scale_of, threshold_rules
from modelacc_gui.metrics.arrays import ratio
from modelacc_gui.metrics.binary import gains, money
from modelacc_gui.metrics.binary.confusion import NO_POSITIVES
from modelacc_gui.metrics.binary.goals import Stakes
from modelacc_gui.metrics.uncertainty.estimate import Estimate, Scores, estimate
from modelacc_gui.records import replace
from modelacc_gui.review.questions.asking import Asker, question
from modelacc_gui.review.questions.column_values import column_kinds
from modelacc_gui.review.scores.costs import (
    allowing_for_choice,
    cheapest,
    money_ranking,
    money_total,
    stakes_by_outcome,
)
from modelacc_gui.review.scores.one_class import ranked_for_curves
from modelacc_gui.review.scores.thresholds import chosen_threshold, confusion_of
from modelacc_gui.review.state.records import ThresholdChoice
from modelacc_gui.review.state.review import ModelOnRows, Review
from modelacc_gui.review.state.settings import DecisionSettings, ThresholdSettings, ViewSettings
from modelacc_gui.tasks.scoring import rule_of
from modelacc_gui.views.formatting import amount, model_cell, number, percent, rough
from modelacc_gui.views.marks import Axis, Line, Mark, Plot, Points
from modelacc_gui.views.panel import (
    Analysis,
    Cell,
    Choice,
    Control,
    Grid,
    Number,
    Panel,
    as_options,
    button,
)
from modelacc_gui.views.plain_data import Json, plain_figures
from modelacc_gui.views.score_scale import ScoreScale
from modelacc_gui.wording import digits

_HEADROOM = 1.5
"""Times the cost of having no model. Flagging every row can cost enough to flatten the valley."""


def _restated(ask: Asker, review: Review) -> Stakes:
    """Another share of positives weighs each class's costs up or down."""
    stakes = review.stakes
    share = review.settings.decision.prevalence
    if share is None:
        return stakes
    actual = gains.prevalence_of(ranked_for_curves(ask, review.one_class(review.model)))
    return replace(
        stakes,
        cost_fp=stakes.cost_fp * (1 - share) / (1 - actual),
        cost_fn=stakes.cost_fn * share / actual,
    )


@question("Tracing the cost", quick=True)
def _cost_line(
    ask: Asker, judged: ModelOnRows, scale: ScoreScale, stakes: Stakes
) -> tuple[tuple[Mark, ...], float, float]:
    """The marks, and the cheapest threshold with its cost."""
    by_amount = money_ranking(ask, judged, stakes)
    best = cheapest(ask, judged, stakes).threshold
    thresholds = np.append(scale.score(POSITIONS), best)
    missed = by_amount.positives.total - by_amount.positives.at_or_above(thresholds)
    costs = stakes.cost_fn * missed + stakes.cost_fp * by_amount.negatives.at_or_above(thresholds)
    marks = (
        Line(POSITIONS, costs[:-1], color_of(judged), judged.name),
        Points(scale.position(best), costs[-1:], "ink", "Cheapest", size=10, hollow=True),
    )
    return marks, best, float(costs[-1])


def money_text(figure: Estimate) -> str:
    value = amount(round(figure.value or 0.0, 2))
    if figure.interval is None:
        return value
    return f"{value} ({amount(round(figure.interval[0]))} to {amount(round(figure.interval[1]))})"


def _money_cell(figure: Estimate) -> Cell:
    return Cell(
        money_text(figure),
        figure.value,
        interval=figure.interval,
        short=money_text(Estimate(figure.value)),
    )


def money_figures(ask: Asker, review: Review, model: str, stakes: Stakes) -> Scores:
    judged = review.one_class(model)
    threshold = chosen_threshold(ask, review, model).value
    totals = {
        "cost": money.COST,
        "saving_over_nobody": money.SAVED_OVER_NOBODY,
        "saving_over_everybody": money.SAVED_OVER_EVERYBODY,
    }
    figures = {
        key: money_total(ask, judged, stakes, threshold, factors) for key, factors in totals.items()
    }
    if rule_of(ask, review, model).is_cheapest:
        figures = {
            key: allowing_for_choice(ask, judged, stakes, total, is_saving=key != "cost")
            for key, total in figures.items()
        }
    by_amount = money_ranking(ask, judged, stakes).confusion_at(threshold)
    return figures | {
        "amount_caught": estimate(ratio(by_amount.tp, by_amount.positives), NO_POSITIVES)
    }


def money_json(ask: Asker, review: Review, model: str) -> Json:
    is_asked = review.data.traits.has_threshold and review.stakes.is_money
    return {
        "money": plain_figures(money_figures(ask, review, model, review.stakes))
        if is_asked
        else None
    }


def _grid(ask: Asker, review: Review, stakes: Stakes) -> Grid:
    rows = []
    for model in review.data.names:
        *totals, caught = money_figures(ask, review, model, stakes).values()
        rows.append(
            [
                model_cell(review, model),
                *map(_money_cell, totals),
                Cell(percent(caught.value or 0.0), caught.value),
            ]
        )
    columns = (
        "Model",
        "Total cost",
        "Saved over flagging nobody",
        "over flagging everybody",
        f"{stakes.fn_column or 'Positives'} caught",
    )
    return Grid(
        columns,
        rows,
        actions=[ViewSettings.model.to(name) for name in review.data.names],
        essential=5,
    )


def _price(cost: float, column: str | None) -> str:
    if column is None:
        return digits(cost)
    return f"the row's {column}" if cost == 1 else f"{digits(cost)} times the row's {column}"


def _assumption(review: Review) -> str:
    stakes = review.stakes
    miss = _price(stakes.cost_fn, stakes.fn_column)
    false_alarm = _price(stakes.cost_fp, stakes.fp_column)
    sentence = f"This assumes that a miss costs {miss} and a false alarm {false_alarm}."
    if stakes.cost_fn == stakes.cost_fp == 1 and not stakes.fn_column and not stakes.fp_column:
        sentence += " That only counts the mistakes: give the real costs."
    return sentence


def _show(ask: Asker, review: Review) -> Panel:
    judged = review.one_class(review.model)
    stakes = _restated(ask, review)
    figures = money_figures(ask, review, review.model, stakes)
    answer = f"At this threshold, mistakes cost {money_text(Estimate(figures['cost'].value))}."
    if (share := review.settings.decision.prevalence) is not None:
        confusion = confusion_of(ask, review, review.model).at_prevalence(share)
        answer = (
            f"If {percent(share)} were positive, precision is "
            f"{number(float(ratio(confusion.tp, confusion.flagged)))}. {answer}"
        )
    grids = (_grid(ask, review, stakes),)
    if not judged.has_scores:
        return Panel(answer=answer, detail=_assumption(review), grids=grids)
    whole, scale = scale_of(ask, review)
    marks, best, least = ask(_cost_line(judged, scale, stakes))
    _, everybody, _, nobody = stakes_by_outcome(ask, judged, stakes, -math.inf)
    top = min(max(everybody, nobody), _HEADROOM * min(everybody, nobody)) or max(
        everybody, nobody, 1.0
    )
    while (figures["cost"].value or 0.0) > top:  # In large steps, so that a drag seldom rescales.
        top *= 3
    drag = dragging(review, whole, scale)
    plot = Plot(
        scale.axis("Threshold"),
        Axis.around("Total cost", 0, top),
        marks,
        live=threshold_rules(ask, review, scale),
        on_click=drag,
        on_drag=drag,
    )
    answer += (
        f" The least is {money_text(Estimate(least))}, at {rough(scale.units.mirrored(best))}."
    )
    return Panel(answer=answer, detail=_assumption(review), plots=(plot,), grids=grids)


def _controls(ask: Asker, review: Review) -> list[Control]:
    chosen = review.settings.threshold
    kinds = ask(column_kinds(review.data.table))
    amounts = dict.fromkeys(
        [
            *(name for name in review.data.features if kinds[name].is_number),
            *filter(None, (chosen.fn_column, chosen.fp_column)),
        ]
    )
    options = ((None, "1"), *as_options(amounts))
    controls: list[Control] = []
    for label, cost, column in (
        ("A miss costs", ThresholdSettings.cost_fn, ThresholdSettings.fn_column),
        ("A false alarm", ThresholdSettings.cost_fp, ThresholdSettings.fp_column),
    ):
        controls.append(Number(label, cost, review.settings[cost]))
        if amounts:
            controls.append(Choice("times", column, review.settings[column], options))
    share = review.settings.decision.prevalence
    if review.one_class(review.model).has_scores:
        goals = (
            ThresholdChoice(name, review.positive, goal="min-cost") for name in review.data.names
        )
        controls.append(button("Use the cheapest", review.with_choices(*goals)))
        controls.append(
            Number(
                "What if positives were (%)",
                lambda typed: DecisionSettings.prevalence.to(
                    None if typed is None else typed / 100
                ),
                None if share is None else share * 100,
                limits=(1e-6, 99.9999),
                blank="as is",
                is_rare=share is None,
            )
        )
    return controls


MONEY = Analysis(
    "cost",
    "Money",
    _show,
    _controls,
    "The interval of a total is for another sample of as many rows. Another share of positives "
    "keeps recall and the false-positive rate, and reweights the classes.",
)
