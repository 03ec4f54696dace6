"""What the lab adds to the window and the report."""

from modelacc_gui.analyses.lab.panels import DUEL, LAB_ERRORS, LAB_FITS
from modelacc_gui.views.topic import Chapter, Topic, Workspace

_WORKSPACE = Workspace(
    "lab",
    "Lab",
    left=(LAB_FITS,),
    right=(LAB_ERRORS, DUEL),
    left_share=0.54,
    right_share=0.46,
    has_table=False,
    is_general=True,
)

LAB = Topic(
    workspace=lambda _: _WORKSPACE,
    chapters=lambda review: [
        Chapter(
            "lab",
            "The lab",
            (LAB_FITS, LAB_ERRORS),
            is_usual=not review.tables and not review.dataset_files,
        )
    ],
    needs_predictions=False,
)
