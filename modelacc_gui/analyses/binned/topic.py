"""How far the figures of binned scores can be from those of the rows themselves."""

from modelacc_gui.data.conventions import far_end_of
from modelacc_gui.metrics.binary.binning import auc_error_bound
from modelacc_gui.review.questions.asking import Asker, question
from modelacc_gui.review.questions.column_values import column_numbers
from modelacc_gui.review.questions.filtering import restricted
from modelacc_gui.review.scores.one_class import binary_columns
from modelacc_gui.review.state.review import ModelOnRows, Review
from modelacc_gui.views.formatting import number
from modelacc_gui.views.plain_data import Json
from modelacc_gui.views.topic import Topic


def _score_column(review: Review, model: str) -> str | None:
    """The model's column of scores, or None unless they are bins."""
    data = review.data
    columns = data.roles.models[data.names.index(model)].columns
    binned = [name for name in columns if far_end_of(name) in data.table.columns]
    return binned[0] if binned and data.traits.has_threshold else None


@question("Bounding the error of the bins")
def _bound(ask: Asker, judged: ModelOnRows, score: str) -> float | None:
    rows = restricted(ask, judged.scope)
    is_positive, _ = ask(binary_columns(judged))
    near = ask(column_numbers(rows, score))
    far = ask(column_numbers(rows, far_end_of(score)))
    return auc_error_bound(is_positive, near, near != far, rows.sample.weights)


def _bound_of(ask: Asker, review: Review, model: str) -> float | None:
    score = _score_column(review, model)
    return None if score is None else ask(_bound(review.one_class(model), score))


def _model_json(ask: Asker, review: Review, model: str) -> Json:
    if not review.data.traits.has_threshold:
        return {}
    return {"auc_error_bound": _bound_of(ask, review, model)}


def _cautions(ask: Asker, review: Review) -> list[str]:
    bounds = {model: _bound_of(ask, review, model) for model in review.data.names}
    return [
        f"The scores of '{model}' are in bins. Its AUC is within {number(bound)} of that of the "
        "rows themselves. Counts at a threshold are exact at the start of a bin; other figures "
        "of the scores are approximate."
        for model, bound in bounds.items()
        if bound
    ]


BINNED_SCORES = Topic(model_json=_model_json, cautions=_cautions)
