"""Reading a column as class labels, and deciding which spellings are one class."""

import re
import unicodedata
from collections.abc import Callable, Collection, Iterable, Sequence
from decimal import Decimal
from functools import cached_property, lru_cache

import numpy as np
import polars as pl
from msgspec import Struct

from modelacc_gui.data.numbers import MISSING_LABELS
from modelacc_gui.data.table import as_text
from modelacc_gui.metrics.arrays import Floats, Ints, chunks, in_parallel, tally

_NUMBER = re.compile(r"[-+]?(0|[1-9][0-9]*)([.,][0-9]*)?(e[-+]?[0-9]{1,2})?", re.IGNORECASE)
_WEKA_LABEL = re.compile(r"""\s*['"]?(\d+):['"]?(.+?)['"]?\s*""")
_ROWS_WITH_EVERY_CLASS = 10_000
"""Usually. To check that is three times quicker than to collect the classes of every row."""
_LARGEST_SMALL_CODE = 100_000
_YES = {"1", "true", "t", "yes", "y", "positive", "pos", "p", "+", "wahr", "ja", "vrai", "oui"}
_NO = {"0", "-1", "false", "f", "no", "n", "negative", "neg", "-", "falsch", "nein", "faux", "non"}


class Labels(Struct, frozen=True, eq=False, dict=True):
    codes: Ints
    """An index into `names`, or -1 where the cell is missing."""
    names: tuple[str, ...]

    @cached_property
    def sizes(self) -> Floats:
        """How many rows hold each name."""
        size = len(self.names) + 1
        parts = (tally(self.codes[part] + 1, size) for part in chunks(len(self.codes)))
        return sum(parts, np.zeros(size))[1:]

    def recode(self, code_of: Callable[[str], int]) -> Ints:
        lookup = np.array([*map(code_of, self.names), -1])
        kind = _code_type(int(lookup.max()))
        if np.array_equal(lookup[:-1], np.arange(len(self.names))):
            return self.codes.astype(kind, copy=False)
        return np.asarray(lookup.astype(kind)[self.codes])

    def renamed(self, rename: Callable[[str], str | None]) -> "Labels":
        """Merge the names that `rename` maps to one, and drop those it maps to None."""
        new = {name: rename(name) for name in self.names}
        names = in_order({name for name in new.values() if name is not None})
        if names == self.names and all(old == name for old, name in new.items()):
            return self
        place: dict[str | None, int] = {name: code for code, name in enumerate(names)}
        return Labels(self.recode(lambda name: place.get(new[name], -1)), names)

    def without_absent(self) -> "Labels":
        """These labels without the names that no row holds."""
        is_held = self.sizes > 0
        names = tuple(name for name, held in zip(self.names, is_held, strict=True) if held)
        place = {name: code for code, name in enumerate(names)}
        return Labels(self.recode(lambda name: place.get(name, -1)), names)


def _code_type(largest: int) -> type[np.int16] | type[np.int32]:
    return np.int16 if largest < np.iinfo(np.int16).max else np.int32


@lru_cache(maxsize=1 << 16)
def canonical(label: str) -> str:
    """Trimmed and normalised, with 1, 1.0 and 1e0 all written "1"."""
    text = unicodedata.normalize("NFKC", label).strip(" \t\r\n\ufeff\u200b")
    signed = text.replace("−", "-")
    if _NUMBER.fullmatch(signed) and not re.fullmatch(r"[1-9]\d{0,2},\d{3}|\d+[eE]\d+", signed):
        number = Decimal(signed.replace(",", "."))
        if number == number.to_integral_value():
            return str(int(number))
    return text


def in_order(names: Iterable[str]) -> tuple[str, ...]:
    """Numeric order when all are numbers, else text order."""
    ordered = sorted(names)
    if all(re.fullmatch(r"[-+]?(\d+\.?\d*|\.\d+)", name) for name in ordered):
        ordered.sort(key=float)
    return tuple(ordered)


