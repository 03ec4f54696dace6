"""What ranks across datasets add to the window and the report."""

from modelacc_gui.analyses.datasets.panels import RANK_TESTS, RANKS
from modelacc_gui.analyses.datasets.results import rank_result
from modelacc_gui.analyses.datasets.theorem import LUNCH
from modelacc_gui.data.kinds import DATASET_SCORES
from modelacc_gui.review.state.review import Review
from modelacc_gui.views.topic import Chapter, Topic, Workspace


def _has_scores(review: Review) -> bool:
    is_split = review.predictions is not None and review.settings.datasets.column is not None
    return bool(review.datasets or review.dataset_files or is_split)


def _workspace(review: Review) -> Workspace:
    if not _has_scores(review):
        return Workspace(
            "datasets",
            "Datasets",
            left=(RANKS,),
            right=(LUNCH,),
            left_share=0.45,
            right_share=0.55,
            has_table=False,
            is_ready=False,
            is_general=True,
        )
    return Workspace(
        "datasets",
        "Datasets",
        left=(RANKS,),
        bottom=(LUNCH,),
        right=(RANK_TESTS,),
        left_share=0.35,
        bottom_share=0.62,
        right_share=0.31,
        is_general=True,
    )


DATASETS = Topic(
    results={DATASET_SCORES: rank_result},
    workspace=_workspace,
    chapters=lambda review: (
        [Chapter("datasets", "Across datasets", (RANKS, RANK_TESTS))] if _has_scores(review) else []
    ),
    needs_predictions=False,
)
