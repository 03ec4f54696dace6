"""One row in full: every cell, what each model says of it, and the reviewer's verdict."""

from functools import partial
from itertools import islice

import numpy as np
import polars as pl

from modelacc_gui.analyses.merit import pair_of
from modelacc_gui.analyses.rows.row_view import prediction_rows
from modelacc_gui.analyses.rows.suspect_labels import has_one_label
from modelacc_gui.analyses.rows.top_classes import TOP_CLASSES, folded_columns
from modelacc_gui.data.conventions import QUESTION, named
from modelacc_gui.data.table import as_text
from modelacc_gui.data.tables.predictions import Predictions
from modelacc_gui.errors import Action, Unavailable
from modelacc_gui.review.questions.asking import Asker
from modelacc_gui.review.questions.filtering import restricted
from modelacc_gui.review.saved.row_notes import checked_labels
from modelacc_gui.review.scores.one_class import binary_columns, class_scores_of
from modelacc_gui.review.state.review import Review
from modelacc_gui.tasks.by_unit import ByUnit
from modelacc_gui.tasks.scoring import judged_model, rule_of, task_for, task_of
from modelacc_gui.views.formatting import number
from modelacc_gui.views.marks import Axis, Bars, Mark, Plot, floats
from modelacc_gui.views.panel import (
    Analysis,
    Cell,
    Choice,
    Control,
    Grid,
    Panel,
    as_options,
    button,
)
from modelacc_gui.wording import cut_off, digits, shorten, without_midnight

_MOST_MODELS = 4
_LONGEST_CELL = 20_000
_MOST_CELLS = 600
_LONG_TEXT = 40


class Relabel(Action, frozen=True):
    """Keep the reviewer's verdict on a row, and go on to the next."""

    row: int
    label: str | None


class Step(Action, frozen=True):
    """Select a row this far below the current one."""

    rows: int


def current_place(ask: Asker, review: Review) -> int:
    """The place, among the judged rows, of the row to inspect.

    That is the selected one if the table still lists it, or else the table's first.
    """
    view = prediction_rows(ask, review)
    if not len(view) or view.table is not review.data.table:
        raise Unavailable("The table lists no row to show here.")
    current = review.settings.table.current
    place = None if current is None else view.place_of(current)
    return int(view.picks(np.array([place or 0]))[0])


def _class_scores(ask: Asker, review: Review, model: str, place: int) -> dict[str, float]:
    """Highest first."""
    rows = restricted(ask, review.scope)
    judged = judged_model(review, model)
    own = rows.model(model)
    scores = {}
    if own.confidence is not None:
        scores[rows.classes[rows.labels_of(model)[place]]] = own.confidence[place]
    elif judged.is_one_class and judged.has_scores:
        scores[judged.positive] = judged.units.mirrored(ask(binary_columns(judged))[1][place])
    elif rows.traits.has_classes:
        columns = zip(rows.classes, class_scores_of(ask, judged), strict=False)
        scores = {label: column[place] for label, column in columns if column is not None}
    return {
        label: float(scores[label]) for label in sorted(scores, key=lambda label: -scores[label])
    }


def _bars(ask: Asker, review: Review, place: int) -> tuple[Plot, ...]:
    models = sorted(review.data.names, key=lambda name: name != review.model)[:_MOST_MODELS]
    marks: list[Mark] = []
    titles: list[str] = []
    values = [0.0, 1.0]
    for model in models:
        top = dict(islice(_class_scores(ask, review, model, place).items(), TOP_CLASSES))
        y = len(titles) + np.arange(len(top), dtype=float)
        x = floats(list(top.values()))
        if top:
            marks.append(
                Bars(
                    left=np.minimum(x, 0),
                    right=np.maximum(x, 0),
                    bottom=y - 0.38,
                    top=y + 0.38,
                    color=review.data.names.index(model),
                    label=model,
                )
            )
        titles += [f"{shorten(label, 16)}  {number(score)}" for label, score in top.items()]
        values += top.values()
    return (
        (Plot(Axis.around("", values, margin=0.01), Axis.of_names(titles), tuple(marks)),)
        if titles
        else ()
    )


