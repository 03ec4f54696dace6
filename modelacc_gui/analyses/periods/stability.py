"""A model's outputs, counted in the deciles of a reference part."""

from functools import partial

import numpy as np
from msgspec import Struct

from modelacc_gui.analyses.periods.calendar_periods import FollowedRows, Periods
from modelacc_gui.analyses.periods.monitoring import (
    followed_values,
    monitor_of,
    predicted_classes,
    reference_of,
)
from modelacc_gui.analyses.periods.reference import chosen_part, reference_name, reference_scope
from modelacc_gui.metrics.arrays import Floats, Ints, ratio, tally
from modelacc_gui.metrics.diagnosis.drift import decile_edges, stability_index
from modelacc_gui.metrics.sorting import edges_below
from modelacc_gui.review.questions.asking import Asker, question
from modelacc_gui.review.questions.filtering import restricted
from modelacc_gui.review.state.review import Review, Scope
from modelacc_gui.tasks.scoring import rule_of
from modelacc_gui.tasks.task import DecisionRule


class Distributions(Struct, frozen=True, eq=False, kw_only=True):
    """How many rows each bin holds, in a reference and in each period."""

    edges: Floats
    """The top of each bin but the last."""
    classes: tuple[str, ...]
    """For a model that gives only labels, each class is a bin instead."""
    reference: Floats
    bins: Floats
    """Periods by bins."""

    @property
    def psi(self) -> list[float]:
        return [stability_index(self.reference, own) for own in self.bins]


@question("Taking the rows as one period", quick=True)
def as_one_period(ask: Asker, scope: Scope) -> Periods:
    rows = restricted(ask, scope)
    return Periods(
        scope=scope,
        followed=FollowedRows((rows,)),
        names=("the judged rows",),
        codes=np.zeros(len(rows), np.int16),
    )


def counted_in(periods: Periods, codes: Ints, size: int) -> Floats:
    """Periods by codes, as rows whatever the weights' scale."""
    shape = (len(periods.names) + 1, size)
    joint = periods.codes * np.int64(size) + codes
    weights = tally(joint, shape[0] * size, periods.followed.sample.weights).reshape(shape)[:-1]
    return np.asarray(
        weights * np.nan_to_num(ratio(periods.by_period(), weights.sum(axis=1)))[:, None]
    )


@question("Measuring stability")
def against_reference(
    ask: Asker, periods: Periods, rule: DecisionRule, reference: Scope
) -> Distributions:
    earlier = ask(as_one_period(reference))
    before = followed_values(ask, rule, earlier.followed.judged)
    after = periods.followed.gathered(partial(followed_values, ask, rule))
    classes = predicted_classes(rule)
    edges = np.arange(len(classes) - 1, dtype=np.float64)
    if not classes:
        weights = earlier.followed.sample.weights
        edges = decile_edges(before, weights, np.concatenate([before, after]))
    return Distributions(
        edges=edges,
        classes=classes,
        reference=counted_in(earlier, edges_below(before, edges), len(edges) + 1)[0],
        bins=counted_in(periods, edges_below(after, edges), len(edges) + 1),
    )


def is_against_part(review: Review, by_default: bool) -> bool:
    """With `by_default`, the training part stands in where no reference was chosen at all."""
    if chosen_part(review) is None and (not by_default or review.settings.time.reference):
        return False
    return reference_scope(review) is not None


def distributions_of(
    ask: Asker, review: Review, periods: Periods, model: str, by_default: bool = False
) -> Distributions:
    """Each period against the reference, which is a part or one of the periods."""
    reference = reference_scope(review)
    if reference is not None and is_against_part(review, by_default):
        return ask(against_reference(periods, rule_of(ask, review, model), reference))
    found = monitor_of(ask, review, periods, model)
    return Distributions(
        edges=found.edges,
        classes=found.classes,
        reference=found.bins[reference_of(periods, review)],
        bins=found.bins,
    )


def name_of_reference(review: Review, periods: Periods, by_default: bool = False) -> str:
    if is_against_part(review, by_default):
        return reference_name(review)
    return periods.names[reference_of(periods, review)]
