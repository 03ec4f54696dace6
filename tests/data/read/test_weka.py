"""Weka's lists of predictions."""

import pytest
from pytest import approx
from table_support import cells_of, text_table

from modelacc_gui import evaluate_file
from modelacc_gui.data.read.weka import is_weka_list
from modelacc_gui.errors import InputError


def listed(kind, *lines):
    return text_table(
        "\n".join(
            [
                "=== Predictions ===",
                f"  inst#  actual  predicted  error  {kind}",
                *lines,
                "",
                "=== Summary ===",
                "Correct 2",
            ]
        )
    )


def test_an_error_left_out_is_an_empty_cell():
    table = listed("prediction", "1  1:yes  2:no  +  0.8", "2  2:no  2:no     0.6")
    assert cells_of(table) == {
        "inst#": ["1", "2"],
        "actual": ["1:yes", "2:no"],
        "predicted": ["2:no", "2:no"],
        "error": ["+", ""],
        "prediction": ["0.8", "0.6"],
    }
    assert table.locate(1, "actual") == "line 4"


def test_a_distribution_is_split_by_the_classes_numbers():
    cells = cells_of(listed("distribution (id)", "1  3:owl  1:yes  +  *0.7,0.1,0.2 (k9)"))
    assert list(cells.items())[4:] == [
        ("p_yes", ["0.7"]),
        ("p_class 2", ["0.1"]),
        ("p_owl", ["0.2"]),
        ("attributes", ["(k9)"]),
    ]


def test_a_list_of_numbers_has_four_columns():
    assert cells_of(listed("", "1  2.5  3  0.5")) == {
        "inst#": ["1"],
        "actual": ["2.5"],
        "predicted": ["3"],
        "error": ["0.5"],
    }


@pytest.mark.parametrize(
    ("header", "is_own"),
    [
        (b"inst#,actual,predicted,error,prediction", False),
        (b"inst#,actual,predicted,error,distribution", True),
        (b"inst# actual predicted error prediction", True),
        (b"actual,predicted", False),
    ],
)
def test_its_regular_csv_is_read_as_any_other(header, is_own):
    assert is_weka_list(header + b"\n") == is_own


@pytest.mark.parametrize(
    ("lines", "cause"), [(["1 1:a 1:a 0.5", "oops"], "Line 4.*'oops'"), ([], "no rows")]
)
def test_an_odd_list_is_refused(lines, cause):
    with pytest.raises(InputError, match=cause):
        listed("prediction", *lines)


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
