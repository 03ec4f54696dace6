"""The results as plain data: the JSON output and the Python API. Keys may be added, never moved."""

from collections.abc import Callable

from modelacc_gui.analyses.choose.results import simplest_result
from modelacc_gui.analyses.compare.results import compare_json
from modelacc_gui.analyses.datasets.results import rank_result
from modelacc_gui.analyses.segments.results import (
    segments_json,
    weak_json,
)
from modelacc_gui.analyses.splits.parts import splits_json
from modelacc_gui.analyses.variance.results import bias_variance_result
from modelacc_gui.review.filtering import describe, restricted
from modelacc_gui.review.questions import Asker
from modelacc_gui.review.review import Review
from modelacc_gui.tasks.scoring import cautions, model_scores, task_of
from modelacc_gui.views.plain_data import Json, finished, plain_figures


def _model(ask: Asker, review: Review, name: str) -> Json:
    result = {"name": name, **task_of(review.data).model_json(ask, review, name)}
    figures = plain_figures(model_scores(ask, review, name))
    figures["undefined"] |= result.pop("undefined", {})
    return result | figures | weak_json(ask, review, name)


def report_result(ask: Asker, review: Review) -> Json:
    data = review.data
    result = {
        "task": data.task,
        "truth": data.roles.truth,
        "positive": review.positive if task_of(data).has_thresholds else None,
        "classes": data.classes,
        "rows": {
            "read": len(data.table),
            "used": len(restricted(ask, review.scope)),
            "dropped": data.dropped,
        },
        "filter": describe(review.settings.scope.filters) or None,
        "models": [_model(ask, review, name) for name in data.names],
    }
    result |= compare_json(ask, review) | segments_json(ask, review) | splits_json(ask, review)
    return finished(cautions(ask, review), result)


def result_of(review: Review) -> Callable[[Asker, Review], Json]:
    """The result that fits what a saved review holds."""
    if review.predictions or not (review.tables or review.dataset_files):
        return report_result
    return (
        simplest_result if review.folds else bias_variance_result if review.rounds else rank_result
    )
