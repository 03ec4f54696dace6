"""Telling the totals and remarks below a table from last rows that only begin like them."""

import re
from collections.abc import Callable

import numpy as np
import polars as pl
from msgspec import Struct

from modelacc_gui.data.conventions import TRUTH, rank_of
from modelacc_gui.data.numbers import MISSING_NUMBERS, looks_numeric, numbers_or_nan
from modelacc_gui.data.read.header import Row, filled
from modelacc_gui.data.table import Table
from modelacc_gui.data.vectors import looks_like_vector
from modelacc_gui.metrics.arrays import Floats

_LONGEST_FOOTER = 20
CELLS_OF_A_CASE = 2
"""A truth and an output."""
_MOST_LABELS = 20
_COLUMNS_SUMMED = 4
_MARGIN_OF_A_RANGE = 0.25
_SLACK_OF_A_MEAN = 0.5
"""In standard deviations. A row named only "Overall" may hold a weighted mean."""

_AVERAGE = r"mean|average|avg\.?|overall|mittelwert|moyenne"
_SUMMARY = (
    rf"(grand |sub)?totals?|sum|{_AVERAGE}|median|count|summary|rows?|std|stdev|sd"
    r"|min|max|wins|summe|gesamt|auc|accuracy"
)
_FOOTER = re.compile(
    rf"({_SUMMARY})( \S+|_ranks?| ?:.*)?"
    r"|(generated|exported|created|printed|end of|page \d)\b.*|(source|notes?):.*"
    r"|\(?\d+ (rows?|records?)\b.*|# .*|```|[-=]{3,}",
    re.IGNORECASE,
)
_ONLY_A_SUMMARY = re.compile(
    rf"({_SUMMARY})([ _]({_SUMMARY}|ranks?|scores?|values?|errors?|dev\.?|\(.*\)))? ?:?",
    re.IGNORECASE,
)
_NEVER_A_NAME = re.compile(r"(\w+\.?[ _])?(wins|ranks?|auc) ?:?", re.IGNORECASE)
_STATISTICS: dict[str, tuple[Callable[[Floats], float], ...]] = {
    "min": (np.min,),
    "max": (np.max,),
    "median": (np.median,),
    "std|stdev|sd": (np.std, lambda values: float(np.std(values, ddof=1))),
    "": (np.sum, np.mean, len),
}
"""By how a row's name begins."""


def is_footer_text(cell: str) -> bool:
    return bool(_FOOTER.fullmatch(cell.strip()))


class _Cell(Struct, frozen=True):
    """A cell of a doubtful row, with a sample of the cells above it."""

    column: str
    text: str
    above: list[str]

    @property
    def _values(self) -> list[str]:
        return [cell for cell in self.above if cell.lower() not in MISSING_NUMBERS]

    @property
    def is_among_numbers(self) -> bool:
        return 2 * sum(map(looks_numeric, self._values)) > len(self._values)

    @property
    def is_among_labels(self) -> bool:
        return 0 < len(set(self._values)) <= min(_MOST_LABELS, len(self._values) / 2)

    @property
    def is_number(self) -> bool:
        return looks_numeric(self.text) and self.is_among_numbers

    @property
    def is_known_label(self) -> bool:
        return self.is_among_labels and self.text in self._values

    @property
    def is_new_gap(self) -> bool:
        return not self.text and "" not in self.above

    @property
    def is_truth(self) -> bool:
        return rank_of(self.column, TRUTH[:3]) is not None


def _candidates(table: Table) -> dict[int, Row]:
    """The last rows that begin as a footer does, from the top down."""
    found: dict[int, Row] = {}
    for row in range(len(table) - 1, max(0, len(table) - _LONGEST_FOOTER), -1):
        cells = [cell or "" for cell in table.cells([row]).row(0)]
        if not (present := filled(cells)):
            continue
        first = present[0].strip()
        is_worded = " " in first and not looks_numeric(first) and not looks_like_vector(first)
        is_remark = len(present) == 1 < len(cells) and is_worded
        if not (is_remark or is_footer_text(first)):
            break
        above = table.column(table.columns[cells.index(present[0])]).head(row)
        if (above == present[0]).any():
            break
        found[row] = cells
    return dict(reversed(found.items()))


