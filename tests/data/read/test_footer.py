"""Totals and remarks below a table, against last rows that only begin like them."""

import numpy as np
import pandas as pd
import polars as pl
import pytest
from table_support import table_of

from modelacc_gui import InputError
from modelacc_gui.data.read import reader
from modelacc_gui.data.read.footer import footer_rows
from modelacc_gui.data.table import Source, Table

A = np.array([12, 15, 11, 19, 14, 13, 30, 16.0])
B = A * 2 + 3


def footer_of(*last, labels=None, names=("name", "a", "b", "c")):
    rows = [
        [f"n{n}", f"{a:g}", f"{b:g}", *([labels[n]] if labels else [])]
        for n, (a, b) in enumerate(zip(A, B, strict=True))
    ]
    rows += [[cell or None for cell in line.split(",")] for line in last]
    return footer_rows(Table(pl.DataFrame(rows, list(names[: len(rows[0])]), orient="row")))


@pytest.mark.parametrize(
    ("name", "statistic"),
    [
        ("Total", np.sum),
        ("Mean", np.mean),
        ("Min", np.min),
        ("Max", np.max),
        ("Median", np.median),
        ("Count", len),
        ("SD", np.std),
        ("SD", lambda values: np.std(values, ddof=1)),
    ],
)
def test_a_row_of_the_statistic_that_it_names_is_a_footer(name, statistic):
    assert footer_of(f"{name} all,{statistic(A):.2f},{statistic(B):.2f}") == {8: f"{name} all"}


@pytest.mark.parametrize(
    ("line", "is_footer"),
    [
        ("Max,30,63", True),
        ("Max,30,40", False),
        ("Max,20,40", False),
        ("Max Weber,300,400", False),
        ("Total x,16,36", True),
        ("Total x,16.3,35.5", True),
        ("Total x,16.2,35.6", False),
        ("Total x,17,36", False),
        ("Total x,1625%,3550%", True),
        ("Total x,1626%,3550%", False),
        ("Overall,19,41", True),
        ("Overall,19.2,41", False),
        ("Total,34.7,40", False),
        ("Total,34.8,40", True),
        ("Total,6.3,40", False),
        ("Total,6.2,40", True),
        ("Total,34.75,40", False),
        ("Total,6.25,40", False),
        ("Wins,20,40", True),
        ("Total,20,", True),
        ("Total,many,40", True),
        ("Exported by Ann,,", True),
        ("see the wiki,,", True),
        ("wiki,,", False),
        ("1 000,,", False),
        ("a name,20,", False),
    ],
)
def test_a_last_row_is_judged_by_the_numbers_above_it(line, is_footer):
    assert bool(footer_of(line)) == is_footer


@pytest.mark.parametrize(
    ("column", "line", "is_footer"),
    [
        ("c", "Total x,130,284,cat", False),
        ("c", "Total,130,284,cat", True),
        ("c", "Max,20,40,", True),
        ("c", "Max,900,40,cat", True),
        ("y_true", "Max,900,40,cat", False),
        ("y_true", "Wins,20,40,cat", False),
        ("y_true", "Max x,20,40,owl", True),
        ("y_true", "Total,130,284,cat", True),
    ],
)
def test_a_known_label_speaks_for_a_case(column, line, is_footer):
    assert (
        bool(footer_of(line, labels=["cat", "dog"] * 4, names=("name", "a", "b", column)))
        == is_footer
    )


@pytest.mark.parametrize(("cell", "is_footer"), [("1", False), ("0.5", True)])
def test_a_number_among_labels_must_be_one_of_them(cell, is_footer):
    assert bool(footer_of(f"Total,20,40,{cell}", labels=list("01" * 4))) == is_footer


def test_each_statistic_is_of_the_rows_above_the_whole_footer():
    assert footer_of("Total,130,284", ",,", "Max x,30,63", "Source: me,,") == {
        8: "Total",
        10: "Max x",
        11: "Source: me",
    }


def test_a_footer_ends_at_the_last_case():
    assert footer_of("Total,130,284", "n9,20,40") == {}


