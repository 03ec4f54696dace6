"""What decisions add to the window, the report and the JSON."""

from modelacc_gui.analyses.decision.money_panel import MONEY, money_json
from modelacc_gui.analyses.decision.panels import BENEFIT, GAINS
from modelacc_gui.analyses.decision.score_bands import SCORE_BANDS, bands_json
from modelacc_gui.analyses.decision.zones import ZONES, zones_json
from modelacc_gui.analyses.fairness.topic import FAIRNESS
from modelacc_gui.analyses.periods.reference import is_validation
from modelacc_gui.analyses.threshold.panels import THRESHOLD
from modelacc_gui.review.questions.asking import Asker
from modelacc_gui.review.questions.column_values import has_segment_column
from modelacc_gui.review.scores.banding import are_bands_asked_for
from modelacc_gui.review.scores.points import unmatched_points
from modelacc_gui.review.state.review import Review
from modelacc_gui.views.plain_data import Json
from modelacc_gui.views.topic import DECIDE_TAB, Chapter, Stack, Topic, Workspace


def _is_scored(review: Review) -> bool:
    return any(model.has_scores for model in review.data.models)


def _beside_threshold(key: str, title: str, analyses: Stack) -> Workspace:
    return Workspace(
        key=key,
        title=title,
        tab=DECIDE_TAB,
        left=analyses,
        right=(THRESHOLD,),
        left_share=0.42,
        right_share=0.26,
    )


def _workspaces(review: Review) -> list[Workspace]:
    pages = [_beside_threshold("decision", "Costs", (MONEY,))]
    if _is_scored(review):
        pages += [
            _beside_threshold("zones", "Review queue", (ZONES,)),
            _beside_threshold("bands", "Bands", (SCORE_BANDS,)),
            _beside_threshold("gains", "Gains", (GAINS,)),
            _beside_threshold("benefit", "Net benefit", (BENEFIT,)),
        ]
    if has_segment_column(review.data):
        pages.append(_beside_threshold("fairness", "Fairness", (FAIRNESS,)))
    return pages


def _chapters(review: Review) -> list[Chapter]:
    chosen = review.settings.decision
    chapters = [Chapter("money", "Money", (MONEY,), is_usual=review.stakes.is_money)]
    if _is_scored(review):
        chapters += [
            Chapter(
                "zones",
                ZONES.title,
                (ZONES,),
                is_usual=bool(chosen.review_from),
                for_each_model=True,
            ),
            Chapter(
                "bands",
                "Bands",
                (SCORE_BANDS,),
                is_usual=are_bands_asked_for(review) or is_validation(review),
                for_each_model=True,
            ),
            Chapter("gains", "Gains and KS", (GAINS,), is_usual=False),
        ]
    return chapters


def _json(ask: Asker, review: Review, model: str) -> Json:
    return (
        money_json(ask, review, model)
        | bands_json(ask, review, model)
        | zones_json(ask, review, model)
    )


def _cautions(ask: Asker, review: Review) -> list[str]:
    return [
        f"'{name}' is not in the order of any model's scores, so it is not used as points."
        for name in unmatched_points(ask, review)
    ]


DECISIONS = Topic(
    needs=("has_threshold",),
    workspaces=_workspaces,
    chapters=_chapters,
    model_json=_json,
    cautions=_cautions,
)
