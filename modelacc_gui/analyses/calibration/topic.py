"""What calibration adds to the window, the report and the findings."""

from modelacc_gui.analyses.calibration.panels import BRIER, RELIABILITY
from modelacc_gui.analyses.calibration.verdict import miscalibration
from modelacc_gui.analyses.confidence.panels import ABSTAIN, ANSWERED, abstain_json
from modelacc_gui.review.scores.abstaining import is_abstaining
from modelacc_gui.review.state.review import Review
from modelacc_gui.views.findings import Check, each_model
from modelacc_gui.views.topic import DECIDE_TAB, Chapter, Topic, Workspace

_ABSTAINING = Workspace(
    key="abstain",
    title="Abstaining",
    tab=DECIDE_TAB,
    left=(ABSTAIN,),
    right=(ANSWERED,),
    left_share=0.38,
    right_share=0.42,
)


def is_scored(review: Review) -> bool:
    models = review.data.models
    return review.data.traits.has_classes and any(
        model.has_scores or model.confidence is not None for model in models
    )


def _can_abstain(review: Review) -> bool:
    """Whether to offer abstaining.

    With two classes, only if the file speaks of confidence: a review queue does this better.
    """
    has_confidence = any(model.score_is_of_prediction for model in review.data.roles.models)
    return review.data.traits.has_top_label or has_confidence or is_abstaining(review)


def _chapters(review: Review) -> list[Chapter]:
    if not is_scored(review):
        return []
    return [
        Chapter("calibration", "Calibration", (RELIABILITY,), for_each_model=True, in_text=False),
        Chapter("brier", "Probability scores", (BRIER,), is_usual=False),
        *(
            [
                Chapter(
                    "abstain",
                    "Abstaining",
                    (ABSTAIN,),
                    is_usual=is_abstaining(review),
                    for_each_model=True,
                )
            ]
            if _can_abstain(review)
            else []
        ),
    ]


CALIBRATION = Topic(
    needs=("has_classes",),
    model_json=abstain_json,
    chapters=_chapters,
    checks=(
        Check(
            "calibration",
            each_model(miscalibration),
            order=65,
            applies=lambda review: is_scored(review) and review.data.traits.has_one_label,
        ),
    ),
)
ABSTAINING = Topic(
    needs=("has_classes",),
    workspaces=lambda review: [_ABSTAINING] if is_scored(review) and _can_abstain(review) else [],
)
