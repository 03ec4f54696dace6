"""A document as pages, set by Typst. Users' text reaches it as JSON, and so is never markup."""

import datetime
import re
from collections import defaultdict
from contextlib import suppress
from dataclasses import replace
from importlib.resources import files
from typing import Any, Literal, cast

import msgspec
import typst

from modelacc_gui.errors import Progress
from modelacc_gui.report import page_layout, page_tables
from modelacc_gui.report.document import Document
from modelacc_gui.report.fonts import families_for, folders_for, printable
from modelacc_gui.report.page_layout import (
    LEVELS,
    Detail,
    Item,
    Pictures,
    set_parts,
    table_item,
    wide_item,
)
from modelacc_gui.report.page_tables import set_in_halves, set_table
from modelacc_gui.version import VERSION
from modelacc_gui.views.findings import Finding
from modelacc_gui.views.palette import LIGHT
from modelacc_gui.views.panel import Cell, Grid
from modelacc_gui.views.plain_data import Json

_PAGE_INCHES = 8.27
"""The width of A4."""
_MOST_INPUTS_IN_ONE_COLUMN = 3
_MOST_MODELS_WITH_ONE_FINDING = 2
_ORDER_OF_GRAVITY = ("problem", "warning", "caution", "note")
_LONG_WORD = re.compile(r"\S{40,}")
_PIECE_OF_A_WORD = re.compile(r"[^_/]{1,20}[_/]*|[_/]+")
_ARCHIVAL_FORMS: tuple[Literal["a-2a", "a-2b"], ...] = ("a-2a", "a-2b")
"""The first needs each glyph traced to its letters, which fails for Thai or Hindi in a plot."""
_SET_ALREADY = ("svg", "runs", "fingerprint")
"""The keys whose text is not to be changed."""


def _breakable(word: re.Match[str]) -> str:
    """Typst lets a word that is too long run into the margin."""
    return "\N{ZERO WIDTH SPACE}".join(_PIECE_OF_A_WORD.findall(word[0]))


def _for_paper(value: Any) -> Any:
    if isinstance(value, str):
        return _LONG_WORD.sub(_breakable, printable(value))
    if isinstance(value, dict):
        return {k: each if k in _SET_ALREADY else _for_paper(each) for k, each in value.items()}
    return list(map(_for_paper, value)) if isinstance(value, list | tuple) else value


def _with_repeats_folded(findings: list[Finding], subject: str | None) -> list[Finding]:
    """Twenty models with one fault would push everything else off the page."""
    alike = defaultdict(list)
    for finding in findings:
        if finding.model not in (None, subject):
            alike[finding.kind, finding.severity, finding.of].append(finding)
    kept = []
    for finding in findings:
        group = alike.get((finding.kind, finding.severity, finding.of), [])
        models = {each.model for each in group}
        if finding not in group or len(models) <= _MOST_MODELS_WITH_ONE_FINDING:
            kept.append(finding)
        elif finding is group[0]:
            more = f"The workbook has findings of this kind for {len(models) - 1} more models."
            kept.append(replace(finding, evidence=f"{finding.evidence} {more}"))
    return kept


def _findings(document: Document) -> list[Json]:
    """With the warnings, gravest first. A missed requirement is in the table above them."""
    subject = next(iter(document.models), None)
    found = [each for each in document.lead.findings if each.kind != "requirement-missed"]
    found.sort(key=lambda each: each.model not in (None, subject))
    findings = [
        {"severity": each.severity, "title": f"{each.title}.", "evidence": each.evidence}
        for each in _with_repeats_folded(found, subject)
    ]
    findings += [
        {"severity": "warning", "title": "", "evidence": each.cause} for each in document.warnings
    ]
    return sorted(findings, key=lambda each: _ORDER_OF_GRAVITY.index(each["severity"]))


