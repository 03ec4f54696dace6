"""How often a test gives no answer, and its figures if all those rows were right, or wrong."""

import numpy as np

from modelacc_gui.metrics.arrays import Bools
from modelacc_gui.metrics.sample import Sample
from modelacc_gui.metrics.uncertainty.estimate import Estimate, Scores, undefined
from modelacc_gui.metrics.uncertainty.proportion import Proportion
from modelacc_gui.review.questions.asking import Asker, question
from modelacc_gui.review.questions.filtering import restricted
from modelacc_gui.review.scores.abstaining import is_abstaining
from modelacc_gui.review.state.review import Review, Scope
from modelacc_gui.views.plain_data import Json, plain_figures


def _share(is_hit: Bools, is_trial: Bools, sample: Sample) -> Estimate:
    rows = np.flatnonzero(is_trial)
    part = sample.take(rows)
    if not part.total:
        return undefined("there are no such rows")
    return Proportion.of_weighted(is_hit[rows], part).estimate()


@question("Counting the indeterminate results", quick=True)
def _cases(ask: Asker, scope: Scope, model: str, positive: str) -> dict[str, Scores]:
    rows = restricted(ask, scope)
    labels = rows.labels_of(model)
    is_answered = labels >= 0
    is_right = labels == rows.codes
    is_positive = rows.codes == rows.classes.index(positive)

    def rates(is_hit: Bools) -> Scores:
        return {
            "recall": _share(is_hit, is_positive, rows.sample),
            "specificity": _share(is_hit, ~is_positive, rows.sample),
        }

    return {
        "answers": {
            "coverage": Proportion.of_weighted(is_answered, rows.sample).estimate(),
            "accuracy": _share(is_right, is_answered, rows.sample),
        },
        "best_case": rates(is_right | ~is_answered),
        "worst_case": rates(is_right),
    }


def abstention_cases(ask: Asker, review: Review, model: str) -> dict[str, Scores]:
    """Over the rows in view, with those that had no answer. Empty if the file has none."""
    everyone = review.data.with_abstentions
    if everyone is None or model not in everyone.names or everyone.model(model).labels is None:
        return {}
    scope = Scope(everyone, review.scope.filters, review.scope.parts)
    return ask(_cases(scope, model, review.positive))


def abstentions_json(ask: Asker, review: Review, model: str) -> Json:
    cases = abstention_cases(ask, review, model)
    if not cases or is_abstaining(review):
        return {}
    return {
        "abstain": {
            "threshold": None,
            **plain_figures(cases["answers"]),
            "assured": False,
            "shortfall": None,
            "best_case": plain_figures(cases["best_case"]),
            "worst_case": plain_figures(cases["worst_case"]),
        }
    }
