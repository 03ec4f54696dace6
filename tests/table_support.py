"""Small tables with their roles named, so that no test of them rests on the guesser."""

import re
import sys

import numpy as np
import polars as pl
from msgspec import StructMeta
from pytest import approx

from modelacc_gui.data.read.reader import read_table
from modelacc_gui.data.roles import Input, ModelColumns, Roles
from modelacc_gui.data.store import Store
from modelacc_gui.data.table import Source, Table, as_text
from modelacc_gui.data.tables.build import build_predictions
from modelacc_gui.errors import causes
from modelacc_gui.views.formatting import number


def table_of(columns, name="table.csv", **source):
    return Table(pl.DataFrame(columns), source=Source(name, **source))


def text_table(text, **source):
    return read_table(Source(text=text, **source))


def cells_of(table):
    return {name: as_text(table.column(name)).to_list() for name in table.columns}


def notes_of(held):
    """What a table, or the data built from one, has to say."""
    return causes(held.notes if isinstance(held, Table) else held.warnings)


def scored(*names):
    return tuple(ModelColumns(name, score=name) for name in names)


def predicted(*names):
    return tuple(ModelColumns(name, prediction=name) for name in names)


def by_class(name, classes):
    """A model whose score for each class is in the column `name_class`."""
    return ModelColumns(name, class_scores=tuple((each, f"{name}_{each}") for each in classes))


def built(table, task, models, truth="y", **roles):
    if not isinstance(table, Table):
        table = table_of(table)
    asked = Roles(task=task, truth=truth, models=models, **roles)
    return build_predictions(table, asked, Input(table.source, asked))


def same(found, expected, **tolerance):
    """Whether two arrays have the same shape and nearly the same numbers, NaN being one."""
    return np.asarray(found, float) == approx(np.asarray(expected, float), nan_ok=True, **tolerance)


def mentions(text, *parts):
    """Whether the text holds these parts in this order. A number must stand whole."""
    patterns = []
    for part in parts:
        if isinstance(part, str):
            patterns.append(re.escape(part))
        else:
            written = f"{part:,}" if isinstance(part, int | np.integer) else number(part)
            patterns.append(rf"(?<![\d.−-]){re.escape(written)}(?!\.?\d)")
    return bool(re.search(".*".join(patterns), text, re.DOTALL))


class CountingStore(Store):
    """Notes which whole columns it was made to load."""

    def __init__(self, frame):
        super().__init__(frame.columns, frame.height)
        self.frame = frame
        self.loads = []

    def _load(self, names):
        self.loads.append(list(names))
        return self.frame[list(names)]

    def _load_rows(self, rows, names):
        return self.frame[list(names)][rows]


def changeable_records(package):
    """The records of a package's imported modules that are not frozen."""
    modules = [module for name, module in list(sys.modules.items()) if name.startswith(package)]
    records = [
        each
        for module in modules
        for each in vars(module).values()
        if isinstance(each, StructMeta) and each.__module__.startswith(package)
    ]
    assert records
    return [each for each in records if not each.__struct_config__.frozen]
