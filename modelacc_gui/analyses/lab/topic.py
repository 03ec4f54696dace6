"""What the lab adds to the window and the report."""

from modelacc_gui.analyses.lab.duel import DUEL
from modelacc_gui.analyses.lab.error_curves import LAB_ERRORS, LAB_SIZES
from modelacc_gui.analyses.lab.panels import LAB_FITS
from modelacc_gui.views.topic import Chapter, Topic, Workspace

_WORKSPACE = Workspace(
    "lab",
    "Lab",
    top=((LAB_FITS, LAB_ERRORS), (DUEL, LAB_SIZES)),
    top_shares=(0.62, 0.38),
    has_table=False,
    is_general=True,
)

LAB = Topic(
    workspace=lambda _: _WORKSPACE,
    chapters=lambda review: [
        Chapter(
            "lab",
            "The lab",
            (LAB_FITS, LAB_ERRORS, LAB_SIZES),
            is_usual=not review.tables and not review.dataset_files,
        )
    ],
    needs_predictions=False,
)
