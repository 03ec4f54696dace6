"""A table of grades as one row for each item, with each model's repeats averaged."""

import numpy as np
import polars as pl
from msgspec import Struct

from modelacc_gui.data import conventions as names
from modelacc_gui.data.column_profile import Profile
from modelacc_gui.data.grade_cells import to_grades
from modelacc_gui.data.numbers import numbers_or_nan
from modelacc_gui.data.roles import ModelColumns, SettledRoles
from modelacc_gui.data.table import Table, names_beside
from modelacc_gui.data.tables.cells import Outcomes, RoleCells
from modelacc_gui.data.tables.grade_books import ItemGrades
from modelacc_gui.data.tables.predictions import Outputs
from modelacc_gui.data.tables.units import (
    Units,
    model_name,
    rows_by_model,
    shared_columns,
    units_by,
)
from modelacc_gui.errors import InputError, Remedy, use
from modelacc_gui.metrics.arrays import Floats, Ints, ratio, tally
from modelacc_gui.records import replace
from modelacc_gui.wording import counted, listing

_AVERAGED = rf"{names.COST}|{names.LATENCY}|(.* )?tokens"
_ERROR = r"error( message)?|exception"


class _Graded(Struct, frozen=True, eq=False, kw_only=True):
    """One model, once it has a row for each item."""

    columns: ModelColumns
    measures: dict[str, Floats]
    is_pass_or_fail: bool
    level: str = ""
    """What begins the names of its other columns."""
    tries: Floats | None = None
    added: tuple[str, ...] = ()
    """The columns that were made of the rows of any one model."""


def _is_pass_or_fail(grades: Floats) -> bool:
    return not ((grades != 0) & (grades != 1) & ~np.isnan(grades)).any()


def _items(table: Table, roles: SettledRoles, by_model: dict[str, Ints]) -> Units | None:
    """None if each row is an item of its own."""
    if roles.id:
        ids = table.column(roles.id)
        if ids.n_unique() < len(ids):
            return units_by(table, [roles.id, roles.fold, roles.split], "item")
    if not roles.model_column:
        return None
    sizes = {level: len(rows) for level, rows in by_model.items()}
    if len(set(sizes.values())) > 1 or (roles.id and len(sizes) > 1):
        raise InputError(
            f"Nothing says which items of {listing(sizes)} are the same.",
            Remedy("Name a column that they share with {id}."),
        )
    places = np.empty(len(table), np.int32)
    for rows in by_model.values():
        places[rows] = np.arange(len(rows))
    return Units.of_keys(pl.DataFrame({"place": places}))


class _Tries(Struct, frozen=True, eq=False):
    """One model's rows."""

    rows: Ints
    items: Ints
    size: int
    """How many items all the models have."""

    def graded(self, values: Floats) -> Floats:
        return tally(self.items, self.size, (~np.isnan(values[self.rows])).astype(np.float64))

    def mean(self, values: Floats) -> Floats:
        totals = tally(self.items, self.size, np.nan_to_num(values[self.rows]))
        return ratio(totals, self.graded(values))

    def first(self, column: pl.Series, is_any_filled: bool) -> pl.Series:
        """Each item's first cell. With `is_any_filled`, the first that is not blank."""
        kept = np.arange(len(self.rows))
        if is_any_filled:
            kept = column.gather(self.rows).is_not_null().arg_true().to_numpy()
        firsts = np.full(self.size, len(column))
        np.minimum.at(firsts, self.items[kept], self.rows[kept])
        places = pl.Series(firsts)
        return column.gather(places.set(places == len(column), None))


def _as_column(name: str, values: Floats) -> pl.Series:
    return pl.Series(name, values, nan_to_null=True)


def _own_column(table: Table, roles: SettledRoles, name: str, tries: _Tries) -> pl.Series:
    """A column that differs between an item's rows, for one model."""
    if name == roles.human:
        return _as_column(name, tries.mean(to_grades(table, name)))
    column = table.column(name)
    if names.named(name, _AVERAGED) and Profile(table, name).is_numeric:
        return _as_column(name, tries.mean(numbers_or_nan(table, column)))
    if names.named(name, _ERROR):
        return tries.first(column, is_any_filled=True)
    own = tries.first(column, is_any_filled=False)
    if own.gather(tries.items).ne_missing(column.gather(tries.rows)).any():
        return own.alias(f"{name} (first try)")
    return own


def _added(items: Table, level: str, column: pl.Series) -> tuple[Table, str]:
    [name] = names_beside(items.columns, [f"{level} {column.name}".strip()])
    return items.beside([column.alias(name)]), name


def _with_tries(items: Table, name: str, tries: _Tries, graded: Floats) -> Table:
    """An item's mean is that of the tries that have a grade, so the others must show."""
    ungraded = np.where(graded > 0, tally(tries.items, tries.size) - graded, 0).astype(np.int32)
    items, _ = _added(items, name, pl.Series("tries", graded.astype(np.int32)))
    if not ungraded.any():
        return items
    items, column = _added(items, name, pl.Series("ungraded tries", ungraded))
    return items.noting(
        f"Of the {len(tries.rows):,} tries of '{name}', {ungraded.sum():,} failed or have no "
        f"grade, and their items count by the other tries. The column '{column}' shows which."
    )


