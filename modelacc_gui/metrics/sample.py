"""Which rows count, and how. Every interval and test takes a `Sample`."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from modelacc_gui.metrics.arrays import Bools, Floats, Ints, taken


@dataclass(frozen=True, eq=False)
class Sample:
    size: int
    rows: Ints | None = None
    """Where each row is in its table; None when they are all there."""
    counts: Floats | None = None
    """A count stands for repeated rows."""
    importance: Floats | None = None
    """Weighs a row without making the sample any larger."""

    @cached_property
    def weights(self) -> Floats | None:
        if self.counts is None:
            return self.importance
        if self.importance is None:
            return self.counts
        return self.counts * self.importance

    @cached_property
    def cases(self) -> float:
        """How many rows there would be with every count written out."""
        return float(self.size if self.counts is None else self.counts.sum())

    @cached_property
    def total(self) -> float:
        return float(self.size if self.weights is None else self.weights.sum())

    @property
    def is_counted(self) -> bool:
        """Whether totals are numbers of rows, as every closed form assumes."""
        return self.importance is None

    def total_of(self, rows: Bools) -> float:
        return float(np.count_nonzero(rows) if self.weights is None else self.weights[rows].sum())

    def take(self, rows: Ints) -> "Sample":
        return Sample(
            size=len(rows),
            rows=rows if self.rows is None else self.rows[rows],
            counts=taken(self.counts, rows),
            importance=taken(self.importance, rows),
        )
