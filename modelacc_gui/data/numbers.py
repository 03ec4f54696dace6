"""Reading a column as numbers, the ways that people and spreadsheets write them."""

import re
from weakref import WeakKeyDictionary

import numpy as np
import polars as pl

from modelacc_gui.data.table import DecimalMark, Table, as_text
from modelacc_gui.errors import Caution, InputError, Remedy
from modelacc_gui.metrics.arrays import Floats

MISSING_LABELS = frozenset(
    {"", "na", "n/a", "nan", "null", "?", "<na>", "\\n"}
    | {"#n/a", "#div/0!", "#value!", "#ref!", "#name?", "#num!", "#null!", "#spill!", "#calc!"}
    | {"#nv", "#wert!"}
)
# These can be real classes, but never real numbers.
MEAN_WITH_SPREAD = r"\s*([-+]?[\d.,]+%?)\s*(?:\(\s*±?\s*[\d.,]+%?\s*\)|(?:±|\+/?-)\s*[\d.,]+%?)\s*"
"""As papers write a score: 93.3(0.5) or 93.3 ± 0.5."""
MISSING_NUMBERS = MISSING_LABELS | {"none", "-", "–", "—", "--", ".", "n.a.", "missing"}

_FEWEST_STREAMED = 50_000
_HEAD = 100
_LOOKS_NUMERIC = re.compile(
    r"[-+−]?[$€£¥]?((\d[\d.,'’ \u00a0\u202f]*|[.,]\d+)(e[-+]?\d+)?|inf|infinity)\s*[%€]?",
    re.IGNORECASE,
)
_MARKS: dict[DecimalMark, tuple[str, str]] = {"point": (r"\.", ","), "comma": (",", r"\.")}
_MARK_BY_TABLE: WeakKeyDictionary[Table, DecimalMark | None] = WeakKeyDictionary()
"""Every column asks, and the answer reads every column."""
_NO_NUMBER = Caution("is not a number.")
_NO_PERCENT_SIGN = Caution("has no percent sign, but other cells in the column have.")
_EITHER_MARK = Caution(
    "could hold a decimal mark or a thousands separator.",
    Remedy("Say which the decimal mark is ({decimal=point} or {decimal=comma})."),
)


def looks_numeric(cell: str) -> bool:
    return bool(_LOOKS_NUMERIC.fullmatch(cell.strip()))


def _written_with(text: pl.Series, mark: DecimalMark) -> pl.Series:
    """Which cells are valid numbers if this is the decimal mark."""
    decimal, group = _MARKS[mark]
    whole = rf"(\d+|[1-9]\d{{0,2}}(({group}|[ '’])\d{{3}})+)"
    pattern = rf"^[-+]?(({whole}({decimal}\d*)?|{decimal}\d+)(e[-+]?\d+)?|inf|infinity)$"
    return text.str.contains(pattern).fill_null(False)


def _evident_mark(is_point: pl.Series, is_comma: pl.Series) -> DecimalMark | None:
    point = (is_point & ~is_comma).any()
    comma = (is_comma & ~is_point).any()
    if point == comma:
        return None
    return "point" if point else "comma"


def _mark_in(text: pl.Series) -> DecimalMark | None:
    return _evident_mark(_written_with(text, "point"), _written_with(text, "comma"))


def mark_of_table(table: Table) -> DecimalMark | None:
    if table not in _MARK_BY_TABLE:
        head = table.head(_HEAD).select(pl.col(pl.String, pl.Categorical).cast(pl.String))
        cells = pl.concat([pl.Series(dtype=pl.String), *head.get_columns()])
        _MARK_BY_TABLE[table] = _mark_in(cells.str.strip_chars())
    return _MARK_BY_TABLE[table]


def _looks_grouped(text: pl.Series) -> bool:
    """950 beside 1.200, and no fraction that says otherwise."""
    head = text.head(_HEAD)
    return all(head.str.contains(each).any() for each in (r"^-?[1-9]\d\d$", r"^-?[1-9]\d?\.\d{3}$"))


