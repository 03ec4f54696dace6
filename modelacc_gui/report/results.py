"""The results as plain data: the JSON output and the Python API. Keys may be added, never moved."""

from modelacc_gui.analyses.overview.gate import requirements_json
from modelacc_gui.analyses.periods.topic import is_without_truth, new_rows_json, periods_json
from modelacc_gui.analyses.workspaces import TOPICS, all_cautions, findings_json
from modelacc_gui.data.kinds import DATASET_SCORES, PREDICTIONS, TableKind, kind_of
from modelacc_gui.data.roles import (
    SEVERAL,
    AnyRoles,
    CurveRoles,
    FoldRoles,
    PredictionRoles,
    SettledRoles,
    roles_of,
)
from modelacc_gui.records import replace
from modelacc_gui.review.questions.asking import Asker
from modelacc_gui.review.questions.filtering import describe, restricted
from modelacc_gui.review.scores.thresholds import chosen_threshold
from modelacc_gui.review.state.review import Review
from modelacc_gui.tasks.scoring import model_scores, task_of
from modelacc_gui.views.plain_data import Json, Result, finished, plain_figures


def _model(ask: Asker, review: Review, name: str) -> Json:
    steps = [step.name for step in review.model_named(name).steps]
    result = {"name": name, "steps": steps, **task_of(review.data).model_json(ask, review, name)}
    figures = plain_figures(model_scores(ask, review, name))
    figures["undefined"] |= result.pop("undefined", {})
    result |= figures
    for topic in TOPICS:
        result |= topic.model_json(ask, review, name)
    return result


def report_result(ask: Asker, review: Review) -> Result:
    data = review.data
    if is_without_truth(review):
        return _result_without_truth(ask, review)
    result = {
        **_about(review),
        "truth": next(iter(data.stated_truth), None),
        "rows": {
            "read": len(data.table),
            "used": len(restricted(ask, review.scope)),
            "dropped": data.dropped,
        },
        "filter": describe(review.settings.scope.filters) or None,
        "roles": _columns_by_role(data.input.roles or data.roles),
        "unused": data.unused,
        "models": [_model(ask, review, name) for name in data.names],
    }
    for topic in TOPICS:
        result |= topic.json(ask, review)
    return finished(all_cautions(ask, review), task_of(data).published(review, result))


def result_for(ask: Asker, review: Review, kind: TableKind | None = None) -> Result:
    """The result for a kind of table, or else for whatever the review holds."""
    held = [kind_of(table) for table in review.tables]
    if review.dataset_files:
        held.append(DATASET_SCORES)
    kind = kind or next(iter(held), PREDICTIONS)
    own = (topic.results[kind] for topic in TOPICS if kind in topic.results)
    result = next(own, report_result)(ask, review)
    for table in review.tables:
        if kind_of(table) is kind is not PREDICTIONS and table.input and table.input.roles:
            return replace(
                result, keys=result.keys | {"roles": _columns_by_role(table.input.roles)}
            )
    return result


def _columns_by_role(roles: AnyRoles | SettledRoles) -> Json:
    """The file's own columns, so in long form those from before it was made wide."""
    if isinstance(roles, PredictionRoles):
        models = [{"name": model.name, "columns": model.columns} for model in roles.models]
        named: Json = {role: name or None for role, name in roles.named_columns().items()}
        named |= {f"{role}_columns": roles.columns_of(role) for role in SEVERAL}
        return named | {"label_truths": dict(roles.label_truths), "models": models}
    kind: type = type(roles)
    found = {role: getattr(roles, role) or None for role in roles_of(kind)}
    if isinstance(roles, FoldRoles):
        found["parameters"] = roles.parameters
    if isinstance(roles, CurveRoles):
        found["run"] = dict(roles.run)
    field = kind_of(roles).outputs_field
    return found | {field: getattr(roles, field)}


def _about(review: Review) -> Json:
    data = review.data
    positive = review.positive if data.traits.has_threshold else None
    return {
        "task": data.task,
        "positive": positive if data.coding is None else data.coding.event,
        "classes": data.classes,
    }


def _result_without_truth(ask: Asker, review: Review) -> Result:
    """No figure of the earlier data may pass for one of the new rows."""
    data = review.data
    new = new_rows_json(ask, review)
    for model in new["models"] if data.traits.has_threshold else ():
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
