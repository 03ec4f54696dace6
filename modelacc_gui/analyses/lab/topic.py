"""What the lab adds to the window and the report."""

from modelacc_gui.analyses.lab.duel import DUEL
from modelacc_gui.analyses.lab.error_curves import LAB_ERRORS, LAB_SIZES
from modelacc_gui.analyses.lab.panels import LAB_FITS
from modelacc_gui.analyses.lab.theorem import LUNCH
from modelacc_gui.review.state.review import Review
from modelacc_gui.views.topic import Chapter, Tab, Topic, Workspace

_WORKSPACES = [
    Workspace(
        key="lab",
        title="Bias and variance",
        tab=Tab("", "How flexible should a model be?"),
        left=(LAB_FITS,),
        right=(LAB_ERRORS, LAB_SIZES),
        right_share=0.4,
        rows="none",
    ),
    Workspace(
        key="duel",
        title="Occam's razor",
        tab=Tab("", "Why prefer the simpler of two models that fit?"),
        left=(DUEL,),
        rows="none",
    ),
    Workspace(
        key="lunch",
        title="No Free Lunch",
        tab=Tab("", "Can one method be the best on every problem?"),
        left=(LUNCH,),
        rows="none",
    ),
]


def has_only_lab(review: Review) -> bool:
    return not review.dataset_files and all(table is review.numbers for table in review.tables)


LAB = Topic(
    workspaces=lambda _: _WORKSPACES,
    chapters=lambda review: [
        Chapter(
            "lab",
            "The lab",
            (LAB_FITS, LAB_ERRORS, LAB_SIZES),
            is_usual=has_only_lab(review),
        )
    ],
    needs_predictions=False,
)
