"""TREC runs and qrels, which have no header, so that only their cells tell them from a table."""

import codecs
import re
from collections.abc import Iterator, Mapping
from functools import partial
from itertools import islice

import numpy as np
import polars as pl
from msgspec import Struct

from modelacc_gui.data.limits import check_limit, check_memory
from modelacc_gui.data.read.side_by_side import side_by_side
from modelacc_gui.data.table import Table, ToolLog
from modelacc_gui.errors import InputError, Progress
from modelacc_gui.metrics.arrays import Ints
from modelacc_gui.records import replace
from modelacc_gui.wording import counted, cut_off

RUN = ToolLog(tool="TREC run", task="ranking", query="query", item="item", score="score")
QRELS = ToolLog(
    tool="TREC qrels", task="ranking", query="query", item="item", relevance="relevance"
)

_HEAD_BYTES = 1 << 16
_HEAD_LINES = 200
_BLOCK_BYTES = 1 << 23
_NUMBER = r"[-+]?(?:(?:\d+\.?\d*|\.\d+)(?:e[-+]?\d+)?|inf|infinity)"
_RUN_LINE = re.compile(rf"\S+ (Q?[01]) \S+ \d+(?:\.0)? {_NUMBER}(?: .+)?", re.IGNORECASE)
_QRELS_LINE = re.compile(rf"\S+ (Q0|[\d.]+) \S+ {_NUMBER}", re.IGNORECASE)
_TO_SPACES = bytes.maketrans(b"\t\r", b"  ")
_FEWEST_NUMBERED_ITEMS = 3
"""With fewer, a column of numbers is likelier to hold labels."""
_DISTINCT_PAIRS = 0.75
"""Qrels judge a query's item once, though merged ones may repeat some."""


class _Format(Struct, frozen=True):
    title: str
    schema: Mapping[str, type[pl.DataType]]
    fields: str


_SHARED: dict[str, type[pl.DataType]] = dict.fromkeys(("query", "iteration", "item"), pl.String)
_RUN = _Format(
    title="a TREC run",
    schema=_SHARED | {"rank": pl.Int32, "score": pl.Float64, "model": pl.String},
    fields="a query, Q0, an item, its rank, its score and the run's name",
)
_QRELS = _Format(
    title="TREC qrels",
    schema=_SHARED | {"relevance": pl.Float64},
    fields="a query, 0, an item and its relevance",
)


class _Lines(Struct, frozen=True):
    frame: pl.DataFrame
    skipped: Ints
    """The places of the lines that are not in the frame, counted from 0."""
    comments: int = 0
    fault: tuple[int, str] | None = None
    """The first line that does not fit, with its place."""
    iterations: frozenset[str] = frozenset()
    """The values of the second field, which means nothing and so tells the format."""
    size: int = 0
    """In bytes."""


def is_named_qrels(name: str) -> bool:
    return "qrel" in name.lower()


def _first_lines(data: bytes) -> list[str]:
    lines = data[:_HEAD_BYTES].decode("utf-8-sig", "replace").splitlines()
    wanted = (line for line in lines if line.strip() and not line.lstrip().startswith("#"))
    return [" ".join(line.split()) for line in islice(wanted, _HEAD_LINES)]


def _likely_format(data: bytes, name: str) -> _Format | None:
    lines = _first_lines(data)
    for kind, pattern in ((_RUN, _RUN_LINE), (_QRELS, _QRELS_LINE)):
        found = [pattern.fullmatch(line) for line in lines]
        iterations = {each[1].upper() for each in found if each}
        if not iterations or 2 * found.count(None) > len(found):
            continue
        misfits = [line for line, each in zip(lines, found, strict=True) if not each]
        has_header = any(len(line.split()) == len(kind.schema) for line in misfits)
        if not found[0] and (has_header or iterations != {"Q0"}):
            continue
        if len(iterations) == 1 or (kind is _QRELS and is_named_qrels(name)):
            return kind
    return None


def may_be_trec(start: bytes, name: str) -> bool:
    return _likely_format(start, name) is not None


