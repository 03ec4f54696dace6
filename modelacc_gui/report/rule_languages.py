"""How SQL and Python spell the pieces of a rule."""

import math
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Mapping, Sequence
from decimal import Decimal

import numpy as np
import polars as pl
from msgspec import Struct

from modelacc_gui.data.numbers import MISSING_NUMBERS, numbers_or_nan
from modelacc_gui.data.table import Table, as_text
from modelacc_gui.errors import Unavailable
from modelacc_gui.report.rule_limits import Case, Limit
from modelacc_gui.review.scores.deciding import BETWEEN_LABELS

_LARGEST = "1.7976931348623157e308"
_USUALLY_MISSING = ("", "nan", "-nan", "na", "<na>", "nat", "n/a", "none", "null")
"""What a blank may become in the reader's hands, whether or not this file has one."""
_HOW_TO_RUN = "Put your table for 'predictions'. The last SELECT can list any of its columns."
Choices = Sequence[tuple[str, str]]
"""Pairs of a condition and a value."""


class Spelling(Struct, frozen=True):
    """How a column of text writes its numbers."""

    missing: tuple[str, ...] = ()
    is_percent: bool = False
    has_commas: bool = False
    classes: tuple[str, ...] = ()
    """In a column of labels, these are no blanks, even if one is called "none"."""

    @property
    def blanks(self) -> tuple[str, ...]:
        own = (each.strip().lower() for each in self.missing)
        classes = {each.lower() for each in self.classes}
        blanks = dict.fromkeys([*_USUALLY_MISSING, *own])
        return tuple(each for each in blanks if each not in classes)

    def in_own_units(self, threshold: float) -> float:
        return float(Decimal(repr(threshold)).scaleb(2)) if self.is_percent else threshold


