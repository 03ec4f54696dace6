"""A review as a document for someone who was not in the room, before it has a format."""

from collections.abc import Iterable, Iterator
from contextlib import suppress

from msgspec import Struct

from modelacc_gui.analyses.merit import best_first
from modelacc_gui.analyses.overview.panels import HEADLINE, RANKED, attention_panel
from modelacc_gui.analyses.overview.summary import roles_line, rows_line
from modelacc_gui.analyses.periods.drift_panels import NEW_ROWS
from modelacc_gui.analyses.periods.topic import is_without_truth
from modelacc_gui.analyses.rows.inspector import INSPECTOR
from modelacc_gui.analyses.survival.horizon import reading_line
from modelacc_gui.analyses.workspaces import ATTENTION, all_cautions, checks_of, current_workspace
from modelacc_gui.data.table import as_text
from modelacc_gui.data.tables.predictions import Predictions
from modelacc_gui.errors import Caution, InputError, Unavailable, as_cautions
from modelacc_gui.records import replace
from modelacc_gui.report.assumptions import assumptions_of
from modelacc_gui.report.chapters import (
    chapters_of,
    is_a_validation,
    is_foremost,
    is_ticked,
    usual_title,
)
from modelacc_gui.report.requirements import Requirements, requirements_of
from modelacc_gui.review.questions.asking import Asker
from modelacc_gui.review.questions.filtering import describe
from modelacc_gui.review.saved.storage import inputs_of
from modelacc_gui.review.state.declaration import Change
from modelacc_gui.review.state.review import Review
from modelacc_gui.review.state.settings import ViewSettings
from modelacc_gui.views.findings import Finding
from modelacc_gui.views.formatting import amount_cell
from modelacc_gui.views.panel import Analysis, Cell, Grid, Panel
from modelacc_gui.views.topic import Chapter
from modelacc_gui.wording import counted

_MOST_ROWS_LISTED = 20
_MOST_OF_A_BOOKMARK = 2
_CHAMPION_AND_CHALLENGER = 2
_MOST_MODELS_DRAWN = 3
"""The best ones. The leaderboard has them all."""


class Section(Struct, frozen=True):
    title: str
    analysis: Analysis
    panel: Panel
    model: str | None = None
    """Where the report has one such section for each model."""

    @property
    def grids(self) -> tuple[Grid, ...]:
        return (*self.panel.grids, *([self.panel.behind] if self.panel.behind else []))

    @property
    def printed_grids(self) -> tuple[Grid, ...]:
        """The numbers behind a plot are left to the plot."""
        return self.panel.grids if self.panel.plots else self.grids


class Part(Struct, frozen=True):
    title: str
    sections: list[Section]
    note: str = ""
    context: str = ""
    is_foremost: bool = False
    """Whether it is among the last to be shortened, where pages are few."""

    @property
    def has_tables(self) -> bool:
        return any(section.printed_grids for section in self.sections)


class Document(Struct, frozen=True):
    title: str
    author: str
    conclusion: str
    summary: list[str]
    """What was read, and which rows are judged."""
    lead: Panel
    """The answer, its figures and the findings."""
    requirements: Requirements | None
    models: tuple[str, ...]
    """The one that the report is about, and then the best first."""
    ranked: Section | None
    warnings: list[Caution]
    parts: list[Part]
    appendix: list[Grid]
    assumptions: Grid
    methods: list[str]
    sources: list[tuple[str, str]]
    """Each file's name and SHA-256."""


def _sections(
    ask: Asker, review: Review, analyses: Iterable[Analysis], model: str | None = None
) -> list[Section]:
    sections = []
    about = "" if model is None else f": {model}"
    for analysis in analyses:
        with suppress(Unavailable):
            panel = analysis.show(ask, review)
            sections.append(Section(analysis.title + about, analysis, panel, model))
    return sections


def _foremost_first(ask: Asker, review: Review) -> tuple[str, ...]:
    return tuple(dict.fromkeys([review.model, *best_first(ask, review)]))


