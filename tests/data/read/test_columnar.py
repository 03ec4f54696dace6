"""Parquet and Arrow, with the types that pandas and Spark put in them."""

import io
from datetime import datetime

import pandas as pd
import polars as pl
import pytest

from modelacc_gui.data.read.columnar import flattened, read_parquet


def through_parquet(frame):
    file = io.BytesIO()
    frame.write_parquet(file) if isinstance(frame, pl.DataFrame) else frame.to_parquet(file)
    return read_parquet(file.getvalue(), "a.parquet")


@pytest.fixture(params=[0, 10**6], ids=["large", "small"])
def any_size(request, monkeypatch):
    monkeypatch.setattr("modelacc_gui.data.read.columnar.LARGE_CELLS", request.param)


@pytest.mark.parametrize("frequency", ["D", "W", "M", "Q", "Y"])
def test_a_period_is_its_first_day(any_size, frequency):
    periods = pd.PeriodIndex(["2025-11-19", "1969-06-03", "2024-02-29"], freq=frequency)
    assert through_parquet(pd.DataFrame({"t": periods})).column("t").to_list() == list(
        periods.start_time.date
    )


@pytest.mark.parametrize("offset", ["+05:30", "-03:45"])
def test_a_time_with_an_offset_is_what_its_clock_shows(any_size, offset):
    frame = pd.DataFrame({"t": pd.to_datetime([f"2025-03-16T23:10{offset}"])})
    assert through_parquet(frame).column("t").to_list() == [datetime(2025, 3, 16, 23, 10)]


def test_records_within_records_become_columns(any_size):
    table = through_parquet(pl.DataFrame({"y": [1], "m": [{"p": {"cat": 0.2}, "q": 3}]}))
    assert table.head(1).rows(named=True) == [{"y": 1, "m.p.cat": 0.2, "m.q": 3}]


DENSE = {"type": 1, "size": None, "indices": None, "values": [0.2, 0.3, 0.5]}
SPARSE = {"type": 0, "size": 3, "indices": [2, 0], "values": [0.9, 0.1]}


@pytest.mark.parametrize(
    ("second", "cell"), [(DENSE, [0.2, 0.3, 0.5]), (SPARSE, [0.1, 0, 0.9]), (None, None)]
)
def test_sparks_vectors_become_lists(second, cell):
    assert flattened(pl.DataFrame({"probability": [DENSE, second]}))["probability"].to_list() == [
        DENSE["values"],
        cell,
    ]


@pytest.mark.parametrize(("vector", "dtype"), [(SPARSE, pl.String), (DENSE, pl.List)])
def test_sparse_features_are_not_written_out(vector, dtype):
    assert flattened(pl.DataFrame({"features": [vector]}))["features"].dtype == dtype


@pytest.mark.parametrize("rows", [[], [4], [3, 4, 5], [7, 2, 2, 9], [2, 4], [0, 1, 3], [5, 6, 9]])
def test_any_rows_are_read_back(any_size, rows):
    table = through_parquet(pl.DataFrame({" n": range(10), "t": list("abcdefghij")}))
    assert table.cells(rows, ["n"])["n"].to_list() == rows
    assert table.column("t")[3] == "d"


@pytest.mark.parametrize(("cells", "is_stored"), [(29, True), (30, True), (31, False)])
def test_only_a_large_file_is_read_on_demand(monkeypatch, cells, is_stored):
    monkeypatch.setattr("modelacc_gui.data.read.columnar.LARGE_CELLS", cells)
    frame = pl.DataFrame({"a": range(10), "b": range(10), "t": [datetime(2025, 1, 1)] * 10})
    assert (through_parquet(frame).stored is not None) == is_stored


def test_a_large_file_holds_repeated_words_once(monkeypatch):
    monkeypatch.setattr("modelacc_gui.data.read.columnar.LARGE_CELLS", 0)
    frame = pl.DataFrame({"region": ["north", None, "south"] * 5, "id": list("abcdefghijklmno")})
    read = through_parquet(frame).read(frame.columns)
    assert read.dtypes == [pl.Categorical, pl.String]
    assert read.rows() == frame.rows()
