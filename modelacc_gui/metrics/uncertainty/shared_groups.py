"""Two shares whose rows lie in the same groups, such as two age bands in the same months."""

import math

import numpy as np

from modelacc_gui.metrics.arrays import Bools, Floats, Ints, dot, ratio, tally
from modelacc_gui.metrics.sample import Sample
from modelacc_gui.metrics.uncertainty.proportion import Proportion
from modelacc_gui.records import replace


def surprises(rows: Ints, is_hit: Bools, sample: Sample) -> list[Floats]:
    """For each of a sample's groupings: each group's hits among some rows, less those expected."""
    weights = sample.weights_or_ones[rows]
    residuals = weights * (is_hit - ratio(weights[is_hit].sum(), weights.sum()))
    return [
        tally(each.groups[rows], each.units, residuals)
        for each in sample.groupings
        if each.groups is not None
    ]


def correlation_of(first: list[Floats], second: list[Floats]) -> float:
    """Of two shares' errors, from their surprises. It is 0 if they have no group in common."""
    found = [
        ratio(dot(a, b), math.sqrt(dot(a, a) * dot(b, b)))
        for a, b in zip(first, second, strict=True)
    ]
    return float(np.nan_to_num(found).min())


def for_their_ratio(
    first: Proportion, second: Proportion, correlation: float
) -> tuple[Proportion, Proportion]:
    """Worth as many independent trials as would make their ratio so steady, and at most their own.

    What moves both shares alike, such as a bad month, cancels in the ratio.
    """
    if not (first.effective and second.effective and first.hits and second.hits and correlation):
        return first, second
    own = max(0.0, 1 - first.value) / (first.value * first.effective)
    other = max(0.0, 1 - second.value) / (second.value * second.effective)
    joint = own + other - 2 * correlation * math.sqrt(own * other)
    gain = (own + other) / joint if joint > 0 else math.inf
    return (
        replace(first, effective=min(first.trials, gain * first.effective)),
        replace(second, effective=min(second.trials, gain * second.effective)),
    )