def _part(ask: Asker, review: Review, chapter: Chapter, has_every_model: bool) -> Part:
    review = review.changed(chapter.view)
    part = Part(chapter.title, [], is_foremost=is_foremost(chapter, review))
    if not chapter.for_each_model:
        return replace(part, sections=_sections(ask, review, chapter.analyses))
    models = _foremost_first(ask, review)
    if not has_every_model:
        models = models[:_MOST_MODELS_DRAWN]
    sections = []
    for name in models:
        sections += _sections(
            ask, review.changed(ViewSettings.model.to(name)), chapter.analyses, name
        )
    return replace(part, sections=sections)


def _context(ask: Asker, review: Review) -> str:
    if review.predictions is None:
        return ""
    where = describe(review.settings.scope.filters)
    try:
        return rows_line(ask, review) + (f", restricted to {where}." if where else ".")
    except Unavailable as reason:
        return reason.cause


def _bookmarks(ask: Asker, review: Review) -> Iterator[Part]:
    for bookmark in review.bookmarks:
        view = replace(review, settings=bookmark.settings)
        workspace = current_workspace(view)
        title = f"Bookmark: {bookmark.title}"
        try:
            # The inspector shows every cell of a row, which a report must not give away.
            shown = [
                each for each in (workspace.analyses if workspace else ()) if each is not INSPECTOR
            ]
            sections = _sections(ask, view, shown[:_MOST_OF_A_BOOKMARK])
            context = _context(ask, view)
            yield Part(title, sections, note=bookmark.note, context=context, is_foremost=True)
        except InputError as reason:
            yield Part(
                title,
                [],
                note=bookmark.note,
                context=f"This view no longer fits the data. {reason.cause}",
            )


def _problems(ask: Asker, review: Review, findings: Iterable[Finding]) -> Iterator[Part]:
    """The chapters that a problem points to, and that nobody has ticked or unticked."""
    decided = review.settings.report.chapters
    unused = {
        chapter.key: chapter
        for chapter in chapters_of(review)
        if not chapter.is_usual and chapter.key not in decided
    }
    for finding in sorted(findings, key=lambda each: each.model not in (None, review.model)):
        if finding.severity != "problem" or not isinstance(finding.action, Change):
            continue
        view = review.changed(finding.action)
        chapter = unused.pop(view.settings.view.workspace or "", None)
        if chapter and (sections := _sections(ask, view.changed(chapter.view), chapter.analyses)):
            yield Part(chapter.title, sections, context=f"For the finding: {finding.title}.")


def _notes_grid(review: Review) -> Grid:
    data = review.data
    rows = []
    for note in review.row_notes:
        place = "not found in this data" if note.row is None else data.table.locate(note.row, "")
        shown = [name for name in (data.roles.id, data.roles.truth) if name and name in note.cells]
        rows.append(
            [
                Cell(place),
                Cell(", ".join(f"{name} {note.cells[name]}" for name in shown)),
                Cell(note.text),
            ]
        )
    return Grid(("Where", "Row", "Note"), rows, "Notes on rows", essential=3)


def _left_out_grid(data: Predictions) -> Grid:
    rows = []
    for group in data.left_out:
        firsts = group.rows[:_MOST_ROWS_LISTED]
        ids = (
            as_text(data.table.cells(firsts, [data.roles.id]).to_series())
            if data.roles.id
            else firsts + 1
        )
        listed = ", ".join(map(str, ids)) + ("…" if len(group.rows) > len(firsts) else "")
        rows.append([Cell(group.reason), amount_cell(len(group.rows)), Cell(listed)])
    return Grid(
        ("Reason", "Rows", data.roles.id or "Row numbers"), rows, "Rows left out", essential=3
    )


def _lead(ask: Asker, review: Review, parts: list[Part]) -> Panel:
    if review.predictions is None:
        first = next((section.panel for part in parts for section in part.sections), Panel())
        return Panel(answer=first.answer, detail=first.detail)
    attention = attention_panel(ask, review, checks_of(ask, review, is_thorough=True))
    return replace(
        replace(NEW_ROWS.show(ask, review), plots=(), grids=())
        if is_without_truth(review)
        else HEADLINE.show(ask, review),
        findings=attention.findings,
        passed=attention.passed,
        footnote=attention.footnote,
    )


