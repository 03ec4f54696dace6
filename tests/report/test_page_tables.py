from importlib.resources import files

import numpy as np
import pytest
from fontTools.ttLib import TTFont

from modelacc_gui.metrics.uncertainty.estimate import Estimate
from modelacc_gui.report.page_layout import HALF, WHOLE, table_item
from modelacc_gui.report.page_tables import PADDING, TYPE_SIZE, set_table
from modelacc_gui.views.formatting import amount_cell, figure_cell
from modelacc_gui.views.panel import Cell, Grid

FONTS = {
    weight: TTFont(str(files("modelacc_gui.resources") / "fonts" / f"OpenSans-{weight}.ttf"))
    for weight in ("Regular", "Semibold")
}


def width_of(text, weight):
    """From the font's own table of advances."""
    font = FONTS[weight]
    glyphs = font.getBestCmap()
    units = max(sum(font["hmtx"][glyphs[ord(c)]][0] for c in line) for line in text.split("\n"))
    return TYPE_SIZE * units / font["head"].unitsPerEm


def random_grid(seed):
    random = np.random.default_rng(seed)

    def name():
        return "W" + "".join(random.choice(list("WMmil0_ "), random.integers(1, 120)))

    def figure():
        value = random.normal() * 10.0 ** random.integers(-3, 9)
        return figure_cell(Estimate(value, interval=(value - abs(value), value + 1)))

    makers = [lambda: Cell(name())]
    makers += random.choice([makers[0], figure, figure], random.integers(0, 8)).tolist()
    return Grid(tuple(name() for _ in makers), [[make() for make in makers] for _ in range(4)])


def letters(text):
    return "".join(text.split())


@pytest.mark.parametrize("seed", range(15))
def test_no_text_is_wider_than_its_column(seed):
    for run in set_table(random_grid(seed), WHOLE).runs:
        assert sum(run.widths) == pytest.approx(WHOLE)
        for place, width in enumerate(run.widths):
            widths = [width_of(row[place].text, "Regular") for row in run.rows]
            inside = width - 2 * PADDING - run.indents[place]
            assert max(width_of(run.headings[place], "Semibold"), *widths) <= inside


@pytest.mark.parametrize("seed", range(15))
def test_every_cell_is_whole_beside_the_name_of_its_row(seed):
    grid = random_grid(seed)
    runs = set_table(grid, WHOLE).runs
    for place, row in enumerate(grid.rows):
        assert {letters(run.rows[place][0].text) for run in runs} == {letters(row[0].text)}
        shown = [letters(cell.text) for run in runs for cell in run.rows[place][1:]]
        assert shown == [letters(cell.text) for cell in row[1:]]


def counts(rows, columns, **keywords):
    cells = [[amount_cell(1_000_000 + n)] * columns for n in range(rows)]
    return Grid(tuple(f"c{n}" for n in range(columns)), cells, **keywords)


def test_what_is_left_off_is_counted():
    table = set_table(counts(50, 30), WHOLE, most_rows=40, has_every_column=False)
    (run,) = table.runs
    assert (
        table.left_off == f"The workbook has 10 more rows and {30 - len(run.widths)} more columns."
    )


def test_essential_columns_are_never_left_off():
    assert set_table(counts(2, 30, essential=30), WHOLE, has_every_column=False).left_off == ""


def test_a_long_narrow_table_stands_in_two_halves():
    table = table_item(counts(37, 2)).table
    assert [len(run.rows) for run in table.runs] == [19, 18]
    assert table.runs[1].rows[0][0].text == "1,000,019"
    assert sum(table.runs[0].widths) == pytest.approx(HALF)


def test_words_are_kept_clear_of_the_number_before_them():
    grid = Grid(
        ("Name", "Kind", "Rows", "Remark"), [[Cell("a"), Cell("b"), amount_cell(1), Cell("c")]]
    )
    (run,) = set_table(grid, WHOLE).runs
    assert [indent > 0 for indent in run.indents] == [False, False, False, True]


def test_a_heading_wraps_only_for_want_of_room():
    grid = Grid(("A", "B", "C", "D", "Favourable rate: ratio to 30-49"), [[amount_cell(1)] * 5])
    (run,) = set_table(grid, HALF).runs
    assert run.headings == list(grid.columns)
