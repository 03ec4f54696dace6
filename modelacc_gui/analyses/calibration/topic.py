"""What calibration adds to the window, the report and the findings."""

from modelacc_gui.analyses.calibration.panels import BRIER, RELIABILITY
from modelacc_gui.analyses.calibration.reliability import miscalibration
from modelacc_gui.review.review import Review
from modelacc_gui.tasks.scoring import offers
from modelacc_gui.views.findings import Check, each_model
from modelacc_gui.views.topic import Chapter, Topic, Workspace

_WORKSPACE = Workspace(
    "calibration",
    "Calibration",
    left=(RELIABILITY,),
    bottom=(BRIER,),
    left_share=0.45,
    bottom_share=0.32,
)


def _is_scored(review: Review) -> bool:
    models = review.data.models
    return offers(review, "calibration") and any(
        model.has_scores or model.confidence is not None for model in models
    )


def _chapters(review: Review) -> list[Chapter]:
    if not _is_scored(review):
        return []
    return [
        Chapter("calibration", "Calibration", (RELIABILITY,), for_each_model=True, in_text=False),
        Chapter("brier", "Probability scores", (BRIER,), is_usual=False),
    ]


CALIBRATION = Topic(
    workspace=lambda review: _WORKSPACE if _is_scored(review) else None,
    chapters=_chapters,
    checks=(
        Check(
            "calibration",
            each_model(miscalibration),
            order=65,
            applies=lambda review: _is_scored(review) and review.data.truth.ndim == 1,
        ),
    ),
)