def polarity(label: str) -> bool | None:
    """True for 1, yes and the like, False for their opposites."""
    key = label.casefold()
    if key in _YES:
        return True
    return False if key in _NO else None


def distinct(column: pl.Series) -> pl.Series:
    if column.dtype == pl.Categorical:
        first = column.head(_ROWS_WITH_EVERY_CLASS).unique(maintain_order=True).drop_nulls()
        if column.is_in(first.implode()).all():
            return first
        # Left free to choose the order, polars sorts, which is three times slower.
        return column.unique(maintain_order=True).drop_nulls()
    is_plain = column.dtype.is_numeric() or column.dtype == pl.Boolean
    return (column if is_plain else as_text(column)).unique().drop_nulls()


def as_written(column: pl.Series) -> Labels:
    """Each distinct spelling as its own label."""
    values = distinct(column)
    if _are_small_codes(values):
        return _looked_up(column, values.sort())  # Most often the final order.
    if values.dtype == pl.String:
        codes = as_text(column).cast(pl.Enum(values)).to_physical().cast(pl.Int32)
    else:
        places = pl.int_range(len(values), dtype=pl.Int32, eager=True)
        codes = column.replace_strict(values, places, default=None, return_dtype=pl.Int32)
    names = tuple(as_text(values).to_list())
    return Labels(codes.fill_null(-1).to_numpy().astype(_code_type(len(values))), names)


def _are_small_codes(values: pl.Series) -> bool:
    if values.dtype.is_integer():
        return values.cast(pl.Float64).is_between(0, _LARGEST_SMALL_CODE).all()
    return values.dtype == pl.Categorical


def _looked_up(column: pl.Series, values: pl.Series) -> Labels:
    own = values.to_physical().cast(pl.Int64).to_numpy()
    missing = int(own.max(initial=0)) + 1
    lookup = np.full(missing + 1, -1, _code_type(len(values)))
    lookup[own] = np.arange(len(own))
    codes = np.empty(len(column), lookup.dtype)

    def look_up(part: slice) -> None:
        places = column[part].to_physical()
        if places.has_nulls():
            places = places.cast(pl.Int64).fill_null(missing)
        codes[part] = lookup.take(places.to_numpy().astype(np.intp))

    in_parallel(look_up, chunks(len(column)))
    return Labels(codes, tuple(as_text(values).to_list()))


def to_levels(column: pl.Series) -> Labels:
    """Read a column that groups rows. Only an empty cell is missing: NA may be a region."""
    return as_written(column).renamed(lambda name: canonical(name) or None)


def label_by_spelling(spellings: Collection[str]) -> dict[str, str | None]:
    """The label that each spelling stands for, or None if it means "missing"."""
    present = [name for name in spellings if canonical(name).lower() not in MISSING_LABELS]
    unnumbered = _without_weka_numbers(present)
    labels = {name: canonical(unnumbered.get(name, name)) for name in spellings}
    return {
        name: None if label.lower() in MISSING_LABELS else label for name, label in labels.items()
    }


def to_labels(column: pl.Series) -> Labels:
    labels = as_written(column)
    return labels.renamed(label_by_spelling(labels.names).__getitem__)


def _without_weka_numbers(names: Sequence[str]) -> dict[str, str]:
    """Weka writes the class "yes" as "1:yes", and an unknown one as "1:?".

    Times of day do not pair off in that way.
    """
    parts = [found for name in names if (found := _WEKA_LABEL.fullmatch(name))]
    known = [part for part in parts if part[2] != "?"]
    are_paired = len(known) == len({part[1] for part in known}) == len({part[2] for part in known})
    return {part[0]: part[2] for part in parts} if are_paired and len(parts) == len(names) else {}


def case_variants(names: Iterable[str]) -> list[list[str]]:
    """The groups of labels that differ only in letter case."""
    groups: dict[str, list[str]] = {}
    for name in names:
        groups.setdefault(name.casefold(), []).append(name)
    return [group for group in groups.values() if len(group) > 1]