def test_a_word_that_its_column_holds_is_data():
    assert footer_of("Total,20,40", "n9,20,40", "Total,,") == {}


def test_a_footer_has_nineteen_lines_at_most():
    assert len(footer_of(*(f"# line {n},," for n in range(25)))) == 19


def test_the_first_row_is_never_a_footer():
    assert footer_rows(table_of({"a": ["Total", "Sum"], "b": ["1", None]})) == {1: "Sum"}


RANDOM = np.random.default_rng(3)

NAMES = [f"entry {number}" for number in range(40)]

CLASSES = pd.DataFrame(
    {
        "name": NAMES,
        "city": RANDOM.choice(["Lyon", "Nice"], 40),
        "churned": (RANDOM.random(40) < 0.3).astype(int),
        "score": RANDOM.uniform(0.05, 0.9, 40).round(4),
    }
)

AMOUNTS = pd.DataFrame(
    {
        "name": NAMES,
        "y": RANDOM.uniform(10, 50, 40).round(2),
        "pred": RANDOM.uniform(10, 50, 40).round(2),
    }
)

TABLES = {"classes": CLASSES, "amounts": AMOUNTS}


def read(write, text):
    return reader.read_table(Source(str(write(text))))


@pytest.mark.parametrize(
    "name", ["Max Weber", "Total Recall", "Mean Girls", "End of Days", "Max", "SD", "Total", "# 9"]
)
@pytest.mark.parametrize(
    ("table", "cells"),
    [("classes", "Lyon,1,0.98"), ("classes", "Erfurt,0,0.3"), ("amounts", "44.1,17.25")],
)
def test_a_last_row_with_ordinary_cells_is_no_footer(write, name, table, cells):
    text = TABLES[table].to_csv(index=False) + f"{name},{cells}\n"
    assert read(write, text).column("name").to_list() == [*NAMES, name]


@pytest.mark.parametrize(
    ("table", "line"), [("classes", "Max Weber,,1,0.5"), ("amounts", "Total Recall,900,750")]
)
def test_a_gap_or_a_record_does_not_make_a_name_a_footer(write, table, line):
    assert len(read(write, TABLES[table].to_csv(index=False) + line)) == 41


@pytest.mark.parametrize("table", TABLES)
@pytest.mark.parametrize("statistic", ["sum", "mean", "median", "min", "max", "std", "count"])
def test_a_row_of_statistics_is_a_footer(write, table, statistic):
    frame = TABLES[table].drop(columns="city", errors="ignore")
    figures = frame.drop(columns="name").agg(statistic)
    line = ",".join([statistic.title(), *(f"{figure:.6g}" for figure in figures)])
    assert len(read(write, frame.to_csv(index=False) + line)) == 40


@pytest.mark.parametrize(
    ("table", "line"),
    [
        ("classes", "AUC,,,0.88"),
        ("classes", "Total,,99,12.5"),
        ("classes", "Exported by us,today,at noon,v2"),
        ("amounts", "Overall,31,29"),
        ("amounts", "Total,5000,5100"),
        ("amounts", "Average rank,1.2,1.8"),
        ("amounts", "Wins,3,5"),
    ],
)
def test_other_summaries_are_footers(write, table, line):
    assert len(read(write, TABLES[table].to_csv(index=False) + line)) == 40


def test_a_total_goes_from_below_a_name_that_stays(write):
    frame = pd.concat([AMOUNTS, pd.DataFrame([{"name": "Max Weber", "y": 20, "pred": 22}])])
    text = frame.to_csv(index=False) + f"Total sales,{frame.y.sum():.2f},{frame.pred.sum():.2f}\n"
    assert read(write, text).column("name").to_list() == [*NAMES, "Max Weber"]


def test_a_last_case_with_a_cell_too_many_is_refused(write):
    with pytest.raises(InputError, match="Line 42 has 4 cells"):
        read(write, AMOUNTS.to_csv(index=False) + "Max Weber, Jr,20,22\n")
