"""Giving the columns of limits and quantiles to the model that they belong to."""

import re
from collections.abc import Sequence

import numpy as np

from modelacc_gui.data import conventions as names
from modelacc_gui.data.column_profile import Profile
from modelacc_gui.data.profile import Columns
from modelacc_gui.data.roles import ModelColumns
from modelacc_gui.errors import Caution
from modelacc_gui.records import replace
from modelacc_gui.wording import listing

_JOINT = r"[-_ .]*"
_SIDE = r"(?P<side>lo|hi|low|high|lower|upper)(?:[-_ ]?(?:bound|limit))?"
_LEVEL = r"(?P<level>\d\d(?:\.\d+)?)%?"
_LIMITS = [
    re.compile(rf"(?:(?P<base>.+?)[-_ .]+)??{_LEVEL}{_JOINT}{_SIDE}", re.IGNORECASE),
    re.compile(rf"(?:(?P<base>.+?)[-_ .]+)??{_SIDE}(?:{_JOINT}{_LEVEL})?", re.IGNORECASE),
]
_QUANTILE = re.compile(
    rf"(?:(?P<base>.+?)[-_ .]+)??(?:(?:q|ql|p|quantile){_JOINT}(?P<share>0?\.\d+|"
    r"\d\d?(?:\.\d+)?)|(?P<bare>0\.\d+)|median)",
    re.IGNORECASE,
)
_QUANTILE_WITHIN = re.compile(r"(?P<start>.+)[-_ ]q?(?P<share>0\.\d+)(?P<end>[-_ ]\D+)")
# What neuralforecast's losses add with return_params=True. Those of a mixture are numbered.
_DISTRIBUTION_PARAMETER = re.compile(
    r"(?P<base>.+)-(?:loc|scale|df|logits|total_count|log_mu"
    r"|(?:lambda|mu|std|weight|total_count|probs)-\d+)"
)
_PROPHETS_LEVEL = 80
_USUAL_LEVEL = 95


def _unstated_level(base: str) -> int:
    return _PROPHETS_LEVEL if base == "yhat" else _USUAL_LEVEL


def _quantile_of(name: str) -> tuple[str, float, bool] | None:
    """The model's name, the quantile, and whether the column's name states it."""
    for pattern in _LIMITS:
        if found := pattern.fullmatch(name):
            base = found["base"] or ""
            tail = (100 - float(found["level"] or _unstated_level(base))) / 200
            return (
                base,
                round(tail if found["side"].lower().startswith("l") else 1 - tail, 6),
                bool(found["level"]),
            )
    if found := _QUANTILE.fullmatch(name):
        written = found["share"] or found["bare"] or "0.5"
        share = float(written) if written.startswith(("0.", ".")) else float(written) / 100
        return (found["base"] or "", round(share, 6), True) if 0 < share < 1 else None
    if found := _QUANTILE_WITHIN.fullmatch(name):
        return found["start"] + found["end"], float(found["share"]), True
    return None


def _rises(columns: Columns, own: dict[float, str], truth: Profile) -> bool:
    """Limits rise with their level, and lie about the truth. Rivals called p1 and p2 do not."""
    levels = [columns.all[own[share]].finite.mean() for share in sorted(own)]
    is_about_truth = (
        min(own) < 0.5 < max(own) and levels[0] < np.median(truth.finite) + truth.finite.std()
    )
    return len(own) > 1 and levels[0] < levels[-1] and bool(is_about_truth)


def quantile_columns(columns: Columns, truth: Profile) -> dict[str, dict[float, str]]:
    """The columns of quantiles, by the name of their model, which may be empty."""
    found: dict[str, dict[float, str]] = {}
    # pred_high is a day's high, if actual_high stands beside it.
    of_truths = {names.twin_of(name) for name in columns.all if names.says_truth(name)}
    for name in columns:
        said = _quantile_of(name)
        if said and columns[name].is_numeric and names.twin_of(name) not in of_truths:
            found.setdefault(said[0], {})[said[1]] = name
    # Limits that carry a model's name are that model's, even if they cross.
    return {
        base: own
        for base, own in found.items()
        if (base in columns.all and len(own) > 1) or _rises(columns, own, truth)
    }


def with_quantiles(
    models: list[ModelColumns], quantiles: dict[str, dict[float, str]]
) -> list[ModelColumns]:
    by_name = {model.name: model for model in models}
    for base, own in quantiles.items():
        is_generic = not names.stem(base) or names.named(base, "pi|ci|interval")
        owner = by_name.get(base) or (models[0] if len(models) == 1 and is_generic else None)
        if owner is None and 0.5 in own and (not models or not is_generic):
            owner = ModelColumns(base or own[0.5], prediction=own[0.5])
        if owner is not None:
            by_name[owner.name] = replace(owner, quantiles=tuple(sorted(own.items())))
    return list(by_name.values())


def unstated_levels(models: Sequence[ModelColumns]) -> list[Caution]:
    notes = []
    for model in models:
        unstated = [
            (column, said[0])
            for _, column in model.quantiles
            if (said := _quantile_of(column)) and not said[2]
        ]
        if unstated:
            cause = (
                f"{listing(column for column, _ in unstated)} were taken as a "
                f"{_unstated_level(unstated[0][1])}% interval. A name such as lower_90 states "
                "the level."
            )
            notes.append(Caution(cause))
    return notes


def describing_columns(columns: Columns, quantiles: dict[str, dict[float, str]]) -> list[str]:
    """Limits, and columns such as NHITS-scale, which describe a forecast and are none."""
    found = [name for own in quantiles.values() for name in own.values()]
    for name in columns:
        parameter = _DISTRIBUTION_PARAMETER.fullmatch(name)
        if parameter and parameter["base"] in columns.all:
            found.append(name)
    return found
