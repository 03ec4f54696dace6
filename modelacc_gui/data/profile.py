"""The columns of a table while their roles are being guessed."""

import copy
import math
import re
from collections.abc import Mapping
from typing import TypeVar

import numpy as np

from modelacc_gui.data.column_profile import Profile
from modelacc_gui.data.conventions import named, rank_of
from modelacc_gui.data.roles import AnyRoles, Roles, roles_of
from modelacc_gui.data.table import Table
from modelacc_gui.metrics.arrays import Floats
from modelacc_gui.records import replace, with_fields

MOST_UNNAMED = 300
"""Of a very wide table, only so many columns are weighed whose names say nothing."""
MANY_CLASSES = 20
"""Whole numbers with more distinct values than this are more likely quantities than classes."""
_AnyRoles = TypeVar("_AnyRoles", bound=AnyRoles)


def correlation(left: Floats, right: Floats) -> float:
    both = np.isfinite(left) & np.isfinite(right)
    if not both.all():
        left = left[both]
        right = right[both]
    with np.errstate(all="ignore"):
        if len(left) < 2 or not np.ptp(left) or not np.ptp(right):
            return 0.0
        left = left - left.mean()
        right = right - right.mean()
        found = float(left @ right / np.sqrt((left @ left) * (right @ right)))
    return found if math.isfinite(found) else 0.0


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
        roles = with_fields(roles, claimed)
        if not isinstance(roles, Roles):
            return roles
        more = tuple((role, self.claim(name) or "") for role, name in roles.more_columns)
        return replace(roles, more_columns=more)

    def claim_best(self, patterns: tuple[str, ...]) -> str | None:
        return self.claim(next(iter(self.best(patterns)), None))

    def holding_only(self, name_pattern: str, value_pattern: str) -> str | None:
        """The first column of such a name whose every value fits the pattern."""
        for name in self.matching(name_pattern):
            if all(re.fullmatch(value_pattern, label) for label in self[name].labels):
                return name
        return None

    def read_as(self, name: str, renames: Mapping[str, str | None]) -> Profile:
        self.all[name] = Profile(self.table, name, renames)
        if name in self:
            self[name] = self.all[name]
        return self.all[name]

    def without(self, *names: str) -> "Columns":
        """A copy, in which columns can be claimed and read anew without touching these."""
        others = copy.copy(self)
        others.all = dict(self.all)
        for name in names:
            others.pop(name, None)
        return others

    def only(self, name: str) -> "Columns":
        others = self.without(*self)
        others[name] = self.all[name]
        return others
