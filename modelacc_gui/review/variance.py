"""Bias and variance: measured on a file of repeated predictions, or made in the lab."""

from dataclasses import dataclass

import numpy as np
import polars as pl

from modelacc_gui.data.predictions import Predictions
from modelacc_gui.data.rounds import WHAT_IS_NEEDED, RoundGroup, Rounds
from modelacc_gui.data.table import Table, counted
from modelacc_gui.errors import Unavailable
from modelacc_gui.metrics import bias_variance, lab
from modelacc_gui.metrics.bias_variance import Decomposition
from modelacc_gui.metrics.smoothers import FAMILIES
from modelacc_gui.review.asking import Asker, question
from modelacc_gui.review.columns import column_kinds, column_numbers
from modelacc_gui.review.review import Review

TERMS = {
    "loss": "Loss",
    "variance": "Variance",
    "bias2_plus_noise": "Bias² + noise",
    "bias2": "Bias²",
    "noise": "Noise",
    "cross": "Cross term",
    "bias": "Bias",
    "net_variance": "Net variance",
}


@question("Splitting the error")
def _decomposition(ask: Asker, group: RoundGroup, loss: str) -> Decomposition:
    if loss == "zero-one":
        return bias_variance.decompose_zero_one(group.predicted, group.truth, progress=ask.progress)
    return bias_variance.decompose_squared(
        group.predicted, group.truth, group.true_value, progress=ask.progress
    )


@dataclass(frozen=True, eq=False)
class ErrorSplit:
    rounds: Rounds
    results: dict[RoundGroup, Decomposition]
    best: RoundGroup
    shown: RoundGroup
    warnings: tuple[str, ...]


def error_split(ask: Asker, review: Review) -> ErrorSplit:
    if (rounds := review.rounds) is None:
        raise Unavailable(f"{WHAT_IS_NEEDED} The samples have such a file, and the Lab needs none.")
    found = ask.each(_decomposition(group, rounds.roles.loss or "") for group in rounds.groups)
    warnings, noise = list(rounds.warnings), review.settings.known_noise
    if noise is not None and rounds.roles.loss == "squared":
        found = [bias_variance.with_known_noise(result, noise) for result in found]
        if any((result.terms["bias2"].value or 0) < 0 for result in found):
            warnings.append(
                "The stated noise exceeds bias² plus noise, so bias² comes out negative."
            )
    if ties := sum(result.tied_votes for result in found):
        warnings.append(
            f"The vote was tied at {counted(ties, 'point')}; it went to the first class."
        )
    results = dict(zip(rounds.groups, found, strict=True))
    best = min(results, key=lambda group: results[group].terms["loss"].value or 0.0)
    shown = next((g for g in rounds.groups if g.name == review.settings.round_group), best)
    return ErrorSplit(rounds, results, best, shown, tuple(warnings))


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
    y = next(name for name in (settings.lab_y, data.roles.truth, numeric[-1]) if name in numeric)
    others = (name for name in (*data.features, *numeric) if name != y)
    x = next(name for name in (settings.lab_x, *others) if name in numeric)
    return numeric, x or "", y or ""


def experiment(ask: Asker, review: Review) -> tuple[lab.Experiment, int]:
    """The lab's run, and the index of the level of flexibility on show."""
    s = review.settings
    if s.lab_function == "file":
        _, x, y = lab_columns(ask, review)
        samples = ask(_resampled(review.data, x, y, s.lab_size, s.lab_seed))
    else:
        samples = ask(_simulated(s.lab_function, s.lab_noise, s.lab_size, s.lab_seed))
    run = ask(_experiment(samples, s.lab_family))
    level = int(run.razor.best.complexity) if s.lab_level is None else s.lab_level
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


@question("Listing the points", quick=True)
def _point_table(ask: Asker, group: RoundGroup, loss: str) -> Table:
    terms = ask(_decomposition(group, loss)).per_point
    columns = {"id": group.points, "rounds": (~np.isnan(group.predicted)).sum(axis=0)}
    if loss == "squared":
        columns["mean prediction"] = np.nanmean(group.predicted, axis=0)
    return Table(pl.DataFrame(columns | {TERMS[key]: values for key, values in terms.items()}))


def point_table(ask: Asker, review: Review) -> Table:
    """Each point's own terms, for the model on show."""
    split = error_split(ask, review)
    return ask(_point_table(split.shown, split.rounds.roles.loss or ""))
