"""The evidence in two columns of paper, in more detail or less. Lengths are in points."""

from itertools import accumulate
from typing import Any, Literal, TypeVar

from msgspec import Struct, field

from modelacc_gui.errors import Progress
from modelacc_gui.records import replace
from modelacc_gui.report import plot_frame
from modelacc_gui.report.axis_labels import TYPE_SIZE
from modelacc_gui.report.document import Document, Part, Section
from modelacc_gui.report.drawing import render
from modelacc_gui.report.fonts import printable, text_width
from modelacc_gui.report.page_tables import SetTable, natural_width, set_in_halves, set_table
from modelacc_gui.views import marks as m
from modelacc_gui.views.panel import Grid, KeyFigure, Panel

WHOLE = 506
GUTTER = 16
HALF = (WHOLE - GUTTER) / 2
_TALLEST_UNBROKEN = 230
"""A taller table may run on to the next page, and so stands beside nothing."""
_HEIGHT_OF_MINOR = 0.55
_MOST_NAMES_IN_HALF = 14
_MOST_IN_LEGEND_IN_HALF = 8
_WIDEST_NAME_IN_HALF = 190
_MOST_IN_TWO_COLUMNS = 4


class Detail(Struct, frozen=True):
    most_models: int = 3
    most_rows: int = 200
    has_minor_plots: bool = True
    has_every_finding_in_full: bool = True
    has_every_column: bool = True


_SAVINGS: tuple[dict[str, Any], ...] = (
    {"most_models": 2, "most_rows": 60, "has_minor_plots": False},
    {"most_models": 1, "has_every_finding_in_full": False},
    {"has_every_column": False, "most_rows": 40},
)
LEVELS = tuple(accumulate(_SAVINGS, lambda more, less: replace(more, **less), initial=Detail()))
"""From the fullest to the briefest."""

Form = Literal["whole", "tables", "words"]
"""How much of a part is printed. With "tables", a section that has a table loses its plots."""


class Picture(Struct, frozen=True):
    svg: str
    description: str


class Item(Struct, frozen=True):
    is_wide: bool
    picture: Picture | None = None
    table: SetTable | None = None
    is_tall: bool = False


class Block(Struct, frozen=True):
    title: str
    answer: str
    detail: str
    figures: tuple[KeyFigure, ...]
    findings: list[str]
    footnote: str
    is_wide: bool
    lines: list[list[Item]] = field(default_factory=list)
    """Its plots and tables. Narrow ones that follow each other share a line of two columns."""


class SetPart(Struct, frozen=True):
    title: str
    notes: list[str]
    lines: list[list[Block]]
    others: str
    """What stands in for the models that are not drawn."""


Thing = TypeVar("Thing", Item, Block)


def _in_lines(things: list[Thing], most: int) -> list[list[Thing]]:
    lines: list[list[Thing]] = []
    for thing in things:
        if lines and len(lines[-1]) < most and not lines[-1][0].is_wide and not thing.is_wide:
            lines[-1].append(thing)
        else:
            lines.append([thing])
    return lines


def _printable_axis(axis: m.Axis) -> m.Axis:
    ticks = axis.ticks and tuple((place, printable(text)) for place, text in axis.ticks)
    return replace(axis, label=printable(axis.label), ticks=ticks)


def _printable_mark(mark: m.Mark) -> m.Mark:
    if isinstance(mark, m.Text):
        mark = replace(mark, text=printable(mark.text))
    return replace(mark, label=printable(mark.label))


def _printable_plot(plot: m.Plot) -> m.Plot:
    marks = tuple(map(_printable_mark, (*plot.marks, *plot.live)))
    return m.Plot(_printable_axis(plot.x), _printable_axis(plot.y), marks)


def _needs_width(plot: m.Plot) -> bool:
    names = [text_width(text, TYPE_SIZE) for _, text in plot.y.ticks or ()]
    texts = [mark for mark in plot.marks if isinstance(mark, m.Text)]
    return (
        (len(plot.x.ticks or ()) > _MOST_NAMES_IN_HALF and not plot_frame.is_sequence(plot))
        or max(len(plot.legend), len(texts)) > _MOST_IN_LEGEND_IN_HALF
        or max(names, default=0) > _WIDEST_NAME_IN_HALF
    )


