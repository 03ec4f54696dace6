"""A review as a document for someone who was not in the room, before it has a format."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace

from modelacc_gui.analyses.calibration.panels import BRIER, RELIABILITY
from modelacc_gui.analyses.choose.panels import RAZOR, VALIDATION
from modelacc_gui.analyses.classes.panels import CONFUSED, PER_CLASS
from modelacc_gui.analyses.compare.dominance import DOMINANCE
from modelacc_gui.analyses.compare.fold_panel import FOLDS
from modelacc_gui.analyses.compare.panels import ALL_PAIRS, LEADERBOARD, PAIR
from modelacc_gui.analyses.datasets.panels import RANK_TESTS, RANKS
from modelacc_gui.analyses.decision.panels import COST, GAINS
from modelacc_gui.analyses.overview.summary import headline, roles_line, rows_line
from modelacc_gui.analyses.residuals.panels import DISTRIBUTION, FIT, RESIDUALS
from modelacc_gui.analyses.segments.breakdown import segment_columns_of
from modelacc_gui.analyses.segments.panels import SEGMENTS, WEAK
from modelacc_gui.analyses.threshold.curve_panels import PR, ROC
from modelacc_gui.analyses.threshold.matrix import CONFUSION
from modelacc_gui.analyses.threshold.metrics_table import METRICS_TABLE
from modelacc_gui.analyses.threshold.panels import THRESHOLD
from modelacc_gui.analyses.variance.panels import ERROR_TERMS, TERM_CURVES
from modelacc_gui.analyses.workspaces import current_workspace
from modelacc_gui.data.table import as_text
from modelacc_gui.errors import Caution, InputError, Unavailable, as_cautions
from modelacc_gui.review.filtering import describe
from modelacc_gui.review.questions import Asker
from modelacc_gui.review.review import Review
from modelacc_gui.review.saved import inputs_of
from modelacc_gui.review.settings import ViewSettings
from modelacc_gui.tasks.scoring import cautions
from modelacc_gui.views.panel import Analysis, Cell, Grid, Panel
from modelacc_gui.wording import counted

_DECIDING = (
    PAIR,
    WEAK,
    RAZOR,
    VALIDATION,
    RANKS,
    ERROR_TERMS,
)
_EACH_MODEL = {
    "binary": (THRESHOLD, CONFUSION, METRICS_TABLE, RELIABILITY),
    "multiclass": (CONFUSION, METRICS_TABLE, PER_CLASS, CONFUSED),
    "regression": (FIT, METRICS_TABLE, RESIDUALS, DISTRIBUTION),
}
_IN_TEXT = (CONFUSION, METRICS_TABLE, PER_CLASS)
_MOST_MODELS_IN_FULL = 6
_MOST_ROWS_LISTED = 20


@dataclass(frozen=True)
class Section:
    title: str
    analysis: Analysis
    panel: Panel

    @property
    def grids(self) -> tuple[Grid, ...]:
        return (*self.panel.grids, *([self.panel.behind] if self.panel.behind else []))


@dataclass(frozen=True)
class Marked:
    title: str
    note: str
    context: str
    sections: list[Section]


@dataclass(frozen=True)
class Document:
    title: str
    summary: list[str]
    verdicts: list[str]
    warnings: list[str]
    sections: list[Section]
    bookmarks: list[Marked]
    appendix: list[Grid]
    methods: list[str]
    sources: list[tuple[str, str]]
    """Each file's name and SHA-256."""


def _sections(
    ask: Asker, review: Review, *analyses: Analysis, about: str = ""
) -> Iterator[Section]:
    for analysis in analyses:
        with suppress(Unavailable):
            yield Section(analysis.title + about, analysis, analysis.show(ask, review))


def _of_predictions(ask: Asker, review: Review, brief: bool) -> Iterator[Section]:
    data = review.data
    is_drawn = data.task == "binary" and not brief
    wanted = {
        LEADERBOARD: len(data.names) > 1 and not brief,
        ROC: is_drawn,
        PR: is_drawn,
        PAIR: True,
        DOMINANCE: is_drawn and len(data.names) > 1,
        ALL_PAIRS: len(data.names) > 2,
        FOLDS: True,
        RAZOR: True,
    }
    yield from _sections(ask, review, *filter(wanted.get, wanted))
    is_few = brief or len(data.names) <= _MOST_MODELS_IN_FULL
    for name in data.names if is_few else [review.model]:
        analyses = [each for each in _EACH_MODEL[data.task] if each in _IN_TEXT or not brief]
        yield from _sections(
            ask, review.changed(ViewSettings.model.to(name)), *analyses, about=f": {name}"
        )
    if is_drawn:
        yield from _sections(ask, review, BRIER)
        yield from _sections(ask, review, GAINS, COST, about=f": {review.model}")
    yield from _sections(ask, review, *[SEGMENTS] * bool(segment_columns_of(review)), WEAK)


