"""What a sample of one column looks like, for guessing its role."""

import re
from collections import Counter
from collections.abc import Mapping
from functools import cached_property
from weakref import WeakKeyDictionary

import numpy as np
import polars as pl
from msgspec import Struct, field

from modelacc_gui.data.conventions import is_algorithm
from modelacc_gui.data.labels import distinct, label_by_spelling, polarity
from modelacc_gui.data.limits import LIMITS
from modelacc_gui.data.numbers import (
    MEAN_WITH_SPREAD,
    MISSING_NUMBERS,
    mark_of_table,
    numbers_or_nan,
)
from modelacc_gui.data.table import Table, as_text
from modelacc_gui.data.vectors import as_lists, looks_like_vector
from modelacc_gui.metrics.arrays import Bools, Floats, Ints

_CLEAN_BY_TABLE: WeakKeyDictionary[Table, dict[str, Floats]] = WeakKeyDictionary()
_STARTS_A_NUMBER = re.compile(r"(?im)^\W*(\d|inf)")
_ROWS_FOR_DIGITS = 50
_WORDS_OF_A_SENTENCE = 8
_USUAL_SHARE = 0.9
"""A few odd cells are a fault to report, not a sign of another kind of column."""


def _clean_numbers(table: Table) -> dict[str, Floats]:
    """The sampled columns whose every cell is a plain number or empty, cast all at once."""
    if table not in _CLEAN_BY_TABLE:
        sample = table.sample
        texts = [
            name for name, kind in sample.schema.items() if kind in (pl.String, pl.Categorical)
        ]
        clean = {
            column.name: column.cast(pl.Float64).to_numpy()
            for column in sample
            if column.dtype.is_numeric()
        }
        if texts and (table.source.decimal or mark_of_table(table)) != "comma":
            cells = pl.concat([sample[name].cast(pl.String) for name in texts])
            numbers = cells.cast(pl.Float64, strict=False)
            shape = (len(texts), len(sample))
            is_word = (numbers.is_null() & cells.is_not_null()).to_numpy().reshape(shape)
            has_words = np.count_nonzero(is_word, axis=1)
            rows = zip(texts, numbers.to_numpy().reshape(shape), has_words, strict=True)
            clean |= {name: values for name, values, is_wordy in rows if not is_wordy}
        _CLEAN_BY_TABLE[table] = clean
    return _CLEAN_BY_TABLE[table]


def meaning_of(label: str) -> int:
    """A code that is never 0, and the same for Cat and cat, or for yes and 1."""
    side = polarity(label)
    return hash(label.casefold() if side is None else str(side)) or 1