def _blocks(data: bytes) -> Iterator[bytes]:
    if b"\n" not in data[:_HEAD_BYTES]:
        data = data.replace(b"\r", b"\n")
    start = 0
    while start < len(data):
        end = data.find(b"\n", start + _BLOCK_BYTES) + 1 or len(data)
        yield data[start:end].removeprefix(codecs.BOM_UTF8)
        start = end


def _parsed(block: bytes, kind: _Format) -> pl.DataFrame | None:
    """The fast way, for text in which every line fits and has one separator between fields."""
    has_tabs = b"\t" in block
    has_comments = b"#" in block and (block.startswith(b"#") or b"\n#" in block)
    if has_comments or (has_tabs and b" " in block):
        return None
    try:
        frame = pl.read_csv(
            block,
            has_header=False,
            separator="\t" if has_tabs else " ",
            quote_char=None,
            schema=kind.schema,
        )
    except pl.exceptions.PolarsError:
        return None
    return frame if frame.select(_is_complete().all()).item() else None


def _is_complete() -> pl.Expr:
    return pl.all_horizontal(pl.all().is_not_null(), pl.selectors.float().is_not_nan())


def _single_spaced(block: bytes) -> bytes:
    codes = np.frombuffer(block.translate(_TO_SPACES), np.uint8)
    is_spare = codes == ord(" ")
    is_spare[:-1] &= is_spare[1:] | (codes[1:] == ord("\n"))
    return bytes(codes[~is_spare].data).replace(b"\n ", b"\n").lstrip(b" ")


def _line_by_line(block: bytes, kind: _Format) -> _Lines:
    lines = pl.Series(block.decode().removesuffix("\n").split("\n"))
    lines = lines.str.strip_prefix("\ufeff")
    cells = lines.str.splitn(" ", len(kind.schema)).struct.rename_fields(list(kind.schema))
    frame = cells.struct.unnest()
    if "rank" in kind.schema:
        frame = frame.with_columns(pl.col("rank").str.strip_suffix(".0"))
    frame = frame.cast(pl.Schema(kind.schema), strict=False)
    is_comment = lines.str.starts_with("#")
    is_remark = is_comment | (lines == "")
    fits = frame.select(_is_complete().fill_null(False)).to_series()
    fits &= lines.str.count_matches(" ", literal=True) == len(kind.schema) - 1
    faults = (~fits & ~is_remark).arg_true()
    is_kept = fits & ~is_remark
    return _Lines(
        frame=frame.filter(is_kept),
        skipped=(~is_kept).arg_true().to_numpy().astype(np.int64),
        comments=int(is_comment.sum()),
        fault=(faults[0], lines[faults[0]]) if len(faults) else None,
    )


def _read_block(block: bytes, kind: _Format) -> _Lines:
    frame = _parsed(block, kind)
    if frame is None:
        block = _single_spaced(block)
        frame = _parsed(block, kind)
    if frame is None:
        return _line_by_line(block, kind)
    return _Lines(frame, skipped=np.empty(0, np.int64))


def _of_each_run(column: pl.Series) -> pl.Series:
    return column.rle().struct.field("value")


def _held_once(column: pl.Series) -> pl.Series:
    """As categories. Equal cells mostly come together, so only the first of them is hashed."""
    runs = column.rle().struct.unnest()
    places = np.repeat(np.arange(runs.height, dtype=np.uint32), runs["len"].to_numpy())
    return runs["value"].cast(pl.Categorical).gather(pl.Series(places)).alias(column.name)


def _compact_block(block: bytes, kind: _Format) -> _Lines:
    part = _read_block(block, kind)
    frame = part.frame
    repeating = [_held_once(frame[name]) for name in ("query", "model") if name in kind.schema]
    return replace(
        part,
        frame=frame.drop("iteration").with_columns(repeating),
        iterations=frozenset(_of_each_run(frame["iteration"]).unique().str.to_uppercase()),
        size=len(block),
    )


