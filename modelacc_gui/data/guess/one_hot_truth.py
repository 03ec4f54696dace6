"""Telling a truth that is written as a 1 among 0s from a set of labels."""

from collections.abc import Sequence

from modelacc_gui.data import conventions as names
from modelacc_gui.data.guess.class_columns import shares_out_one
from modelacc_gui.data.guess.multilabel_roles import guess_multilabel
from modelacc_gui.data.label_sets import is_multi_hot
from modelacc_gui.data.one_hot import class_column_of, is_one_hot
from modelacc_gui.data.profile import Columns
from modelacc_gui.data.roles import Output, Roles
from modelacc_gui.data.table import Table
from modelacc_gui.errors import InputError
from modelacc_gui.records import replace


def one_hot_truth(table: Table, given: Roles, outputs: Sequence[Output]) -> str | None:
    """The name of its column of classes, if the models' probabilities also sum to one."""
    if given.models or table.log or given.task not in (None, "binary", "multiclass"):
        return None
    columns = Columns(table)
    try:
        named = [table.find(given.truth)] if given.truth else columns.best(names.TRUTH[:2])
        if (named or outputs) and not any(is_multi_hot(columns[name]) for name in named):
            return None
        asked = replace(given, task="multilabel", truth=columns.claim(given.truth))
        own = [each._replace(name=table.find(each.name)) for each in outputs]
        roles = guess_multilabel(asked, columns, own)
    except InputError:
        return None  # The usual reading will say what is wrong, if anything is.
    if roles is None or not all(shares_out_one(model, columns) for model in roles.models):
        return None
    parts = [name for _, name in roles.label_truths] or [roles.truth or ""]
    if not roles.label_truths and not is_multi_hot(columns.all[parts[0]]):
        return None
    name = class_column_of(table, parts)
    return name if is_one_hot(table, name) else None
