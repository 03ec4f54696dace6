"""The sets of rows that the table can be asked to show."""

from collections.abc import Callable
from functools import reduce

import numpy as np
from msgspec import Struct

from modelacc_gui.analyses.lead import WORST_SHARE
from modelacc_gui.analyses.merit import turned
from modelacc_gui.analyses.rows.suspect_labels import can_suspect
from modelacc_gui.metrics.arrays import Bools, Floats, Ints
from modelacc_gui.metrics.binary.confusion import OUTCOMES
from modelacc_gui.metrics.multiclass.suspects import Suspects
from modelacc_gui.metrics.sorting import ascending_order
from modelacc_gui.review.questions.asking import Asker, question
from modelacc_gui.review.questions.column_values import column_numbers
from modelacc_gui.review.questions.filtering import restricted
from modelacc_gui.review.scores.one_class import binary_columns, outcomes
from modelacc_gui.review.state.declaration import Change
from modelacc_gui.review.state.records import Selection, SelectionKind
from modelacc_gui.review.state.review import Review
from modelacc_gui.review.state.settings import TableSettings
from modelacc_gui.tasks.binary import outcome_names
from modelacc_gui.tasks.scoring import is_one_class, task_for
from modelacc_gui.tasks.task import DecisionRule
from modelacc_gui.wording import plural

_FEWEST_LISTED = 20
SWAP_KINDS: dict[SelectionKind, str] = {"only-a": "Only A flags", "only-b": "Only B flags"}


class Picking(Struct, frozen=True):
    """What a selection is worked out from."""

    selection: Selection
    rule: DecisionRule
    rivals: tuple[DecisionRule, ...] = ()
    rows: tuple[int, ...] = ()
    """Positions in the table, for a selection that simply lists them."""
    suspects: Suspects | None = None
    sure_from: float = 0.0
    """A cell of the matrix holds only the rows with this confidence."""


def select(review: Review, selection: Selection) -> Change:
    """Choosing the same rows again shows all rows."""
    is_again = review.settings.table.selection == selection
    return TableSettings.selection.to(None if is_again else selection)


def _ready_made(review: Review) -> dict[SelectionKind, str]:
    data = review.data
    if not data.traits.has_wrong_rows:
        worst = f"Worst {plural(data.traits.unit)}" if data.traits.has_grades else "Largest errors"
        lists: dict[SelectionKind, str] = {"worst": worst}
        return lists | {"disagree": "Models disagree most"} if len(data.names) > 1 else lists
    model = data.model(review.model)
    lists = {}
    if model.has_scores or model.confidence is not None:
        lists |= {"worst": "Most confident mistakes", "unsure": "Least confident"}
    lists |= {"wrong": "All mistakes", "right": "All right"}
    if len(data.names) > 1:
        lists |= {"disagree": "Models disagree", "all-wrong": "Every model wrong"}
    if can_suspect(review):
        lists["suspect"] = "Suspect labels"
    return lists


def selection_of(review: Review) -> Selection | None:
    """A selection that was made for another task selects nothing, and so is passed over."""
    data = review.data
    selection = review.settings.table.selection
    page = review.settings.view.workspace
    if selection is None and page == "suspects" and "suspect" in _ready_made(review):
        return Selection("suspect")
    if selection is None and page in ("rows", "suspects"):
        return Selection(next(iter(_ready_made(review))))
    if selection is None or selection.kind == "all":
        return None
    fits = dict.fromkeys((*OUTCOMES, "between"), data.traits.has_classes)
    fits |= {"cell": review.data.traits.has_top_label, "region": review.data.traits.has_quantities}
    fits |= dict.fromkeys(SWAP_KINDS, data.traits.has_threshold and len(data.names) > 1)
    for kind in ("worst", "unsure", "wrong", "right", "disagree", "all-wrong", "suspect"):
        fits[kind] = kind in _ready_made(review)
    return selection if fits.get(selection.kind, True) else None


