"""Each group's rates, as ratios to those of a reference group."""

from itertools import product

import numpy as np
from msgspec import Struct

from modelacc_gui.errors import Unavailable
from modelacc_gui.metrics.arrays import Floats, Ints, taken, tally
from modelacc_gui.metrics.binary.confusion import cells_of_rate
from modelacc_gui.metrics.binary.ranked_scores import RankedScores, rank_scores
from modelacc_gui.metrics.sample import Sample
from modelacc_gui.metrics.uncertainty.estimate import ALPHA, Estimate
from modelacc_gui.metrics.uncertainty.influence import ROUNDING_VARIANCE, standard_error_of
from modelacc_gui.metrics.uncertainty.proportion import Proportion
from modelacc_gui.metrics.uncertainty.shared_groups import (
    correlation_of,
    for_their_ratio,
    surprises,
)
from modelacc_gui.records import replace
from modelacc_gui.review.questions.asking import Asker, question
from modelacc_gui.review.questions.filtering import restricted, value_text
from modelacc_gui.review.questions.grouping import grouping
from modelacc_gui.review.scores.one_class import binary_columns, outcomes
from modelacc_gui.review.scores.thresholds import chosen_threshold
from modelacc_gui.review.state.records import Condition
from modelacc_gui.review.state.review import ModelOnRows, Review, Scope
from modelacc_gui.review.state.settings import Favourable

FAIRNESS_RATES = ("flag_rate", "fpr", "recall", "precision")
FAVOURABLE = "favourable"
"""The key of the share of rows that get the outcome which people want."""
FOUR_FIFTHS = 0.8
FEWEST_TRIALS = 30
_BINS = 5


class Group(Struct, frozen=True, eq=False):
    name: str
    condition: Condition
    places: Ints
    rows: float


@question("Finding the groups")
def groups_in(ask: Asker, scope: Scope, column: str) -> tuple[Group, ...]:
    """Largest first."""
    found = ask(grouping(scope, column, _BINS))
    sample = restricted(ask, scope).sample
    sizes = tally(found.codes, len(found.conditions), sample.counts)
    weights = tally(found.codes, len(found.conditions), sample.weights)
    return tuple(
        Group(
            name=value_text(found.conditions[code]),
            condition=found.conditions[code],
            places=np.flatnonzero(found.codes == code).astype(np.int32),
            rows=float(sizes[code]),
        )
        for code in np.argsort(-sizes, kind="stable")
        if weights[code]
    )


@question("Sorting each group's scores")
def _rankings(ask: Asker, judged: ModelOnRows, column: str) -> tuple[RankedScores, ...]:
    is_positive, scores = ask(binary_columns(judged))
    weights = restricted(ask, judged.scope).sample.weights
    return tuple(
        rank_scores(is_positive[group.places], scores[group.places], taken(weights, group.places))
        for group in ask(groups_in(judged.scope, column))
    )


def _share_of_rows(key: str, codes: Ints, sample: Sample) -> Proportion:
    """A rate among some rows.

    With importance weights, as many trials as would give so steady a share.
    """
    is_hit, is_trial = (np.isin(codes, cells) for cells in cells_of_rate(key))
    share = Proportion.of_rows(is_hit, is_trial, sample)
    if sample.is_counted or not share.trials:
        return share
    spread = standard_error_of(np.where(is_trial, is_hit - share.value, 0) / share.trials, sample)
    most = Sample(sample.size, counts=sample.counts).total_of(is_trial)
    effective = (
        min(most, share.value * (1 - share.value) / spread.error**2)
        if spread.error**2 > ROUNDING_VARIANCE
        else None
    )
    return replace(share, effective=effective, dof=spread.dof)


@question("Summing by group", quick=True)
def _row_shares(
    ask: Asker, judged: ModelOnRows, column: str, threshold: float
) -> list[dict[str, Proportion]]:
    sample = restricted(ask, judged.scope).sample
    codes = outcomes(ask, judged, threshold)
    parts = [
        (codes[group.places], sample.take(group.places))
        for group in ask(groups_in(judged.scope, column))
    ]
    return [{key: _share_of_rows(key, own, part) for key in FAIRNESS_RATES} for own, part in parts]


