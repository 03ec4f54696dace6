import numpy as np
import polars as pl
import pytest

from modelacc_gui.data.read.gathered import Gathered

FRAMES = [
    pl.DataFrame({"id": ["a", "b"], "score": [0.5, None], "size": [1.5, 2.5]}),
    pl.DataFrame({"id": ["c"], "score": [0.25], "size": ["large"]}),
    pl.DataFrame({"id": ["d", "e"], "score": [0.75, 0.125], "size": [3.5, 4.5]}),
]


def gathered(rows):
    found = Gathered(["score", "size"], rows)
    for frame in FRAMES:
        found.add(frame)
    return found


@pytest.mark.parametrize("rows", [0, 2, 4, 5, 90])
def test_the_numbers_are_whole_however_many_rows_were_guessed(rows):
    np.testing.assert_array_equal(
        gathered(rows).numbers()["score"], [0.5, np.nan, 0.25, 0.75, 0.125]
    )


def test_a_column_with_a_word_in_it_is_left_to_be_read_as_text():
    found = gathered(5)
    assert (list(found.numbers()), list(found.texts())) == (["score"], ["id"])


def test_the_texts_keep_their_order():
    assert gathered(5).texts()["id"].to_list() == list("abcde")
