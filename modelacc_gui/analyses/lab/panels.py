"""The lab's fits: one through its own training points, or the cloud of many."""

import math
from contextlib import suppress

import numpy as np

from modelacc_gui.analyses.lab.experiments import (
    OPEN_A_TABLE,
    Run,
    experiment,
    has_two_classes,
    lab_columns,
    unit_of,
    with_two_classes,
)
from modelacc_gui.errors import Unavailable
from modelacc_gui.metrics.teaching import lab
from modelacc_gui.metrics.teaching.boundary_lab import HEIGHT, Classified, boundary, in_own_units
from modelacc_gui.metrics.teaching.smoothers import FAMILIES
from modelacc_gui.review.questions.asking import Asker
from modelacc_gui.review.state.review import Review
from modelacc_gui.review.state.settings import LabSettings
from modelacc_gui.views.formatting import number
from modelacc_gui.views.marks import Axis, Heat, Line, Mark, Plot, Points, Strokes
from modelacc_gui.views.panel import (
    Analysis,
    Choice,
    Control,
    Number,
    Panel,
    Slider,
    Toggle,
    as_options,
    button,
)

_FUNCTIONS = (("near-linear", "Near-linear"), ("curved", "Curved"), ("wiggly", "Very wiggly"))
_MOSTLY = 0.5


def _level_text(review: Review, run: Run, level: int) -> str:
    return f"{unit_of(review)} = {run.levels[level]:g}"


def _curves(ask: Asker, review: Review, run: lab.Experiment, level: int) -> Plot:
    samples = run.samples
    fits = run.fits[level]
    x = samples.test_x
    marks: list[Mark] = []
    if review.settings.lab.all_fits:
        marks += [
            Line(x, fit, 0, "" if n else f"{len(fits)} fits", width=0.4, dash=0)
            for n, fit in enumerate(fits)
        ]
        marks.append(Line(x, fits.mean(axis=0), 1, "Their mean", width=2.5, dash=0))
    else:
        own_x = samples.train_x[0]
        marks += [
            Strokes(own_x, samples.train_y[0], own_x, run.first_fit[level], "faint", width=1),
            Points(own_x, samples.train_y[0], "muted", "Its training points", size=6),
            Line(x, fits[0], 0, "One fit", width=2.5, dash=0),
        ]
    titles = ("x", "y")
    if samples.true_value is None:
        titles = lab_columns(ask, review)[1:]
    else:
        marks.append(Line(x, samples.true_value, "ink", "Truth", width=2, dash=1))
    return Plot(
        Axis.around(titles[0], x, samples.train_x, margin=0.02),
        Axis.around(titles[1], samples.train_y),
        tuple(marks),
    )


def _boundaries(review: Review, run: Classified, level: int) -> Plot:
    maps = run.votes[level] if review.settings.lab.all_fits else run.votes[level, :1]
    marks: list[Mark] = [Heat(0.02 + 0.25 * (maps > 0.5).mean(axis=0), (0, 1, -HEIGHT, HEIGHT))]
    label = "Its boundary" if len(maps) == 1 else f"{len(maps)} boundaries"
    for n, votes in enumerate(maps):
        starts, ends = boundary(votes)
        marks.append(
            Strokes(
                *in_own_units(starts),
                *in_own_units(ends),
                0,
                "" if n else label,
                width=2 if len(maps) == 1 else 1,
            )
        )
    if len(maps) == 1:
        marks += [
            Points(*in_own_units(run.points[run.classes]), "positive", "Class 1"),
            Points(*in_own_units(run.points[~run.classes]), "ink", "Class 0", hollow=True),
        ]
    x = np.linspace(0, 1, 200)
    marks.append(
        Line(
            x, lab.TRUE_FUNCTIONS[review.settings.lab.function](x), "ink", "Bayes boundary", dash=1
        )
    )
    return Plot(Axis("x₁", 0, 1), Axis("x₂", -HEIGHT, HEIGHT), tuple(marks))


