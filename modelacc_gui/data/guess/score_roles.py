"""Guessing which column holds the scores."""

import re
from collections.abc import Callable, Iterator, Sequence

import numpy as np

from modelacc_gui.data import conventions as names
from modelacc_gui.data.guess.direction import is_optunas_objective
from modelacc_gui.data.guess.evidence import CLEAR_LEAD, Claim, Evidence, Reading
from modelacc_gui.data.profile import Columns
from modelacc_gui.data.roles import SomeRoles
from modelacc_gui.data.search_names import (
    PARAMETER_PREFIX,
    PLAIN_SCORE,
    TRIAL,
    is_held_out,
    is_known_parameter,
    metric_rank,
    spread_mate,
)
from modelacc_gui.errors import Caution, Remedy, option, use
from modelacc_gui.records import replace
from modelacc_gui.wording import listing

_NAMED_AS_A_SCORE = 4.0
_HELD_OUT = 3.0
_VALIDATED = 2.0
_AIMED_AT = 8.0
_SUMS_UP = 3.0
_NEVER_VARIES = -2.0
_NO_SCORE = -8.0
_MOST_ROWS = 0.95
"""A metric that lacks more rows than another would leave out models or datasets."""
_MEAN_SLACK = 0.01

_PLAIN_VARIANTS = {"macro", "micro", "weighted", "1"}
"""The ways to average, and the 1 of a top-1 accuracy."""
_DEPTH = re.compile(r"@\d+")
_VALIDATION = r"val|valid|validation|dev"
_BESIDE_THE_POINT = r".*\b(train|training|time|latency|seconds|std|sd|se|rank|ci|lower|upper)\b.*"


def is_score_name(name: str) -> bool:
    if PARAMETER_PREFIX.match(name):
        return False
    return names.higher_is_better(name) is not None or names.named(name, PLAIN_SCORE)


def has_plain_means(columns: Columns) -> bool:
    return any(spread_mate(name, columns) for name in columns.matching("mean"))


def _for_score(name: str, columns: Columns) -> Iterator[Evidence]:
    if columns[name].distinct < min(2, len(columns.table)):
        yield Evidence(name, "score", _NEVER_VARIES, "it never varies")
    if _is_mean_of_its_kind(name, columns):
        yield Evidence(name, "score", _SUMS_UP, "it is the mean of the others")
    if _is_an_extreme(name, columns):
        yield Evidence(name, "score", _NO_SCORE, "the mean stands beside it")
    if is_score_name(name):
        yield Evidence(name, "score", _NAMED_AS_A_SCORE, "its name")
    elif names.named(name, "mean") and spread_mate(name, columns):
        yield Evidence(name, "score", _NAMED_AS_A_SCORE, "its deviation stands beside it")
    elif PARAMETER_PREFIX.match(name) or is_known_parameter(name):
        yield Evidence(name, "score", _NO_SCORE, "named as a parameter")
    if is_optunas_objective([name], columns):
        yield Evidence(name, "score", _AIMED_AT, "the search aimed at it")
    if is_held_out(name):
        yield Evidence(name, "score", _HELD_OUT, "measured on held-out rows")
    is_of_validation = is_score_name(name) and names.named(name, rf".*\b({_VALIDATION}|cv)\b.*")
    if is_of_validation or names.named(name, _VALIDATION):
        yield Evidence(name, "score", _VALIDATED, "a test set is not for choosing")
    is_id = names.rank_of(name, names.ID) is not None
    if is_id or names.named(name, f"{_BESIDE_THE_POINT}|(n|num) .*|{TRIAL}|{names.ROUND}|duration"):
        yield Evidence(name, "score", _NO_SCORE, "named for another role")


def _is_an_extreme(name: str, columns: Columns) -> bool:
    """As min_acc is, beside mean_acc."""
    own = names.words(name)
    as_mean = tuple("mean" if word in ("min", "max") else word for word in own)
    return as_mean != own and as_mean in map(names.words, columns)


def _is_mean_of_its_kind(name: str, columns: Columns) -> bool:
    rank = metric_rank(name)
    if rank is None:
        return False
    others = [each for each in columns.numeric() if each != name and metric_rank(each) == rank]
    if len(others) < 2:
        return False
    mean = np.mean([columns[each].numbers for each in others], axis=0)
    slack = _MEAN_SLACK * columns[name].deviation
    return np.allclose(columns[name].numbers, mean, rtol=0, atol=slack, equal_nan=True)


def score_readings(
    columns: Columns,
    read: Callable[[Sequence[str]], Reading[SomeRoles]],
) -> list[Reading[SomeRoles]]:
    """One for each column that could hold the scores. `read` makes the rest of a reading.

    Of several known metrics the usual one is taken, since the page has a picker for the others.
    """
    readings = {}
    for name in columns.numeric():
        claim = Claim("The score", f"'{name}'", option("value", name))
        evidence = tuple(_for_score(name, columns))
        readings[name] = replace(read([name]), evidence=evidence).claiming(claim)
    if not readings:
        return [replace(read([]), doubt=Caution("No column holds scores.", use("{value}")))]
    best = max(reading.score for reading in readings.values())
    close = [name for name, reading in readings.items() if best - reading.score < CLEAR_LEAD]
    most_scores = max(len(columns[name].finite) for name in close)
    full = [name for name in close if len(columns[name].finite) >= _MOST_ROWS * most_scores]
    if len(close) > 1 and (usual := _usual_metric(full)):
        others = listing(name for name in close if name != usual)
        cause = f"The score is '{usual}'. The table also has {others}."
        return [readings[usual].noting(Caution(cause, Remedy("For another, use {value}.")))]
    return list(readings.values())


def _usual_metric(rivals: Sequence[str]) -> str | None:
    """None if one may be a search's own objective, or if two tie."""
    ranks = {name: rank for name in rivals if (rank := metric_rank(name)) is not None}
    others = [name for name in rivals if name not in ranks]
    if any(names.named(name, PLAIN_SCORE) or not is_score_name(name) for name in others):
        return None
    if not ranks:
        return None
    first, *alike = sorted(
        (name for name in ranks if ranks[name] == min(ranks.values())),
        key=lambda name: (len(set(names.words(name)) - _PLAIN_VARIANTS), len(names.words(name))),
    )
    # val_pr_auc is a variant of val_auc.
    own = set(names.words(first)) - _PLAIN_VARIANTS
    is_plainest = all(
        own < set(names.words(name)) or _is_at_another_depth(name, first) for name in alike
    )
    return first if is_plainest else None


def _is_at_another_depth(name: str, other: str) -> bool:
    """As nDCG@10 is, beside nDCG@5. With no @, the numbers may be those of folds or models."""
    return _DEPTH.sub("@", name) == _DEPTH.sub("@", other)
