"""What decisions add to the window, the report, the findings and the JSON."""

from modelacc_gui.analyses.decision.panels import BENEFIT, COST, GAINS
from modelacc_gui.analyses.threshold.panels import THRESHOLD
from modelacc_gui.views.topic import Topic, Workspace

_WORKSPACE = Workspace(
    "decision",
    "Decision",
    left=(THRESHOLD,),
    bottom=(COST,),
    right=(GAINS, BENEFIT),
    left_share=0.26,
    bottom_share=0.58,
    right_share=0.33,
)

DECISIONS = Topic(workspace=lambda _: _WORKSPACE)
