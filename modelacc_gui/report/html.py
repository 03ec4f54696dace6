"""A document as one self-contained HTML page."""

import base64
import datetime
import math
from importlib.resources import files

import jinja2

from modelacc_gui.errors import Progress
from modelacc_gui.report.document import Document
from modelacc_gui.report.drawing import render
from modelacc_gui.version import VERSION
from modelacc_gui.views.marks import Plot
from modelacc_gui.views.panel import Grid

_PRINTED_CHARACTERS = 105


def _slices(grid: Grid, room: float) -> list[list[int]]:
    """A page cannot scroll, so a wide table is cut into several that repeat its first column."""
    columns = zip(grid.columns, *([cell.text for cell in row] for row in grid.rows), strict=True)
    widths = [3 + min(40, max(map(len, texts))) for texts in columns]
    slices = [[0]]
    for column in range(1, len(widths)):
        if len(slices[-1]) > 1 and sum(widths[n] for n in (*slices[-1], column)) > room:
            slices.append([0])
        slices[-1].append(column)
    return slices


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
        autoescape=True, undefined=jinja2.StrictUndefined, trim_blocks=True, lstrip_blocks=True
    ).from_string(source)
    return template.render(
        document=document,
        images=images,
        slices=lambda grid: _slices(grid, _PRINTED_CHARACTERS if for_print else math.inf),
        for_print=for_print,
        version=VERSION,
        today=datetime.date.today(),
    )
