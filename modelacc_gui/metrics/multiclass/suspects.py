"""Labels that are probably wrong, by confident learning (Northcutt, Jiang and Chuang 2021)."""

from dataclasses import dataclass

import numpy as np

from modelacc_gui.metrics.arrays import Floats, Ints, ratio, tally
from modelacc_gui.metrics.multiclass.class_rates import ClassColumns, probability_of_truth

_ALL_BUT_RULED_OUT = 0.01


@dataclass(frozen=True, eq=False)
class Suspects:
    rows: Ints
    """Likeliest first."""
    suggested: Ints
    ruled_out: int
    """Rows whose label got less than 1%."""
    expected: float
    """How many such rows right labels and honest probabilities would give."""


def find_suspects(given: Ints, columns: ClassColumns, weights: Floats | None) -> Suspects:
    """A row counts as a class whose probability reaches the mean among that class's own rows."""
    own = probability_of_truth(given, columns)
    bars = ratio(
        tally(given, len(columns), own if weights is None else own * weights),
        tally(given, len(columns), weights),
    )
    suggested = given.copy()
    best = own.copy()
    expected = 0.0
    for code, column in enumerate(columns):
        is_better = (column >= bars[code]) & (column > best)
        suggested[is_better] = code
        best[is_better] = column[is_better]
        expected += float(column[column < _ALL_BUT_RULED_OUT].sum())
    rows = np.flatnonzero(suggested != given)
    rows = rows[np.argsort(own[rows] - best[rows], kind="stable")]
    return Suspects(
        rows=rows,
        suggested=suggested[rows],
        ruled_out=int((own < _ALL_BUT_RULED_OUT).sum()),
        expected=expected,
    )
