"""A forecast against what happened, its error by horizon, its worst series and its intervals."""

import datetime

import numpy as np

from modelacc_gui.analyses.forecasts.backtest import (
    Course,
    by_horizon,
    course_of,
    interval_figures,
    series_title,
    worst_series,
)
from modelacc_gui.analyses.forecasts.checks import held_shares, worst_held
from modelacc_gui.analyses.threshold.curve_panels import color_of
from modelacc_gui.data.dates import holds_dates
from modelacc_gui.data.table import Table
from modelacc_gui.data.tables.predictions import Predictions
from modelacc_gui.errors import Unavailable
from modelacc_gui.metrics.arrays import Floats, mean
from modelacc_gui.metrics.regression.forecasts import interval_pairs
from modelacc_gui.records import replace
from modelacc_gui.review.questions.asking import Asker, question
from modelacc_gui.review.questions.column_values import EPOCH
from modelacc_gui.review.state.review import ModelOnRows, Review
from modelacc_gui.review.state.settings import TimeSettings
from modelacc_gui.tasks.scoring import judged_model, rules_of
from modelacc_gui.views.formatting import (
    amount,
    amount_cell,
    figure_cell,
    model_cell,
    number,
    number_cell,
    percent_cell,
    whole_percent,
)
from modelacc_gui.views.marks import Axis, Band, Line, Mark, Plot, floats
from modelacc_gui.views.panel import Analysis, Cell, Choice, Control, Grid, Panel, as_options

_MOST_SERIES = 200
_TICKS = 12


def _shown_series(ask: Asker, review: Review) -> str | None:
    """The series to draw. None stands for all of them, added up."""
    known = [each.name for each in ask(worst_series(judged_model(review, review.model)))]
    chosen = review.settings.time.series
    return chosen if chosen in known else None


def _time_axis(data: Predictions, times: Floats) -> Axis:
    column = data.roles.time
    axis = Axis.around(column, times, margin=0.02)
    if not holds_dates(Table(data.table.sample), column):
        return axis
    days = np.unique(np.linspace(times[0], times[-1], _TICKS).round())
    return replace(
        axis, ticks=tuple((day, str(EPOCH + datetime.timedelta(days=day))) for day in days.tolist())
    )


def _interval_band(course: Course, judged: ModelOnRows) -> list[Band]:
    """The widest interval. A total has none, since intervals do not add up."""
    pairs = interval_pairs(course.rows.model(judged.name).quantiles)
    if course.is_added_up or not pairs:
        return []
    level, limits = list(pairs.items())[-1]
    low, high = map(course.of, limits)
    is_known = ~np.isnan(high - low)
    band = Band(
        x=course.times[is_known],
        low=low[is_known],
        high=high[is_known],
        color=color_of(judged),
        label=f"{100 * level:g}% interval",
    )
    return [band]


@question("Drawing the series")
def _series_panel(ask: Asker, judged: ModelOnRows, series: str | None) -> Panel:
    course = ask(course_of(judged.scope, series))
    rows = course.rows
    actual = course.of(rows.quantities)
    forecasts = {name: course.of(rows.values_of(name)) for name in rows.names}
    bands = _interval_band(course, judged)
    marks: list[Mark] = [*bands]
    for color, (name, values) in enumerate(forecasts.items()):
        marks.append(Line(course.times, values, color, name, width=2 if name == judged.name else 1))
    marks.append(Line(course.times, actual, "ink", "Actual"))
    extents = [
        actual,
        *forecasts.values(),
        *(end for band in bands for end in (band.low, band.high)),
    ]
    shown = series or rows.roles.truth
    detail = ""
    if course.is_added_up:
        shown = f"the total of {shown}"
        parts = "series" if rows.roles.series and series is None else "rows"
        detail = f"The plot adds up the {parts} at each date, so errors of opposite sign cancel."
    weights = (
        None
        if course.is_added_up or rows.sample.weights is None
        else course.of(rows.sample.weights)
    )
    miss = mean(np.abs(forecasts[judged.name] - actual), weights)
    subject = f"The latest forecast of '{judged.name}'" if rows.roles.cutoff else f"'{judged.name}'"
    plot = Plot(_time_axis(rows, course.times), Axis.around(shown, *extents), tuple(marks))
    return Panel(
        answer=f"{subject} misses {shown} by {number(miss)} on average.",
        detail=detail,
        plots=(plot,),
    )


