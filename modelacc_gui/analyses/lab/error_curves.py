"""The lab's errors, against flexibility and against the training size."""

import math

import numpy as np

from modelacc_gui.analyses.lab.experiments import SIZES, Run, experiment, runs_by_size, unit_of
from modelacc_gui.analyses.variance.error_split import TERMS
from modelacc_gui.analyses.variance.panels import TERM_COLORS
from modelacc_gui.metrics.teaching.boundary_lab import Classified
from modelacc_gui.records import replace
from modelacc_gui.review.questions.asking import Asker, question
from modelacc_gui.review.state.declaration import Change
from modelacc_gui.review.state.review import Review
from modelacc_gui.review.state.settings import LabSettings
from modelacc_gui.views.formatting import amount_cell, number_cell
from modelacc_gui.views.marks import Axis, Line, Mark, Plot, Points, Rule, floats, nearest_place
from modelacc_gui.views.panel import Analysis, Cell, Grid, Panel

_HEADROOM = 2.5
"""Times the least error. A wild polynomial would flatten the U that the plot is for."""
_MARGIN = 1.08


@question("Tracing the errors", quick=True)
def _error_lines(_: Asker, run: Run, unit: str) -> Panel:
    x = np.arange(len(run.levels), dtype=float)
    terms = run.terms
    titles = {"noise": "Bayes error"} if isinstance(run, Classified) else TERMS
    parts = ("bias2" if "bias2" in terms else "bias2_plus_noise", "variance", "noise")
    lines = [Line(x, terms[key], TERM_COLORS[key], titles[key]) for key in parts if key in terms]
    lines += [
        Line(x, terms["training"], 2, "Training"),
        Line(x, terms["loss"], "ink", "Test", width=2.5),
    ]
    best = [int(run.razor.best.complexity)]
    chosen = [int(run.razor.chosen.complexity)]
    top = _MARGIN * min(terms["loss"].max(), _HEADROOM * terms["loss"].min()) or 1.0
    marks: tuple[Mark, ...] = (
        *lines,
        Points(x[best], terms["loss"][best], "good", "Optimum", size=9),
        Points(
            x[chosen],
            terms["loss"][chosen],
            "good",
            "Simplest that is as good",
            size=17,
            hollow=True,
        ),
    )
    levels = [f"{level:g}" for level in run.levels]
    rows = [
        [Cell(level), *(number_cell(line.y[n]) for line in lines)] for n, level in enumerate(levels)
    ]

    def move(at: float, _: float) -> Change:
        return LabSettings.level.to(nearest_place(at, len(levels)))

    x_axis = Axis.of_names(levels, f"Flexibility ({unit})", flipped=False)
    plot = Plot(x_axis, Axis("Error", 0, top), marks, on_click=move, on_drag=move)
    return Panel(plots=(plot,), behind=Grid((unit, *(line.label for line in lines)), rows))


def _by_flexibility(ask: Asker, review: Review) -> Panel:
    run, level = experiment(ask, review)
    panel = ask(_error_lines(run, unit_of(review)))
    live = (Rule(level, True, "accent", dash=0, width=2),)
    return replace(panel, plots=(replace(panel.plots[0], live=live),))


def _by_size(ask: Asker, review: Review) -> Panel:
    run, level = experiment(ask, review)
    errors = {review.settings.lab.size: (run.terms["training"][level], run.terms["loss"][level])}
    for size, other in runs_by_size(ask, review).items():
        for place in np.flatnonzero(other.levels == run.levels[level]):
            errors[size] = (other.terms["training"][place], other.terms["loss"][place])
    sizes = sorted(errors)
    x = np.log(floats(sizes))
    training, test = np.transpose([errors[size] for size in sizes])
    marks: list[Mark] = [Rule(math.log(review.settings.lab.size), True, "accent", dash=0, width=2)]
    if "noise" in run.terms:
        marks.append(Rule(run.terms["noise"][0], False, TERM_COLORS["noise"], "Least possible"))
    # The scale of the plot beside it, unless the level on show lies above that.
    shared = ask(_error_lines(run, unit_of(review))).plots[0].y
    top = max(shared.high, _MARGIN * run.terms["loss"][level])
    is_in_view = test <= top
    marks += [
        Line(x, training, 2, "Training"),
        Line(x, test, "ink", "Test", width=2.5),
        Points(x[is_in_view], test[is_in_view], "ink", size=6),
    ]
    ticks = tuple((math.log(size), str(size)) for size in SIZES)
    plot = Plot(
        replace(Axis.around("Training size (log scale)", np.log(SIZES)), ticks=ticks),
        replace(shared, high=top),
        (),
        live=tuple(marks),
        on_click=lambda at, _: LabSettings.size.to(SIZES[int(np.abs(np.log(SIZES) - at).argmin())]),
    )
    rows = [[amount_cell(size), *map(number_cell, errors[size])] for size in sizes]
    return Panel(plots=(plot,), behind=Grid(("Training size", "Training", "Test"), rows))


LAB_ERRORS = Analysis("lab_errors", "Error against flexibility", _by_flexibility)
LAB_SIZES = Analysis("lab_sizes", "Error against training size, at this flexibility", _by_size)
