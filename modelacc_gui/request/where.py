"""A filter as it is typed: COL=VALUE, COL!=VALUE, or a comparison with a number or a date."""

import math
import re

from modelacc_gui.data.labels import canonical
from modelacc_gui.data.numbers import typed_number
from modelacc_gui.data.table import Table, name_key
from modelacc_gui.data.tables.predictions import Predictions
from modelacc_gui.errors import InputError
from modelacc_gui.review.questions.asking import Asker
from modelacc_gui.review.questions.column_values import column_kind, typed_day
from modelacc_gui.review.state.records import Condition

_RELATION = re.compile(r"!=|>=|<=|==|[=<>≥≤≠]")
_SPELLINGS = {"==": "=", "≥": ">=", "≤": "<=", "≠": "!="}


def rule_parts(rule: str, table: Table) -> tuple[str, str, str]:
    """Names and values may hold such signs too, so the cut is where a column's name ends."""
    cuts = list(_RELATION.finditer(rule))
    if not cuts:
        raise InputError(f"'{rule}' is not a filter. Write COL=VALUE, COL!=VALUE, or COL>=NUMBER.")
    known = set(map(name_key, table.columns))
    cut = next((each for each in cuts if name_key(rule[: each.start()]) in known), cuts[0])
    column = table.find(rule[: cut.start()].strip())
    return column, _SPELLINGS.get(cut[0], cut[0]), rule[cut.end() :].strip()


def condition_from(ask: Asker, rule: str, data: Predictions) -> Condition:
    column, relation, text = rule_parts(rule, data.table)
    kind = ask(column_kind(data.table, column))
    if relation in ("=", "!="):
        if not (kind.is_binned and text):
            return Condition(column, values=(canonical(text),), negated=relation == "!=")
    elif not (kind.is_number or kind.is_date):
        raise InputError(
            f"'{column}' holds neither numbers nor dates, so it cannot be {relation} {text}."
        )
    edge = typed_day(text) if kind.is_date else typed_number(text)
    if not math.isfinite(edge):
        raise InputError(f"The filter '{rule}' needs a finite number.")
    return Condition(
        column,
        low=None if relation in ("<", "<=") else edge,
        high=None if relation in (">", ">=") else edge,
        is_date=kind.is_date,
        negated=relation == "!=",
        without_low=relation == ">",
        with_high=relation in ("<=", "=", "!="),
    )
