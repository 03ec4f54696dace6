"""A document as pages, set by Typst. Users' text reaches it as JSON, and so is never markup."""

import datetime
import re
from collections import defaultdict
from contextlib import suppress
from importlib.resources import files
from typing import Any, Literal, cast

import msgspec
import typst
from msgspec import Struct

from modelacc_gui.errors import Progress
from modelacc_gui.records import replace
from modelacc_gui.report import page_layout, page_tables
from modelacc_gui.report.document import Document, Part
from modelacc_gui.report.fonts import families_for, folders_for, printable
from modelacc_gui.report.page_layout import (
    LEVELS,
    Detail,
    Form,
    Item,
    Pictures,
    SetPart,
    set_part,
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


class _Draft(Struct, frozen=True):
    compiler: typst.Compiler
    pages: int
    forms: list[Form]


class _Typesetter:
    """Sets one document at any length. Each part is laid out once in each form."""

    def __init__(self, document: Document, progress: Progress) -> None:
        self._document = document
        self._progress = progress
        self._pictures = Pictures(progress)
        self._decision = _decision(document, self._pictures)
        self._parts: dict[tuple[int, Detail, Form], SetPart] = {}

    def _part(self, place: int, detail: Detail, form: Form) -> SetPart:
        if (place, detail, form) not in self._parts:
            self._parts[place, detail, form] = set_part(
                self._document, self._document.parts[place], detail, form, self._pictures
            )
        return self._parts[place, detail, form]

    def _contents(self, detail: Detail, forms: list[Form]) -> Json:
        document = self._document
        assumptions = document.assumptions
        parts = [self._part(place, detail, form) for place, form in enumerate(forms)]
        with_forms = zip(document.parts, forms, strict=True)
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
            "decision": self._decision,
            "has_every_finding_in_full": detail.has_every_finding_in_full,
            "is_abridged": detail is not LEVELS[0],
            "in_words": [part.title for part, form in with_forms if form == "words"],
            "parts": [part for part in parts if part.lines or part.notes],
            "appendix": [table_item(grid) for grid in document.appendix],
            "assumptions": _assumptions(assumptions) if assumptions.rows else None,
            "methods": document.methods,
            "sources": [{"name": name, "fingerprint": digest} for name, digest in document.sources],
        }

    def draft(self, detail: Detail, forms: list[Form]) -> _Draft:
        compiler = _compiler(self._contents(detail, forms))
        self._progress(-1)
        pages = int(compiler.query("<last-page>", field="value", one=True))
        return _Draft(compiler=compiler, pages=pages, forms=forms)


def _wishes(parts: list[Part]) -> list[tuple[int, Form]]:
    """What to spend room on, dearest first. Tables come before plots."""
    wishes: list[tuple[int, Form]] = []
    for is_foremost in (True, False):
        group = {n: part for n, part in enumerate(parts) if part.is_foremost == is_foremost}
        with_tables = [place for place, part in group.items() if part.has_tables]
        only_plots = [place for place, part in group.items() if not part.has_tables]
        wishes += [(place, "tables") for place in with_tables]
        wishes += [(place, "whole") for place in (*only_plots, *with_tables)]
    return wishes


def _filled(typesetter: _Typesetter, parts: list[Part], most_pages: int) -> _Draft:
    """As much of each part as there is room for. Their words stay, whether they fit or not."""
    likely: list[Form] = [
        "tables" if part.has_tables and not part.is_foremost else "whole" for part in parts
    ]
    draft = typesetter.draft(LEVELS[-1], likely)
    if draft.pages > most_pages:
        draft = typesetter.draft(LEVELS[-1], ["words"] * len(parts))
    room = max(most_pages, draft.pages)
    for place, form in _wishes(parts):
        forms = list(draft.forms)
        has_no_room = form == "whole" and forms[place] == "words" and parts[place].has_tables
        if has_no_room or forms[place] in (form, "whole"):
            continue
        forms[place] = form
        fuller = typesetter.draft(LEVELS[-1], forms)
        if fuller.pages <= room:
            draft = fuller
    return draft


def _fitted(document: Document, most_pages: int, progress: Progress) -> typst.Compiler:
    typesetter = _Typesetter(document, progress)
    for detail in LEVELS:
        draft = typesetter.draft(detail, ["whole"] * len(document.parts))
        if draft.pages <= most_pages:
            return draft.compiler
    return _filled(typesetter, document.parts, most_pages).compiler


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
