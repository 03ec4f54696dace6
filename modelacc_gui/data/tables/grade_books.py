"""What one model earned on each item, or ranked for each query."""

from collections.abc import Callable

from msgspec import Struct

from modelacc_gui.metrics.arrays import Floats
from modelacc_gui.metrics.ranking.lists import RankedLists


class ItemGrades(Struct, frozen=True, eq=False, kw_only=True):
    measures: dict[str, Floats]
    """The first decides."""
    is_pass_or_fail: bool
    """Whether each try's deciding grade is 0 or 1."""
    tries: Floats | None = None
    """How many were graded, if some item has several."""
    cost: Floats | None = None
    latency: Floats | None = None
    human: Floats | None = None
    answer_column: str = ""
    result_columns: tuple[str, ...] = ()
    """Those that tell how a model did, and not what an item is like."""


class Listed(Struct, frozen=True):
    item: str
    relevance: float
    """NaN if nobody judged it."""


class QueryLists(Struct, frozen=True, eq=False, kw_only=True):
    ranked: RankedLists
    ideal: RankedLists
    top_of: Callable[[int, int], list[Listed]]
    """Gives a query's first so many items."""
