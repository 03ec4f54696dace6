"""The rising step function nearest to a weighted sequence."""

import numpy as np
from msgspec import Struct

from modelacc_gui.metrics.arrays import Floats, Ints


class Blocks(Struct, frozen=True, eq=False):
    """Runs of neighbouring cells that share one level."""

    starts: Ints
    levels: Floats
    weights: Floats


def isotonic(sums: Floats, weights: Floats) -> Blocks:
    """The least-squares fit to `sums / weights` that never falls. Weights must be positive."""
    from scipy.optimize import isotonic_regression

    fit = isotonic_regression(sums / weights, weights=weights)
    starts = np.asarray(fit.blocks[:-1])
    return Blocks(starts=starts, levels=fit.x[starts], weights=fit.weights)
