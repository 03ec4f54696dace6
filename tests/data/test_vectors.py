import numpy as np
import pytest
from table_support import same, table_of

from modelacc_gui.data.vectors import looks_like_vector, to_vectors
from modelacc_gui.errors import InputError


@pytest.mark.parametrize(
    "cell",
    [
        "[0.25, 0.75]",
        "tensor([0.25, 0.75], device='cuda:0')",
        "[np.float32(0.25) np.float32(0.75)]",
        "0.25,*0.75",
        "{0.25; 0.75}",
    ],
)
def test_a_list_is_read_however_it_is_wrapped(cell):
    assert looks_like_vector(cell)
    assert same(to_vectors(table_of({"p": ["NA", cell]}), "p"), [[np.nan, 0.25], [np.nan, 0.75]])


@pytest.mark.parametrize("cell", ["0,5", "1,234.5", "1,2,3", "[cat]"])
def test_a_number_with_commas_is_no_list(cell):
    assert not looks_like_vector(cell)


@pytest.mark.parametrize(
    ("cells", "cause"),
    [
        (["[1, 2]", None, "[1, x]"], "row 3.*not a list"),
        (["[1, 2]", "[1]"], "row 2.*2 numbers"),
        (["[1, 2]", "[1, 2, 3]"], "row 2.*2 numbers"),
        (["[]"], "row 1"),
        (["", "NA"], "empty in every row"),
    ],
)
def test_an_odd_list_is_refused(cells, cause):
    with pytest.raises(InputError, match=cause):
        to_vectors(table_of({"p": cells}), "p")