def _context(ask: Asker, review: Review) -> str:
    if review.predictions is None:
        return ""
    where = describe(review.settings.scope.filters)
    try:
        return rows_line(ask, review) + (f", restricted to {where}" if where else "") + "."
    except Unavailable as reason:
        return str(reason)


def _bookmarks(ask: Asker, review: Review) -> Iterator[Marked]:
    for bookmark in review.bookmarks:
        view = replace(review, settings=bookmark.settings)
        workspace = current_workspace(view)
        analyses = (*workspace.left, *workspace.bottom[:1]) if workspace else ()
        try:
            yield Marked(
                bookmark.title,
                bookmark.note,
                _context(ask, view),
                list(_sections(ask, view, *analyses)),
            )
        except InputError as reason:
            yield Marked(
                bookmark.title, bookmark.note, f"This view no longer fits the data. {reason}", []
            )


def _appendix(review: Review) -> Iterator[Grid]:
    if (data := review.predictions) is None:
        return
    if review.row_notes:
        rows = []
        for note in review.row_notes:
            place = (
                "not found in this data" if note.row is None else data.table.locate(note.row, "")
            )
            shown = [data.roles.id, data.roles.truth]
            cells = ", ".join(
                f"{name} {note.cells[name]}" for name in shown if name and name in note.cells
            )
            rows.append([Cell(place), Cell(cells), Cell(note.text)])
        yield Grid(("Where", "Row", "Note"), rows, "Notes on rows")
    rows = []
    for group in data.left_out:
        firsts = group.rows[:_MOST_ROWS_LISTED]
        ids = (
            as_text(data.table.column(data.roles.id).gather(firsts))
            if data.roles.id
            else firsts + 1
        )
        listed = ", ".join(map(str, ids)) + ("…" if len(group.rows) > len(firsts) else "")
        rows.append(
            [Cell(group.reason), Cell(f"{len(group.rows):,}", len(group.rows)), Cell(listed)]
        )
    if rows:
        yield Grid(("Reason", "Rows", data.roles.id or "Row numbers"), rows, "Rows left out")


def compose(ask: Asker, review: Review, brief: bool = False) -> Document:
    """`brief` leaves out what only a figure can show."""
    whole, verdicts = review.changed(ViewSettings.workspace.to(None)), []
    sections: list[Section] = []
    summary = [roles_line(table) for table in review.tables]
    warnings: list[str | Caution] = [
        *review.notices,
        *(warning for table in review.tables for warning in table.warnings),
    ]
    if data := review.predictions:
        summary.append(f"{_context(ask, whole)} {counted(data.dropped, 'row')} left out.")
        verdicts = [headline(ask, whole, name) for name in data.names]
        warnings += cautions(ask, whole)
        sections += _of_predictions(ask, whole, brief)
    others = (VALIDATION, RANKS, RANK_TESTS, ERROR_TERMS)
    sections += _sections(ask, whole, *others, *[TERM_CURVES] * (not brief))
    if not sections and (workspace := current_workspace(review)):
        sections += _sections(ask, review, *workspace.analyses)
    verdicts += [section.panel.answer for section in sections if section.analysis in _DECIDING]
    methods = [section.analysis.method for section in sections if section.analysis.method]
    if data and (resampling := review.resampling).rounds:
        methods.append(
            f"The bootstrap had {resampling.rounds:,} rounds and seed {resampling.seed}."
        )
    sources = [(s.name, s.fingerprint) for each in inputs_of(review) for s in each.sources]
    return Document(
        f"Review of {sources[0][0]}" if sources else "ModelAcc review",
        summary,
        verdicts,
        [str(warning) for warning in as_cautions(warnings)],
        sections,
        list(_bookmarks(ask, review)),
        list(_appendix(review)),
        list(dict.fromkeys(methods)),
        sources,
    )
