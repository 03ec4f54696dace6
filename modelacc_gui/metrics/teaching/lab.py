"""Seeded experiments that make the bias-variance trade-off visible."""

from collections.abc import Callable

import numpy as np
from msgspec import Struct

from modelacc_gui.errors import Progress, Unavailable, ignore_progress
from modelacc_gui.metrics.arrays import Floats
from modelacc_gui.metrics.compare.occam import Candidate, Razor, one_standard_error
from modelacc_gui.metrics.teaching.bias_variance import decompose_squared
from modelacc_gui.metrics.teaching.smoothers import Family, fit_polynomials
from modelacc_gui.records import replace

ROUNDS = 50
TEST_POINTS = 150
DUEL_POINTS = 8
FEWEST_ROWS = 30
_ABOUT_RIGHT = 0.1
"""The most by which a good level's error exceeds the least, as a share of it."""

TRUE_FUNCTIONS: dict[str, Callable[[Floats], Floats]] = {
    "near-linear": lambda x: 2 * x - 1 + 0.04 * np.sin(2 * np.pi * x),
    "curved": lambda x: np.sin(1.6 * np.pi * x) + 0.5 * x,
    "wiggly": lambda x: np.sin(7 * np.pi * x) + 0.8 * x - 0.4,
}


class Samples(Struct, frozen=True, eq=False):
    """Training sets (rounds by size) and test points, with x in its own units."""

    train_x: Floats
    train_y: Floats
    test_x: Floats
    test_y: Floats
    true_value: Floats | None


class Experiment(Struct, frozen=True, eq=False):
    samples: Samples
    levels: Floats
    fits: Floats
    """Levels by rounds by test points."""
    terms: dict[str, Floats]
    """Each term at each level, with the training error as "training"."""
    razor: Razor
    """Its complexities are indexes into `levels`."""
    first_fit: Floats
    """Levels by the first training set's points."""


def simulate(function: str, noise: float, size: int, seed: int) -> Samples:
    """Evenly spaced x, with fresh noise in every training and test set."""
    random = np.random.default_rng(seed)
    truth = TRUE_FUNCTIONS[function]
    train_x = np.tile(np.linspace(0, 1, size), (ROUNDS, 1))
    test_x = np.linspace(0, 1, TEST_POINTS)
    train_y = truth(train_x) + noise * random.normal(size=train_x.shape)
    test_y = truth(test_x) + noise * random.normal(size=(ROUNDS, TEST_POINTS))
    return Samples(train_x, train_y, test_x, test_y, truth(test_x))


def resample_columns(x: Floats, y: Floats, size: int, seed: int) -> Samples:
    """Hold some rows out for testing, and draw the training sets from the rest."""
    usable = np.flatnonzero(np.isfinite(x) & np.isfinite(y))
    if len(usable) < FEWEST_ROWS or np.ptp(x[usable]) == 0:
        raise Unavailable(f"The lab needs {FEWEST_ROWS} rows with both numbers, and x must vary.")
    random = np.random.default_rng(seed)
    held = random.choice(len(usable), min(TEST_POINTS, len(usable) // 3), replace=False)
    train = random.choice(np.delete(usable, held), (ROUNDS, size))
    test = usable[held][np.argsort(x[usable[held]])]
    return Samples(x[train], y[train], x[test], np.tile(y[test], (ROUNDS, 1)), None)


def razor_of(candidates: list[Candidate]) -> Razor:
    """A few wild fits can make a standard error so large that any level would be about right."""
    capped = [replace(each, se=min(each.se, _ABOUT_RIGHT * each.mean)) for each in candidates]
    return one_standard_error(capped, higher_is_better=False)


def run_experiment(
    samples: Samples,
    family: Family,
    progress: Progress = ignore_progress,
    levels: Floats | None = None,
) -> Experiment:
    if levels is None:
        levels = family.levels(samples.train_x.shape[1])
    tested = len(samples.test_x)
    every_x = np.append(samples.train_x, samples.test_x)
    low = every_x.min()
    width = np.ptp(every_x) or 1.0
    rounds = []
    for done, (x, y) in enumerate(zip(samples.train_x, samples.train_y, strict=True)):
        progress(done / ROUNDS)
        at = (np.append(samples.test_x, x) - low) / width
        rounds.append(family.fit(at[tested:], y, at, levels))
    fitted = np.stack(rounds, axis=1)
    fits = fitted[..., :tested]
    parts = [decompose_squared(f, samples.test_y, samples.true_value, 0).per_point for f in fits]
    terms = {key: np.array([part[key].mean() for part in parts]) for key in parts[0]}
    terms["training"] = ((fitted[..., tested:] - samples.train_y) ** 2).mean(axis=(1, 2))
    by_round = ((fits - samples.test_y) ** 2).mean(axis=2)
    candidates = [Candidate.from_folds(level, errors) for level, errors in enumerate(by_round)]
    return Experiment(
        samples=samples,
        levels=levels,
        fits=fits,
        terms=terms,
        razor=razor_of(candidates),
        first_fit=fitted[:, 0, tested:],
    )


class Duel(Struct, frozen=True, eq=False):
    """A simple and a complex polynomial through the same few points, judged on new ones."""

    train_x: Floats
    train_y: Floats
    grid: Floats
    degrees: tuple[int, int]
    curves: Floats
    new_x: Floats
    new_y: Floats
    errors: Floats
    """Each curve's absolute error at each new point."""


def run_duel(function: str, noise: float, new_points: int, seed: int) -> Duel:
    random = np.random.default_rng(seed)
    truth = TRUE_FUNCTIONS[function]
    x = (np.arange(DUEL_POINTS) + random.uniform(0.2, 0.8, DUEL_POINTS)) / DUEL_POINTS
    y = truth(x) + noise * random.normal(size=DUEL_POINTS)
    # One point at a time, so that asking for more keeps those already shown.
    drawn = np.array([(random.random(), random.normal()) for _ in range(new_points)]).reshape(-1, 2)
    new_x = drawn[:, 0]
    new_y = truth(drawn[:, 0]) + noise * drawn[:, 1]
    grid = np.linspace(0, 1, 200)
    degrees = (1 if function == "near-linear" else 3, DUEL_POINTS - 1)
    fits = fit_polynomials(x, y, np.append(grid, new_x), np.array(degrees, float))
    errors = np.abs(fits[:, len(grid) :] - new_y)
    return Duel(
        train_x=x,
        train_y=y,
        grid=grid,
        degrees=degrees,
        curves=fits[:, : len(grid)],
        new_x=new_x,
        new_y=new_y,
        errors=errors,
    )
