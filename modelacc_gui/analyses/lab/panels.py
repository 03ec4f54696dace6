"""The lab: fits from many training sets, the U-shaped test error, and Occam's duel."""

from contextlib import suppress

import numpy as np

from modelacc_gui.analyses.lab.experiments import experiment, lab_columns
from modelacc_gui.analyses.variance.error_split import TERMS
from modelacc_gui.analyses.variance.panels import TERM_COLORS
from modelacc_gui.errors import Unavailable
from modelacc_gui.metrics import lab
from modelacc_gui.metrics.smoothers import FAMILIES
from modelacc_gui.review.questions import Asker, question
from modelacc_gui.review.review import Review
from modelacc_gui.review.setting import Change
from modelacc_gui.review.settings import LabSettings
from modelacc_gui.views.formatting import number, number_cell
from modelacc_gui.views.marks import Axis, Line, Mark, Plot, Points, Rule
from modelacc_gui.views.panel import (
    Analysis,
    Cell,
    Choice,
    Control,
    Grid,
    Number,
    Panel,
    Slider,
    as_options,
    button,
)

_FUNCTIONS = (("near-linear", "Near-linear"), ("curved", "Curved"), ("wiggly", "Very wiggly"))
_FITS_SHOWN = 20


def _level_text(review: Review, run: lab.Experiment, level: int) -> str:
    return f"{FAMILIES[review.settings.lab.family].unit} = {run.levels[level]:g}"


def _fits(ask: Asker, review: Review) -> Panel:
    run, level = experiment(ask, review)
    samples, fits = run.samples, run.fits[level]
    x, terms = samples.test_x, {key: float(values[level]) for key, values in run.terms.items()}
    marks: list[Mark] = [
        Line(x, fit, 0, "" if n else f"Fits ({_FITS_SHOWN} of {len(fits)})", 0.5, 0)
        for n, fit in enumerate(fits[:_FITS_SHOWN])
    ]
    marks.append(Points(samples.train_x[0], samples.train_y[0], "muted", "One training set", 6))
    names = ("x", "y")
    if samples.true_value is None:
        names = lab_columns(ask, review)[1:]
        finding = (
            "The true function is unknown, so bias² and noise stay together. Training sets are "
            f"bootstrap samples. Bias² + noise {number(terms['bias2_plus_noise'])}"
        )
    else:
        marks.append(Line(x, samples.true_value, "ink", "Truth", 2, 1))
        finding = f"Bias² {number(terms['bias2'])}, noise {number(terms['noise'])}"
    marks.append(Line(x, fits.mean(axis=0), 1, "Mean fit", 2.5, 0))
    best = int(run.razor.best.complexity)
    state = "the best" if level == best else "too stiff" if level < best else "too flexible"
    finding += (
        f", variance {number(terms['variance'])}: test MSE {number(terms['loss'])} at "
        f"{_level_text(review, run, level)}, which is {state}."
    )
    axes = (
        Axis.around(names[0], x, samples.train_x, margin=0.02),
        Axis.around(names[1], samples.train_y),
    )
    return Panel(finding, (Plot(*axes, tuple(marks)),))


def _controls(ask: Asker, review: Review) -> list[Control]:
    settings = review.settings
    truths = (*_FUNCTIONS, ("file", "From the open file")) if review.predictions else _FUNCTIONS
    families = tuple((key, family.label) for key, family in FAMILIES.items())
    controls: list[Control] = [Choice("Truth", LabSettings.function, settings.lab.function, truths)]
    if settings.lab.function != "file":
        controls.append(Number("Noise σ", LabSettings.noise, settings.lab.noise))
    elif review.predictions:
        with suppress(Unavailable):
            numeric, x, y = lab_columns(ask, review)
            controls += [
                Choice("x", LabSettings.x, x, as_options(numeric)),
                Choice("y", LabSettings.y, y, as_options(numeric)),
            ]
    controls += [
        Number("Training size", LabSettings.size, settings.lab.size),
        Choice(
            "Model",
            lambda key: LabSettings.family.to(key) | LabSettings.level.to(None),
            settings.lab.family,
            families,
        ),
        button(
            "Draw again",
            (LabSettings.seed.to(settings.lab.seed + 1) | LabSettings.duel_points.to(0)),
        ),
    ]
    with suppress(Unavailable):
        run, level = experiment(ask, review)
        text = _level_text(review, run, level)
        controls.append(
            Slider("Flexibility", LabSettings.level, level, 0, len(run.levels) - 1, text)
        )
    return controls


