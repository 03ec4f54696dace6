"""The quick way through JSON Lines, which gives up wherever it could lose a value."""

import pytest

from modelacc_gui.data.read.json_lines import read_plain_lines

LINES = b'{"y": 1, "p": 0.5, "t": "a"}\n' * 150


@pytest.fixture(autouse=True)
def small_is_large(monkeypatch):
    monkeypatch.setattr("modelacc_gui.data.read.json_lines.LARGE_BYTES", 20)
    monkeypatch.setattr("modelacc_gui.data.read.json_lines._BYTES_AT_ONCE", 7)


def test_only_fractions_become_numbers():
    table = read_plain_lines(
        LINES + b'\n{"y": 0.5, "p": null, "t":null}\n{"y": 2, "p": null}\n', "a"
    )
    assert table.cells([0, 150]).rows() == [("1", 0.5, "a"), ("0.5", None, None)]
    assert [table.locate(row, "y") for row in (0, 150)] == ["line 1", "line 152"]


@pytest.mark.parametrize("count", [2, 150])
def test_plain_lines_are_all_read(count):
    assert len(read_plain_lines(b'{"y": 1, "p": 0.5}\n' * count, "a")) == count


@pytest.mark.parametrize(
    "data",
    [
        b'{"y":1}\n{"y":2}',
        b'{"y": [1, 2], "p": [0.5, 0.25]}',
        LINES + b'{"late": 1}',
        LINES + b'{"late": 1, "y": null}',
        LINES + b'{"p": "high"}',
        LINES + b'{"p": NaN}',
        b'{"y": {"z": 1}}\n' + LINES,
        b"[1]\n" + LINES,
        b"# note\n" + LINES,
    ],
    ids=range(9),
)
def test_anything_else_is_left_to_the_thorough_reader(data):
    assert read_plain_lines(data, "a") is None


def test_memory_is_judged_from_the_first_lines(monkeypatch):
    asked = []
    monkeypatch.setattr(
        "modelacc_gui.data.read.json_lines.check_memory", lambda *sizes: asked.append(sizes)
    )
    read_plain_lines(LINES, "a")
    assert asked == [(150, 3, "a")]
