"""What the table for a paper, and its two curves, add to the window, the report and the JSON."""

import numpy as np

from modelacc_gui.analyses.clinical.abstentions import abstentions_json
from modelacc_gui.analyses.clinical.paper_table import PAPER_TABLE
from modelacc_gui.analyses.clinical.smooth_curve import SMOOTH_CURVE, curve_json
from modelacc_gui.analyses.decision.panels import BENEFIT
from modelacc_gui.metrics.binary.gains import net_benefit
from modelacc_gui.metrics.binary.predictive_values import at_prevalence
from modelacc_gui.records import replace
from modelacc_gui.review.questions.asking import Asker
from modelacc_gui.review.scores.one_class import ranked_scores
from modelacc_gui.review.state.review import Review
from modelacc_gui.tasks.binary_figures import is_probability
from modelacc_gui.tasks.scoring import model_scores
from modelacc_gui.views.plain_data import Json, plain_figures
from modelacc_gui.views.topic import TASK_TAB, Chapter, Topic, Workspace

_THRESHOLDS = np.arange(1, 100) / 100
_TABLE_ALONE = Workspace(
    key="paper", title="For a paper", tab=TASK_TAB, left=(PAPER_TABLE,), left_share=0.42
)
_WITH_THE_CURVE = replace(_TABLE_ALONE, right=(SMOOTH_CURVE,), right_share=0.38)


def _has_risks(review: Review) -> bool:
    """Whether any model seems to give probabilities, as far as is known without a question."""
    for outputs in review.data.models:
        scale = review.reading_of(outputs.name).scale
        is_chance = scale in ("probability", "percent", "logit")
        if outputs.has_scores and (is_chance or (scale is None and outputs.are_probabilities)):
            return True
    return False


def _chapters(review: Review) -> list[Chapter]:
    chapters = [Chapter("paper", PAPER_TABLE.title, (PAPER_TABLE,))]
    if not _has_risks(review):
        return chapters
    return [
        *chapters,
        Chapter("smooth", SMOOTH_CURVE.title, (SMOOTH_CURVE,), for_each_model=True, in_text=False),
        Chapter("benefit", "Decision curve", (BENEFIT,), in_text=False),
    ]


def _decision_curve(ask: Asker, review: Review, model: str) -> list[Json]:
    judged = review.one_class(model)
    if not is_probability(ask, judged) or not ask(ranked_scores(judged)).has_both_classes:
        return []
    values = net_benefit(ask(ranked_scores(judged)), _THRESHOLDS)
    points = zip(_THRESHOLDS.tolist(), values.tolist(), strict=True)
    return [{"threshold": threshold, "value": value} for threshold, value in points]


def _at_prevalence(ask: Asker, review: Review, model: str) -> Json | None:
    prevalence = review.settings.decision.prevalence
    if prevalence is None:
        return None
    figures = at_prevalence(model_scores(ask, review, model), prevalence)
    return {"prevalence": prevalence, **plain_figures(figures)}


def _model_json(ask: Asker, review: Review, model: str) -> Json:
    if not review.data.traits.has_threshold:
        return {"at_prevalence": None, "net_benefit": [], "calibration_curve": []}
    return {
        "at_prevalence": _at_prevalence(ask, review, model),
        "net_benefit": _decision_curve(ask, review, model),
        "calibration_curve": curve_json(ask, review, model),
        **abstentions_json(ask, review, model),
    }


FOR_A_PAPER = Topic(
    needs=("has_threshold",),
    workspaces=lambda review: [_WITH_THE_CURVE if _has_risks(review) else _TABLE_ALONE],
    chapters=_chapters,
    model_json=_model_json,
)
