"""The paired percentile bootstrap. A round reweights the rows; nothing is sorted again."""

import math
from collections.abc import Callable, Iterator, Sequence
from typing import TypeAlias

import numpy as np

from modelacc_gui.errors import Progress, ignore_progress
from modelacc_gui.metrics.arrays import Bools, Floats, Ints, Weights, chunks, mean, ratio, tally
from modelacc_gui.metrics.calibration import ECE_BINS, equal_width_edges, surprise
from modelacc_gui.metrics.multiclass import label_rates
from modelacc_gui.metrics.ranking import Ranking, area_under_roc, step_sum_of_precision
from modelacc_gui.metrics.regression import mean_errors

Figures: TypeAlias = dict[str, float | Floats]
Scorer = Callable[[Floats], Figures]
"""Gives a model's figures when each row has the given weight."""
Draws = dict[str, Floats]
"""Each figure's value in every round."""

BAND_GRID = np.linspace(0, 1, 81) ** 2
"""Where bands are measured: densest near 0, where the curves are steepest."""

# Up to here counts are drawn one case at a time, and so match the expanded file draw for draw.
_EXPANDABLE = 2_000_000


def resample(size: int, weights: Weights, rounds: int, seed: int) -> Iterator[Floats]:
    """Each round's weight for every row."""
    random = np.random.default_rng(seed)
    counts = weights.counts
    cases = size if counts is None else round(counts.sum())
    row_of_case = None
    if counts is not None and cases <= _EXPANDABLE:
        row_of_case = np.repeat(np.arange(size), counts.astype(np.int64))
    for _ in range(rounds):
        if counts is not None and row_of_case is None:
            drawn = random.multinomial(cases, counts / cases).astype(np.float64)
        else:
            picks = random.integers(0, cases, cases)
            drawn = tally(picks if row_of_case is None else row_of_case[picks], size)
        yield drawn if weights.importance is None else drawn * weights.importance


def bootstrap(
    scorers: Sequence[Scorer],
    size: int,
    weights: Weights,
    rounds: int,
    seed: int,
    progress: Progress = ignore_progress,
) -> list[Draws]:
    """Score all models on the same resamples, so that their differences are paired."""
    results: list[list[Figures]] = [[] for _ in scorers]
    for done, drawn in enumerate(resample(size, weights, rounds, seed)):
        for scorer, figures in zip(scorers, results, strict=True):
            progress(done / rounds)
            figures.append(scorer(drawn))
    return [{key: np.array([f[key] for f in figures]) for key in figures[0]} for figures in results]


def resample_totals(totals: Floats, rounds: int, seed: int) -> Floats:
    """Resample a table of counts directly, which is the same as resampling its rows."""
    cases = round(totals.sum())
    random = np.random.default_rng(seed)
    return random.multinomial(cases, totals / totals.sum(), rounds).astype(np.float64)


def resample_cells(
    codes: Ints, size: int, weights: Weights, rounds: int, seed: int, progress: Progress
) -> Floats:
    """The total weight under each code in every round."""
    if weights.closed_form:
        return resample_totals(tally(codes, size, weights.counts), rounds, seed)

    def totals(drawn: Floats) -> Figures:
        return {"totals": tally(codes, size, drawn)}

    return bootstrap([totals], len(codes), weights, rounds, seed, progress)[0]["totals"]


def ranking_scorer(ranking: Ranking, cells: Ints, bands: bool = False) -> Scorer:
    steps = len(ranking.steps)
    cells = cells.astype(np.intp)

    def score(drawn: Floats) -> Figures:
        totals = tally(cells, 3 * steps + 1, drawn)
        tp, negatives = np.cumsum(totals[:steps]), np.cumsum(totals[steps:])
        fp_above, fp = negatives[:-1:2], negatives[1::2]
        figures: Figures = dict.fromkeys(("roc_auc", "average_precision"), math.nan)
        if bands:
            figures |= dict.fromkeys(("roc_band", "pr_band"), BAND_GRID * math.nan)
        if not (steps and tp[-1] and negatives[-1]):
            return figures
        figures["roc_auc"] = area_under_roc(tp, fp, fp_above, negatives[-1])
        figures["average_precision"] = step_sum_of_precision(tp, fp)
        if bands:
            figures["roc_band"] = _recall_at(BAND_GRID * negatives[-1], tp, fp, fp_above)
            reached = tp.searchsorted(np.maximum(np.sqrt(BAND_GRID), 1e-12) * tp[-1])
            figures["pr_band"] = ratio(tp[reached], tp[reached] + fp[reached])
        return figures

    return score


def _recall_at(false_alarms: Floats, tp: Floats, fp: Floats, fp_above: Floats) -> Floats:
    step = np.minimum(fp.searchsorted(false_alarms, "right"), len(tp) - 1)
    before = np.where(step > 0, tp[step - 1], 0.0)
    into_tie = ratio(false_alarms - fp_above[step], fp[step] - fp_above[step])
    share = np.where(false_alarms >= fp[step], 1.0, np.clip(np.nan_to_num(into_tie), 0, 1))
    return np.asarray((before + share * (tp[step] - before)) / tp[-1])


def probability_scorer(is_positive: Bools, scores: Floats) -> Scorer:
    gap = scores - is_positive
    means = mean_scorer(
        {"brier": gap * gap, "log_loss": surprise(np.where(is_positive, scores, 1 - scores))}
    )
    bins = np.empty(len(scores), np.int8)
    for part in chunks(len(scores)):
        bins[part] = equal_width_edges(ECE_BINS).searchsorted(scores[part], "left")

    def score(drawn: Floats) -> Figures:
        error = np.abs(tally(bins, ECE_BINS, drawn * gap)).sum()
        return means(drawn) | {"ece": float(ratio(error, drawn.sum()))}

    return score


def mean_scorer(per_row: dict[str, Floats]) -> Scorer:
    return lambda drawn: {key: mean(values, drawn) for key, values in per_row.items()}


def label_scorer(truth: Ints, predicted: Ints, size: int, beta: float) -> Scorer:
    class_of_hit = np.where(truth == predicted, truth, size)

    def score(drawn: Floats) -> Figures:
        hits = tally(class_of_hit, size + 1, drawn)[:size]
        return {**label_rates(hits, tally(truth, size, drawn), tally(predicted, size, drawn), beta)}

    return score


def class_cells_scorer(truth: Ints, predicted: Ints, size: int) -> Scorer:
    """Each class's two-by-two table against the rest."""
    class_of_hit = np.where(truth == predicted, truth, size)

    def score(drawn: Floats) -> Figures:
        tp = tally(class_of_hit, size + 1, drawn)[:size]
        fp, fn = tally(predicted, size, drawn) - tp, tally(truth, size, drawn) - tp
        return {"cells": np.column_stack([drawn.sum() - tp - fp - fn, fp, fn, tp])}

    return score


def regression_scorer(truth: Floats, predicted: Floats) -> Scorer:
    error = predicted - truth
    order = np.argsort(np.abs(error))

    def score(drawn: Floats) -> Figures:
        reached = np.cumsum(drawn[order])
        middle = abs(error[order[reached.searchsorted(reached[-1] / 2)]])
        return {**mean_errors(truth, error, drawn), "median_absolute_error": middle}

    return score


def combine(scorers: Sequence[Scorer]) -> Scorer:
    return lambda drawn: {key: value for part in scorers for key, value in part(drawn).items()}
