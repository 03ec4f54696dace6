"""Seeded folds for cross-fitting."""

from itertools import permutations

import numpy as np

from modelacc_gui.metrics.arrays import Bools, Ints

FOLDS = 5


def _dealt(size: int, random: np.random.Generator) -> Ints:
    """Dealt like cards, each round in a new order, so that no fold is more than one ahead."""
    orders = np.array(list(permutations(range(FOLDS))), np.int8)
    rounds = random.integers(len(orders), size=-(-size // FOLDS))
    return np.asarray(orders[rounds].ravel()[:size])


def folds_of_groups(groups: Ints, seed: int) -> Ints:
    """Each row's fold, with every group whole. The groups' codes run from 0, with no gap."""
    order = np.random.default_rng(seed).permutation(int(groups.max()) + 1)
    return np.asarray((order % FOLDS).astype(np.int8)[groups])


def folds_of_rows(size: int, seed: int, is_positive: Bools | None = None) -> Ints:
    """Each row's fold. With `is_positive`, the folds share out each class evenly."""
    random = np.random.default_rng(seed)
    if is_positive is None:
        return _dealt(size, random)
    positives = np.count_nonzero(is_positive)
    folds = np.empty(size, np.int8)
    folds[is_positive] = _dealt(int(positives), random)
    folds[~is_positive] = _dealt(size - int(positives), random)
    return folds