def _reduced(
    table: Table,
    roles: SettledRoles,
    grades: dict[str, Floats],
    units: Units,
    by_model: dict[str, Ints],
) -> tuple[Table, list[_Graded]]:
    others = [name for name in table.columns if name not in (*grades, roles.model_column)]
    keys = (roles.id, roles.fold, roles.split)
    asked = [name for name in others if name not in (*keys, roles.human)]
    shared = shared_columns(table, roles, units, asked, "item")
    kept = [name for name in others if name in (*keys, *shared)]
    # A table needs a column to have rows.
    numbered = table.beside([pl.Series("\0", units.codes)]).only([*kept, "\0"])
    items = numbered.take(units.firsts)
    models = []
    for level, rows in by_model.items():
        tries = _Tries(rows, units.codes[rows], len(units))
        own = [model for model in roles.models if tries.graded(grades[model.columns[0]]).any()]
        if not own:
            raise InputError(f"'{level}' has no grade in {listing(grades)}.", use("{grade}"))
        for model in own:
            name = model_name(level, model.name, len(own) == 1)
            measures = {measure: tries.mean(grades[column]) for measure, column in model.grades}
            columns = []
            for measure, column in model.grades:
                items, named = _added(items, level, _as_column(column, measures[measure]))
                columns.append((measure, named))
            deciding = grades[model.columns[0]]
            has_repeats = bool(np.bincount(tries.items).max() > 1)
            if has_repeats:
                items = _with_tries(items, name, tries, tries.graded(deciding))
            graded = _Graded(
                columns=ModelColumns(name, grades=tuple(columns)),
                measures=measures,
                is_pass_or_fail=_is_pass_or_fail(deciding[rows]),
                level=level,
                tries=tries.graded(deciding) if has_repeats else None,
            )
            models.append(graded)
        for name in others:
            if name not in kept and not names.named(name, names.REPEAT):
                items, _ = _added(items, level, _own_column(table, roles, name, tries))
    items = items.without(["\0"])
    added = tuple(name for name in items.columns if name not in kept)
    return items, [replace(model, added=added) for model in models]


def _column_of(table: Table, model: _Graded, pattern: str, may_share: bool) -> str:
    """The column such as 'cost' that bears this model's name, or else the one that bears none."""
    owner = names.words(model.level or model.columns.name)
    plain = ""
    for name in table.columns:
        words = names.words(name.removesuffix(" (first try)"))
        rests = [words[len(owner) :]] if words[: len(owner)] == owner else []
        if words[len(words) - len(owner) :] == owner:
            rests.append(words[: len(words) - len(owner)])
        if any(names.named(" ".join(rest), pattern) for rest in rests):
            return name
        if may_share and not plain and names.named(" ".join(words), pattern):
            plain = name
    return plain


def _amounts(table: Table, model: _Graded, pattern: str, may_share: bool) -> Floats | None:
    name = _column_of(table, model, pattern, may_share)
    if not name or not Profile(table, name).is_numeric:
        return None
    return numbers_or_nan(table, table.column(name))


def _human(table: Table, roles: SettledRoles, model: _Graded, is_alone: bool) -> Floats | None:
    if not roles.human:
        return None
    name = f"{model.level} {roles.human}".strip()
    is_its_own = set(names.words(model.columns.name)) <= set(names.words(name))
    return to_grades(table, table.find(name)) if is_alone or model.level or is_its_own else None


def _outputs(table: Table, roles: SettledRoles, model: _Graded, is_alone: bool) -> Outputs:
    may_share = is_alone or bool(model.level)
    patterns = (names.COST, names.LATENCY, names.ANSWER)
    results = [_column_of(table, model, pattern, may_share) for pattern in patterns]
    book = ItemGrades(
        measures=model.measures,
        is_pass_or_fail=model.is_pass_or_fail,
        tries=model.tries,
        cost=_amounts(table, model, names.COST, may_share),
        latency=_amounts(table, model, names.LATENCY, may_share),
        human=_human(table, roles, model, is_alone),
        answer_column=_column_of(table, model, names.ANSWER, may_share),
        result_columns=(*model.added, *filter(None, results)),
    )
    return Outputs(model.columns.name, values=next(iter(model.measures.values())), grades=book)


def read_graded(table: Table, roles: SettledRoles) -> tuple[RoleCells, Outcomes]:
    if not all(model.grades for model in roles.models):
        raise InputError("Choose the columns that hold the grades.", use("{grade} or {score}"))
    grades = {name: to_grades(table, name) for name in roles.output_columns}
    by_model = rows_by_model(table, roles)
    if (named := sum(map(len, by_model.values()))) < len(table):
        raise InputError(
            f"'{roles.model_column}' names no model in {counted(len(table) - named, 'row')}."
        )
    if (units := _items(table, roles, by_model)) is not None:
        table, models = _reduced(table, roles, grades, units, by_model)
    else:
        models = [
            _Graded(
                columns=model,
                measures={measure: grades[column] for measure, column in model.grades},
                is_pass_or_fail=_is_pass_or_fail(grades[model.columns[0]]),
            )
            for model in roles.models
        ]
    outputs = [_outputs(table, roles, model, len(models) == 1) for model in models]
    if roles.human and all(each.grades and each.grades.human is None for each in outputs):
        raise InputError(
            f"People's grades in '{roles.human}' are of one model's answers, and nothing says "
            "whose. Put that model's name in the column's name, or open that model alone."
        )
    columns = tuple(model.columns for model in models)
    human = roles.human if roles.human in table.columns else ""
    cells = RoleCells(table, replace(roles, models=columns, model_column="", human=human))
    for model in models:
        for measure, column in model.columns.grades:
            cells.leave_out(np.isnan(model.measures[measure]), f"'{column}' has no grade", "output")
    sample = cells.finish()
    if cells.rows is not None:
        outputs = [each.take(cells.rows) for each in outputs]
    return cells, Outcomes(truth=None, models=outputs, sample=sample)