@question("Tracing the errors", quick=True)
def _error_lines(
    _: Asker, run: lab.Experiment, unit: str
) -> tuple[tuple[Mark, ...], Axis, Axis, Grid]:
    x, terms = np.arange(len(run.levels), dtype=float), run.terms
    keys = ("bias2", "variance", "noise") if "bias2" in terms else ("bias2_plus_noise", "variance")
    lines = [Line(x, terms[key], TERM_COLORS[key], TERMS[key]) for key in keys]
    lines += [
        Line(x, terms["training"], 2, "Training MSE"),
        Line(x, terms["loss"], "ink", "Test MSE", 2.5),
    ]
    best, chosen = [int(run.razor.best.complexity)], [int(run.razor.chosen.complexity)]
    marks: tuple[Mark, ...] = (
        *lines,
        Points(x[best], terms["loss"][best], "good", "Optimum", 9),
        Points(x[chosen], terms["loss"][chosen], "good", "One-SE choice", 17, hollow=True),
    )
    # A wild polynomial would flatten the U that this plot is for.
    top = min(terms["loss"].max(), max(terms["loss"][0], 2.5 * terms["loss"].min())) * 1.08 or 1.0
    levels = [f"{level:g}" for level in run.levels]
    rows = [
        [Cell(level), *(number_cell(line.y[n]) for line in lines)] for n, level in enumerate(levels)
    ]
    x_axis = Axis.of_names(levels, f"Flexibility ({unit})", flipped=False)
    return marks, x_axis, Axis("Error", 0, top), Grid((unit, *(line.label for line in lines)), rows)


def _errors(ask: Asker, review: Review) -> Panel:
    run, level = experiment(ask, review)
    marks, x, y, grid = ask(_error_lines(run, FAMILIES[review.settings.lab.family].unit))

    def move(at: float, _: float) -> Change:
        return LabSettings.level.to(int(np.clip(round(at), 0, len(run.levels) - 1)))

    live = (Rule(level, True, "accent", dash=0, width=2),)
    return Panel(plots=(Plot(x, y, marks, live, None, move, move),), behind=grid)


@question("Fitting the two curves", quick=True)
def _duel_panel(_: Asker, function: str, noise: float, new_points: int, seed: int) -> Panel:
    duel = lab.run_duel(function, noise, new_points, seed)
    names = [
        f"{kind} (degree {degree})"
        for kind, degree in zip(("Simple", "Complex"), duel.degrees, strict=True)
    ]
    marks: list[Mark] = [Line(duel.grid, curve, n, names[n]) for n, curve in enumerate(duel.curves)]
    marks.append(Points(duel.train_x, duel.train_y, "ink", "Training points"))
    finding = (
        "The complex curve passes through every training point. Which predicts new ones better?"
    )
    if new_points:
        marks.append(Points(duel.new_x, duel.new_y, "muted", "New points", 7, hollow=True))
        simple, complex_ = (int((a < b).sum()) for a, b in (duel.errors, duel.errors[::-1]))
        mse = (duel.errors**2).mean(axis=1)
        finding = (
            f"Nearer on new points: simple {simple}, complex {complex_}. "
            f"MSE: simple {number(mse[0])}, complex {number(mse[1])}."
        )
    y = Axis.around("y", duel.train_y, duel.curves[0], margin=0.45)
    return Panel(finding, (Plot(Axis.share("x"), y, tuple(marks)),))


def _duel(ask: Asker, review: Review) -> Panel:
    settings = review.settings
    function = "curved" if settings.lab.function == "file" else settings.lab.function
    return ask(
        _duel_panel(function, settings.lab.noise, settings.lab.duel_points, settings.lab.seed)
    )


def _duel_controls(ask: Asker, review: Review) -> list[Control]:
    shown = review.settings.lab.duel_points
    return [
        button("New point", LabSettings.duel_points.to(min(shown + 1, 10_000))),
        button("Ten more", LabSettings.duel_points.to(min(shown + 10, 10_000))),
        button("Start again", LabSettings.duel_points.to(0)),
    ]


LAB_FITS = Analysis(
    "lab_fits",
    "Fits from many training sets",
    _fits,
    _controls,
    "The lab fits seeded synthetic data, or bootstrap samples of two columns, "
    "and tests on other points.",
)
LAB_ERRORS = Analysis("lab_errors", "Error against flexibility", _errors)
DUEL = Analysis("duel", "Occam's duel", _duel, _duel_controls)
