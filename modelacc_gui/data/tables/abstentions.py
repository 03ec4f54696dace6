"""Leaving out the rows on which a test gave an indeterminate result."""

import numpy as np

from modelacc_gui.data.indeterminate import indeterminate_among
from modelacc_gui.data.tables.cells import NoUsableRows, RoleCells
from modelacc_gui.data.tables.classes import present
from modelacc_gui.data.tables.predictions import LeftOut, Predictions
from modelacc_gui.errors import Caution, Remedy
from modelacc_gui.records import replace
from modelacc_gui.wording import counted, listing


def mark_abstentions(cells: RoleCells) -> None:
    """Once the empty cells are left out, a missing label stands for an abstention."""
    roles = cells.roles
    classes = cells.like.classes if cells.like else list(present(cells.labels[roles.truth]))
    for model in roles.models:
        name = model.prediction
        if name is None or model.columns != [name]:
            continue
        if words := indeterminate_among(present(cells.labels[name]), classes):
            answers = {label: label for label in cells.labels[name].names if label not in words}
            cells.labels[name] = cells.labels[name].renamed(answers.get)
            cause = f"{listing(words)} in '{name}' was taken as giving no answer."
            cells.warnings.append(Caution(cause, Remedy("To count it, use {map=FROM=TO}.")))


def without_abstentions(data: Predictions) -> Predictions:
    labels = [model.labels for model in data.models if model.labels is not None]
    if not labels or not data.traits.has_threshold:
        return data
    abstains = np.any([each < 0 for each in labels], axis=0)
    if not abstains.any():
        return data
    if abstains.all():
        raise NoUsableRows("No row is usable: each has an indeterminate result.")
    rows = data.table_rows[abstains].astype(np.int32)
    cause = (
        f"The figures leave out {counted(len(rows), 'row')} with an indeterminate result. The "
        "table for a paper gives the best and the worst case."
    )
    return replace(
        data.take(np.flatnonzero(~abstains).astype(np.int32)),
        left_out=(*data.left_out, LeftOut("a result is indeterminate", rows, "output")),
        warnings=(*data.warnings, Caution(cause)),
        with_abstentions=data,
    )
