"""What looking at single rows adds to the window, the report, the findings and the JSON."""

from modelacc_gui.analyses.lead import mistakes_sentence
from modelacc_gui.analyses.rows.inspector import INSPECTOR
from modelacc_gui.analyses.rows.pictures import GALLERY, picture_column
from modelacc_gui.analyses.rows.suspect_labels import (
    SUSPECTS,
    can_suspect,
    corrections_json,
    has_one_label,
    suspect_finding,
    suspects_json,
)
from modelacc_gui.records import replace
from modelacc_gui.review.saved.row_notes import checked_labels
from modelacc_gui.review.state.review import Review
from modelacc_gui.views.findings import Check
from modelacc_gui.views.topic import ERRORS_TAB, Chapter, Topic, Workspace

INSPECTOR_SHARE = 0.34


def _workspaces(review: Review) -> list[Workspace]:
    has_pictures = picture_column(review.data.table) is not None
    rows = Workspace(
        key="rows",
        title="Rows",
        tab=ERRORS_TAB,
        lead=mistakes_sentence,
        bottom=(GALLERY,) if has_pictures else (),
        right=(INSPECTOR,),
        right_share=INSPECTOR_SHARE,
        bottom_share=0.55,
        rows="shown",
    )
    if not can_suspect(review) and not (has_one_label(review) and checked_labels(review)):
        return [rows]
    suspects = replace(
        rows,
        key="suspects",
        title="Suspect labels",
        lead=None,
        top=((SUSPECTS,),),
        top_shares=(0.3,),
        bottom_share=0.45,
    )
    return [rows, suspects]


def _chapters(review: Review) -> list[Chapter]:
    has_work = has_one_label(review) and bool(checked_labels(review))
    if not has_work and not can_suspect(review):
        return []
    return [
        Chapter(
            "suspects",
            "Suspect labels",
            (SUSPECTS,),
            is_usual=has_work or review.settings.rows.find_suspect,
        )
    ]


ROWS = Topic(
    needs=("has_row_loss",),
    workspaces=_workspaces,
    chapters=_chapters,
    checks=(
        Check(
            "suspect labels",
            suspect_finding,
            order=75,
            kinds=("suspect-labels",),
            applies=can_suspect,
            is_asked_for=lambda review: review.settings.rows.find_suspect,
        ),
    ),
    json=lambda ask, review: suspects_json(ask, review) | corrections_json(ask, review),
)
