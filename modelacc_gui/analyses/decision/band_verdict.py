"""Whether the probabilities are too low, in total or in some bands, in words."""

from collections.abc import Sequence

from modelacc_gui.analyses.decision.band_figures import Backtest, ScoreBand
from modelacc_gui.metrics.uncertainty.estimate import ALPHA
from modelacc_gui.review.state.review import Review
from modelacc_gui.views.formatting import amount, weight_unit, whole_percent
from modelacc_gui.wording import and_list

TOO_LOW = "too low"
PERHAPS_TOO_LOW = "perhaps too low"
TOTAL_LEVEL = ALPHA / 2
"""The bands share the other half, so a sound model is rarely called too low anywhere."""
_MOST_NAMED = 4


def band_level(bands: Sequence[ScoreBand]) -> float:
    return (ALPHA - TOTAL_LEVEL) / len(bands)


def reading_of(test: Backtest, level: float) -> str:
    if test.p.value is None or test.p.value >= ALPHA or test.positives <= test.expected:
        return ""
    return TOO_LOW if test.p.value < level else PERHAPS_TOO_LOW


def _total_sentence(total: Backtest, review: Review) -> str:
    counts = (
        f"'{review.model}' expected {amount(round(total.expected, 1))} {weight_unit(review.data)} "
        f"to be '{review.positive}', and {amount(total.positives)} were"
    )
    if reading_of(total, TOTAL_LEVEL) == TOO_LOW and total.expected:
        return f"{counts}: {whole_percent(total.positives / total.expected - 1)} more."
    if total.positives > total.expected > 0:
        return f"{counts}, which could be chance."
    return f"{counts}."


def backtest_sentence(total: Backtest, bands: Sequence[ScoreBand], review: Review) -> str:
    """Empty for scores that are not probabilities."""
    if total.p.value is None:
        return ""
    low = [band.name for band in bands if reading_of(band, band_level(bands)) == TOO_LOW]
    where = "No single band is surely too low."
    if low:
        noun = "band" if len(low) == 1 else "bands"
        where = f"Its probabilities are too low in {noun} {and_list(low, _MOST_NAMED)}."
    return f"{_total_sentence(total, review)} {where}"
