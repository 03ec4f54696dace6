"""What a regression's errors add to the window and the report."""

from modelacc_gui.analyses.lead import lead_sentence
from modelacc_gui.analyses.residuals.panels import DISTRIBUTION, FIT, RESIDUALS
from modelacc_gui.analyses.threshold.metrics_table import METRICS_TABLE, REPORTED_METRICS
from modelacc_gui.views.topic import TASK_TAB, Chapter, Topic, Workspace

_WORKSPACE = Workspace(
    key="residuals",
    title="Residuals",
    tab=TASK_TAB,
    lead=lead_sentence,
    rows="shown",
    left=(FIT,),
    bottom=(METRICS_TABLE,),
    right=(RESIDUALS, DISTRIBUTION),
    left_share=0.31,
    bottom_share=0.4,
    right_share=0.3,
)
_CHAPTERS = [
    Chapter("fit", "Errors", (FIT, REPORTED_METRICS), for_each_model=True),
    Chapter(
        "residuals", "Residuals", (RESIDUALS, DISTRIBUTION), for_each_model=True, in_text=False
    ),
]

ERRORS = Topic(
    needs=("has_quantities",),
    workspaces=lambda _: [_WORKSPACE],
    chapters=lambda _: _CHAPTERS,
)