def spelling_of(table: Table, name: str) -> Spelling:
    column = table.column(name)
    if column.dtype.is_numeric():
        return Spelling()
    text = as_text(column).drop_nulls()
    odd = text.filter(text.cast(pl.Float64, strict=False).is_null())
    is_missing = odd.str.strip_chars().str.to_lowercase().is_in(MISSING_NUMBERS)
    written = odd.filter(~is_missing)
    percents = int(written.str.contains("%", literal=True).sum())
    spelling = Spelling(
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


class Program(Struct, frozen=True):
    """A rule of several outputs, which names its steps so as not to repeat them."""

    remarks: Sequence[str]
    """They hold no text of the user's, which could end a comment."""
    stages: Sequence[Mapping[str, str]]
    """Each one's variables use only those of the stages before it."""
    outputs: Mapping[str, str]
    id_column: str | None


class Language(ABC):
    null: str
    both: str
    either: str
    exp: str
    log: str

    def __init__(
        self, spellings: Mapping[str, Spelling], only_where: tuple[str, str] | None
    ) -> None:
        self._spellings = spellings
        self._only_where = only_where

    @abstractmethod
    def constant(self, value: float) -> str: ...

    @abstractmethod
    def text(self, text: str) -> str: ...

    @abstractmethod
    def power(self, base: str, exponent: float) -> str: ...

    @abstractmethod
    def choice(self, choices: Choices, otherwise: str) -> str:
        """The value of the first condition that holds."""

    @abstractmethod
    def listed(self, choices: Choices) -> str:
        """The texts whose conditions hold, as one."""

    @abstractmethod
    def is_among(self, value: str, texts: Sequence[str]) -> str: ...

    @abstractmethod
    def label_in(self, column: str) -> str: ...

    @abstractmethod
    def _number_in(self, column: str, replaced: Mapping[str, str]) -> str: ...

    @abstractmethod
    def _is_blank(self, column: str, blanks: Sequence[str]) -> str: ...

    @abstractmethod
    def _differs(self, column: str, text: str) -> str: ...

    @abstractmethod
    def program(self, program: Program) -> str: ...

    def rising_choice(self, choices: Choices, otherwise: str) -> str:
        """For many conditions, each of which implies all the later ones."""
        return self.choice(choices, otherwise)

    def all_of(self, conditions: Iterable[str]) -> str:
        return self.both.join(conditions)

    def _as_written(self, column: str) -> str:
        spelling = self._spellings[column]
        replaced = {}
        if spelling.is_percent:
            replaced["%"] = ""
        if spelling.has_commas:
            replaced[","] = "."
        return self._number_in(column, replaced)

    def number_in(self, column: str) -> str:
        if self._spellings[column].is_percent:
            return f"{self._as_written(column)} / 100"
        return self._as_written(column)

    def holds(self, limit: Limit) -> str:
        value = self.constant(self._spellings[limit.columns[0]].in_own_units(limit.value))
        return f"{' - '.join(map(self._as_written, limit.columns))} {limit.relation} {value}"

    def labelled(self, cases: Iterable[Case]) -> list[tuple[str, str]]:
        return [
            (self.all_of(map(self.holds, case.limits)), self.text(case.label)) for case in cases
        ]

    @property
    def is_skipped(self) -> str:
        """A row with a missing output gets nothing, just as it is left out of a review."""
        reasons = [self._is_blank(name, each.blanks) for name, each in self._spellings.items()]
        if self._only_where:
            reasons.append(self._differs(*self._only_where))
        return self.either.join(reasons)


def _quoted(text: str, quote: str = '"') -> str:
    return quote + text.replace(quote, 2 * quote) + quote


class Sql(Language):
    null = "NULL"
    both = " AND "
    either = " OR "
    exp = "EXP"
    log = "LN"

    def constant(self, value: float) -> str:
        """With an exponent, which makes it a double and not a decimal."""
        if math.isinf(value):
            return _LARGEST if value > 0 else f"-{_LARGEST}"
        return repr(value) if "e" in repr(value) else f"{value!r}e0"

    def text(self, text: str) -> str:
        return _quoted(text, "'")

    def power(self, base: str, exponent: float) -> str:
        return f"POWER({base}, {self.constant(exponent)})"

    def choice(self, choices: Choices, otherwise: str) -> str:
        if not choices:
            return otherwise
        whens = " ".join(f"WHEN {condition} THEN {value}" for condition, value in choices)
        return f"CASE {whens} ELSE {otherwise} END"

    def listed(self, choices: Choices) -> str:
        between = self.text(BETWEEN_LABELS)
        parts = [self.choice([(is_in, f"{between} || {text}")], "''") for is_in, text in choices]
        return f"SUBSTR({' || '.join(parts)}, {len(BETWEEN_LABELS) + 1})"

    def is_among(self, value: str, texts: Sequence[str]) -> str:
        return f"{value} IN ({', '.join(map(self.text, texts))})"

    def label_in(self, column: str) -> str:
        return f"TRIM(CAST({_quoted(column)} AS VARCHAR(400)))"

    def _number_in(self, column: str, replaced: Mapping[str, str]) -> str:
        cell = _quoted(column)
        for old, new in replaced.items():
            cell = f"REPLACE({cell}, '{old}', '{new}')"
        return f"CAST({cell} AS DOUBLE PRECISION)"

    def _is_blank(self, column: str, blanks: Sequence[str]) -> str:
        """NaN is found by its text, since some databases rank it highest."""
        cell = _quoted(column)
        written = f"LOWER(TRIM(CAST({cell} AS VARCHAR(40))))"
        return f"{cell} IS NULL OR {self.is_among(written, blanks)}"

    def _differs(self, column: str, text: str) -> str:
        return f"CAST({_quoted(column)} AS VARCHAR(400)) <> {self.text(text)}"

    def program(self, program: Program) -> str:
        def selected(columns: Iterable[str], source: str) -> str:
            return "SELECT\n    " + ",\n    ".join(columns) + f"\n  FROM {source}"

        def named(values: Mapping[str, str], name: Callable[[str], str] = str) -> list[str]:
            """A skipped row's text must never reach a cast."""
            return [f"CASE WHEN _is_used = 1 THEN {v} END AS {name(n)}" for n, v in values.items()]

        is_used = self.choice([(self.is_skipped, "0")], "1")
        steps = [f"step0 AS (\n  {selected(['*', f'{is_used} AS _is_used'], 'predictions')}\n)"]
        # SQLite would write every step of many classes out again wherever it is used.
        is_wide = any(len(stage) > 1 for stage in program.stages)
        how = "AS MATERIALIZED" if is_wide else "AS"
        for before, stage in enumerate(program.stages):
            query = selected(["*", *named(stage)], f"step{before}")
            steps.append(f"step{before + 1} {how} (\n  {query}\n)")
        columns = named(program.outputs, _quoted)
        if program.id_column:
            columns.insert(0, _quoted(program.id_column))
        lines = [f"-- {remark}" for remark in (*program.remarks, _HOW_TO_RUN)]
        lines += ["WITH " + ", ".join(steps), selected(columns, f"step{len(program.stages)}")]
        return "\n".join(lines) + "\n"


class Python(Language):
    null = "None"
    both = " and "
    either = " or "
    exp = "math.exp"
    log = "math.log"

    def constant(self, value: float) -> str:
        return repr(value) if math.isfinite(value) else f"float('{value}')"

    def text(self, text: str) -> str:
        return repr(text)

    def power(self, base: str, exponent: float) -> str:
        return f"({base}) ** {self.constant(exponent)}"

    def choice(self, choices: Choices, otherwise: str) -> str:
        return " else ".join([*(f"{value} if {when}" for when, value in choices), otherwise])

    def rising_choice(self, choices: Choices, otherwise: str) -> str:
        """By halves, since Python cannot compile a very long chain."""
        if not choices:
            return otherwise
        middle = len(choices) // 2
        condition, value = choices[middle]
        lower = self.rising_choice(choices[:middle], value)
        upper = self.rising_choice(choices[middle + 1 :], otherwise)
        return f"({self.choice([(condition, lower)], upper)})"

    def listed(self, choices: Choices) -> str:
        pairs = ", ".join(f"({text}, {is_in})" for is_in, text in choices)
        return f"{BETWEEN_LABELS!r}.join(label for label, is_in in [{pairs}] if is_in)"

    def is_among(self, value: str, texts: Sequence[str]) -> str:
        return f"{value} in {tuple(texts)!r}"

    def label_in(self, column: str) -> str:
        return f"str(row[{column!r}]).strip()"

    def _number_in(self, column: str, replaced: Mapping[str, str]) -> str:
        cell = f"row[{column!r}]"
        for old, new in replaced.items():
            cell += f".replace({old!r}, {new!r})"
        return f"float({cell})"

    def _is_blank(self, column: str, blanks: Sequence[str]) -> str:
        return self.is_among(f"{self.label_in(column)}.lower()", blanks)

    def _differs(self, column: str, text: str) -> str:
        return f"str(row[{column!r}]) != {text!r}"

    def program(self, program: Program) -> str:
        body = [f"# {remark}" for remark in program.remarks]
        body += [f"if {self.is_skipped}:", f"    return dict.fromkeys({list(program.outputs)!r})"]
        body += [f"{name} = {value}" for stage in program.stages for name, value in stage.items()]
        outputs = [f"    {name!r}: {value}," for name, value in program.outputs.items()]
        body += ["return {", *outputs, "}"]
        return "import math\n\n\ndef decide(row):\n" + "".join(f"    {line}\n" for line in body)
