"""The parameters of a search: their values, and which way each is simpler."""

import math

import numpy as np
from msgspec import Struct

from modelacc_gui.data import conventions as names
from modelacc_gui.data.numbers import numbers_or_nan, to_numbers
from modelacc_gui.data.roles import FoldRoles
from modelacc_gui.data.search_names import PARAMETER_PREFIX, larger_is_simpler
from modelacc_gui.data.table import Table, as_text
from modelacc_gui.metrics.arrays import Floats, Ints
from modelacc_gui.wording import digits


class Parameter(Struct, frozen=True, eq=False):
    """One entry for each candidate."""

    column: str
    values: list[float | str | None]
    numbers: Floats | None
    """None unless it is ordered. No limit is infinite, and NaN is "does not apply"."""
    larger_is_simpler: bool | None
    """None if it takes no part in the razor."""

    @property
    def name(self) -> str:
        return PARAMETER_PREFIX.sub("", self.column)

    def text(self, candidate: int) -> str:
        value = self.values[candidate]
        if value is None:
            return "no limit" if _is_a_limit(self.column) else "none"
        if isinstance(value, str):
            return value
        # As it would be typed, since names of candidates are lists with commas.
        return digits(value).replace(",", "").replace("−", "-")


def _is_a_limit(column: str) -> bool:
    """scikit-learn leaves max_depth=None empty."""
    return "max" in names.words(column)


def _plain_value(text: str | None, number: float) -> float | str | None:
    if text is None or text.strip().lower() in ("", "none", "nan", "null", "na", "--"):
        return None
    if math.isnan(number) or text.lower() in ("true", "false"):
        return text
    return int(number) if number.is_integer() else number


def read_parameter(table: Table, column: str, roles: FoldRoles, rows: Ints) -> Parameter:
    is_lone = roles.parameters == (column,)
    cells = table.column(column)
    numbers = numbers_or_nan(table, cells)
    # Words alone name the candidates. A word among numbers is a fault.
    if is_lone and not PARAMETER_PREFIX.match(column) and np.isfinite(numbers).any():
        numbers = to_numbers(table, column)
    texts = as_text(cells).gather(rows).to_list()
    numbers = numbers[rows]
    values = list(map(_plain_value, texts, numbers.tolist()))
    if any(isinstance(value, str) for value in values):
        return Parameter(column, values, numbers=None, larger_is_simpler=None)
    if _is_a_limit(column):
        numbers = np.where(np.isnan(numbers), np.inf, numbers)
    if is_lone and np.isnan(numbers).any():
        raise table.fault(int(rows[np.isnan(numbers).argmax()]), column, "is no complexity.")
    direction = roles.larger_is_simpler
    if direction is None:
        direction = larger_is_simpler(column, table.columns)
    return Parameter(column, values, numbers, direction if column in roles.parameters else None)