def _name_of(selection: Selection) -> str:
    if selection.classes:
        return " → ".join(selection.classes)
    names = {"region": "Brushed", "between": "A range of scores", **SWAP_KINDS}
    return names.get(selection.kind, "None")


def changes_by_b(review: Review) -> list[tuple[Selection, str]]:
    better, worse = ("wins", "loses") if review.data.traits.has_depth else ("fixes", "breaks")
    return [(Selection("fixed"), f"B {better}"), (Selection("broken"), f"B {worse}")]


def selection_options(review: Review) -> list[tuple[Selection, str]]:
    data = review.data
    current = selection_of(review)
    options = [(Selection("all"), f"All {plural(data.traits.unit)}")]
    if is_one_class(review) or (current and current.kind in OUTCOMES):
        outcome_of = outcome_names(review.one_class(review.model))
        kinds: tuple[SelectionKind, ...] = ("tp", "fn", "fp", "tn")
        options += [(Selection(kind), outcome_of[kind]) for kind in kinds]
    options += [(Selection(kind), title) for kind, title in _ready_made(review).items()]
    if len(data.names) > 1:
        options += changes_by_b(review)
    if review.row_notes:
        options.append((Selection("noted"), "With a note"))
    if data.dropped:
        options.append((Selection("left-out"), "Left out"))
    if current is not None and current not in dict(options):
        options.append((current, _name_of(current)))
    return options


def axis_values(ask: Asker, rule: DecisionRule, axis: str) -> Floats:
    rows = restricted(ask, rule.judged.scope)
    predicted = rows.values_of(rule.judged.name)
    if axis in ("actual", "predicted"):
        return rows.quantities if axis == "actual" else predicted
    if axis == "residual":
        return np.asarray(rows.quantities - predicted)
    return ask(column_numbers(rows, rows.table.find(axis.removeprefix("column:"))))


def _errors(ask: Asker, rule: DecisionRule) -> Floats | Bools:
    return task_for(rule).errors(ask, rule)


def _by_outcome(ask: Asker, picking: Picking) -> Bools:
    return np.equal(
        outcomes(ask, picking.rule.judged, picking.rule.threshold),
        OUTCOMES.index(picking.selection.kind),
    )


def _by_error(ask: Asker, picking: Picking) -> Bools:
    return np.equal(_errors(ask, picking.rule), picking.selection.kind == "wrong")


def _by_turn(ask: Asker, picking: Picking) -> Bools:
    fixed, broken = turned(ask, (*picking.rivals, picking.rule)[0], picking.rule)
    return fixed if picking.selection.kind == "fixed" else broken


def _flagged_alone(ask: Asker, picking: Picking) -> Bools:
    by_a, by_b = (
        ask(binary_columns(rule.judged))[1] >= rule.threshold
        for rule in (picking.rivals[0], picking.rule)
    )
    return by_a & ~by_b if picking.selection.kind == "only-a" else by_b & ~by_a


def _in_cell(ask: Asker, picking: Picking) -> Bools:
    rows = restricted(ask, picking.rule.judged.scope)
    classes = picking.selection.classes or ()
    if not set(classes) <= set(rows.classes):
        return np.zeros(len(rows), bool)
    truth, predicted = map(rows.classes.index, classes)
    is_in = (rows.actual == truth) & (rows.labels_of(picking.rule.judged.name) == predicted)
    if picking.sure_from:
        is_in &= ask(binary_columns(picking.rule.judged.on_top_label()))[1] >= picking.sure_from
    return np.asarray(is_in)


def _in_region(ask: Asker, picking: Picking) -> Bools:
    x, y = (
        axis_values(ask, picking.rule, axis)
        for axis in picking.selection.axes or ("actual", "predicted")
    )
    left, right, bottom, top = picking.selection.box or (0, 0, 0, 0)
    return (x >= left) & (x <= right) & (y >= bottom) & (y <= top)


