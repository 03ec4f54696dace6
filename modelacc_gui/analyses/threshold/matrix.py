"""The confusion matrix: four cells for one class against the rest, or a heat map for many."""

import numpy as np

from modelacc_gui.analyses.rows.selections import select
from modelacc_gui.metrics.arrays import Floats, Ints, ratio
from modelacc_gui.metrics.multiclass.class_order import confusion_order
from modelacc_gui.metrics.multiclass.class_rates import most_confused
from modelacc_gui.records import replace
from modelacc_gui.review.questions.asking import Asker, question
from modelacc_gui.review.scores.abstaining import answered_rows, follows_abstention, is_abstaining
from modelacc_gui.review.scores.thresholds import confusion_of, pinned_confusion
from modelacc_gui.review.state.records import Selection
from modelacc_gui.review.state.review import ModelOnRows, Review
from modelacc_gui.review.state.settings import MatrixSettings
from modelacc_gui.tasks.binary import outcome_names
from modelacc_gui.tasks.class_figures import class_matrix
from modelacc_gui.tasks.scoring import is_one_class, judged_model
from modelacc_gui.views.formatting import amount, amount_cell, percent, weight_unit
from modelacc_gui.views.marks import Axis, Heat, Mark, Plot, Strokes, floats, nearest_place
from modelacc_gui.views.panel import (
    Analysis,
    Cell,
    Choice,
    Control,
    Grid,
    Panel,
    Quadrant,
    Toggle,
    TwoByTwo,
)
from modelacc_gui.wording import shorten

_LARGEST_GRID = 60


def _shares(matrix: Floats, of: str) -> Floats:
    axis = {"truth": 1, "prediction": 0}.get(of)
    return ratio(matrix, matrix.sum(axis=axis, keepdims=True))


def _titles(review: Review) -> tuple[str, str]:
    """The rows' and the columns'. "True" would make a class named positive a "True positive"."""
    if review.settings.matrix.truth_on_rows:
        return "Actual", "Predicted"
    return "Predicted", "Actual"


def _grid(review: Review, names: list[str], matrix: Floats) -> Grid:
    down, across = _titles(review)
    rows = [
        [Cell(f"{down} {name}"), *map(amount_cell, [*row, sum(row)])]
        for name, row in zip(names, matrix.tolist(), strict=True)
    ]
    rows.append([Cell("Total"), *map(amount_cell, [*matrix.sum(axis=0), matrix.sum()])])
    return Grid(
        (review.model, *(f"{across} {name}" for name in names), "Total"),
        rows,
        essential=len(names) + 2,
    )


def _two_by_two(ask: Asker, review: Review) -> Panel:
    settings = review.settings
    confusion = confusion_of(ask, review, review.model)
    pinned = pinned_confusion(ask, review)
    keys = np.array([["tp", "fn"], ["fp", "tn"]])
    matrix = confusion.cells[::-1].reshape(2, 2)
    shares = _shares(matrix, settings.matrix.shares)
    if not settings.matrix.truth_on_rows:
        keys = keys.T
        matrix = matrix.T
        shares = shares.T
    cells = []
    for key, count, share in zip(keys.ravel().tolist(), matrix.flat, shares.flat, strict=True):
        notes = [] if settings.matrix.shares == "none" else [percent(share)]
        if pinned:
            gap = count - getattr(pinned, key)
            notes.append(f"{'−' if gap < 0 else '+'}{amount(abs(gap))}")
        selection = Selection(key)
        cells.append(
            Quadrant(
                name=f"{outcome_names(review.one_class(review.model))[key]} ({key.upper()})",
                count=amount(count),
                share="  ".join(notes),
                is_right=key in ("tp", "tn"),
                shade=float(np.nan_to_num(share)),
                is_selected=settings.table.selection == selection,
                action=select(review, selection),
            )
        )
    classes = (review.positive, review.negative)
    totals = [tuple(map(amount, matrix.sum(axis=axis))) for axis in (1, 0)]
    total = amount(confusion.total)
    view = TwoByTwo(*_titles(review), classes, tuple(cells), totals[0], totals[1], total)
    return Panel(matrix=view, behind=_grid(review, list(classes), matrix))


@question("Ordering the classes")
def _class_order(ask: Asker, judged: ModelOnRows, by: str) -> Ints:
    matrix = ask(class_matrix(judged))
    if by == "confusion":
        return confusion_order(matrix)
    return (
        np.argsort(-matrix.sum(axis=1), kind="stable") if by == "size" else np.arange(len(matrix))
    )


