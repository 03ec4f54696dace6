"""Where rows end, against the lengths of the lines that were written."""

import numpy as np
import pytest

from modelacc_gui.data.read.line_index import row_ends


@pytest.mark.parametrize("end", [b"\n", b"\r\n"])
@pytest.mark.parametrize("cells", [[b"", b"a", b"bcdefgh"], [b"", b"ab", b'"c;d"', b'"e\n""f"""']])
@pytest.mark.parametrize("width", [2, 5])
def test_each_row_ends_after_its_line_feed(monkeypatch, end, cells, width):
    monkeypatch.setattr("modelacc_gui.data.read.line_index._CACHED_BYTES", 64)
    picks = np.random.default_rng(0).integers(len(cells), size=(60, width))
    lines = [b";".join(cells[n] for n in row) + end for row in picks]
    lines[7] = lines[30] = lines[31] = end
    assert (
        row_ends(b"".join(lines), ";", width).tolist() == np.cumsum(list(map(len, lines))).tolist()
    )


@pytest.mark.parametrize(
    "line",
    [
        b"a,b\n",
        b"a\n",
        b"a\r\n",
        b"\t\n",
        b"a,b,c,d\n",
        b"a,b\r,c\n",
        b"a,b\r\t,c\n",
        b'a,"b,c\n',
        b'a,x"b",c\n',
        b'a,"b"x,c\n',
    ],
)
def test_an_irregular_row_is_left_to_the_thorough_reader(line):
    assert row_ends(b"1,2,3\n" * 20 + line + b"1,2,3\n", ",", 3) is None


@pytest.mark.parametrize("shortest", [0, 7])
def test_line_feeds_are_found_at_every_place_of_a_word(shortest):
    lengths = np.random.default_rng(1).integers(shortest, 30, 200)
    lines = [b"a" * length + b",\n" for length in lengths]
    assert row_ends(b"".join(lines), ",", 2).tolist() == np.cumsum(lengths + 2).tolist()
