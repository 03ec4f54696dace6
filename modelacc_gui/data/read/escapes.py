r"""Quotes that are escaped as \", as Spark and R's write.table do, where CSV doubles them."""

import re

_STARTS_A_CELL = rb"(?<![^\t;|, \r\n\xbf])"  # The last byte ends a byte order mark.
_ENDS_A_CELL = rb"(?![^\t;|, \r\n])"
_DOUBLED = re.compile(_STARTS_A_CELL + rb'"[^"]*(?:""[^"]*)*"' + _ENDS_A_CELL)
_ESCAPED = re.compile(_STARTS_A_CELL + rb'"[^"\\]*(?:\\.[^"\\]*)*"' + _ENDS_A_CELL, re.DOTALL)
_ESCAPE = re.compile(rb'\\["\\]')
_MEANINGS = {b'\\"': b'""', b"\\\\": b"\\"}


def _explains_every_quote(quoted_cell: re.Pattern[bytes], data: bytes) -> bool:
    return b'"' not in quoted_cell.sub(b"", data)


def has_escaped_quotes(data: bytes) -> bool:
    """Whether backslashes escape quotes.

    That is so only if the rules of CSV fail, under which a path may end in a backslash.
    """
    if b'\\"' not in data or _explains_every_quote(_DOUBLED, data):
        return False
    return _explains_every_quote(_ESCAPED, data)


def with_doubled_quotes(data: bytes) -> bytes:
    """A backslash outside quotes is left alone, since Spark escapes none there."""

    def doubled(cell: re.Match[bytes]) -> bytes:
        return _ESCAPE.sub(lambda escape: _MEANINGS[escape[0]], cell[0])

    return _ESCAPED.sub(doubled, data)
