"""The lab's runs, on synthetic data or on two columns of the open file."""

import numpy as np
import polars as pl

from modelacc_gui.data.tables.predictions import Predictions
from modelacc_gui.errors import Unavailable
from modelacc_gui.metrics import lab
from modelacc_gui.metrics.smoothers import FAMILIES
from modelacc_gui.review.column_values import column_kinds, column_numbers
from modelacc_gui.review.questions import Asker, question
from modelacc_gui.review.review import Review


@question("Drawing training sets", quick=True)
def _simulated(_: Asker, function: str, noise: float, size: int, seed: int) -> lab.Samples:
    return lab.simulate(function, noise, size, seed)


@question("Drawing training sets")
def _resampled(ask: Asker, data: Predictions, x: str, y: str, size: int, seed: int) -> lab.Samples:
    return lab.resample_columns(
        ask(column_numbers(data, x)), ask(column_numbers(data, y)), size, seed
    )


@question("Fitting the lab's models")
def _experiment(ask: Asker, samples: lab.Samples, family: str) -> lab.Experiment:
    return lab.run_experiment(samples, FAMILIES[family], ask.progress)


def lab_columns(ask: Asker, review: Review) -> tuple[list[str], str, str]:
    """The numeric columns of the open file, and those chosen as x and y."""
    data, settings = review.data, review.settings
    numeric = [name for name, kind in ask(column_kinds(data.table)).items() if kind.is_number]
    if len(numeric) < 2:
        raise Unavailable("The open file does not have two numeric columns.")
    y = next(name for name in (settings.lab.y, data.roles.truth, numeric[-1]) if name in numeric)
    others = (name for name in (*data.features, *numeric) if name != y)
    x = next(name for name in (settings.lab.x, *others) if name in numeric)
    return numeric, x or "", y or ""


def experiment(ask: Asker, review: Review) -> tuple[lab.Experiment, int]:
    """The lab's run, and the index of the level of flexibility on show."""
    settings = review.settings
    if settings.lab.function == "file":
        _, x, y = lab_columns(ask, review)
        samples = ask(_resampled(review.data, x, y, settings.lab.size, settings.lab.seed))
    else:
        samples = ask(
            _simulated(
                settings.lab.function, settings.lab.noise, settings.lab.size, settings.lab.seed
            )
        )
    run = ask(_experiment(samples, settings.lab.family))
    level = int(run.razor.best.complexity) if settings.lab.level is None else settings.lab.level
    return run, min(level, len(run.levels) - 1)


def experiment_frame(run: lab.Experiment) -> pl.DataFrame:
    """The run as a file of repeated predictions."""
    level, number, point = (axis.ravel() for axis in np.indices(run.fits.shape))
    samples = run.samples
    known = {} if samples.true_value is None else {"f": samples.true_value[point]}
    return pl.DataFrame(
        {"complexity": run.levels[level], "round": number + 1, "id": point + 1}
        | {"x": samples.test_x[point], **known}
        | {"y": samples.test_y[number, point], "pred": run.fits.ravel()}
    )
