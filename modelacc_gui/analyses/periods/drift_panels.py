"""Score drift against a reference period, and the rows that have no truth yet."""

import math
from itertools import islice

import numpy as np

from modelacc_gui.analyses.metric_names import shown_metrics
from modelacc_gui.analyses.periods.calendar_periods import Periods, known_and_new, periods_of
from modelacc_gui.analyses.periods.checks import how_far, independent_bins, population_shift
from modelacc_gui.analyses.periods.monitoring import monitor_of, moved_columns, reference_of
from modelacc_gui.analyses.periods.timeline import ASSUMPTION
from modelacc_gui.metrics.arrays import ratio
from modelacc_gui.metrics.diagnosis.drift import chance_of_index
from modelacc_gui.metrics.diagnosis.lasting import SIZEABLE_PSI
from modelacc_gui.review.questions.asking import Asker
from modelacc_gui.review.state.review import Review
from modelacc_gui.review.state.settings import TimeSettings
from modelacc_gui.tasks.scoring import plain_scores, rule_of, task_of
from modelacc_gui.views.findings import SURE
from modelacc_gui.views.formatting import figure_cell, number, number_cell, percent
from modelacc_gui.views.marks import Axis, Bars, Plot, floats
from modelacc_gui.views.panel import Analysis, Cell, Choice, Control, Grid, Panel, as_options
from modelacc_gui.wording import counted, digits

_MOST_COLUMNS_LISTED = 12


def _movement(ask: Asker, review: Review, periods: Periods, places: tuple[int, int]) -> str:
    """A few rows give a large PSI by chance."""
    index = monitor_of(ask, review, periods, review.model).psi[places[1]]
    bins = independent_bins(ask, review, periods, review.model)[list(places)]
    sizes = bins.sum(axis=1)
    if index > SIZEABLE_PSI and chance_of_index(index, bins.shape[1], (sizes[0], sizes[1])) > SURE:
        return f"are not shown to have moved: PSI {number(index)}, which could be chance"
    return f"{how_far(index)}: PSI {number(index)}"


def _distributions(ask: Asker, review: Review, periods: Periods, places: tuple[int, int]) -> Plot:
    found = monitor_of(ask, review, periods, review.model)
    units = rule_of(ask, review, review.model).judged.units
    x = floats(range(found.bins.shape[1]))
    shares = [np.nan_to_num(ratio(found.bins[n], found.bins[n].sum())) for n in places]
    marks = (
        Bars(
            left=x - 0.42,
            right=x,
            bottom=0 * x,
            top=shares[0],
            color="negative",
            label=periods.names[places[0]],
        ),
        Bars(
            left=x,
            right=x + 0.42,
            bottom=0 * x,
            top=shares[1],
            color=review.data.names.index(review.model),
            label=periods.names[places[1]],
        ),
    )
    ticks = tuple((n + 0.5, digits(units.mirrored(edge), 3)) for n, edge in enumerate(found.edges))
    bins = Axis("Output, cut at the reference's deciles", -0.5, len(x) - 0.5, ticks)
    if found.classes:
        bins = Axis.of_names(list(found.classes), "Predicted class", flipped=False)
    return Plot(
        bins,
        Axis("Share of rows", 0, 1.05 * np.max(shares) or 1),
        marks,
    )


def _moved_grid(ask: Asker, periods: Periods, places: tuple[int, int]) -> tuple[Grid, ...]:
    moved = islice(ask(moved_columns(periods, *places)).items(), _MOST_COLUMNS_LISTED)
    rows = [[Cell(name), number_cell(index), Cell(how_far(index))] for name, index in moved]
    return (Grid(("Column", "PSI", ""), rows, "Columns that moved"),) if rows else ()


def compared_periods(periods: Periods, review: Review) -> tuple[int, int]:
    return reference_of(periods, review), periods.place_of(review.settings.time.shown, -1)


def _drift(ask: Asker, review: Review) -> Panel:
    periods = periods_of(ask, review, is_whole=True)
    places = compared_periods(periods, review)
    index = monitor_of(ask, review, periods, review.model).psi[places[1]]
    reference, shown = (periods.names[n] for n in places)
    movement = _movement(ask, review, periods, places)
    detail = ""
    if lasting := population_shift(ask, review, periods, review.model):
        detail = f"Over all the periods: {lasting.text}"
    elif index > SIZEABLE_PSI:
        detail = "Over all the periods, no lasting change is shown."
    return Panel(
        answer=f"From {reference} to {shown}, the outputs {movement}.",
        detail=detail,
        plots=(_distributions(ask, review, periods, places),),
        grids=_moved_grid(ask, periods, places),
    )


def _drift_controls(ask: Asker, review: Review) -> list[Control]:
    periods = periods_of(ask, review, is_whole=True)
    reference, shown = (periods.names[n] for n in compared_periods(periods, review))
    options = as_options(periods.names)
    return [
        Choice("Reference", TimeSettings.reference, reference, options),
        Choice("against", TimeSettings.shown, shown, options),
    ]


def _new_rows(ask: Asker, review: Review) -> Panel:
    periods = ask(known_and_new(review.scope))
    found = monitor_of(ask, review, periods, review.model)
    before = ask(plain_scores(rule_of(ask, review, review.model)))
    keys = [
        key
        for key in shown_metrics(review, task_of(review.data).listed_metrics)
        if key in found.estimated[1] and key != "flag_rate"
    ]
    rows = [
        [
            Cell(review.metric(key).label),
            figure_cell(before[key], interval=False),
            number_cell(found.estimated[1][key]),
        ]
        for key in keys
    ]
    answer = (
        f"In {counted(periods.by_period()[1], 'row')} with no truth, the outputs of "
        f"'{review.model}' {_movement(ask, review, periods, (0, 1))}."
    )
    if not math.isnan(found.flag_rate[1]):
        answer += (
            f" It flags {percent(found.flag_rate[1])}, against "
            f"{percent(found.flag_rate[0])} before."
        )
    estimates = (
        (Grid(("Metric", "Measured before", "Estimated now"), rows, "Estimates", essential=3),)
        if rows
        else ()
    )
    return Panel(
        answer=answer,
        detail=ASSUMPTION if rows else "",
        plots=(_distributions(ask, review, periods, (0, 1)),),
        grids=(*estimates, *_moved_grid(ask, periods, (0, 1))),
    )


_PSI = "PSI uses the deciles of the reference, with half a row added to each bin."
DRIFT = Analysis("drift", "Drift", _drift, _drift_controls, _PSI)
NEW_ROWS = Analysis("new_rows", "Rows with no truth yet", _new_rows, method=_PSI)
