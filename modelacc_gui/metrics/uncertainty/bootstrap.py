"""The paired percentile bootstrap. A round reweights the rows; nothing is sorted again."""

import math
from collections import deque
from collections.abc import Callable, Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import lru_cache
from itertools import chain
from typing import TypeAlias, TypeVar

import numpy as np

from modelacc_gui.errors import Progress, ignore_progress
from modelacc_gui.metrics.arrays import Bools, Floats, Ints, chunks, dot, mean, ratio, tally
from modelacc_gui.metrics.binary.ranked_scores import (
    RankedScores,
    area_under_roc,
    rank_scores,
    step_sum_of_precision,
)
from modelacc_gui.metrics.calibration.probabilities import (
    ECE_BINS,
    PROBABILITY_METRICS,
    equal_width_edges,
    surprise,
)
from modelacc_gui.metrics.multiclass.class_rates import label_rates
from modelacc_gui.metrics.regression.residuals import mean_errors, relative_errors
from modelacc_gui.metrics.sample import Sample
from modelacc_gui.metrics.sorting import ascending_order

Figures: TypeAlias = dict[str, float | Floats]
Scorer = Callable[[Floats], Figures]
"""Gives a model's figures when each row has the given weight."""
Draws = dict[str, Floats]
"""Each figure's value in every round."""

BAND_GRID = np.linspace(0, 1, 81) ** 2
"""Where bands are measured: densest near 0, where the curves are steepest."""

# Up to here counts are drawn one case at a time, and so match the expanded file draw for draw.
_EXPANDABLE = 2_000_000
_PICKS_AT_ONCE = 1 << 19
_WORTH_A_THREAD = 30_000
_Item = TypeVar("_Item")


def resample(sample: Sample, rounds: int, seed: int) -> Iterator[Floats]:
    """Each round's weight for every row, in an array that a later round may overwrite."""
    random = np.random.default_rng(seed)
    if sample.groups is None and (sample.counts is None or sample.cases <= _EXPANDABLE):
        found = _case_by_case(sample, rounds, random)
    else:
        found = _ahead((_in_bulk(sample, random) for _ in range(rounds)), sample)
    for drawn in found:
        if sample.importance is not None:
            drawn *= sample.importance
        yield drawn


def _case_by_case(sample: Sample, rounds: int, random: np.random.Generator) -> Iterator[Floats]:
    cases = round(sample.cases)
    row_of_case = None
    if sample.counts is not None:
        row_of_case = np.repeat(np.arange(sample.size), sample.counts.astype(np.int64))
    # Handing over a short round would take about as long as drawing it.
    together = max(1, _PICKS_AT_ONCE // max(1, cases))
    shapes = ((min(together, rounds - done), cases) for done in range(0, rounds, together))
    # Either width gives the same picks. The wider needs no cast, and the narrower less memory.
    width = np.intp if cases <= _PICKS_AT_ONCE else np.int32
    batches = (random.integers(0, cases, shape, width) for shape in shapes)
    # Bytes fit the processor's cache, and no single case is ever picked 256 times.
    kind = np.uint8 if row_of_case is None else np.int32
    times = np.empty(sample.size, kind)
    ones = np.ones(min(cases, _PICKS_AT_ONCE), kind)
    drawn = np.empty(sample.size)
    for picks in chain.from_iterable(_ahead(batches, sample)):
        times.fill(0)
        for part in chunks(cases):
            rows = picks[part] if row_of_case is None else row_of_case[picks[part]]
            np.add.at(times, rows.astype(np.intp, copy=False), ones[: len(rows)])
        drawn[:] = times
        yield drawn


def _in_bulk(sample: Sample, random: np.random.Generator) -> Floats:
    if sample.groups is None:
        assert sample.counts is not None
        cases = round(sample.cases)
        return random.multinomial(cases, sample.counts / cases).astype(np.float64)
    # Where blocks of time cut across groups, both are drawn (Owen 2007).
    drawn = np.ones(sample.size) if sample.counts is None else sample.counts.astype(np.float64)
    for each in sample.groupings:
        picked = random.integers(0, each.units, each.units)
        drawn *= np.bincount(picked, minlength=each.units)[each.groups]
    return drawn


def _ahead(items: Iterator[_Item], sample: Sample) -> Iterator[_Item]:
    """The next is drawn on another thread while this one is scored."""
    if sample.size < _WORTH_A_THREAD:
        yield from items
        return
    # With two in hand, a late thread seldom keeps the other waiting. Large ones cost too much.
    in_hand = 2 if sample.size <= _PICKS_AT_ONCE else 1
    with ThreadPoolExecutor(1) as pool:
        coming = deque(pool.submit(next, items, None) for _ in range(in_hand))
        while (item := coming.popleft().result()) is not None:
            coming.append(pool.submit(next, items, None))
            yield item


def bootstrap(
    scorers: Sequence[Scorer],
    sample: Sample,
    rounds: int,
    seed: int,
    progress: Progress = ignore_progress,
) -> list[Draws]:
    """Score all models on the same resamples, so that their differences are paired."""
    results: list[list[Figures]] = [[] for _ in scorers]
    for done, drawn in enumerate(resample(sample, rounds, seed)):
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
    codes: Ints, size: int, sample: Sample, rounds: int, seed: int, progress: Progress
) -> Floats:
    """The total weight under each code in every round."""
    if sample.is_independent:
        return resample_totals(tally(codes, size, sample.counts), rounds, seed)

    def totals(drawn: Floats) -> Figures:
        return {"totals": tally(codes, size, drawn)}

    return bootstrap([totals], sample, rounds, seed, progress)[0]["totals"]


