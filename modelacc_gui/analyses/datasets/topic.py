"""What ranks across datasets add to the window and the report."""

from msgspec.structs import asdict

from modelacc_gui.analyses.datasets.panels import RANK_TESTS, RANKS
from modelacc_gui.analyses.datasets.ranked import dataset_scores, ranked
from modelacc_gui.data.kinds import DATASET_SCORES
from modelacc_gui.records import replace
from modelacc_gui.review.questions.asking import Asker
from modelacc_gui.review.questions.column_values import has_segment_column
from modelacc_gui.review.state.review import Review
from modelacc_gui.views.plain_data import Result, finished, plain_values
from modelacc_gui.views.topic import COMPARE_TAB, Chapter, Topic, Workspace


def rank_result(ask: Asker, review: Review) -> Result:
    found = ask(ranked(dataset_scores(ask, review)))
    names = found.table.models
    ranks = found.ranks
    standings = zip(names, ranks.mean_ranks, ranks.wins, strict=True)
    result = {
        "datasets": found.table.datasets,
        "higher_is_better": found.table.higher_is_better,
        "models": [
            {"name": name, "mean_rank": mean, "wins": wins} for name, mean, wins in standings
        ],
        "friedman": plain_values(ranks.friedman),
        "critical_difference": ranks.critical_difference,
        "pairs": [asdict(duel) | {"a": names[duel.a], "b": names[duel.b]} for duel in ranks.duels],
    }
    return finished((*review.notices, *found.table.warnings), result)


def _has_scores(review: Review) -> bool:
    is_split = review.predictions is not None and review.settings.datasets.column is not None
    return bool(review.datasets or review.dataset_files or is_split)


_WORKSPACE = Workspace(
    key="datasets",
    title="Across datasets",
    tab=COMPARE_TAB,
    left=(RANKS,),
    right=(RANK_TESTS,),
    left_share=0.38,
    right_share=0.42,
    is_general=True,
)


def _workspaces(review: Review) -> list[Workspace]:
    if _has_scores(review):
        return [_WORKSPACE]
    data = review.predictions
    if data and len(data.names) > 1 and has_segment_column(data):
        return [replace(_WORKSPACE, right=(), right_share=0)]
    return []


DATASETS = Topic(
    results={DATASET_SCORES: rank_result},
    workspaces=_workspaces,
    chapters=lambda review: (
        [Chapter("datasets", "Across datasets", (RANKS, RANK_TESTS))] if _has_scores(review) else []
    ),
    needs_predictions=False,
)
