"""What Occam's razor adds to the window and the report."""

from modelacc_gui.analyses.choose.panels import RAZOR
from modelacc_gui.analyses.choose.results import simplest_result
from modelacc_gui.analyses.choose.search_panels import TWO_PARAMETERS, VALIDATION
from modelacc_gui.data.kinds import SEARCH
from modelacc_gui.review.state.review import Review
from modelacc_gui.views.topic import COMPARE_TAB, Chapter, Stack, Topic, Workspace


def _search_panels(review: Review) -> Stack:
    has_two = review.folds is not None and len(review.folds.tuned) > 1
    return (VALIDATION, TWO_PARAMETERS) if has_two else (VALIDATION,)


def _workspaces(review: Review) -> list[Workspace]:
    analyses: Stack = ()
    if review.folds:
        analyses += _search_panels(review)
    if review.predictions and len(review.data.names) > 1:
        analyses += (RAZOR,)
    if not analyses:
        return []
    simplest = Workspace(
        key="choose",
        title="The simplest",
        tab=COMPARE_TAB,
        left=analyses[:1],
        right=analyses[1:],
        left_share=0.46,
        right_share=0.4 if analyses[1:] else 0,
        is_general=True,
    )
    return [simplest]


def _chapters(review: Review) -> list[Chapter]:
    chapters = []
    if review.predictions and len(review.settings.choose.complexities) > 1:
        chapters.append(Chapter("razor", "The simplest good model", (RAZOR,)))
    if review.folds:
        chapters.append(Chapter("search", "The search", _search_panels(review)))
    return chapters


CHOOSING = Topic(
    results={SEARCH: simplest_result},
    workspaces=_workspaces,
    chapters=_chapters,
    needs_predictions=False,
)
