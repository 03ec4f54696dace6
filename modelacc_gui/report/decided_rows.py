"""A file with no truth, written out again with each row's repaired score and decision."""

import io
from collections.abc import Iterator
from typing import BinaryIO

import numpy as np
import polars as pl
from msgspec import Struct

from modelacc_gui.data.table import Source, Table, names_beside
from modelacc_gui.errors import Progress
from modelacc_gui.report.spreadsheets import write_table
from modelacc_gui.review.questions.asking import Asker
from modelacc_gui.review.saved.codec import SavedReview
from modelacc_gui.review.saved.rows_to_decide import rows_to_decide
from modelacc_gui.review.scores.deciding import DECISION, decided_columns, policy_of
from modelacc_gui.wording import counted

KINDS = {"csv": "CSV", "xlsx": "Excel workbook", "parquet": "Parquet"}
_BLOCK_CELLS = 2_000_000
_MOST_COUNTED = 4


class DecidedRows(Struct, frozen=True, eq=False):
    table: Table
    added: pl.DataFrame
    """One line for each of the table's rows. It is blank where the model said nothing."""
    summary: str
    warnings: tuple[str, ...]

    def _blocks(self, progress: Progress) -> Iterator[pl.DataFrame]:
        step = max(1, _BLOCK_CELLS // (len(self.table.columns) + self.added.width))
        for start in range(0, len(self.table), step):
            progress(start / len(self.table))
            rows = np.arange(start, min(start + step, len(self.table)))
            yield self.table.cells(rows).hstack(self.added.slice(start, step))

    def write(self, stream: BinaryIO, kind: str, progress: Progress) -> None:
        if kind != "parquet":
            write_table(self._blocks(progress), len(self.table), stream, kind)
            return
        packed = io.BytesIO()  # polars would report a full disk as an error of its own.
        pl.concat(self._blocks(progress)).write_parquet(packed)
        stream.write(packed.getbuffer())


def _summary(model: str, columns: pl.DataFrame) -> str:
    said = f"Decided {counted(len(columns), 'row')} with '{model}'"
    if DECISION not in columns or columns[DECISION].n_unique() > _MOST_COUNTED:
        return f"{said}."
    counts = sorted(columns[DECISION].value_counts().rows(), key=lambda each: (-each[1], each[0]))
    parts = [f"{count:,} as '{label}'" for label, count in counts]
    return f"{said}: {', '.join(parts)}."


def decided_rows(
    ask: Asker, document: SavedReview, source: Source, model: str | None = None
) -> DecidedRows:
    rows = rows_to_decide(ask, document, source, model)
    columns = decided_columns(ask, policy_of(ask, rows.review))
    lines = pl.repeat(None, len(rows.table), dtype=pl.UInt32, eager=True)
    added = columns.select(pl.all().gather(lines.scatter(rows.places, np.arange(len(columns)))))
    added.columns = names_beside(rows.table.columns, columns.columns)
    renamed = [
        f"The file already has '{wanted}', so the new column is '{name}'."
        for wanted, name in zip(columns.columns, added.columns, strict=True)
        if wanted in rows.table.columns
    ]
    return DecidedRows(
        table=rows.table,
        added=added,
        summary=_summary(rows.review.model, columns),
        warnings=(*rows.warnings, *renamed),
    )
