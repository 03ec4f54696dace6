"""A table fitted to a width of paper. Text wraps and columns go on below, so nothing is cut off."""

import math

from msgspec import Struct

from modelacc_gui.report.fonts import printable, text_width, wrapped
from modelacc_gui.views.palette import LIGHT
from modelacc_gui.views.panel import Cell, Grid
from modelacc_gui.wording import and_list, counted, cut_off

TYPE_SIZE = 7.2
PADDING = 3
"""On each side of a cell. Like every length here, it is in points."""
_LINE_HEIGHT = 1.2 * TYPE_SIZE
_ROW_PADDING = 3
_INDENT = 7
"""Of words that follow a column of numbers, which they would otherwise touch."""
_NARROWEST_WRAPPED = 75
_NARROWEST_HEADING = 48
_ROOM_FOR_PROSE = 160
_TWO_LINES = 0.58
"""Of a text's width, since words seldom part in the middle."""
_LINES_OF_A_HEADING = 2.5
_LONGEST_TEXT = 1500
_MOST_RUNS = 8
_TELLING_COLORS = ("good", "bad", "warning", "muted")


class SetCell(Struct, frozen=True):
    text: str
    color: str


class Run(Struct, frozen=True):
    """Some of a table's columns or rows, which the page sets as one table."""

    headings: list[str]
    widths: list[float]
    indents: list[float]
    is_number: list[bool]
    rows: list[list[SetCell]]

    @property
    def height(self) -> float:
        texts = [self.headings, *([cell.text for cell in row] for row in self.rows)]
        lines = sum(1 + max(text.count("\n") for text in row) for row in texts)
        return lines * _LINE_HEIGHT + len(texts) * _ROW_PADDING


class SetTable(Struct, frozen=True):
    title: str
    runs: list[Run]
    left_off: str
    are_runs_abreast: bool = False

    @property
    def height(self) -> float:
        heights = [run.height for run in self.runs]
        return max(heights) if self.are_runs_abreast else sum(heights)


class _Column(Struct, frozen=True):
    heading: str
    cells: list[SetCell]
    is_number: bool
    natural: float
    """The width at which no cell wraps."""
    least: float
    roomy: float
    """The width at which the heading takes two lines at most."""
    ample: float
    """The width at which the heading does not wrap either."""
    indent: float


def _set_cell(cell: Cell) -> SetCell:
    color = cell.color if cell.color in _TELLING_COLORS else None
    return SetCell(printable(cut_off(cell.text, _LONGEST_TEXT)), LIGHT[color or "ink"])


def _widest(texts: list[str], is_bold: bool = False) -> float:
    return max((text_width(text, TYPE_SIZE, is_bold) for text in texts), default=0.0)


def _holds_numbers(cells: list[Cell]) -> bool:
    if any(cell.value is not None for cell in cells):
        return True
    texts = [cell.text for cell in cells]
    return not any(map(str.isalpha, "".join(texts))) and _widest(texts) <= _ROOM_FOR_PROSE


def _in_two_lines(heading: str) -> float:
    words = heading.split(" ")
    halves = ([" ".join(words[:at]), " ".join(words[at:])] for at in range(len(words)))
    return min(_widest(lines, is_bold=True) for lines in halves)


def _column(heading: str, cells: list[Cell], before: _Column | None) -> _Column:
    heading = printable(heading)
    set_cells = list(map(_set_cell, cells))
    texts = [cell.text for cell in set_cells]
    is_number = before is not None and _holds_numbers(cells)
    natural = _widest(texts)
    least = min(natural, max(_NARROWEST_WRAPPED, min(natural * _TWO_LINES, _ROOM_FOR_PROSE)))
    if is_number:  # An interval may go under its figure, but neither is parted.
        least = min(_ROOM_FOR_PROSE, _widest([text.replace(" (", "\n(", 1) for text in texts]))
    whole_heading = _widest([heading], is_bold=True)
    heading_word = min(_widest(heading.split(" "), is_bold=True), _NARROWEST_HEADING)
    for_heading = max(heading_word, min(whole_heading / _LINES_OF_A_HEADING, _NARROWEST_WRAPPED))
    indent = _INDENT if before is not None and before.is_number and not is_number else 0
    margins = 2 * PADDING + indent
    return _Column(
        heading=heading,
        cells=set_cells,
        is_number=is_number,
        natural=math.ceil(max(natural, for_heading)) + margins,
        least=math.ceil(max(least, for_heading)) + margins,
        roomy=math.ceil(max(natural, for_heading, _in_two_lines(heading))) + margins,
        ample=math.ceil(max(natural, whole_heading)) + margins,
        indent=indent,
    )