class Pictures:
    """Draws each plot once, however often the pages are laid out."""

    def __init__(self, progress: Progress) -> None:
        self._progress = progress
        self._drawn: dict[m.Plot, Item] = {}

    def item(self, plot: m.Plot, title: str, is_wide: bool = False) -> Item:
        if plot not in self._drawn:
            self._progress(-1)
            is_wide = is_wide or _needs_width(plot)
            size = plot_frame.WIDE if is_wide else plot_frame.HALF
            if plot.is_minor:
                size = replace(size, inner_height=size.inner_height * _HEIGHT_OF_MINOR)
            svg = render(_printable_plot(plot), "svg", size=size).decode()
            axes = " against ".join(filter(None, (plot.y.label, plot.x.label)))
            picture = Picture(svg, f"{title}: {axes}" if axes else title)
            self._drawn[plot] = Item(is_wide=is_wide, picture=picture)
        return self._drawn[plot]


def wide_item(table: SetTable) -> Item:
    return Item(is_wide=True, table=table, is_tall=table.height > _TALLEST_UNBROKEN)


def table_item(grid: Grid, most_rows: int | None = None, has_every_column: bool = True) -> Item:
    if natural_width(grid, most_rows) > HALF:
        table = set_table(grid, WHOLE, most_rows, has_every_column)
    elif (table := set_table(grid, HALF, most_rows)).height <= _TALLEST_UNBROKEN:
        return Item(is_wide=False, table=table)
    else:
        table = set_in_halves(grid, HALF, most_rows)
    return wide_item(table)


def _items(section: Section, detail: Detail, form: Form, pictures: Pictures) -> list[Item]:
    if form == "words":
        return []
    panel = section.panel
    grids = [grid for grid in section.printed_grids if grid.rows]
    has_plots = form == "whole" or not grids
    plots = [
        plot for plot in panel.plots if has_plots and (detail.has_minor_plots or not plot.is_minor)
    ]
    items = [pictures.item(plot, section.title) for plot in plots]
    return items + [table_item(grid, detail.most_rows, detail.has_every_column) for grid in grids]


def _block(section: Section, items: list[Item], heading: str, lead: Panel) -> Block:
    panel = section.panel
    is_said = (panel.answer, panel.detail) == (lead.answer, lead.detail)
    return Block(
        title="" if section.title == heading else section.title,
        answer="" if is_said else panel.answer,
        detail="" if is_said else panel.detail,
        figures=panel.figures,
        findings=[finding.text for finding in panel.findings],
        footnote=panel.footnote,
        is_wide=len(items) > 1 or any(item.is_wide for item in items) or bool(panel.figures),
        lines=_in_lines(items, _MOST_IN_TWO_COLUMNS),
    )


def _of_other_models(sections: list[Section], drawn: tuple[str, ...]) -> str:
    answers = []
    for section in sections:
        answer = section.panel.answer
        if answer and section.model is not None and section.model not in drawn:
            is_named = f"'{section.model}'" in answer or answer.startswith(f"{section.model} ")
            answers.append(answer if is_named else f"{section.model}: {answer}")
    return " ".join(answers)


def set_part(
    document: Document, part: Part, detail: Detail, form: Form, pictures: Pictures
) -> SetPart:
    drawn = document.models[: detail.most_models]
    sections = [each for each in part.sections if form != "words" or each.panel.answer]
    shown = [section for section in sections if section.model in (None, *drawn)]
    heading = part.title
    if len(shown) == 1 and shown[0].title == f"{part.title}: {shown[0].model}":
        heading = shown[0].title
    blocks = [
        _block(each, _items(each, detail, form, pictures), heading, document.lead) for each in shown
    ]
    return SetPart(
        title=heading,
        notes=list(filter(None, [part.note, part.context])),
        lines=_in_lines(blocks, 2),
        others=_of_other_models(sections, drawn),
    )
