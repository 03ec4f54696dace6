"""A table's cells as a spreadsheet holds them: numbers in full, in the report's formats."""

import math
import re

from msgspec import Struct

from modelacc_gui.views.panel import Cell, Grid

_SHOWN = re.compile(
    r"(?P<bound>[<>]\s)?(?P<sign>[+−-]?)(?P<whole>\d[\d,]*)(\.(?P<decimals>\d+))?"
    r"(?P<power> × 10[⁻⁰¹²³⁴⁵⁶⁷⁸⁹]+)?(?P<percent>%?)(?P<rest>( (?!to ).*)?)"
)
"""A number as the formatter writes it, and whatever follows. A range is no number."""
_INTERVAL = re.compile(r"\([^a-z()]*( to [^a-z()]*)?\)")
_NO_FIGURE = ("", "–")


class Number(Struct, frozen=True):
    value: float
    format: str


Content = str | Number | None


class Sheet(Struct, frozen=True):
    title: str
    headings: list[str]
    rows: list[list[Content]]


def _format_of(shown: re.Match[str], value: float) -> str:
    if shown["power"] or (shown["bound"] and 0 < abs(value) < 0.01):
        return "0.00E+00"
    decimals = "." + "0" * len(shown["decimals"]) if shown["decimals"] else ""
    is_year_or_code = len(shown["whole"]) > 3 and "," not in shown["whole"]
    plain = ("0" if is_year_or_code else "#,##0") + decimals + shown["percent"]
    return f"+{plain};-{plain};{plain}" if shown["sign"] == "+" else plain


def _agrees(shown: re.Match[str], value: float) -> bool:
    """A cell may carry a number only to be sorted by, as a band or a month does."""
    if shown["power"] or shown["bound"]:
        return True
    decimals = shown["decimals"] or ""
    size = float(f"{shown['whole'].replace(',', '')}.{decimals}")
    scale = 100 if shown["percent"] else 1
    return abs(size - abs(value) * scale) <= 10.0 ** -len(decimals)


def _read(cell: Cell, is_name: bool) -> tuple[Content, str]:
    """The cell's content, and any words that stood beside its number."""
    if cell.text in _NO_FIGURE and not is_name:
        return None, ""
    shown = _SHOWN.fullmatch(cell.text)
    if shown is None or cell.value is None or not math.isfinite(cell.value):
        return cell.text, ""
    if not _agrees(shown, cell.value) or (is_name and shown["rest"]):
        return cell.text, ""
    rest = _INTERVAL.sub("", shown["rest"], count=1) if cell.interval else shown["rest"]
    return Number(float(cell.value), _format_of(shown, cell.value)), rest.strip()


def _end(cell: Cell, content: Content, end: int) -> Number | None:
    if cell.interval is None or not math.isfinite(cell.interval[end]):
        return None
    own = content.format if isinstance(content, Number) else "General"
    return Number(float(cell.interval[end]), own)


def _columns(heading: str, cells: list[Cell], is_name: bool) -> dict[str, list[Content]]:
    read = [_read(cell, is_name) for cell in cells]
    contents = [content for content, _ in read]
    columns = {heading: contents}
    if any(cell.interval for cell in cells):
        for end, name in enumerate(("low", "high")):
            pairs = zip(cells, contents, strict=True)
            columns[f"{heading} {name}"] = [_end(cell, content, end) for cell, content in pairs]
    if any(rest for _, rest in read):
        columns[f"{heading} note"] = [rest or None for _, rest in read]
    return columns


def sheet_of(title: str, grid: Grid) -> Sheet:
    """Each end of an interval has a column of its own."""
    headings: list[str] = []
    columns: list[list[Content]] = []
    for place, heading in enumerate(grid.columns):
        own = _columns(heading, [row[place] for row in grid.rows], is_name=place == 0)
        headings += own
        columns += own.values()
    return Sheet(title, headings, [list(row) for row in zip(*columns, strict=True)])
