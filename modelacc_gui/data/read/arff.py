"""Weka's ARFF. scipy's reader takes no strings and no Unicode."""

import re

import polars as pl

from modelacc_gui.data.table import Table, unique_names
from modelacc_gui.errors import InputError
from modelacc_gui.wording import counted

_QUOTED = r"""'(?:\\.|[^'\\])*'|"(?:\\.|[^"\\])*\""""
_ATTRIBUTE = re.compile(rf"(?i)@attribute\s+({_QUOTED}|[^\s{{]+)")
_UNTIL_COMMENT = re.compile(rf"(?:{_QUOTED}|[^%])*")
_CELL = re.compile(rf"\s*({_QUOTED}|[^,]*?)\s*(?:,|$)")
_SPACED_CELL = re.compile(rf"{_QUOTED}|\S+")


def _unquoted(cell: str) -> str:
    return re.sub(r"\\(.)", r"\1", cell[1:-1]) if re.fullmatch(_QUOTED, cell) else cell


def _cells(line: str) -> list[str]:
    """Commas separate the cells, or else white space does."""
    if "," not in re.sub(_QUOTED, "", line):
        cells = _SPACED_CELL.findall(line)
    else:
        cells = _CELL.findall(line + ",")[:-1]
    return [_unquoted(cell) for cell in cells]


def read_arff(data: bytes, name: str) -> Table:
    names = []
    rows = []
    lines = []
    is_in_data = False
    for number, whole in enumerate(data.decode("utf-8-sig").splitlines(), 1):
        line = next(_UNTIL_COMMENT.finditer(whole))[0].strip()
        if not is_in_data:
            if found := _ATTRIBUTE.match(line):
                names.append(_unquoted(found[1]))
            is_in_data = line.lower().startswith("@data")
        elif line.startswith("{"):
            raise InputError(f"{name} is a sparse ARFF file. Save it in the dense form.")
        elif line:
            rows.append(_cells(line))
            lines.append(number)
            if len(rows[-1]) != len(names):
                declared = counted(len(names), "attribute")
                raise InputError(
                    f"Line {number} has {len(rows[-1])} cells but {name} declares {declared}."
                )
    frame = pl.DataFrame(rows, dict.fromkeys(unique_names(names), pl.String), orient="row")
    return Table(frame, lambda row, _: f"line {lines[row]}")