def _between(ask: Asker, picking: Picking) -> Bools:
    _, scores = ask(binary_columns(picking.rule.judged))
    low, high = picking.selection.scores or (None, None)
    rows = scores >= (-np.inf if low is None else low)
    return rows if high is None else rows & (scores < high)


def _all_wrong(ask: Asker, picking: Picking) -> Bools:
    return np.asarray(reduce(np.logical_and, (_errors(ask, rule) for rule in picking.rivals)))


def _listed(ask: Asker, picking: Picking) -> Bools:
    return np.isin(restricted(ask, picking.rule.judged.scope).table_rows, picking.rows)


def _disagreement(ask: Asker, picking: Picking) -> Floats:
    answers = [task_for(rule).answers(ask, rule) for rule in picking.rivals]
    if not task_for(picking.rule).traits.has_wrong_rows:
        return np.asarray(np.ptp(answers, axis=0))
    differs = [(each != answers[0]).reshape(len(each), -1).any(axis=1) for each in answers[1:]]
    return np.asarray(np.sum(differs, axis=0), np.float64)


def urgency(ask: Asker, picking: Picking) -> Floats | None:
    """Each row's rank in a list that has an order of its own: the higher, the earlier."""
    kind = picking.selection.kind
    task = task_for(picking.rule)
    if kind == "disagree":
        return _disagreement(ask, picking)
    if picking.suspects is not None:
        places = np.zeros(len(restricted(ask, picking.rule.judged.scope)))
        places[picking.suspects.rows] = np.arange(len(picking.suspects.rows), 0, -1)
        return places
    if kind == "worst" and not task.traits.has_wrong_rows:
        return np.asarray(_errors(ask, picking.rule), np.float64)
    sureness = task.sureness(ask, picking.rule) if kind in ("worst", "unsure") else None
    return -sureness if kind == "unsure" and sureness is not None else sureness


def _most_urgent(ask: Asker, picking: Picking) -> Bools:
    values = urgency(ask, picking)
    assert values is not None
    kind = picking.selection.kind
    if task_for(picking.rule).traits.has_wrong_rows and kind != "unsure":
        return np.asarray(_errors(ask, picking.rule), bool) if kind == "worst" else values > 0
    count = min(len(values), max(_FEWEST_LISTED, round(WORST_SHARE * len(values))))
    is_urgent = values >= np.partition(values, -count)[-count]
    if task_for(picking.rule).traits.has_grades:  # Grades tie often, and a pass is never the worst.
        is_urgent &= (values > values.min()) | (values.min() == values.max() != 0)
    return np.asarray(is_urgent)


_PICKERS: dict[str, Callable[[Asker, Picking], Bools]] = {
    **dict.fromkeys(OUTCOMES, _by_outcome),
    **dict.fromkeys(("wrong", "right"), _by_error),
    **dict.fromkeys(("fixed", "broken"), _by_turn),
    **dict.fromkeys(("worst", "unsure", "disagree", "suspect"), _most_urgent),
    **dict.fromkeys(SWAP_KINDS, _flagged_alone),
    "cell": _in_cell,
    "region": _in_region,
    "between": _between,
    "all-wrong": _all_wrong,
}
ORDERED_KINDS = ("worst", "unsure", "disagree", "suspect")


@question("Selecting rows", quick=True)
def selected_rows(ask: Asker, picking: Picking) -> Bools:
    rows = _PICKERS.get(picking.selection.kind, _listed)(ask, picking)
    censoring = restricted(ask, picking.rule.judged.scope).sample.censoring
    if censoring is not None and picking.selection.kind in (*OUTCOMES, "right"):
        return rows & ~censoring.is_censored
    return rows


@question("Sorting rows", quick=True)
def urgent_first(ask: Asker, picking: Picking) -> Ints:
    rows = np.flatnonzero(ask(selected_rows(picking))).astype(np.int32)
    values = urgency(ask, picking)
    return rows if values is None else rows[ascending_order(-values[rows])]
