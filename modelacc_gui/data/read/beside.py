"""Several models' files of grades or ranked lists as one table, and a run with its judgements."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
import polars as pl

from modelacc_gui.data.conventions import MODEL_COLUMN, named
from modelacc_gui.data.keys import first_repeat
from modelacc_gui.data.limits import check_shape
from modelacc_gui.data.table import Table, as_text, name_key, unique_names
from modelacc_gui.errors import InputError
from modelacc_gui.records import replace
from modelacc_gui.wording import listing

MODEL = "model"


def _model_column(table: Table) -> str:
    if table.log is not None:
        return table.log.model_column
    return next((name for name in table.columns if named(name, MODEL_COLUMN)), "")


def _model_names(tables: Sequence[Table]) -> list[pl.Series]:
    """A file's own names for its models, unless it has none or another file has the same."""
    labels = [table.source.stem for table in tables]
    if len(set(labels)) < len(labels):
        labels = unique_names([Path(table.source.path).parent.name for table in tables])
    own = []
    for table, label in zip(tables, labels, strict=True):
        column = _model_column(table)
        name = (table.log and table.log.model) or label
        own.append(
            as_text(table.column(column)) if column else pl.repeat(name, len(table), eager=True)
        )
    distinct = pl.concat([names.unique() for names in own])
    if distinct.is_unique().all():
        return own
    return [names + f" ({label})" for names, label in zip(own, labels, strict=True)]


def datasets_of(tables: Sequence[Table]) -> list[str]:
    """Those that the logs name."""
    return sorted({table.log.dataset for table in tables if table.log and table.log.dataset})


def stacked(tables: Sequence[Table]) -> Table:
    """The rows of all the tables, with a column that names each row's model."""
    if len(datasets := datasets_of(tables)) > 1:
        raise InputError(
            f"These logs are of {listing(datasets)}, so their items are not the same. To judge "
            "several tasks as one, put the logs in a folder and open that."
        )
    first = tables[0]
    spellings: dict[str, str] = {}
    frames = []
    for table, models in zip(tables, _model_names(tables), strict=True):
        names = [name for name in table.columns if name != _model_column(table)]
        renames = {name: spellings.setdefault(name_key(name), name) for name in names}
        frames.append(table.read(names).rename(renames).with_columns(models.alias(MODEL)))
    check_shape(sum(map(len, frames)), len(spellings), first.source.name)
    for name in spellings.values():
        if len({frame[name].dtype for frame in frames if name in frame}) > 1:
            frames = [f.with_columns(as_text(f[name])) if name in f else f for f in frames]
    ends = np.cumsum([len(table) for table in tables])

    def locate(row: int, column: str) -> str:
        place = int(ends.searchsorted(row, "right"))
        table = tables[place]
        return f"{table.locate(row - int(ends[place]) + len(table), column)} of {table.source.name}"

    log = None
    if first.log and all(table.log and table.log.task == first.log.task for table in tables):
        grades = [name for name in first.log.grades if all(name in each for each in frames)]
        log = replace(
            first.log, model="", model_column=MODEL, grades=tuple(grades or first.log.grades)
        )
    notes = [note.within(table.source.name) for table in tables for note in table.notes]
    whole = pl.concat(frames, how="diagonal", rechunk=False)
    return Table(whole, locate=locate, source=first.source, notes=tuple(notes), log=log)


def is_run_and_judgements(table: Table, other: Table) -> bool:
    """Whether one is a run and the other says what is relevant, either way round."""
    logs = [each.log for each in (table, other) if each.log and each.log.task == "ranking"]
    return len(logs) == 2 and bool(logs[0].relevance) != bool(logs[1].relevance)


def with_judgements(table: Table, other: Table) -> Table:
    """The run with each item's relevance, and under it the judged items that it lacks."""
    run, judged = (other, table) if table.log and table.log.relevance else (table, other)
    assert run.log is not None and judged.log is not None
    keys = [run.log.query, run.log.item]
    relevance = judged.log.relevance
    theirs = judged.read([judged.log.query, judged.log.item, relevance])
    theirs = theirs.rename(dict(zip(theirs.columns, keys, strict=False)))
    ours = run.read(run.columns)
    theirs = theirs.cast({name: ours[name].dtype for name in keys})
    if (row := first_repeat(theirs.select(keys))) is not None:
        theirs = theirs.unique(maintain_order=True)
        if first_repeat(theirs.select(keys)) is not None:
            problem = f"is judged twice for one query in {judged.source.name}."
            raise judged.fault(row, judged.log.item, problem)
    if not theirs[keys[0]].is_in(ours[keys[0]].unique().implode()).any():
        raise InputError(f"{run.source.name} and {judged.source.name} have no query in common.")
    # Few items are judged, so only those rows are matched on both keys.
    likely = ours.select(keys).with_row_index("\0")
    likely = likely.filter(pl.col(keys[1]).is_in(theirs[keys[1]].unique().implode()))
    matched = likely.join(theirs, on=keys)
    blank = pl.repeat(None, len(ours), dtype=pl.Float64, eager=True)
    grades = blank.scatter(matched["\0"], matched[relevance].cast(pl.Float64))
    missed = theirs.join(matched, on=keys, how="anti", maintain_order="left")
    parts = [ours.with_columns(grades.alias(relevance)), missed.cast({relevance: pl.Float64})]

    def locate(row: int, column: str) -> str:
        return run.locate(row, column) if row < len(run) else judged.source.name

    return Table(
        pl.concat(parts, how="diagonal", rechunk=False),
        locate=locate,
        source=table.source,
        notes=(*run.notes, *judged.notes),
        log=replace(run.log, relevance=relevance),
    )
