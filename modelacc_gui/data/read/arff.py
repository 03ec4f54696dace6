"""Weka's ARFF."""

import csv
import re

import polars as pl

from modelacc_gui.data.table import Table, unique_names
from modelacc_gui.errors import InputError
from modelacc_gui.wording import counted


def read_arff(data: bytes, name: str) -> Table:
    """scipy's reader takes no strings and no Unicode; the data section is only quoted CSV."""
    names, rows, lines, in_data = [], [], [], False
    for number, line in enumerate(map(str.strip, data.decode("utf-8-sig").splitlines()), 1):
        if not line or line.startswith("%"):
            continue
        if not in_data:
            if found := re.match(r"""(?i)@attribute\s+('[^']*'|"[^"]*"|\S+)""", line):
                names.append(found[1].strip("'\""))
            in_data = line.lower().startswith("@data")
            continue
        if line.startswith("{"):
            raise InputError(f"{name} is a sparse ARFF file. Save it in the dense form.")
        quote = next(iter(re.findall(r"""['"]""", line)), "'")
        row = next(
            csv.reader(
                [line],
                delimiter="," if "," in line else "\t",
                quotechar=quote,
                escapechar="\\",
                skipinitialspace=True,
            )
        )
        if len(row) != len(names):
            declared = counted(len(names), "attribute")
            raise InputError(f"Line {number} has {len(row)} cells but {name} declares {declared}.")
        rows.append(row)
        lines.append(number)
    frame = pl.DataFrame(rows, dict.fromkeys(unique_names(names), pl.String), orient="row")
    return Table(frame, lambda row, _: f"line {lines[row]}")
