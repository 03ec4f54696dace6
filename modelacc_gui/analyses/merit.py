"""How models stand against each other and against having none, as several analyses ask."""

import math

import numpy as np

from modelacc_gui.errors import Command, Remedy, Unavailable
from modelacc_gui.metrics.arrays import Bools, ratio
from modelacc_gui.metrics.catalogue import metric_named
from modelacc_gui.records import replace
from modelacc_gui.review.questions.asking import Asker, question
from modelacc_gui.review.state.review import Review
from modelacc_gui.tasks.scoring import (
    NOT_GIVEN,
    deciding_metric,
    plain_scores,
    rule_of,
    rules_of,
    task_for,
    task_of,
)
from modelacc_gui.tasks.task import DecisionRule


@question("Ordering the models", quick=True)
def model_order(ask: Asker, rules: tuple[DecisionRule, ...], metric: str) -> tuple[str, ...]:
    merits = {}
    for rule, scores in zip(rules, ask.each(map(plain_scores, rules)), strict=True):
        value = scores.get(metric, NOT_GIVEN).value
        merits[rule.judged.name] = (
            -math.inf if value is None else value * metric_named(metric).direction
        )
    return tuple(sorted(merits, key=lambda name: -merits[name]))


def best_first(ask: Asker, review: Review) -> tuple[str, ...]:
    if len(review.data.names) == 1:
        return review.data.names
    return ask(model_order(rules_of(ask, review), deciding_metric(review)))


def turned(ask: Asker, a: DecisionRule, b: DecisionRule) -> tuple[Bools, Bools]:
    """The rows that B fixes and those it breaks. In a regression: comes nearer, or further."""
    before = task_for(a).errors(ask, a)
    after = task_for(b).errors(ask, b)
    return after < before, after > before


def skill(metric: str, value: float, trivial: float) -> float:
    """0 for no model, and 1 for a perfect one."""
    ideal = 1.0 if metric_named(metric).direction > 0 else 0.0
    return float(np.nan_to_num(ratio(value - trivial, ideal - trivial)))


def usual_metric(ask: Asker, review: Review, model: str) -> str:
    """The metric by which to judge one model, whatever the others lack.

    One whose interval is too narrow is passed over.
    """
    alone = replace(review.data, models=(review.data.model(model),))
    first, second = task_of(alone).deciding_metrics(alone)
    scores = ask(plain_scores(rule_of(ask, review, model)))
    return second if scores[first].caveat and not scores[second].caveat else first


def pair_of(ask: Asker, review: Review) -> tuple[str, str]:
    """The two that the user chose, or else the runner-up and the best."""
    names = review.data.names
    if len(names) < 2:
        raise Unavailable(
            "Comparing needs two models.", Remedy("", "Add a Model's File…", Command("add-models"))
        )
    chosen = review.settings.compare
    ranked = best_first(ask, review)
    a = chosen.model_a if chosen.model_a in names else None
    b = chosen.model_b if chosen.model_b in names and chosen.model_b != a else None
    b = b or next(name for name in ranked if name != a)
    return a or next(name for name in ranked if name != b), b
