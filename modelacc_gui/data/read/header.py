"""Finding the header among the first rows of a text file or sheet."""

import re
from collections import Counter
from collections.abc import Sequence

from msgspec import Struct

from modelacc_gui.data.conventions import has_truth_and_output, is_known_name
from modelacc_gui.data.numbers import MEAN_WITH_SPREAD, MISSING_NUMBERS, looks_numeric
from modelacc_gui.data.table import unique_names
from modelacc_gui.wording import counted

HEAD_ROWS = 300
Row = Sequence[str]

_UNITS = re.compile(
    r"|[(\[<].*[)\]>]|:?[-=+]+:?|[%$€£]|0 ?[-–/] ?1|str|string|text|int\d*"
    r"|integer|f?64|float\d*|double"
    r"|number|numeric|bool|boolean|probability|percent|units?",
    re.IGNORECASE,
)
_ORANGE_TYPE = re.compile(r"|[cdst]|continuous|discrete|string|time|text|\S+( \S+)+")
_ORANGE_FLAG = re.compile(r"|(class|meta|ignore|weight|[cmiw]|\S+=\S*)( .*)?")
_ORANGE_PREFIX = re.compile(r"([cmiw]?[CDST]|[cmiw])#(.+)")


class Header(Struct, frozen=True):
    names: list[str]
    cells: Row
    """As written; empty when the file has no header."""
    first_data_row: int
    notes: tuple[str, ...] = ()
    marked_truth: str | None = None


def filled(row: Row) -> list[str]:
    return [cell for cell in row if cell.strip()]


def _is_figure(cell: str) -> bool:
    return looks_numeric(cell) or bool(re.fullmatch(MEAN_WITH_SPREAD, cell))


