"""What segments add to the window, the report, the findings and the JSON."""

from collections.abc import Iterator

from modelacc_gui.analyses.segments.breakdown import segment_columns_of
from modelacc_gui.analyses.segments.panels import SEGMENTS
from modelacc_gui.analyses.segments.results import segments_json, weak_json
from modelacc_gui.analyses.segments.weak import (
    WeakSegment,
    has_too_few_errors,
    searched_columns,
    weak_segments,
)
from modelacc_gui.analyses.segments.weak_panel import WEAK
from modelacc_gui.analyses.segments.wording import evidence_of, title_of
from modelacc_gui.errors import Unavailable
from modelacc_gui.review.questions.asking import Asker
from modelacc_gui.review.questions.column_values import has_segment_column
from modelacc_gui.review.questions.filtering import restricted
from modelacc_gui.review.state.declaration import Change
from modelacc_gui.review.state.review import Review
from modelacc_gui.review.state.settings import SegmentSettings
from modelacc_gui.tasks.scoring import rules_of
from modelacc_gui.views.findings import (
    Check,
    Finding,
    TooFewRows,
    showing,
    sure_or_likely,
)
from modelacc_gui.views.topic import ERRORS_TAB, Chapter, Topic, Workspace

_WORKSPACE = Workspace(
    key="segments",
    title="Segments",
    tab=ERRORS_TAB,
    left=(SEGMENTS,),
    right=(WEAK,),
    left_share=0.4,
    right_share=0.42,
)
_MOST_LISTED = 2
_ADVICE = "Look at those rows, and rely on it less there until it is retrained."


def _findings(review: Review, model: str, found: tuple[WeakSegment, ...]) -> Iterator[Finding]:
    faults = [segment for segment in found if segment.is_fault]
    slight = [segment for segment in found if not segment.excuse]
    for segment in faults[:_MOST_LISTED] or slight[:1]:
        evidence = evidence_of(segment, review)
        yield Finding(
            kind="weak-segment",
            severity=sure_or_likely(segment.p) if segment.is_fault else "note",
            title=title_of(segment, model),
            evidence=f"{evidence} {_ADVICE}" if segment.is_fault else evidence,
            model=model,
            button="Show the segment",
            action=showing("segments", model) | _looking_at(segment),
        )


def _weak_segments(ask: Asker, review: Review) -> list[Finding]:
    fewest = review.settings.segments.smallest
    if restricted(ask, review.scope).sample.cases <= fewest:
        raise TooFewRows("there are too few rows for a segment")
    if not searched_columns(ask, review.data):
        raise Unavailable("there is no column to search")
    rules = rules_of(ask, review)
    findings = [
        finding
        for rule in rules
        for finding in _findings(review, rule.judged.name, ask(weak_segments(rule, fewest)))
    ]
    if not findings and any(has_too_few_errors(ask, rule, fewest) for rule in rules):
        raise TooFewRows("there are too few errors to place")
    return findings


def _looking_at(segment: WeakSegment) -> Change:
    first, second, *_ = [*(condition.column for condition in segment.conditions), None]
    change = SegmentSettings.by.to(first) | SegmentSettings.also_by.to(second)
    return change | SegmentSettings.metric.to(segment.metric)


def _has_columns(review: Review) -> bool:
    return bool(review.data.features or segment_columns_of(review))


def _has_page(review: Review) -> bool:
    return has_segment_column(review.data) or bool(segment_columns_of(review))


def _chapters(review: Review) -> list[Chapter]:
    if not _has_columns(review):
        return []
    return [
        Chapter("segments", "Segments", (SEGMENTS,), is_usual=bool(segment_columns_of(review))),
        Chapter(
            "weak",
            "Weak segments",
            (WEAK,),
            is_usual=review.settings.segments.find_weak,
        ),
    ]


BREAKDOWNS = Topic(
    workspaces=lambda review: [_WORKSPACE] if _has_page(review) else [],
    chapters=_chapters,
    checks=(
        Check(
            "weak segments",
            _weak_segments,
            order=60,
            applies=lambda review: review.data.traits.has_row_loss and _has_columns(review),
            kinds=("weak-segment",),
            is_asked_for=lambda review: review.settings.segments.find_weak,
        ),
    ),
    json=segments_json,
    model_json=weak_json,
)
