"""From a limit on a model's score to one on the file's own columns."""

import math
from collections.abc import Callable
from typing import Literal

import numpy as np
from msgspec import Struct

from modelacc_gui.data.roles import ModelColumns, Roles
from modelacc_gui.data.table import as_text
from modelacc_gui.data.tables.classes import find_class
from modelacc_gui.errors import Unavailable
from modelacc_gui.metrics.arrays import Bools, Floats
from modelacc_gui.records import replace
from modelacc_gui.review.questions.asking import Asker
from modelacc_gui.review.scores.deciding import ABSTAIN, Ladder
from modelacc_gui.review.scores.one_class import scored_class
from modelacc_gui.review.state.review import ModelOnRows
from modelacc_gui.review.state.steps import Complement, least_float


class Limit(Struct, frozen=True):
    """That a column, less another, is at least or at most a value."""

    columns: tuple[str, ...]
    relation: Literal[">=", "<=", ">", "<"]
    value: float

    @property
    def negated(self) -> "Limit":
        return replace(self, relation="<" if self.relation == ">=" else ">")


class Case(Struct, frozen=True):
    limits: tuple[Limit, ...]
    label: str


class InFile(Struct, frozen=True):
    """Where a model's outputs are."""

    columns: ModelColumns
    only_where: tuple[str, str] | None
    """In long form: the column that names the model, and the name."""
    by_code: dict[int, str]
    """The column of each class that has one."""
    confidence: str | None


def in_file(judged: ModelOnRows) -> InFile:
    data = judged.scope.data
    place = data.names.index(judged.model.columns.name)
    given = data.input.roles
    assert isinstance(given, Roles)
    columns = given.models[place % len(given.models)]
    has_confidence = data.roles.models[place].score_is_of_prediction
    if columns.by_position or (has_confidence and data.traits.has_threshold):
        raise Unavailable(
            f"No single column of '{judged.name}' gives this rule. Export the probability of "
            f"'{judged.positive}' as a column, and open that."
        )
    only_where = None
    if given.model_column and not data.input.beside:
        names = as_text(data.as_read.column(given.model_column)).unique(maintain_order=True)
        only_where = (given.model_column, names[place // len(given.models)])
    by_class = {find_class(label, data.classes): name for label, name in columns.class_scores}
    return InFile(
        columns=columns,
        only_where=only_where,
        by_code={
            code: by_class[each] for code, each in enumerate(data.classes) if each in by_class
        },
        confidence=(columns.score or given.confidence) if has_confidence else None,
    )


def raw_columns(judged: ModelOnRows) -> tuple[str, ...]:
    """The column that a class's score comes from, and any that is taken from it first."""
    formula = judged.model.formula_in(judged.scope.data, judged.positive or "")
    own = in_file(judged)
    lone = own.columns.score or (None if own.by_code else own.columns.prediction)
    codes = [code for code in (formula.column, formula.less) if code is not None]
    return tuple(lone or own.by_code[code] for code in codes)


def limit_where(
    judged: ModelOnRows, holds: Callable[[Floats], Bools], score: float, at_least: bool = True
) -> Limit:
    """The limit on the file's own columns for a condition that holds from about this score on.

    Undoing the steps rounds, so the value is moved by that much if it would misplace a row.
    """
    data = judged.scope.data
    formula = judged.model.formula_in(data, judged.positive or "")
    sign = 1.0 if at_least != formula.is_falling else -1.0
    if any(each.is_fitted for each in formula.maps):
        # A fit may be flat, so it has no inverse.
        with np.errstate(over="ignore"):
            value = least_float(lambda values: holds(formula.scores(sign * values)))
    else:
        value = sign * formula.raw_value(score)
    raw = formula.raw_values(data.model(judged.model.columns.name))
    rising = sign * raw
    is_within = holds(formula.scores(raw))
    if not is_within.all():
        value = max(value, math.nextafter(rising[~is_within].max(), math.inf))
    value = min(value, rising[is_within].min(initial=math.inf))
    return Limit(raw_columns(judged), ">=" if sign > 0 else "<=", float(sign * value) + 0.0)


def _reaching(judged: ModelOnRows, threshold: float) -> Limit:
    return limit_where(judged, lambda scores: scores >= threshold, threshold)


def _abstaining(scored: ModelOnRows, confidence: float) -> Case:
    mirror = Complement()
    sure_of_the_other = limit_where(
        scored,
        lambda scores: mirror.of(scores) >= confidence,
        mirror.undone(confidence),
        at_least=False,
    )
    return Case((_reaching(scored, confidence).negated, sure_of_the_other.negated), ABSTAIN)


def cases_of(ask: Asker, ladder: Ladder, abstain_below: float | None) -> list[Case]:
    """The first whose limits all hold gives the label."""
    cases = [Case((_reaching(ladder.judged, at),), label) for at, label in ladder.rungs]
    if abstain_below is None:
        return cases
    return [_abstaining(scored_class(ask, ladder.judged), abstain_below), *cases]
