"""A table as its file holds it, before any column has a role."""

import difflib
import unicodedata
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from pathlib import Path
from typing import Literal

import numpy as np
import polars as pl
from msgspec import Struct, field

from modelacc_gui.data.store import Store, Stored
from modelacc_gui.errors import Caution, InputError, NoSuchColumn, Remedy, as_cautions
from modelacc_gui.metrics.arrays import Floats, Ints
from modelacc_gui.records import replace
from modelacc_gui.wording import listing, shorten

DecimalMark = Literal["point", "comma"]
_SAMPLE_ROWS = 2_000
_PRIME_STRIDE = 15_485_863
"""Prime, so that rows which repeat in a cycle are all seen."""


class Source(Struct, frozen=True, omit_defaults=True):
    """Where a table comes from: a file, a folder of part files, or pasted text."""

    path: str = ""
    text: str | None = None
    sheet: str | None = None
    decimal: DecimalMark | None = None
    fingerprint: str = ""
    """The SHA-256 of the bytes that were read."""
    encoding: str | None = None
    """Stated, never detected. None is UTF-8."""
    is_plain: bool = False
    """Whether to keep the file's own rows and columns, even if it is a known tool's log or run."""

    @property
    def name(self) -> str:
        return Path(self.path).name if self.text is None else "Pasted table"

    @property
    def stem(self) -> str:
        """The name without its extension, or those of a packed file."""
        path = Path(self.name)
        return Path(path.stem).stem if path.suffix in (".gz", ".zip", ".zst") else path.stem

    def read_like(self, earlier: "Source") -> "Source":
        """This source, read as the earlier one was unless it states otherwise."""
        return replace(
            self,
            decimal=self.decimal or earlier.decimal,
            encoding=self.encoding or earlier.encoding,
            is_plain=earlier.is_plain,
        )


class Needs(Struct, frozen=True, kw_only=True):
    """What will be asked of a file, so that its first pass does that much and no more."""

    columns: Collection[str] = ()
    fingerprint: bool = True


USUAL_NEEDS = Needs()


class ToolLog(Struct, frozen=True, kw_only=True):
    """What a known tool's file says of itself. The name of a column that it lacks is empty."""

    tool: str
    task: Literal["graded", "ranking"]
    model: str = ""
    """The name of the model or run, if all rows share one."""
    dataset: str = ""
    """What the items come from, if the file says. Those of two datasets may share their ids."""
    id: str = ""
    model_column: str = ""
    grades: tuple[str, ...] = ()
    """The deciding measure comes first."""
    query: str = ""
    item: str = ""
    score: str = ""
    relevance: str = ""


