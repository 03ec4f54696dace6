"""The evidence that a truth of whole numbers holds quantities, and not the codes of classes."""

from collections.abc import Iterator, Sequence

import numpy as np

from modelacc_gui.data import conventions as names
from modelacc_gui.data.column_profile import Profile
from modelacc_gui.data.guess.agreement import holds_labels, is_on_scale
from modelacc_gui.data.guess.class_columns import by_position, sums_to_one, whole_models
from modelacc_gui.data.guess.evidence import Evidence, total
from modelacc_gui.data.guess.models import regressors
from modelacc_gui.data.profile import MANY_CLASSES, Columns, correlation
from modelacc_gui.data.roles import Output, Roles

_NEAR_MISSES = 0.5
"""Wrong classes are anywhere. Wrong quantities correlate with the truth by more than this."""
_SELDOM_EXACT = 0.5
_HINT = 1.0
_PROOF = 10.0


def holds_quantities(roles: Roles, columns: Columns, outputs: Sequence[Output]) -> bool:
    truth = columns.all[roles.truth or ""]
    if roles.task is not None or roles.positive is not None or not truth.is_numeric:
        return False
    if truth.is_fractional:
        return True
    if len(truth.labels) == 1 and truth.finite.max(initial=0) > 1:
        return _has_estimates(columns, truth, outputs)
    if len(truth.labels) <= 2:
        return truth.is_distinct and bool(truth.finite.max(initial=0) > MANY_CLASSES)
    is_many = len(truth.labels) > MANY_CLASSES
    if roles.cutoff or (is_many and truth.is_distinct and not _has_lists(columns)):
        return True
    if _has_class_scores(columns, truth, outputs):
        return False
    named = [output.name for output in outputs]
    named = named or [model.columns[0] for model in regressors(columns, truth).models]
    return total(_evidence(truth, [columns.all[name] for name in named])) > 0


def _has_estimates(columns: Columns, truth: Profile, outputs: Sequence[Output]) -> bool:
    """A truth that never varies shows nothing, so only its outputs can."""
    named = [output.name for output in outputs if output.kind == "prediction"]
    if not outputs:
        named = [name for name in columns.numeric() if names.says(name, names.PREDICTION_WORDS)]
    scores = names.PROBABILITY_WORDS | {"score", "logit"}
    said = [columns.all[name] for name in named if not names.says(name, scores)]
    return any(each.is_fractional and not each.is_probability for each in said)


def _evidence(truth: Profile, outputs: Sequence[Profile]) -> Iterator[Evidence]:
    def for_quantities(weight: float, why: str) -> Evidence:
        return Evidence(column=truth.name, role="quantities", weight=weight, why=why)

    is_many = len(truth.labels) > MANY_CLASSES
    if is_many:
        yield for_quantities(_HINT, "it has many values")
    else:
        # Beside the codes of a few classes, a confidence is on their scale by chance.
        outputs = [output for output in outputs if not output.is_probability]
    if not outputs:
        return
    if 2 * sum(_is_an_estimate(output, truth) for output in outputs) > len(outputs):
        yield for_quantities(_PROOF, "the outputs lie between its values")
    elif not is_many or np.mean(outputs[0].numbers == truth.numbers) >= _SELDOM_EXACT:
        yield for_quantities(-_PROOF, "the outputs hit its values")
    elif truth.finite.min() >= -1 and not misses_are_near(outputs[0], truth):
        yield for_quantities(-_PROOF, "it could number classes, and the misses are anywhere")


def _is_an_estimate(output: Profile, truth: Profile) -> bool:
    if output.is_fractional or names.says(output.name, {"forecast"}):
        return True
    return is_on_scale(output, truth) and not holds_labels(output, truth.labels)


def _has_lists(columns: Columns) -> bool:
    return bool(columns.table.arrays) or any(each.vectors is not None for each in columns.values())


def _has_class_scores(columns: Columns, truth: Profile, outputs: Sequence[Output]) -> bool:
    if not outputs:
        return bool(whole_models(columns, truth, truth.labels))
    if any(by_position(output.name, columns) for output in outputs):
        return True
    scores = [output.name for output in outputs if output.kind == "score"]
    return sums_to_one(columns, scores)


def misses_are_near(output: Profile, truth: Profile) -> bool:
    wrong = np.where(output.numbers == truth.numbers, np.nan, output.numbers)
    return correlation(wrong, truth.numbers) > _NEAR_MISSES
