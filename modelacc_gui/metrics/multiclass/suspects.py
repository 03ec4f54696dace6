"""Labels that are probably wrong, by confident learning (Northcutt, Jiang and Chuang 2021)."""

import numpy as np
from msgspec import Struct

from modelacc_gui.metrics.arrays import Floats, Ints, chunks, ratio, tally
from modelacc_gui.metrics.multiclass.class_rates import ClassColumns, probability_of_truth

_ALL_BUT_RULED_OUT = 0.01


class Suspects(Struct, frozen=True, eq=False):
    rows: Ints
    """Likeliest first."""
    suggested: Ints
    ruled_out: int
    """Rows whose label got less than 1%."""
    expected: float
    """How many such rows right labels and honest probabilities would give."""


def _bars(given: Ints, columns: ClassColumns, weights: Floats | None) -> Floats:
    """Each class's mean probability among its own rows."""
    totals = np.zeros(len(columns))
    for part in chunks(len(given)):
        own = probability_of_truth(given[part], [column[part] for column in columns])
        totals += tally(given[part], len(columns), own if weights is None else own * weights[part])
    return ratio(totals, tally(given, len(columns), weights))


def find_suspects(given: Ints, columns: ClassColumns, weights: Floats | None) -> Suspects:
    """A row counts as a class whose probability reaches the mean among that class's own rows."""
    bars = _bars(given, columns, weights)
    suggested = given.copy()
    gaps = []
    ruled_out = 0
    expected = 0.0
    for part in chunks(len(given)):
        chances = [column[part] for column in columns]
        own = probability_of_truth(given[part], chances)
        best = own.copy()
        for code, chance in enumerate(chances):
            is_better = (chance >= bars[code]) & (chance > best)
            suggested[part][is_better] = code
            best[is_better] = chance[is_better]
            expected += float(chance[chance < _ALL_BUT_RULED_OUT].sum())
        gaps.append((own - best)[suggested[part] != given[part]])
        ruled_out += int(np.count_nonzero(own < _ALL_BUT_RULED_OUT))
    rows = np.flatnonzero(suggested != given)
    rows = rows[np.argsort(np.concatenate(gaps), kind="stable")]
    return Suspects(rows=rows, suggested=suggested[rows], ruled_out=ruled_out, expected=expected)
