"""Searching and sorting cells as what they stand for."""

import math

import pytest
from panel_support import prices, progress_of, regression
from table_support import table_of

from modelacc_gui.analyses.rows.row_order import Arrangement, added_columns, arranged, table_order
from modelacc_gui.review.questions.asking import Asker
from modelacc_gui.tasks.scoring import rule_of


@pytest.mark.parametrize(
    "cells",
    [
        ["10", None, "9", "100"],
        ["3 Feb 2025", None, "20 Jan 2025", "1 Mar 2025"],
        [1.5, math.nan, -2.0, 7.0],
        ["b", None, "a", "c"],
        [[2], None, [1], [3]],
    ],
)
@pytest.mark.parametrize(("down", "order"), [(False, [2, 0, 3, 1]), (True, [3, 0, 2, 1])])
def test_missing_cells_sort_last_either_way(cells, down, order):
    assert Asker()(table_order(table_of({"x": cells}), None, "x", down)).tolist() == order


def test_a_search_is_for_the_text_itself_in_any_column():
    table = table_of({"a": ["1x5", "1.5", None, "1.5"], "b": [2.0, 3.0, 21.5, 1.5]})
    assert Asker()(arranged(Arrangement(table, None, "1.5", None))).tolist() == [1, 2, 3]


def test_progress_is_the_share_of_columns_searched():
    assert progress_of(
        arranged(Arrangement(table_of(dict.fromkeys("abcd", (1,))), None, "1", None))
    ) == [0, 0.25, 0.5, 0.75]


def test_an_added_column_does_not_take_a_files_name():
    review = regression(prices().rename({"area": "Residual"}))
    assert added_columns(Asker(), rule_of(Asker(), review, "far"))[0].name == "Residual (2)"
