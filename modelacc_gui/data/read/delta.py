"""Delta tables, through the deltalake package. Their folders also hold rows that were replaced."""

import hashlib
from pathlib import Path, PureWindowsPath
from typing import TYPE_CHECKING
from urllib.parse import unquote

import polars as pl

from modelacc_gui.data.limits import check_memory, check_shape
from modelacc_gui.data.read.columnar import flattened
from modelacc_gui.data.table import Source, Table
from modelacc_gui.errors import InputError, NoRows
from modelacc_gui.records import replace

if TYPE_CHECKING:
    from deltalake import DeltaTable

LOG = "_delta_log"
EXPORT_ADVICE = "Write its current rows to a new Parquet folder, and open that."
# With more, the rows come in another order each time.
_ONE_THREAD = {"datafusion.execution.target_partitions": "1"}


def read_delta(source: Source, root: Path, partition: dict[str, str | None]) -> Table:
    """The current rows of the table at the absolute path `root` that lie in the partition."""
    try:
        import deltalake
    except ImportError:
        raise InputError(
            f"{root.name} is a Delta table, which needs the extra 'delta': "
            'pip install "modelacc[delta]". Or save its current rows as Parquet, and open that.'
        ) from None
    try:
        _refuse_outside_files(_sidecars(root), root)
        delta = deltalake.DeltaTable(root.as_uri())
        files = _files(delta)
        _refuse_outside_files(files, root)
        frame = _current_rows(delta, partition, source.name)
    except InputError:
        raise
    except Exception as error:  # deltalake raises some of its faults as a bare Exception.
        cause = str(error).strip().partition("\n")[0]
        raise InputError(f"The Delta table {root.name} cannot be read: {cause}") from None
    # A table's files never change, so their names stand for their bytes.
    state = repr((sorted(files), frame.columns, frame.height, partition))
    fingerprint = hashlib.sha256(state.encode()).hexdigest()
    return Table(flattened(frame), source=replace(source, fingerprint=fingerprint))


def _sidecars(root: Path) -> list[str]:
    """The further files of the log that its checkpoints name, and that opening it would fetch."""
    paths = []
    for path in (root / LOG).glob("[0-9]*.checkpoint.*"):
        if path.suffix == ".json":
            actions = pl.scan_ndjson(
                path.read_bytes(), schema={"sidecar": pl.Struct({"path": pl.String})}
            )
        elif path.suffix == ".parquet":
            actions = pl.scan_parquet(path.read_bytes())
        else:
            continue
        if "sidecar" in actions.collect_schema():
            named = actions.select(pl.col("sidecar").struct.field("path")).drop_nulls()
            paths += named.collect().to_series().to_list()
    return paths


def _files(delta: "DeltaTable") -> list[str]:
    """The files of rows and of deletion vectors, as the log names them."""
    added = pl.DataFrame(delta.get_add_actions())
    paths: list[str] = added["path"].to_list()
    if "deletion_vector" in added.columns:
        for vector in added["deletion_vector"].drop_nulls():
            place = vector["pathOrInlineDv"]
            if vector["storageType"] != "p":  # An id or the vector itself, and no path.
                place = f"{place.encode().hex()}-{vector['offset']}"
            paths.append(place)
    return paths


def _refuse_outside_files(paths: list[str], root: Path) -> None:
    """A log may name any address, as a shallow clone's does, and none is ever fetched."""
    for written in paths:
        path = PureWindowsPath(unquote(written))  # It takes either slash as a separator.
        has_scheme = ":" in written.partition("/")[0].partition("=")[0]
        if has_scheme or path.anchor or ".." in path.parts:
            raise InputError(
                f"The Delta table {root.name} keeps files outside its folder. {EXPORT_ADVICE}"
            )


def _condition(column: str, value: str | None) -> str:
    name = '"' + column.replace('"', '""') + '"'
    if value is None:
        return f"{name} IS NULL"
    if value in ("true", "false"):  # The one type that is not compared with text unasked.
        name = f"CAST({name} AS VARCHAR)"
    text = "'" + value.replace("'", "''") + "'"
    return f"{name} = {text}"


def _current_rows(delta: "DeltaTable", partition: dict[str, str | None], name: str) -> pl.DataFrame:
    from deltalake import QueryBuilder

    conditions = [_condition(column, value) for column, value in partition.items()]
    wanted = f"FROM delta WHERE {' AND '.join(conditions) or 'true'}"
    queries = QueryBuilder(_ONE_THREAD).register("delta", delta)
    rows = pl.DataFrame(queries.execute(f"SELECT count(*) {wanted}").read_all()).item()
    if not rows:
        raise NoRows(f"{name} has no current rows in its Delta table.")
    columns = len(delta.schema().fields)
    check_shape(rows, columns, name)
    check_memory(rows, columns, name)
    return pl.DataFrame(queries.execute(f"SELECT * {wanted}").read_all())
