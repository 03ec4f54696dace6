"""Opening a source as a table. The format is told by content, since extensions often lie."""

import csv
import gzip
import hashlib
import io
import re
import zipfile
import zlib
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import polars as pl

from modelacc_gui.data.limits import check_limit
from modelacc_gui.data.read.arff import read_arff
from modelacc_gui.data.read.columnar import read_arrow, read_arrow_stream, read_parquet
from modelacc_gui.data.read.delimited import read_delimited
from modelacc_gui.data.read.file_version import LARGE_TEXT_BYTES
from modelacc_gui.data.read.folder import read_folder
from modelacc_gui.data.read.harness import read_harness
from modelacc_gui.data.read.inspect_log import (
    is_inspect_archive,
    read_inspect_archive,
    read_inspect_json,
)
from modelacc_gui.data.read.json_lines import read_plain_lines
from modelacc_gui.data.read.json_text import read_json
from modelacc_gui.data.read.large_text import read_large_text
from modelacc_gui.data.read.numpy_arrays import read_npy, read_npz
from modelacc_gui.data.read.promptfoo import read_promptfoo
from modelacc_gui.data.read.rankings import read_nested_ranking, with_beir_roles
from modelacc_gui.data.read.trec import may_be_trec, read_trec
from modelacc_gui.data.read.weka import is_weka_list, read_weka
from modelacc_gui.data.read.workbook import read_workbook
from modelacc_gui.data.table import USUAL_NEEDS, Needs, Source, Table
from modelacc_gui.errors import InputError, NoRows, NotText, Progress, ignore_progress
from modelacc_gui.records import replace

_BY_SIGNATURE = {
    b"PAR1": read_parquet,
    b"\x93NUMPY": read_npy,
    b"ARROW1": read_arrow,
    b"\xff\xff\xff\xff": read_arrow_stream,
}
_JSON = re.compile(rb'(\xef\xbb\xbf)?\s*((```|//|#).*\n\s*)*(\[\s*)?\{\s*["}]|\s*\[\s*[\[\]]')
_ARFF = re.compile(rb"(?im)^(\xef\xbb\xbf)?\s*@(relation|attribute)\s")
_DAMAGE = (
    *(pl.exceptions.PolarsError, pl.exceptions.PanicException, zipfile.BadZipFile, zlib.error),
    *(csv.Error, EOFError, OSError, ValueError, TypeError, NotImplementedError, RecursionError),
)
_SIGNATURE_BYTES = 1 << 16
_GZIP = b"\x1f\x8b"
_ZIP = b"PK\x03\x04"
_OLD_EXCEL = b"\xd0\xcf\x11\xe0"
_PICKLE = re.compile(rb"\x80[\x02-\x05]")


def read_table(
    source: Source, progress: Progress = ignore_progress, needs: Needs = USUAL_NEEDS
) -> Table:
    """Read a table in any known format."""
    if source.text is None and not source.path:
        raise InputError("No file was named.")
    if source.text is None and Path(source.path).is_dir():
        return read_folder(source, read_table, progress)
    try:
        table = _read(source, needs, progress)
    except InputError:
        raise
    except UnicodeDecodeError:
        raise NotText(source.name, source.encoding) from None
    except _DAMAGE as error:
        cause = str(error).partition("\n")[0]
        raise InputError(f"{source.name} is damaged or cut short: {cause}") from None
    if not len(table):
        raise NoRows(f"{source.name} has no rows of data.")
    read = replace(source, sheet=table.source.sheet, fingerprint=table.source.fingerprint)
    table = replace(table, source=read)
    if source.is_plain:
        return table
    return with_beir_roles(table, source.name)


def _load(name: str, size: int = -1) -> bytes:
    # Read, not mapped: a file that is rewritten while mapped would crash the process.
    path = Path(name)
    try:
        if size < 0:
            check_limit("bytes when unpacked", path.stat().st_size, path.name)
        with path.open("rb") as file:
            return file.read(size)
    except OSError as error:
        raise InputError(f"Cannot open {name}: {error.strerror}.") from None


