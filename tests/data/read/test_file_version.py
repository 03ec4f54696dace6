"""Reading a file again only while it is the same."""

import hashlib
import os
from pathlib import Path

import pytest

from modelacc_gui.data.read.file_version import FileVersion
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
