"""A folder of part files, as Spark and warehouses write them, with key=value subfolders."""

import hashlib
import re
from bisect import bisect_right
from collections import Counter
from collections.abc import Callable, Iterator
from itertools import accumulate
from pathlib import Path
from urllib.parse import unquote

import polars as pl

from modelacc_gui.data.limits import check_shape
from modelacc_gui.data.read.delta import EXPORT_ADVICE, LOG, read_delta
from modelacc_gui.data.read.log_folder import as_one_log
from modelacc_gui.data.table import Source, Table, as_text
from modelacc_gui.errors import InputError, NoRows, Progress, as_cautions
from modelacc_gui.records import replace
from modelacc_gui.wording import listing

_NULL_PARTITION = "__HIVE_DEFAULT_PARTITION__"
_BARE_PART = re.compile(r"\d{6}_\d+(_copy_\d+)?|part-[\w-]+|\d{8}_\d{6}_\d+_[\w-]+")
"""Hive, Hadoop and Athena give their parts no extension."""
_LOG = re.compile(r".*\.eval|samples_.*\.jsonl(\.gz)?|\d{4}-\d\d-\d\dT.*\.json")
_SUMMARY = re.compile(r"(logs|listing|eval-set|results_\d{4}-.*)\.json")


def _refuse_other_logs(folder: Path) -> None:
    for sign, kind in (("metadata/*.metadata.json", "an Iceberg"), (".hoodie", "a Hudi")):
        if any(folder.glob(sign)):
            raise InputError(
                f"{folder.name} is {kind} table, whose folder also holds replaced rows. "
                f"{EXPORT_ADVICE}"
            )


def _parts(folder: Path) -> Iterator[Path]:
    """The files below a folder that hold tables. A Delta table is one part, as a whole."""
    _refuse_other_logs(folder)
    for path in sorted(folder.glob("*")):
        is_table = path.suffix[1:].lower() in EXTENSIONS or _BARE_PART.fullmatch(path.name)
        if path.name[0] in "._" and "=" not in path.name:
            continue
        if any(path.glob(LOG)):
            yield path
        elif path.is_dir() and not path.is_symlink():
            yield from _parts(path)
        elif is_table and path.is_file() and path.stat().st_size:
            yield path


def _without_summaries(paths: list[Path]) -> list[Path]:
    """Beside their logs, evaluation tools keep files that only sum them up."""
    if not any(_LOG.fullmatch(path.name) for path in paths):
        return paths
    return [path for path in paths if not _SUMMARY.fullmatch(path.name)]


def _partition(folders: Path) -> dict[str, str | None]:
    values = {}
    for folder in folders.parts:
        key, equals, value = folder.partition("=")
        if equals:
            values[unquote(key)] = None if value == _NULL_PARTITION else unquote(value)
    return values


def _partition_columns(folders: Path, rows: int) -> Iterator[pl.Series]:
    for key, cell in _partition(folders).items():
        yield pl.repeat(cell, rows, dtype=pl.String, eager=True).alias(key)


def _read_within_delta(source: Source, root: Path, inner: Path) -> Table:
    partition = _partition(inner)
    if len(partition) < len(inner.parts):
        raise InputError(
            f"{source.name} lies within the Delta table {root}, and may hold replaced rows. "
            "Open the table's own folder."
        )
    return read_delta(source, root, partition)


def read_folder(source: Source, read_file: Callable[[Source], Table], progress: Progress) -> Table:
    folder = Path(source.path)
    real = folder.resolve()
    for root in (real, *real.parents):
        if (root / LOG).is_dir():
            return _read_within_delta(source, root, real.relative_to(root))
        _refuse_other_logs(root)
    paths = _without_summaries([path.relative_to(folder) for path in _parts(folder)])
    parts: dict[Path, Table] = {}
    for done, path in enumerate(paths):
        progress(done / len(paths))
        try:
            part = read_file(replace(source, path=str(folder / path)))
        except NoRows:
            continue
        except InputError as error:
            raise error.within(str(path)) from None
        folders = path if (folder / path).is_dir() else path.parent
        parts[path] = part.beside(_partition_columns(folders, len(part)))
        check_shape(sum(map(len, parts.values())), len(parts[path].columns), source.name)
    if not parts:
        raise InputError(f"The folder {source.name} holds no table with rows of data.")
    if all(table.log for table in parts.values()):
        parts, log = as_one_log(parts, source.name)
        return replace(_stacked(parts, source), log=log)
    _refuse_other_columns(parts)
    return _stacked(parts, source)


def _refuse_other_columns(parts: dict[Path, Table]) -> None:
    first = next(iter(parts))
    for path, table in parts.items():
        if odd := set(table.columns) ^ set(parts[first].columns):
            raise InputError(f"{path} and {first} differ in the columns {listing(sorted(odd))}.")


def _stacked(parts: dict[Path, Table], source: Source) -> Table:
    paths = list(parts)
    tables = list(parts.values())
    frames = [table.read(table.columns) for table in tables]
    kinds = Counter(name for name, _ in {each for frame in frames for each in frame.schema.items()})
    frames = [
        frame.with_columns(as_text(column) for column in frame if kinds[column.name] > 1)
        for frame in frames
    ]
    starts = [0, *accumulate(map(len, tables))]

    def locate(row: int, column: str) -> str:
        part = bisect_right(starts, row) - 1
        return f"{tables[part].locate(row - starts[part], column)} of {paths[part]}"

    digest = hashlib.sha256("".join(table.source.fingerprint for table in tables).encode())
    return Table(
        pl.concat(frames, how="diagonal"),
        locate=locate,
        source=replace(source, fingerprint=digest.hexdigest()),
        notes=as_cautions(note for table in tables for note in table.notes),
    )


EXTENSIONS = (
    *("csv", "tsv", "tab", "txt", "dat", "gz", "parquet", "pq", "arrow", "feather", "ipc"),
    *("xlsx", "xlsm", "xls", "ods", "json", "jsonl", "ndjson", "arff", "npz", "npy"),
    *("eval", "trec", "run", "res", "qrels", "qrel"),
)