class Table(Struct, frozen=True, eq=False, dict=True, weakref=True):
    """Columns come on request, so that no caller depends on how they are held."""

    _frame: pl.DataFrame
    locate: Callable[[int, str], str] = lambda row, _: f"row {row + 1:,}"
    """Says where in its file the cell at a row and column is."""
    source: Source = field(default_factory=Source)
    notes: tuple[Caution, ...] = ()
    marked_truth: str | None = None
    """The column that the file itself declares to be the class."""
    sheets: tuple[str, ...] = ()
    arrays: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    """The columns that each two-dimensional array was cut into."""
    date_order: Literal["day-first", "month-first", "year-first"] | None = None
    """If the user stated it."""
    later: "Table | None" = None
    """Newer rows that have no truth yet, to which this table's review is applied."""
    with_blank_rows: "Table | None" = None
    """Of a narrow table that had some: there, a blank row may be a case with no labels."""
    stored: Stored | None = None
    """The columns that are not in the frame, if the file is too large to parse whole."""
    log: ToolLog | None = None
    """Set if the file is in the format of an evaluation tool, which fixes its columns' roles."""

    def __len__(self) -> int:
        return self._frame.height if self.stored is None else len(self.stored)

    @cached_property
    def columns(self) -> list[str]:
        return self._frame.columns if self.stored is None else self.stored.names

    def column(self, name: str) -> pl.Series:
        return self._frame[name] if self.stored is None else self.read([name]).to_series()

    def read(self, names: Sequence[str]) -> pl.DataFrame:
        """Whole columns."""
        if self.stored is None:
            return self._frame[list(names)]
        return _in_order(names, [*self._frame, *self.stored.read(self._still_stored(names))])

    def cells(self, rows: Ints | Sequence[int], names: Sequence[str] | None = None) -> pl.DataFrame:
        """Some rows, of the named columns or else of all."""
        places = np.asarray(rows, np.int64)
        if self.stored is None:
            return (self._frame if names is None else self.read(names))[places]
        wanted = self.columns if names is None else names
        held = [column.gather(places) for column in self._frame if column.name in wanted]
        return _in_order(wanted, [*held, *self.stored.cells(places, self._still_stored(wanted))])

    def head(self, size: int, names: Sequence[str] | None = None) -> pl.DataFrame:
        return self.cells(np.arange(min(size, len(self))), names)

    def combinations(self, names: Sequence[str]) -> int:
        """How many different rows these columns have. No columns have one."""
        return self.read(list(dict.fromkeys(names))).n_unique() if names else 1

    def parts_further(self, name: str, keys: Sequence[str]) -> bool:
        """Whether this column tells apart some rows that agree in the keys."""
        return self.combinations([*keys, name]) > self.combinations(keys)

    def text_at(self, row: int, name: str) -> str:
        return as_text(self.cells([row], [name]).to_series())[0] or ""

    @cached_property
    def sample_rows(self) -> Ints:
        if len(self) <= _SAMPLE_ROWS:
            return np.arange(len(self))
        return np.unique(np.arange(_SAMPLE_ROWS, dtype=np.int64) * _PRIME_STRIDE % len(self))

    @cached_property
    def sample(self) -> pl.DataFrame:
        """Rows from all through the table, for guessing only."""
        if len(self) <= _SAMPLE_ROWS and self.stored is None:
            return self._frame
        return self.cells(self.sample_rows)

    @cached_property
    def sampled(self) -> "Table":
        """The sample as a table, so that nothing asked of it reads a whole column."""
        return Table(self.sample, log=self.log)

    def find(self, name: str) -> str:
        """The column of this name, whatever its letter case and white space."""
        if name in self.columns:
            return name
        alike = [column for column in self.columns if name_key(column) == name_key(name)]
        if len(alike) == 1:
            return alike[0]
        if alike:
            raise InputError(f"'{name}' could mean any of {listing(alike)}. Give its exact name.")
        close = difflib.get_close_matches(name, self.columns, 1)
        hint = f" Did you mean '{close[0]}'?" if close else ""
        raise NoSuchColumn(
            f"There is no column '{name}'.{hint} The columns are {listing(self.columns, 20)}."
        )

    def fault(
        self, row: int, column: str, problem: str, remedy: Remedy | None = None
    ) -> InputError:
        value = shorten(self.text_at(row, column))
        place = self.locate(row, column)
        return InputError(f"Column '{column}', {place}: '{value}' {problem}", remedy)

    def take(self, rows: Ints) -> "Table":
        locate = self.locate
        return replace(
            self,
            _frame=self._frame[rows] if self._frame.width else self._frame,
            stored=None if self.stored is None else self.stored.take(rows),
            locate=lambda row, name: locate(int(rows[row]), name),
        )

    def first(self, size: int) -> "Table":
        if self.stored is not None:
            return self.take(np.arange(size, dtype=np.int32))
        return replace(self, _frame=self._frame.head(size))

    def only(self, names: Sequence[str]) -> "Table":
        if self.stored is None:
            return replace(self, _frame=self.read(names))
        held = pl.DataFrame([column for column in self._frame if column.name in names])
        return replace(self, _frame=held, stored=replace(self.stored, names=list(names)))

    def without(self, names: Collection[str]) -> "Table":
        return self.only([name for name in self.columns if name not in names])

    def beside(self, columns: Iterable[pl.Series]) -> "Table":
        """This table with these columns added, or in the place of those with their names."""
        if self.stored is None:
            return replace(self, _frame=self._frame.with_columns(columns))
        held = self._frame.to_dict() | {column.name: column for column in columns}
        names = list(dict.fromkeys([*self.columns, *held]))
        return replace(self, _frame=pl.DataFrame(held), stored=replace(self.stored, names=names))

    def noting(self, *notes: str | Caution) -> "Table":
        if not notes:
            return self  # A copy would read its sample again.
        return replace(self, notes=as_cautions([*self.notes, *notes]))

    @classmethod
    def on(cls, store: Store) -> "Table":
        return cls(pl.DataFrame(), stored=Stored(store, store.names))

    def _still_stored(self, names: Sequence[str]) -> list[str]:
        held = set(self._frame.columns)
        return [name for name in names if name not in held]

    def prepare(self, names: Sequence[str]) -> None:
        """Say that these columns will be asked for, so that one pass reads them all."""
        if self.stored is not None:
            self.stored.store.prepare(self._still_stored(names))

    def walk(self, names: Sequence[str]) -> Iterator[str]:
        """Each name once its column is at hand, in no set order, without holding them all."""
        stored = self._still_stored(names)
        yield from set(names).difference(stored)
        if self.stored is not None:
            yield from self.stored.store.walk(stored)

    def parsed_numbers(self, name: str) -> Floats | None:
        """The column's numbers, if they were parsed without keeping their text."""
        if self.stored is None or name in self._frame.columns:
            return None
        values = self.stored.store.numbers.get(name)
        if values is None or self.stored.rows is None:
            return values
        return values[self.stored.rows]


def name_key(name: str) -> str:
    return "".join(unicodedata.normalize("NFKC", name).casefold().split())


def unique_names(names: Sequence[str]) -> list[str]:
    """One-line names, with empty and repeated ones made distinct."""
    tidy = [" ".join(name.replace("\ufeff", "").split()) for name in names]
    taken: dict[str, None] = {}
    for place, name in enumerate(tidy, 1):
        chosen = name = name or f"unnamed {place}"
        copy = 1
        while chosen in taken:
            copy += 1
            chosen = f"{name} ({copy})"
        taken[chosen] = None
    return list(taken)


def names_beside(taken: Sequence[str], wanted: Sequence[str]) -> list[str]:
    """The wanted names, each made distinct from those that are taken."""
    return unique_names([*taken, *wanted])[len(taken) :]


def as_text(column: pl.Series) -> pl.Series:
    """Any column as strings, including the nested and binary kinds that polars will not cast."""
    if column.dtype.is_nested() or column.dtype in (pl.Binary, pl.Object, pl.Duration):
        values = [None if value is None else str(value) for value in column.to_list()]
        return pl.Series(column.name, values, pl.String)
    return column.cast(pl.String)


def _in_order(names: Sequence[str], columns: Iterable[pl.Series]) -> pl.DataFrame:
    by_name = {column.name: column for column in columns}
    return pl.DataFrame([by_name[name] for name in names])
