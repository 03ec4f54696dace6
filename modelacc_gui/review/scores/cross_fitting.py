"""The rows that a repair is fitted on, and the folds that keep them from being judged by it."""

import hashlib

import numpy as np
from msgspec import Struct

from modelacc_gui.data.tables.predictions import Predictions
from modelacc_gui.metrics.arrays import Ints, tally
from modelacc_gui.metrics.repairs.folds import FOLDS, folds_of_groups, folds_of_rows
from modelacc_gui.review.questions.asking import Asker, question
from modelacc_gui.review.questions.filtering import restricted
from modelacc_gui.review.state.fitted import FittedRows
from modelacc_gui.review.state.review import Scope

NO_FOLD = FOLDS
"""For a row that no fit has seen."""
_ROWS_DIGESTED = 200
_DIGEST_LETTERS = 16


def _digest(rows: Predictions, model: str, count: int) -> str:
    places = np.linspace(0, count - 1, _ROWS_DIGESTED).astype(int)
    cells = [rows.actual[places], *(array[places] for array in rows.model(model).arrays)]
    return hashlib.sha256(np.array(cells, "<f8").tobytes()).hexdigest()[:_DIGEST_LETTERS]


def record_of(rows: Predictions, model: str) -> FittedRows:
    digest = _digest(rows, model, len(rows))
    return FittedRows(source=rows.table.source.name, count=len(rows), digest=digest)


@question("Looking for the rows of the earlier fit", quick=True, shared=True)
def _found_again(ask: Asker, tuning: Scope, model: str, earlier: FittedRows) -> Predictions | None:
    rows = restricted(ask, tuning)
    if rows.truth is None or not 0 < earlier.count <= len(rows):
        return None
    if _digest(rows, model, earlier.count) != earlier.digest:
        return None
    return rows if len(rows) == earlier.count else rows.take(np.arange(earlier.count))


class Tuning(Struct, frozen=True):
    """Which rows a model's repair is fitted on."""

    scope: Scope
    model: str
    seed: int
    earlier: FittedRows | None = None
    """Those of a fit that is kept. They may not be in this data at all."""

    def rows(self, ask: Asker) -> Predictions | None:
        if self.earlier is None:
            return restricted(ask, self.scope)
        return ask(_found_again(self.scope, self.model, self.earlier))


class Folds(Struct, frozen=True, eq=False):
    rows: Predictions
    codes: Ints
    """For each of those rows."""
    in_table: Ints
    """For each row of their table."""
    used: tuple[int, ...]

    def of(self, rows: Predictions) -> Ints | None:
        """The folds of any rows, or None if none of them was fitted on."""
        if rows.table is not self.rows.table:
            return None
        codes = self.in_table if rows.rows is None else self.in_table[rows.rows]
        return None if codes.min(initial=NO_FOLD) == NO_FOLD else codes

    def others(self, fold: int) -> Ints:
        return np.flatnonzero(self.codes != fold)


def _fold_codes(rows: Predictions, model: str, seed: int) -> Ints:
    sample = rows.sample
    if sample.groups is not None and sample.units > 1:
        return folds_of_groups(sample.groups, seed)
    if sample.counts is not None:
        # One score's positives and negatives are on two lines, which must stay together.
        scores = np.unique(rows.model(model).arrays[-1], return_inverse=True)[1]
        return folds_of_groups(scores, seed)
    return folds_of_rows(len(rows), seed, rows.codes == 1 if rows.traits.has_threshold else None)


@question("Making folds", shared=True)
def folds_of(ask: Asker, tuning: Tuning) -> Folds | None:
    rows = tuning.rows(ask)
    if rows is None:
        return None
    codes = _fold_codes(rows, tuning.model, tuning.seed)
    in_table = codes
    if rows.rows is not None:
        in_table = np.full(len(rows.table), NO_FOLD, np.int8)
        in_table[rows.rows] = codes
    used = np.flatnonzero(tally(codes, FOLDS))
    return Folds(rows=rows, codes=codes, in_table=in_table, used=tuple(used.tolist()))


def why_not_cross_fitted(folds: Folds, is_judged: bool) -> str:
    """Why these folds cannot stand in for new rows, or "" if they can."""
    sample = folds.rows.sample
    if is_judged and sample.groups is not None and sample.units == 1:
        return "all its rows are of one group, so none can be held out"
    if np.count_nonzero(tally(folds.codes, FOLDS, sample.weights)) < 2:
        return "it has too few rows to hold some out"
    return ""
