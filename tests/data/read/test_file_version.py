"""Reading a file again only while it is the same."""

import hashlib
import os
from pathlib import Path

import pytest

from modelacc_gui.data.read import file_version, reader
from modelacc_gui.data.read.file_version import FileVersion, fingerprint_ahead
from modelacc_gui.data.table import Needs, Source
from modelacc_gui.errors import FileChanged


@pytest.fixture
def version(write):
    version = FileVersion(Path(write("abc")))
    version.fingerprint = hashlib.sha256(b"abc").hexdigest()
    return version


def rewrite(version, content):
    version.path.write_bytes(content)
    os.utime(version.path, (1, 1))


def test_a_file_that_was_only_saved_again_is_the_same(version):
    rewrite(version, b"abc")
    with version.opened() as file:
        file.seek(1)
        assert file.read() == b"bc"


@pytest.mark.parametrize("content", [b"abd", b"abe", b"xyz", b"abcd", b"a"])
def test_another_content_is_refused_each_time(version, content):
    rewrite(version, content)
    for _ in range(2):
        with pytest.raises(FileChanged), version.opened():
            pass


def test_a_change_while_it_is_read_is_noticed(version):
    with pytest.raises(FileChanged), version.opened():
        rewrite(version, b"abcd")


def test_a_file_that_is_gone_has_changed(version):
    version.path.unlink()
    with pytest.raises(FileChanged), version.opened():
        pass


@pytest.fixture
def large(write, monkeypatch):
    monkeypatch.setattr(file_version, "LARGE_TEXT_BYTES", 0)
    monkeypatch.setattr(file_version, "_HASHED_AT_ONCE", 7)
    monkeypatch.setattr(reader, "LARGE_TEXT_BYTES", 0)
    return Path(write("y_true,y_prob\n" + "1,0.75\n0,0.25\n" * 9))


def test_the_reader_takes_up_a_fingerprint_that_was_begun_ahead(large):
    fingerprint_ahead(large)
    table = reader.read_table(Source(str(large)), needs=Needs(fingerprint=False))
    assert table.source.fingerprint == hashlib.sha256(large.read_bytes()).hexdigest()
    assert FileVersion(large).begun_fingerprint() is None


def test_a_fingerprint_of_an_earlier_version_is_not_taken_up(large):
    fingerprint_ahead(large)
    large.write_text("y_true,y_prob\n1,0.5\n0,0.4\n")
    table = reader.read_table(Source(str(large)))
    assert table.source.fingerprint == hashlib.sha256(large.read_bytes()).hexdigest()


def test_only_a_large_text_is_fingerprinted_ahead(large, monkeypatch):
    other = large.with_suffix(".parquet")
    other.write_bytes(large.read_bytes())
    fingerprint_ahead(other)
    fingerprint_ahead(large.with_name("gone.csv"))
    monkeypatch.setattr(file_version, "LARGE_TEXT_BYTES", large.stat().st_size + 1)
    fingerprint_ahead(large)
    assert FileVersion(other).begun_fingerprint() is None
    assert FileVersion(large).begun_fingerprint() is None
