"""Occam's razor, on a table of fold scores or on the open predictions."""

import numpy as np
from msgspec import Struct

from modelacc_gui.analyses.choose.rule import folds_lost, pairing_sentence, rule_in_force
from modelacc_gui.analyses.compare.fold_tests import fold_values
from modelacc_gui.analyses.compare.standings import standings
from modelacc_gui.errors import Unavailable
from modelacc_gui.metrics.compare.occam import (
    Candidate,
    Razor,
    are_worse,
    one_standard_error,
    without_the_worse,
)
from modelacc_gui.metrics.uncertainty.estimate import Z95, Estimate
from modelacc_gui.records import replace
from modelacc_gui.review.questions.asking import Asker
from modelacc_gui.review.state.review import Review
from modelacc_gui.review.state.settings import RazorRule
from modelacc_gui.tasks.scoring import (
    directed_metric,
    rule_of,
    rules_of,
    tested_figure,
)


class Recommendation(Struct, frozen=True):
    metric: str
    razor: Razor
    by_folds: bool
    shortfall: Estimate | None = None
    """With a margin: how much worse than the best the chosen model is."""
    rule: RazorRule = "one-se"
    chosen_is_worse: bool | None = None
    remark: str = ""
    """Where the textbook's choice is surely worse than the best."""


def _on_paired_folds(ask: Asker, review: Review, found: Recommendation) -> Recommendation:
    razor = found.razor
    values = fold_values(ask, review, found.metric).values
    in_places = sorted(razor.candidates, key=lambda each: each.place)
    by_fold = np.array([values[each.name] for each in in_places])
    direction = review.metric(found.metric).direction
    is_worse = are_worse(by_fold, razor.best.place, direction > 0)
    remark = ""
    if is_worse[razor.chosen.place]:
        lost = folds_lost(by_fold, razor.chosen.place, razor.best.place, direction)
        remark = pairing_sentence(found.rule, f"'{razor.chosen.name}'", lost)
    if found.rule == "paired":
        razor = without_the_worse(razor, is_worse, direction > 0)
    is_chosen_worse = bool(is_worse[razor.chosen.place])
    return replace(found, razor=razor, chosen_is_worse=is_chosen_worse, remark=remark)


def has_folds(review: Review) -> bool:
    fold = review.data.roles.fold
    return bool(fold) and not any(each.column == fold for each in review.settings.scope.filters)


def recommend(ask: Asker, review: Review) -> Recommendation:
    found = replace(_within_reach(ask, review), rule=rule_in_force(review, has_folds(review)))
    if found.by_folds:
        return _on_paired_folds(ask, review, found)
    chosen = found.razor.chosen
    best = found.razor.best
    if chosen is best or found.shortfall:
        return found
    tested = ask(standings(rules_of(ask, review), found.metric, review.resampling.forced))
    if tested.winner(chosen.name, best.name) is None:
        return found
    remark = (
        f"But row by row '{best.name}' is surely better. Type the loss that you would accept as "
        "the margin."
    )
    return replace(found, remark=remark)


def _within_reach(ask: Asker, review: Review) -> Recommendation:
    """The simplest model that is within one standard error of the best, or within the margin."""
    data = review.data
    settings = review.settings
    named = [name for name in data.names if name in settings.choose.complexities]
    if len(named) < 2:
        raise Unavailable(
            "Which models are simpler? Type a complexity for at least two of them, such as the "
            "number of parameters, the cost, or just 1, 2, 3."
        )
    metric = directed_metric(data, settings.choose.metric or settings.compare.metric)
    direction = review.metric(metric).direction
    by_folds = has_folds(review)
    candidates = [
        replace(_candidate(ask, review, name, metric, by_folds), place=place)
        for place, name in enumerate(named)
    ]
    razor = one_standard_error(candidates, direction > 0)
    if settings.choose.margin is None:
        return Recommendation(metric, razor, by_folds)
    razor = replace(
        razor, limit=razor.best.mean - direction * settings.choose.margin, chosen=razor.best
    )
    for candidate in razor.candidates[: razor.candidates.index(razor.best)]:
        best = razor.best.name
        a, b = (candidate.name, best) if direction > 0 else (best, candidate.name)
        if by_folds:
            loss = fold_values(ask, review, metric).test(a, b).difference
        else:
            loss = ask(
                standings(rules_of(ask, review), metric, review.resampling.forced)
            ).difference(a, b)
        if loss.sound_interval is not None and loss.sound_interval[1] <= settings.choose.margin:
            return Recommendation(metric, replace(razor, chosen=candidate), by_folds, loss)
    return Recommendation(metric, razor, by_folds)


def _candidate(ask: Asker, review: Review, name: str, metric: str, by_folds: bool) -> Candidate:
    complexity = review.settings.choose.complexities[name]
    label = review.metric(metric).label
    if by_folds:
        values = fold_values(ask, review, metric).values[name]
        if np.isnan(values).any():
            raise Unavailable(f"{label} has no value for '{name}' in some folds.")
        return Candidate.from_folds(complexity, values, name)
    figure = ask(tested_figure(rule_of(ask, review, name), metric, review.resampling))
    if figure.value is None:
        raise Unavailable(f"{label} has no value for '{name}': {figure.reason}.")
    if figure.caveat:
        raise Unavailable(f"{label} cannot decide, because {figure.caveat}. Choose another metric.")
    low, high = figure.interval or (0.0, 0.0)
    return Candidate(complexity, figure.value, (high - low) / (2 * Z95), name)
