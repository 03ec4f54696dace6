import math

import pytest
from hypothesis import given
from hypothesis import strategies as st

from modelacc_gui.metrics.uncertainty.estimate import Estimate, undefined
from modelacc_gui.views.formatting import exact, figure_cell, number, percent, with_interval


@pytest.mark.parametrize(
    ("value", "text"),
    [
        (0.12345, "0.123"),
        (0.9999998, ">\xa00.9999"),
        (-0.9999998, "<\xa0−0.9999"),
        (0.9997, "0.9997"),
        (1, "1.000"),
        (0.00123, "0.0012"),
        (3.1e-7, "0.00000031"),
        (-12.345, "−12.35"),
        (2.5e9, "2,500,000,000"),
        (math.nan, "no value"),
    ],
)
def test_a_figure_is_never_a_false_zero_or_one(value, text):
    assert number(value) == text


@pytest.mark.parametrize(
    ("share", "text"),
    [
        (0.031, "3.1%"),
        (0.9999998, ">\xa099.99%"),
        (0.9997, "99.97%"),
        (0.0005, "0.050%"),
        (1, "100.0%"),
    ],
)
def test_a_share_is_never_a_false_all_or_none(share, text):
    assert percent(share) == text


@given(st.floats(allow_nan=False, allow_infinity=False))
def test_a_fields_text_reads_back_as_the_same_number(value):
    assert float(exact(value)) == value


@given(st.floats())
def test_no_figure_has_an_exponent_as_programs_write_it(value):
    assert not {"e+", "e-"} & {(number(value) + percent(value))[n : n + 2] for n in range(80)}


def test_a_missing_figure_says_why():
    cell = figure_cell(undefined("no row is flagged"))
    assert (cell.text, cell.tip) == ("–", "It has no value, because no row is flagged.")


def test_an_interval_that_understates_the_doubt_says_so():
    figure = Estimate(2.0, interval=(1.0, 3.0), caveat="a few errors carry it")
    assert with_interval(figure) == "2.000 (1.000 to 3.000 or wider)"
