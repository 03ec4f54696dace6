import io
import re

import numpy as np
import pytest
from table_support import notes_of

from modelacc_gui.data.read.numpy_arrays import read_npy, read_npz
from modelacc_gui.errors import InputError


def saved(save, *arrays, **named):
    save(file := io.BytesIO(), *arrays, **named)
    return file.getvalue()


def test_a_matrix_is_cut_into_its_columns():
    table = read_npz(
        saved(np.savez, y=[[7], [8], [9]], p=[[1, 2], [3, 4], [5, 6]], t=[b"a", b"b", b"c"]),
        "a.npz",
    )
    assert table.head(1).rows(named=True) == [{"y": 7, "p_0": 1, "p_1": 2, "t": "a"}]
    assert (table.arrays, table.notes) == ({"p": ("p_0", "p_1")}, ())


def test_arrays_of_another_shape_are_skipped():
    table = read_npz(
        saved(np.savez, y=np.arange(300), short=[[1, 2]], cube=np.ones((300, 2, 2)), seed=4),
        "a.npz",
    )
    assert (table.columns, table.arrays) == (["y"], {})
    assert re.findall(r"'(\w+)'", notes_of(table)) == ["short_0", "short_1", "cube"]


def test_a_lone_array_takes_its_files_name():
    assert read_npy(saved(np.save, [1, 2]), "scores.v2.npy").columns == ["scores"]


def test_records_keep_their_fields():
    assert read_npy(saved(np.save, np.array([(1, 0.5)], [("y", int), ("p", float)])), "a.npy").head(
        1
    ).rows() == [(1, 0.5)]


@pytest.mark.parametrize(("save", "read"), [(np.save, read_npy), (np.savez, read_npz)])
def test_objects_are_never_unpickled(save, read):
    with pytest.raises(InputError, match="pickled"):
        read(saved(save, np.array(["a", None])), "a")
