"""The truth and the models of a table of predicted numbers."""

from modelacc_gui.data.tables.cells import Outcomes, RoleCells
from modelacc_gui.data.tables.predictions import Model
from modelacc_gui.errors import Progress


def read_regressors(cells: RoleCells, progress: Progress) -> Outcomes:
    roles = cells.roles
    cells.read_numbers(roles.truth or "", must_be_finite=True)
    for done, model in enumerate(roles.models):
        for name in model.columns:
            progress(done / len(roles.models))
            cells.read_numbers(name, must_be_finite=True)
    sample = cells.finish()
    models = [Model(model.name, values=cells.numbers[model.columns[0]]) for model in roles.models]
    return Outcomes(truth=cells.numbers[roles.truth or ""], models=models, sample=sample)
