"""Score drift against a reference period, and the rows that have no truth yet."""

import math
from itertools import islice

import numpy as np

from modelacc_gui.analyses.metric_names import shown_metrics
from modelacc_gui.analyses.periods.calendar_periods import Periods, known_and_new, periods_of
from modelacc_gui.analyses.periods.checks import how_far, independent_bins, population_shift
from modelacc_gui.analyses.periods.monitoring import monitor_of, moved_columns, reference_of
from modelacc_gui.analyses.periods.reference import (
    against_part,
    against_period,
    reference_parts,
    reference_scope,
)
from modelacc_gui.analyses.periods.stability import (
    Distributions,
    as_one_period,
    distributions_of,
    is_against_part,
    name_of_reference,
)
from modelacc_gui.analyses.periods.timeline import ASSUMPTION
from modelacc_gui.metrics.arrays import Floats, ratio
from modelacc_gui.metrics.diagnosis.drift import chance_of_index
from modelacc_gui.metrics.diagnosis.lasting import SIZEABLE_PSI
from modelacc_gui.review.questions.asking import Asker
from modelacc_gui.review.scores.points import shown_scale
from modelacc_gui.review.state.review import Review
from modelacc_gui.review.state.settings import TimeSettings
from modelacc_gui.tasks.scoring import plain_scores, rule_of, task_of
from modelacc_gui.views.findings import SURE
from modelacc_gui.views.formatting import figure_cell, number, number_cell, percent
from modelacc_gui.views.marks import Axis, Bars, Plot, floats
from modelacc_gui.views.panel import Analysis, Cell, Choice, Control, Grid, Panel, as_options
from modelacc_gui.views.plain_data import Json
from modelacc_gui.wording import counted, digits

_MOST_COLUMNS_LISTED = 12


def independent_share(ask: Asker, review: Review, periods: Periods) -> float:
    """What one of these rows is worth, as an independent one."""
    worth = independent_bins(ask, review, periods, review.model).sum()
    return float(np.nan_to_num(ratio(worth, periods.by_period().sum())))


def chance_of(found: Distributions, place: int, worth: float) -> float:
    """The p of a period's PSI. A few rows give a large one by chance."""
    sizes = (worth * found.reference.sum(), worth * found.bins[place].sum())
    return chance_of_index(found.psi[place], len(found.reference), sizes)


def movement_of(found: Distributions, place: int, worth: float) -> str:
    index = found.psi[place]
    if index > SIZEABLE_PSI and chance_of(found, place, worth) > SURE:
        return f"may not have moved: PSI {number(index)}, which could be chance"
    return f"{how_far(index)}: PSI {number(index)}"


def paired_bars(
    review: Review, bins: Axis, names: tuple[str, str], counts: tuple[Floats, Floats]
) -> Plot:
    """The shares of a reference, and beside them those of the rows that are set against it."""
    reference, name = names
    before, after = (np.nan_to_num(ratio(own, own.sum())) for own in counts)
    x = floats(range(len(before)))
    color = review.data.names.index(review.model)
    marks = (
        Bars(left=x - 0.42, right=x, bottom=0 * x, top=before, color="negative", label=reference),
        Bars(left=x, right=x + 0.42, bottom=0 * x, top=after, color=color, label=name),
    )
    return Plot(bins, Axis("Share of rows", 0, 1.05 * np.max([before, after]) or 1), marks)


def shown_edges(ask: Asker, review: Review, found: Distributions) -> list[float]:
    """In the model's points if it is shown so, and otherwise in its own units."""
    if scale := shown_scale(ask, review, review.model):
        return [scale.points_at(edge) for edge in found.edges]
    units = rule_of(ask, review, review.model).judged.units
    return [units.mirrored(edge) for edge in found.edges.tolist()]


