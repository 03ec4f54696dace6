"""A search as a curve for one parameter, and as a heat map for two."""

from functools import partial
from typing import Literal

import numpy as np

from modelacc_gui.analyses.choose.profile import (
    Levels,
    best_in_each,
    diagnose,
    edge_sentence,
    held_path,
    levels_of,
)
from modelacc_gui.analyses.choose.rule import RULES, rule_choice
from modelacc_gui.analyses.choose.search import (
    USUAL_RESAMPLES,
    Search,
    Simpler,
    pairing,
    search_cautions,
    search_of,
    trade_off,
)
from modelacc_gui.analyses.score_choice import score_choice
from modelacc_gui.data.tables.parameters import Parameter
from modelacc_gui.errors import as_cautions, causes
from modelacc_gui.metrics.arrays import Floats, Ints
from modelacc_gui.records import replace
from modelacc_gui.review.questions.asking import Asker, question
from modelacc_gui.review.state.declaration import Change, Setting
from modelacc_gui.review.state.records import Selection
from modelacc_gui.review.state.review import Review
from modelacc_gui.review.state.settings import ChooseSettings, TableSettings
from modelacc_gui.views.formatting import number, number_cell
from modelacc_gui.views.marks import (
    Axis,
    Heat,
    Line,
    Mark,
    Plot,
    Points,
    Rule,
    Strokes,
    Text,
    complexity_axis,
    floats,
    rectangle,
)
from modelacc_gui.views.panel import Analysis, Cell, Choice, Control, Grid, Number, Panel
from modelacc_gui.wording import counted

_MOST_LISTED = 50
_MOST_DRAWN_LEVELS = 40
_WAYS = (
    ("smaller", "smaller is simpler"),
    ("larger", "larger is simpler"),
    ("neither", "takes no part"),
)


def _axes_of(search: Search, review: Review) -> list[Parameter]:
    """The parameters on show come first. Until the user picks, they are those that matter most."""

    def effect(parameter: Parameter) -> float:
        return float(np.ptp(search.folds.mean[best_in_each(search, levels_of(parameter).codes)]))

    chosen = (review.settings.choose.across, review.settings.choose.down)
    rest = sorted(search.folds.tuned, key=lambda each: (each.numbers is None, -effect(each)))
    across = next((each for each in rest if each.column == chosen[0]), rest[0])
    rest.remove(across)
    return [across, *sorted(rest, key=lambda each: each.column != chosen[1])]


def _selecting(search: Search, place: int) -> Change:
    row = int(search.folds.rows[place])
    return TableSettings.current.to(row) | TableSettings.selection.to(Selection("all"))


def _selected(search: Search, review: Review) -> Ints:
    return np.flatnonzero(search.folds.rows == review.settings.table.current)


def _listed_places(search: Search) -> list[int]:
    """The candidates to list: of a long list or a grid, only those that are good enough."""
    places = [each.place for each in search.razor.candidates]
    if len(places) <= _MOST_LISTED and len(search.folds.tuned) <= 1:
        return places
    is_good = search.is_good
    places = [place for place in places if is_good[place]][:_MOST_LISTED]
    if search.razor.best.place not in places:
        places.append(search.razor.best.place)
    return places


def _candidate_grid(search: Search) -> Grid:
    folds = search.folds
    razor = search.razor
    is_good = search.is_good
    places = _listed_places(search)
    figures = {
        folds.metric: folds.mean,
        "SE": search.se,
        "Training": folds.train_mean,
        "Fit (s)": folds.fit_seconds,
    }
    figures = {title: values for title, values in figures.items() if not np.isnan(values).all()}
    remarks = {place: "good enough" for place in places if is_good[place]}
    remarks |= {razor.best.place: "best", razor.chosen.place: "chosen"}
    rows = [
        [
            Cell(remarks.get(place, "")),
            *(
                Cell(each.text(place), None if each.numbers is None else each.numbers[place])
                for each in folds.tuned
            ),
            *(number_cell(values[place]) for values in figures.values()),
        ]
        for place in places
    ]
    return Grid(
        ("Verdict", *(each.name for each in folds.tuned), *figures),
        rows,
        actions=[_selecting(search, place) for place in places],
        current=places.index(razor.chosen.place),
        essential=min(len(folds.tuned), 3) + 2,
    )


