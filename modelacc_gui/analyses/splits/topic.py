"""What splits add to the window, the report and the JSON."""

from modelacc_gui.analyses.splits.checks import OVERFITTING
from modelacc_gui.analyses.splits.overlap import OVERLAP
from modelacc_gui.analyses.splits.parts import PARTS, splits_json
from modelacc_gui.views.topic import FIT_TAB, Chapter, Topic, Workspace

_WORKSPACE = Workspace(
    key="splits", title="Training against test", tab=FIT_TAB, left=(PARTS,), left_share=0.52
)

SPLITS = Topic(
    workspaces=lambda review: [_WORKSPACE] if review.data.split else [],
    chapters=lambda review: (
        [Chapter("splits", "Training against test", (PARTS,))] if review.data.split else []
    ),
    checks=(OVERLAP, OVERFITTING),
    json=splits_json,
)
