import pytest
from reviews import CASES, reviewing

from modelacc_gui.analyses.overview.further_columns import further_columns

DATED = CASES | {"date": ["2025-01-01", "2025-02-01"] * 4, "split": ["train", "test"] * 4}


def offered(columns):
    data = reviewing(columns).data
    return further_columns(data.input.roles, data.table.columns)


@pytest.mark.parametrize("words", ["scores", "second model", "Segments", "a date", "a split"])
def test_two_columns_of_labels_lack_everything(words):
    assert words in offered({"y_true": [1, 0, 1, 0], "y_pred": [1, 0, 0, 0]})


def test_a_table_that_has_it_all_is_told_nothing():
    assert offered(DATED) == ""
