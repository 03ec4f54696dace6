"""The No Free Lunch theorem (Wolpert 1996), shown by counting every target on three bits."""

from collections.abc import Callable
from fractions import Fraction
from itertools import combinations, product

BITS = 3
POINTS = range(2**BITS)
Target = tuple[int, ...]
"""The label of each point."""
Learner = Callable[[dict[int, int], int], int]
"""Labels a new point, given the labels of the training points."""


def _vote(labels: list[int]) -> int:
    return int(2 * sum(labels) > len(labels))


def _nearest(seen: dict[int, int], point: int) -> int:
    closest = min((known ^ point).bit_count() for known in seen)
    return _vote([label for known, label in seen.items() if (known ^ point).bit_count() == closest])


def _parities(masks: list[int]) -> list[Target]:
    return [tuple((p & m).bit_count() % 2 ^ flip for p in POINTS) for m in masks for flip in (0, 1)]


def _best_fit(rules: list[Target]) -> Learner:
    def learn(seen: dict[int, int], point: int) -> int:
        return max(rules, key=lambda rule: sum(rule[p] == label for p, label in seen.items()))[
            point
        ]

    return learn


_ALL = list(product((0, 1), repeat=len(POINTS)))
_ONE_INPUT = _parities([1 << bit for bit in range(BITS)])
_PARITY = _parities([mask for mask in POINTS if mask.bit_count() > 1])

TARGET_FAMILIES: dict[str, list[Target]] = {
    "all": _ALL,
    "one-input": _ONE_INPUT,
    "mostly-constant": [target for target in _ALL if sum(target) in (0, 1, 7, 8)],
    "parity": _PARITY,
    "balanced": [target for target in _ALL if sum(target) == 4],
}
LEARNERS: dict[str, Learner] = {
    "Majority label": lambda seen, _: _vote(list(seen.values())),
    "Minority label": lambda seen, _: 1 - _vote(list(seen.values())),
    "Nearest neighbour": _nearest,
    "Best single input": _best_fit(_ONE_INPUT),
    "Best parity rule": _best_fit(_PARITY),
}


def off_training_accuracy(learner: Learner, targets: list[Target], size: int) -> Fraction:
    """Accuracy on unseen points, over every target and every training set of this size."""
    right = asked = 0
    for training in combinations(POINTS, size):
        unseen = [point for point in POINTS if point not in training]
        guesses: dict[Target, list[int]] = {}
        for target in targets:
            labels = tuple(target[point] for point in training)
            if labels not in guesses:
                seen = dict(zip(training, labels, strict=True))
                guesses[labels] = [learner(seen, point) for point in unseen]
            right += sum(g == target[p] for g, p in zip(guesses[labels], unseen, strict=True))
            asked += len(unseen)
    return Fraction(right, asked)
