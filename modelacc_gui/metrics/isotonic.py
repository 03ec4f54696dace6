"""The rising step function nearest to a weighted sequence, by pooling adjacent violators."""

from dataclasses import dataclass

import numpy as np

from modelacc_gui.metrics.arrays import Floats, Ints

_WORTHWHILE_SWEEP = 0.9
"""Sweeps go on while each leaves at most this share of the blocks, so their cost stays linear."""


@dataclass(frozen=True, eq=False)
class Blocks:
    """Runs of neighbouring cells that share one level."""

    starts: Ints
    sums: Floats
    weights: Floats

    @property
    def levels(self) -> Floats:
        return self.sums / self.weights


def rising_blocks(sums: Floats, weights: Floats) -> Blocks:
    """The least-squares fit to `sums / weights` that never falls. Weights must be positive."""
    blocks = Blocks(starts=np.arange(len(sums)), sums=sums, weights=weights)
    while len(blocks.starts) > 1:
        swept = _pool_falling_runs(blocks)
        if len(swept.starts) > _WORTHWHILE_SWEEP * len(blocks.starts):
            return _pool_one_by_one(swept)
        blocks = swept
    return blocks


def _pool_falling_runs(blocks: Blocks) -> Blocks:
    levels = blocks.levels
    firsts = np.flatnonzero(np.append(True, levels[1:] > levels[:-1]))
    return Blocks(
        starts=blocks.starts[firsts],
        sums=np.add.reduceat(blocks.sums, firsts),
        weights=np.add.reduceat(blocks.weights, firsts),
    )


def _pool_one_by_one(blocks: Blocks) -> Blocks:
    starts: list[int] = []
    sums: list[float] = []
    weights: list[float] = []
    cells = zip(blocks.starts.tolist(), blocks.sums.tolist(), blocks.weights.tolist(), strict=True)
    for start, total, weight in cells:
        while starts and sums[-1] / weights[-1] >= total / weight:
            start = starts.pop()
            total += sums.pop()
            weight += weights.pop()
        starts.append(start)
        sums.append(total)
        weights.append(weight)
    return Blocks(starts=np.array(starts), sums=np.array(sums), weights=np.array(weights))
