"""Occam's razor, on a table of fold scores or on the open predictions."""

from dataclasses import dataclass, replace

import numpy as np

from modelacc_gui.analyses.compare.fold_tests import fold_values
from modelacc_gui.analyses.compare.standings import standings
from modelacc_gui.errors import Unavailable
from modelacc_gui.metrics.compare.occam import Candidate, Razor, one_standard_error
from modelacc_gui.metrics.uncertainty.estimate import Z95, Estimate
from modelacc_gui.review.questions.asking import Asker
from modelacc_gui.review.state.review import Review
from modelacc_gui.tasks.scoring import (
    directed_metric,
    rule_of,
    rules_of,
    tested_figure,
)


@dataclass(frozen=True)
class Recommendation:
    metric: str
    razor: Razor
    by_folds: bool
    shortfall: Estimate | None = None
    """With a margin: how much worse than the best the chosen model is."""


def recommend(ask: Asker, review: Review) -> Recommendation:
    data = review.data
    settings = review.settings
    named = [name for name in data.names if name in settings.choose.complexities]
    if len(named) < 2:
        raise Unavailable(
            "Give at least two models a complexity: parameters, latency, cost, or just 1, 2, 3."
        )
    metric = directed_metric(data, settings.choose.metric or settings.compare.metric)
    direction = review.metric(metric).direction
    by_folds = bool(data.roles.fold) and not any(
        c.column == data.roles.fold for c in settings.scope.filters
    )
    candidates = [_candidate(ask, review, name, metric, by_folds) for name in named]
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
            raise Unavailable(f"{label} is undefined for '{name}' in some folds.")
        return Candidate.from_folds(complexity, values, name)
    figure = ask(tested_figure(rule_of(ask, review, name), metric, review.resampling))
    if figure.value is None:
        raise Unavailable(f"{label} is undefined for '{name}': {figure.reason}.")
    if figure.caveat:
        raise Unavailable(f"{label} cannot decide, because {figure.caveat}. Choose another metric.")
    low, high = figure.interval or (0.0, 0.0)
    return Candidate(complexity, figure.value, (high - low) / (2 * Z95), name)
