"""Occam's razor and ranks across datasets, from score tables or from open predictions."""

from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from modelacc_gui.data.predictions import Predictions
from modelacc_gui.data.score_tables import DatasetScores, FoldScores
from modelacc_gui.data.table import counted, listing, unique_names
from modelacc_gui.errors import InputError, Unavailable
from modelacc_gui.metrics.estimate import Z95, Estimate
from modelacc_gui.metrics.occam import Candidate, Razor, one_standard_error
from modelacc_gui.metrics.ranks import Ranks, rank_models
from modelacc_gui.review.asking import Asker, question
from modelacc_gui.review.columns import value_text
from modelacc_gui.review.comparing import compare, fold_values
from modelacc_gui.review.glossary import METRICS, main_metric
from modelacc_gui.review.review import Resampling, Review
from modelacc_gui.review.scoring import Rule, model_scores, rules_of
from modelacc_gui.review.segments import breakdown
from modelacc_gui.review.settings import Settings


def fold_razor(folds: FoldScores) -> Razor:
    candidates = [
        Candidate.from_folds(level, scores, name) for name, level, scores in folds.candidates
    ]
    roles = folds.roles
    return one_standard_error(
        candidates, bool(roles.higher_is_better), bool(roles.larger_is_simpler)
    )


@dataclass(frozen=True)
class Recommendation:
    metric: str
    razor: Razor
    by_folds: bool
    shortfall: Estimate | None = None
    """With a margin: how much worse than the best the chosen model is."""


def directed_metric(data: Predictions, chosen: str | None) -> str:
    """A metric in which one direction is better."""
    return main_metric(data, chosen if chosen in METRICS and METRICS[chosen].direction else None)


def recommend(ask: Asker, review: Review) -> Recommendation:
    data, settings = review.data, review.settings
    named = [name for name in data.names if name in settings.complexities]
    if len(named) < 2:
        raise Unavailable(
            "Give at least two models a complexity: parameters, latency, cost, or just 1, 2, 3."
            if len(data.names) > 1
            else "Choosing needs two models, or a table of fold scores by complexity."
        )
    metric = directed_metric(data, settings.razor_metric)
    direction = METRICS[metric].direction
    by_folds = bool(data.roles.fold) and not any(
        c.column == data.roles.fold for c in settings.filters
    )
    candidates = [_candidate(ask, review, name, metric, by_folds) for name in named]
    razor = one_standard_error(candidates, direction > 0)
    if settings.margin is None:
        return Recommendation(metric, razor, by_folds)
    razor = replace(razor, limit=razor.best.mean - direction * settings.margin, chosen=razor.best)
    for candidate in razor.candidates[: razor.candidates.index(razor.best)]:
        pair = (razor.best.name, candidate.name)[::direction][::-1]
        if by_folds:
            loss = fold_values(ask, review, metric).test(*pair).difference
        else:
            loss = compare(ask, review, *pair).differences[metric]
        if loss.interval is not None and loss.interval[1] <= settings.margin:
            return Recommendation(metric, replace(razor, chosen=candidate), by_folds, loss)
    return Recommendation(metric, razor, by_folds)


def _candidate(ask: Asker, review: Review, name: str, metric: str, by_folds: bool) -> Candidate:
    complexity, label = review.settings.complexities[name], METRICS[metric].label
    if by_folds:
        values = fold_values(ask, review, metric).values[name]
        if np.isnan(values).any():
            raise Unavailable(f"{label} is undefined for '{name}' in some folds.")
        return Candidate.from_folds(complexity, values, name)
    figure = model_scores(ask, review, name).get(metric, Estimate(None, reason="it gives labels"))
    if figure.value is None:
        raise Unavailable(f"{label} is undefined for '{name}': {figure.reason}.")
    if figure.interval is None and not figure.method:
        wait = "which is still running" if review.resampling.rounds else "so run it under Compare"
        raise Unavailable(f"The standard error of {label} comes from the bootstrap, {wait}.")
    low, high = figure.interval or (0.0, 0.0)
    return Candidate(complexity, figure.value, (high - low) / (2 * Z95), name)


@question("Measuring each dataset")
def _split_scores(ask: Asker, rules: tuple[Rule, ...], column: str, metric: str) -> DatasetScores:
    parts = ask(breakdown(rules, (column,), 0, Resampling()))
    models = tuple(rule.subject.model for rule in rules)
    scores = np.array([[part.value(model, metric) for model in models] for part in parts])
    datasets = tuple(value_text(part.conditions[0]) for part in parts)
    about = METRICS[metric]
    return DatasetScores(None, None, about.label, about.direction > 0, datasets, models, scores, ())


@question("Measuring each file")
def _file_scores(ask: Asker, files: tuple[Predictions, ...], metric: str) -> DatasetScores:
    if len({data.task == "regression" for data in files}) > 1:
        raise InputError("The files mix regression with classification, which share no metric.")
    models = tuple(dict.fromkeys(name for data in files for name in data.names))
    scores = np.full((len(files), len(models)), np.nan)
    for row, data in enumerate(files):
        ask.progress(row / len(files))
        review, aside = Review(data, settings=Settings(rounds=0)), ask.aside()
        for name in data.names:
            figure = model_scores(aside, review, name).get(metric)
            if figure is not None and figure.value is not None:
                scores[row, models.index(name)] = figure.value
    names = [Path(data.input.source.name).stem for data in files]
    warnings = tuple(
        f"{n}: {w}" for n, data in zip(names, files, strict=True) for w in data.warnings
    )
    about, datasets = METRICS[metric], tuple(unique_names(names))
    return DatasetScores(
        None, None, about.label, about.direction > 0, datasets, models, scores, warnings
    )


def dataset_scores(ask: Asker, review: Review) -> DatasetScores:
    settings, data = review.settings, review.predictions
    if data and settings.dataset_column is not None and settings.dataset_column in data.features:
        metric = directed_metric(data, settings.dataset_metric)
        return ask(_split_scores(rules_of(ask, review), settings.dataset_column, metric))
    if review.dataset_files:
        metric = directed_metric(review.dataset_files[0], settings.dataset_metric)
        return ask(_file_scores(review.dataset_files, metric))
    if review.datasets is None:
        raise Unavailable(
            "Open a table of scores by model and dataset, open several prediction files with "
            "File > Rank Across Files, or choose a column that splits the open file into datasets."
        )
    return review.datasets


@dataclass(frozen=True, eq=False)
class Ranked:
    table: DatasetScores
    """Only the datasets on which every model has a score."""
    ranks: Ranks


@question("Ranking the models")
def ranked(ask: Asker, table: DatasetScores) -> Ranked:
    if len(table.models) < 2:
        raise Unavailable("Ranking needs at least two models.")
    is_missing, warnings = np.isnan(table.scores), table.warnings
    gaps = [f"{table.models[m]} on {table.datasets[d]}" for d, m in np.argwhere(is_missing)]
    whole = ~is_missing.any(axis=1)
    lacking = f" There is no score for {listing(gaps)}." if gaps else ""
    if whole.sum() < 2:
        raise Unavailable(f"Ranking needs two datasets on which every model has a score.{lacking}")
    if gaps:
        warnings += (f"Left out {counted((~whole).sum(), 'dataset')}.{lacking}",)
    datasets = tuple(table.datasets[row] for row in np.flatnonzero(whole))
    table = replace(table, datasets=datasets, scores=table.scores[whole], warnings=warnings)
    return Ranked(table, rank_models(table.scores, table.higher_is_better, ask.progress))
