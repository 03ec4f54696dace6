import os
import sys

import pytest

from modelacc_gui import InputError
from modelacc_gui.review.saved.safe_write import discard_drafts, written_whole


def written(path, inputs=()):
    with written_whole(path, map(str, inputs)) as stream:
        stream.write(b"new")


def test_nothing_but_the_file_is_left(tmp_path):
    written(tmp_path / "out", inputs=["", tmp_path / "gone.csv"])
    assert [(each.name, each.read_bytes()) for each in tmp_path.iterdir()] == [("out", b"new")]


@pytest.mark.parametrize("source", ["out", "."])
def test_an_input_is_never_written_to(tmp_path, source):
    (tmp_path / "out").write_bytes(b"old")
    with pytest.raises(InputError, match="is an input"):
        written(tmp_path / "out", inputs=[tmp_path / source])
    assert (tmp_path / "out").read_bytes() == b"old"


def test_a_folder_that_is_not_there_is_named(tmp_path):
    with pytest.raises(InputError, match=r"Cannot write .*nowhere.*: No such file or directory\.$"):
        written(tmp_path / "nowhere" / "out")


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no such permissions")
@pytest.mark.parametrize("mode", [0o600, 0o664])
def test_a_file_keeps_its_permissions(tmp_path, mode):
    (tmp_path / "out").touch()
    (tmp_path / "out").chmod(mode)
    written(tmp_path / "out")
    assert (tmp_path / "out").stat().st_mode & 0o777 == mode


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no such pipes")
def test_a_pipe_is_written_to_instead_of_replaced(tmp_path):
    os.mkfifo(tmp_path / "pipe")
    reader = os.open(tmp_path / "pipe", os.O_RDONLY | os.O_NONBLOCK)
    written(tmp_path / "pipe")
    assert os.read(reader, 10) == b"new"
    os.close(reader)


@pytest.mark.skipif(sys.platform == "win32", reason="Windows deletes no open file")
def test_a_process_that_ends_at_once_leaves_no_draft(tmp_path):
    with pytest.raises(InputError), written_whole(tmp_path / "out"):
        discard_drafts()
        assert not list(tmp_path.iterdir())
