"""A frame in its engine. narwhals speaks to both; only what it has no word for is here."""

import re
from collections.abc import Sequence
from importlib import import_module
from typing import Any

import narwhals.stable.v2 as nw
import polars as pl

from modelacc_gui.data.table import unique_names
from modelacc_gui.errors import InputError, NoRows

_SAMPLE_ROWS = 20_000
_ROWS_OF_A_RARE_CLASS = 500
_PRIME_STRIDE = 15_485_863
"""Prime, so that rows which repeat in a cycle are all seen."""
_NOT_IN_POLARS = ("INTERVAL", "UNION", "BIT", "VARINT", "BIGNUM", "GEOMETRY", "VARIANT")
"""Types that cannot be fetched, by themselves or within another. They come as text."""


def _from_spark(frame: Any, aliases: Sequence[str]) -> Any:
    """Spark ML's probabilities are of a type that cannot be grouped or sent as it is."""
    frame = frame.toDF(*aliases)
    for name, kind in frame.dtypes:
        if kind == "vector":
            to_array = import_module("pyspark.ml.functions").vector_to_array
            frame = frame.withColumn(name, to_array(frame[name]))
        elif kind.upper().startswith(_NOT_IN_POLARS):
            frame = frame.withColumn(name, frame[name].cast("string"))
    return frame


def _from_duckdb(relation: Any, aliases: Sequence[str]) -> Any:
    columns = []
    for place, (alias, kind) in enumerate(zip(aliases, relation.types, strict=True), 1):
        is_foreign = re.search(rf"\b({'|'.join(_NOT_IN_POLARS)})\b", str(kind))
        columns.append(f"#{place}{'::VARCHAR' if is_foreign else ''} AS {alias}")
    return relation.project(", ".join(columns))


class RemoteFrame:
    """A table that stays in DuckDB or Spark.

    In the engine its columns go by plain aliases, since there a name may mean more than it says:
    case is ignored, and a dot names a table. What is fetched has the user's names again.
    """

    def __init__(self, native: Any) -> None:
        self._is_spark = type(native).__module__.startswith("pyspark")
        self.engine = "Spark" if self._is_spark else "DuckDB"
        if not hasattr(native, "columns"):
            raise InputError(f"A relation or a DataFrame is needed, not a {type(native).__name__}.")
        self._aliases: dict[str, str] = {}
        aliases = [self.alias(name) for name in unique_names(native.columns)]
        self._native = (_from_spark if self._is_spark else _from_duckdb)(native, aliases)
        self.frame: nw.LazyFrame[Any] = nw.from_native(self._native)
        self.rows = self.height_of(self.frame)
        if not self.rows:
            raise NoRows("The data frame has no rows.")

    def alias(self, name: str) -> str:
        """The engine's name for a column that is there, or that is about to be made."""
        return self._aliases.setdefault(name, f"column_{len(self._aliases)}")

    def aliases(self, names: Sequence[str]) -> list[str]:
        return [self.alias(name) for name in names]

    def column(self, name: str) -> nw.Expr:
        return nw.col(self.alias(name))

    def fetch(self, frame: nw.LazyFrame[Any]) -> pl.DataFrame:
        try:
            fetched = pl.DataFrame(frame.collect(backend="polars").to_native())
        except ImportError as error:
            raise InputError(
                f"{self.engine} needs a package to send its results: {error}"
            ) from None
        names = {alias: name for name, alias in self._aliases.items()}
        fetched.columns = [names.get(alias, alias) for alias in fetched.columns]
        return fetched

    def height_of(self, frame: nw.LazyFrame[Any]) -> int:
        return int(self.fetch(frame.select(nw.len())).item())

    def sample(self) -> pl.DataFrame:
        """Rows from all through the frame, which may be sorted by its truth or its split."""
        if self.rows <= _SAMPLE_ROWS:
            return self.fetch(self.frame)
        if self._is_spark:
            some = self._native.sample(fraction=_SAMPLE_ROWS / self.rows, seed=0)
            return self.fetch(nw.from_native(some))
        numbered = self._native.select("*, (row_number() OVER ())::HUGEINT AS modelacc_row")
        some = numbered.filter(f"modelacc_row * {_PRIME_STRIDE} % {self.rows} < {_SAMPLE_ROWS}")
        return self.fetch(nw.from_native(some).drop("modelacc_row"))

    def rows_unlike(self, column: str, seen: Sequence[object]) -> pl.DataFrame:
        """Some rows of the classes that are too rare to be in the sample."""
        others = self.frame.filter(~self.column(column).is_in(seen))
        return self.fetch(others.head(_ROWS_OF_A_RARE_CLASS))
