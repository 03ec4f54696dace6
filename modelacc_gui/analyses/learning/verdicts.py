"""What a learning curve shows, in words."""

import numpy as np

from modelacc_gui.data.tables.curves import Curves
from modelacc_gui.metrics.arrays import ratio
from modelacc_gui.metrics.compare.occam import small_gap
from modelacc_gui.metrics.diagnosis.learning import gain_per_doubling, has_turned, late_change
from modelacc_gui.metrics.uncertainty.influence import StandardError
from modelacc_gui.views.formatting import amount, number

_MOSTLY_VARIANCE = 0.5
_MOSTLY_BIAS = 0.2
"""The share of the test error that the model does not make on its training rows."""


def best_place(curves: Curves) -> int:
    return int(np.argmax(curves.sign * curves.test))


def _small(curves: Curves) -> float:
    return small_gap(float(curves.test[best_place(curves)]), curves.sign > 0)


def _gain(curves: Curves) -> tuple[float, StandardError]:
    by_fold = None if curves.by_fold is None else curves.sign * curves.by_fold
    return gain_per_doubling(curves.sizes, curves.sign * curves.test, curves.se, by_fold)


def more_data_helps(curves: Curves) -> bool | None:
    if curves.is_by_epoch:
        return None
    gain, spread = _gain(curves)
    if np.isnan(spread.error):
        return None
    return gain > spread.reach and gain >= _small(curves)


def overfits(curves: Curves) -> bool | None:
    if not curves.is_by_epoch or curves.may_be_of_training:
        return None
    return has_turned(curves.sizes, curves.sign * curves.test, _small(curves))


def _bias_or_variance(curves: Curves) -> str:
    train = curves.train[-1]
    test = curves.test[-1]
    if np.isnan(train):
        return "Training scores would show whether the error is bias or variance."
    figures = f"it scores {number(train)} on its training rows and {number(test)} on others"
    error = abs(test)
    if curves.sign > 0 and not (train <= 0 and test <= 0):
        error = (1 if curves.test.max() <= 1 else 100) - test
    share = ratio(curves.sign * (train - test), error)
    if share > _MOSTLY_VARIANCE:
        return (
            f"The error is mostly variance or noise: {figures}. That gap is no fault in itself, "
            "so keep a simpler model only if it does better on the others."
        )
    if share > _MOSTLY_BIAS:
        return (
            "The error is part bias (too simple a model) and part variance (too close a fit to "
            f"its training rows): {figures}."
        )
    return (
        f"The error is mostly bias or noise: {figures}. Try a more flexible model, or better "
        "features."
    )


def size_verdict(curves: Curves) -> tuple[str, str]:
    gain, spread = _gain(curves)
    helps = more_data_helps(curves)
    answer = "It is not clear that more data would help."
    if helps is None:
        answer = "Without the score of each fold, it cannot be said whether more data would help."
    elif helps:
        answer = "More data would help."
    elif gain + spread.reach < _small(curves):
        answer = "More data would hardly help: the curve has levelled off."
    step = (
        f"Over the last sizes, up to {amount(curves.sizes[-1])}, each doubling makes "
        f"{curves.metric} {'better' if gain >= 0 else 'worse'} by {number(abs(gain))}"
    )
    if spread.error > 0:
        step += f", give or take {number(spread.reach)}"
    return answer, f"{step}. {_bias_or_variance(curves)}"


def _after_the_best(curves: Curves) -> str:
    best = best_place(curves)
    if curves.has_diverged:
        return "The run diverged later: stop there, or lower the learning rate."
    if curves.may_be_of_training:
        return (
            f"Nothing says that {curves.metric} is of held-out rows. Only those can show "
            "overfitting, and when to stop."
        )
    if overfits(curves):
        worse = f"After that it gets worse, to {number(curves.test[-1])}"
        training_gain = curves.sign * (curves.train[-1] - curves.train[best])
        if training_gain > 0:
            return (
                f"{worse}, while the training score gets better. That is overfitting (variance): "
                "stop there, or regularise."
            )
        if training_gain < 0:
            return f"{worse}, as does the training score: stop there, or lower the learning rate."
        return f"{worse}: stop there."
    merit = curves.sign * curves.test
    is_steady_to_the_end = (np.diff(merit) > 0).all() and merit[-1] - merit[-2] > _small(curves)
    is_near_the_end = 4 * (len(merit) - 1 - best) < len(merit)
    is_gaining = is_near_the_end and late_change(curves.sizes, merit) > _small(curves)
    if is_steady_to_the_end or is_gaining:
        return "It was still improving at the end: train for longer."
    if merit[best] - merit[-1] > _small(curves):
        return f"It ends at {number(curves.test[-1])}, but that could be chance."
    return "It has levelled off: stop there."


def epoch_verdict(curves: Curves) -> tuple[str, str]:
    best = best_place(curves)
    answer = (
        f"The best {curves.roles.size} is {amount(curves.sizes[best])}, with {curves.metric} "
        f"{number(curves.test[best])}."
    )
    return answer, _after_the_best(curves)