def _gunzipped(data: bytes, name: str, progress: Progress) -> bytes:
    # Measured first, so that a small file that unpacks past the limit never fills memory.
    size = 0
    packed = io.BytesIO(data)
    with gzip.open(packed) as stream:
        while block := stream.read(1 << 24):
            size += len(block)
            check_limit("bytes when unpacked", size, name)
            progress(packed.tell() / len(data))
    return gzip.decompress(data)


def _parse(data: bytes, source: Source, progress: Progress) -> Table:
    name = source.name
    if data.startswith(_GZIP):
        data = _gunzipped(data, name, progress)
    for signature, read in _BY_SIGNATURE.items():
        if data.startswith(signature):
            return read(data, name)
    if _PICKLE.match(data):
        raise InputError(f"{name} is a pickle, which is never opened. Save it as CSV or Parquet.")
    is_zip = data.startswith(_ZIP)
    members = zip_members(data, name) if is_zip else []
    if is_inspect_archive(members):
        return read_inspect_archive(data, name, progress)
    if is_zip and all(member.endswith(".npy") for member in members):
        return read_npz(data, name)
    if is_zip or data.startswith(_OLD_EXCEL):
        return read_workbook(data, name, source.sheet)
    return _parse_text(_as_utf8(data, source.encoding), source, progress)


def _as_utf8(data: bytes, encoding: str | None) -> bytes:
    try:
        return data if encoding is None else data.decode(encoding).encode()
    except LookupError:
        raise InputError(
            f"'{encoding}' is not the name of a text encoding, as cp1252 and utf-16 are."
        ) from None


def _log_or_run(data: bytes, source: Source, progress: Progress) -> Table | None:
    if source.is_plain:
        return None
    name = source.name
    return (
        read_inspect_json(data, name, progress)
        or read_harness(data, source, progress)
        or read_promptfoo(data, name, progress)
        or read_nested_ranking(data, name)
    )


def _parse_json(data: bytes, source: Source, progress: Progress) -> Table:
    name = source.name
    return (
        _log_or_run(data, source, progress) or read_plain_lines(data, name) or read_json(data, name)
    )


def _parse_text(data: bytes, source: Source, progress: Progress) -> Table:
    name = source.name
    if is_weka_list(data):
        return read_weka(data, name)
    if _JSON.match(data):
        return _parse_json(data, source, progress)
    if _ARFF.search(data, 0, _SIGNATURE_BYTES):
        return read_arff(data, name)
    if source.is_plain:
        return read_delimited(data, name, progress)
    return read_trec(data, name, progress) or read_delimited(data, name, progress)


def zip_members(data: bytes, name: str) -> list[str]:
    members = zipfile.ZipFile(io.BytesIO(data)).infolist()
    check_limit("bytes when unpacked", sum(member.file_size for member in members), name)
    return [member.filename for member in members]


def _read(source: Source, needs: Needs, progress: Progress) -> Table:
    if source.text is None and source.encoding is None and _is_large_text(source.path):
        table = read_large_text(Path(source.path), needs, progress)
        if table is not None:
            return table
    data = _load(source.path) if source.text is None else source.text.encode(errors="replace")
    if not needs.fingerprint:
        return _parse(data, source, progress)
    with ThreadPoolExecutor(1) as pool:
        digest = pool.submit(hashlib.sha256, data)
        table = _parse(data, source, progress)
    return replace(table, source=replace(table.source, fingerprint=digest.result().hexdigest()))


def _is_large_text(name: str) -> bool:
    path = Path(name)
    if not path.is_file() or path.stat().st_size < LARGE_TEXT_BYTES:
        return False
    start = _load(name, _SIGNATURE_BYTES)
    is_binary = start.startswith((*_BY_SIGNATURE, _GZIP, _ZIP, _OLD_EXCEL)) or _PICKLE.match(start)
    if is_binary or is_weka_list(start) or _JSON.match(start) or _ARFF.search(start):
        return False
    return not may_be_trec(start, path.name)
