"""The scores in bands of equal count, riskiest first."""

import math
from dataclasses import dataclass

import numpy as np

from modelacc_gui.analyses.calibration.reliability import binned
from modelacc_gui.errors import Unavailable
from modelacc_gui.metrics.arrays import ratio
from modelacc_gui.metrics.uncertainty.estimate import Estimate
from modelacc_gui.review.questions.asking import Asker, question
from modelacc_gui.review.scores.one_class import labels_only, ranked_scores
from modelacc_gui.review.scores.thresholds import chosen_threshold
from modelacc_gui.review.state.review import ModelOnRows, Review
from modelacc_gui.review.state.settings import DecisionSettings
from modelacc_gui.views.formatting import (
    amount_cell,
    figure_cell,
    number_cell,
    percent_cell,
    rough,
    weight_title,
    whole_percent,
)
from modelacc_gui.views.marks import Axis, Bars, Plot, Strokes, floats
from modelacc_gui.views.panel import Analysis, Cell, Grid, Number, Panel
from modelacc_gui.views.plain_data import Json, plain_count, plain_figures

_DECILES = 10


@dataclass(frozen=True)
class ScoreBand:
    threshold: float
    """Flags this band and those before it. In the units of the ranking."""
    low: float
    high: float
    mean_score: float
    rows: float
    positives: float
    rate: Estimate
    captured: float
    lift: float
    ks: float


@question("Cutting the bands")
def bands_of(ask: Asker, judged: ModelOnRows, count: int) -> tuple[ScoreBand, ...]:
    if not judged.has_scores:
        raise Unavailable(f"{labels_only(judged.name)}.")
    ranked = ask(ranked_scores(judged))
    units = judged.units
    found = ask(binned(judged, count, True))
    edges = found.bins.high[:-1].tolist()
    lows = [ranked.lowest, *(ranked.next_score(edge, 1) for edge in edges)]
    bands = []
    for n, (low, high) in enumerate(zip(lows, [*edges, ranked.highest], strict=True)):
        so_far = ranked.confusion_at(low)
        captured = float(ratio(so_far.tp, so_far.positives))
        ends = sorted(map(units.mirrored, (low, high)))
        bands.append(
            ScoreBand(
                threshold=low,
                low=ends[0],
                high=ends[1],
                mean_score=units.mirrored(float(found.bins.mean_score[n])),
                rows=float(found.bins.weight[n]),
                positives=float(found.bins.positives[n]),
                rate=found.shares[n].estimate(),
                captured=captured,
                lift=captured * so_far.total / so_far.flagged,
                ks=abs(captured - float(ratio(so_far.fp, so_far.negatives))),
            )
        )
    return tuple(reversed(bands))


def bands_json(ask: Asker, review: Review, model: str) -> Json:
    count = review.settings.decision.bands
    if (
        count is None
        or not review.data.traits.has_threshold
        or not review.one_class(model).has_scores
    ):
        return {"bands": []}
    return {
        "bands": [
            {
                "low": band.low,
                "high": band.high,
                "rows": plain_count(band.rows),
                "positives": plain_count(band.positives),
                **plain_figures({"rate": band.rate}),
                "mean_score": band.mean_score,
                "captured": band.captured,
                "lift": band.lift,
                "ks": band.ks,
            }
            for band in ask(bands_of(review.one_class(model), count))
        ]
    }


@question("Listing the bands", quick=True)
def _rows(_: Asker, bands: tuple[ScoreBand, ...]) -> list[list[Cell]]:
    return [
        [
            Cell(str(place), place),
            Cell(rough(band.low), band.low),
            Cell(rough(band.high), band.high),
            amount_cell(band.rows),
            amount_cell(band.positives),
            figure_cell(band.rate),
            number_cell(band.mean_score),
            percent_cell(band.captured),
            number_cell(band.lift),
            number_cell(band.ks),
        ]
        for place, band in enumerate(bands, 1)
    ]


@question("Drawing the bands", quick=True)
def _plot(_: Asker, bands: tuple[ScoreBand, ...]) -> Plot:
    x = np.arange(len(bands), dtype=float)
    rates = floats([band.rate.value or 0.0 for band in bands])
    low, high = floats([band.rate.interval or (math.nan, math.nan) for band in bands]).T
    marks = (
        Bars(left=x - 0.4, right=x + 0.4, bottom=0 * x, top=rates, color="positive", opacity=0.7),
        Strokes(x0=x, y0=low, x1=x, y1=high, color="ink", label="95% interval"),
    )
    names = [str(place) for place in range(1, len(bands) + 1)]
    return Plot(
        Axis.of_names(names, "Band, the riskiest first", flipped=False),
        Axis.around("Share positive", 0, rates, high),
        marks,
    )


def _show(ask: Asker, review: Review) -> Panel:
    bands = ask(
        bands_of(review.one_class(review.model), review.settings.decision.bands or _DECILES)
    )
    threshold = chosen_threshold(ask, review, review.model).value
    grid = Grid(
        (
            "Band",
            "From",
            "To",
            weight_title(review.data),
            "Positives",
            "Rate",
            "Mean score",
            "Captured",
            "Lift",
            "KS",
        ),
        ask(_rows(bands)),
        actions=[review.with_threshold(band.threshold) for band in bands],
        current=next((n for n, band in enumerate(bands) if band.threshold <= threshold), None),
        essential=10,
    )
    share = bands[0].rows / sum(band.rows for band in bands)
    answer = (
        ""
        if math.isnan(bands[0].captured)
        else f"The riskiest {whole_percent(share)} of rows hold "
        f"{whole_percent(bands[0].captured)} of "
        "the positives."
    )
    return Panel(answer=answer, plots=(ask(_plot(bands)),), grids=(grid,))


SCORE_BANDS = Analysis(
    "score_bands",
    "Bands",
    _show,
    lambda _, review: [
        Number("Bands", DecisionSettings.bands, review.settings.decision.bands, blank=str(_DECILES))
    ],
    "Bands hold equal counts, with tied scores kept together. Capture, lift and KS are cumulative.",
)
