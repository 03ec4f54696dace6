from dataclasses import replace

import polars as pl
import pytest
from panel_support import binary, labels_alone, loans, regression

from modelacc_gui.analyses.rows.pictures import GALLERY
from modelacc_gui.analyses.rows.suspect_labels import SUSPECTS
from modelacc_gui.analyses.rows.topic import ROWS
from modelacc_gui.review.state.records import RowNote


@pytest.mark.parametrize(
    ("make", "bottom"),
    [
        (regression, ()),
        (labels_alone, ()),
        (binary, (SUSPECTS,)),
        (lambda: replace(labels_alone(), row_notes=(RowNote(1, "", label="0"),)), (SUSPECTS,)),
        (lambda: binary(loans().with_columns(file=pl.col("id") + ".png")), (GALLERY, SUSPECTS)),
    ],
)
def test_docks_come_with_pictures_or_labels_to_check(make, bottom):
    workspace = ROWS.workspace(make())
    assert (workspace.bottom, workspace.is_tabbed) == (bottom, len(bottom) == 2)
    assert bool(ROWS.chapters(make())) == bool(bottom)