def _series(ask: Asker, review: Review) -> Panel:
    return ask(_series_panel(judged_model(review, review.model), _shown_series(ask, review)))


def _series_controls(ask: Asker, review: Review) -> list[Control]:
    worst = ask(worst_series(judged_model(review, review.model)))[:_MOST_SERIES]
    if len(worst) < 2:
        return []
    shown = _shown_series(ask, review)
    names = {each.name for each in worst}
    if shown is not None:
        names.add(shown)
    options = ((None, "All, added up"), *as_options(sorted(names)))
    return [Choice("Series", TimeSettings.series, shown, options)]


def _worst(ask: Asker, review: Review) -> Panel:
    worst = ask(worst_series(judged_model(review, review.model)))[:_MOST_SERIES]
    rows = [
        [
            Cell(each.name),
            number_cell(each.mae),
            percent_cell(each.wape),
            number_cell(each.mean_error, signed=True),
            amount_cell(each.rows),
        ]
        for each in worst
    ]
    columns = (series_title(review.data), "MAE", "WAPE", "Mean error", "Rows")
    return Panel(
        grids=(Grid(columns, rows, actions=[TimeSettings.series.to(each.name) for each in worst]),)
    )


def _horizons(ask: Asker, review: Review) -> Panel:
    found = ask(by_horizon(rules_of(ask, review)))
    if not found:
        raise Unavailable("No row has both a time and a cutoff.")
    x = floats(list(found))
    errors = {
        name: floats([each.value(name, "mae") for each in found.values()])
        for name in review.data.names
    }
    lines = tuple(
        Line(x, values, color, name) for color, (name, values) in enumerate(errors.items())
    )
    own = errors[review.model]
    rows = [
        [amount_cell(horizon), *(figure_cell(each.figure(name, "mae")) for name in errors)]
        for horizon, each in found.items()
    ]
    return Panel(
        answer=f"The MAE of '{review.model}' goes from {number(own[0])} at horizon "
        f"{amount(x[0])} to "
        f"{number(own[-1])} at {amount(x[-1])}.",
        plots=(
            Plot(Axis.around("Steps ahead", x), Axis.around("MAE", 0, *errors.values()), lines),
        ),
        behind=Grid(("Horizon", *errors), rows),
    )


def _intervals(ask: Asker, review: Review) -> Panel:
    figures = {
        name: ask(interval_figures(judged_model(review, name))) for name in review.data.names
    }
    covered = [
        [
            model_cell(review, name),
            percent_cell(each.level),
            figure_cell(each.covered),
            number_cell(each.mean_width),
        ]
        for name, (own, _) in figures.items()
        for each in own
    ]
    losses = [
        [model_cell(review, name), Cell(f"{share:g}", share), number_cell(loss)]
        for name, (_, own) in figures.items()
        for share, loss in own.items()
    ]
    grids = (
        Grid(("Model", "Level", "Covered", "Mean width"), covered, "Coverage", essential=4),
        Grid(("Model", "Quantile", "Loss"), losses, "Pinball loss", essential=3),
    )
    shares = ask(held_shares(judged_model(review, review.model)))
    worst = worst_held(shares)
    answer = ""
    for each in [worst] if worst else shares[-1:]:
        answer = (
            f"The {100 * each.level:g}% interval of '{review.model}' holds "
            f"{whole_percent(each.covered)} of what happened"
        )
        if worst:
            answer += ": it misses too often" if each.is_narrow else ": it is wider than it need be"
        answer += "."
    return Panel(answer=answer, grids=tuple(grid for grid in grids if grid.rows))


SERIES = Analysis(
    "series",
    "Actual against forecast",
    _series,
    _series_controls,
    "Where a time was forecast more than once, the plot shows the latest forecast.",
)
WORST_SERIES = Analysis("worst_series", "Worst series", _worst)
HORIZONS = Analysis("horizons", "Error by horizon", _horizons)
INTERVALS = Analysis(
    "intervals",
    "Prediction intervals",
    _intervals,
    method="An interval covers a truth that lies on its limit.",
)