def _numbers(table: Table, cell: _Cell, row: int, end: int) -> tuple[float, Floats]:
    """The cell's own number, and those of its column before the row `end`."""
    column = numbers_or_nan(table, table.column(cell.column))
    above = column[:end]
    return float(column[row]), above[np.isfinite(above)]


def _rounding(text: str) -> float:
    fraction = re.search(r"[.,](\d+)\D*$", text)
    decimals = len(fraction[1]) if fraction else 0
    if text.endswith("%"):
        decimals += 2
    return 0.5 * 10.0**-decimals


def _sums_up(name: str, text: str, number: float, above: Floats) -> bool:
    """Whether the number is the statistic that its row's name announces."""
    if len(above) < 2:
        return False
    slack = _rounding(text) + 1e-9 * abs(number)
    if re.fullmatch(rf"({_AVERAGE}) ?:?", name, re.IGNORECASE):
        slack = max(slack, _SLACK_OF_A_MEAN * float(above.std()))
    start = next(start for start in _STATISTICS if re.match(start, name, re.IGNORECASE))
    return any(abs(statistic(above) - number) <= slack for statistic in _STATISTICS[start])


def _is_far_out(number: float, above: Floats) -> bool:
    if not len(above):
        return False
    margin = _MARGIN_OF_A_RANGE * np.ptp(above)
    return not above.min() - margin <= number <= above.max() + margin


def _is_case(table: Table, row: int, texts: Row, end: int) -> bool:
    """Whether a row holds an ordinary truth and outputs, judged by the rows before `end`."""
    if len(filled(texts)) <= CELLS_OF_A_CASE:
        return False
    sample = table.cells(table.sample_rows[table.sample_rows < end])
    cells = []
    for column, text in zip(sample, texts, strict=True):
        above = column.cast(pl.String).fill_null("").str.strip_chars().to_list()
        cells.append(_Cell(column=column.name, text=text.strip(), above=above))
    name = next(cell for cell in cells if cell.text)
    ordinary = [cell for cell in cells if cell.is_number or cell.is_known_label]
    if name.is_among_numbers or len(ordinary) < CELLS_OF_A_CASE:
        return False

    truths = [cell for cell in cells if cell.is_truth]
    if truths and not any(cell in ordinary or cell.text in cell.above for cell in truths):
        return False
    has_known_truth = any(cell.is_known_label for cell in truths)
    has_known_label = any(cell.is_known_label for cell in ordinary)
    is_only_a_summary = bool(_ONLY_A_SUMMARY.fullmatch(name.text))
    has_odd_label = any(cell.is_among_labels and not cell.is_known_label for cell in ordinary)
    if has_known_label and not has_odd_label and not is_only_a_summary:
        return True
    is_suspect = _NEVER_A_NAME.fullmatch(name.text) or any(cell.is_new_gap for cell in cells)
    if is_only_a_summary and is_suspect and not has_known_truth:
        return False

    figures = [cell for cell in ordinary if not cell.is_known_label][:_COLUMNS_SUMMED]
    summed = []
    far_out = []
    for cell in figures:
        number, above_it = _numbers(table, cell, row, end)
        summed.append(_sums_up(name.text, cell.text, number, above_it))
        far_out.append(cell.is_among_labels or _is_far_out(number, above_it))
    if figures and all(summed):
        return False
    return has_known_truth or not (is_only_a_summary and any(far_out))


def footer_rows(table: Table) -> dict[int, str]:
    """Each row of the footer, with its first cell."""
    footer: dict[int, str] = {}
    for row, cells in _candidates(table).items():
        if not _is_case(table, row, cells, end=min(footer, default=row)):
            footer[row] = filled(cells)[0].strip()
    return footer
