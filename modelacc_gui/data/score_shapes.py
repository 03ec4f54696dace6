"""Tables that must be reshaped before their columns can have roles."""

import re
from collections.abc import Sequence

import numpy as np
import polars as pl

from modelacc_gui.data import conventions as names
from modelacc_gui.data.column_profile import Profile
from modelacc_gui.data.keys import positions_among
from modelacc_gui.data.labels import to_levels
from modelacc_gui.data.profile import Columns
from modelacc_gui.data.roles import DatasetRoles, FoldRoles
from modelacc_gui.data.search_names import (
    ABOUT_THE_DATASET,
    EPOCH_NAME,
    METRIC_COLUMN,
    PARAMETER_PREFIX,
    SIZE_OF_ANY_KIND,
    STEP,
    TRIAL,
    is_held_out,
    is_known_parameter,
    training_mate,
)
from modelacc_gui.data.splits import PartKind, kind_of_value
from modelacc_gui.data.table import Table, as_text, name_key, names_beside
from modelacc_gui.wording import listing

JOINT = " + "
_FOR_CHOOSING: tuple[PartKind, ...] = ("validation", "test", "holdout")
_FOR_RANKING: tuple[PartKind, ...] = ("test", "holdout", "validation")
_MOST_PARTS = 6
_A_SETTING = r"(?!eval|test|scor).+ on|.*\bmonitor\b.*"
"""As tuned_on is. It says how a model was made, and not what it was scored on."""
_VALUE = r"((metric|measure) )?value|score|estimate|mean|result"
_OF_ONE_METRIC = r".*\b(std|sd|se|stderr|ci|lower|upper|estimator|timestamp|wall time)\b.*"
"""These differ from one metric's row to the next, and so identify nothing."""
_MOST_METRICS = 100
_OF_PARAMETERS = r"(hyper)?param(eter)?s|config|settings"
_ENTRY = re.compile(
    r"""['"](\w+)['"]: ?(?:np\.\w+\()?(?:'([^']*)'|"([^"]*)"|([(\[][^)\]]*[)\]]|[^,})]*))"""
)
"""One key of a dictionary, as Python prints it or JSON writes it, and its value."""
_ASSIGNMENT = re.compile(r"(\w+) ?= ?([(\[][^)\]]*[)\]]|[^,;=\s]+)")
_ASSIGNMENTS = re.compile(rf"{_ASSIGNMENT.pattern}([,; ] ?{_ASSIGNMENT.pattern})+")


def with_joint_column(table: Table, name: str | None) -> Table:
    """The table with a column such as 'model + prompt', if the name is one of that kind."""
    parts = (name or "").split(JOINT)
    if name in table.columns or len(parts) < 2 or not set(parts) <= set(table.columns):
        return table
    cells = [pl.lit(as_text(table.column(part))) for part in parts]
    joint = pl.select(pl.concat_str(cells, separator=JOINT, ignore_nulls=True).alias(name or ""))
    return table.beside(joint)


def with_one_part(table: Table, roles: FoldRoles | DatasetRoles) -> Table:
    """Scores on training, validation and test rows, under one another, are never averaged."""
    columns = Columns(table)
    if isinstance(roles, FoldRoles):
        for name in (roles.fold, *roles.parameters):
            columns.claim(name)
        return _with_best_part(columns, _FOR_CHOOSING, within=[])
    datasets = [roles.dataset] if roles.dataset else columns.matching(names.DATASET)
    models = [roles.model_column] if roles.model_column else columns.matching(names.MODEL_COLUMN)
    if not datasets and models:
        others = columns.without(*models).values()
        datasets = [each.name for each in others if not (each.is_numeric or _names_parts(each))]
    if not datasets:
        return table
    keys = list(dict.fromkeys(map(table.find, [*datasets, *models])))
    # Some benchmarks publish only their validation rows.
    return _with_best_part(columns.without(*keys), _FOR_RANKING, within=keys)


def _with_best_part(columns: Columns, order: Sequence[PartKind], within: list[str]) -> Table:
    """Of the rows that agree in these columns, those of the part that comes first in the order."""
    table = columns.table
    name = next((name for name, column in columns.items() if _names_parts(column)), None)
    if name is None:
        return table
    levels = to_levels(table.column(name))
    kinds = [*map(kind_of_value, levels.names), "other"]
    places = np.array([order.index(kind) if kind in order else len(order) for kind in kinds])
    frame = table.read([*within, name]).with_columns(pl.Series(name, places[levels.codes]))
    best = pl.col(name).min().over(within) if within else pl.col(name).min()
    is_kept = frame.select((pl.col(name) == best) & (best < len(order))).to_series().to_numpy()
    if is_kept.all():
        return table
    taken = listing(levels.names[code] for code in np.unique(levels.codes[is_kept]))
    note = f"Each score is from one part of '{name}': {taken}."
    return table.take(np.flatnonzero(is_kept)).without([name]).noting(note)


def _names_parts(column: Profile) -> bool:
    if column.is_numeric or column.distinct > _MOST_PARTS or names.named(column.name, _A_SETTING):
        return False
    kinds = set(map(kind_of_value, column.labels))
    return len(kinds) > 1 and "other" not in kinds


