"""Breaking the figures down by one or two columns."""

import math

import numpy as np
from msgspec import Struct

from modelacc_gui.data.tables.predictions import Predictions
from modelacc_gui.errors import Unavailable
from modelacc_gui.metrics.arrays import Ints, tally
from modelacc_gui.metrics.binary.confusion import Confusion
from modelacc_gui.metrics.calibration.logistic import FIT_METRICS
from modelacc_gui.metrics.calibration.probabilities import PROBABILITY_METRICS
from modelacc_gui.metrics.uncertainty.estimate import Estimate, Scores, gap_between, undefined
from modelacc_gui.records import replace
from modelacc_gui.review.questions.asking import Asker, question
from modelacc_gui.review.questions.filtering import restricted
from modelacc_gui.review.questions.grouping import grouping
from modelacc_gui.review.scores.one_class import ranked_scores
from modelacc_gui.review.state.records import Condition
from modelacc_gui.review.state.review import Resampling, Review
from modelacc_gui.tasks.binary_figures import (
    OPERATING,
    confusion_scores,
    is_probability,
    why_no_probability,
)
from modelacc_gui.tasks.scoring import NOT_GIVEN, row_draws, task_for
from modelacc_gui.tasks.task import DecisionRule

BINS = 5
MOST_SEGMENTS = 1_000


class Segment(Struct, frozen=True):
    conditions: tuple[Condition, ...]
    code: int
    rows: float
    scores: dict[str, Scores]
    confusions: dict[str, Confusion]

    def figure(self, model: str, metric: str) -> Estimate:
        return self.scores[model].get(metric, NOT_GIVEN)

    def value(self, model: str, metric: str) -> float:
        value = self.figure(model, metric).value
        return math.nan if value is None else value


def _part(
    ask: Asker, rules: tuple[DecisionRule, ...], rows: Ints
) -> tuple[Predictions, list[DecisionRule]]:
    """Some rows as data of their own."""
    part = restricted(ask, rules[0].judged.scope).take(rows)
    return part, [replace(rule, judged=rule.judged.on(part)) for rule in rules]


def measure(
    ask: Asker, rules: tuple[DecisionRule, ...], rows: Ints, resampling: Resampling
) -> Segment | None:
    """Every model's figures on some of the rows in scope, or None if they have no weight."""
    part, own = _part(ask, rules, rows)
    if not len(part) or (part.sample.weights is not None and not part.sample.weights.any()):
        return None
    aside = ask.aside()
    draws = row_draws(aside, own, resampling)
    scores = {}
    confusions = {}
    for rule, whole in zip(own, rules, strict=True):
        name = rule.judged.name
        scores[name] = task_for(rule).scores(aside, rule, resampling, draws.get(name, {}))
        if rule.judged.is_one_class:
            confusions[name] = aside(ranked_scores(rule.judged)).confusion_at(rule.threshold)
            if whole.judged.has_scores and not is_probability(ask, whole.judged):
                scores[name] |= dict.fromkeys(
                    (*PROBABILITY_METRICS, *FIT_METRICS),
                    undefined(why_no_probability(whole.judged)),
                )
    return Segment((), 0, part.sample.cases, scores, confusions)


def _codes(
    ask: Asker, rule: DecisionRule, columns: tuple[str, ...], bins: int
) -> tuple[Ints, dict[int, tuple[Condition, ...]]]:
    """Each row's segment, and the conditions of the segments that hold any row."""
    groups = [ask(grouping(rule.judged.scope, column, bins)) for column in columns]
    shape = tuple(len(group.conditions) for group in groups)
    if math.prod(shape) > 1_000 * MOST_SEGMENTS:
        raise _too_many(columns)
    codes = groups[0].codes
    for group in groups[1:]:
        codes = codes.astype(np.int32) * len(group.conditions) + group.codes
    held = np.flatnonzero(tally(codes, math.prod(shape)))
    if len(held) > MOST_SEGMENTS:
        raise _too_many(columns)
    places = zip(*np.unravel_index(held, shape), strict=True)
    conditions = [tuple(g.conditions[n] for g, n in zip(groups, p, strict=True)) for p in places]
    return codes, dict(zip(held.tolist(), conditions, strict=True))


def _too_many(columns: tuple[str, ...]) -> Unavailable:
    return Unavailable(f"{' by '.join(columns)} makes more than {MOST_SEGMENTS:,} segments.")


@question("Measuring segments")
def breakdown(
    ask: Asker,
    rules: tuple[DecisionRule, ...],
    columns: tuple[str, ...],
    bins: int,
    resampling: Resampling,
) -> tuple[Segment, ...]:
    """Measure each segment, in the order of the columns' levels.

    With `bins` 0, every distinct value is a level.
    """
    codes, conditions = _codes(ask, rules[0], columns, bins)
    segments = []
    for done, code in enumerate(conditions):
        ask.progress(done / len(conditions))
        if segment := measure(ask, rules, np.flatnonzero(codes == code), resampling):
            segments.append(replace(segment, conditions=conditions[code], code=code))
    return tuple(segments)


@question("Comparing each segment with the rest")
def gaps(
    ask: Asker,
    rules: tuple[DecisionRule, ...],
    columns: tuple[str, ...],
    metric: str,
    resampling: Resampling,
) -> list[dict[str, Estimate]]:
    """Each model's figure in each segment of `breakdown`, minus that of all other rows."""
    segments = ask(breakdown(rules, columns, BINS, resampling))
    codes, _ = _codes(ask, rules[0], columns, BINS)
    sample = restricted(ask, rules[0].judged.scope).sample
    found = []
    for done, segment in enumerate(segments):
        ask.progress(done / len(segments))
        rest: dict[str, Scores] = {}
        if (
            len(segments) > 1
            and segment.confusions
            and metric in OPERATING
            and sample.is_independent
        ):
            for rule in rules:
                whole = ask(ranked_scores(rule.judged)).confusion_at(rule.threshold).cells
                others = Confusion(*(whole - segment.confusions[rule.judged.name].cells).tolist())
                rest[rule.judged.name] = confusion_scores(others, sample, rule.beta, resampling)
        elif others_measured := measure(
            ask, rules, np.flatnonzero(codes != segment.code), Resampling()
        ):
            rest = others_measured.scores
        lack = undefined("there are no other rows")
        found.append(
            {
                name: gap_between(
                    segment.figure(name, metric), rest.get(name, {}).get(metric, lack)
                )
                for name in segment.scores
            }
        )
    return found


def segment_columns_of(review: Review) -> tuple[str, ...]:
    asked = (review.settings.segments.by, review.settings.segments.also_by)
    return tuple(
        name
        for name in dict.fromkeys(asked)
        if name is not None and name in review.data.table.columns
    )
