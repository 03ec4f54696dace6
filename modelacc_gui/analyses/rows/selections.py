"""The sets of rows that the table can be asked to show."""

import numpy as np

from modelacc_gui.analyses.compare.comparison import turned
from modelacc_gui.metrics.arrays import Bools, Floats
from modelacc_gui.metrics.confusion import OUTCOMES
from modelacc_gui.review.column_values import column_numbers
from modelacc_gui.review.filtering import restricted
from modelacc_gui.review.one_class import outcomes
from modelacc_gui.review.questions import Asker, question
from modelacc_gui.review.records import Selection
from modelacc_gui.review.review import Review
from modelacc_gui.review.setting import Change
from modelacc_gui.review.settings import TableSettings
from modelacc_gui.tasks.scoring import is_one_class, task_for
from modelacc_gui.tasks.task import DecisionRule

_BY_OUTCOME = (
    (Selection("tp"), "Hits"),
    (Selection("fn"), "Misses"),
    (Selection("fp"), "False alarms"),
    (Selection("tn"), "Correct rejections"),
)


def selection_options(review: Review) -> list[tuple[Selection | None, str]]:
    data, current = review.data, selection_of(review)
    options: list[tuple[Selection | None, str]] = [(None, "All rows")]
    if is_one_class(review) or current in dict(_BY_OUTCOME):
        options += _BY_OUTCOME
    if data.classes:
        options += [(Selection("wrong"), "All mistakes"), (Selection("right"), "All right")]
    if len(data.names) > 1:
        options += [(Selection("fixed"), "B fixes"), (Selection("broken"), "B breaks")]
    if review.row_notes:
        options.append((Selection("noted"), "With a note"))
    if data.dropped:
        options.append((Selection("left-out"), "Left out"))
    if current is not None and current not in dict(options):
        name = (
            " → ".join(current.classes) if current.classes else "Brushed" if current.box else "None"
        )
        options.append((current, name))
    return options


def select(review: Review, selection: Selection) -> Change:
    """Choosing the same rows again shows all rows."""
    return TableSettings.selection.to(
        None if review.settings.table.selection == selection else selection
    )


def axis_values(ask: Asker, rule: DecisionRule, axis: str) -> Floats:
    rows = restricted(ask, rule.judged.scope)
    predicted = rows.values_of(rule.judged.model)
    if axis in ("actual", "predicted"):
        return rows.quantities if axis == "actual" else predicted
    if axis == "residual":
        return np.asarray(rows.quantities - predicted)
    return ask(column_numbers(rows, rows.table.find(axis.removeprefix("column:"))))


@question("Selecting rows", quick=True)
def selected_rows(
    ask: Asker,
    selection: Selection,
    rule: DecisionRule,
    rival: DecisionRule | None,
    noted: tuple[int, ...],
) -> Bools:
    rows, kind = restricted(ask, rule.judged.scope), selection.kind
    labels = rows.model(rule.judged.model).labels
    if kind in OUTCOMES and rule.judged.positive is not None:
        return np.equal(outcomes(ask, rule.judged, rule.threshold), OUTCOMES.index(kind))
    if kind in ("wrong", "right") and rows.classes:
        return np.equal(task_for(rule).errors(ask, rule), kind == "wrong")
    if kind in ("fixed", "broken") and rival is not None:
        return turned(ask, rival, rule)[kind == "broken"]
    if selection.classes and labels is not None and set(selection.classes) <= set(rows.classes):
        truth, predicted = map(rows.classes.index, selection.classes)
        return np.asarray((rows.truth == truth) & (labels == predicted))
    if selection.axes and selection.box and not rows.classes:
        (x, y), box = (axis_values(ask, rule, axis) for axis in selection.axes), selection.box
        return (x >= box[0]) & (x <= box[1]) & (y >= box[2]) & (y <= box[3])
    return np.isin(rows.table_rows, noted)


def selection_of(review: Review) -> Selection | None:
    """A selection that was made for another task selects nothing, and so is passed over."""
    selection, data = review.settings.table.selection, review.data
    if selection is None:
        return None
    needs = {"cell": data.task == "multiclass", "region": data.task == "regression"}
    needs |= dict.fromkeys((*OUTCOMES, "wrong", "right"), bool(data.classes))
    return selection if needs.get(selection.kind, True) else None
