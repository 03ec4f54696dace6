"""The search for weak segments."""

from modelacc_gui.analyses.segments.panels import restricting
from modelacc_gui.analyses.segments.weak import has_too_few_errors, searched_columns, weak_segments
from modelacc_gui.analyses.segments.wording import evidence_of, standing_of, title_of
from modelacc_gui.errors import Unavailable
from modelacc_gui.review.questions.asking import Asker
from modelacc_gui.review.questions.filtering import describe
from modelacc_gui.review.state.review import Review
from modelacc_gui.review.state.settings import SegmentSettings, ViewSettings
from modelacc_gui.tasks.scoring import rules_of
from modelacc_gui.views.formatting import amount_cell, model_cell, number_cell, p_cell
from modelacc_gui.views.panel import Analysis, Cell, Control, Grid, Number, Panel, Toggle


def _weak(ask: Asker, review: Review) -> Panel:
    if not searched_columns(ask, review.data):
        raise Unavailable("The file has no column in which to search for weak segments.")
    rules = rules_of(ask, review)
    fewest = review.settings.segments.smallest
    results = ask.each(weak_segments(rule, fewest) for rule in rules)
    found = [(name, s) for name, own in zip(review.data.names, results, strict=True) for s in own]
    if not found and any(has_too_few_errors(ask, rule, fewest) for rule in rules):
        return Panel("There are too few rows or errors to show where a model is weak.")
    if not found:
        return Panel(f"No segment of {fewest:,} rows or more is weaker than chance would explain.")
    found.sort(key=lambda pair: (not pair[1].is_fault, bool(pair[1].excuse), -pair[1].strength))
    rows = [
        [
            model_cell(review, name),
            Cell(describe(s.conditions)),
            Cell(standing_of(s), tip=s.excuse),
            amount_cell(s.rows),
            Cell(review.metric(s.metric).label),
            number_cell(s.inside),
            number_cell(s.outside),
            p_cell(s.p),
        ]
        for name, s in found
    ]
    name, top = found[0]
    answer = title_of(top, f"'{name}'") + "."
    detail = evidence_of(top, review)
    if top.excuse:
        answer = "No segment points to a fault in a model."
        detail = f"'{name}' errs more where {describe(top.conditions)}. {detail} {top.excuse}"
    columns = ("Model", "Where", "Verdict", "Rows", "Metric", "There", "Elsewhere", "Adjusted p")
    actions = [restricting(review, s.conditions) | ViewSettings.model.to(name) for name, s in found]
    return Panel(answer, detail=detail, grids=(Grid(columns, rows, actions=actions, essential=7),))


def _weak_controls(ask: Asker, review: Review) -> list[Control]:
    settings = review.settings
    return [
        Toggle(
            "List them in reports",
            SegmentSettings.find_weak,
            settings.segments.find_weak,
            is_rare=True,
        ),
        Number("Fewest rows", SegmentSettings.smallest, settings.segments.smallest, is_rare=True),
    ]


WEAK = Analysis(
    "weak",
    "Weak segments",
    _weak,
    _weak_controls,
    "Weak segments are sought in single columns and pairs, against what a sound model would lose "
    "there, and reported only if they hold after Bonferroni's correction for every candidate.",
)