def with_a_column_for_each_metric(table: Table, named: Sequence[str]) -> Table:
    """Several metrics under one another, side by side. `named` are the scores asked for."""
    columns = Columns(table)
    metric = columns.first(METRIC_COLUMN)
    value = columns.first(_VALUE)
    if not metric or not value or name_key(value) in map(name_key, named):
        return table
    kinds = as_text(table.column(metric)).fill_null("").str.strip_chars()
    metrics = kinds.unique(maintain_order=True).to_list()
    if not 1 < len(metrics) <= _MOST_METRICS:
        return table
    dropped = [metric, value, *columns.matching(_OF_ONE_METRIC)]
    keys = _row_keys(table.without(dropped), kinds)
    firsts = keys.is_first_distinct().arg_true()
    wide = table.take(firsts.to_numpy()).without(dropped)
    for kind, name in zip(metrics, names_beside(wide.columns, metrics), strict=True):
        own = (kinds == kind).arg_true()
        places = positions_among(keys.gather(firsts).to_frame(), keys.gather(own).to_frame())
        wide = wide.beside([table.column(value).gather(own.gather(places)).alias(name)])
    return wide


def with_a_row_for_each_model(table: Table, named: Sequence[str]) -> Table:
    """Metrics under one another with the models side by side, in long form."""
    columns = Columns(table)
    metric = columns.first(METRIC_COLUMN)
    if (
        not metric
        or columns[metric].distinct < 2
        or columns.first(f"{_VALUE}|{names.MODEL_COLUMN}")
    ):
        return table
    keys = [name for name, column in columns.without(metric).items() if _is_a_key(column)]
    others = columns.without(
        metric, *keys, *columns.matching(f"{ABOUT_THE_DATASET}|{names.ROW_INDEX}")
    )
    datasets = table.combinations(keys) if keys else len(table)
    # What describes a dataset is the same under each metric.
    models = [name for name in others if table.combinations([*keys, name]) > datasets]
    if len(models) < 2 or not set(models).isdisjoint(named):
        return table
    values = pl.concat([as_text(table.column(name)) for name in models])
    long = table.take(np.tile(np.arange(len(table)), len(models))).only([*keys, metric])
    return long.beside([pl.Series("model", np.repeat(models, len(table))), values.alias("value")])


def _is_a_key(column: Profile) -> bool:
    is_id = names.named(column.name, names.ANY_ID)
    return is_id or not column.is_numeric or names.named(column.name, names.DATASET)


def _row_keys(table: Table, kinds: pl.Series) -> pl.Series:
    """Equal for the rows of one measurement. A repeat of it under one metric is another."""
    cells = [as_text(table.column(name)).fill_null("") for name in table.columns]
    frame = pl.DataFrame({"kind": kinds} | {str(place): each for place, each in enumerate(cells)})
    repeat = pl.int_range(pl.len()).over(frame.columns).cast(pl.String)
    return frame.select(pl.concat_str(repeat, pl.exclude("kind"), separator="\0")).to_series()


def _entries(cell: str | None) -> dict[str, str]:
    if _ASSIGNMENTS.fullmatch(cell or ""):
        return dict(_ASSIGNMENT.findall(cell or ""))
    return {key: "".join(value) for key, *value in _ENTRY.findall(cell or "")}


def holds_parameters(column: Profile) -> bool:
    """Whether its cells are like {'depth': 3, 'rate': 0.1}, or its name says so of depth=3."""
    if column.is_numeric:
        return False
    if names.named(column.name, _OF_PARAMETERS) and all(map(_ASSIGNMENTS.fullmatch, column.labels)):
        return True
    return all(label.startswith("{") for label in column.labels)


def packed_parameters(columns: Columns) -> str | None:
    """The column in which each row has its parameters, if they have no columns of their own."""
    if any(PARAMETER_PREFIX.match(name) for name in columns):
        return None
    for name, column in columns.items():
        if not name.startswith("_") and holds_parameters(column):
            keys = {frozenset(_entries(text)) for text in column.texts}
            is_named = names.named(name, _OF_PARAMETERS)
            if (len(keys) == 1 or is_named) and all(keys):
                return name
    return None


def with_a_column_for_each_parameter(table: Table) -> Table:
    name = packed_parameters(Columns(table))
    if name is None:
        return table
    rows = [_entries(cell) for cell in as_text(table.column(name))]
    keys = dict.fromkeys(key for row in rows for key in row if not key.startswith("_"))
    return table.beside(
        pl.Series(f"param_{key}", [row.get(key) for row in rows], pl.String) for key in keys
    )


def lacks_epochs(columns: Columns) -> bool:
    """Whether this is a history of training in which only the order of the rows counts time."""
    axes = f"{SIZE_OF_ANY_KIND}|{EPOCH_NAME}|{STEP}|{TRIAL}|{names.FOLD}"
    if columns.first(axes) or any(map(is_known_parameter, columns)):
        return False
    if any(column.distinct and not column.is_numeric for column in columns.values()):
        return False
    held_out = [name for name in columns if is_held_out(name) and "loss" in names.words(name)]
    scores = columns.without(*columns.matching(names.ROW_INDEX))
    is_all_scores = all(column.is_fractional for column in scores.values())
    return any(is_all_scores or training_mate(name, columns) for name in held_out)


def with_epochs(table: Table) -> Table:
    if not lacks_epochs(Columns(table)):
        return table
    epochs = pl.Series("epoch", np.arange(1, len(table) + 1))
    return table.beside([epochs]).noting("The rows were taken as epochs, counted from 1.")
