"""Fitting a table into a width, so that it neither scrolls sideways nor runs off a page."""

from collections.abc import Callable

from msgspec import Struct

from modelacc_gui.views.panel import Cell, Grid

_MEASURED_ROWS = 60


class Fit(Struct, frozen=True):
    widths: list[float]
    """Of the columns that are shown, which are the first ones."""
    short: frozenset[int]
    """The columns whose cells are shown in their short form."""

    def text(self, cell: Cell, column: int) -> str:
        return cell.short if column in self.short and cell.short else cell.text


def fit_grid(grid: Grid, measure: Callable[[str], float], room: float) -> Fit:
    """Intervals give way first, then columns that are not essential, then the widest text."""
    rows = grid.rows[:_MEASURED_ROWS]

    def width(column: int, is_short: bool) -> float:
        texts = [
            row[column].short if is_short and row[column].short else row[column].text
            for row in rows
        ]
        return max(measure(grid.columns[column]), measure(max(texts, key=len, default="")))

    widths = [width(column, False) for column in range(len(grid.columns))]
    short = set()
    with_intervals = [
        n for n in range(len(widths)) if any(row[n].interval and row[n].short for row in rows)
    ]

    def shorten_intervals(columns: list[int]) -> None:
        for column in reversed(columns):
            if sum(widths) > room and column < len(widths):
                widths[column] = width(column, True)
                short.add(column)

    shorten_intervals(with_intervals[1:])
    while sum(widths) > room and len(widths) > grid.essential:
        widths.pop()
    shorten_intervals(with_intervals[:1])
    while sum(widths) > room > 0:
        widths[widths.index(max(widths))] *= 0.95
    return Fit(widths, frozenset(short))