class _Body:
    """What the data in each column looks like, and so whether a row could be part of it."""

    def __init__(self, rows: Sequence[Row]) -> None:
        self.width = Counter(len(row) for row in reversed(rows) if filled(row)).most_common(1)[0][0]
        full = [tuple(row) for row in rows if len(row) == self.width and filled(row)]
        self.copies = Counter(full)
        self.has_lists = all(re.match(r"\s*([\[(]|$)", cell) for cell in full[-1])
        """Then brackets are data, and not the units under a header."""
        later = full[len(full) // 3 :] if len(full) > 2 else full[-1:]
        self.usual_fill = Counter(len(filled(row)) for row in later).most_common(1)[0][0]
        self.values = [Counter(cell.strip() for cell in c) for c in zip(*full, strict=True)]
        self.kinds = [self._kind(column) for column in zip(*later, strict=True)]

    @staticmethod
    def _kind(column: Row) -> str:
        cells = [cell for cell in column if cell.strip().lower() not in MISSING_NUMBERS]
        if 2 * sum(map(_is_figure, cells)) > len(cells):
            return "number"
        return "label" if len(set(cells)) < 0.75 * len(cells) else "free"

    def votes(self, row: Row) -> tuple[int, int]:
        """How many cells read as names, and how many as data."""
        names = data = 0
        # A header that comes again, as in joined files, does not make its names data.
        own = self.copies[tuple(row)] if any(map(is_known_name, row)) else 1
        for cell, kind, values in zip(map(str.strip, row), self.kinds, self.values, strict=False):
            if kind != "free" and cell.lower() not in MISSING_NUMBERS:
                is_data = _is_figure(cell) if kind == "number" else values[cell] > own
                names = names + (not is_data)
                data = data + is_data
        return names, data

    def is_plain_data(self, row: Row) -> bool:
        names, data = self.votes(row)
        return len(filled(row)) >= self.usual_fill and data > 0 and not names

    def is_row_of_names(self, row: Row) -> bool:
        """Whether a row has a name for every column, but perhaps an index."""
        names, data = self.votes(row)
        return len(set(filled(row[1:]))) == self.width - 1 and names > 0 and not data

    def is_data_with_rare_words(self, row: Row) -> bool:
        names, data = self.votes(row)
        has_word_among_numbers = any(
            kind == "number" and is_known_name(cell)
            for cell, kind in zip(row, self.kinds, strict=False)
        )
        counts_classes = list(row[1:]) == [str(number) for number in range(len(row) - 1)]
        return data >= max(1, names) and not has_word_among_numbers and not counts_classes

    def known_names(self, row: Row) -> int:
        """A word that its column repeats, such as True or real, is a label there."""
        own = self.copies[tuple(row)]
        cells = zip(map(str.strip, row), self.values, strict=False)
        labels = [cell for cell, values in cells if values[cell] > max(1, own)]
        names = [cell for cell in filled(row) if cell.strip() not in labels]
        return max(sum(map(is_known_name, names)), 2 * has_truth_and_output(names))

    def holds_units(self, row: Row) -> bool:
        """One word among numbers is a bad cell, but a row without a single digit is no data."""
        names, data = self.votes(row)
        has_digits = re.search(r"\d", "".join(row))
        is_wordy = self.kinds.count("number") > 1 and names > 1 and not data and not has_digits
        is_list = self.has_lists and any("[" in cell or "(" in cell for cell in row)
        return is_wordy or (not is_list and all(_UNITS.fullmatch(cell.strip()) for cell in row))

    def merit_as_header(self, row: Row) -> tuple[int, int, int] | None:
        names, data = self.votes(row)
        known = self.known_names(row)
        fits = len(row) >= self.width - 1 and 2 * len(filled(row)) >= self.usual_fill
        is_banner = len(filled(row)) == 1 < self.usual_fill and not row[-1].strip()
        is_banner |= len(row) == 1 < self.width and not known
        # Classes and rounds can be numbers, so one word among numbers may still be a header.
        numbered = names > 0 and all(cell.strip().isdigit() for cell in row[1:])
        if not fits or is_banner or not (known or names > data or numbered or not names + data):
            return None
        return known, len(set(filled(row))), names - data


def _is_pandas_numbering(rows: Sequence[Row]) -> bool:
    """pandas heads unnamed columns 0, 1, 2…, which would otherwise pass for data."""
    first = filled(rows[0])
    if len(first) < 2 or first != [str(number) for number in range(len(first))]:
        return False
    last_column = [row[-1].strip() for row in rows[1:] if filled(row)]
    return not rows[0][0].strip() or not any(cell.isdigit() for cell in last_column)


def _heads_an_index(rows: Sequence[Row]) -> bool:
    """An empty corner, above a name for each row and beside a different number for each column."""
    corner, *heads = (cell.strip() for cell in rows[0])
    sides = [row[0].strip() for row in rows[1:] if filled(row)]
    are_names = all(sides) and len(set(sides)) == len(sides) and not any(map(_is_figure, sides))
    return not corner and are_names and len(set(heads)) == len(heads) > 2


def _without_header(rows: Sequence[Row], body: _Body, unit: str) -> Header:
    if _is_pandas_numbering(rows) or _heads_an_index(rows):
        note = f"The first {unit} only numbers the columns, so it was read as the header."
        return Header(names=unique_names(rows[0]), cells=rows[0], first_data_row=1, notes=(note,))
    first = next(n for n, row in enumerate(rows) if len(row) == body.width and filled(row))
    note = "No header was found, so the columns are named by position, from 0."
    return Header(
        names=[str(place) for place in range(body.width)],
        cells=(),
        first_data_row=first,
        notes=(note, *_skipped(rows[:first], unit, "above the table")),
    )


def _without_orange_prefixes(cells: Row) -> tuple[list[str], str | None]:
    """The names, and the one that is marked as the class, as in cD#species."""
    prefixed = [_ORANGE_PREFIX.fullmatch(cell) for cell in cells]
    names = unique_names([p[2] if p else cell for p, cell in zip(prefixed, cells, strict=True)])
    marked = [name for name, p in zip(names, prefixed, strict=True) if p and p[1][0] == "c"]
    return names, next(iter(marked), None)


def _first_below_units(rows: Sequence[Row], body: _Body, header: int, plain_data: int) -> int:
    first = header + 1
    while first < plain_data and body.holds_units(rows[first]):
        first += 1
    while first > header + 1 and not filled(rows[first - 1]):
        first -= 1  # A blank row is for the reader to drop: it may be a case with no labels.
    return first


def _start_of_data(rows: Sequence[Row], body: _Body) -> int:
    """Right below a full row of names, a rare word or two does not make a second header."""
    plain = next((n for n, row in enumerate(rows) if body.is_plain_data(row)), len(rows))
    start = plain
    while start > 0 and body.is_data_with_rare_words(rows[start - 1]):
        start -= 1
    return start if start > 0 and body.is_row_of_names(rows[start - 1]) else plain


def find_header(rows: Sequence[Row], unit: str = "line") -> Header:
    """Find the header among the first rows, which hold at least one filled cell."""
    if orange := _orange_header(rows):
        return orange
    body = _Body(rows)
    start = _start_of_data(rows, body)
    merits = {n: merit for n in range(start) if (merit := body.merit_as_header(rows[n]))}
    if not merits:
        return _without_header(rows, body, unit)
    # Among equals, a row after a gap beats the key-value pairs that came before the gap.
    at = max(merits, key=lambda n: (merits[n], n > 0 and not filled(rows[n - 1]), -n))
    cells = list(rows[at])
    first = _first_below_units(rows, body, at, start)
    if len(cells) == body.width + 1 and cells[0] == "#":  # numpy writes its header as a comment.
        del cells[0]
    if len(cells) == body.width - 1 and _has_row_names(rows[first:]):
        cells.insert(0, "")
    notes = _skipped(rows[:at], unit, "above the header")
    notes += _skipped(rows[at + 1 : first], unit, "of units below the header")
    names, marked = _without_orange_prefixes(cells)
    return Header(names=names, cells=cells, first_data_row=first, notes=notes, marked_truth=marked)


def _has_row_names(rows: Sequence[Row]) -> bool:
    """R's write.table leaves the column of row names out of the header."""
    data = [row for row in rows if filled(row)]
    return len({row[0] for row in data}) == len(data) and any(row[-1].strip() for row in data)


def _skipped(rows: Sequence[Row], unit: str, where: str) -> tuple[str, ...]:
    number = sum(bool(filled(row)) for row in rows)
    return (f"Skipped {counted(number, unit)} {where}.",) if number else ()


def _orange_header(rows: Sequence[Row]) -> Header | None:
    """Orange writes a row of names, a row of types and a row of flags."""
    if len(rows) < 3 or not all(_ORANGE_TYPE.fullmatch(cell.strip()) for cell in rows[1]):
        return None
    flags = [cell.strip() for cell in rows[2]]
    is_telling = {"continuous", "discrete"} & set(rows[1]) or {"class", "meta"} & set(flags)
    if not is_telling or not all(map(_ORANGE_FLAG.fullmatch, flags)):
        return None
    names = unique_names(rows[0])
    marked = [name for name, flag in zip(names, flags, strict=False) if flag in ("class", "c")]
    return Header(names, rows[0], 3, marked_truth=next(iter(marked), None))
