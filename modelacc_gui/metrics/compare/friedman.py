"""Comparing models over many datasets, after Demšar (2006)."""

import math
from decimal import Decimal
from itertools import combinations

import numpy as np
from msgspec import Struct

from modelacc_gui.errors import Progress, ignore_progress
from modelacc_gui.metrics.arrays import Floats
from modelacc_gui.metrics.compare.paired import holm
from modelacc_gui.metrics.uncertainty.estimate import ALPHA, Scores, estimate, two_sided_p

EXACT_WILCOXON_LIMIT = 300


class PairedRecord(Struct, frozen=True):
    a: int
    b: int
    wins: int
    ties: int
    losses: int
    wilcoxon_p: float
    holm_p: float


class Ranks(Struct, frozen=True, eq=False):
    ranks: Floats
    """Datasets by models; 1 is best and ties share their mean rank."""
    friedman: Scores
    critical_difference: float
    duels: tuple[PairedRecord, ...]

    @property
    def mean_ranks(self) -> Floats:
        return np.asarray(self.ranks.mean(axis=0))

    @property
    def wins(self) -> list[int]:
        """Datasets on which each model is best, alone or jointly."""
        return list(map(int, (self.ranks == self.ranks.min(axis=1, keepdims=True)).sum(axis=0)))

    @property
    def are_uneven(self) -> bool:
        """By Friedman's test."""
        overall = self.friedman["p"].value
        return overall is not None and overall < ALPHA

    @property
    def shown(self) -> list[PairedRecord]:
        """The pairs that differ: by Holm's p and, among three models or more, by Friedman's too."""
        if len(self.duels) > 1 and not self.are_uneven:
            return []
        return [duel for duel in self.duels if duel.holm_p < ALPHA]

    def level_runs(self) -> list[tuple[int, int]]:
        """The longest runs of models, by their places in mean rank, in which no pair differs."""
        places = np.argsort(np.argsort(self.mean_ranks, kind="stable"))
        apart = [sorted((int(places[duel.a]), int(places[duel.b]))) for duel in self.shown]
        runs: list[tuple[int, int]] = []
        for first in range(len(places)):
            last = min((high for low, high in apart if low >= first), default=len(places)) - 1
            if last > first and (not runs or last > runs[-1][1]):
                runs.append((first, last))
        return runs


def _mid_ranks(values: Floats) -> Floats:
    ordered = np.sort(values)
    return (ordered.searchsorted(values, "left") + ordered.searchsorted(values, "right") + 1) / 2


def wilcoxon(a: Floats, b: Floats) -> float:
    """The two-sided signed-rank test. Zero differences are ranked, then split between the signs."""
    # In binary 0.3 - 0.2 and 0.8 - 0.7 differ, which would break a tie that the table shows.
    pairs = zip(a.tolist(), b.tolist(), strict=True)
    gaps = np.array([float(Decimal(repr(x)) - Decimal(repr(y))) for x, y in pairs])
    doubled = np.rint(2 * _mid_ranks(np.abs(gaps))).astype(np.int64)
    signed = doubled[gaps != 0]
    smaller = int(min(doubled[gaps > 0].sum(), doubled[gaps < 0].sum()))
    if len(signed) > EXACT_WILCOXON_LIMIT:
        return two_sided_p((smaller - signed.sum() / 2) / math.sqrt((signed**2.0).sum() / 4))
    chance = np.zeros(smaller + 1)
    chance[0] = 1.0
    for rank in signed:
        chance[rank:] += chance[: max(0, len(chance) - rank)].copy()
        chance /= 2
    return min(1.0, 2 * float(chance.sum()))


def _friedman(ranks: Floats) -> Scores:
    from scipy.special import chdtrc, fdtrc

    datasets, models = ranks.shape
    between = datasets * float(((ranks.mean(axis=0) - (models + 1) / 2) ** 2).sum())
    total = float(((ranks - (models + 1) / 2) ** 2).sum())
    chi2 = datasets * (models - 1) * between / total if total else math.nan
    unexplained = total - between
    f = (datasets - 1) * between / unexplained if unexplained > 1e-9 else math.nan
    tied = "all models tie on every dataset"
    unanimous = "every dataset ranks the models alike"
    return {
        "chi2": estimate(chi2, tied),
        "p": estimate(chdtrc(models - 1, chi2), tied),
        "chi2_uncorrected": estimate(12 * between / (models * (models + 1))),
        "iman_davenport_f": estimate(f, unanimous),
        "iman_davenport_p": estimate(
            fdtrc(models - 1, (models - 1) * (datasets - 1), f), unanimous
        ),
    }


def rank_models(
    table: Floats, higher_is_better: bool, progress: Progress = ignore_progress
) -> Ranks:
    """Rank models on each dataset, and test the ranks (Demšar, 2006).

    `table` is datasets by models, with no missing cell.
    """
    merit = _without_float_noise(table if higher_is_better else -table)
    datasets, models = merit.shape
    ranks = np.array([_mid_ranks(-row) for row in merit])
    pairs = list(combinations(range(models), 2))
    p_values = []
    for done, (a, b) in enumerate(pairs):
        progress(done / len(pairs))
        p_values.append(wilcoxon(merit[:, a], merit[:, b]))
    duels = []
    for (a, b), p, adjusted in zip(pairs, p_values, holm(p_values), strict=True):
        wins, losses = (int((sign * (merit[:, a] - merit[:, b]) > 0).sum()) for sign in (1, -1))
        duels.append(
            PairedRecord(
                a=a,
                b=b,
                wins=wins,
                ties=datasets - wins - losses,
                losses=losses,
                wilcoxon_p=p,
                holm_p=adjusted or 0.0,
            )
        )
    return Ranks(ranks, _friedman(ranks), _critical_difference(models, datasets), tuple(duels))


def _critical_difference(models: int, datasets: int) -> float:
    """Nemenyi's least gap between mean ranks that chance does not explain."""
    from scipy.stats import studentized_range

    nemenyi = float(studentized_range.ppf(1 - ALPHA, models, np.inf)) / math.sqrt(2)
    return nemenyi * math.sqrt(models * (models + 1) / (6 * datasets))


def _without_float_noise(table: Floats) -> Floats:
    """0.1 + 0.2 and 0.3 are one score."""
    return np.array([[float(f"{value:.13g}") for value in row] for row in table.tolist()])
