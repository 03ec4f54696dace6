"""What bias and variance add to the window and the report."""

from modelacc_gui.analyses.variance.panels import ERROR_TERMS, TERM_CURVES
from modelacc_gui.analyses.variance.results import bias_variance_result
from modelacc_gui.data.kinds import ROUNDS
from modelacc_gui.review.state.review import Review
from modelacc_gui.views.topic import Chapter, Topic, Workspace


def _workspace(review: Review) -> Workspace:
    if review.rounds is None:
        return Workspace(
            "bias-variance",
            "Bias-variance",
            left=(ERROR_TERMS,),
            left_share=1,
            has_table=False,
            is_ready=False,
            is_general=True,
        )
    return Workspace(
        "bias-variance",
        "Bias-variance",
        left=(ERROR_TERMS,),
        bottom=(TERM_CURVES,),
        left_share=0.55,
        bottom_share=0.55,
        is_general=True,
    )


VARIANCE = Topic(
    results={ROUNDS: bias_variance_result},
    workspace=_workspace,
    chapters=lambda review: (
        [Chapter("variance", "Bias and variance", (ERROR_TERMS, TERM_CURVES))]
        if review.rounds
        else []
    ),
    needs_predictions=False,
)
