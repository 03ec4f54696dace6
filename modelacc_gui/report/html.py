"""A document as one self-contained HTML page."""

import base64
import datetime
from importlib.resources import files

import jinja2
from msgspec import Struct

from modelacc_gui.errors import Progress
from modelacc_gui.report.document import Document, Part, Section
from modelacc_gui.report.drawing import render
from modelacc_gui.report.plot_frame import HALF
from modelacc_gui.version import VERSION
from modelacc_gui.views.fitting import fit_grid
from modelacc_gui.views.marks import Plot
from modelacc_gui.views.panel import Grid
from modelacc_gui.wording import and_list, counted

_HALF_PAGE = 62
_WHOLE_PAGE = 128
"""In characters of a table."""
_MOST_ROWS = 26
_LARGEST_MATRIX = 8


class _Table(Struct, frozen=True):
    title: str
    columns: list[str]
    is_number: list[bool]
    rows: list[list[str]]
    left_off: str


class _Block(Struct, frozen=True):
    section: Section
    images: list[str]
    tables: list[_Table]
    is_wide: bool


def _width(text: str) -> int:
    return min(len(text), 36) + 3


def _table(grid: Grid, room: int, most_rows: int | None = _MOST_ROWS) -> _Table:
    fit = fit_grid(grid, _width, room)
    shown = range(len(fit.widths))
    rows = grid.rows[:most_rows]
    left_off = [
        counted(count, noun)
        for count, noun in (
            (len(grid.rows) - len(rows), "more row"),
            (len(grid.columns) - len(shown), "more column"),
        )
        if count
    ]
    return _Table(
        title=grid.title,
        columns=[grid.columns[n] for n in shown],
        is_number=[n > 0 and any(row[n].value is not None for row in rows) for n in shown],
        rows=[[fit.text(row[n], n) for n in shown] for row in rows],
        left_off=f"Not shown: {and_list(left_off)}." if left_off else "",
    )


class _Painter:
    def __init__(self, progress: Progress) -> None:
        self._progress = progress

    def image(self, plot: Plot) -> str:
        self._progress(-1)
        encoded = base64.b64encode(render(plot, "svg", size=HALF)).decode()
        return f"data:image/svg+xml;base64,{encoded}"

    def block(self, section: Section) -> _Block:
        grids = section.printed_grids
        is_wide = any(
            len(fit_grid(grid, _width, _HALF_PAGE).widths) < min(len(grid.columns), _LARGEST_MATRIX)
            for grid in grids
        )
        tables = [_table(grid, _WHOLE_PAGE if is_wide else _HALF_PAGE) for grid in grids]
        return _Block(section, list(map(self.image, section.panel.plots)), tables, is_wide)

    def rows_of(self, part: Part) -> list[list[_Block]]:
        """Two narrow blocks share a row."""
        rows: list[list[_Block]] = []
        for block in map(self.block, part.sections):
            if rows and len(rows[-1]) == 1 and not rows[-1][0].is_wide and not block.is_wide:
                rows[-1].append(block)
            else:
                rows.append([block])
        return rows


def as_html(document: Document, progress: Progress) -> str:
    painter = _Painter(progress)
    source = files("modelacc_gui.resources").joinpath("report.html").read_text("utf-8")
    environment = jinja2.Environment(
        autoescape=True, undefined=jinja2.StrictUndefined, trim_blocks=True, lstrip_blocks=True
    )
    appendix = [grid for grid in (*document.appendix, document.assumptions) if grid.rows]
    return environment.from_string(source).render(
        document=document,
        ranked=document.ranked and painter.block(document.ranked),
        parts=[(part, painter.rows_of(part)) for part in document.parts],
        appendix=[_table(grid, _WHOLE_PAGE, most_rows=None) for grid in appendix],
        version=VERSION,
        today=datetime.date.today(),
    )
