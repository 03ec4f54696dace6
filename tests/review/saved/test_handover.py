import tempfile
from pathlib import Path

import polars as pl
import pytest
from reviews import CASES
from support import review_of

from modelacc_gui.review.questions.asking import Asker
from modelacc_gui.review.saved import storage
from modelacc_gui.review.saved.handover import (
    FRAME_NAME,
    discard_handover,
    is_handed_over,
    new_folder,
)


@pytest.fixture
def frame(tmp_path, monkeypatch):
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    path = new_folder() / FRAME_NAME
    pl.DataFrame(CASES).write_parquet(path)
    return path


def test_only_a_folder_of_our_own_is_a_handover(frame, tmp_path):
    elsewhere = tmp_path / "deeper" / frame.parent.name / FRAME_NAME
    assert list(map(is_handed_over, (frame, elsewhere, tmp_path / "data" / FRAME_NAME))) == [
        True,
        False,
        False,
    ]


@pytest.mark.parametrize("name", [FRAME_NAME, "review.modelacc"])
def test_a_handover_goes_with_its_folder(frame, name):
    frame.with_name(name).touch()
    discard_handover(str(frame.with_name(name)))
    assert not frame.parent.exists()


def test_what_the_user_saved_there_stays(frame):
    frame.with_name("mine.modelacc").touch()
    discard_handover(str(frame))
    assert [each.name for each in frame.parent.iterdir()] == ["mine.modelacc"]


def test_a_users_own_file_is_never_discarded(write):
    path = write("kept")
    discard_handover(path)
    assert Path(path).exists()


def test_a_saved_review_outlives_its_handover(frame, tmp_path):
    review = review_of(frame)
    storage.save(Asker(), review, tmp_path / "r.modelacc")
    discard_handover(str(frame))
    again = storage.restore(Asker(), storage.read_document(tmp_path / "r.modelacc"))
    assert again.data.input.source.name == f"r-{review.data.input.source.fingerprint[:8]}.parquet"
    assert again.notices == ()


def test_a_draft_copies_no_data(frame, tmp_path):
    storage.save(Asker(), review_of(frame), tmp_path / "r.modelacc", is_draft=True)
    assert not list(tmp_path.glob("*.parquet"))
