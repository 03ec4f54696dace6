"""Numbers as people and spreadsheets write them."""

import math

import numpy as np
import polars as pl
import pytest
from table_support import same, table_of

from modelacc_gui.data.numbers import numbers_or_nan, to_numbers, typed_number
from modelacc_gui.errors import InputError


def numbers_in(cells, beside=None, **source):
    return to_numbers(table_of({"x": cells, "other": [beside] * len(cells)}, **source), "x")


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        (["1,234.5", "7"], [1234.5, 7]),
        (["1.234,5", "7"], [1234.5, 7]),
        (["1 234,5", "1’000"], [1234.5, 1000]),
        (["1,234", "0,5"], [1.234, 0.5]),
        (["1,234", "0.5"], [1234, 0.5]),
        (["1.234", "0,5"], [1234, 0.5]),
        (["1.234", "7"], [1.234, 7]),
        (["0,5", "0.25"], [0.5, 0.25]),
        (["−3", "-$4.50", "6 €"], [-3, -4.5, 6]),
        (["91%", "0.5", "1", "1.5e1%"], [0.91, 0.5, 1, 0.15]),
        (["1e-3", "inf"], [0.001, math.inf]),
        (["950", "1.200", "0.5"], [950, 1.2, 0.5]),
        ([True, False], [1, 0]),
    ],
)
def test_a_column_is_read_by_the_marks_that_it_shows(cells, expected):
    assert numbers_in(cells).tolist() == expected


@pytest.mark.parametrize("mark", ["", "NA", "#DIV/0!", "#NV", "none", "–", None])
@pytest.mark.parametrize("other", ["0.5", "0,5"])
def test_a_missing_mark_is_no_number(mark, other):
    assert same(numbers_in([other, mark]), [0.5, np.nan])


@pytest.mark.parametrize(
    ("cell", "mark", "value"),
    [
        ("1,234", "point", 1234),
        ("1,234", "comma", 1.234),
        ("1.234", "comma", 1234),
        ("1.234", "point", 1.234),
    ],
)
def test_a_stated_mark_settles_a_doubt(cell, mark, value):
    assert numbers_in([cell], decimal=mark).tolist() == [value]


@pytest.mark.parametrize(("beside", "value"), [("0.5", 1234), ("0,5", 1.234)])
def test_another_column_settles_a_doubt(beside, value):
    assert numbers_in(["1,234"], beside).tolist() == [value]


@pytest.mark.parametrize(
    ("cells", "beside", "cause"),
    [
        (["7", "1,234"], None, "row 2.*thousands"),
        (["950", "1.200"], None, "row 2.*thousands"),
        (["7", "1.200"], "0,5", "row 2.*thousands"),
        (["1,234", "oops"], None, "row 2.*not a number"),
        (["5%", "-1.5"], None, "row 2.*percent sign"),
        (["5%", "40", "oops"], None, "row 3.*not a number"),
        (["oops", "1"], None, "row 1.*not a number"),
    ],
)
def test_a_cell_that_could_be_misread_is_refused(cells, beside, cause):
    with pytest.raises(InputError, match=cause):
        numbers_in(cells, beside)


def test_guessing_passes_over_text():
    assert same(numbers_or_nan(table_of({"x": [1]}), pl.Series(["oops", "2,5"])), [np.nan, 2.5])


@pytest.mark.parametrize(("text", "value"), [("0,25", 0.25), (" 12% ", 0.12), ("−3", -3)])
def test_a_typed_number_follows_the_same_rules(text, value):
    assert typed_number(text) == value


@pytest.mark.parametrize("text", ["", "abc", "1,234"])
def test_an_unclear_typed_number_is_refused(text):
    with pytest.raises(InputError):
        typed_number(text)
