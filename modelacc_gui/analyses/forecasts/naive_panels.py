"""Forecasts against the naive ones, overall and by horizon, and their bias by series."""

import math
from contextlib import suppress

import numpy as np

from modelacc_gui.analyses.forecasts.backtest import SeriesError, series_title, worst_series
from modelacc_gui.analyses.forecasts.baselines import (
    Benchmark,
    assumption_of,
    benchmark_of,
    benchmarks_by_horizon,
    naive_name,
    season_of,
    seasons_of,
)
from modelacc_gui.errors import Unavailable, use
from modelacc_gui.review.questions.asking import Asker
from modelacc_gui.review.state.review import Review
from modelacc_gui.review.state.settings import TimeSettings
from modelacc_gui.tasks.scoring import judged_model
from modelacc_gui.views.findings import showing
from modelacc_gui.views.formatting import (
    amount_cell,
    figure_cell,
    model_cell,
    number_cell,
    percent_cell,
    whole_percent,
)
from modelacc_gui.views.marks import Axis, Bars, Line, Mark, Plot, Points, Rule, floats, whisker
from modelacc_gui.views.panel import Analysis, Cell, Control, Grid, Number, Panel
from modelacc_gui.wording import shortened_apart

MOST_SERIES_LISTED = 200
_SERIES_AT_EACH_END = 6
_LONGEST_NAME = 24
_RATIO = "MAE over the naive forecast's"

Benchmarks = dict[tuple[str, int], Benchmark]
"""By model and season."""


def _overall(ask: Asker, review: Review) -> Benchmarks:
    try:
        return {
            (model, season): ask(benchmark_of(judged_model(review, model), season))
            for model in review.data.names
            for season in seasons_of(review)
        }
    except Unavailable as reason:
        remedy = use("{series}, or a shorter {season}")
        raise Unavailable(f"There is no naive forecast, because {reason.cause}.", remedy) from None


def by_horizon_of(ask: Asker, review: Review, model: str, season: int) -> dict[float, Benchmark]:
    with suppress(Unavailable):
        return ask(benchmarks_by_horizon(judged_model(review, model), season))
    return {}


def _standing(found: Benchmark, season: int) -> str:
    rival = f"the {naive_name(season)} forecast"
    value = found.relative.value
    if value is None:
        return f"cannot be set against {rival} ({found.relative.reason})"
    if value == 1:
        return f"misses by as much as {rival}"
    gap = f"{whole_percent(abs(value - 1))} {'less' if value < 1 else 'more'} than {rival}"
    low, high = found.relative.interval or (value, value)
    return f"misses by {gap}{' (which could be chance)' if low < 1 < high else ''}"


def _overall_plot(review: Review, overall: Benchmarks) -> Plot:
    marks: list[Mark] = [Rule(1, vertical=True, color="ink", label="As good as naive")]
    extents = [0.0, 1.0]
    names = []
    for place, ((model, season), found) in enumerate(overall.items()):
        marks += whisker(found.relative, place, review.data.names.index(model), hollow=season > 1)
        extents += [found.relative.value or 0.0, *(found.relative.interval or ())]
        names.append(f"{model} against {naive_name(season)}")
    return Plot(Axis.around(_RATIO, extents), Axis.of_names(names), tuple(marks))


def _horizon_plot(review: Review, by_season: dict[int, dict[float, Benchmark]]) -> Plot:
    color = review.data.names.index(review.model)
    marks: list[Mark] = [Rule(1, vertical=False, color="ink", label="As good as naive")]
    extents = []
    for dash, (season, found) in enumerate(by_season.items()):
        x = floats(list(found))
        y = np.array([each.relative.value for each in found.values()], np.float64)
        label = f"Against {naive_name(season)}"
        marks += [Line(x, y, color, label, dash=dash), Points(x, y, color, size=5)]
        extents.append(y)
    horizons = [horizon for found in by_season.values() for horizon in found]
    return Plot(
        Axis.around("Steps ahead", horizons), Axis.around(_RATIO, 0, 1, *extents), tuple(marks)
    )


def _figures(season: int, found: Benchmark) -> list[Cell]:
    return [
        Cell(naive_name(season)),
        figure_cell(found.relative),
        number_cell(found.mae),
        number_cell(found.naive_mae),
        amount_cell(found.rows),
    ]


def _horizon_grid(ask: Asker, review: Review) -> Grid:
    """One row for each horizon and naive forecast, with each model's relative MAE."""
    rows = []
    for season in seasons_of(review):
        found = [by_horizon_of(ask, review, model, season) for model in review.data.names]
        for horizon, first in found[0].items():
            rival = [Cell(naive_name(season)), number_cell(first.naive_mae)]
            ratios = [figure_cell(own[horizon].relative, interval=False) for own in found]
            rows.append([amount_cell(horizon), *rival, *ratios])
    columns = ("Horizon", "Against", "Naive MAE", *review.data.names)
    return Grid(columns, rows, "Relative MAE by horizon", essential=len(columns))


