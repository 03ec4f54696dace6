"""A document as plain text, for a terminal."""

import textwrap
from collections.abc import Iterator

from modelacc_gui.report.document import Document
from modelacc_gui.views.panel import Grid

_WIDTH = 100
_MOST_COLUMNS = 16


def _printable(text: str) -> str:
    """Users' text must not be able to move a terminal's cursor."""
    return "".join(letter if letter.isprintable() else " " for letter in text)


def _table(grid: Grid) -> Iterator[str]:
    lines = [grid.columns, *([cell.text for cell in row] for row in grid.rows)]
    rows = [list(map(_printable, line)) for line in lines]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    is_number = [any(row[n].value is not None for row in grid.rows) for n in range(len(widths))]
    yield from ([grid.title] if grid.title else [])
    for row in rows:
        cells = zip(row, widths, is_number, strict=True)
        yield (
            "  " + "  ".join(t.rjust(w) if right else t.ljust(w) for t, w, right in cells).rstrip()
        )


def _wrapped(text: str, lead: str = "") -> str:
    indent = " " * len(lead)
    return textwrap.fill(_printable(text), _WIDTH, initial_indent=lead, subsequent_indent=indent)


def as_plain_text(document: Document) -> str:
    lines = [*map(_wrapped, [document.title, *document.summary]), ""]
    lines += [_wrapped(verdict, "* ") for verdict in document.verdicts]
    for section in document.sections:
        title, panel = _printable(section.title), section.panel
        lines += ["", title, "-" * len(title)]
        lines += [_wrapped(panel.answer)] * bool(panel.answer not in ("", *document.verdicts))
        for grid in section.grids:
            if grid is not panel.behind or len(grid.columns) <= _MOST_COLUMNS:
                lines += _table(grid)
        lines += [_wrapped(panel.footnote)] * bool(panel.footnote)
    for marked in document.bookmarks:
        lines += [
            "",
            _wrapped(f"Bookmark: {marked.title}"),
            _wrapped(f"{marked.note} {marked.context}"),
        ]
    for grid in document.appendix:
        lines += ["", *_table(grid)]
    return "\n".join(lines) + "\n"
