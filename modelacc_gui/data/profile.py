"""What a sample of each column looks like, for guessing its role."""

import re
from dataclasses import dataclass
from functools import cached_property
from typing import TypeVar

import numpy as np
from msgspec.structs import replace as changed

from modelacc_gui.data.conventions import named, rank_of
from modelacc_gui.data.labels import to_labels
from modelacc_gui.data.numbers import MISSING_NUMBERS, numbers_or_nan
from modelacc_gui.data.roles import AnyRoles, roles_of
from modelacc_gui.data.table import Table, as_text
from modelacc_gui.metrics.arrays import Floats

MANY_CLASSES = 20
"""Whole numbers with more distinct values than this are more likely quantities than classes."""
_AnyRoles = TypeVar("_AnyRoles", bound=AnyRoles)


@dataclass(frozen=True, eq=False)
class Profile:
    table: Table
    name: str

    @cached_property
    def numbers(self) -> Floats:
        column = self.table.sample[self.name]
        if column.dtype.is_temporal() or column.dtype.is_nested():
            return np.full(len(column), np.nan)
        return numbers_or_nan(self.table, column)

    @cached_property
    def finite(self) -> Floats:
        return self.numbers[np.isfinite(self.numbers)]

    @cached_property
    def is_numeric(self) -> bool:
        """Mostly numbers: a few words among them are a fault to report, not another kind."""
        if len(self.finite) == len(self.numbers):
            return True
        text = as_text(self.table.sample[self.name]).drop_nulls().str.strip_chars()
        return 2 * len(self.finite) > (~text.str.to_lowercase().is_in(MISSING_NUMBERS)).sum()

    @cached_property
    def is_whole(self) -> bool:
        """1,234 may be a fraction, and is certainly no class code."""
        is_round = self.is_numeric and bool((self.finite == np.round(self.finite)).all())
        return is_round and not any("," in label for label in self.labels)

    @property
    def is_fractional(self) -> bool:
        return self.is_numeric and not self.is_whole

    @property
    def is_probability(self) -> bool:
        return self.is_numeric and self.finite.min() >= 0 and self.finite.max() <= 1

    @cached_property
    def cells(self) -> list[str | None]:
        labels = to_labels(self.table.sample[self.name])
        return [None if code < 0 else labels.names[code] for code in labels.codes.tolist()]

    @cached_property
    def labels(self) -> set[str]:
        return {cell for cell in self.cells if cell is not None}

    @property
    def is_distinct(self) -> bool:
        return len(self.labels) == len(self.cells)

    def agreement(self, other: "Profile") -> float:
        """The share of rows in which both hold the same label."""
        pairs = [(a, b) for a, b in zip(self.cells, other.cells, strict=True) if a and b]
        return sum(a.casefold() == b.casefold() for a, b in pairs) / max(1, len(pairs))

    @cached_property
    def distinct(self) -> int:
        """Spellings in the sample, which is far quicker to tell than its labels."""
        return as_text(self.table.sample[self.name]).drop_nulls().n_unique()


def correlation(left: Floats, right: Floats) -> float:
    both = np.isfinite(left) & np.isfinite(right)
    with np.errstate(all="ignore"):
        if both.sum() < 2 or not np.ptp(left[both]) or not np.ptp(right[both]):
            return 0.0
        return float(np.nan_to_num(np.corrcoef(left[both], right[both])[0, 1]))


class Columns(dict[str, Profile]):
    """The columns that have no role yet."""

    def __init__(self, table: Table) -> None:
        super().__init__((name, Profile(table, name)) for name in table.columns)
        self.table = table
        self.all = dict(self)

    def claim(self, name: str | None) -> str | None:
        """Take a column out, by any spelling. None and the empty name pass through."""
        if name:
            name = self.table.find(name)
            self.pop(name, None)
        return name

    def matching(self, pattern: str) -> list[str]:
        return [name for name in self if named(name, pattern)]

    def first(self, pattern: str) -> str | None:
        return next(iter(self.matching(pattern)), None)

    def best(self, patterns: tuple[str, ...]) -> list[str]:
        """The columns that match the earliest pattern that any of them matches."""
        ranks = {name: rank for name in self if (rank := rank_of(name, patterns)) is not None}
        return [name for name, rank in ranks.items() if rank == min(ranks.values())]

    def numeric(self) -> list[str]:
        return [name for name, column in self.items() if column.is_numeric]

    def claim_roles(self, roles: _AnyRoles) -> _AnyRoles:
        """Take out the columns that were named, and spell their names as the table does."""
        kind: type = type(roles)
        claimed = {role: self.claim(getattr(roles, role)) for role in roles_of(kind)}
        return changed(roles, **claimed)

    def claim_best(self, patterns: tuple[str, ...]) -> str | None:
        return self.claim(next(iter(self.best(patterns)), None))

    def holding_only(self, name_pattern: str, value_pattern: str) -> str | None:
        """The first column of such a name whose every value fits the pattern."""
        for name in self.matching(name_pattern):
            if all(re.fullmatch(value_pattern, label) for label in self[name].labels):
                return name
        return None
