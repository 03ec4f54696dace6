"""Which rows count, and how. Every interval and test takes a `Sample`."""

from functools import cached_property

import numpy as np
from msgspec import Struct

from modelacc_gui.metrics.arrays import Bools, Floats, Ints, dot, taken, tally
from modelacc_gui.metrics.survival.censoring import Censoring
from modelacc_gui.records import replace

_BLOCKS_OF_TIME = 10


class Sample(Struct, frozen=True, eq=False, dict=True):
    size: int
    rows: Ints | None = None
    """Where each row is in its table; None when they are all there."""
    counts: Floats | None = None
    """A count stands for repeated rows."""
    importance: Floats | None = None
    """Weighs a row without making the sample any larger."""
    groups: Ints | None = None
    """Rows that share a code are not independent. The codes run from 0, with no gap."""
    steps: Ints | None = None
    """Each row's place in time, where errors cluster in time. It is then cut into blocks."""
    crossed: Ints | None = None
    """The blocks of time, where they cut across other groups. Otherwise they are the groups."""
    censoring: Censoring | None = None
    """Where `importance` makes up for censored rows. `take` keeps those weights, as fixed ones."""

    @property
    def before_censoring(self) -> "Sample":
        """The rows with only their own weights."""
        if self.censoring is None:
            return self
        return replace(self, importance=self.censoring.importance, censoring=None)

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

    @cached_property
    def effective_cases(self) -> float:
        """Kish's: how many cases of equal weight would give as steady a mean."""
        if self.importance is None or not self.total:
            return self.cases
        return self.total**2 / dot(self.weights_or_ones, self.importance)

    @property
    def is_counted(self) -> bool:
        """Whether totals are numbers of rows, as every closed form assumes."""
        return self.importance is None

    @property
    def is_independent(self) -> bool:
        """Whether totals alone are enough for an interval."""
        return self.is_counted and self.groups is None

    @property
    def is_grouped(self) -> bool:
        """Whether the closed forms apply that count groups."""
        return self.is_counted and self.groups is not None

    @cached_property
    def units(self) -> int:
        """How many independent things there are: groups, or else cases."""
        return round(self.cases) if self.groups is None else int(self.groups.max()) + 1

    @property
    def is_in_blocks(self) -> bool:
        """Whether the groups are blocks of time."""
        return self.steps is not None and self.crossed is None

    @cached_property
    def group_sizes(self) -> Floats:
        assert self.groups is not None
        return tally(self.groups, self.units, self.weights)

    @property
    def groupings(self) -> tuple["Sample", ...]:
        """The same rows under each way of grouping them, alone."""
        return (self,) if self.crossed is None else self._uncrossed

    @cached_property
    def _uncrossed(self) -> tuple["Sample", "Sample"]:
        by_group = replace(self, steps=None, crossed=None)
        by_block = replace(self, groups=self.crossed, crossed=None)
        return by_group, by_block

    @cached_property
    def dof(self) -> float:
        """The degrees of freedom of a standard error. Uneven groups count as fewer."""
        if self.groups is None:
            return max(1.0, self.cases - 1)
        return min(dof_of_groups(each.group_sizes) for each in self.groupings)

    def by_group(self, values: Floats | Bools) -> Floats:
        """Each group's weighted total of the values."""
        assert self.groups is not None
        weighted = np.asarray(values, np.float64)
        if self.weights is not None:
            weighted = weighted * self.weights
        return tally(self.groups, self.units, weighted)

    def cells_by_group(self, codes: Ints, size: int) -> Floats:
        """Groups by codes: the weight of each group's rows under each code."""
        assert self.groups is not None
        joint = self.groups.astype(np.int64) * size + codes
        return tally(joint, self.units * size, self.weights).reshape(-1, size)

    def total_of(self, rows: Bools) -> float:
        return float(np.count_nonzero(rows) if self.weights is None else self.weights[rows].sum())

    def take(self, rows: Ints) -> "Sample":
        part = Sample(
            size=len(rows),
            rows=rows if self.rows is None else self.rows[rows],
            counts=taken(self.counts, rows),
            importance=taken(self.importance, rows),
        )
        if self.groups is not None and not self.is_in_blocks:
            part = replace(part, groups=group_codes(self.groups[rows], part.counts))
        if self.steps is None or not len(rows):
            return part
        return part.in_blocks(self.steps[rows])

    def in_blocks(self, steps: Ints) -> "Sample":
        """Cut into contiguous blocks of time, across any other groups. One step is not cut."""
        if steps.min() == steps.max():
            return self
        blocks = group_codes(blocks_of(steps, self.counts, _BLOCKS_OF_TIME), self.counts)
        if self.groups is None or self.is_in_blocks or self.units < 2:
            return replace(self, steps=steps, groups=blocks, crossed=None)
        if blocks is None:
            return self
        return replace(self, steps=steps, crossed=blocks)

    def by_time_alone(self) -> "Sample":
        """The sample without its groups, for a claim about these groups and not about new ones."""
        return self.ungrouped() if self.steps is None else self.groupings[-1]

    def ungrouped(self) -> "Sample":
        return replace(self, groups=None, steps=None, crossed=None)

    @property
    def weights_or_ones(self) -> Floats:
        """The ones take no memory, and cannot be written to."""
        return np.broadcast_to(1.0, self.size) if self.weights is None else self.weights


def group_codes(codes: Ints, counts: Floats | None) -> Ints | None:
    """Numbered without gaps, or None if every case is a group of its own."""
    sizes = np.bincount(codes, counts)
    if sizes.max(initial=0) <= 1:
        return None
    return np.asarray((np.cumsum(sizes > 0, dtype=np.int32) - 1)[codes])


def blocks_of(steps: Ints, counts: Floats | None, blocks: int) -> Ints:
    """Each row's block, among so many contiguous ones that hold about equally many cases."""
    sizes = np.bincount(steps, counts)
    middles = np.cumsum(sizes) - sizes / 2
    block_of_step = (blocks * middles / sizes.sum()).astype(np.int32)
    return np.asarray(block_of_step[steps])


def dof_of_groups(sizes: Floats) -> float:
    """One less than Kish's effective number of groups, n² / Σ n_g², and at least 1."""
    if not sizes.any():
        return 1.0
    shares = sizes / sizes.sum()
    return max(1.0, 1 / float(np.square(shares).sum()) - 1)
