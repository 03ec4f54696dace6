"""What segments add to the window, the report, the findings and the JSON."""

from collections.abc import Iterator

from modelacc_gui.analyses.segments.breakdown import segment_columns_of
from modelacc_gui.analyses.segments.panels import SEGMENTS
from modelacc_gui.analyses.segments.results import segments_json, weak_json
from modelacc_gui.analyses.segments.weak import WeakSegment, searched_columns, weak_segments
from modelacc_gui.analyses.segments.weak_panel import WEAK
from modelacc_gui.errors import Unavailable
from modelacc_gui.metrics.catalogue import metric_named
from modelacc_gui.review.questions.asking import Asker
from modelacc_gui.review.questions.filtering import describe
from modelacc_gui.review.state.declaration import Change
from modelacc_gui.review.state.review import Review
from modelacc_gui.review.state.settings import SegmentSettings
from modelacc_gui.tasks.scoring import rule_of
from modelacc_gui.views.findings import SURE, Check, Finding, Severity, showing
from modelacc_gui.views.formatting import number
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
_MANY_TIMES_WORSE = 1.5
_LARGE_GAP = 0.1
"""In a rate."""
_MOST_LISTED = 2


def _is_large(segment: WeakSegment) -> bool:
    if segment.excuse:
        return False
    if metric_named(segment.metric).direction < 0:
        return segment.inside > _MANY_TIMES_WORSE * segment.outside
    is_many_times = 1 - segment.inside > _MANY_TIMES_WORSE * (1 - segment.outside)
    return is_many_times and segment.outside - segment.inside > _LARGE_GAP


def _weak_segments(ask: Asker, review: Review) -> Iterator[Finding]:
    if not searched_columns(ask, review.data):
        raise Unavailable("there is no column to search")
    for model in review.data.names:
        found = ask(weak_segments(rule_of(ask, review, model), review.settings.segments.smallest))
        for segment in list(filter(_is_large, found))[:_MOST_LISTED] or found[:1]:
            severity: Severity = "note"
            if _is_large(segment):
                severity = "problem" if segment.p < SURE else "caution"
            yield Finding(
                kind="weak-segment",
                severity=severity,
                title=f"{model} is weak where {describe(segment.conditions)}",
                evidence=f"{review.metric(segment.metric).label} is {number(segment.inside)} "
                "there, "
                f"against {number(segment.outside)} elsewhere. {segment.excuse}".strip(),
                model=model,
                button="Show the segment",
                action=showing("segments", model) | _looking_at(segment),
            )


def _looking_at(segment: WeakSegment) -> Change:
    first, second, *_ = [*(condition.column for condition in segment.conditions), None]
    change = SegmentSettings.by.to(first) | SegmentSettings.also_by.to(second)
    return change | SegmentSettings.metric.to(segment.metric)


def _has_columns(review: Review) -> bool:
    return bool(review.data.features or segment_columns_of(review))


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
    workspaces=lambda review: [_WORKSPACE] if _has_columns(review) else [],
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
