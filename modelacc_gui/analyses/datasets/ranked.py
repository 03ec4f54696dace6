"""Ranks across datasets, from a table of scores or from open predictions."""

from pathlib import Path

import numpy as np
from msgspec import Struct

from modelacc_gui.analyses.segments.breakdown import breakdown
from modelacc_gui.data.table import unique_names
from modelacc_gui.data.tables.datasets import DatasetScores
from modelacc_gui.data.tables.predictions import Predictions
from modelacc_gui.errors import Caution, InputError, Unavailable
from modelacc_gui.metrics.catalogue import metric_named
from modelacc_gui.metrics.compare.friedman import Ranks, rank_models
from modelacc_gui.records import replace
from modelacc_gui.review.questions.asking import Asker, question
from modelacc_gui.review.questions.filtering import value_text
from modelacc_gui.review.state.review import Resampling, Review
from modelacc_gui.review.state.settings import WITHOUT_BOOTSTRAP
from modelacc_gui.tasks.scoring import directed_metric, model_scores, rules_of
from modelacc_gui.tasks.task import DecisionRule
from modelacc_gui.wording import counted, listing


@question("Measuring each dataset")
def _split_scores(
    ask: Asker, rules: tuple[DecisionRule, ...], column: str, metric: str
) -> DatasetScores:
    parts = ask(breakdown(rules, (column,), 0, Resampling()))
    models = tuple(rule.judged.name for rule in rules)
    scores = np.array([[part.value(model, metric) for model in models] for part in parts])
    datasets = tuple(value_text(part.conditions[0]) for part in parts)
    about = metric_named(metric)
    return DatasetScores(
        input=None,
        table=None,
        metric=about.label,
        higher_is_better=about.direction > 0,
        datasets=datasets,
        models=models,
        scores=scores,
        warnings=(),
    )


@question("Measuring each file")
def _file_scores(ask: Asker, files: tuple[Predictions, ...], metric: str) -> DatasetScores:
    if len({data.traits.has_quantities for data in files}) > 1:
        raise InputError("The files mix regression with classification, which share no metric.")
    models = tuple(dict.fromkeys(name for data in files for name in data.names))
    scores = np.full((len(files), len(models)), np.nan)
    for row, data in enumerate(files):
        ask.progress(row / len(files))
        review = Review(data, settings=WITHOUT_BOOTSTRAP)
        aside = ask.aside()
        for name in data.names:
            figure = model_scores(aside, review, name).get(metric)
            if figure is not None and figure.value is not None:
                scores[row, models.index(name)] = figure.value
    names = [Path(data.input.source.name).stem for data in files]
    warnings = tuple(
        w.within(n) for n, data in zip(names, files, strict=True) for w in data.warnings
    )
    about = metric_named(metric)
    datasets = tuple(unique_names(names))
    return DatasetScores(
        input=None,
        table=None,
        metric=about.label,
        higher_is_better=about.direction > 0,
        datasets=datasets,
        models=models,
        scores=scores,
        warnings=warnings,
    )


def dataset_scores(ask: Asker, review: Review) -> DatasetScores:
    settings = review.settings
    data = review.predictions
    if data and settings.datasets.column is not None and settings.datasets.column in data.features:
        metric = directed_metric(data, settings.datasets.metric)
        return ask(_split_scores(rules_of(ask, review), settings.datasets.column, metric))
    if review.dataset_files:
        metric = directed_metric(review.dataset_files[0], settings.datasets.metric)
        return ask(_file_scores(review.dataset_files, metric))
    if review.datasets is None:
        raise Unavailable(
            "Choose a column that splits the rows into datasets, such as a site or a region. If "
            "each dataset is a file of its own, use File > Rank Across Files."
        )
    return review.datasets


class Ranked(Struct, frozen=True, eq=False):
    table: DatasetScores
    """Only the datasets on which every model has a score."""
    ranks: Ranks


@question("Ranking the models")
def ranked(ask: Asker, table: DatasetScores) -> Ranked:
    if len(table.models) < 2:
        raise Unavailable("Ranking needs at least two models.")
    is_missing = np.isnan(table.scores)
    warnings = table.warnings
    gaps = [f"{table.models[m]} on {table.datasets[d]}" for d, m in np.argwhere(is_missing)]
    whole = ~is_missing.any(axis=1)
    lacking = f" There is no score for {listing(gaps)}." if gaps else ""
    if whole.sum() < 2:
        raise Unavailable(f"Ranking needs two datasets on which every model has a score.{lacking}")
    if gaps:
        warnings += (Caution(f"Left out {counted((~whole).sum(), 'dataset')}.{lacking}"),)
    datasets = tuple(table.datasets[row] for row in np.flatnonzero(whole))
    table = replace(table, datasets=datasets, scores=table.scores[whole], warnings=warnings)
    return Ranked(table, rank_models(table.scores, table.higher_is_better, ask.progress))
