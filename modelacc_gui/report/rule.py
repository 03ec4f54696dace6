"""The current decision rule as SQL or Python, on the file's own columns and at full precision."""

import math
from dataclasses import dataclass, replace
from decimal import Decimal
from typing import Literal

import numpy as np
import polars as pl

from modelacc_gui.data.numbers import MISSING_NUMBERS, numbers_or_nan
from modelacc_gui.data.roles import ModelColumns, Roles
from modelacc_gui.data.table import Table, as_text
from modelacc_gui.data.tables.classes import find_class
from modelacc_gui.errors import Unavailable
from modelacc_gui.metrics.arrays import Bools
from modelacc_gui.review.questions.asking import Asker
from modelacc_gui.review.scores.abstaining import abstention, is_abstaining
from modelacc_gui.review.scores.one_class import labels_only, scored_class, scores_of
from modelacc_gui.review.scores.recalibrating import as_fitted
from modelacc_gui.review.scores.thresholds import chosen_threshold, review_start
from modelacc_gui.review.state.review import ModelOnRows, Review
from modelacc_gui.review.state.steps import Complement

_LARGEST = "1.7976931348623157e308"
_USUALLY_MISSING = ("", "nan", "-nan", "na", "<na>", "nat", "n/a", "none", "null")
"""What a blank may become in the reader's hands, whether or not this file has one."""
ABSTAIN = "abstain"


@dataclass(frozen=True)
class _Limit:
    """That a column, less another, is at least or at most a value."""

    columns: tuple[str, ...]
    relation: Literal[">=", "<=", ">", "<"]
    value: float

    @property
    def negated(self) -> "_Limit":
        return replace(self, relation="<" if self.relation == ">=" else ">")


@dataclass(frozen=True)
class _Case:
    limits: tuple[_Limit, ...]
    label: str


@dataclass(frozen=True)
class _Rule:
    cases: tuple[_Case, ...]
    """The first whose limits all hold gives the label."""
    otherwise: str
    only_where: tuple[str, str] | None
    """In long form: the column that names the model, and the name."""
    columns: tuple[str, ...]
    """A row that is blank in any of these is left out, and so gets no label."""


