"""Opening a source, whose format is told by its content."""

import gzip
import hashlib

import pytest
from table_support import cells_of

from modelacc_gui.data.limits import LIMITS
from modelacc_gui.data.read.reader import read_table
from modelacc_gui.data.table import Source
from modelacc_gui.errors import InputError

TEXT = "y_true,score\nné,0.5\n"


@pytest.mark.parametrize(
    ("content", "encoding"),
    [
        (TEXT.encode(), None),
        (gzip.compress(TEXT.encode(), mtime=0), None),
        (TEXT.encode("cp1252"), "cp1252"),
        (TEXT.encode("utf-16"), "utf-16"),
    ],
    ids=range(4),
)
@pytest.mark.parametrize("large", [0, 10**6])
def test_the_fingerprint_is_of_the_files_own_bytes(write, monkeypatch, content, encoding, large):
    monkeypatch.setattr("modelacc_gui.data.read.reader.LARGE_TEXT_BYTES", large)
    table = read_table(Source(write(content), encoding=encoding))
    assert cells_of(table)["y_true"] == ["né"]
    assert table.source.fingerprint == hashlib.sha256(content).hexdigest()


@pytest.mark.parametrize(
    ("text", "large", "is_stored"),
    [
        (TEXT, 20, True),
        (TEXT, 21, True),
        (TEXT, 22, False),
        ('{"a": 1,"b": 2}\n' * 3, 0, False),
        ("@attribute a real\n@attribute b real\n@data\n1,2\n1,2\n", 0, False),
    ],
)
def test_only_a_large_csv_file_is_read_on_demand(write, monkeypatch, text, large, is_stored):
    monkeypatch.setattr("modelacc_gui.data.read.reader.LARGE_TEXT_BYTES", large)
    assert (read_table(Source(write(text))).stored is not None) == is_stored


@pytest.mark.parametrize(
    ("content", "encoding", "cause"),
    [
        (TEXT.encode("cp1252"), None, "neither UTF-8"),
        (b"a", "latin-99", "not the name"),
        (b"\x80\x04K\x01.", None, "pickle"),
        (b"PAR1abc", None, "damaged"),
        (b"\x1f\x8b\x08", None, "damaged"),
        (b"y_true,score\n", None, "no rows"),
    ],
)
def test_an_unreadable_file_is_refused(write, content, encoding, cause):
    with pytest.raises(InputError, match=cause):
        read_table(Source(write(content), encoding=encoding))


@pytest.mark.parametrize(("path", "cause"), [("", "No file"), ("nowhere.csv", "Cannot open")])
def test_a_file_that_is_not_there_is_refused(path, cause):
    with pytest.raises(InputError, match=cause):
        read_table(Source(path))


@pytest.mark.parametrize("pack", [bytes, gzip.compress])
def test_the_limit_is_on_the_unpacked_size(write, monkeypatch, pack):
    content = b"y_true,score\n" + b"1,0.5\n" * 100
    source = Source(write(pack(content)))
    monkeypatch.setitem(LIMITS, "bytes when unpacked", len(content))
    assert len(read_table(source)) == 100
    monkeypatch.setitem(LIMITS, "bytes when unpacked", len(content) - 1)
    with pytest.raises(InputError, match="unpacked"):
        read_table(source)
