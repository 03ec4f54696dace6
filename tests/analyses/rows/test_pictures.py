from pathlib import Path

import pytest
from panel_support import prices, regression
from table_support import table_of

from modelacc_gui.analyses.rows.pictures import local_path, picture_column, picture_folder


@pytest.mark.parametrize(("pictures", "column"), [(10, "file"), (9, "file"), (8, None)])
def test_a_column_of_pictures_names_mostly_those(pictures, column):
    cells = ["a/b.JPG"] * pictures + ["notes.txt"] * (10 - pictures)
    assert picture_column(table_of({"y": range(10), "text": ["x"] * 10, "file": cells})) == column


def test_a_picture_lies_below_the_folder():
    assert Path(local_path(" cats\\1.png ", "data")) == Path("data/cats/1.png")


@pytest.mark.parametrize(("chosen", "folder"), [("", "runs"), ("photos", "photos")])
def test_the_folder_is_the_files_own_unless_chosen(chosen, folder):
    assert (
        picture_folder(regression(table_of(prices(), "runs/a.csv"), picture_folder=chosen))
        == folder
    )


@pytest.mark.parametrize(
    "cell",
    [
        "https://example.org/a.png",
        "file://host/a.png",
        r"\\host\share\a.png",
        "//host/a.png",
        "s3://bucket/a.png",
    ],
)
def test_only_local_pictures_have_a_path(cell):
    assert local_path(cell, "data") == "" and local_path("a.png", "//host/share") == ""
