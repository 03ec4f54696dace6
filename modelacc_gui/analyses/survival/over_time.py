"""Each model's AUC, were the horizon earlier or later."""

from functools import partial

import numpy as np

from modelacc_gui.analyses.survival.horizon import dragged_to, longest, round_times, time_axis
from modelacc_gui.data.named_horizon import time_unit
from modelacc_gui.errors import Unavailable
from modelacc_gui.metrics.arrays import Floats
from modelacc_gui.metrics.survival.auc_over_time import auc_over_time
from modelacc_gui.records import replace
from modelacc_gui.review.questions.asking import Asker, question
from modelacc_gui.review.questions.filtering import at_any_horizon
from modelacc_gui.review.state.review import ModelOnRows, Review
from modelacc_gui.tasks.survival import horizon_of
from modelacc_gui.tasks.survival_figures import auc_under, censoring_of, pairs_of, without_horizon
from modelacc_gui.views.formatting import number, number_cell
from modelacc_gui.views.marks import Axis, Band, Line, Mark, Plot, Points, Rule, floats
from modelacc_gui.views.panel import Analysis, Cell, Grid, Panel
from modelacc_gui.views.plain_data import Json
from modelacc_gui.wording import digits

Times = tuple[float, ...]
_MOST_TIMES = 12


def _times(review: Review) -> Times:
    return tuple(round_times(longest(review), _MOST_TIMES).tolist())


@question("Measuring the AUC over time")
def _aucs(ask: Asker, judged: ModelOnRows, times: Times) -> Floats:
    pairs = pairs_of(ask, judged)
    return auc_over_time(pairs.follow_up, pairs.levels, floats(times))


@question("Finding the intervals over time")
def _band(ask: Asker, judged: ModelOnRows, times: Times) -> Band:
    known = floats(times)[~np.isnan(ask(_aucs(judged, times)))]
    rows = at_any_horizon(ask, judged.scope)
    plain = rows.sample.before_censoring
    levels = pairs_of(ask, judged).levels
    ends = []
    for time in known.tolist():
        ask.progress(-1)
        figure, _ = auc_under(replace(censoring_of(rows), horizon=time), plain, levels)
        ends.append(figure.interval or (0.0, 1.0))
    low, high = np.reshape(ends, (-1, 2)).T
    return Band(known, low, high, judged.scope.data.names.index(judged.name))


@question("Drawing the AUC over time", quick=True)
def _lines(ask: Asker, models: tuple[ModelOnRows, ...], times: Times) -> tuple[Mark, ...]:
    marks: list[Mark] = [Rule(0.5, False)]
    for color, judged in enumerate(models):
        values = ask(_aucs(judged, times))
        is_known = ~np.isnan(values)
        x = floats(times)[is_known]
        marks += [Line(x, values[is_known], color, judged.name), Points(x, values[is_known], color)]
    return tuple(marks)


def _answer(review: Review, times: Times, values: Floats) -> str:
    known = np.flatnonzero(~np.isnan(values))
    if len(known) < 2:
        return ""
    unit = time_unit(review.data)
    first, last = (f"{number(values[n])} by {unit} {digits(times[n])}" for n in known[[0, -1]])
    return f"The AUC of '{review.model}' is {first}, and {last}."


def _show(ask: Asker, review: Review) -> Panel:
    times = _times(review)
    names = review.data.names
    models = tuple(without_horizon(review.one_class(name)) for name in names)
    values = np.array(ask.each(_aucs(judged, times) for judged in models))
    if np.isnan(values).all():
        raise Unavailable("At no time are there both rows with the event and rows without it.")
    current = names.index(review.model)
    marks = ask(_lines(models, times))
    extents = [values.ravel(), floats([0.5, 1])]
    if band := ask.if_ready(_band(models[current], times)):
        marks = (band, *marks)
        extents.append(band.low)
    drag = partial(dragged_to, review)
    plot = Plot(
        time_axis(review),
        Axis.around("ROC AUC", *extents),
        marks,
        live=(Rule(horizon_of(review), True, "accent", dash=0, width=2),),
        on_click=drag,
        on_drag=drag,
    )
    rows = [
        [Cell(digits(time), time), *map(number_cell, own)]
        for time, own in zip(times, values.T.tolist(), strict=True)
    ]
    return Panel(
        answer=_answer(review, times, values[current]),
        plots=(plot,),
        behind=Grid(("Horizon", *names), rows, "AUC over time"),
    )


def over_time_json(ask: Asker, review: Review, model: str) -> list[Json]:
    times = _times(review)
    values = ask(_aucs(without_horizon(review.one_class(model)), times))
    return [{"time": time, "value": value} for time, value in zip(times, values, strict=True)]


AUC_OVER_TIME = Analysis(
    "auc_over_time",
    "AUC over time",
    _show,
    method="The AUC at a time sets the rows with the event by then against those without it. "
    "Harrell's C counts pairs over all the follow-up, and Uno's up to the horizon. With "
    "censoring, intervals and paired tests come from each row's influence, including that on the "
    "censoring weights. That takes the place of DeLong's and McNemar's methods.",
)
