"""The current decision rule as SQL or Python, at full precision."""

import math

import numpy as np

from modelacc_gui.data.tables.classes import find_class
from modelacc_gui.errors import Unavailable
from modelacc_gui.review.one_class import binary_columns, labels_only
from modelacc_gui.review.questions import Asker
from modelacc_gui.review.review import Review
from modelacc_gui.review.thresholds import threshold_of


def _raw_cut(ask: Asker, review: Review) -> tuple[str, str, float]:
    """The file's own column, and the comparison on it that flags exactly the same rows."""
    data, judged = review.data, review.one_class(review.model)
    if not judged.has_scores:
        raise Unavailable(f"{labels_only(review.model)}.")
    place = data.names.index(review.model)
    roles, model = data.roles.models[place], data.models[place]
    if roles.score_is_of_prediction:
        raise Unavailable(
            f"'{roles.score}' is the confidence in the predicted label, so no single "
            f"comparison on it "
            f"gives this rule. Export the probability of '{review.positive}' instead."
        )
    threshold, raw, column = (
        threshold_of(ask, review, review.model).value,
        model.values,
        roles.score,
    )
    is_reversed = judged.transform == "reverse"
    if raw is None:
        code = data.classes.index(review.positive)
        if model.class_scores[code] is None:
            code, is_reversed = 1 - code, not is_reversed
        raw = model.class_scores[code]
        column = next(
            c
            for label, c in roles.class_scores
            if find_class(label, data.classes) == data.classes[code]
        )
    scores = ask(binary_columns(judged.on(data)))[1]
    if scores is not raw:
        flagged = np.asarray(raw)[scores >= threshold]
        threshold = float(
            flagged.max(initial=-math.inf) if is_reversed else flagged.min(initial=math.inf)
        )
    return column or "", "<=" if is_reversed else ">=", threshold


def _sql_text(text: str, quote: str) -> str:
    return quote + text.replace(quote, 2 * quote) + quote


def decision_rule(ask: Asker, review: Review, language: str) -> str:
    column, relation, threshold = _raw_cut(ask, review)
    if language == "python":
        value = repr(threshold) if math.isfinite(threshold) else f"float('{threshold}')"
        return f"{review.positive!r} if row[{column!r}] {relation} {value} else {review.negative!r}"
    value = (
        repr(threshold)
        if math.isfinite(threshold)
        else f"{'-' * (threshold < 0)}1.7976931348623157e308"
    )
    name, yes, no = (
        _sql_text(column, '"'),
        _sql_text(review.positive, "'"),
        _sql_text(review.negative, "'"),
    )
    # A missing score gives NULL, just as its row is left out of the review.
    return f"CASE WHEN {name} {relation} {value} THEN {yes} WHEN {name} IS NOT NULL THEN {no} END"
