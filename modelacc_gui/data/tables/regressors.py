"""The truth and the models of a table of predicted numbers."""

from collections.abc import Iterable

import numpy as np
import polars as pl

from modelacc_gui.data.dates import read_moments
from modelacc_gui.data.numbers import to_numbers
from modelacc_gui.data.roles import ModelColumns
from modelacc_gui.data.tables.cells import Outcomes, RoleCells
from modelacc_gui.data.tables.predictions import Outputs
from modelacc_gui.errors import Caution, InputError, Remedy
from modelacc_gui.metrics.arrays import Floats, Ints
from modelacc_gui.metrics.regression.forecasts import crossings, follows_in_time
from modelacc_gui.metrics.sample import Sample
from modelacc_gui.wording import counted


def _model(columns: ModelColumns, cells: RoleCells) -> Outputs:
    quantiles = tuple((share, cells.numbers[name]) for share, name in columns.quantiles)
    if crossed := crossings(quantiles):
        cells.warnings.append(
            f"The limits of '{columns.name}' cross in {counted(crossed, 'row')}: a lower one "
            "lies above a higher one."
        )
    return Outputs(columns.name, values=cells.numbers[columns.columns[0]], quantiles=quantiles)


def _time_steps(cells: RoleCells) -> Ints | None:
    """A row with no date joins the last step."""
    try:
        moments = read_moments(cells.table, cells.roles.time)
    except InputError:
        return None  # Said where the dates are needed.
    own = pl.Series(moments if cells.rows is None else moments[cells.rows])
    return own.rank("dense").to_numpy().astype(np.int32) - 1


def _counting_blocks(sample: Sample, errors: Iterable[Floats], cells: RoleCells) -> Sample:
    steps = _time_steps(cells) if cells.roles.time and sample.groups is None else None
    if steps is None or not any(follows_in_time(each, steps) for each in errors):
        return sample
    sample = sample.in_blocks(steps)
    cause = (
        f"Errors follow one another along '{cells.roles.time}', so intervals and verdicts count "
        f"{sample.units} blocks of time, not rows."
    )
    cells.warnings.append(Caution(cause, Remedy("If the rows are independent, use {time=}.")))
    return sample


def read_regressors(cells: RoleCells) -> Outcomes:
    roles = cells.roles
    if roles.truth:
        cells.read_numbers(roles.truth, must_be_finite=True)
    for model in roles.models:
        cells.read_numbers(model.columns[0], must_be_finite=True)
        cells.numbers |= {name: to_numbers(cells.table, name) for name in model.columns[1:]}
    sample = cells.finish()
    models = [_model(model, cells) for model in roles.models]
    if not roles.truth:
        return Outcomes(truth=None, models=models, sample=sample)
    truth = cells.numbers[roles.truth]
    errors = (cells.numbers[model.columns[0]] - truth for model in roles.models)
    return Outcomes(
        truth=truth,
        models=models,
        sample=_counting_blocks(sample, errors, cells),
    )
