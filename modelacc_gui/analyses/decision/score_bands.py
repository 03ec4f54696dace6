"""The scores in bands, riskiest first: what happened in each, against what was expected."""

import math
import re

import numpy as np

from modelacc_gui.analyses.decision.band_figures import Backtest, ScoreBand, bands_of, total_of
from modelacc_gui.analyses.decision.band_verdict import (
    TOO_LOW,
    TOTAL_LEVEL,
    backtest_sentence,
    band_level,
    reading_of,
)
from modelacc_gui.records import replace
from modelacc_gui.review.questions.asking import Asker, question
from modelacc_gui.review.questions.column_values import column_kind, segment_columns
from modelacc_gui.review.scores.banding import (
    MOST_OWN_BANDS,
    USUAL_BANDS,
    are_bands_asked_for,
    banding_of,
    in_equal_bands,
    with_band_column,
    with_edges,
)
from modelacc_gui.review.scores.points import PointScale, point_scale, shown_scale
from modelacc_gui.review.scores.thresholds import chosen_threshold
from modelacc_gui.review.state.declaration import Change
from modelacc_gui.review.state.review import Review
from modelacc_gui.review.state.settings import DecisionSettings
from modelacc_gui.views.formatting import (
    amount_cell,
    exact,
    figure_cell,
    number_cell,
    p_cell,
    percent_cell,
    rough,
    weight_title,
    whole_percent,
)
from modelacc_gui.views.marks import Axis, Bars, Mark, Plot, Points, Strokes, floats
from modelacc_gui.views.panel import (
    Analysis,
    Cell,
    Choice,
    Control,
    Grid,
    Number,
    Panel,
    Typed,
    as_options,
)
from modelacc_gui.views.plain_data import Json, plain_count, plain_figures

_UNITS = (("points", "Points"), ("probability", "Probability"))


def _band_json(band: ScoreBand) -> Json:
    return {
        "name": band.name,
        "low": band.low,
        "high": band.high,
        "points": band.points,
        "rows": plain_count(band.rows),
        "positives": plain_count(band.positives),
        "expected": band.expected,
        **plain_figures({"rate": band.rate}, {"p": band.p}),
        "mean_score": band.mean_score,
        "captured": band.captured,
        "lift": band.lift,
        "ks": band.ks,
    }


def _cut_off(ask: Asker, review: Review, model: str, scale: PointScale) -> float | None:
    """The threshold in points. None if it flags nobody."""
    threshold = chosen_threshold(ask, review, model).value
    return scale.points_at(threshold) if scale.flags_any(threshold) else None


def bands_json(ask: Asker, review: Review, model: str) -> Json:
    if not review.data.traits.has_threshold:
        return {"bands": []}
    judged = review.one_class(model)
    total = ask(total_of(judged))
    bands: tuple[ScoreBand, ...] = ()
    if judged.has_scores and are_bands_asked_for(review):
        bands = ask(bands_of(judged, banding_of(ask, review, model)))
    scale = point_scale(ask, judged)
    return {
        "bands": [_band_json(band) for band in bands],
        "expected": total.expected,
        "total_p": total.p.value,
        "points": scale
        and {"column": scale.column, "threshold": _cut_off(ask, review, model, scale)},
    }


def _range_cells(band: ScoreBand, in_points: bool) -> list[Cell]:
    ends = band.points if in_points and band.points else (band.low, band.high)
    return [number_cell(end) if math.isnan(end) else Cell(rough(end), end) for end in ends]


@question("Listing the bands", quick=True)
def _ranking_rows(_: Asker, bands: tuple[ScoreBand, ...], in_points: bool) -> list[list[Cell]]:
    return [
        [
            Cell(band.name),
            *_range_cells(band, in_points),
            amount_cell(band.rows),
            amount_cell(band.positives),
            figure_cell(band.rate),
            number_cell(band.mean_score),
            percent_cell(band.captured),
            number_cell(band.lift),
            number_cell(band.ks),
        ]
        for band in bands
    ]


