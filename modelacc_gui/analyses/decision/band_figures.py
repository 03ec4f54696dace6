"""What each band holds, against what its probabilities expected."""

import math

import numpy as np
from msgspec import Struct

from modelacc_gui.errors import Unavailable
from modelacc_gui.metrics.arrays import Floats, Ints, mean, ratio, tally
from modelacc_gui.metrics.calibration.probabilities import NOT_PROBABILITIES
from modelacc_gui.metrics.diagnosis.jeffreys import jeffreys_p, jeffreys_test
from modelacc_gui.metrics.uncertainty.estimate import Estimate, undefined
from modelacc_gui.metrics.uncertainty.proportion import shares_by
from modelacc_gui.review.questions.asking import Asker, question
from modelacc_gui.review.questions.filtering import restricted
from modelacc_gui.review.scores.banding import Banding, bands_in
from modelacc_gui.review.scores.one_class import binary_columns, labels_only
from modelacc_gui.review.scores.points import points_of
from modelacc_gui.review.state.review import ModelOnRows
from modelacc_gui.tasks.binary_figures import is_probability


class Backtest(Struct, frozen=True, kw_only=True):
    """Some rows' positives, against the sum of their probabilities."""

    rows: float
    positives: float
    expected: float
    """NaN if the scores are not probabilities."""
    p: Estimate


class ScoreBand(Backtest, frozen=True, kw_only=True):
    name: str
    threshold: float
    """Flags this band and all that score higher. In the units of the ranking."""
    low: float
    high: float
    points: tuple[float, float] | None
    """The fewest and the most."""
    mean_score: float
    rate: Estimate
    captured: float
    lift: float
    ks: float


@question("Testing the total", quick=True)
def total_of(ask: Asker, judged: ModelOnRows) -> Backtest:
    sample = restricted(ask, judged.scope).sample
    is_positive, scores = ask(binary_columns(judged))
    expected = math.nan
    p = undefined(NOT_PROBABILITIES)
    if is_probability(ask, judged):
        expected = mean(scores, sample.weights) * sample.total
        p = jeffreys_test(is_positive, scores, sample)
    return Backtest(
        rows=sample.total, positives=sample.total_of(is_positive), expected=expected, p=p
    )


def _ranges(codes: Ints, size: int, values: Floats, weights: Floats | None) -> Floats:
    """The least and the greatest value under each code, among rows that have weight."""
    if weights is not None:
        values = np.where(weights > 0, values, np.nan)
    ends = np.full((2, size), np.nan)
    np.fmin.at(ends[0], codes, values)
    np.fmax.at(ends[1], codes, values)
    return ends.T


def _test_of_rows(ask: Asker, judged: ModelOnRows, rows: Ints) -> Estimate:
    is_positive, scores = ask(binary_columns(judged))
    sample = restricted(ask, judged.scope).sample
    return jeffreys_test(is_positive[rows], scores[rows], sample.take(rows))


@question("Cutting the bands")
def bands_of(ask: Asker, judged: ModelOnRows, banding: Banding) -> tuple[ScoreBand, ...]:
    """Those that hold any weight, riskiest first."""
    if not judged.has_scores:
        raise Unavailable(f"{labels_only(judged.name)}.")
    sample = restricted(ask, judged.scope).sample
    is_positive, scores = ask(binary_columns(judged))
    placed = ask(bands_in(judged, banding))
    size = len(placed.names)
    shares = shares_by(placed.codes, size, is_positive, sample)
    with np.errstate(invalid="ignore"):  # An infinite score may have no weight.
        sums = tally(placed.codes, size, scores * sample.weights_or_ones)
    means = ratio(sums, [share.trials for share in shares])
    spans = _ranges(placed.codes, size, scores, sample.weights)
    points = points_of(ask, judged)
    point_spans = None if points is None else _ranges(placed.codes, size, points, sample.weights)
    held = [code for code in range(size) if shares[code].trials > 0]
    held.sort(key=lambda code: -(means[code] if banding.column else spans[code, 0]))
    rows_so_far = np.cumsum([shares[code].trials for code in held])
    found_so_far = np.cumsum([shares[code].hits for code in held])
    others_so_far = rows_so_far - found_so_far
    captured = ratio(found_so_far, found_so_far[-1])
    gaps = np.abs(captured - ratio(others_so_far, others_so_far[-1]))
    are_probabilities = is_probability(ask, judged)
    bands = []
    for place, code in enumerate(held):
        share = shares[code]
        p = undefined(NOT_PROBABILITIES)
        if are_probabilities and sample.is_independent:
            p = Estimate(jeffreys_p(share.hits, share.trials, means[code]))
        elif are_probabilities:
            p = _test_of_rows(ask, judged, np.flatnonzero(placed.codes == code))
        low, high = sorted(map(judged.units.mirrored, spans[code].tolist()))
        bands.append(
            ScoreBand(
                name=placed.names[code] or str(place + 1),
                threshold=float(spans[code, 0]),
                low=low,
                high=high,
                points=None if point_spans is None else tuple(point_spans[code].tolist()),
                mean_score=judged.units.mirrored(float(means[code])),
                rows=share.trials,
                positives=share.hits,
                expected=float(sums[code]) if are_probabilities else math.nan,
                p=p,
                rate=share.estimate(),
                captured=float(captured[place]),
                lift=float(captured[place] * rows_so_far[-1] / rows_so_far[place]),
                ks=float(gaps[place]),
            )
        )
    return tuple(bands)
