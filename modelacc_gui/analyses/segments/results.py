"""Segments, as JSON."""

from modelacc_gui.analyses.segments.breakdown import Segment
from modelacc_gui.review.filtering import value_text
from modelacc_gui.review.records import Condition
from modelacc_gui.views.plain_data import Json, plain_cells, plain_count, plain_figures


def where_json(conditions: tuple[Condition, ...]) -> Json:
    return {condition.column: value_text(condition) for condition in conditions}


def segment_json(segment: Segment) -> Json:
    models = [
        {"name": name}
        | (plain_cells(segment.confusions[name]) if segment.confusions else {})
        | plain_figures(scores)
        for name, scores in segment.scores.items()
    ]
    return {
        "where": where_json(segment.conditions),
        "rows": plain_count(segment.rows),
        "models": models,
    }