def _against_naive(ask: Asker, review: Review) -> Panel:
    overall = _overall(ask, review)
    seasons = seasons_of(review)
    columns = ("Model", "Against", "Relative MAE", "MAE", "Naive MAE", "Rows")
    rows = [
        [model_cell(review, model), *_figures(season, found)]
        for (model, season), found in overall.items()
    ]
    grids = [Grid(columns, rows, "Overall", essential=3)]
    plot = _overall_plot(review, overall)
    by_season = {season: by_horizon_of(ask, review, review.model, season) for season in seasons}
    if len(by_season[1]) > 1:
        grids.append(_horizon_grid(ask, review))
        plot = _horizon_plot(review, by_season)
    standings = [_standing(overall[review.model, season], season) for season in seasons]
    return Panel(
        answer=f"'{review.model}' {', and '.join(standings)}.",
        plots=(plot,),
        grids=tuple(grids),
        footnote=" ".join(assumption_of(ask, review.data, season) for season in seasons),
    )


def _controls(ask: Asker, review: Review) -> list[Control]:
    return [Number("Steps in a season", TimeSettings.season, season_of(review), blank="1")]


def most_biased(ask: Asker, review: Review, model: str) -> list[SeriesError]:
    """In either direction. A series whose actuals are all 0 has no share, and comes last."""
    found = ask(worst_series(judged_model(review, model)))
    return sorted(found, key=lambda each: 1 if math.isnan(each.bias) else -abs(each.bias))


def _bias_plot(review: Review, rising: list[SeriesError]) -> Plot:
    shown = rising
    if len(rising) > 2 * _SERIES_AT_EACH_END:
        shown = [*rising[:_SERIES_AT_EACH_END], *rising[-_SERIES_AT_EACH_END:]]
    y = floats(range(len(shown)))
    bias = 100 * floats([each.bias for each in shown])
    color = review.data.names.index(review.model)
    bars = Bars(
        left=bias.clip(max=0), right=bias.clip(min=0), bottom=y - 0.35, top=y + 0.35, color=color
    )
    return Plot(
        Axis.around("Forecast less actual, in % of the actual", 0, bias),
        Axis.of_names(shortened_apart([each.name for each in shown], _LONGEST_NAME)),
        (bars, Rule(0, vertical=True, color="ink", dash=0)),
    )


def _bias_answer(model: str, rising: list[SeriesError]) -> str:
    leans = []
    if rising[-1].bias > 0:
        leans.append(f"{whole_percent(rising[-1].bias)} too high for {rising[-1].name}")
    if rising[0].bias < 0:
        leans.append(f"{whole_percent(-rising[0].bias)} too low for {rising[0].name}")
    if not leans:
        return f"The errors of '{model}' add up to 0 in every series."
    return f"The totals of '{model}' run as far as {', and '.join(leans)}."


def _bias(ask: Asker, review: Review) -> Panel:
    found = most_biased(ask, review, review.model)
    rising = sorted((each for each in found if math.isfinite(each.bias)), key=lambda s: s.bias)
    if not rising:
        raise Unavailable("No series has an actual other than 0.")
    listed = found[:MOST_SERIES_LISTED]
    rows = [
        [
            Cell(each.name),
            percent_cell(each.bias),
            number_cell(each.mean_error, signed=True),
            amount_cell(each.rows),
        ]
        for each in listed
    ]
    actions = [showing("forecast") | TimeSettings.series.to(each.name) for each in listed]
    high = sum(each.bias > 0 for each in rising)
    return Panel(
        answer=_bias_answer(review.model, rising),
        plots=(_bias_plot(review, rising),),
        grids=(
            Grid((series_title(review.data), "Bias", "Mean error", "Rows"), rows, actions=actions),
        ),
        footnote=f"It is too high in {high:,} of {len(rising):,} series. Some lean by chance, "
        "the more so the shorter they are.",
    )


AGAINST_NAIVE = Analysis(
    "naive",
    "Against the naive forecast",
    _against_naive,
    _controls,
    "Relative MAE is a model's MAE over the naive forecast's, on the rows that have both. Its "
    "interval counts blocks of time.",
)
SERIES_BIAS = Analysis(
    "series_bias",
    "Bias by series",
    _bias,
    method="Bias is the sum of forecast less actual, over the sum of the actuals' sizes.",
)