def _parse(table: Table, written: pl.Series) -> tuple[pl.Series, pl.Series, Caution]:
    """The numbers, which cells could not be read, and why."""
    text = written.str.normalize("NFKC").str.strip_chars().str.to_lowercase()
    text = text.set(text.is_in(MISSING_NUMBERS).fill_null(False), None)
    is_percent = text.str.ends_with("%").fill_null(False)
    text = text.str.strip_suffix("%").str.replace("−", "-", literal=True)
    text = text.str.replace(r"^(-?)[$€£¥] ?|[$€£¥]$", "${1}").str.strip_chars_end()
    is_point = _written_with(text, "point")
    is_comma = _written_with(text, "comma")
    unread = text.is_not_null() & ~is_point & ~is_comma
    problem = _NO_NUMBER
    mark = table.source.decimal or _evident_mark(is_point, is_comma)
    if mark is None:
        # 1,234 and 1.234 read both ways. Alone in a file, the point is taken as a decimal point.
        mark = mark_of_table(table)
        doubtful = is_point & is_comma & text.str.contains(",", literal=True).fill_null(False)
        has_commas = text.str.contains(",", literal=True).any()
        if not has_commas and (mark == "comma" or (mark is None and _looks_grouped(written))):
            mark = None
            doubtful = is_point & text.str.contains(".", literal=True).fill_null(False)
        if mark is None and doubtful.any() and not unread.any():
            unread = doubtful
            problem = _EITHER_MARK
    by_comma = text.str.replace_all(r"[. '’]", "").str.replace(",", ".", literal=True)
    uses_comma = is_comma if mark == "comma" else is_comma & ~is_point
    plain = by_comma.zip_with(uses_comma, text.str.replace_all(r"[, '’]", ""))
    values = plain.cast(pl.Float64, strict=False)
    if is_percent.any():
        # Moving the exponent gives exactly the number that 0.91 gives; dividing would not.
        shifted = (plain + "e-2").cast(pl.Float64, strict=False).fill_null(values / 100)
        bare = (~is_percent & (values.abs() > 1)).fill_null(False)
        if bare.any() and not unread.any():
            unread = bare
            problem = _NO_PERCENT_SIGN
        values = shifted.zip_with(is_percent, values)
    return values, unread, problem


def _as_floats(text: pl.Series) -> pl.Series:
    """Cast text to numbers. A long column is streamed, so that it runs on every core."""
    if len(text) < _FEWEST_STREAMED:
        return text.cast(pl.Float64, strict=False)
    query = text.to_frame().lazy().select(pl.first().cast(pl.Float64, strict=False))
    return query.collect(engine="streaming").to_series()


def _numbers(table: Table, column: pl.Series, strict: bool) -> Floats:
    if column.dtype.is_numeric() or column.dtype in (pl.Boolean, pl.Null):
        return column.cast(pl.Float64).to_numpy()
    written = as_text(column)
    values = _as_floats(written)

    failed = (
        written.filter(values.is_null()).drop_nulls() if values.has_nulls() else written.head(0)
    )
    if _may_group(table, written) or not failed.str.to_lowercase().is_in(MISSING_NUMBERS).all():
        values, unread, problem = _parse(table, written)
        if strict and unread.any():
            raise table.fault(
                int(unread.arg_max() or 0), column.name, problem.cause, problem.remedy
            )
    return np.asarray(values.to_numpy())


def to_numbers(table: Table, name: str, strict: bool = True) -> Floats:
    """NaN where a cell is missing. Any other text is refused, or is NaN too if not `strict`."""
    parsed = table.parsed_numbers(name)
    if parsed is not None and not _may_group(table, as_text(table.head(_HEAD, [name]).to_series())):
        return parsed
    return _numbers(table, table.column(name), strict)


def numbers_or_nan(table: Table, column: pl.Series) -> Floats:
    """A column's numbers, with NaN for text, which is no fault in guessing, sorting and binning."""
    return _numbers(table, column, strict=False)


def typed_number(text: str) -> float:
    """One number as a user types it, by the same rules as a cell."""
    table = Table(pl.DataFrame({"typed": [text]}))
    values, unread, problem = _parse(table, table.column("typed"))
    if unread.any() or values[0] is None:
        raise InputError(f"'{text}' {problem.cause}")
    return float(values[0])


def _may_group(table: Table, written: pl.Series) -> bool:
    """Whether a point may part thousands."""
    mark = table.source.decimal or mark_of_table(table)
    return mark == "comma" or (mark is None and _looks_grouped(written))