@question("Shading the matrix")
def _heat(
    ask: Asker, judged: ModelOnRows, by: str, shares_of: str, truth_on_rows: bool, mute: bool
) -> tuple[Heat, Floats]:
    order = ask(_class_order(judged, by))
    matrix = ask(class_matrix(judged))[np.ix_(order, order)]
    shares = _shares(matrix, shares_of)
    if not truth_on_rows:
        matrix = matrix.T
        shares = shares.T
    shades = np.where(matrix > 0, shares, np.nan)
    if mute:
        np.fill_diagonal(shades, np.nan)
    # The root keeps rare mistakes visible beside a heavy diagonal.
    shades = np.sqrt(shades / np.nanmax(shades, initial=1e-300))

    def text(row: int, column: int) -> str:
        count = matrix[row, column]
        if not count:
            return ""
        return amount(count) if shares_of == "none" else percent(shares[row, column])

    return Heat(shades, (-0.5, len(order) - 0.5, -0.5, len(order) - 0.5), text), matrix


def shown_rows(ask: Asker, review: Review) -> ModelOnRows:
    return (
        answered_rows(ask, review)
        if follows_abstention(review)
        else judged_model(review, review.model)
    )


def _outline(review: Review, names: list[str]) -> tuple[Mark, ...]:
    selection = review.settings.table.selection
    if not selection or not selection.classes or not set(selection.classes) <= set(names):
        return ()
    y, x = map(names.index, selection.classes)
    if not review.settings.matrix.truth_on_rows:
        x, y = y, x
    xs = x + floats([-0.5, 0.5, 0.5, -0.5])
    ys = y + floats([-0.5, -0.5, 0.5, 0.5])
    return (Strokes(xs, ys, np.roll(xs, 1), np.roll(ys, 1), "bad", width=3),)


def heat_map(ask: Asker, review: Review, judged: ModelOnRows) -> Panel:
    chosen = review.settings.matrix
    heat, matrix = ask(
        _heat(judged, chosen.class_order, chosen.shares, chosen.truth_on_rows, chosen.mute_diagonal)
    )
    names = [review.data.classes[code] for code in ask(_class_order(judged, chosen.class_order))]

    def cell(x: float, y: float) -> tuple[float, tuple[str, str]]:
        column = nearest_place(x, len(names))
        row = nearest_place(y, len(names))
        pair = (names[row], names[column])
        return matrix[row, column], pair if chosen.truth_on_rows else (pair[1], pair[0])

    def readout(x: float, y: float) -> str:
        count, (truth, predicted) = cell(x, y)
        return f"Actually {truth}, predicted {predicted}: {amount(count)}"

    down, across = _titles(review)
    plot = Plot(
        Axis.of_names(names, f"{across} class", flipped=False),
        Axis.of_names(names, f"{down} class"),
        (heat,),
        live=_outline(review, names),
        readout=readout,
        on_click=lambda x, y: select(review, Selection("cell", cell(x, y)[1])),
    )
    right = float(np.trace(matrix))
    total = float(matrix.sum())
    unit = weight_unit(review.data)
    if is_abstaining(review) and judged.scope.data is not review.data:
        unit += " that it answers"
    return Panel(
        answer=f"'{review.model}' is right on {amount(right)} of {amount(total)} {unit} "
        f"({percent(right / total)}).",
        plots=(plot,),
        behind=_grid(review, names, matrix) if len(names) <= _LARGEST_GRID else None,
    )


def _controls(ask: Asker, review: Review) -> list[Control]:
    settings = review.settings
    rows, columns = ("truth", "prediction")[:: 1 if settings.matrix.truth_on_rows else -1]
    shares = (("none", "Counts"), (rows, "% of row"), (columns, "% of column"), ("all", "% of all"))
    controls: list[Control] = [
        Choice(
            "Show",
            MatrixSettings.shares,
            settings.matrix.shares,
            shares,
            is_rare=is_one_class(review),
        ),
        Choice(
            "Truth on",
            MatrixSettings.truth_on_rows,
            settings.matrix.truth_on_rows,
            ((True, "rows"), (False, "columns")),
            is_rare=True,
        ),
    ]
    if not is_one_class(review):
        orders = tuple((order, order) for order in ("name", "size", "confusion"))
        controls.append(
            Choice("Order by", MatrixSettings.class_order, settings.matrix.class_order, orders)
        )
        controls.append(
            Toggle(
                "Mute diagonal",
                MatrixSettings.mute_diagonal,
                settings.matrix.mute_diagonal,
                is_rare=True,
            )
        )
    return controls


def _show(ask: Asker, review: Review) -> Panel:
    if is_one_class(review):
        return _two_by_two(ask, review)
    judged = shown_rows(ask, review)
    panel = heat_map(ask, review, judged)
    mistakes = most_confused(ask(class_matrix(judged)), 1)
    if not mistakes:
        return panel
    # The page's lead has already said how often it is right.
    truth, predicted = (shorten(review.data.classes[code]) for code in mistakes[0])
    answer = f"Its commonest mistake is to take '{truth}' for '{predicted}'."
    return replace(panel, answer=answer, footnote=panel.answer)


CONFUSION = Analysis("confusion", "Confusion matrix", _show, _controls)
