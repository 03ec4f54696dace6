"""What Occam's razor adds to the window and the report."""

from modelacc_gui.analyses.choose.panels import RAZOR, VALIDATION
from modelacc_gui.review.review import Review
from modelacc_gui.views.topic import Chapter, Topic, Workspace


def _workspace(review: Review) -> Workspace:
    has_models = review.predictions is not None and len(review.data.names) > 1
    left = []
    if has_models:
        left.append(RAZOR)
    if review.folds or not has_models:
        left.append(VALIDATION)
    return Workspace(
        "choose",
        "Choose",
        left=tuple(left),
        left_share=0.6,
        is_ready=has_models or bool(review.folds),
        is_general=True,
    )


def _chapters(review: Review) -> list[Chapter]:
    chapters = []
    if review.predictions and len(review.settings.choose.complexities) > 1:
        chapters.append(Chapter("razor", "The simplest good model", (RAZOR,)))
    if review.folds:
        chapters.append(Chapter("search", "The search", (VALIDATION,)))
    return chapters


CHOOSING = Topic(workspace=_workspace, chapters=_chapters, needs_predictions=False)
