"""The lab's runs, on synthetic data or on two columns of the open file."""

from collections.abc import Sequence
from typing import cast

import numpy as np
import polars as pl

from modelacc_gui.data.numbers import numbers_or_nan
from modelacc_gui.data.table import Table
from modelacc_gui.errors import Command, InputError, Remedy, Unavailable
from modelacc_gui.metrics.arrays import Floats
from modelacc_gui.metrics.teaching import lab
from modelacc_gui.metrics.teaching.boundary_lab import Classified, classify, neighbour_counts
from modelacc_gui.metrics.teaching.smoothers import FAMILIES
from modelacc_gui.review.questions.asking import Asker, Question, question
from modelacc_gui.review.questions.column_values import column_kinds
from modelacc_gui.review.state.declaration import Change
from modelacc_gui.review.state.review import Review
from modelacc_gui.review.state.settings import LabSettings
from modelacc_gui.views.marks import floats

Run = lab.Experiment | Classified
OPEN_A_TABLE = Command("lab-table")
SIZES = (10, 20, 40, 80, 160, 300)
BOUNDARIES_SHOWN = 6
_POINTS_IN_A_PLANE = 250
"""A plane needs far more points than a line."""


@question("Drawing training sets", quick=True)
def _simulated(_: Asker, function: str, noise: float, size: int, seed: int) -> lab.Samples:
    return lab.simulate(function, noise, size, seed)


@question("Drawing training sets")
def _resampled(_: Asker, table: Table, x: str, y: str, size: int, seed: int) -> lab.Samples:
    xs = numbers_or_nan(table, table.column(x))
    ys = numbers_or_nan(table, table.column(y))
    return lab.resample_columns(xs, ys, size, seed)


@question("Fitting the lab's models")
def _experiment(
    ask: Asker, samples: lab.Samples, family: str, levels: tuple[float, ...]
) -> lab.Experiment:
    return lab.run_experiment(samples, FAMILIES[family], ask.progress, floats(levels))


@question("Fitting the lab's models")
def _classified(
    ask: Asker, drawn: tuple[str, float, int, int], levels: tuple[float, ...], mapped: int
) -> Classified:
    return classify(*drawn, floats(levels), mapped, ask.progress)


def _own_table(review: Review) -> Table:
    """The table that was opened for the Lab, or else the predictions'."""
    held = review.numbers or review.predictions
    if held is None:
        raise Unavailable("No table is open.", Remedy("", "Open a Table…", OPEN_A_TABLE))
    return held.table


def lab_columns(ask: Asker, review: Review) -> tuple[list[str], str, str]:
    """The numeric columns of the user's table, and those chosen as x and y."""
    chosen = review.settings.lab
    kinds = ask(column_kinds(_own_table(review)))
    numeric = [name for name, kind in kinds.items() if kind.is_number]
    truth = None
    features: Sequence[str] = ()
    if review.numbers:
        numeric = list(review.numbers.roles.columns)
    else:
        truth = review.data.roles.truth
        features = review.data.features
    if len(numeric) < 2:
        raise Unavailable("The open file does not have two numeric columns.")
    y = next(name for name in (chosen.y, truth, numeric[-1]) if name in numeric)
    others = (name for name in (*features, *numeric) if name != y)
    x = next(name for name in (chosen.x, *others) if name in numeric)
    return numeric, x or "", y or ""


def has_two_classes(review: Review) -> bool:
    return review.settings.lab.two_classes and review.settings.lab.function != "file"


def unit_of(review: Review) -> str:
    return "k" if has_two_classes(review) else FAMILIES[review.settings.lab.family].unit


def _levels(review: Review, size: int) -> Floats:
    return (
        neighbour_counts(size)
        if has_two_classes(review)
        else FAMILIES[review.settings.lab.family].levels(size)
    )


def _run(ask: Asker, review: Review, size: int, levels: Floats, mapped: int = 0) -> Question[Run]:
    chosen = review.settings.lab
    drawn = (chosen.function, chosen.noise, size, chosen.seed)
    if has_two_classes(review):
        return cast(Question[Run], _classified(drawn, tuple(levels), mapped))
    if chosen.function == "file":
        _, x, y = lab_columns(ask, review)
        samples = ask(_resampled(_own_table(review), x, y, size, chosen.seed))
    else:
        samples = ask(_simulated(*drawn))
    return cast(Question[Run], _experiment(samples, chosen.family, tuple(levels)))


def experiment(ask: Asker, review: Review) -> tuple[Run, int]:
    """The lab's run, and the index of the level of flexibility on show."""
    chosen = review.settings.lab
    run = ask(_run(ask, review, chosen.size, _levels(review, chosen.size), BOUNDARIES_SHOWN))
    level = int(run.razor.best.complexity) if chosen.level is None else chosen.level
    return run, min(level, len(run.levels) - 1)


def runs_by_size(ask: Asker, review: Review) -> dict[int, Run]:
    """Each at the levels on show, as far as its size allows, so that a drag fits nothing anew."""
    shown = _levels(review, review.settings.lab.size)
    wanted = {size: shown[shown <= _levels(review, size).max()] for size in SIZES}
    runs = ask.each(_run(ask, review, size, levels) for size, levels in wanted.items())
    return dict(zip(wanted, runs, strict=True))


def experiment_frame(run: Run) -> pl.DataFrame:
    """The run as a file of repeated predictions."""
    if isinstance(run, Classified):
        raise InputError("Only the runs that predict a number can be exported.")
    level, number, point = (axis.ravel() for axis in np.indices(run.fits.shape))
    samples = run.samples
    columns = {
        "complexity": run.levels[level],
        "round": number + 1,
        "id": point + 1,
        "x": samples.test_x[point],
    }
    if samples.true_value is not None:
        columns["f"] = samples.true_value[point]
    return pl.DataFrame(columns | {"y": samples.test_y[number, point], "pred": run.fits.ravel()})


def with_two_classes(is_on: bool) -> Change:
    size = _POINTS_IN_A_PLANE if is_on else LabSettings.size.default
    return (
        LabSettings.two_classes.to(is_on) | LabSettings.size.to(size) | LabSettings.level.to(None)
    )
