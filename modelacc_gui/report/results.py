"""The results as plain data: the JSON output and the Python API. Keys may be added, never moved."""

from collections.abc import Callable

from modelacc_gui.analyses.choose.results import simplest_result
from modelacc_gui.analyses.compare.results import comparisons_json, folds_json
from modelacc_gui.analyses.datasets.results import rank_result
from modelacc_gui.analyses.segments.breakdown import BINS, Segment, breakdown, segment_columns_of
from modelacc_gui.analyses.segments.results import segment_json, where_json
from modelacc_gui.analyses.segments.weak import weak_segments
from modelacc_gui.analyses.variance.results import bias_variance_result
from modelacc_gui.review.filtering import describe, restricted
from modelacc_gui.review.questions import Asker
from modelacc_gui.review.review import Review
from modelacc_gui.tasks.scoring import cautions, model_scores, rule_of, rules_of, task_of
from modelacc_gui.views.plain_data import Json, finished, plain_count, plain_figures


def _model(ask: Asker, review: Review, name: str) -> Json:
    settings = review.settings
    own = task_of(review.data).model_json(ask, review, name)
    figures = plain_figures(model_scores(ask, review, name))
    figures["undefined"] |= own.pop("undefined", {})
    rule = rule_of(ask, review, name)
    found = (
        ask(weak_segments(rule, settings.segments.smallest)) if settings.segments.find_weak else ()
    )
    weak = [
        {"where": where_json(s.conditions), "rows": plain_count(s.rows), "metric": s.metric}
        | {"inside": s.inside, "outside": s.outside, "adjusted_p": s.p}
        for s in found
    ]
    return {"name": name, **own, **figures, "weak_segments": weak}


def report_result(ask: Asker, review: Review) -> Json:
    data, columns = review.data, segment_columns_of(review)
    segments: tuple[Segment, ...] = ()
    if columns:
        segments = ask(breakdown(rules_of(ask, review), columns, BINS, review.resampling))
    used = len(restricted(ask, review.scope))
    result = {
        "task": data.task,
        "truth": data.roles.truth,
        "positive": review.positive if data.task == "binary" else None,
        "classes": data.classes,
        "rows": {"read": len(data.table), "used": used, "dropped": data.dropped},
        "filter": describe(review.settings.scope.filters) or None,
        "models": [_model(ask, review, name) for name in data.names],
        "comparisons": comparisons_json(ask, review) if len(data.names) > 1 else [],
        "segments": [segment_json(s) for s in sorted(segments, key=lambda segment: -segment.rows)],
        "folds": folds_json(ask, review) if data.roles.fold else None,
    }
    return finished(cautions(ask, review), result)


def result_of(review: Review) -> Callable[[Asker, Review], Json]:
    """The result that fits what a saved review holds."""
    if review.predictions or not (review.tables or review.dataset_files):
        return report_result
    return (
        simplest_result if review.folds else bias_variance_result if review.rounds else rank_result
    )
