"""Synthetic models, and the findings and panels that they give."""

import numpy as np
from reviews import reviewing
from scipy.special import expit

from modelacc_gui.analyses.workspaces import checks_of
from modelacc_gui.review.questions.asking import Asker

FIRST_DAY = np.datetime64("2023-01-01")


def checkup(columns, **options):
    """The options are the keywords of `evaluate_table`."""
    return checks_of(Asker(), reviewing(columns, **options), is_thorough=False)


def found(kind, columns, **options):
    return [each for each in checkup(columns, **options).findings if each.kind == kind]


def shown(analysis, columns, **options):
    return analysis.show(Asker(), reviewing(columns, **options))


def times(trial, runs):
    """In how many of so many seeded files something happens."""
    return sum(bool(trial(np.random.default_rng([7, seed]))) for seed in range(runs))


def drawn(random, chances):
    return (random.random(len(chances)) < chances).astype(int)


def classifier(random, rows=1000, spread=1.5):
    """Sound probabilities of a class that is about a third of the rows."""
    score = expit(random.normal(-1, spread, rows))
    return {"y_true": drawn(random, score), "score": score}


def dates_in(random, month):
    first = (FIRST_DAY.astype("datetime64[M]") + month).astype("datetime64[D]")
    return first + random.integers(0, 28, len(month))


def lasting(random, size, memory):
    """Standard normal noise in which each step has this correlation with the last."""
    noise = random.normal(size=size)
    for step in range(1, size):
        noise[step] = memory * noise[step - 1] + (1 - memory**2) ** 0.5 * noise[step]
    return noise
