"""A table's first and last rows, and the quoting of other tools."""

import numpy as np
import pandas as pd
import pytest
from pytest import approx

from modelacc_gui import InputError, evaluate_file
from modelacc_gui.data.read import reader
from modelacc_gui.data.table import Source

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


@pytest.mark.parametrize("first", ["Ghent,train,True,0.8", "Target,test,False,0.8"])
@pytest.mark.parametrize("header", ["city,split,churned,xgb\n", "Results\n\ncity,split,gone,xgb\n"])
def test_a_first_row_with_a_columns_name_in_it_is_data(write, header, first):
    body = "Lyon,test,True,0.7\nNice,train,False,0.2\nLyon,test,False,0.4\n" * 9
    table = read(write, f"{header}{first}\n{body}")
    assert (table.columns[0], len(table)) == ("city", 28)


def test_without_a_header_a_first_true_is_data(write):
    body = "Lyon,True,0.7\nNice,False,0.2\nLyon,False,0.4\n" * 9
    assert len(read(write, "Ghent,True,0.8\n" + body)) == 28


@pytest.mark.parametrize("is_large", [False, True])
@pytest.mark.parametrize(
    ("written", "meant"),
    [
        (r'"monitor 27\", black"', 'monitor 27", black'),
        (r'"27\""', '27"'),
        (r'"say \"hi\" now"', 'say "hi" now'),
        (r'"\"a\",\"b\" in C:\\"', '"a","b" in C:\\'),
        ('"C:\\data\\"', "C:\\data\\"),
        (r'"{""a"": ""\""""}"', r'{"a": "\""}'),
    ],
)
def test_a_quote_is_escaped_or_doubled(write, monkeypatch, written, meant, is_large):
    if is_large:
        monkeypatch.setattr(reader, "LARGE_TEXT_BYTES", 0)
    rows = f"a\\b,0,0.25\n{written},1,0.5\nplain,0,0.75\n" * 4
    table = read(write, "title,label,score\n" + rows)
    assert table.column("title").to_list() == ["a\\b", meant, "plain"] * 4


@pytest.mark.parametrize(
    ("names", "cells"), [("", ""), (" ()", ""), (" (id,town)", "(7,'Le Puy')")]
)
def test_wekas_list_of_numbers(write, names, cells):
    text = f"""
=== Predictions on test split ===

 inst#     actual  predicted      error{names}
     1       39.5     41.5        2     {cells}
     2         -3     -4.25      -1.25  {cells}
     3          ?      9.5            ? {cells}
     4       21.4     21.9        0.5   {cells}

=== Summary ===

Correlation coefficient                  0.99
"""
    result = evaluate_file(write(text))
    assert result["rows"] == {"read": 4, "used": 3, "dropped": 1}
    assert [model["mae"] for model in result["models"]] == approx([1.25])
