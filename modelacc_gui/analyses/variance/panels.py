"""The error of repeated predictions, split into its terms."""

import numpy as np

from modelacc_gui.analyses.variance.error_split import TERMS, ErrorSplit, error_split
from modelacc_gui.errors import Unavailable, causes
from modelacc_gui.metrics.arrays import Floats
from modelacc_gui.review.questions.asking import Asker
from modelacc_gui.review.state.review import Review
from modelacc_gui.review.state.settings import VarianceSettings
from modelacc_gui.views.formatting import figure_cell, number, percent
from modelacc_gui.views.marks import (
    Axis,
    Bars,
    Color,
    Line,
    Mark,
    Plot,
    Points,
    Rule,
    complexity_axis,
    floats,
)
from modelacc_gui.views.panel import (
    Analysis,
    Cell,
    Choice,
    Control,
    Grid,
    Number,
    Panel,
    as_options,
)

TERM_COLORS: dict[str, Color] = {
    **dict.fromkeys(("bias2", "bias2_plus_noise", "bias"), 1),
    **dict.fromkeys(("variance", "net_variance"), 0),
    **{"noise": "negative", "cross": 3, "loss": "ink"},
}
_ADVICE = {
    "variance": "Variance is error that changes with the training rows. More training data, "
    "regularisation or averaging several models usually helps.",
    "bias2": "Bias is error that the model makes whatever its training rows. A more "
    "flexible model or better features usually helps; more data alone does not.",
    "noise": "No model can remove noise; only better features or cleaner labels can.",
    "bias2_plus_noise": "The two cannot be separated without the true function or a known noise "
    "variance. If it is bias, a more flexible model helps; if it is noise, no model does.",
    "bias": "That includes any noise in the labels. A more flexible model or better features "
    "usually helps.",
}


def _terms(split: ErrorSplit) -> dict[str, Floats]:
    """The terms that add up to the loss, for each model."""
    results = list(split.results.values())
    keys = (
        ["bias", "net_variance"] if "bias" in results[0].terms else ["bias2_plus_noise", "variance"]
    )
    known = [key for key in ("noise", "bias2", "cross") if key in results[0].terms]
    if known := [key for key in known if results[0].terms[key].value is not None]:
        keys = [*known, "variance"]
    return {
        key: floats([result.terms[key].value or 0 for result in results]) for key in [*keys, "loss"]
    }


def _finding(split: ErrorSplit) -> tuple[str, str]:
    """The answer, and what to do about it."""
    terms = _terms(split)
    place = split.rounds.groups.index(split.shown)
    parts = {
        key: float(values[place]) for key, values in terms.items() if key not in ("loss", "cross")
    }
    largest = max(parts, key=parts.__getitem__)
    loss = float(terms["loss"][place])
    column = split.rounds.roles.complexity
    prefix = f"{column} " if split.best.complexity is not None else ""
    opening = f"The loss is least at {prefix}{split.best.name}. " if len(split.results) > 1 else ""
    if not loss:
        return f"{opening}For {prefix}{split.shown.name} the loss is zero.", ""
    answer = (
        f"{opening}For {prefix}{split.shown.name}, {TERMS[largest].lower()} dominates: "
        f"{percent(parts[largest] / loss)} of a loss of {number(loss)}."
    )
    return answer, _ADVICE[largest.removeprefix("net_")]


def _stacked(ask: Asker, review: Review) -> Panel:
    split = error_split(ask, review)
    terms = _terms(split)
    groups = split.rounds.groups
    x = np.arange(len(groups), dtype=float)
    marks = []
    above = np.zeros(len(x))
    below = np.zeros(len(x))
    for key, values in terms.items():
        if key != "loss":
            # A negative term hangs below zero, so that the marked loss is still their sum.
            start = np.where(values >= 0, above, below)
            bottom, top = np.sort([start, start + values], axis=0)
            marks.append(
                Bars(
                    left=x - 0.36,
                    right=x + 0.36,
                    bottom=bottom,
                    top=top,
                    color=TERM_COLORS[key],
                    label=TERMS[key],
                )
            )
            above = above + np.maximum(values, 0)
            below = below + np.minimum(values, 0)
    column = split.rounds.roles.complexity or ""
    names = [group.name for group in groups]
    plot = Plot(
        Axis.of_names(names, column, flipped=False),
        Axis.around(f"{split.rounds.roles.loss} loss".capitalize(), below, above, margin=0.04),
        (*marks, Points(x, terms["loss"], "ink", "Loss", 6)),
        on_click=lambda at, _: VarianceSettings.shown.to(
            names[int(np.clip(round(at), 0, len(names) - 1))]
        ),
    )
    keys = list(dict.fromkeys(["loss", "variance", *terms]))
    rows = [
        [Cell(g.name, g.complexity), *(figure_cell(split.results[g].terms[k]) for k in keys)]
        for g in groups
    ]
    actions = [VarianceSettings.shown.to(name) for name in names]
    grid = Grid(
        (column or "Model", *map(TERMS.__getitem__, keys)),
        rows,
        "",
        list(actions),
        groups.index(split.shown),
    )
    answer, advice = _finding(split)
    return Panel(answer, (plot,), (grid,), detail=advice, footnote=causes(split.warnings))


def _controls(ask: Asker, review: Review) -> list[Control]:
    split = error_split(ask, review)
    names = as_options(group.name for group in split.rounds.groups)
    controls: list[Control] = [Choice("Look at", VarianceSettings.shown, split.shown.name, names)]
    if split.rounds.roles.loss == "squared" and split.shown.true_value is None:
        controls.append(
            Number(
                "Noise variance",
                VarianceSettings.known_noise,
                review.settings.variance.known_noise,
                blank="unknown",
            )
        )
    return controls


def _curves(ask: Asker, review: Review) -> Panel:
    split = error_split(ask, review)
    groups = split.rounds.groups
    if len(groups) < 2 or split.best.complexity is None:
        raise Unavailable("Curves need a numeric complexity column with two levels or more.")
    levels = floats([group.complexity or 0 for group in groups])
    x, x_axis = complexity_axis(split.rounds.roles.complexity or "", levels)
    terms = _terms(split)
    best = groups.index(split.best)
    marks: list[Mark] = [
        Line(x, values, TERM_COLORS[key], TERMS[key]) for key, values in terms.items()
    ]
    marks += [
        Rule(x[best], True, "good"),
        Points(x[[best]], terms["loss"][[best]], "good", "Optimum", 11),
    ]
    return Panel(plots=(Plot(x_axis, Axis.around("Loss", 0, *terms.values()), tuple(marks)),))


ERROR_TERMS = Analysis(
    "terms",
    "Bias or variance?",
    _stacked,
    _controls,
    "Each point is averaged over its rounds, with variance divided by their number so that the "
    "terms add up exactly, and every point counts equally. Intervals come from resampling the "
    "rounds. Zero-one loss is bias plus net variance (Domingos 2000).",
)
TERM_CURVES = Analysis("term_curves", "Terms against complexity", _curves)
