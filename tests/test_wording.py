import math

import pytest

from modelacc_gui.wording import (
    counted,
    cut_off,
    digits,
    shorten,
    shortened_apart,
    without_midnight,
)


@pytest.mark.parametrize(
    ("value", "text"),
    [
        (1e6, "1,000,000"),
        (1234567.891, "1,234,570"),
        (5e-05, "0.00005"),
        (-0.25, "−0.25"),
        (0, "0"),
        (1.5e-12, "1.5 × 10⁻¹²"),
        (-2e21, "−2 × 10²¹"),
        (math.inf, "∞"),
        (math.nan, "no value"),
    ],
)
def test_a_number_is_written_out(value, text):
    assert digits(value) == text


def test_a_long_name_keeps_its_end():
    assert shorten("gradient_boosting_depth_12", 12) == "gradie…th_12"


def test_a_name_that_fits_is_whole():
    assert shorten("twelve chars", 12) == "twelve chars"


def test_a_long_text_keeps_its_start():
    assert cut_off("The parcel came late", 11) == "The parcel…"


def test_names_that_differ_in_the_middle_stay_whole():
    names = ["model_with_A_inside_it", "model_with_B_inside_it", "another_long_model_name"]
    assert shortened_apart(names, 11) == [*names[:2], "anoth…_name"]


@pytest.mark.parametrize(
    ("cell", "shown"),
    [
        ("2025-03-14 00:00:00", "2025-03-14"),
        ("2025-03-14T00:00:00.000000", "2025-03-14"),
        ("2025-03-14 00:00:01", "2025-03-14 00:00:01"),
    ],
)
def test_only_midnight_is_dropped_from_a_date(cell, shown):
    assert without_midnight(cell) == shown


@pytest.mark.parametrize(
    ("number", "noun", "text"),
    [(1, "row", "1 row"), (0, "row", "0 rows"), (1200, "class", "1,200 classes")],
)
def test_a_count_agrees_with_its_noun(number, noun, text):
    assert counted(number, noun) == text
