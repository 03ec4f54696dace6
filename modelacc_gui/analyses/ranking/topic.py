"""What ranked lists add to the window, the report and the JSON."""

from modelacc_gui.analyses.lead import lead_sentence
from modelacc_gui.analyses.ranking.panels import DEPTH, NDCG_BY_DEPTH
from modelacc_gui.analyses.threshold.metrics_table import METRICS_TABLE, REPORTED_METRICS
from modelacc_gui.review.questions.asking import Asker
from modelacc_gui.review.questions.filtering import restricted
from modelacc_gui.review.state.review import Review
from modelacc_gui.views.plain_data import Json, plain_count
from modelacc_gui.views.topic import TASK_TAB, Chapter, Topic, Workspace

_WORKSPACE = Workspace(
    key="ranking",
    title="Ranking",
    tab=TASK_TAB,
    lead=lead_sentence,
    rows="shown",
    left=(DEPTH,),
    bottom=(METRICS_TABLE,),
    right=(NDCG_BY_DEPTH,),
    left_share=0.33,
    bottom_share=0.4,
    right_share=0.27,
)
_CHAPTERS = [
    Chapter("ranking", "Ranking", (REPORTED_METRICS,), for_each_model=True),
    Chapter("depths", "By depth", (DEPTH, NDCG_BY_DEPTH), in_text=False),
]


def _json(ask: Asker, review: Review) -> Json:
    if not review.data.traits.has_depth:
        return {"queries": None}
    return {"queries": plain_count(restricted(ask, review.scope).sample.cases)}


RANKING = Topic(
    needs=("has_depth",),
    workspaces=lambda _: [_WORKSPACE],
    chapters=lambda _: _CHAPTERS,
    json=_json,
)
