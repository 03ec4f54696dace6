"""The truth and the models of a table whose rows were each followed for some time."""

import numpy as np

from modelacc_gui.data.dates import date_format, unclear_dates
from modelacc_gui.data.durations import names_a_time, read_durations
from modelacc_gui.data.event_coding import EventCoding, coding_of, without_case_variants
from modelacc_gui.data.roles import ModelColumns
from modelacc_gui.data.tables.cells import Outcomes, RoleCells
from modelacc_gui.data.tables.classes import present
from modelacc_gui.data.tables.percentages import with_percent_scale
from modelacc_gui.data.tables.predictions import Outputs
from modelacc_gui.errors import Caution, InputError, Remedy, option, use
from modelacc_gui.metrics.arrays import Floats, Ints
from modelacc_gui.metrics.survival.censoring import Censoring
from modelacc_gui.metrics.survival.follow_up import CENSORED, COMPETING, EVENT, FollowUp
from modelacc_gui.records import replace

_CLASSES = ("event-free", "event")
"""By the horizon. A code would mislead: a row that has it may have its event only later."""


def _model(columns: ModelColumns, cells: RoleCells) -> Outputs:
    """A score is a risk. A prediction is a time or a chance of survival, and so runs against it."""
    name = columns.score or columns.columns[0]
    outputs = Outputs(columns.name, values=cells.numbers[name], is_reversed=columns.score is None)
    outputs = with_percent_scale(outputs, [name], cells)
    if not outputs.is_reversed:
        return outputs
    is_time = outputs.scale is None and (names_a_time(name) or not outputs.are_probabilities)
    what = "a predicted time" if is_time else "a chance of staying event-free"
    cause = f"'{name}' was read as {what}, so a lower value is a higher risk."
    cells.warnings.append(Caution(cause, Remedy(f"For a risk, use {option('score', name)}.")))
    return replace(outputs, scale="plain") if is_time else outputs


def _durations(cells: RoleCells) -> Floats:
    roles = cells.roles
    durations = read_durations(cells.table, roles.duration, roles.start, roles.end)
    for name in filter(None, (roles.start, roles.end)):
        if (found := date_format(cells.table, name)) and found.is_unclear:
            cells.warnings.append(unclear_dates(cells.table, name))
    return durations


def _endings(cells: RoleCells) -> tuple[EventCoding, Ints]:
    """For every row of the table, so that the coding does not depend on which are left out."""
    roles = cells.roles
    labels = cells.labels[roles.truth]
    held = [label for label in present(labels) if label not in roles.ignored]
    spelling = without_case_variants(held)
    codes = list(dict.fromkeys(spelling.values()))
    coding = coding_of(roles.truth, codes, roles.positive, roles.censored)
    if not coding.is_usual:
        remedy = Remedy("For another coding, use {positive} and {censored}.")
        cells.warnings.append(Caution(str(coding), remedy))
    ending_of = {coding.event: EVENT} | dict.fromkeys(coding.competing, COMPETING)
    endings = labels.recode(lambda label: ending_of.get(spelling.get(label, ""), CENSORED))
    return coding, endings


def _refuse_blank_censorings(cells: RoleCells, endings: Ints, durations: Floats) -> None:
    """Leaving out every row with no event would make any model look as if it missed them all."""
    of_censored = durations[endings == CENSORED]
    if len(of_censored) and np.isnan(of_censored).all():
        raise InputError(
            f"'{cells.roles.duration or cells.roles.end}' is empty wherever there is no event. "
            "Such a row needs the time at which it was last seen."
        )


def _read_outputs(cells: RoleCells) -> None:
    for model in cells.roles.models:
        name = model.score or model.prediction
        if name is None or model.score_is_of_prediction:
            raise InputError(
                f"'{model.name}' must be one column: a risk, a chance of survival or a time.",
                use("{score} or {prediction}"),
            )
        cells.read_numbers(name)


def read_survival(cells: RoleCells) -> Outcomes:
    roles = cells.roles
    if cells.like is not None:
        _read_outputs(cells)
        sample = cells.finish()
        models = [_model(model, cells) for model in roles.models]
        return Outcomes(truth=None, models=models, sample=sample, classes=cells.like.classes)
    cells.read_labels(roles.truth)
    coding, endings = _endings(cells)
    durations = _durations(cells)
    _refuse_blank_censorings(cells, endings, durations)
    source = f"'{roles.duration}'" if roles.duration else f"'{roles.start}' or '{roles.end}'"
    cells.leave_out(np.isnan(durations), f"{source} is missing")
    _read_outputs(cells)
    sample = cells.finish()
    if sample.rows is not None:
        durations = durations[sample.rows]
        endings = endings[sample.rows]
    follow_up = FollowUp.of(durations, endings.astype(np.int8), sample.weights)
    if len(follow_up.times) < 2:
        raise InputError(
            "Every row was followed for the same time, so there is no horizon to choose.",
            use("{task=binary}"),
        )
    censoring = Censoring(
        follow_up, follow_up.usual_horizon, is_chosen=False, importance=sample.importance
    )
    return Outcomes(
        truth=censoring.has_event.astype(np.int16),
        models=[_model(model, cells) for model in roles.models],
        sample=replace(sample, importance=censoring.row_weights, censoring=censoring),
        classes=_CLASSES,
        positive=_CLASSES[1],
        coding=coding,
    )
