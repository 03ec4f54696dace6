"""Segments, as JSON."""

from modelacc_gui.analyses.segments.breakdown import BINS, Segment, breakdown, segment_columns_of
from modelacc_gui.analyses.segments.weak import WeakSegment, weak_segments
from modelacc_gui.review.questions.asking import Asker
from modelacc_gui.review.questions.filtering import value_text
from modelacc_gui.review.state.records import Condition
from modelacc_gui.review.state.review import Review
from modelacc_gui.tasks.scoring import rule_of, rules_of
from modelacc_gui.views.plain_data import Json, plain_cells, plain_count, plain_figures


def where_json(conditions: tuple[Condition, ...]) -> Json:
    return {condition.column: value_text(condition) for condition in conditions}


def models_json(segment: Segment) -> list[Json]:
    models = []
    for name, scores in segment.scores.items():
        cells = plain_cells(segment.confusions[name]) if segment.confusions else {}
        models.append({"name": name, **cells, **plain_figures(scores)})
    return models


def segment_json(segment: Segment) -> Json:
    return {
        "where": where_json(segment.conditions),
        "rows": plain_count(segment.rows),
        "models": models_json(segment),
    }


def segments_json(ask: Asker, review: Review) -> Json:
    segments: tuple[Segment, ...] = ()
    if columns := segment_columns_of(review):
        segments = ask(breakdown(rules_of(ask, review), columns, BINS, review.resampling))
    return {
        "segments": [segment_json(each) for each in sorted(segments, key=lambda each: -each.rows)]
    }


def weak_json(ask: Asker, review: Review, model: str) -> Json:
    found: tuple[WeakSegment, ...] = ()
    if review.settings.segments.find_weak:
        found = ask(weak_segments(rule_of(ask, review, model), review.settings.segments.smallest))
    weak = [
        {
            "where": where_json(segment.conditions),
            "rows": plain_count(segment.rows),
            "metric": segment.metric,
            "inside": segment.inside,
            "outside": segment.outside,
            "adjusted_p": segment.p,
            "is_fault": segment.is_fault,
            "excuse": segment.excuse or None,
        }
        for segment in found
    ]
    return {"weak_segments": weak}
