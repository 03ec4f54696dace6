"""A document as plain text, for a terminal."""

import textwrap
from collections.abc import Iterator

from modelacc_gui.report.document import Document, Section
from modelacc_gui.views.fitting import fit_grid
from modelacc_gui.views.panel import Grid, Panel

_WIDTH = 100
_MOST_COLUMNS = 16


def _printable(text: str) -> str:
    """Users' text must not be able to move a terminal's cursor."""
    return "".join(letter if letter.isprintable() else " " for letter in text)


def _table(grid: Grid) -> Iterator[str]:
    fit = fit_grid(grid, lambda text: len(text) + 2, _WIDTH)
    shown = range(len(fit.widths))
    lines = [
        [grid.columns[n] for n in shown],
        *([fit.text(row[n], n) for n in shown] for row in grid.rows),
    ]
    rows = [list(map(_printable, line)) for line in lines]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    is_number = [any(row[n].value is not None for row in grid.rows) for n in shown]
    if grid.title:
        yield _printable(grid.title)
    for row in rows:
        cells = zip(row, widths, is_number, strict=True)
        yield (
            "  " + "  ".join(t.rjust(w) if right else t.ljust(w) for t, w, right in cells).rstrip()
        )


def _wrapped(text: str, lead: str = "") -> str:
    indent = " " * len(lead)
    return textwrap.fill(_printable(text), _WIDTH, initial_indent=lead, subsequent_indent=indent)


def _lead(document: Document) -> list[str]:
    lead = document.lead
    lines = [_wrapped(text) for text in (document.title, document.author) if text]
    lines += ["", *(_wrapped(text) for text in (lead.answer, lead.detail) if text)]
    for figure in lead.figures:
        beside = "; ".join(filter(None, (figure.interval, figure.reference)))
        lines.append(_wrapped(f"{figure.label} {figure.value} ({beside})", "  "))
    lines.append("")
    lines += [
        _wrapped(finding.text, f"{finding.severity.capitalize()}: ") for finding in lead.findings
    ]
    lines += [_wrapped(text, "Passed: ") for text in lead.passed]
    if document.conclusion:
        lines.append(_wrapped(document.conclusion, "Conclusion: "))
    return lines + [_wrapped(text) for text in (lead.footnote, *document.summary) if text]


def _section(section: Section, said: Panel) -> list[str]:
    title = _printable(section.title)
    panel = section.panel
    texts = [
        text for text in (panel.answer, panel.detail) if text not in ("", said.answer, said.detail)
    ]
    lines = list(map(_wrapped, texts))
    for grid in section.grids:
        if grid is not panel.behind or len(grid.columns) <= _MOST_COLUMNS:
            lines += _table(grid)
    if panel.footnote:
        lines.append(_wrapped(panel.footnote))
    return ["", title, "-" * len(title), *lines] if lines else []


def as_plain_text(document: Document) -> str:
    lines = _lead(document)
    for part in document.parts:
        if part.note or part.context:
            lines += ["", _wrapped(part.title), _wrapped(f"{part.note} {part.context}".strip())]
        for section in part.sections:
            lines += _section(section, document.lead)
    for grid in document.appendix:
        lines += ["", *_table(grid)]
    return "\n".join(lines) + "\n"
