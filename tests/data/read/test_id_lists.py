"""Cells that hold lists of ids."""

import io

import numpy as np
import pandas as pd
import polars as pl
import pytest
from table_support import table_of
from tool_logs import opened

from modelacc_gui.data.read import json_lines
from modelacc_gui.data.read.id_lists import holds_lists, id_lists
from modelacc_gui.errors import InputError

LISTS = [["007", "7", "b"], [], ['It\'s "so", then\\n [1]\nMore: é', "a b"], None]


def lists_in(cells):
    return id_lists(table_of({"ids": cells}), "ids").to_list()


def as_parquet(frame):
    packed = io.BytesIO()
    frame.to_parquet(packed)
    return packed.getvalue()


SAVINGS = {
    "parquet": as_parquet,
    "json lines": lambda frame: frame.to_json(orient="records", lines=True),
    "csv": lambda frame: frame.to_csv(index=False),
    "csv of arrays": lambda frame: frame.assign(
        ids=frame.ids.map(np.array, na_action="ignore")
    ).to_csv(index=False),
}


@pytest.mark.parametrize("saved", SAVINGS.values(), ids=SAVINGS)
def test_lists_come_back_as_they_were_saved(saved, tmp_path, monkeypatch):
    monkeypatch.setattr(json_lines, "LARGE_BYTES", 0)
    table = opened(
        tmp_path / "table", saved(pd.DataFrame({"query": ["q1", "q2", "q3", "q4"], "ids": LISTS}))
    )
    assert holds_lists(table.column("ids"))
    assert not holds_lists(table.column("query"))
    assert id_lists(table, "ids").to_list() == LISTS


@pytest.mark.parametrize(
    "cell",
    [
        "[3, 1]",
        "[3.0, 1.0]",
        "[3 1]",
        "(3, 1)",
        "{'3', '1'}",
        "{3,1}",
        "3|1",
        "3, 1",
        "[np.int64(3), np.str_('1')]",
        '[{"id": 3, "score": 0.1}, {"id": "1", "score": 0.9}]',
        "[('3', 0.5), ('1', 0.25)]",
    ],
)
def test_every_spelling_keeps_its_order(cell):
    assert lists_in([cell]) == [["3", "1"]]


def test_typed_numbers_become_text():
    assert lists_in(pl.Series([[3, 1]], dtype=pl.Array(pl.Int8, 2))) == [["3", "1"]]


def test_a_lone_id_is_a_list_of_one():
    assert lists_in(["[a, b:2]", "c", "set()"]) == [["a", "b:2"], ["c"], []]


@pytest.mark.parametrize("cell", ["[1 2 ... 8 9]", "['a' ... 'z']", "['a', 'b", "[0.5, 0.2]"])
def test_what_is_no_whole_list_of_ids_is_refused(cell):
    with pytest.raises(InputError, match="Column 'ids', row 2"):
        lists_in(["[1]", cell])