def _test_cells(test: Backtest, level: float) -> list[Cell]:
    reading = reading_of(test, level)
    return [
        amount_cell(test.rows),
        Cell(f"{test.expected:,.1f}", test.expected),
        amount_cell(test.positives),
        percent_cell(test.expected / test.rows),
        percent_cell(test.positives / test.rows),
        p_cell(test.p.value, f"It has no test, because {test.p.reason}."),
        Cell(reading, color="bad" if reading == TOO_LOW else "warning"),
    ]


@question("Listing the bands", quick=True)
def _test_rows(_: Asker, bands: tuple[ScoreBand, ...], total: Backtest) -> list[list[Cell]]:
    rows = [[Cell(band.name), *_test_cells(band, band_level(bands))] for band in bands]
    return [*rows, [Cell("Total"), *_test_cells(total, TOTAL_LEVEL)]]


def _expected_marks(bands: tuple[ScoreBand, ...]) -> list[Points]:
    expected = floats([band.expected / band.rows for band in bands])
    if np.isnan(expected).all():
        return []
    return [Points(floats(range(len(bands))), expected, "ink", "Expected", size=9, hollow=True)]


@question("Drawing the bands", quick=True)
def _plot(_: Asker, bands: tuple[ScoreBand, ...], title: str) -> Plot:
    x = np.arange(len(bands), dtype=float)
    rates = floats([band.rate.value or 0.0 for band in bands])
    low, high = floats([band.rate.interval or (math.nan, math.nan) for band in bands]).T
    interval_label = "95% interval" if any(band.rate.interval for band in bands) else ""
    expected = _expected_marks(bands)
    marks: tuple[Mark, ...] = (
        Bars(
            left=x - 0.4,
            right=x + 0.4,
            bottom=0 * x,
            top=rates,
            color="positive",
            opacity=0.7,
            label="Happened",
        ),
        Strokes(x0=x, y0=low, x1=x, y1=high, color="ink", label=interval_label),
        *expected,
    )
    return Plot(
        Axis.of_names([band.name for band in bands], f"{title}, the riskiest first", flipped=False),
        Axis.around("Share positive", 0, rates, high, *(each.y for each in expected)),
        marks,
    )


def _capture_sentence(bands: tuple[ScoreBand, ...]) -> str:
    if math.isnan(bands[0].captured):
        return ""
    share = bands[0].rows / sum(band.rows for band in bands)
    return (
        f"The riskiest {whole_percent(share)} of rows hold {whole_percent(bands[0].captured)} of "
        "the positives."
    )


def _ranking_grid(ask: Asker, review: Review, bands: tuple[ScoreBand, ...], title: str) -> Grid:
    in_points = shown_scale(ask, review, review.model) is not None
    ends = ("From points", "To points") if in_points else ("From", "To")
    figures = ("Positives", "Rate", "Mean score", "Captured", "Lift", "KS")
    columns = (title, *ends, weight_title(review.data), *figures)
    threshold = chosen_threshold(ask, review, review.model).value
    return Grid(
        columns,
        ask(_ranking_rows(bands, in_points)),
        title="Ranking",
        actions=[review.with_threshold(band.threshold) for band in bands],
        current=next((n for n, band in enumerate(bands) if band.threshold <= threshold), None),
        essential=len(columns),
    )


def _test_grid(ask: Asker, ranking: Grid, bands: tuple[ScoreBand, ...], total: Backtest) -> Grid:
    band, _, _, rows, *_ = ranking.columns
    counts = ("Expected", "Happened", "Expected rate", "Actual rate")
    columns = (band, rows, *counts, "Jeffreys' p", "Probability")
    return replace(
        ranking,
        columns=columns,
        rows=ask(_test_rows(bands, total)),
        title="Against expected",
        actions=[*(ranking.actions or ()), Change()],
        essential=len(columns),
    )


