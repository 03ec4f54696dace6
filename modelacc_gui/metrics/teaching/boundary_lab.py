"""The lab with two classes: nearest neighbours in a plane, against the best possible boundary.

A point is positive if its height, plus noise, lies above the true function. That function is
therefore the Bayes boundary, and the chance of each class is known everywhere.
"""

import numpy as np
from msgspec import Struct

from modelacc_gui.errors import Progress, ignore_progress
from modelacc_gui.metrics.arrays import Bools, Floats
from modelacc_gui.metrics.compare.occam import Candidate, Razor, one_standard_error
from modelacc_gui.metrics.teaching.lab import ROUNDS, TRUE_FUNCTIONS

HEIGHT = 2.0
_MAP_POINTS = 70
_TEST_POINTS = 20
"""Along each side."""


class Classified(Struct, frozen=True, eq=False):
    levels: Floats
    """Numbers of neighbours, from least to most flexible."""
    terms: dict[str, Floats]
    razor: Razor
    points: Floats
    classes: Bools
    """Of the first training set."""
    votes: Floats
    """Levels by rounds by rows by columns: the share of positive neighbours all over the plane."""


def _lattice(side: int) -> Floats:
    """The middle of each cell of a grid on the unit square."""
    steps = (np.arange(side) + 0.5) / side
    return np.column_stack([axis.ravel() for axis in np.meshgrid(steps, steps)])


def in_own_units(points: Floats) -> tuple[Floats, Floats]:
    return points[..., 0], HEIGHT * (2 * points[..., 1] - 1)


def _chance(points: Floats, function: str, noise: float) -> Floats:
    from scipy.special import ndtr

    x, y = in_own_units(points)
    return np.asarray(ndtr((y - TRUE_FUNCTIONS[function](x)) / max(noise, 1e-9)))


def _votes(points: Floats, classes: Bools, at: Floats, counts: Floats) -> Floats:
    distances = np.hypot(at[:, :1] - points[:, 0], at[:, 1:] - points[:, 1])
    positives = np.cumsum(classes[np.argsort(distances, axis=1)], axis=1)
    return np.asarray((positives[:, counts.astype(int) - 1] / counts).T)


def neighbour_counts(size: int) -> Floats:
    """Odd, so that no vote is tied."""
    return np.unique(np.geomspace(1, 0.9 * size, 24) // 2 * 2 + 1)[::-1]


def classify(
    function: str,
    noise: float,
    size: int,
    seed: int,
    levels: Floats,
    mapped: int,
    progress: Progress = ignore_progress,
) -> Classified:
    """Fit nearest neighbours to many synthetic training sets.

    `mapped` is how many of the training sets get a map of their votes.
    """
    random = np.random.default_rng(seed)
    points = random.random((ROUNDS, size, 2))
    classes = random.random((ROUNDS, size)) < _chance(points, function, noise)
    tested = _lattice(_TEST_POINTS)
    chance = _chance(tested, function, noise)
    errors = np.empty((len(levels), ROUNDS))
    training = np.empty_like(errors)
    for n in range(ROUNDS):
        progress(n / ROUNDS)
        says_positive = _votes(points[n], classes[n], tested, levels) > 0.5
        errors[:, n] = np.where(says_positive, 1 - chance, chance).mean(axis=1)
        training[:, n] = (
            (_votes(points[n], classes[n], points[n], levels) > 0.5) != classes[n]
        ).mean(axis=1)
    votes = np.empty((len(levels), mapped, _MAP_POINTS**2))
    for n in range(mapped):
        votes[:, n] = _votes(points[n], classes[n], _lattice(_MAP_POINTS), levels)
    candidates = [Candidate.from_folds(level, own) for level, own in enumerate(errors)]
    bayes = np.full(len(levels), np.minimum(chance, 1 - chance).mean())
    return Classified(
        levels=levels,
        terms={"loss": errors.mean(axis=1), "training": training.mean(axis=1), "noise": bayes},
        razor=one_standard_error(candidates, higher_is_better=False),
        points=points[0],
        classes=classes[0],
        votes=votes.reshape(len(levels), mapped, _MAP_POINTS, _MAP_POINTS),
    )


def boundary(votes: Floats) -> tuple[Floats, Floats]:
    """The starts and ends of the edges between cells of the map that are classed differently."""
    is_positive = votes > 0.5
    rows, columns = np.nonzero(is_positive[:, 1:] != is_positive[:, :-1])
    upright = np.column_stack([columns + 1, rows])
    rows, columns = np.nonzero(is_positive[1:] != is_positive[:-1])
    level = np.column_stack([columns, rows + 1])
    starts = np.concatenate([upright, level])
    ends = np.concatenate([upright + np.array([0, 1]), level + np.array([1, 0])])
    return starts / len(votes), ends / len(votes)