@question("Seeing which groups rise and fall together")
def _correlations(
    ask: Asker, judged: ModelOnRows, column: str, threshold: float, reference: int
) -> list[dict[str, float]]:
    """Of each group's rates with the reference's, over the clusters of rows."""
    sample = restricted(ask, judged.scope).sample
    codes = outcomes(ask, judged, threshold)
    groups = ask(groups_in(judged.scope, column))

    def surprises_of(group: Group, key: str) -> list[Floats]:
        is_hit, is_trial = (np.isin(codes[group.places], cells) for cells in cells_of_rate(key))
        return surprises(group.places[is_trial], is_hit[is_trial], sample)

    theirs = {key: surprises_of(groups[reference], key) for key in FAIRNESS_RATES}
    return [
        {key: correlation_of(surprises_of(group, key), theirs[key]) for key in FAIRNESS_RATES}
        for group in groups
    ]


class Standing(Struct, frozen=True, eq=False):
    group: Group
    shares: dict[str, Proportion]
    reference: dict[str, Proportion]

    @property
    def is_reference(self) -> bool:
        return self.shares is self.reference

    def ratio(self, key: str) -> Estimate:
        found = self.shares[key].over(
            self.reference[key], "the reference's rate is 0, or a rate has no rows"
        )
        return replace(found, interval=None) if self.is_reference else found

    def lesser_ratio(self, key: str, level: float) -> Estimate:
        """The lower rate over the higher, which is defined even if the reference's rate is 0."""
        lower, higher = sorted((self.shares[key], self.reference[key]), key=lambda s: s.value)
        return lower.over(higher, "both rates are 0, or a rate has no rows", level)

    def is_too_few(self, key: str) -> bool:
        return any(
            (share.effective or share.trials) < FEWEST_TRIALS
            for share in (self.shares[key], self.reference[key])
        )


def _allowing_for(standing: Standing, correlations: dict[str, float]) -> Standing:
    if standing.is_reference:
        return standing
    shares = {}
    reference = {}
    for key, share in standing.shares.items():
        correlation = correlations["flag_rate" if key == FAVOURABLE else key]
        shares[key], reference[key] = for_their_ratio(share, standing.reference[key], correlation)
    return replace(standing, shares=shares, reference=reference)


def _favourable(flagged: Proportion, favourable: Favourable) -> Proportion:
    if favourable == "flagged":
        return flagged
    return replace(flagged, hits=max(0.0, flagged.trials - flagged.hits))


def tested_rates(standings: list[Standing]) -> tuple[str, ...]:
    """The four-fifths rule is about the favourable outcome, once that is known."""
    return (FAVOURABLE,) if FAVOURABLE in standings[0].shares else FAIRNESS_RATES


def standings_of(ask: Asker, review: Review, model: str) -> list[Standing]:
    column = review.settings.decision.fairness
    if column is None:
        raise Unavailable("Choose a column of groups, such as sex or an age band.")
    judged = review.one_class(model)
    sample = restricted(ask, judged.scope).sample
    threshold = chosen_threshold(ask, review, model).value
    groups = ask(groups_in(judged.scope, column))
    shares = None if sample.is_independent else ask.if_ready(_row_shares(judged, column, threshold))
    if shares is None:
        tables = [ranked.confusion_at(threshold) for ranked in ask(_rankings(judged, column))]
        shares = [{key: table.share(key, sample) for key in FAIRNESS_RATES} for table in tables]
    if favourable := review.settings.decision.favourable:
        shares = [own | {FAVOURABLE: _favourable(own["flag_rate"], favourable)} for own in shares]
    place = next(
        (n for n, group in enumerate(groups) if group.name == review.settings.decision.reference), 0
    )
    found = [Standing(group, own, shares[place]) for group, own in zip(groups, shares, strict=True)]
    correlations = None
    if sample.is_grouped:
        correlations = ask.if_ready(_correlations(judged, column, threshold, place))
    return list(map(_allowing_for, found, correlations)) if correlations else found


def disparities(standings: list[Standing]) -> list[tuple[Standing, str]]:
    """Sure, after Bonferroni's correction, and beyond the four-fifths line. Widest first."""
    keys = tested_rates(standings)
    level = 1 - ALPHA / (2 * len(keys) * max(1, len(standings) - 1))
    found = {}
    for standing, key in product(standings, keys):
        if standing.is_reference or standing.is_too_few(key):
            continue
        figure = standing.lesser_ratio(key, level)
        if figure.value is None or figure.interval is None:
            continue
        if figure.value < FOUR_FIFTHS and figure.interval[1] < 1:
            found[standing, key] = figure.value
    return sorted(found, key=found.__getitem__)