def bins_axis(ask: Asker, review: Review, found: Distributions) -> Axis:
    if found.classes:
        return Axis.of_names(list(found.classes), "Predicted class", flipped=False)
    edges = shown_edges(ask, review, found)
    ticks = tuple((n + 0.5, digits(edge, 3)) for n, edge in enumerate(edges))
    unit = "Points" if shown_scale(ask, review, review.model) else "Output"
    return Axis(f"{unit}, cut at the reference's deciles", -0.5, len(edges) + 0.5, ticks)


def _movement(ask: Asker, review: Review, periods: Periods, place: int) -> str:
    found = distributions_of(ask, review, periods, review.model)
    return movement_of(found, place, independent_share(ask, review, periods))


def _distributions(ask: Asker, review: Review, periods: Periods, place: int) -> Plot:
    found = distributions_of(ask, review, periods, review.model)
    names = (name_of_reference(review, periods), periods.names[place])
    return paired_bars(
        review, bins_axis(ask, review, found), names, (found.reference, found.bins[place])
    )


def moved_json(moved: dict[str, float]) -> list[Json]:
    return [{"column": name, "psi": index} for name, index in moved.items()]


def moved_grids(moved: dict[str, float]) -> tuple[Grid, ...]:
    listed = islice(moved.items(), _MOST_COLUMNS_LISTED)
    rows = [[Cell(name), number_cell(index), Cell(how_far(index))] for name, index in listed]
    return (Grid(("Column", "PSI", "Reading"), rows, "Columns that moved"),) if rows else ()


def shown_period(periods: Periods, review: Review) -> int:
    return periods.place_of(review.settings.time.shown, -1)


def columns_moved(ask: Asker, review: Review, periods: Periods, place: int) -> dict[str, float]:
    """From the reference to one period."""
    part = reference_scope(review)
    if part is not None and is_against_part(review, by_default=False):
        return ask(moved_columns(periods, 0, place, ask(as_one_period(part))))
    return ask(moved_columns(periods, reference_of(periods, review), place))


def _drift(ask: Asker, review: Review) -> Panel:
    periods = periods_of(ask, review, is_whole=True)
    place = shown_period(periods, review)
    index = distributions_of(ask, review, periods, review.model).psi[place]
    over_all = ""
    if lasting := population_shift(ask, review, periods, review.model):
        over_all = f"Over all the periods: {lasting.text}"
    elif index > SIZEABLE_PSI:
        over_all = "Over all the periods, there is no sign of a lasting change."
    return Panel(
        answer=f"From {name_of_reference(review, periods)} to {periods.names[place]}, the outputs "
        f"{_movement(ask, review, periods, place)}.",
        plots=(_distributions(ask, review, periods, place),),
        grids=moved_grids(columns_moved(ask, review, periods, place)),
        footnote=over_all,
    )


def reference_choice(review: Review, periods: Periods, by_default: bool = False) -> Choice:
    """One of the periods, or a part that is not judged."""
    split = review.data.split
    parts = [each for each in (split.in_order if split else ()) if each not in review.judged_parts]
    value = periods.names[reference_of(periods, review)]
    if is_against_part(review, by_default):
        value = reference_parts(review)[0]
        parts = list(dict.fromkeys([*parts, value]))
    return Choice(
        "Reference",
        lambda name: against_part(name) if name in parts else against_period(name),
        value,
        as_options([*filter(None, parts), *periods.names]),
    )


def _drift_controls(ask: Asker, review: Review) -> list[Control]:
    periods = periods_of(ask, review, is_whole=True)
    shown = periods.names[shown_period(periods, review)]
    return [
        reference_choice(review, periods),
        Choice("against", TimeSettings.shown, shown, as_options(periods.names)),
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
        f"'{review.model}' {_movement(ask, review, periods, 1)}."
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
        plots=(_distributions(ask, review, periods, 1),),
        grids=(*estimates, *moved_grids(columns_moved(ask, review, periods, 1))),
    )


PSI_METHOD = "PSI uses the deciles of the reference, with half a row added to each bin."
DRIFT = Analysis("drift", "Drift", _drift, _drift_controls, PSI_METHOD)
NEW_ROWS = Analysis("new_rows", "Rows with no truth yet", _new_rows, method=PSI_METHOD)
