"""What Occam's razor adds to the window and the report."""

from modelacc_gui.analyses.choose.panels import RAZOR
from modelacc_gui.analyses.choose.results import simplest_result
from modelacc_gui.analyses.choose.search_panels import TWO_PARAMETERS, VALIDATION
from modelacc_gui.data.kinds import SEARCH
from modelacc_gui.review.state.review import Review
from modelacc_gui.views.topic import Chapter, Stack, Topic, Workspace


def _search_panels(review: Review) -> Stack:
    has_two = review.folds is not None and len(review.folds.tuned) > 1
    return (VALIDATION, TWO_PARAMETERS) if has_two else (VALIDATION,)


def _workspace(review: Review) -> Workspace:
    has_models = review.predictions is not None and len(review.data.names) > 1
    analyses = _search_panels(review) if review.folds or not has_models else ()
    if has_models:
        analyses += (RAZOR,)
    return Workspace(
        "choose",
        "Choose",
        left=analyses[:1],
        bottom=analyses[1:],
        left_share=0.56,
        bottom_share=0.6,
        is_tabbed=len(analyses) > 2,
        is_ready=has_models or bool(review.folds),
        is_general=True,
    )


def _chapters(review: Review) -> list[Chapter]:
    chapters = []
    if review.predictions and len(review.settings.choose.complexities) > 1:
        chapters.append(Chapter("razor", "The simplest good model", (RAZOR,)))
    if review.folds:
        chapters.append(Chapter("search", "The search", _search_panels(review)))
    return chapters


CHOOSING = Topic(
    results={SEARCH: simplest_result},
    workspace=_workspace,
    chapters=_chapters,
    needs_predictions=False,
)