class Profile(Struct, frozen=True, eq=False, dict=True):
    table: Table
    name: str
    renames: Mapping[str, str | None] = field(default_factory=dict)
    """Labels to read as others, or as missing."""

    @cached_property
    def is_plain_numbers(self) -> bool:
        return self.name in _clean_numbers(self.table)

    @cached_property
    def texts(self) -> list[str | None]:
        column = self.table.sample[self.name]
        return (column if column.dtype == pl.String else as_text(column)).to_list()

    @property
    def _lines(self) -> str:
        return "\n".join(filter(None, self.texts))

    @cached_property
    def all_values(self) -> pl.Series:
        """The distinct values of every row, and not only of the sample."""
        return distinct(self.table.column(self.name))

    @cached_property
    def numbers(self) -> Floats:
        if self.renames and any(
            self.renames.get(label or "", label) != label for label in self._written
        ):
            return pl.Series(self.cells, dtype=pl.String).cast(pl.Float64, strict=False).to_numpy()
        if self.is_plain_numbers:
            return _clean_numbers(self.table)[self.name]
        column = self.table.sample[self.name]
        is_text = column.dtype in (pl.String, pl.Categorical)
        is_wordy = is_text and not _STARTS_A_NUMBER.search(self._lines)
        if is_wordy or column.dtype.is_temporal() or column.dtype.is_nested():
            return np.full(len(column), np.nan)
        return numbers_or_nan(self.table, column)

    @cached_property
    def finite(self) -> Floats:
        return self.numbers[np.isfinite(self.numbers)]

    @cached_property
    def mean(self) -> float:
        with np.errstate(all="ignore"):
            return float(np.divide(self.finite.sum(), len(self.finite)))

    @cached_property
    def deviation(self) -> float:
        with np.errstate(all="ignore"):
            return float(self.finite.std()) if len(self.finite) else 0.0

    @cached_property
    def is_numeric(self) -> bool:
        """Mostly numbers: a few words among them are a fault to report, not another kind."""
        if len(self.finite) == len(self.numbers):
            return True
        written = sum(text.strip().lower() not in MISSING_NUMBERS for text in self.texts if text)
        return 2 * len(self.finite) > written

    @cached_property
    def is_whole(self) -> bool:
        """1,234 may be a fraction, and is certainly no class code."""
        is_round = self.is_numeric and bool((self.finite == np.round(self.finite)).all())
        if not is_round or self.is_plain_numbers:
            return is_round
        return not any("," in text for text in self.texts if text)

    @property
    def is_fractional(self) -> bool:
        return self.is_numeric and not self.is_whole

    @cached_property
    def digits(self) -> float:
        """How many significant digits its numbers usually have."""
        written = (
            np.format_float_scientific(abs(value)) for value in self.finite[:_ROWS_FOR_DIGITS]
        )
        return float(np.median([text.index("e") - 1 for text in written] or [0]))

    @cached_property
    def is_probability(self) -> bool:
        return self.is_numeric and bool(self.finite.min() >= 0 and self.finite.max() <= 1)

    @property
    def is_share(self) -> bool:
        """A probability that is more than yes or no."""
        return self.is_probability and self.is_fractional

    @property
    def holds_scores(self) -> bool:
        """Fractions, perhaps each with its deviation."""
        if self.is_numeric:
            return self.is_fractional
        return any(re.fullmatch(MEAN_WITH_SPREAD, text) for text in self.texts if text)

    @property
    def means(self) -> Floats:
        """The numbers, also of cells that give a deviation after them."""
        cells = pl.Series(self.texts, dtype=pl.String).str.extract(f"^{MEAN_WITH_SPREAD}$")
        stated = cells.cast(pl.Float64, strict=False).to_numpy()
        return np.where(np.isnan(stated), self.numbers, stated)

    @cached_property
    def lists_algorithms(self) -> bool:
        if self.is_numeric or not 1 < self.distinct <= LIMITS["models"]:
            return False
        known = [label for label in self.labels if is_algorithm(label)]
        return len(known) > 1 and 2 * len(known) >= len(self.labels)

    @cached_property
    def is_counter(self) -> bool:
        return len(self.finite) > 2 and bool((np.diff(self._first_numbers) == 1).all())

    @property
    def _first_numbers(self) -> Floats:
        return numbers_or_nan(self.table, self.table.head(50, [self.name]).to_series())

    @cached_property
    def vectors(self) -> Floats | None:
        """Rows by positions, if the cells are lists of equally many numbers."""
        first = next((text for text in self.texts if text), "") if not self.is_plain_numbers else ""
        if not looks_like_vector(first):
            return None
        lists = as_lists(self.table.sample[self.name]).to_list()
        widths = Counter(len(cell) for cell in lists if cell is not None)
        width, count = widths.most_common(1)[0]
        if count < _USUAL_SHARE * widths.total():
            return None
        return np.array(
            [cell if cell and len(cell) == width else [None] * width for cell in lists], float
        )

    @cached_property
    def _written(self) -> list[str | None]:
        label_of = label_by_spelling({text for text in self.texts if text is not None})
        return [None if text is None else label_of[text] for text in self.texts]

    @cached_property
    def cells(self) -> list[str | None]:
        if not self.renames:
            return self._written
        return [label and self.renames.get(label, label) for label in self._written]

    @cached_property
    def counts(self) -> Counter[str]:
        return Counter(filter(None, self.cells))

    @cached_property
    def labels(self) -> set[str]:
        return set(self.counts)

    @cached_property
    def distinct(self) -> int:
        """Spellings in the sample, which are far quicker to count than its labels."""
        if self.is_plain_numbers:
            return len(np.unique(self.numbers[~np.isnan(self.numbers)]))
        return len(set(self.texts) - {None})

    @cached_property
    def is_prose(self) -> bool:
        """Whether most rows have a sentence of their own."""
        if self.is_numeric or 2 * self.distinct <= len(self.texts):
            return False
        words = [len(text.split()) for text in self.texts if text]
        return sum(words) >= _WORDS_OF_A_SENTENCE * len(words)

    @property
    def is_distinct(self) -> bool:
        return len(self.labels) == len(self.cells)

    @property
    def is_balanced(self) -> bool:
        """Whether a few values each come equally often, as those of a grid do."""
        return len(set(self.counts.values())) == 1 < len(self.labels) < self.counts.total()

    @cached_property
    def meanings(self) -> Ints:
        """Each row's label as a code that holds across columns, and 0 where there is none."""
        codes = {None: 0} | {label: meaning_of(label) for label in self.labels}
        return np.array([codes[cell] for cell in self.cells], np.int64)

    def rows_with(self, label: str) -> Bools:
        return np.asarray(self._cell_array == label)

    @cached_property
    def _cell_array(self) -> np.ndarray:
        return np.array(self.cells, object)
