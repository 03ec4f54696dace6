"""Reading a column of grades: numbers, or words for a pass and a fail."""

from collections.abc import Collection

import numpy as np
import polars as pl

from modelacc_gui.data.labels import as_written, canonical, polarity
from modelacc_gui.data.numbers import MISSING_NUMBERS, looks_numeric, to_numbers
from modelacc_gui.data.table import Table, as_text
from modelacc_gui.metrics.arrays import Floats

_PASSES = {"pass", "passed", "correct", "c", "ok", "success", "right", "relevant", "✓", "✔", "✅"}
_FAILS = {
    *("fail", "failed", "failure", "incorrect", "i", "wrong", "noanswer", "no answer"),
    *("irrelevant", "not relevant", "non relevant", "✗", "✘", "❌"),
}
_PARTLY = {"partial", "partly", "partially correct", "partly relevant", "partially relevant"}
_UNGRADED = MISSING_NUMBERS | {"error", "timeout", "skip", "skipped", "ungraded", "pending"}
_HALF = 0.5


def grade_of_word(word: str, others: Collection[str]) -> float | None:
    """NaN if it says that there is no grade, and None if it is no such word.

    P is Inspect's partial credit, except beside the F of a fail.
    """
    word = word.replace("_", " ")
    if word in _UNGRADED:
        return np.nan
    if word in _PARTLY or (word == "p" and "f" not in others):
        return _HALF
    if word in _PASSES or word in _FAILS:
        return float(word in _PASSES)
    side = None if looks_numeric(word) else polarity(word)
    return None if side is None else float(side)


def _has_words(table: Table, name: str) -> bool:
    column = table.column(name)
    if column.dtype not in (pl.String, pl.Categorical):
        return False
    text = as_text(column)
    return text.cast(pl.Float64, strict=False).null_count() > text.null_count()


def to_grades(table: Table, name: str) -> Floats:
    """NaN where there is no grade. Any other text is refused."""
    if table.parsed_numbers(name) is None and _has_words(table, name):
        spellings = as_written(table.column(name))
        words = [canonical(spelling).casefold() for spelling in spellings.names]
        known = set(words)
        grades = [grade_of_word(word, known) for word in words]
        if None not in grades:
            return np.array([*grades, np.nan])[spellings.codes]
        cells = [
            spelling if grade is None else f"{grade:g}"
            for spelling, grade in zip(spellings.names, grades, strict=True)
        ]
        plain = pl.Series(name, [*cells, None], pl.String).gather(spellings.codes)
        table = table.beside([plain])
    grades_read = to_numbers(table, name)
    is_infinite = np.isinf(grades_read)
    if is_infinite.any():
        raise table.fault(int(is_infinite.argmax()), name, "is not a grade.")
    return grades_read
