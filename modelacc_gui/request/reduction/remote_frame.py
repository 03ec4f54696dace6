"""A frame in its engine. narwhals speaks to both; only what it has no word for is here."""

from collections.abc import Sequence
from importlib import import_module
from typing import Any

import narwhals.stable.v2 as nw
import polars as pl

from modelacc_gui.errors import InputError, NoRows

_SAMPLE_ROWS = 20_000
_ROWS_OF_A_RARE_CLASS = 500
_PRIME_STRIDE = 15_485_863
"""Prime, so that rows which repeat in a cycle are all seen."""


def _with_lists_for_vectors(frame: Any) -> Any:
    """Spark ML's probabilities are of a type that cannot be grouped or sent as it is."""
    vectors = [name for name, kind in frame.dtypes if kind == "vector"]
    if not vectors:
        return frame
    to_array = import_module("pyspark.ml.functions").vector_to_array
    return frame.withColumns({name: to_array(frame[f"`{name}`"]) for name in vectors})


class RemoteFrame:
    def __init__(self, native: Any) -> None:
        self._is_spark = type(native).__module__.startswith("pyspark")
        self.engine = "Spark" if self._is_spark else "DuckDB"
        if not hasattr(native, "columns"):
            raise InputError(f"A relation or a DataFrame is needed, not a {type(native).__name__}.")
        self._native = _with_lists_for_vectors(native) if self._is_spark else native
        self.frame: nw.LazyFrame[Any] = nw.from_native(self._native)
        self.rows = self.height_of(self.frame)
        if not self.rows:
            raise NoRows("The data frame has no rows.")

    def fetch(self, frame: nw.LazyFrame[Any]) -> pl.DataFrame:
        try:
            return pl.DataFrame(frame.collect(backend="polars").to_native())
        except ImportError as error:
            raise InputError(
                f"{self.engine} needs a package to send its results: {error}"
            ) from None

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
        others = self.frame.filter(~nw.col(column).is_in(seen))
        return self.fetch(others.head(_ROWS_OF_A_RARE_CLASS))
