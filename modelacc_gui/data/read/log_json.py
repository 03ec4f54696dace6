"""The JSON of evaluation logs, decoded one record at a time so that little of it is ever held."""

import codecs
import io
import re
from collections.abc import Iterator, Sequence
from typing import Any, TypeVar

import msgspec
from msgspec import Struct

from modelacc_gui.errors import InputError, Progress

Shape = TypeVar("Shape")
Json = bytes | msgspec.Raw

_CONSTANT = re.compile(rb"NaN|Infinity|-Infinity")
_ESCAPE = re.compile(rb"\\\\|\\ud[89ab]..\\ud[c-f]..|(\\ud[89a-f]..)", re.IGNORECASE)
_ARRAY = re.compile(rb"\s*\[")


def _quotes_in(text: bytes) -> int:
    """Those that open or close a text."""
    return text.count(b'"') - text.replace(b"\\\\", b"").count(b'\\"')


def _without_constants(data: bytes) -> bytes:
    """Python writes NaN and Infinity, which are no JSON. Those inside texts stay."""
    view = memoryview(data)
    pieces: list[bytes | memoryview] = []
    position = 0
    quotes = 0
    for found in _CONSTANT.finditer(data):
        quotes += _quotes_in(data[position : found.start()])
        pieces += [view[position : found.start()], found[0] if quotes % 2 else b"null"]
        position = found.end()
    return b"".join([*pieces, view[position:]])


def _without_half_characters(data: bytes) -> bytes:
    """An answer that was cut off may end in half of a surrogate pair."""
    return _ESCAPE.sub(lambda found: rb"\ufffd" if found[1] else found[0], data)


def decoded(data: Json, shape: type[Shape]) -> Shape:
    """Only the fields of `shape` are built. Raises `msgspec.DecodeError`."""
    try:
        return msgspec.json.decode(data, type=shape)
    except msgspec.ValidationError:
        raise
    except msgspec.DecodeError:
        mended = _without_half_characters(_without_constants(bytes(data)))
    return msgspec.json.decode(mended, type=shape)


def decoded_if_fits(data: Json, shape: type[Shape]) -> Shape | None:
    try:
        return decoded(data, shape)
    except msgspec.DecodeError:
        return None


def decoded_at(data: Json, shape: type[Shape], place: str, name: str) -> Shape:
    try:
        return decoded(data, shape)
    except msgspec.DecodeError as error:
        raise InputError(f"In {name}, {place} cannot be read: {error}.") from None


def without_mark(data: bytes) -> bytes:
    return data.removeprefix(codecs.BOM_UTF8)


class Records(Struct, frozen=True):
    """Records that are not yet decoded, each with its place in the file."""

    placed: Sequence[tuple[str, Json]]
    notes: tuple[str, ...] = ()

    @classmethod
    def numbered(cls, records: Sequence[Json]) -> "Records":
        return cls([(f"record {number}", each) for number, each in enumerate(records, 1)])

    def start_with(self, shape: type[Any]) -> bool:
        return bool(self.placed) and decoded_if_fits(self.placed[0][1], shape) is not None

    def each(
        self, shape: type[Shape], name: str, progress: Progress
    ) -> Iterator[tuple[str, Shape]]:
        for done, (place, record) in enumerate(self.placed):
            progress(done / len(self.placed))
            yield place, decoded_at(record, shape, place, name)


def records_in(data: bytes) -> Records:
    """Those of a JSON array, or of JSON Lines."""
    if _ARRAY.match(data):
        return Records.numbered(decoded_if_fits(data, list[msgspec.Raw]) or [])
    view = memoryview(data)
    placed: list[tuple[str, Json]] = []
    end = 0
    for number, line in enumerate(io.BytesIO(data), 1):
        start = end + (len(codecs.BOM_UTF8) if line.startswith(codecs.BOM_UTF8) else 0)
        end += len(line)
        if line.isspace():
            continue
        record = msgspec.Raw(view[start:end])
        if not placed and decoded_if_fits(record, msgspec.Raw) is None:
            break
        placed.append((f"line {number}", record))
    if len(placed) > 1 and decoded_if_fits(placed[-1][1], msgspec.Raw) is None:
        note = f"Skipped {placed[-1][0]}, the last, which is cut short. The run may be unfinished."
        return Records(placed[:-1], notes=(note,))
    return Records(placed)
