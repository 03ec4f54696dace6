"""Weka's list of predictions, whose plain form leaves a cell out instead of leaving it empty."""

import re

import polars as pl

from modelacc_gui.data.labels import label_by_spelling
from modelacc_gui.data.table import Table
from modelacc_gui.errors import InputError, NoRows
from modelacc_gui.wording import cut_off

WEKA_HEADER = re.compile(
    rb"(?m)^\s*inst#[ \t,]+actual[ \t,]+predicted[ \t,]+error[ \t,]+(prediction|distribution)(.*)"
)
_CLASS = r"""(['"]?\d+:.*?|\?)"""
_NUMBER = r"(?:\*?[\d.]+(?:[eE]-?\d+)?|\?)"
_ROW = re.compile(
    rf"\s*(\d+)[\s,]+{_CLASS}[\s,]+{_CLASS}[\s,]+(\+)?[\s,]*({_NUMBER}(?:,{_NUMBER})*)[\s,]*(\(.*\))?\s*"
)
_FIGURE = r"(-?\d[\d.]*(?:[eE][-+]?\d+)?|\?|NaN|-?Infinity)"
_NUMERIC_HEADER = r"inst# +actual +predicted +error *(?:\(.*\))?\s*"
_NUMERIC_ROW = re.compile(rf"\s*(\d+) +{_FIGURE} +{_FIGURE} +{_FIGURE} *(\(.*\))?\s*")
_NUMERIC_LIST = re.compile(rf"{_NUMERIC_HEADER}\n{_NUMERIC_ROW.pattern}$".encode(), re.MULTILINE)
_HEAD_BYTES = 1 << 16


def is_weka_list(data: bytes) -> bool:
    """Whether this is Weka's plain list of predictions. Its CSV form is read as any other."""
    if _NUMERIC_LIST.search(data, 0, _HEAD_BYTES):
        return True
    header = WEKA_HEADER.search(data, 0, _HEAD_BYTES)
    return header is not None and (
        header[1] == b"distribution" or not re.search(rb"#[,\t]", header[0])
    )


def _by_class(distributions: list[str], labels: list[str]) -> dict[str, list[str]]:
    """The number in a label such as 2:yes is its class's place in the distribution."""
    classes = {}
    for label, name in label_by_spelling(set(labels)).items():
        if name is not None:
            classes[int(label.lstrip("'\"").partition(":")[0])] = name
    rows = [text.replace("*", "").split(",") for text in distributions]
    return {
        f"p_{classes.get(place, f'class {place}')}": list(column)
        for place, column in enumerate(zip(*rows, strict=True), 1)
    }


def read_weka(data: bytes, name: str) -> Table:
    rows = []
    lines = []
    kind = ""
    for number, line in enumerate(data.decode("utf-8-sig").splitlines(), 1):
        if header := WEKA_HEADER.match(line.encode()):
            kind = header[1].decode()
        elif re.fullmatch(_NUMERIC_HEADER, line.lstrip()):
            kind = "numeric"
        elif kind and line.lstrip().startswith("==="):
            break
        elif kind and line.strip():
            row = _NUMERIC_ROW if kind == "numeric" else _ROW
            if not (found := row.fullmatch(line)):
                raise InputError(
                    f"Line {number} of {name} is not one of Weka's predictions: "
                    f"'{cut_off(line.strip(), 60)}'."
                )
            rows.append(found.groups(""))
            lines.append(number)
    if not rows:
        raise NoRows(f"{name} has no rows of data.")
    *cells, attributes = map(list, zip(*rows, strict=True))
    columns = dict(zip(("inst#", "actual", "predicted", "error"), cells, strict=False))
    if kind == "distribution":
        columns |= _by_class(cells[-1], columns["actual"] + columns["predicted"])
    elif kind == "prediction":
        columns["prediction"] = cells[-1]
    if any(attributes):
        columns["attributes"] = attributes
    return Table(pl.DataFrame(columns), lambda row, _: f"line {lines[row]}")
