"""Finding where the rows of a block of CSV end, and that each has its cells, without parsing it."""

import numpy as np
from numpy.typing import NDArray

from modelacc_gui.metrics.arrays import Bools, Ints

_LINE_FEED = ord("\n")
_RETURN = ord("\r")
_QUOTE = ord('"')
_CACHED_BYTES = 1 << 20
_WORD_SHIFT = 6
_LOWER_BITS = np.array([(1 << bit) - 1 for bit in range(1 << _WORD_SHIFT)], np.uint64)


def _count_before(packed: NDArray[np.uint8], places: Ints) -> Ints:
    """How many bits are set before each place. They are counted 64 at a time."""
    words = np.pad(packed, (0, -len(packed) % 8)).view("<u8")
    in_word = np.bitwise_count(words)
    before_word = np.cumsum(in_word, dtype=np.int32) - in_word
    word = places >> _WORD_SHIFT
    lower_bits = _LOWER_BITS.take(places & (len(_LOWER_BITS) - 1))
    return np.asarray(before_word.take(word) + np.bitwise_count(words.take(word) & lower_bits))


def _outside_quotes(codes: NDArray[np.uint8], separator: int) -> Bools | None:
    """Which bytes lie outside quotes.

    None if a quote stands inside a cell, where readers of CSV disagree on what it means.
    """
    is_quote = codes == _QUOTE
    quotes = np.flatnonzero(is_quote)
    if len(quotes) % 2:
        return None
    # The byte before the first is the last, which is a line feed.
    neighbours = np.concatenate([codes[quotes[::2] - 1], codes[quotes[1::2] + 1]])
    if not np.isin(neighbours, (separator, _LINE_FEED, _RETURN, _QUOTE)).all():
        return None
    return ~np.logical_xor.accumulate(is_quote)


def row_ends(block: bytes, separator: str, width: int) -> Ints | None:
    """The place after each row's line feed, or None unless every row is whole or empty.

    The block ends with a line feed.
    """
    codes = np.frombuffer(block, np.uint8)
    if b"\r" in block and (codes[np.flatnonzero(codes == _RETURN) + 1] != _LINE_FEED).any():
        return None
    if b'"' in block:
        is_outside = _outside_quotes(codes, ord(separator))
        if is_outside is None:
            return None
        codes = codes * is_outside
    breaks, packed = _marks(codes, ord(separator))
    separators = np.diff(_count_before(packed, breaks), prepend=0)
    uneven = breaks[separators != width - 1]
    last_bytes = uneven - (codes[uneven - 1] == _RETURN) - 1
    if not (codes[last_bytes] == _LINE_FEED).all():
        return None
    return breaks + 1


def _marks(codes: NDArray[np.uint8], separator: int) -> tuple[Ints, NDArray[np.uint8]]:
    """Where the line feeds are, and a bit for each byte that says whether it is a separator."""
    breaks = []
    packed = []
    for start in range(0, len(codes), _CACHED_BYTES):
        part = codes[start : start + _CACHED_BYTES]
        breaks.append(start + _places_of_few(part == _LINE_FEED))
        packed.append(np.packbits(part == separator, bitorder="little"))
    return np.concatenate(breaks), np.concatenate(packed)


def _places_of_few(marks: Bools) -> Ints:
    """Twice as quick as `flatnonzero`, unless two marks fall among the same eight places."""
    packed = np.packbits(marks, bitorder="little")
    held = np.flatnonzero(packed != 0)
    bits = packed.take(held)
    if (bits & (bits - 1)).any():
        return np.flatnonzero(marks)
    return np.asarray(8 * held + np.bitwise_count(bits - 1))