def _terms_sentence(run: Run, level: int) -> str:
    terms = {key: number(values[level]) for key, values in run.terms.items()}
    if isinstance(run, Classified):
        return (
            f"Test error {terms['loss']}, training error {terms['training']}. No model can do "
            f"better than {terms['noise']}."
        )
    if "bias2" in terms:
        return (
            f"Test MSE {terms['loss']} = bias² {terms['bias2']} + variance {terms['variance']} + "
            f"noise {terms['noise']}."
        )
    return (
        f"Test MSE {terms['loss']} = variance {terms['variance']} + bias² and noise "
        f"{terms['bias2_plus_noise']}. "
        "The true function is unknown, so those two stay together. Training sets are bootstrap "
        "samples."
    )


def _verdict(run: Run, level: int) -> str:
    """Read from the curve of test errors, on which the optimum and the one-SE choice are marked."""
    best = int(run.razor.best.complexity)
    loss = run.terms["loss"]
    if loss[level] <= run.razor.limit or math.isclose(loss[level], loss[best]):
        return "about right"
    if isinstance(run, Classified):
        return "too flexible: it overfits" if level > best else "too stiff: it underfits"
    added_variance = run.terms["variance"][level] - run.terms["variance"][best]
    if level > best and added_variance <= 0:
        return "worse than the optimum, though its fits vary no more"
    if level > best:
        return "too flexible: it overfits"
    if added_variance > _MOSTLY * (loss[level] - loss[best]):
        return "unsteady: its fits vary more than the optimum's"
    return "too stiff: it underfits"


def _wild_fits(run: Run, level: int) -> str:
    """The mean of a few fits keeps some of their variance, which then reads as bias."""
    if isinstance(run, Classified):
        return ""
    bias = run.terms["bias2" if "bias2" in run.terms else "bias2_plus_noise"][level]
    left_in_mean = run.terms["variance"][level] / (lab.ROUNDS - 1)
    if bias <= run.razor.best.mean or left_in_mean <= _MOSTLY * bias:
        return ""
    return "Some fits swing wildly where training points are few, which inflates bias² too."


def _fits(ask: Asker, review: Review) -> Panel:
    run, level = experiment(ask, review)
    plot = (
        _boundaries(review, run, level)
        if isinstance(run, Classified)
        else _curves(ask, review, run, level)
    )
    return Panel(
        answer=f"At {_level_text(review, run, level)} the model is {_verdict(run, level)}.",
        detail=f"{_terms_sentence(run, level)} {_wild_fits(run, level)}".strip(),
        plots=(plot,),
    )


def _data_controls(ask: Asker, review: Review) -> list[Control]:
    chosen = review.settings.lab
    truths = (*_FUNCTIONS, ("file", "From a table of yours"))
    controls: list[Control] = [Choice("Truth", LabSettings.function, chosen.function, truths)]
    if chosen.function != "file":
        controls += [
            Toggle(
                "Two classes",
                with_two_classes,
                chosen.two_classes,
            ),
            Number("Noise σ", LabSettings.noise, chosen.noise),
        ]
    else:
        with suppress(Unavailable):
            numeric, x, y = lab_columns(ask, review)
            controls += [
                Choice("x", LabSettings.x, x, as_options(numeric)),
                Choice("y", LabSettings.y, y, as_options(numeric)),
                button("Another table…", OPEN_A_TABLE),
            ]
    return [*controls, Number("Training size", LabSettings.size, chosen.size)]


def _controls(ask: Asker, review: Review) -> list[Control]:
    chosen = review.settings.lab
    controls = _data_controls(ask, review)
    if not has_two_classes(review):
        families = tuple((key, family.label) for key, family in FAMILIES.items())
        controls.append(
            Choice(
                "Model",
                lambda key: LabSettings.family.to(key) | LabSettings.level.to(None),
                chosen.family,
                families,
            )
        )
    controls += [
        Toggle("Many training sets", LabSettings.all_fits, chosen.all_fits),
        button("Draw again", LabSettings.seed.to(chosen.seed + 1) | LabSettings.duel_points.to(0)),
    ]
    with suppress(Unavailable):
        run, level = experiment(ask, review)
        controls.append(
            Slider(
                "Flexibility",
                LabSettings.level,
                level,
                high=len(run.levels) - 1,
                text=_level_text(review, run, level),
            )
        )
    return controls


LAB_FITS = Analysis(
    "lab_fits",
    "Fits",
    _fits,
    _controls,
    "The lab fits seeded synthetic data, or bootstrap samples of two columns, and tests on "
    "other points.",
)
