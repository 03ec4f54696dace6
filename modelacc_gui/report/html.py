"""A document as one self-contained HTML page."""

import base64
import datetime
from importlib.resources import files

import jinja2

from modelacc_gui.errors import Progress
from modelacc_gui.figures.marks import Plot
from modelacc_gui.figures.panel import Grid
from modelacc_gui.report.document import Document
from modelacc_gui.report.drawing import render
from modelacc_gui.version import VERSION

_PRINTED_COLUMNS = 5


def _slices(grid: Grid, most: int) -> list[list[int]]:
    """A page cannot scroll, so a wide table is cut into several that repeat its first column."""
    rest = range(1, len(grid.columns))
    longest = max((len(cell.text) for row in grid.rows for cell in row[1:]), default=0)
    most = most if longest > 12 else 2 * most
    return [[0, *rest[start : start + most - 1]] for start in range(0, len(rest), most - 1)]


def as_html(document: Document, progress: Progress, for_print: bool = False) -> str:
    sections = [*document.sections, *(s for marked in document.bookmarks for s in marked.sections)]
    plots = [plot for section in sections for plot in section.panel.plots]
    kind, media = ("png", "image/png") if for_print else ("svg", "image/svg+xml")
    images: dict[Plot, str] = {}
    for done, plot in enumerate(plots):
        progress(done / len(plots))
        images[plot] = f"data:{media};base64,{base64.b64encode(render(plot, kind)).decode()}"
    source = files("modelacc_gui.resources").joinpath("report.html").read_text("utf-8")
    template = jinja2.Environment(
        autoescape=True, trim_blocks=True, lstrip_blocks=True
    ).from_string(source)
    return template.render(
        document=document,
        images=images,
        slices=lambda grid: _slices(grid, _PRINTED_COLUMNS if for_print else 10_000),
        for_print=for_print,
        version=VERSION,
        today=datetime.date.today(),
    )
