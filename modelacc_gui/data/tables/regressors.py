"""The truth and the models of a table of predicted numbers."""

from modelacc_gui.data.numbers import to_numbers
from modelacc_gui.data.roles import ModelColumns
from modelacc_gui.data.tables.cells import Outcomes, RoleCells
from modelacc_gui.data.tables.predictions import Outputs
from modelacc_gui.metrics.regression.forecasts import crossings
from modelacc_gui.wording import counted


def _model(columns: ModelColumns, cells: RoleCells) -> Outputs:
    quantiles = tuple((share, cells.numbers[name]) for share, name in columns.quantiles)
    if crossed := crossings(quantiles):
        cells.warnings.append(
            f"The limits of '{columns.name}' cross in {counted(crossed, 'row')}: a lower one "
            "lies above a higher one."
        )
    return Outputs(columns.name, values=cells.numbers[columns.columns[0]], quantiles=quantiles)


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
    return Outcomes(truth=cells.numbers[roles.truth], models=models, sample=sample)
