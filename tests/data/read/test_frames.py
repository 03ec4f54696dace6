"""Arrays and frames that a program hands over."""

from datetime import date, datetime, timedelta

import numpy as np
import pandas as pd
import polars as pl
import pytest
from table_support import cells_of

from modelacc_gui.data.read.frames import read_array, read_arrays, read_frame
from modelacc_gui.errors import InputError


@pytest.mark.parametrize(
    ("values", "cells"),
    [
        (np.array([b"a", b"b"]), ["a", "b"]),
        (np.array([1, None, "a"], object), ["1", None, "a"]),
        (np.ma.masked_array([1, 2], [True, False]), [None, 2]),
        (np.array(["2025-03"], "datetime64[M]"), [date(2025, 3, 1)]),
        (np.array(["2025-03-16T14"], "datetime64[h]"), [datetime(2025, 3, 16, 14)]),
        (np.array([2], "timedelta64[D]"), [timedelta(days=2)]),
        (np.array([3], "timedelta64[ms]"), [timedelta(milliseconds=3)]),
    ],
)
def test_an_array_keeps_its_values(values, cells):
    assert read_array("x", values).to_list() == cells


def test_a_wide_array_is_cut_into_columns_with_names_of_their_own():
    table = read_arrays(
        {"p_0": [7, 8], "p": [[1, 2, 3], [4, 5, 6]], "q": [[0], [9]], "r": [1, 2]},
        may_be_wide=("p", "q", "r"),
    )
    assert table.arrays == {"p": ("p_0 (2)", "p_1", "p_2")}
    assert table.cells([1]).rows(named=True) == [
        {"p_0": 8, "p_0 (2)": 4, "p_1": 5, "p_2": 6, "q": 9, "r": 2}
    ]


@pytest.mark.parametrize(
    ("arrays", "cause"),
    [
        ({"y": [[1, 2]]}, "one-dimensional"),
        ({"y": 1}, "one-dimensional"),
        ({"y": [1j]}, "neither"),
        ({"y": [[1], [2, 3]]}, "not an array"),
        ({"y": []}, "at least one"),
        ({"y": [1], "p": [1, 2]}, "y 1, p 2"),
        ({"y": pd.Series([1, 2], [0, 1]), "p": pd.Series([1, 2], [1, 0])}, "another order"),
    ],
)
def test_unusable_arrays_are_refused(arrays, cause):
    with pytest.raises(InputError, match=cause):
        read_arrays(arrays)


@pytest.mark.parametrize(
    ("first", "second"), [([4, 5], [4, 5]), ([4, 5], [0, 1]), ([4, 4], [5, 4]), ([5, 4], [4, 4])]
)
def test_other_indexes_are_paired_by_position(first, second):
    assert read_arrays({"y": pd.Series([1, 2], first), "p": pd.Series([3, 4], second)}).head(
        2
    ).rows() == [(1, 3), (2, 4)]


@pytest.mark.parametrize(("index", "columns"), [("id", ["id", "y"]), (None, ["y"]), ("y", ["y"])])
def test_only_a_named_index_is_data(index, columns):
    assert read_frame(pd.DataFrame({"y": [1]}, pd.Index([5], name=index))).columns == columns


def test_pandas_odd_columns_become_plain():
    assert cells_of(read_frame(pd.DataFrame({("m", 1): [1, "a", None]}))) == {
        "m 1": ["1", "a", None]
    }


@pytest.mark.parametrize("convert", [pl.DataFrame.lazy, pl.DataFrame.to_arrow])
def test_other_frames_are_read(convert):
    assert read_frame(convert(pl.DataFrame({"y": [1], "m": [{"p": 0.5}]}))).head(1).rows(
        named=True
    ) == [{"y": 1, "m.p": 0.5}]


@pytest.mark.parametrize(
    ("frame", "cause"),
    [([1], "not a list"), (pl.Series([1]), "not a Series"), (pl.DataFrame({"y": []}), "no rows")],
)
def test_what_is_no_frame_with_rows_is_refused(frame, cause):
    with pytest.raises(InputError, match=cause):
        read_frame(frame)
