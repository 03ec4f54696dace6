from pathlib import Path

import polars as pl
import pytest
from support import review_of

from modelacc_gui.analyses.rows.pictures import picture_folder
from modelacc_gui.api.window import handed_over
from modelacc_gui.request.options import Options
from modelacc_gui.review.questions.asking import Asker
from modelacc_gui.review.saved import storage

FRAME = pl.DataFrame(
    {"file": ["a/1.png", "a/2.png", "b/3.png"], "y_true": [1, 0, 0], "score": [0.9, 0.2, 0.4]}
)


@pytest.fixture
def project(tmp_path, monkeypatch):
    folder = tmp_path / "project"
    folder.mkdir()
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path))
    monkeypatch.chdir(folder)
    return Path.cwd()


@pytest.mark.parametrize("options", [Options(), Options(threshold=0.3)])
def test_pictures_stay_in_the_folder_that_the_program_was_in(project, monkeypatch, options):
    handed = handed_over(FRAME, options)
    monkeypatch.chdir(project.parent)
    review = storage.restore(Asker(), storage.read_document(handed))
    assert Path(picture_folder(review)) == project


def test_pictures_are_found_where_the_window_must_ask_for_the_columns(project):
    handed = handed_over(FRAME.select("file"), Options())
    FRAME.write_parquet(handed)  # Stands in for the user's answer.
    assert Path(picture_folder(review_of(handed))) == project