def _show(ask: Asker, review: Review) -> Panel:
    judged = review.one_class(review.model)
    banding = banding_of(ask, review, review.model)
    bands = ask(bands_of(judged, banding))
    total = ask(total_of(judged))
    title = banding.column or "Band"
    grids = [_ranking_grid(ask, review, bands, title)]
    sentences = [_capture_sentence(bands), backtest_sentence(total, bands, review)]
    if not math.isnan(total.expected):
        grids.append(_test_grid(ask, grids[0], bands, total))
    if banding.is_own and sentences[-1]:
        grids.reverse()
        sentences.reverse()
    if banding.edges and len(bands) == 1:
        low, high = map(rough, (bands[0].low, bands[0].high))
        sentences.append(f"One band holds every row, since the scores run from {low} to {high}.")
    if review.settings.decision.band_edges and not banding.is_own:
        sentences.append("The edges are in points, which this model lacks, so its bands are equal.")
    if total.p.value is not None and review.data.sample.steps is not None:
        sentences.append("Errors cluster in time, so the test speaks of these dates alone.")
    return Panel(
        answer=sentences[0],
        plots=(ask(_plot(bands, title)),),
        grids=tuple(grids),
        footnote=" ".join(filter(None, sentences[1:])),
    )


def _column_choice(ask: Asker, review: Review, chosen: str | None) -> Choice:
    table = review.data.table
    kinds = {name: ask(column_kind(table, name)) for name in segment_columns(ask, review.data)}
    columns = [
        name
        for name, kind in kinds.items()
        if kind.levels <= MOST_OWN_BANDS and not kind.is_date and name != review.data.roles.fold
    ]
    return Choice(
        "By",
        lambda name: with_band_column(name) if name else in_equal_bands(USUAL_BANDS),
        chosen,
        ((None, "the score"), *as_options(dict.fromkeys([*columns, *filter(None, [chosen])]))),
    )


def _point_controls(ask: Asker, review: Review) -> list[Control]:
    scale = point_scale(ask, review.one_class(review.model))
    if scale is None:
        return []
    return [
        Choice("in", DecisionSettings.unit, review.settings.decision.unit or "points", _UNITS),
        Number(
            "Flag up to" if scale.is_falling else "Flag from",
            lambda points: review.with_threshold(scale.threshold_at(points)),
            _cut_off(ask, review, review.model, scale),
            limits=(-math.inf, math.inf),
        ),
    ]


def _controls(ask: Asker, review: Review) -> list[Control]:
    banding = banding_of(ask, review, review.model)
    controls: list[Control] = [_column_choice(ask, review, banding.column)]
    if not banding.is_own:
        count = review.settings.decision.bands
        controls.append(Number("Bands", DecisionSettings.bands, count, blank=str(USUAL_BANDS)))
    if not banding.column:
        controls.append(
            Typed(
                "Edges",
                lambda text: _typed_edges(review, text),
                "; ".join(map(exact, banding.edges)),
                blank="such as 0.03; 0.08",
            )
        )
    return controls + _point_controls(ask, review)


def _typed_edges(review: Review, text: str) -> Change:
    """An empty field that is merely left must not undo the number of bands."""
    if text.strip():
        # A comma with no space after it is a decimal mark.
        return with_edges(re.split(r";|,?\s+", text))
    return in_equal_bands(review.settings.decision.bands or USUAL_BANDS)


SCORE_BANDS = Analysis(
    "score_bands",
    "Bands",
    _show,
    _controls,
    "Bands hold equal counts, with tied scores kept together, unless edges or grades are given. A "
    "band includes its lower edge. Capture, lift and KS are cumulative. Jeffreys' p is one-sided, "
    "and small where more positives happened than the probabilities allow for. 'Too low' holds "
    "after Bonferroni's correction, and 'perhaps too low' is any other p below 0.05.",
)
