"""Split conformal prediction (Papadopoulos et al. 2002; Sadinle, Lei and Wasserman 2019)."""

import math
from fractions import Fraction

import numpy as np

from modelacc_gui.metrics.arrays import Floats
from modelacc_gui.metrics.sample import Sample
from modelacc_gui.metrics.sorting import ascending_order

_ROUNDING = 1e-12


def _as_written(level: float) -> Fraction:
    """So that 0.9 of 20 is 18, and not a hair more."""
    return Fraction(repr(float(level)))


def rows_needed(level: float) -> int:
    """The fewest rows among which the cutoff has a rank."""
    exact = _as_written(level)
    return math.ceil(exact / (1 - exact))


def rows_worth(sample: Sample) -> int:
    """How many rows these count as. Uneven importance weights make them fewer."""
    return math.floor(sample.effective_cases * (1 + _ROUNDING))


def cutoff_of(misfits: Floats, sample: Sample, level: float) -> float:
    """The ⌈(n + 1) level⌉-th smallest misfit, or infinity if there are not so many.

    With importance weights, n is Kish's effective number of rows, and the rank is taken as a share
    of the weight.
    """
    size = rows_worth(sample)
    rank = math.ceil((size + 1) * _as_written(level))
    if rank > size:
        return math.inf
    if sample.weights is None:
        return float(np.partition(misfits, rank - 1)[rank - 1])
    order = ascending_order(misfits)
    running = np.cumsum(sample.weights[order])
    wanted = running[-1] * (rank / size) * (1 - _ROUNDING)
    return float(misfits[order[running.searchsorted(wanted)]])
