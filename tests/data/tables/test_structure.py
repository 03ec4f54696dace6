import numpy as np
import pytest
from table_support import table_of

from modelacc_gui.data.tables.structure import groups_of, split_of
from modelacc_gui.errors import InputError


def test_a_split_has_only_the_parts_of_its_rows():
    split = split_of(
        table_of({"s": ["train", None, "valid", "test", "train"]}), "s", np.array([0, 1, 3])
    )
    assert (split.values, split.kinds, split.codes.tolist()) == (
        ("", "test", "train"),
        ("other", "test", "train"),
        [2, 0, 1],
    )


def test_fifty_parts_is_the_limit():
    assert len(split_of(table_of({"s": range(50)}), "s", None).values) == 50
    with pytest.raises(InputError, match="51 values"):
        split_of(table_of({"s": range(51)}), "s", None)


@pytest.mark.parametrize(
    "cells", [["x", "7.0", "", " 7", None, "9", "8"], [1, 7, None, 7, None, 9, 8]]
)
def test_a_row_with_no_group_is_a_group_of_its_own(cells):
    assert groups_of(table_of({"g": cells}), "g", np.arange(1, 7)).tolist() == [0, 3, 0, 4, 2, 1]
