"""Whether labels disagree with a model more than its own doubt explains.

A label is taken to be right with chance 1 − ε, and otherwise any other class (Bootkrajang and
Kabán 2012). The probabilities are first given a temperature and an offset for each class, so that
a model that is merely too sure, or too fond of a class, accuses nobody.
"""

import math

import numpy as np

from modelacc_gui.metrics.arrays import Bools, Floats, Ints, dot
from modelacc_gui.metrics.multiclass.class_rates import ClassColumns

_MOST_CELLS = 400_000
_LEAST_PROBABILITY = 1e-12
_SURE_LOG_RATIO = 2.7
"""Of the likelihoods with and without noise: a test at 1% of a rate that cannot be below 0."""
_NO_NOISE = -25.0
_STARTING_NOISE = -3.0
"""As log odds."""
_OFFSET_PENALTY = 0.05
_MOST_SHARPENING = 20.0
_LONE_ROW_LEVEL = 0.01


def _logs(columns: ClassColumns, rows: Ints) -> Floats:
    """Stored class by class, so that sums over a few classes run along whole columns."""
    stacked = np.stack([column[rows] for column in columns]).T
    return np.asarray(np.log(np.maximum(stacked, _LEAST_PROBABILITY)))


def _chances(logs: Floats, fit: Floats) -> Floats:
    """The chance of each given label under a model of noise.

    `fit` holds the log odds of noise, the inverse temperature, and the offsets.
    """
    # A softmax in place, since the fit asks for it a hundred times.
    chances = fit[1] * logs
    chances += fit[2:]
    chances -= chances.max(axis=1, keepdims=True)
    np.exp(chances, out=chances)
    chances /= chances.sum(axis=1, keepdims=True)
    return np.asarray(chances)


def _right_and_wrong(own: Floats, classes: int, fit: Floats) -> tuple[Floats, Floats]:
    """The chance of each label by way of being right, and by way of being wrong."""
    noise = 1 / (1 + math.exp(-fit[0]))
    return (1 - noise) * own, noise * (1 - own) / (classes - 1)


def _misfit(fit: Floats, logs: Floats, given: Ints, weights: Floats) -> tuple[float, Floats]:
    """The penalised negative log likelihood, and its gradient."""
    places = given.astype(np.intp) * len(given) + np.arange(len(given))
    classes = logs.shape[1]
    noise = 1 / (1 + math.exp(-fit[0]))
    chances = _chances(logs, fit)
    own = chances.T.take(places)
    right, wrong = _right_and_wrong(own, classes, fit)
    likelihood = right + wrong
    pull = weights * (right - own * noise / (classes - 1)) / likelihood
    by_logit = np.asfortranarray(chances * pull[:, None])
    by_logit.T.ravel()[places] -= pull
    by_noise = dot(weights, noise - wrong / likelihood)
    by_offset = by_logit.sum(axis=0) + 2 * _OFFSET_PENALTY * fit[2:]
    value = _OFFSET_PENALTY * dot(fit[2:], fit[2:]) - dot(weights, np.log(likelihood))
    return value, np.concatenate([[by_noise, (by_logit * logs).sum()], by_offset])


def _fitted(logs: Floats, given: Ints, weights: Floats, has_noise: bool) -> tuple[float, Floats]:
    from scipy.optimize import minimize

    start = np.zeros(2 + logs.shape[1])
    start[:2] = _STARTING_NOISE if has_noise else _NO_NOISE, 1
    bounds: list[tuple[float | None, float | None]] = [(None, None)] * len(start)
    bounds[:2] = (_NO_NOISE, 0 if has_noise else _NO_NOISE), (0, _MOST_SHARPENING)
    arguments = (logs, given, weights)
    found = minimize(_misfit, start, arguments, method="L-BFGS-B", jac=True, bounds=bounds)
    return float(found.fun), np.asarray(found.x)


def are_probably_wrong(
    given: Ints, columns: ClassColumns, counts: Floats | None, disputed: Ints
) -> Bools:
    """Judge the disputed labels.

    For each disputed row, whether its label is more likely wrong than right. Unless the labels as a
    whole show noise, only one that no file this large should hold is.
    """
    if not len(disputed):
        return np.zeros(0, bool)
    most_rows = _MOST_CELLS // len(columns)
    if len(given) > most_rows:
        some = np.random.default_rng(0).choice(len(given), most_rows, replace=False)
    else:
        some = np.arange(len(given))
    weights = np.broadcast_to(1.0, len(given)) if counts is None else counts
    arguments = (_logs(columns, some), given[some], weights[some])
    clean_misfit, clean = _fitted(*arguments, has_noise=False)
    noisy_misfit, noisy = _fitted(*arguments, has_noise=True)
    has_noise = clean_misfit - noisy_misfit > _SURE_LOG_RATIO
    chances = _chances(_logs(columns, disputed), noisy if has_noise else clean)
    own = chances[np.arange(len(disputed)), given[disputed]]
    if not has_noise:
        return np.asarray(own < _LONE_ROW_LEVEL / weights.sum())
    right, wrong = _right_and_wrong(own, len(columns), noisy)
    return np.asarray(wrong > right)
