"""Cutting a column into bins of about equal counts, with arithmetic that any engine has."""

from collections.abc import Iterable
from itertools import pairwise

import narwhals.stable.v2 as nw
import numpy as np

from modelacc_gui.metrics.arrays import Floats

_MOST_KNOTS = 16
"""Each costs the engine a sum for every row."""


def _knots(sample: Floats, bins: int) -> tuple[list[float], list[float]]:
    """Quantiles of the sample, and those of them on which many rows sit."""
    finite = sample[np.isfinite(sample)]
    if not len(finite):
        return [0.0], []
    shares = np.linspace(0, 1, min(bins, _MOST_KNOTS) + 1)
    knots, repeats = np.unique(np.quantile(finite, shares, method="nearest"), return_counts=True)
    return knots.tolist(), knots[repeats > 1].tolist()


def bin_number(values: nw.Expr, sample: Floats, bins: int, edges: Iterable[float]) -> nw.Expr:
    """The stretch between two quantiles is cut evenly. Each edge gets a bin to itself.

    Every term rises with the value, so two rows share a number only if they agree in every term.
    """
    knots, crowded = _knots(sample, bins)
    steps = max(1, bins // max(1, len(knots) - 1))
    terms = [
        ((values - low) / (high - low) * steps).clip(0.0, float(steps)).floor()
        for low, high in pairwise(knots)
    ]
    for edge in {*crowded, *edges}:
        terms += [(values >= edge).cast(nw.Float64), (values > edge).cast(nw.Float64)]
    # A missing value must have no bin, and an engine's clip would give it one.
    return nw.when(~values.is_null()).then(nw.sum_horizontal(terms or [nw.lit(0.0)]))
