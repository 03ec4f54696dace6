import polars as pl
import pytest
from panel_support import binary, labels_alone, loans, pages_of, regression

from modelacc_gui.analyses.rows.pictures import GALLERY
from modelacc_gui.analyses.rows.topic import ROWS
from modelacc_gui.records import replace
from modelacc_gui.review.state.records import RowNote


@pytest.mark.parametrize(
    ("make", "can_check"),
    [
        (regression, False),
        (labels_alone, False),
        (binary, True),
        (lambda: replace(labels_alone(), row_notes=(RowNote(1, "", label="0"),)), True),
    ],
)
def test_labels_have_a_page_where_they_can_be_checked(make, can_check):
    assert ("suspects" in pages_of(ROWS, make())) == bool(ROWS.chapters(make())) == can_check


def test_pictures_bring_a_gallery():
    assert (
        GALLERY in pages_of(ROWS, binary(loans().with_columns(file=pl.col("id") + ".png")))["rows"]
    )
    assert GALLERY not in pages_of(ROWS, binary())["rows"]