def ranking_scorer(ranking: RankedScores, cells: Ints, bands: bool = False) -> Scorer:
    steps = len(ranking.steps)
    totals = np.empty(3 * steps + 1)
    # A running sum waits on each addition. As complex numbers, two take the time of one.
    passed = np.empty(steps, complex)
    cells = cells.astype(np.intp) if len(cells) <= _EXPANDABLE else cells

    def score(drawn: Floats) -> Figures:
        totals.fill(0)
        for part in chunks(len(cells)):
            np.add.at(totals, cells[part], drawn[part])
        gained = totals[:steps]
        tied = totals[steps + 1 :: 2]
        passed.real = gained
        passed.imag = totals[steps:-1:2] + tied
        running = passed.cumsum()
        tp = running.real
        fp = running.imag
        fp_above = fp - tied
        negatives = totals[-1] + fp[-1:].sum()
        figures: Figures = dict.fromkeys(("roc_auc", "average_precision"), math.nan)
        if bands:
            figures |= dict.fromkeys(("roc_band", "pr_band"), BAND_GRID * math.nan)
        if not (steps and tp[-1] and negatives):
            return figures
        figures["roc_auc"] = area_under_roc(gained, fp, fp_above, negatives)
        figures["average_precision"] = step_sum_of_precision(gained, tp, fp)
        if bands:
            figures["roc_band"] = _recall_at(BAND_GRID * negatives, tp, fp, fp_above)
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
    parts = chunks(len(scores))

    # Kept for a modest file; worked out again in each round for one that memory would feel.
    @lru_cache(maxsize=4)
    def losses(number: int) -> tuple[Floats, Floats, Floats, Ints]:
        own = scores[parts[number]]
        is_own_positive = is_positive[parts[number]]
        gap = own - is_own_positive
        bins = equal_width_edges(ECE_BINS).searchsorted(own, "left")
        return gap, gap * gap, surprise(np.where(is_own_positive, own, 1 - own)), bins

    def score(drawn: Floats) -> Figures:
        sums = np.zeros(2)
        by_bin = np.zeros(ECE_BINS)
        for number, part in enumerate(parts):
            gap, squared, logged, bins = losses(number)
            sums += dot(squared, drawn[part]), dot(logged, drawn[part])
            by_bin += tally(bins, ECE_BINS, drawn[part] * gap)
        means = ratio([*sums, np.abs(by_bin).sum()], drawn.sum())
        figures: Figures = dict(zip(PROBABILITY_METRICS, means.tolist(), strict=True))
        return figures | {"ece_gaps": ratio(by_bin, drawn.sum())}

    return score


def macro_scorer(truths: Sequence[Bools], columns: Sequence[Floats]) -> Scorer:
    """AUC and average precision, each averaged over the classes for which it is defined."""
    scorers = []
    for is_positive, scores in zip(truths, columns, strict=True):
        ranking = rank_scores(is_positive, scores)
        scorers.append(ranking_scorer(ranking, ranking.cells_of(is_positive, scores)))

    def score(drawn: Floats) -> Figures:
        by_class = [scorer(drawn) for scorer in scorers]
        values = {key: np.array([each[key] for each in by_class]) for key in by_class[0]}
        return {key: mean(own[~np.isnan(own)], None) for key, own in values.items()}

    return score


def mean_scorer(per_row: Mapping[str, Floats | Bools]) -> Scorer:
    return lambda drawn: {key: mean(values, drawn) for key, values in per_row.items()}


def label_scorer(
    truth: Ints, predicted: Ints, size: int, beta: float, ignored: Sequence[int] = ()
) -> Scorer:
    class_of_hit = np.where(truth == predicted, truth, size)

    def score(drawn: Floats) -> Figures:
        hits = tally(class_of_hit, size + 1, drawn)[:size]
        actual = tally(truth, size, drawn)
        return {**label_rates(hits, actual, tally(predicted, size, drawn), beta, ignored)}

    return score


def class_cells_scorer(truth: Ints, predicted: Ints, size: int) -> Scorer:
    """Each class's two-by-two table against the rest."""
    class_of_hit = np.where(truth == predicted, truth, size)

    def score(drawn: Floats) -> Figures:
        tp = tally(class_of_hit, size + 1, drawn)[:size]
        fp = tally(predicted, size, drawn) - tp
        fn = tally(truth, size, drawn) - tp
        return {"cells": np.column_stack([drawn.sum() - tp - fp - fn, fp, fn, tp])}

    return score


def regression_scorer(truth: Floats, predicted: Floats) -> Scorer:
    error = predicted - truth
    sizes = np.abs(truth)
    misses = np.abs(error)
    order = ascending_order(misses)

    def score(drawn: Floats) -> Figures:
        reached = np.cumsum(drawn[order])
        middle = abs(error[order[reached.searchsorted(reached[-1] / 2)]])
        return {
            **mean_errors(truth, error, drawn),
            **relative_errors(sizes, misses, drawn),
            "median_absolute_error": middle,
        }

    return score


def combine(scorers: Sequence[Scorer]) -> Scorer:
    return lambda drawn: {key: value for part in scorers for key, value in part(drawn).items()}
