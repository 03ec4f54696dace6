"""A folder of logs or runs as one table, with a model for each."""

from collections import defaultdict
from collections.abc import Mapping
from pathlib import Path

import polars as pl

from modelacc_gui.data.limits import check_limit
from modelacc_gui.data.table import Table, ToolLog, names_beside
from modelacc_gui.errors import InputError
from modelacc_gui.records import replace


def _log_of(table: Table) -> ToolLog:
    assert table.log is not None
    return table.log


def _share_a_query(tables: list[Table]) -> bool:
    return bool(pl.concat(each.column("query").unique() for each in tables).is_duplicated().any())


def _model_names(parts: Mapping[Path, Table]) -> dict[Path, str]:
    """Logs of one model on the same items are told apart by their files."""
    alike = defaultdict(list)
    for path, table in parts.items():
        log = _log_of(table)
        alike[log.model or path.parent.name, log.dataset].append(path)
    names = {}
    for (model, _), paths in alike.items():
        tables = [parts[path] for path in paths]
        are_rivals = len(paths) > 1 and (not _log_of(tables[0]).query or _share_a_query(tables))
        for path in paths:
            file = path.as_posix().removesuffix(".gz")
            if not are_rivals:
                names[path] = model
            else:
                names[path] = f"{model} ({file})" if _log_of(parts[path]).model else file
    return names


def _repeated(name: str, text: str, rows: int) -> pl.Series:
    return pl.Series(name, [text], pl.Categorical).new_from_index(0, rows)


def _with_model(table: Table, model: str, has_rival_files: bool, path: Path) -> Table:
    if "model" not in table.columns:
        return table.beside([_repeated("model", model, len(table))])
    if not has_rival_files:
        return table
    return table.beside([table.column("model").cast(pl.String) + f" ({path.as_posix()})"])


def _with_dataset(table: Table, column: str) -> Table:
    """Every dataset numbers its items anew."""
    dataset = _log_of(table).dataset
    ids = (f"{dataset}/" + table.column("id")).alias("id")
    return table.beside([ids, _repeated(column, dataset, len(table))])


def _refuse_a_mixture(parts: Mapping[Path, Table]) -> None:
    first, *others = parts
    for path in others:
        one = _log_of(parts[first])
        other = _log_of(parts[path])
        if (one.task, one.relevance) != (other.task, other.relevance):
            raise InputError(
                f"{first} ({one.tool}) and {path} ({other.tool}) are not parts of one table. "
                "Open one file, then add the other to it."
            )


def _models_of(table: Table) -> list[str]:
    return table.column("model").unique().to_list() if "model" in table.columns else []


def as_one_log(parts: Mapping[Path, Table], name: str) -> tuple[dict[Path, Table], ToolLog]:
    """The parts with the columns that keep them apart once stacked, and the log of the whole."""
    _refuse_a_mixture(parts)
    logs = list(map(_log_of, parts.values()))
    grades = tuple(dict.fromkeys(grade for log in logs for grade in log.grades))
    whole = replace(logs[0], grades=grades)
    if whole.relevance or len(parts) == 1:
        return dict(parts), whole
    names = _model_names(parts)
    inner = [model for table in parts.values() for model in _models_of(table)]
    is_shared = bool(whole.id) and len(set(inner)) < len(inner)
    tables = {path: _with_model(parts[path], names[path], is_shared, path) for path in parts}
    if len({log.dataset for log in logs}) > 1:
        taken = list({column for table in tables.values() for column in table.columns})
        [column] = names_beside(taken, ["dataset"])
        tables = {path: _with_dataset(table, column) for path, table in tables.items()}
        whole = replace(whole, dataset="")
    models = {model for table in tables.values() for model in _models_of(table)}
    check_limit("models", len(models), name)
    if len(models) > 1:
        return tables, replace(whole, model="", model_column="model")
    tables = {path: table.without(["model"]) for path, table in tables.items()}
    return tables, replace(whole, model=models.pop(), model_column="")
