"""Ranked lists as one row for each query, so that no filter or resample can cut one apart."""

from functools import partial
from typing import Any

import numpy as np
import polars as pl
from msgspec import Struct
from numpy.typing import NDArray

from modelacc_gui.data.grade_cells import to_grades
from modelacc_gui.data.id_lists import listed_ids
from modelacc_gui.data.keys import first_repeat, key_text
from modelacc_gui.data.numbers import to_numbers
from modelacc_gui.data.roles import ModelColumns, SettledRoles
from modelacc_gui.data.table import Table, as_text, names_beside
from modelacc_gui.data.tables.cells import Outcomes, RoleCells
from modelacc_gui.data.tables.grade_books import Listed, QueryLists
from modelacc_gui.data.tables.long_form import widened
from modelacc_gui.data.tables.predictions import Outputs
from modelacc_gui.data.tables.units import (
    Units,
    model_name,
    rows_by_model,
    shared_columns,
    units_by,
)
from modelacc_gui.errors import InputError, Remedy, use
from modelacc_gui.metrics.arrays import Bools, Floats, Ints
from modelacc_gui.metrics.ranking.figures import NDCG, USUAL_DEPTH, by_query
from modelacc_gui.metrics.ranking.lists import RankedLists
from modelacc_gui.records import replace
from modelacc_gui.wording import counted

_RELEVANT_ITEMS = "relevant items"
_ONE_LIST_EACH = Remedy(
    "If a query was asked several times, name the column that tells those apart with {query}."
)


class _Candidates(Struct, frozen=True, eq=False, kw_only=True):
    """Items that could be retrieved, in any order."""

    query: Ints
    relevance: Floats
    items: pl.Series | None

    def top_of(self, order: Ints, starts: Ints, query: int, depth: int) -> list[Listed]:
        rows = order[starts[query] : starts[query + 1]][:depth]
        items = [f"row {row + 1:,}" for row in rows.tolist()]
        if self.items is not None:
            items = as_text(self.items.gather(rows)).fill_null("").to_list()
        return list(map(Listed, items, self.relevance[rows].tolist()))

    def lists(self, order: Ints, is_tied_above: Bools, ideal: RankedLists) -> QueryLists:
        ranked = RankedLists(self.query[order], is_tied_above, self.relevance[order], ideal.queries)
        starts = np.append(0, np.cumsum(ranked.lengths))
        return QueryLists(ranked=ranked, ideal=ideal, top_of=partial(self.top_of, order, starts))


def _at(values: NDArray[Any], rising: Ints) -> NDArray[Any]:
    """The values at these rows, with no copy if the rows have no gap, as those of a run do."""
    if len(rising) and rising[-1] - rising[0] + 1 == len(rising):
        return values[rising[0] : rising[-1] + 1]
    return values[rising]


def _best_first(query: Ints, scores: Floats, rows: Ints) -> tuple[Ints, Bools]:
    """These rows by query and falling score, and which of them tie with the one before."""
    own_query = _at(query, rows)
    own_scores = _at(scores, rows)
    is_same = own_query[1:] == own_query[:-1]
    is_rising = is_same & (own_scores[1:] > own_scores[:-1])
    if is_rising.any() or (own_query[1:] < own_query[:-1]).any():
        frame = pl.DataFrame({"query": own_query, "score": own_scores, "row": rows})
        own_query, own_scores, rows = (
            column.to_numpy() for column in frame.sort("query", "score", descending=[False, True])
        )
        is_same = own_query[1:] == own_query[:-1]
    is_tied = is_same & (own_scores[1:] == own_scores[:-1])
    return rows, np.append(False, is_tied)[: len(rows)]


def _as_trec_eval(order: Ints, is_tied_above: Bools, items: pl.Series) -> Ints:
    """Ties go by id, descending."""
    tied = np.flatnonzero(is_tied_above | np.append(is_tied_above[1:], False))
    ties = np.cumsum(~is_tied_above[tied])
    frame = pl.DataFrame(
        {"tie": ties, "item": as_text(items.gather(order[tied])), "row": order[tied]}
    )
    order = np.require(order, requirements="W")
    order[tied] = frame.sort("tie", "item", descending=[False, True])["row"].to_numpy()
    return order


def _ideal(
    table: Table, roles: SettledRoles, found: _Candidates, by_model: dict[str, Ints], queries: int
) -> RankedLists:
    rows = np.flatnonzero(found.relevance > 0)
    if found.items is None:
        if len(by_model) > 1:
            raise InputError("Nothing says which items of the models are the same.", use("{id}"))
        return RankedLists.ideal(found.query[rows], found.relevance[rows], queries)
    keys = pl.DataFrame({"item": key_text(found.items.gather(rows)), "query": found.query[rows]})
    own = keys
    if roles.model_column:
        own = keys.with_columns(model=table.column(roles.model_column).gather(rows))
    if (place := first_repeat(own)) is not None:
        problem = "stands twice in the list of one query."
        raise table.fault(int(rows[place]), roles.id, problem, _ONE_LIST_EACH)
    judged = keys.with_columns(relevance=found.relevance[rows], row=rows)
    judged = judged.filter(
        pl.struct("item", "query", "relevance").is_first_distinct() | pl.col("item").is_null()
    )
    if (place := first_repeat(judged.select("item", "query"))) is not None:
        problem = "is not the relevance that another model's row gives the same item."
        raise table.fault(judged["row"][place], roles.truth, problem)
    return RankedLists.ideal(judged["query"].to_numpy(), judged["relevance"].to_numpy(), queries)