def _positions(parameter: Parameter) -> tuple[Floats, Axis, Levels]:
    levels = levels_of(parameter, _MOST_DRAWN_LEVELS)
    if parameter.numbers is None or np.isnan(parameter.numbers).any():
        return (
            levels.codes.astype(float),
            Axis.of_names(levels.texts, parameter.name, flipped=False),
            levels,
        )
    return *complexity_axis(parameter.name, parameter.numbers), levels


def _good_label(search: Search) -> str:
    return "Equally good" if search.rule == "paired" else f"Within {search.band}"


def _zone(x: Floats, end: float, text: str, y: Axis) -> list[Mark]:
    if not len(x):
        return []
    low, high = sorted((x[np.abs(x - end).argmax()], end))
    side: Literal["left", "right"] = "right" if end == low else "left"
    return [
        rectangle((low, high, y.low, y.high), "warning", 0.1),
        Text(end, y.low + 0.05 * (y.high - y.low), text, "muted", side),
    ]


@question("Drawing the search", quick=True)
def _curve(_: Asker, search: Search, parameter: Parameter) -> tuple[Plot, Floats, str]:
    folds = search.folds
    x, x_axis, levels = _positions(parameter)
    leaders = held_path(search, parameter)
    is_held = leaders is not None
    if leaders is None:
        leaders = best_in_each(search, levels.codes)
    found = diagnose(search, parameter)
    half = np.nan_to_num(search.se[leaders])
    test = folds.mean[leaders]
    y_axis = Axis.around(
        folds.metric,
        test - half,
        test + half,
        folds.train_mean[leaders],
        search.razor.limit,
        search.razor.chosen.mean,
        margin=0.14,
    )
    ends = (
        (x_axis.high, x_axis.low)
        if search.simpler[parameter.column] == "larger"
        else (x_axis.low, x_axis.high)
    )
    marks = _zone(x[found.underfit], ends[0], "underfits", y_axis) + _zone(
        x[found.overfit], ends[1], "overfits", y_axis
    )
    marks.append(Rule(search.razor.limit, False, "good"))
    if len(leaders) < len(x):
        marks.append(Points(x, folds.mean, "negative", "Other candidates", size=5, opacity=0.5))
    # A line between names would show a trend where there is only the alphabet.
    trace = Points if parameter.numbers is None else Line
    if not np.isnan(folds.train_mean).all():
        marks.append(trace(x[leaders], folds.train_mean[leaders], 1, "Training"))
    chosen = [search.razor.chosen.place]
    line = "Test" if is_held or len(leaders) == len(x) else "Best test at each value"
    marks += [
        trace(x[leaders], test, 0, f"{line} ± standard error" if search.has_errors else line),
        Strokes(x[leaders], test - half, x[leaders], test + half, 0),
        Points(x[leaders], test, 0, size=5),
        Points(x[search.is_good], folds.mean[search.is_good], "good", _good_label(search)),
        Points(x[chosen], folds.mean[chosen], "good", "Chosen", size=18, hollow=True),
    ]

    def nearest(at_x: float, at_y: float) -> int:
        across = (x - at_x) / (x_axis.high - x_axis.low)
        return int(np.hypot(across, (folds.mean - at_y) / (y_axis.high - y_axis.low)).argmin())

    plot = Plot(
        x_axis,
        y_axis,
        tuple(marks),
        readout=lambda *at: f"{search.title(nearest(*at))}: {number(folds.mean[nearest(*at)])}",
        on_click=lambda *at: _selecting(search, nearest(*at)),
    )
    return plot, x, found.sentence


@question("Listing the candidates", quick=True)
def _listed(_: Asker, search: Search) -> Grid:
    return _candidate_grid(search)


def _validation(ask: Asker, review: Review) -> Panel:
    search = search_of(ask, review)
    plot, x, diagnosis = ask(_curve(search, _axes_of(search, review)[0]))
    selected = _selected(search, review)
    ring = Points(x[selected], search.folds.mean[selected], "accent", size=13, hollow=True)
    cautions = causes(as_cautions(search_cautions(search, review)))
    notes = [pairing(search), diagnosis, edge_sentence(search), cautions]
    return Panel(
        answer=f"Choose {search.title(search.razor.chosen.place)}.",
        detail=trade_off(search),
        plots=(replace(plot, live=(ring,)),),
        grids=(ask(_listed(search)),),
        footnote=" ".join(filter(None, notes)),
    )


