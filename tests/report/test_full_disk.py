"""An xlsx export that runs out of room."""

import errno
import io
import tempfile

import polars as pl
import pytest
from xlsxwriter.packager import Packager

from modelacc_gui import InputError
from modelacc_gui.report.spreadsheets import write_table
from modelacc_gui.review.saved.safe_write import written_whole

FRAME = pl.DataFrame({"score": [0.1, 0.7]})


def no_room(*_):
    raise OSError(errno.ENOSPC, "No space left on device")


class FullDisk(io.BytesIO):
    write = no_room


@pytest.fixture
def scratch(tmp_path, monkeypatch):
    folder = tmp_path / "scratch"
    folder.mkdir()
    monkeypatch.setattr(tempfile, "tempdir", str(folder))
    return folder


def test_a_full_target_leaves_no_scratch_files(scratch):
    with pytest.raises(OSError, match="No space left"):
        write_table([FRAME], 2, FullDisk(), "xlsx")
    assert not list(scratch.iterdir())


def test_a_full_scratch_folder_is_named_as_any_failed_write(scratch, monkeypatch):
    monkeypatch.setattr(Packager, "_write_styles_file", no_room)
    target = scratch / "rows.xlsx"
    refusal = pytest.raises(InputError, match=r"Cannot write .*No space left")
    with refusal, written_whole(target) as stream:
        write_table([FRAME], 2, stream, "xlsx")
    assert not list(scratch.iterdir())