def _merit(table: Table, model: ModelColumns, is_reversed: bool) -> Floats:
    """Higher comes first, and NaN was not retrieved."""
    values = to_numbers(table, model.columns[0])
    if model.rank and (values < 0).any():
        problem = "is no position in a list. Leave it blank if the item was not retrieved."
        raise table.fault(int((values < 0).argmax()), model.rank, problem)
    return -values if bool(model.rank) != is_reversed else values


def _of_scored_items(table: Table, roles: SettledRoles, queries: Units) -> dict[str, QueryLists]:
    items = table.column(roles.id) if roles.id else None
    found = _Candidates(query=queries.codes, relevance=to_grades(table, roles.truth), items=items)
    by_model = rows_by_model(table, roles)
    ideal = _ideal(table, roles, found, by_model, len(queries))
    lists = {}
    for model in roles.models:
        for level, rows in by_model.items():
            name = model_name(level, model.name, len(roles.models) == 1)
            is_reversed = not {name, model.name}.isdisjoint(roles.lower_is_better)
            merit = _merit(table, model, is_reversed)
            retrieved = rows[~np.isnan(_at(merit, rows))]
            if not len(retrieved):
                continue
            order, is_tied_above = _best_first(found.query, merit, retrieved)
            if table.log is not None and items is not None:
                order = _as_trec_eval(order, is_tied_above, items)
                is_tied_above = np.zeros(len(order), bool)
            lists[name] = found.lists(order, is_tied_above, ideal)
    if not lists:
        raise InputError(f"'{roles.output_columns[0]}' is blank in every row.")
    return lists


def _of_listed_ids(table: Table, roles: SettledRoles) -> dict[str, QueryLists]:
    """An id that comes again in a list takes a place there, and earns nothing more."""
    judged = listed_ids(table, roles.truth).unique(["query", "item"], keep="first")
    relevant = judged.filter(pl.col("relevance") > 0)
    ideal = RankedLists.ideal(
        relevant["query"].to_numpy(), relevant["relevance"].to_numpy(), len(table)
    )
    lists = {}
    for model in roles.models:
        listed = listed_ids(table, model.columns[0]).drop("relevance")
        listed = listed.join(judged, on=["query", "item"], how="left", maintain_order="left")
        is_new = pl.struct("query", "item").is_first_distinct()
        relevance = listed.select(pl.col("relevance") * is_new).to_series().to_numpy()
        found = _Candidates(
            query=listed["query"].to_numpy(), relevance=relevance, items=listed["item"]
        )
        lists[model.name] = found.lists(np.arange(len(listed)), np.zeros(len(listed), bool), ideal)
    return lists


def _by_query(
    table: Table, roles: SettledRoles
) -> tuple[Table, SettledRoles, dict[str, QueryLists]]:
    if all(model.prediction for model in roles.models):
        roles = replace(roles, id=roles.query or roles.id)
        if roles.model_column:
            table, roles = widened(table, roles)
        return table, roles, _of_listed_ids(table, roles)
    if not roles.query:
        raise InputError("A ranking needs the column that names the queries.", use("{query}"))
    keys = [roles.query, roles.fold, roles.split]
    queries = units_by(table, keys, "query")
    lists = _of_scored_items(table, roles, queries)
    of_items = (roles.truth, roles.id, roles.model_column, *roles.output_columns)
    others = [name for name in table.columns if name not in (*keys, *of_items)]
    shared = shared_columns(table, roles, queries, others, "query")
    kept = [name for name in table.columns if name in (*keys, *shared)]
    table = table.only(kept).take(queries.firsts)
    [counter] = names_beside(kept, [_RELEVANT_ITEMS])
    table = table.beside([pl.Series(counter, next(iter(lists.values())).ideal.lengths)])
    models = tuple(map(ModelColumns, lists))
    return table, replace(roles, id=roles.query, truth="", model_column="", models=models), lists


def read_ranking(table: Table, roles: SettledRoles) -> tuple[RoleCells, Outcomes]:
    truth = roles.truth
    table, roles, lists = _by_query(table, roles)
    cells = RoleCells(table, roles)
    is_answerable = next(iter(lists.values())).ideal.lengths > 0
    cells.leave_out(~is_answerable, f"no item is relevant by '{truth}'")
    sample = cells.finish()
    models = []
    for name, own in lists.items():
        if lacking := int(np.count_nonzero(is_answerable & (own.ranked.lengths == 0))):
            cells.warnings.append(
                f"'{name}' retrieved nothing for {counted(lacking, 'query')}, and scores 0 there."
            )
        usual = by_query(NDCG.at(USUAL_DEPTH).key, own.ranked, own.ideal)
        outputs = Outputs(name, values=usual, lists=own)
        models.append(outputs if cells.rows is None else outputs.take(cells.rows))
    return cells, Outcomes(truth=None, models=models, sample=sample)