def _parameter_choice(label: str, setting: Setting[str | None], shown: list[Parameter]) -> Choice:
    options = sorted((each.column, each.name) for each in shown)
    return Choice(label, setting, shown[0].column, tuple(options))


def _with_way(review: Review, column: str, way: Simpler) -> Change:
    return ChooseSettings.simpler.to(review.settings.choose.simpler | {column: way})


def _controls(ask: Asker, review: Review) -> list[Control]:
    if review.folds is None:
        return []
    search = search_of(ask, review)
    chosen = review.settings.choose
    controls = score_choice(search.folds)
    if search.is_worse is not None and chosen.margin is None:
        controls.append(rule_choice(search.rule))
    if len(search.folds.tuned) > 1:
        controls.append(_parameter_choice("Along", ChooseSettings.across, _axes_of(search, review)))
    controls += [
        Choice(
            each.name, partial(_with_way, review, each.column), search.simpler[each.column], _WAYS
        )
        for each in search.folds.tuned
        if each.numbers is not None
    ]
    if search.folds.deviation is not None:
        controls.append(
            Number(
                "Resamples", ChooseSettings.resamples, chosen.resamples, blank=str(USUAL_RESAMPLES)
            )
        )
    if not search.has_errors or chosen.margin is not None:
        controls.append(Number("Margin", ChooseSettings.margin, chosen.margin, blank="none"))
    return controls


@question("Shading the search", quick=True)
def _heat_map(_: Asker, search: Search, across: Parameter, down: Parameter) -> Panel:
    folds = search.folds
    columns = levels_of(across)
    rows = levels_of(down)
    shape = (len(rows.texts), len(columns.texts))
    leaders = best_in_each(search, rows.codes * shape[1] + columns.codes)
    cells = (rows.codes[leaders], columns.codes[leaders])
    means = np.full(shape, np.nan)
    means[cells] = folds.mean[leaders]
    # By rank, or one failed candidate would make all the others look alike.
    shades = np.full(shape, np.nan)
    ranks = np.unique(folds.sign * folds.mean[leaders], return_inverse=True)[1]
    shades[cells] = 0.05 + 0.6 * ranks / max(1, ranks.max())
    good = leaders[search.is_good[leaders]]
    chosen = [search.razor.chosen.place]
    marks = (
        Heat(
            shades,
            (-0.5, shape[1] - 0.5, -0.5, shape[0] - 0.5),
            lambda row, column: "" if np.isnan(means[row, column]) else number(means[row, column]),
        ),
        Points(
            floats(columns.codes[good]) + 0.4,
            floats(rows.codes[good]) + 0.28,
            "ink",
            _good_label(search),
            size=6,
        ),
        Points(
            floats(columns.codes[chosen]) + 0.4,
            floats(rows.codes[chosen]) + 0.28,
            "ink",
            "Chosen",
            size=14,
            hollow=True,
        ),
    )

    def nearest(x: float, y: float) -> int:
        return int(leaders[np.hypot(cells[1] - x, cells[0] - y).argmin()])

    plot = Plot(
        Axis.of_names(columns.texts, across.name, flipped=False),
        Axis.of_names(rows.texts, down.name, flipped=False),
        marks,
        readout=lambda x, y: search.title(nearest(x, y)),
        on_click=lambda x, y: _selecting(search, nearest(x, y)),
    )
    return Panel(
        answer=f"{search.is_good.sum():,} of {counted(len(folds.mean), 'candidate')} are "
        f"{search.standard} the best.",
        plots=(plot,),
        footnote=f"Each cell shows its best {folds.metric}."
        if len(leaders) < len(folds.mean)
        else "",
    )


def _two_parameters(ask: Asker, review: Review) -> Panel:
    search = search_of(ask, review)
    across, down, *_ = _axes_of(search, review)
    return ask(_heat_map(search, across, down))


def _heat_controls(ask: Asker, review: Review) -> list[Control]:
    others = _axes_of(search_of(ask, review), review)[1:]
    return [_parameter_choice("Against", ChooseSettings.down, others)] if len(others) > 1 else []


VALIDATION = Analysis(
    "validation",
    "The simplest of the equally good",
    _validation,
    _controls,
    f"{RULES} With several parameters, simplest is the lowest sum of their ranks.",
)
TWO_PARAMETERS = Analysis("two_parameters", "Two parameters", _two_parameters, _heat_controls)
