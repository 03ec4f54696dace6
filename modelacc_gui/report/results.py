"""The results as plain data: the JSON output and the Python API. Keys may be added, never moved."""

from collections.abc import Callable

from modelacc_gui.analyses.choose.results import simplest_result
from modelacc_gui.analyses.datasets.results import rank_result
from modelacc_gui.analyses.learning.topic import learning_result
from modelacc_gui.analyses.overview.gate import requirements_json
from modelacc_gui.analyses.periods.topic import is_without_truth, new_rows_json, periods_json
from modelacc_gui.analyses.variance.results import bias_variance_result
from modelacc_gui.analyses.workspaces import TOPICS, all_cautions, findings_json
from modelacc_gui.review.questions.asking import Asker
from modelacc_gui.review.questions.filtering import describe, restricted
from modelacc_gui.review.scores.thresholds import chosen_threshold
from modelacc_gui.review.state.review import Review
from modelacc_gui.tasks.scoring import model_scores, task_of
from modelacc_gui.views.plain_data import Json, finished, plain_figures


def _model(ask: Asker, review: Review, name: str) -> Json:
    steps = [step.name for step in review.model_named(name).steps]
    result = {"name": name, "steps": steps, **task_of(review.data).model_json(ask, review, name)}
    figures = plain_figures(model_scores(ask, review, name))
    figures["undefined"] |= result.pop("undefined", {})
    result |= figures
    for topic in TOPICS:
        result |= topic.model_json(ask, review, name)
    return result


def report_result(ask: Asker, review: Review) -> Json:
    data = review.data
    if is_without_truth(review):
        return _result_without_truth(ask, review)
    result = {
        **_about(review),
        "truth": data.roles.truth,
        "rows": {
            "read": len(data.table),
            "used": len(restricted(ask, review.scope)),
            "dropped": data.dropped,
        },
        "filter": describe(review.settings.scope.filters) or None,
        "unused": data.unused,
        "models": [_model(ask, review, name) for name in data.names],
    }
    for topic in TOPICS:
        result |= topic.json(ask, review)
    return finished(all_cautions(ask, review), result)


def result_of(review: Review) -> Callable[[Asker, Review], Json]:
    """The result that fits what a saved review holds."""
    if review.predictions or not (review.tables or review.dataset_files):
        return report_result
    if review.folds:
        return simplest_result
    if review.curves:
        return learning_result
    return bias_variance_result if review.rounds else rank_result


def _about(review: Review) -> Json:
    data = review.data
    return {
        "task": data.task,
        "positive": review.positive if task_of(data).has_thresholds else None,
        "classes": data.classes,
    }


def _result_without_truth(ask: Asker, review: Review) -> Json:
    """No figure of the earlier data may pass for one of the new rows."""
    data = review.data
    new = new_rows_json(ask, review)
    for model in new["models"] if task_of(data).has_thresholds else ():
        is_scored = review.one_class(model["name"]).has_scores
        model["threshold"] = (
            chosen_threshold(ask, review, model["name"]).shown if is_scored else None
        )
    assert data.new_rows is not None
    rows = {
        "read": len(data.new_rows.table),
        "used": 0,
        "dropped": data.new_rows.dropped,
        "unlabelled": new["rows"],
    }
    result = {**_about(review), "truth": None, "rows": rows, "models": new["models"]}
    return finished(
        (*review.notices, *data.table.notes),
        result
        | periods_json(ask, review)
        | findings_json(ask, review)
        | requirements_json(ask, review),
    )
