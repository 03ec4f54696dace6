"""Whole columns, put together from the frames that the blocks of a file give."""

import numpy as np
import polars as pl

from modelacc_gui.metrics.arrays import Floats

_FEWEST_ROWS_OF_A_PIECE = 500
_GROWTH = 1.5


def joined(frames: list[pl.DataFrame]) -> pl.DataFrame:
    """Short pieces are copied into one, or else every later step would pay for each of them."""
    return pl.concat(frames, rechunk=frames[0].height < _FEWEST_ROWS_OF_A_PIECE)


class Gathered:
    """Numbers go to their place at once, so that no column of them is ever held twice."""

    def __init__(self, fractions: list[str], rows: int) -> None:
        """`rows` is a guess. Room that is never written to costs no memory."""
        self._numbers = {name: np.empty(rows) for name in fractions}
        self._fractions = fractions
        self._frames: list[pl.DataFrame] = []
        self._height = 0

    def add(self, frame: pl.DataFrame) -> None:
        end = self._height + len(frame)
        for name, values in list(self._numbers.items()):
            if frame[name].dtype != pl.Float64:
                del self._numbers[name]
                continue
            if end > len(values):
                self._numbers[name] = np.empty(round(_GROWTH * end))
                self._numbers[name][: self._height] = values[: self._height]
            self._numbers[name][self._height : end] = frame[name].to_numpy()
        # `drop` would queue a query behind those that are parsing.
        texts = [column for column in frame if column.name not in self._fractions]
        self._frames.append(pl.DataFrame(texts))
        self._height = end

    def numbers(self) -> dict[str, Floats]:
        """Without any column that held a word in some block."""
        return {name: values[: self._height] for name, values in self._numbers.items()}

    def texts(self) -> dict[str, pl.Series]:
        return joined(self._frames).to_dict() if self._frames else {}
