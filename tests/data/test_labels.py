"""Which spellings are one class."""

import numpy as np
import polars as pl
import pytest

from modelacc_gui.data.labels import (
    Labels,
    canonical,
    case_variants,
    in_order,
    polarity,
    to_labels,
    to_levels,
)


def read(cells, reader=to_labels, **options):
    labels = reader(pl.Series(cells, **options))
    return [labels.names[code] if code >= 0 else None for code in labels.codes]


@pytest.mark.parametrize(
    ("written", "label"),
    [
        (" 1.0", "1"),
        ("1,0", "1"),
        ("−2.00", "-2"),
        ("1.0e1", "10"),
        ("1.50", "1.50"),
        ("-1.5", "-1.5"),
        ("007", "007"),
        ("1,000", "1,000"),
        ("1e5", "1e5"),
        ("\ufeffＡ ", "A"),
    ],
)
def test_only_whole_numbers_are_respelt(written, label):
    assert canonical(written) == label


@pytest.mark.parametrize("names", [("-1", "2.5", "10"), ("10", "2", "x")])
def test_numbers_sort_as_numbers_only_among_their_like(names):
    assert in_order(reversed(names)) == names


@pytest.mark.parametrize(
    ("label", "meaning"), [("Yes", True), ("FALSE", False), ("-1", False), ("2", None)]
)
def test_yes_or_no_has_a_polarity(label, meaning):
    assert polarity(label) is meaning


@pytest.mark.parametrize("dtype", [pl.String, pl.Categorical])
def test_text_keeps_each_rows_label(dtype):
    assert read(["b", None, "1.0", "NA", "a", "1", "b"], dtype=dtype) == [
        "b",
        None,
        "1",
        None,
        "a",
        "1",
        "b",
    ]


@pytest.mark.parametrize(
    ("cells", "labels"),
    [([10.0, None, 2.0], ["10", None, "2"]), ([True, None, False], ["true", None, "false"])],
)
def test_other_types_become_labels(cells, labels):
    assert read(cells) == labels


def test_na_may_be_a_region():
    assert read(["NA", " ", "EU"], to_levels) == ["NA", None, "EU"]


@pytest.mark.parametrize(
    ("cells", "labels"),
    [
        (["2:no", "1:yes", "1:?", "?"], ["no", "yes", None, None]),
        (["9:30", "10:30"], None),
        (["9:30", "9:45"], None),
        (["1:yes", "no"], None),
        (["1:!", "2:!"], None),
    ],
)
def test_wekas_numbers_go_only_where_they_pair_off(cells, labels):
    assert read(cells) == (labels or cells)


def test_absent_names_are_dropped():
    labels = Labels(np.array([3, -1, 1]), tuple("abcd")).without_absent()
    assert (labels.names, labels.codes.tolist()) == (("b", "d"), [1, -1, 0])


def test_swapped_names_swap_their_rows():
    assert Labels(np.array([0, 0, 1]), ("a", "b")).renamed(
        {"a": "b", "b": "a"}.get
    ).codes.tolist() == [1, 1, 0]


@pytest.mark.parametrize(
    ("code", "dtype"), [(32_766, np.int16), (32_767, np.int32), (40_000, np.int32)]
)
def test_codes_have_room_for_one_more(code, dtype):
    assert Labels(np.array([0]), ("a",)).recode(lambda _: code).dtype == dtype


def test_case_variants_are_grouped():
    assert case_variants(["a", "b", "A", "c"]) == [["a", "A"]]


@pytest.mark.parametrize("kind", [pl.Int8, pl.Int64, pl.Categorical])
@pytest.mark.parametrize("lowest", [0, -1])
def test_codes_are_read_alike_in_every_piece_of_a_column(monkeypatch, kind, lowest):
    monkeypatch.setattr("modelacc_gui.metrics.arrays._CHUNK", 2)
    cells = ["127", None, "9", str(lowest), "127", "10", None]
    assert read(pl.Series(cells).cast(kind)) == cells


@pytest.mark.parametrize("last", ["b", "c", None])
def test_a_class_that_comes_late_is_found(monkeypatch, last):
    monkeypatch.setattr("modelacc_gui.data.labels._ROWS_WITH_EVERY_CLASS", 2)
    monkeypatch.setattr("modelacc_gui.metrics.arrays._CHUNK", 2)
    cells = ["a", "b", None, *"abba", last]
    assert read(cells, dtype=pl.Categorical) == cells