def _methods(review: Review, parts: list[Part]) -> list[str]:
    methods = [section.analysis.method for part in parts for section in part.sections]
    if review.predictions:
        methods.insert(0, ATTENTION.method)
        if review.resampling.rounds:
            methods.append(
                f"The bootstrap had {review.resampling.rounds:,} rounds and seed "
                f"{review.resampling.seed}."
            )
    return list(dict.fromkeys(filter(None, methods)))


def as_reported(ask: Asker, review: Review) -> Review:
    """Whatever workspace is on show, and about the best model unless the user chose one."""
    review = review.changed(ViewSettings.workspace.to(None))
    if review.predictions is None or review.settings.view.model is not None:
        return review
    if is_a_validation(review) and len(review.data.names) == _CHAMPION_AND_CHALLENGER:
        return review  # It is the model in use that is validated, and files give that one first.
    return review.changed(ViewSettings.model.to(best_first(ask, review)[0]))


def _filled_parts(
    ask: Asker, review: Review, chapters: Iterable[Chapter], has_every_model: bool
) -> list[Part]:
    parts = [_part(ask, review, each, has_every_model) for each in chapters]
    return [part for part in parts if part.sections]


def _ranking_sections(ask: Asker, review: Review) -> list[Section]:
    if len(review.data.names) == 1 or is_without_truth(review):
        return []
    return _sections(ask, review, [RANKED])


def _warnings(ask: Asker, review: Review) -> list[Caution]:
    warnings: list[str | Caution] = [*review.notices]
    for table in review.tables:
        warnings += table.warnings
    if review.predictions:
        warnings += all_cautions(ask, review)
    return list(as_cautions(warnings))


def _fingerprints(review: Review) -> list[tuple[str, str]]:
    sources = [source for given in inputs_of(review) for source in given.sources]
    return [(source.name, source.fingerprint) for source in sources if source.fingerprint]


def compose(
    ask: Asker, review: Review, is_text: bool = False, has_every_model: bool = False
) -> Document:
    """Gather a report's parts. `is_text` leaves out what only a plot can show."""
    review = as_reported(ask, review)
    ticked = {each.key: each for each in chapters_of(review) if is_ticked(each, review)}
    shown = [each for each in ticked.values() if each.in_text or not is_text]
    parts = _filled_parts(ask, review, shown, has_every_model or is_text)
    lead = _lead(ask, review, parts)
    if "problems" in ticked and not is_text:
        parts = [*_problems(ask, review, lead.findings), *parts]
    summary = [roles_line(table) for table in review.tables]
    ranked = []
    appendix = []
    requirements = None
    models: tuple[str, ...] = ()
    if data := review.predictions:
        summary.insert(
            0, f"{_context(ask, review)} {counted(data.dropped, data.traits.unit)} left out."
        )
        if data.traits.has_follow_up:
            summary.insert(1, reading_line(review))
        ranked = _ranking_sections(ask, review)
        requirements = requirements_of(ask, review)
        models = _foremost_first(ask, review)
        appendix = [_notes_grid(review), _left_out_grid(data)] if "notes" in ticked else []
    chosen = review.settings.report
    return Document(
        title=chosen.title or usual_title(review),
        author=chosen.author,
        conclusion=chosen.conclusion,
        summary=summary,
        lead=lead,
        requirements=requirements,
        models=models,
        ranked=next(iter(ranked), None),
        warnings=_warnings(ask, review),
        parts=[*parts, *(_bookmarks(ask, review) if "bookmarks" in ticked else ())],
        appendix=[grid for grid in appendix if grid.rows],
        assumptions=assumptions_of(ask, review),
        methods=_methods(review, parts) if "methods" in ticked else [],
        sources=_fingerprints(review),
    )