def _columns(grid: Grid, most_rows: int | None) -> list[_Column]:
    rows = grid.rows[:most_rows]
    columns: list[_Column] = []
    for place, heading in enumerate(grid.columns):
        before = columns[-1] if columns else None
        columns.append(_column(heading, [row[place] for row in rows], before))
    return columns


def _widened(widths: list[float], wanted: list[float], room: float) -> list[float]:
    """The columns that need little more are served first."""
    widths = list(widths)
    for place in sorted(range(len(widths)), key=lambda n: wanted[n] - widths[n]):
        if wanted[place] - widths[place] <= room - sum(widths):
            widths[place] = wanted[place]
    return widths


def _widths(columns: list[_Column], room: float) -> list[float]:
    """Each has its least. What is left unwraps the cells, and then the headings."""
    widths = _widened([each.least for each in columns], [each.natural for each in columns], room)
    wrapping = [
        place
        for place, column in enumerate(columns)
        if widths[place] < column.natural and not column.is_number
    ]
    if sum(each.ample for each in columns) <= room:
        widths = [each.ample for each in columns]
    elif not wrapping:
        widths = _widened(widths, [each.roomy for each in columns], room)
    takers = wrapping or range(len(columns))
    share = (room - sum(widths)) / len(takers)
    for place in takers:
        widths[place] += share
    return widths


def _fitted_cell(cell: SetCell, column: _Column, room: float) -> SetCell:
    text = cell.text
    if column.is_number and text_width(text, TYPE_SIZE) > room:
        text = text.replace(" (", "\n(", 1)
    return SetCell(wrapped(text, room, TYPE_SIZE), cell.color)


def _run(columns: list[_Column], room: float, rows: slice = slice(None)) -> Run:
    widths = _widths(columns, room)
    headings = []
    cells = []
    for column, width in zip(columns, widths, strict=True):
        inside = width - 2 * PADDING - column.indent
        headings.append(wrapped(column.heading, inside, TYPE_SIZE, is_bold=True))
        cells.append([_fitted_cell(cell, column, inside) for cell in column.cells[rows]])
    return Run(
        headings=headings,
        widths=widths,
        indents=[column.indent for column in columns],
        is_number=[column.is_number for column in columns],
        rows=[list(row) for row in zip(*cells, strict=True)],
    )


def _in_groups(columns: list[_Column], room: float) -> list[list[_Column]]:
    """As many as fit, each time after the first column, which says what a row is."""
    first, *others = columns
    groups = [[first]]
    for column in others:
        if len(groups[-1]) > 1 and sum(each.least for each in groups[-1]) + column.least > room:
            groups.append([first])
        groups[-1].append(column)
    return groups


def _count(groups: list[list[_Column]]) -> int:
    return 1 + sum(len(group) - 1 for group in groups)


def _left_off(rows: int, columns: int) -> str:
    more = [
        counted(count, noun)
        for count, noun in ((rows, "more row"), (columns, "more column"))
        if count
    ]
    return f"The workbook has {and_list(more)}." if more else ""


def natural_width(grid: Grid, most_rows: int | None = None) -> float:
    """The width at which no cell wraps."""
    return sum(column.natural for column in _columns(grid, most_rows))


def set_table(
    grid: Grid, room: float, most_rows: int | None = None, has_every_column: bool = True
) -> SetTable:
    """Without every column, those that are not essential stay only as far as they fit."""
    columns = _columns(grid, most_rows)
    groups = _in_groups(columns, room)[:_MOST_RUNS]
    while not has_every_column and len(groups) > 1 and _count(groups[:-1]) >= grid.essential:
        groups.pop()
    return SetTable(
        title=grid.title,
        runs=[_run(group, room) for group in groups],
        left_off=_left_off(len(grid.rows) - len(columns[0].cells), len(columns) - _count(groups)),
    )


def set_in_halves(grid: Grid, half_room: float, most_rows: int | None = None) -> SetTable:
    """A narrow table, with the second half of its rows beside the first."""
    columns = _columns(grid, most_rows)
    rows = len(columns[0].cells)
    middle = math.ceil(rows / 2)
    return SetTable(
        title=grid.title,
        runs=[_run(columns, half_room, half) for half in (slice(middle), slice(middle, None))],
        left_off=_left_off(len(grid.rows) - rows, 0),
        are_runs_abreast=True,
    )
