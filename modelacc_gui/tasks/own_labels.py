"""Whether a model's own predicted labels are those that its scores give at the usual threshold."""

import numpy as np

from modelacc_gui.data.labels import polarity, to_labels
from modelacc_gui.data.tables.classes import find_class
from modelacc_gui.errors import Caution, Remedy
from modelacc_gui.review.questions.asking import Asker, question
from modelacc_gui.review.scores.one_class import binary_columns
from modelacc_gui.review.state.records import ThresholdChoice
from modelacc_gui.review.state.review import ModelOnRows, Review
from modelacc_gui.views.formatting import exact
from modelacc_gui.wording import counted, digits

_ROUNDING_SHARE = 0.001
"""Labels that differ in fewer rows than this were probably made before the scores were rounded."""


@question("Checking the file's own labels", quick=True)
def _disagreement(ask: Asker, judged: ModelOnRows, column: str) -> tuple[int, float | None]:
    """Count the rows whose labels and scores differ at 0.5, and find any threshold that gives the
    labels.
    """
    data = judged.scope.data
    _, scores = ask(binary_columns(judged))
    labels = to_labels(data.column(column))
    renames = dict(data.roles.label_map)
    own = [renames.get(label, label) for label in labels.names]
    side_of = {label: find_class(label, data.classes) for label in own}
    if None in side_of.values() and all(
        polarity(each) is not None for each in (*own, *data.classes)
    ):
        side_of = {
            label: next(c for c in data.classes if polarity(c) == polarity(label)) for label in own
        }
    is_flagged = np.array([*(side_of[label] == judged.positive for label in own), False])[
        labels.codes
    ]
    is_passed = np.array(
        [*(side_of[label] not in (None, judged.positive) for label in own), False]
    )[labels.codes]
    differing = np.count_nonzero(is_flagged & (scores < 0.5)) + np.count_nonzero(
        is_passed & (scores > 0.5)
    )
    if (
        not is_flagged.any()
        or not is_passed.any()
        or scores[is_passed].max() > scores[is_flagged].min()
    ):
        return int(differing), None
    return int(differing), float(scores[is_flagged].min())


def own_label_cautions(ask: Asker, review: Review, model: str) -> list[Caution]:
    data = review.data
    columns = data.roles.models[data.names.index(model)]
    judged = review.one_class(model).on(data)
    is_unset = review.choice_of(model) == ThresholdChoice(model, review.positive)
    if (
        not columns.prediction
        or columns.score_is_of_prediction
        or not is_unset
        or review.reading_of(model).is_reversed
        or review.reading_of(model).scale == "logit"
    ):
        return []
    differing, implied = ask(_disagreement(judged, columns.prediction))
    if differing <= _ROUNDING_SHARE * len(data):
        return []
    cause = (
        f"The labels in '{columns.prediction}' differ from '{model}' at 0.5 in "
        f"{counted(differing, 'row')}."
    )
    if implied is None:
        return [Caution(f"{cause} No threshold gives them, and the figures follow the score.")]
    action = review.with_choices(ThresholdChoice.at(model, review.positive, implied))
    remedy = Remedy(
        f"To use it, give {{threshold={exact(implied)}}}.", "Use That Threshold", action
    )
    return [Caution(f"{cause} They imply a threshold of {digits(implied)}.", remedy)]