def _truth_text(rows: Predictions, place: int) -> str:
    if rows.sample.censoring is not None and rows.sample.censoring.is_censored[place]:
        return "censored"
    if rows.traits.has_label_sets:
        return ", ".join(np.array(rows.classes)[rows.actual[place]]) or "no label"
    return (
        rows.classes[rows.codes[place]] if rows.traits.has_classes else digits(rows.actual[place])
    )


def _answer_text(ask: Asker, review: Review, place: int) -> str:
    rule = rule_of(ask, review, review.model)
    rows = restricted(ask, review.scope)
    if not rows.traits.has_classes:
        return digits(rows.values_of(review.model)[place])
    return (
        str(task_for(rule).outcome_columns(ask, rule)[0].values(np.array([place]))[0]) or "no label"
    )


def _compared_models(ask: Asker, review: Review) -> tuple[str, ...]:
    """A and B among the rows that B changed, and otherwise the model on show with one of them."""
    if len(review.data.names) < 2:
        return review.data.names
    a, b = pair_of(ask, review)
    selection = review.settings.table.selection
    if review.model in (a, b) or (selection and selection.kind in ("fixed", "broken")):
        return a, b
    return review.model, b


def _cell_text(rows: Predictions, column: pl.Series) -> str:
    """A mean of several tries is rounded, as no file ever held its digits."""
    means = {name for model in rows.models if model.grades for name in model.grades.result_columns}
    if column.name in means and column.dtype.is_float() and column[0] is not None:
        return digits(column[0])
    return cut_off(without_midnight(as_text(column)[0] or ""), _LONGEST_CELL)


def _account(ask: Asker, review: Review, place: int) -> tuple[str, Grid | None]:
    task = task_of(review.data)
    if isinstance(task, ByUnit):
        return task.inspected(ask, review, _compared_models(ask, review), place)
    truth = shorten(_truth_text(restricted(ask, review.scope), place))
    return (
        f"Truth: {truth}. '{review.model}' says {shorten(_answer_text(ask, review, place))}.",
        None,
    )


def _show(ask: Asker, review: Review) -> Panel:
    place = current_place(ask, review)
    rows = restricted(ask, review.scope)
    row = rows.table_row(place)
    folded = folded_columns(rows)
    names = [name for name in rows.table.columns if name not in folded][:_MOST_CELLS]
    texts = {column.name: _cell_text(rows, column) for column in rows.table.cells([row], names)}
    outputs = {name for model in rows.roles.models for name in model.columns}
    order = sorted(
        texts, key=lambda name: (len(texts[name]) < _LONG_TEXT or name in outputs, name in outputs)
    )
    answer, side_by_side = _account(ask, review, place)
    if side_by_side is not None:
        order = [name for name in order if name not in side_by_side.columns]
        order.sort(key=lambda name: not named(name, f"{QUESTION}|query( text)?"))
    return Panel(
        answer=answer,
        detail=review.notes_by_row.get(row, ""),
        plots=_bars(ask, review, place) if rows.traits.has_classes else (),
        side_by_side=side_by_side,
        behind=Grid(
            ("Column", f"Row {row + 1:,}"),
            [[Cell(name), Cell(texts[name])] for name in order],
            title="Row",
        ),
    )


def verdicts_on(ask: Asker, review: Review) -> tuple[Relabel, Relabel] | None:
    """That the current row's label is right, and that it is the class the model prefers instead."""
    if not has_one_label(review) or len(review.data.classes) < 2:
        return None
    place = current_place(ask, review)
    rows = restricted(ask, review.scope)
    given = _truth_text(rows, place)
    ranked = [
        _answer_text(ask, review, place),
        *_class_scores(ask, review, review.model, place),
        *rows.classes,
    ]
    other = next(label for label in ranked if label != given and label in rows.classes)
    return Relabel(rows.table_row(place), given), Relabel(rows.table_row(place), other)


def _controls(ask: Asker, review: Review) -> list[Control]:
    verdicts = verdicts_on(ask, review)
    if verdicts is None:
        return []
    keep, correct = verdicts
    options = ((None, "not checked"), *as_options(review.data.classes))
    return [
        button("Label is right (K)", keep),
        button(f"It is {shorten(correct.label or '', 14)} (C)", correct),
        Choice(
            "Checked as", partial(Relabel, keep.row), checked_labels(review).get(keep.row), options
        ),
    ]


INSPECTOR = Analysis("inspector", "Row", _show, _controls)
