"""Which columns a store loads, and which it keeps."""

import numpy as np
import polars as pl
import pytest
from table_support import CountingStore


def store_of(width):
    return CountingStore(pl.DataFrame({f"c{n}": [n] * 10 for n in range(width)}))


def test_a_column_is_loaded_once():
    store = store_of(20)
    store.prepare(["c1", "c0"])
    assert [column[0] for column in store.read(["c0", "c2", "c1"])] == [0, 2, 1]
    assert store.loads == [["c1", "c0"], ["c2"]]


def test_some_cells_never_load_a_whole_column():
    store = store_of(3)
    store.read(["c1"])
    assert [each.to_list() for each in store.cells(np.array([4, 4]), ["c2", "c1"])] == [
        [2, 2],
        [1, 1],
    ]
    assert store.loads == [["c1"]]


def test_a_wide_file_is_read_ahead(monkeypatch):
    monkeypatch.setattr("modelacc_gui.data.store._CELLS_READ_AHEAD", 45)
    store = store_of(21)
    store.read(["c7", "c0"])
    store.read(["c5"])
    assert store.loads == [["c7", "c0"], ["c5", "c6", "c8"]]


@pytest.mark.parametrize(
    ("room", "loads"), [(240, "012"), (160, "0121"), (239, "0121"), (10, "010201")]
)
def test_the_column_asked_for_longest_ago_goes_first(monkeypatch, room, loads):
    monkeypatch.setattr("modelacc_gui.data.store._KEPT_BYTES", room)
    store = store_of(3)
    for n in "0102011":
        store.read([f"c{n}"])
    assert store.loads == [[f"c{n}"] for n in loads]
