"""Figures as plain data, for JSON and the Python API. Keys may be added, never moved."""

import math
from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np
from msgspec import Struct

from modelacc_gui.errors import Caution, Spelling, as_cautions, as_keyword
from modelacc_gui.metrics.binary.confusion import Confusion
from modelacc_gui.metrics.uncertainty.estimate import Scores

SCHEMA = 1

Json = dict[str, Any]


def _plain(value: Any) -> Any:
    """Python's own types all the way down, with None for what JSON cannot hold."""
    if isinstance(value, dict):
        return {key: _plain(each) for key, each in value.items()}
    if isinstance(value, list | tuple | np.ndarray):
        return [_plain(each) for each in value]
    value = value.item() if isinstance(value, np.generic) else value
    return None if isinstance(value, float) and not math.isfinite(value) else value


def plain_count(value: float) -> float:
    return int(value) if float(value).is_integer() else value


def plain_values(scores: Scores) -> Json:
    reasons = {key: figure.reason for key, figure in scores.items() if figure.value is None}
    return {key: figure.value for key, figure in scores.items()} | {"undefined": reasons}


def plain_figures(scores: Scores, extra: Scores | None = None) -> Json:
    result = plain_values((extra or {}) | scores)
    result["intervals"] = {key: figure.interval for key, figure in scores.items()}
    narrow = {
        key: figure.caveat for key, figure in scores.items() if figure.caveat and figure.interval
    }
    return result | {"too_narrow": narrow} if narrow else result


def plain_cells(confusion: Confusion) -> Json:
    return {key: plain_count(getattr(confusion, key)) for key in ("tp", "fp", "fn", "tn")}


class Result(Struct, frozen=True):
    """What a command or a function gives, before its warnings are worded for one or the other."""

    keys: Json
    warnings: tuple[Caution, ...]

    def as_json(self, spelling: Spelling = as_keyword) -> Json:
        said = [warning.told(spelling) for warning in self.warnings]
        return dict(_plain({"schema": SCHEMA, **self.keys, "warnings": said}))


def finished(warnings: Iterable[str | Caution], keys: Json) -> Result:
    return Result(keys=keys, warnings=as_cautions(warnings))


def with_keys_renamed(value: Any, renames: Mapping[str, str]) -> Any:
    """Metrics under other keys, also where a "metric" names one."""
    if isinstance(value, list):
        return [with_keys_renamed(each, renames) for each in value]
    if not isinstance(value, dict):
        return value
    result = {
        renames.get(key, key): with_keys_renamed(each, renames) for key, each in value.items()
    }
    if isinstance(result.get("metric"), str):
        result["metric"] = renames.get(result["metric"], result["metric"])
    return result