def _decision(document: Document, pictures: Pictures) -> Json:
    requirements = document.requirements
    ranked = document.ranked
    return {
        "files": [name for name, _ in document.sources],
        "summary": document.summary,
        "answer": document.lead.answer,
        "detail": document.lead.detail,
        "figures": document.lead.figures,
        "requirements": requirements
        and {
            "verdict": requirements.verdict,
            "are_met": requirements.are_met,
            "table": set_table(requirements.brief, page_layout.WHOLE),
        },
        "findings": _findings(document),
        "checks": document.lead.footnote,
        "conclusion": document.conclusion,
        "ranked": ranked
        and pictures.item(ranked.panel.plots[0], "The models, ranked", is_wide=True),
    }


def _assumptions(grid: Grid) -> Item:
    """Its numbers stand among words, and are aligned as they are."""
    rows = [[Cell(cell.text) for cell in row] for row in grid.rows]
    words = Grid(grid.columns, rows)
    if len(rows) <= _MOST_INPUTS_IN_ONE_COLUMN:
        return table_item(words)
    return wide_item(set_in_halves(words, page_layout.HALF))


def _contents(document: Document, detail: Detail, pictures: Pictures) -> Json:
    assumptions = document.assumptions
    return {
        "title": document.title,
        "author": document.author,
        "date": datetime.date.today().isoformat(),
        "version": VERSION,
        "colors": LIGHT.roles | {"shade": LIGHT.window},
        "width": page_layout.WHOLE,
        "gutter": page_layout.GUTTER,
        "table_type_size": page_tables.TYPE_SIZE,
        "cell_padding": page_tables.PADDING,
        "decision": _decision(document, pictures),
        "has_every_finding_in_full": detail.has_every_finding_in_full,
        "is_abridged": detail is not LEVELS[0],
        "parts": set_parts(document, detail, pictures),
        "appendix": [table_item(grid) for grid in document.appendix],
        "assumptions": _assumptions(assumptions) if assumptions.rows else None,
        "methods": document.methods,
        "sources": [{"name": name, "fingerprint": digest} for name, digest in document.sources],
    }


def _compiler(contents: Json) -> typst.Compiler:
    plain = _for_paper(msgspec.to_builtins(contents, enc_hook=lambda number: number.item()))
    text = msgspec.json.encode(plain).decode()
    fonts = typst.Fonts(
        include_system_fonts=False, include_embedded_fonts=False, font_paths=folders_for(text)
    )
    return typst.Compiler(
        str(files("modelacc_gui.resources").joinpath("report.typ")),
        font_paths=fonts,
        sys_inputs={"report": text, "fonts": msgspec.json.encode(families_for(text)).decode()},
    )


def _fitted(document: Document, most_pages: int, progress: Progress) -> typst.Compiler:
    """The fullest that fits. Where none does, the fullest of the shortest."""
    pictures = Pictures(progress)
    tried = []
    for detail in LEVELS:
        compiler = _compiler(_contents(document, detail, pictures))
        progress(-1)
        pages = int(compiler.query("<last-page>", field="value", one=True))
        if pages <= most_pages:
            return compiler
        tried.append((pages, compiler))
    return min(tried, key=lambda each: each[0])[1]


def as_pdf(document: Document, most_pages: int, progress: Progress) -> bytes:
    """Tagged, and in the strictest archival form that its text allows."""
    compiler = _fitted(document, most_pages, progress)
    for standard in _ARCHIVAL_FORMS:
        with suppress(typst.TypstError):
            return cast(bytes, compiler.compile(format="pdf", pdf_standards=[standard]))
    return cast(bytes, compiler.compile(format="pdf"))


def as_pictures(document: Document, most_pages: int, progress: Progress, width: int) -> list[bytes]:
    """Each page as a PNG of this many pixels across."""
    compiler = _fitted(document, most_pages, progress)
    pages = compiler.compile(format="png", ppi=width / _PAGE_INCHES)
    return [pages] if isinstance(pages, bytes) else cast(list[bytes], pages)