def _file_columns(judged: ModelOnRows) -> tuple[ModelColumns, tuple[str, str] | None]:
    """The model's columns as its file names them, and in long form the rows that are its own."""
    data = judged.scope.data
    place = data.names.index(judged.model.columns.name)
    given = data.input.roles
    assert isinstance(given, Roles)
    columns = given.models[place % len(given.models)]
    if data.roles.models[place].score_is_of_prediction or columns.by_position:
        raise Unavailable(
            f"No single column of '{judged.name}' gives this rule. Export the probability of "
            f"'{judged.positive}' as a column, and open that."
        )
    if not given.model_column:
        return columns, None
    names = as_text(data.as_read.column(given.model_column)).unique(maintain_order=True)
    return columns, (given.model_column, names[place // len(given.models)])


def _limit(judged: ModelOnRows, score: float, is_within: Bools, at_least: bool = True) -> _Limit:
    """The limit on the file's own columns that a limit on the score comes to.

    Undoing the steps rounds, so the value is moved by that much if it would part from `is_within`.
    """
    data = judged.scope.data
    formula = judged.model.formula_in(data, judged.positive or "")
    if formula.joint:
        raise Unavailable(f"Each probability of '{judged.name}' depends on all of its classes.")
    columns, _ = _file_columns(judged)
    by_class = {find_class(label, data.classes): name for label, name in columns.class_scores}
    codes = [code for code in (formula.column, formula.less) if code is not None]
    lone = columns.score or (None if by_class else columns.prediction)
    names = tuple(lone or by_class[data.classes[code]] for code in codes)
    sign = 1.0 if at_least != formula.is_falling else -1.0
    rising = sign * formula.raw_values(data.model(judged.model.columns.name))
    value = sign * formula.raw_value(score)
    if not is_within.all():
        value = max(value, math.nextafter(rising[~is_within].max(), math.inf))
    value = min(value, rising[is_within].min(initial=math.inf))
    return _Limit(names, ">=" if sign > 0 else "<=", float(sign * value) + 0.0)


def _abstaining(ask: Asker, review: Review, judged: ModelOnRows) -> list[_Case]:
    if not is_abstaining(review) or not review.data.traits.has_one_label:
        return []
    if review.data.traits.has_top_label:
        raise Unavailable(
            "Whether the model abstains depends on all of its classes, so a rule for one class "
            "cannot say. Stop abstaining to copy the rule."
        )
    confidence = abstention(ask, review, judged.name).threshold
    scored = scored_class(ask, judged)
    scores = scores_of(ask, scored)
    mirror = Complement()
    sure_of_it = _limit(scored, confidence, scores >= confidence)
    is_sure_of_the_other = mirror.of(scores) >= confidence
    sure_of_the_other = _limit(
        scored, mirror.undone(confidence), is_sure_of_the_other, at_least=False
    )
    return [_Case((sure_of_it.negated, sure_of_the_other.negated), ABSTAIN)]


def _rule(ask: Asker, review: Review) -> _Rule:
    judged = review.one_class(review.model).on(review.data)
    judged = replace(judged, model=as_fitted(ask, judged.model))
    if not judged.has_scores:
        raise Unavailable(f"{labels_only(review.model)}.")
    scores = scores_of(ask, judged)

    def case(threshold: float, label: str) -> _Case:
        return _Case((_limit(judged, threshold, scores >= threshold),), label)

    threshold = chosen_threshold(ask, review, review.model).value
    start = review_start(ask, review, review.model)
    cases = _abstaining(ask, review, judged)
    if start is None:
        cases.append(case(threshold, review.positive))
        otherwise = review.negative
    else:
        cases += [case(threshold, "flag"), case(start, "review")]
        otherwise = "pass"
    model, only_where = _file_columns(judged)
    columns = cases[-1].limits[0].columns
    if review.data.traits.has_threshold:
        columns = tuple(name for name in model.columns if name != model.prediction)
    return _Rule(cases=tuple(cases), otherwise=otherwise, only_where=only_where, columns=columns)


@dataclass(frozen=True)
class _Spelling:
    """How a column of text writes its numbers."""

    missing: tuple[str, ...] = ()
    is_percent: bool = False
    has_commas: bool = False

    @property
    def blanks(self) -> tuple[str, ...]:
        own = (each.strip().lower() for each in self.missing)
        return tuple(dict.fromkeys([*_USUALLY_MISSING, *own]))

    def in_own_units(self, threshold: float) -> float:
        return float(Decimal(repr(threshold)).scaleb(2)) if self.is_percent else threshold


def _spelling(table: Table, name: str) -> _Spelling:
    column = table.column(name)
    if column.dtype.is_numeric():
        return _Spelling()
    text = as_text(column).drop_nulls()
    odd = text.filter(text.cast(pl.Float64, strict=False).is_null())
    is_missing = odd.str.strip_chars().str.to_lowercase().is_in(MISSING_NUMBERS)
    written = odd.filter(~is_missing)
    percents = int(written.str.contains("%", literal=True).sum())
    spelling = _Spelling(
        missing=tuple(odd.filter(is_missing).unique().sort()),
        is_percent=percents > 0,
        has_commas=bool(written.str.contains(",", literal=True).any()),
    )
    plain = (
        written.str.replace(",", ".", literal=True)
        .str.replace("%", "", literal=True)
        .str.strip_chars()
    )
    read = plain.cast(pl.Float64, strict=False).to_numpy() / (100 if percents else 1)
    is_mixed = 0 < percents < len(text) - is_missing.sum()
    if is_mixed or not np.allclose(read, numbers_or_nan(table, written)):
        raise Unavailable(
            f"'{name}' writes its numbers in a way that a rule cannot read. Export them as plain "
            "numbers."
        )
    return spelling


def _quoted(text: str, quote: str = "'") -> str:
    return quote + text.replace(quote, 2 * quote) + quote


def _sql_number(value: float) -> str:
    """A number with an exponent, which makes it a double and not a decimal."""
    if math.isinf(value):
        return _LARGEST if value > 0 else f"-{_LARGEST}"
    return repr(value) if "e" in repr(value) else f"{value!r}e0"


def _as_sql(rule: _Rule, spellings: dict[str, _Spelling]) -> str:
    def number(column: str) -> str:
        cell = _quoted(column, '"')
        if spellings[column].is_percent:
            cell = f"REPLACE({cell}, '%', '')"
        if spellings[column].has_commas:
            cell = f"REPLACE({cell}, ',', '.')"
        return f"CAST({cell} AS DOUBLE PRECISION)"

    def holds(limit: _Limit) -> str:
        value = _sql_number(spellings[limit.columns[0]].in_own_units(limit.value))
        return f"{' - '.join(map(number, limit.columns))} {limit.relation} {value}"

    # A missing score gives NULL, just as its row is left out. Some databases rank NaN highest.
    skipped = []
    for column, spelling in spellings.items():
        cell = _quoted(column, '"')
        blanks = ", ".join(map(_quoted, spelling.blanks))
        skipped.append(f"{cell} IS NULL OR LOWER(TRIM(CAST({cell} AS VARCHAR(40)))) IN ({blanks})")
    if rule.only_where:
        column, model = rule.only_where
        skipped.append(f"""CAST({_quoted(column, '"')} AS VARCHAR(400)) <> {_quoted(model)}""")
    cases = [f"WHEN {' OR '.join(skipped)} THEN NULL"]
    for case in rule.cases:
        cases.append(f"WHEN {' AND '.join(map(holds, case.limits))} THEN {_quoted(case.label)}")
    return f"CASE {' '.join(cases)} ELSE {_quoted(rule.otherwise)} END"


def _as_python(rule: _Rule, spellings: dict[str, _Spelling]) -> str:
    def number(column: str) -> str:
        cell = f"row[{column!r}]"
        if spellings[column].is_percent:
            cell += ".replace('%', '')"
        if spellings[column].has_commas:
            cell += ".replace(',', '.')"
        return f"float({cell})"

    def holds(limit: _Limit) -> str:
        value = spellings[limit.columns[0]].in_own_units(limit.value)
        text = repr(value) if math.isfinite(value) else f"float('{value}')"
        return f"{' - '.join(map(number, limit.columns))} {limit.relation} {text}"

    skipped = [
        f"str(row[{column!r}]).strip().lower() in {spelling.blanks!r}"
        for column, spelling in spellings.items()
    ]
    if rule.only_where:
        column, model = rule.only_where
        skipped.append(f"str(row[{column!r}]) != {model!r}")
    cases = [f"None if {' or '.join(skipped)}"]
    for case in rule.cases:
        cases.append(f"{case.label!r} if {' and '.join(map(holds, case.limits))}")
    return " else ".join([*cases, repr(rule.otherwise)])


def decision_rule(ask: Asker, review: Review, language: str) -> str:
    rule = _rule(ask, review)
    spellings = {name: _spelling(review.data.as_read, name) for name in rule.columns}
    write = _as_python if language == "python" else _as_sql
    return write(rule, spellings)
