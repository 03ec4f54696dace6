from types import SimpleNamespace

import numpy as np
import pytest

from modelacc_gui.data.label_sets import is_multi_hot, labels_in


@pytest.mark.parametrize(
    ("cell", "labels"),
    [
        ("b| a |", ["b", "a"]),
        ('["b", 1.0]', ["b", "1"]),
        ("['it, too', \"a\"]", ["it, too", "a"]),
        ("['b' 'a']", ["b", "a"]),
        ("[3 10]", ["3", "10"]),
        ("{big cat, dog}", ["big cat", "dog"]),
        ("set()", []),
        (" ", []),
        ("NA", None),
    ],
)
def test_a_set_is_read_however_it_is_written(cell, labels):
    assert labels_in(cell, "|") == labels


def test_without_a_delimiter_a_cell_is_one_label():
    assert labels_in("a|b", "") == ["a|b"]


@pytest.mark.parametrize(
    ("cells", "is_hot"),
    [
        ([[0, 1], [1, 1]], True),
        ([[0, 1, 0], [1, 1, 0]], True),
        ([[0, 2], [1, 1]], False),
        ([[0], [1]], False),
    ],
)
def test_flags_come_in_lists_of_zero_or_one(cells, is_hot):
    assert is_multi_hot(SimpleNamespace(vectors=np.array(cells, float))) == is_hot
