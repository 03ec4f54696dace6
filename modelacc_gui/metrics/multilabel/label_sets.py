"""Metrics for rows that each have a set of labels. Averages skip whatever is undefined."""

from functools import cached_property

import numpy as np
from msgspec import Struct

from modelacc_gui.metrics.arrays import Bools, Floats, Ints, dot, mean, ratio, tally
from modelacc_gui.metrics.metric import (
    LOWER_IS_BETTER,
    Metric,
)
from modelacc_gui.metrics.multiclass.class_rates import averages

OF_LABEL_SETS = (
    Metric(
        key="subset_accuracy",
        label="Subset accuracy",
        meaning="The share of rows whose labels are all right.",
        is_percent=True,
    ),
    Metric(
        key="hamming_loss",
        is_eponym=True,
        label="Hamming loss",
        meaning="The share of all pairs of a row and a label that are wrong.",
        direction=LOWER_IS_BETTER,
    ),
)
AVERAGED_BY_ROW = averages(
    "samples", "Per-row", "within each row, averaged over the rows where it has a value"
)


def _fractions(
    hits: Floats, actual: Floats, predicted: Floats, beta: float
) -> dict[str, tuple[Floats, Floats]]:
    """The top and the bottom of each rate."""
    return {
        "precision": (hits, predicted),
        "recall": (hits, actual),
        "f1": (2 * hits, actual + predicted),
        "fbeta": ((1 + beta**2) * hits, beta**2 * actual + predicted),
    }


class LabelSets(Struct, frozen=True, eq=False, dict=True):
    """Rows by labels, as true or false.

    Only the cells that are set are kept, since most labels are rare.
    """

    shape: tuple[int, ...]
    cells: tuple[tuple[Ints, ...], ...]
    """The rows and the labels of the hits, of the true labels and of the predicted ones."""
    beta: float

    @classmethod
    def of(cls, truth: Bools, predicted: Bools, beta: float) -> "LabelSets":
        return cls(
            truth.shape,
            tuple(np.nonzero(each) for each in (truth & predicted, truth, predicted)),
            beta,
        )

    @cached_property
    def row_fractions(self) -> dict[str, tuple[Floats, Floats]]:
        """Each figure that is one sum over the rows divided by another."""
        hits, actual, predicted = (tally(rows, self.shape[0]) for rows, _ in self.cells)
        wrong = actual + predicted - 2 * hits
        ones = np.ones(len(hits))
        found = {
            "subset_accuracy": (ones * (wrong == 0), ones),
            "hamming_loss": (wrong / self.shape[1], ones),
        }
        for name, (top, bottom) in _fractions(hits, actual, predicted, self.beta).items():
            found[f"micro_{name}"] = (top, bottom)
            found[f"samples_{name}"] = (np.nan_to_num(ratio(top, bottom)), ones * (bottom > 0))
        return found

    def figures(self, weights: Floats) -> dict[str, float]:
        values = {
            key: float(ratio(dot(top, weights), dot(bottom, weights)))
            for key, (top, bottom) in self.row_fractions.items()
        }
        hits, actual, predicted = (
            tally(labels, self.shape[1], weights[rows]) for rows, labels in self.cells
        )
        for name, (top, bottom) in _fractions(hits, actual, predicted, self.beta).items():
            values[f"macro_{name}"] = mean(top[bottom > 0] / bottom[bottom > 0], None)
        return values
