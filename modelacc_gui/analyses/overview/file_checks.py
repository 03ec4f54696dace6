"""Checks of the file itself."""

import math
from collections.abc import Iterator
from typing import cast

import numpy as np
import polars as pl

from modelacc_gui.data.roles import Recast, Roles
from modelacc_gui.data.table import as_text
from modelacc_gui.data.tables.predictions import Predictions
from modelacc_gui.errors import Unavailable
from modelacc_gui.review.questions.asking import Asker, question
from modelacc_gui.review.state.records import Selection
from modelacc_gui.review.state.review import Review
from modelacc_gui.review.state.settings import TableSettings
from modelacc_gui.views.findings import Check, Finding
from modelacc_gui.views.formatting import percent

_ROWS_CHECKED = 30_000
_COLUMNS_CHECKED = 40
_FEWEST_DISTINCT = 100
_NOTABLE_REPEATS = 0.02
_TIMES_CHANCE = 10
_MOST_DIGITS = 9
_MOST_UNUSED_LISTED = 3


def _possible_values(column: pl.Series, is_id: bool) -> float:
    """How many values a column could have held, which says how often rows agree by chance."""
    text = as_text(column.head(1000)).drop_nulls()
    decimals = text.str.extract(r"^\s*-?\d*[.,](\d+)").str.len_chars().fill_null(0).median()
    if is_id:
        return 10.0**_MOST_DIGITS
    return max(column.n_unique(), 10.0 ** min(_MOST_DIGITS, cast(float, decimals or 0)))


@question("Looking for repeated rows")
def _repeated_share(_: Asker, data: Predictions) -> float:
    """The first rows are all compared, and rows from all through the file with them."""
    table = data.table
    names = list(dict.fromkeys([*data.roles.columns, *table.columns]))[:_COLUMNS_CHECKED]
    rows = np.union1d(np.arange(min(len(table), _ROWS_CHECKED)), table.sample_rows)
    frame = pl.DataFrame([as_text(column) for column in table.cells(rows, names)])
    distinct = frame.n_unique()
    if distinct == len(frame):
        return 0.0
    chance = distinct / math.prod(
        _possible_values(column, column.name == data.roles.id) for column in frame
    )
    if distinct < _FEWEST_DISTINCT or _TIMES_CHANCE * chance > 1:
        raise Unavailable("equal rows are to be expected in so plain a table")
    share = 1 - distinct / len(frame)
    return share if share > max(_NOTABLE_REPEATS, _TIMES_CHANCE * chance) else 0.0


def _repeated_rows(ask: Asker, review: Review) -> Iterator[Finding]:
    if share := ask(_repeated_share(review.data)):
        among = "rows" if len(review.data.table) <= _ROWS_CHECKED else "rows that were checked"
        yield Finding(
            kind="repeated-rows",
            severity="caution",
            title="Some rows come more than once",
            evidence=f"{percent(share)} of the {among} repeat another in every cell. If they are "
            "the same cases, they count more than once: remove the copies.",
            button="Sort the table",
            action=TableSettings.sort_by.to(review.data.roles.models[0].columns[0])
            | TableSettings.selection.to(Selection("all")),
        )


def _unused(ask: Asker, review: Review) -> Iterator[Finding]:
    roles = review.data.input.roles
    for name in review.data.unused[:_MOST_UNUSED_LISTED] if isinstance(roles, Roles) else ():
        yield Finding(
            kind="unused-column",
            severity="note",
            title=f"'{name}' looks like a model's output, and is not used",
            evidence="It follows the truth, but nothing in its name or the options makes it "
            "a model.",
            button="Add it as a model",
            action=Recast(cast(Roles, roles), added=(name,)),
        )


FILE_CHECKS = (
    Check(
        "repeated rows",
        _repeated_rows,
        order=90,
        applies=lambda review: not review.data.traits.has_grades,
    ),
    Check("unused outputs", _unused, order=100),
)