def _read_lines(data: bytes, kind: _Format, name: str, progress: Progress) -> _Lines:
    first_lines = data[:_HEAD_BYTES].count(b"\n") + 1
    check_memory(len(data) * first_lines // min(len(data), _HEAD_BYTES), 2, name)
    iterations: set[str] = set()
    frames = []
    skipped = []
    fault = None
    comments = 0
    lines_done = 0
    bytes_done = 0
    for part in side_by_side(partial(_compact_block, kind=kind), _blocks(data)):
        iterations |= part.iterations
        frames.append(part.frame)
        skipped.append(part.skipped + lines_done)
        if part.fault and not fault:
            fault = (part.fault[0] + lines_done, part.fault[1])
        comments += part.comments
        lines_done += part.frame.height + len(part.skipped)
        bytes_done += part.size
        check_limit("rows", lines_done, name)
        progress(min(1.0, bytes_done / len(data)))
    return _Lines(
        frame=pl.concat(frames, rechunk=False),
        skipped=np.concatenate(skipped),
        comments=comments,
        fault=fault,
        iterations=frozenset(iterations),
    )


def _has_ids(frame: pl.DataFrame) -> bool:
    """Whether the first and third fields could name queries and their items."""
    queries = frame["query"].unique().cast(pl.String)
    items = frame["item"]
    fraction = r"^[-+]?\d*[.,]\d+([eE][-+]?\d+)?$"
    if queries.str.contains(fraction).any() or items.str.contains(fraction).any():
        return False
    distinct = items.unique()
    return len(distinct) >= _FEWEST_NUMBERED_ITEMS or not distinct.str.contains(r"^-?\d+$").all()


def _is_evident(lines: _Lines, kind: _Format, name: str) -> bool:
    """Whether the whole file bears out its first lines, as a table sorted by its truth won't."""
    frame = lines.frame
    iterations = lines.iterations
    if kind is _QRELS and is_named_qrels(name):
        return True
    if iterations <= {"Q0", "0"} and iterations != {"0"}:
        return True
    if len(iterations) > 1 or not _has_ids(frame):
        return False
    has_lists = frame["query"].n_unique() < frame.height
    if kind is _RUN:
        tags = frame["model"].unique().cast(pl.String)
        is_tagged = len(tags) == 1 and tags.cast(pl.Float64, strict=False).is_null().all()
        return is_tagged and has_lists and _are_mostly_distinct(frame, "rank")
    relevance = frame["relevance"]
    # Some collections list one relevant item for each query, and nothing else.
    is_judged = (relevance == relevance.round()).all() and (has_lists or (relevance > 0).all())
    return iterations == {"0"} and is_judged and _are_mostly_distinct(frame, "item")


def _are_mostly_distinct(frame: pl.DataFrame, column: str) -> bool:
    return frame.select("query", column).n_unique() >= _DISTINCT_PAIRS * frame.height


def _as_run(table: Table) -> Table:
    """Runs that were put one under another are several models."""
    tags = _of_each_run(table.column("model")).unique(maintain_order=True)
    if len(tags) > 1:
        pairs = table.read(["query", "model"]).unique()
        if pairs["query"].is_duplicated().any():
            return replace(table, log=replace(RUN, model_column="model"))
        table = table.noting(f"Read {len(tags):,} tags as one run, since no query has two of them.")
    # ranx writes None for a run with no name.
    model = tags[0] if len(tags) == 1 and tags[0] != "None" else ""
    return replace(table.without(["model"]), log=replace(RUN, model=model))


def read_trec(data: bytes, name: str, progress: Progress) -> Table | None:
    """A run or its qrels, or None if the text is some other table."""
    kind = _likely_format(data, name)
    if kind is None:
        return None
    lines = _read_lines(data, kind, name, progress)
    if not _is_evident(lines, kind, name):
        return None
    if lines.fault:
        place, text = lines.fault
        raise InputError(
            f"Line {place + 1} of {name} does not fit {kind.title}, whose lines hold "
            f"{kind.fields}: '{cut_off(text, 60)}'."
        )
    rows_before = lines.skipped - np.arange(len(lines.skipped))

    def locate(row: int, _: str) -> str:
        return f"line {row + 1 + np.searchsorted(rows_before, row, side='right')}"

    table = Table(lines.frame, locate)
    if lines.comments:
        table = table.noting(f"Skipped {counted(lines.comments, 'line')} starting with #.")
    return _as_run(table) if kind is _RUN else replace(table, log=QRELS)
