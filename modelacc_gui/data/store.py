"""The columns of a large file, which are parsed only when something asks for them."""

import threading
from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence

import numpy as np
import polars as pl
from msgspec import Struct

from modelacc_gui.metrics.arrays import Floats, Ints
from modelacc_gui.records import replace

_KEPT_BYTES = 600_000_000
_WIDE = 20
_CELLS_READ_AHEAD = 20_000_000
_CELLS_OF_A_BATCH = 35_000_000


class Store(ABC):
    """One version of one file. Any thread may ask it."""

    def __init__(self, names: Sequence[str], height: int) -> None:
        self.names = list(names)
        self.height = height
        self.numbers: dict[str, Floats] = {}
        """Columns that were parsed straight to numbers, with NaN for a missing cell."""
        self._kept: dict[str, pl.Series] = {}
        self._reading = threading.Lock()

    @abstractmethod
    def _load(self, names: Sequence[str]) -> pl.DataFrame:
        """Whole columns."""

    @abstractmethod
    def _load_rows(self, rows: Ints, names: Sequence[str]) -> pl.DataFrame:
        """The rows are distinct and rising."""

    def prepare(self, names: Sequence[str]) -> None:
        """Load these columns in one pass, since each is about to be asked for."""
        self.read(names)

    def walk(self, names: Sequence[str]) -> Iterator[str]:
        """Load a batch of columns at a time. Numbers are kept only if one batch holds them all."""
        size = max(1, _CELLS_OF_A_BATCH // max(1, self.height))
        for start in range(0, len(names), size):
            batch = names[start : start + size]
            borrowed = [name for name in batch if name not in self.numbers]
            self.prepare(batch)
            yield from batch
            if len(names) > size:
                for name in borrowed:
                    self.numbers.pop(name, None)

    def read(self, names: Sequence[str]) -> list[pl.Series]:
        with self._reading:
            kept = dict(self._kept)
            lacking = [name for name in dict.fromkeys(names) if name not in kept]
            if lacking:
                kept |= self._load(self._with_following(lacking)).to_dict()
            for name in names:  # The dictionary runs from the longest unused to the latest.
                kept[name] = kept.pop(name)
            if lacking:
                _let_go(kept, spared=len(set(names)))
            self._kept = kept
            return [kept[name] for name in names]

    def cells(self, rows: Ints, names: Sequence[str]) -> list[pl.Series]:
        """Read some cells. Never waits for a whole column, since the window's thread asks too."""
        kept = self._kept
        found = {name: kept[name].gather(rows) for name in names if name in kept}
        lacking = [name for name in names if name not in found]
        if lacking:
            distinct, places = np.unique(rows, return_inverse=True)
            found |= self._load_rows(distinct, lacking)[places].to_dict()
        return [found[name] for name in names]

    def _with_following(self, names: list[str]) -> list[str]:
        """Whoever walks through a wide file's columns would otherwise read it once for each."""
        if len(names) > 1 or len(self.names) <= _WIDE:
            return names
        start = self.names.index(names[0])
        following = self.names[start + 1 : start + _CELLS_READ_AHEAD // self.height]
        return names + [name for name in following if name not in self._kept]


def _let_go(columns: dict[str, pl.Series], spared: int) -> None:
    """Drop the first columns until the rest fit, but none of the last so many."""
    size = sum(column.estimated_size() for column in columns.values())
    while size > _KEPT_BYTES and len(columns) > spared:
        size -= columns.pop(next(iter(columns))).estimated_size()


class Stored(Struct, frozen=True, eq=False):
    """The part of a store that a table shows."""

    store: Store
    names: list[str]
    """All the table's columns in order, with those that it holds itself."""
    rows: Ints | None = None

    def __len__(self) -> int:
        return self.store.height if self.rows is None else len(self.rows)

    def read(self, names: Sequence[str]) -> list[pl.Series]:
        columns = self.store.read(names) if names else []
        if self.rows is None:
            return columns
        return [column.gather(self.rows) for column in columns]

    def cells(self, rows: Ints, names: Sequence[str]) -> list[pl.Series]:
        return self.store.cells(rows if self.rows is None else self.rows[rows], names)

    def take(self, rows: Ints) -> "Stored":
        return replace(self, rows=rows if self.rows is None else self.rows[rows])
