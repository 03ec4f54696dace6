"""What looking at single rows adds to the window, the report, the findings and the JSON."""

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
from modelacc_gui.review.saved.row_notes import checked_labels
from modelacc_gui.review.state.review import Review
from modelacc_gui.views.findings import Check
from modelacc_gui.views.topic import Chapter, Topic, Workspace

INSPECTOR_SHARE = 0.34


def _workspace(review: Review) -> Workspace:
    has_pictures = picture_column(review.data.table) is not None
    bottom = [GALLERY] if has_pictures else []
    if can_suspect(review) or (has_one_label(review) and checked_labels(review)):
        bottom.append(SUSPECTS)
    return Workspace(
        "rows",
        "Rows",
        bottom=tuple(bottom),
        right=(INSPECTOR,),
        right_share=INSPECTOR_SHARE,
        bottom_share=0.6 if has_pictures else 0.3,
        is_tabbed=len(bottom) > 1,
    )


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
    workspace=_workspace,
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
