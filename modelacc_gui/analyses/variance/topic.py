"""What bias and variance add to the window and the report."""

from modelacc_gui.analyses.variance.panels import ERROR_TERMS, TERM_CURVES
from modelacc_gui.analyses.variance.results import bias_variance_result
from modelacc_gui.data.kinds import ROUNDS
from modelacc_gui.views.topic import FIT_TAB, Chapter, Topic, Workspace

_WORKSPACE = Workspace(
    key="bias-variance",
    title="Bias and variance",
    tab=FIT_TAB,
    left=(ERROR_TERMS,),
    right=(TERM_CURVES,),
    left_share=0.42,
    right_share=0.4,
    is_general=True,
)

VARIANCE = Topic(
    results={ROUNDS: bias_variance_result},
    workspaces=lambda review: [_WORKSPACE] if review.rounds else [],
    chapters=lambda review: (
        [Chapter("variance", "Bias and variance", (ERROR_TERMS, TERM_CURVES))]
        if review.rounds
        else []
    ),
    needs_predictions=False,
)
