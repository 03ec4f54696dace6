"""The results as plain data: the JSON output and the Python API. Keys may be added, never moved."""

from collections.abc import Callable

from modelacc_gui.analyses.choose.results import simplest_result
from modelacc_gui.analyses.compare.results import comparisons_json, folds_json
from modelacc_gui.analyses.datasets.results import rank_result
from modelacc_gui.analyses.segments.breakdown import BINS, Segment, breakdown, segment_columns_of
from modelacc_gui.analyses.segments.results import segment_json, where_json
from modelacc_gui.analyses.segments.weak import weak_segments
from modelacc_gui.analyses.variance.results import bias_variance_result
from modelacc_gui.metrics.estimate import Estimate, estimate, undefined
from modelacc_gui.review.filtering import describe, restricted
from modelacc_gui.review.one_class import confusion_of, labels_only, threshold_of
from modelacc_gui.review.questions import Asker
from modelacc_gui.review.review import Review
from modelacc_gui.tasks.cautions import cautions
from modelacc_gui.tasks.scoring import (
    class_matrix,
    model_scores,
    per_class_scores,
    rule_of,
    rules_of,
)
from modelacc_gui.views.plain_data import Json, finished, plain_cells, plain_count, plain_figures


def _threshold(ask: Asker, review: Review, name: str) -> Estimate:
    if not review.subject(name).has_scores:
        return undefined(labels_only(name))
    return estimate(threshold_of(ask, review, name).value, "the threshold is infinite")


def _model(ask: Asker, review: Review, name: str) -> Json:
    data, settings, judged = review.data, review.settings, review.subject(name)
    result: Json = {"name": name}
    extra = {}
    if data.task == "binary":
        threshold, extra = (
            threshold_of(ask, review, name),
            {"threshold": _threshold(ask, review, name)},
        )
        result |= plain_cells(confusion_of(ask, review, name))
        goal = threshold.goal and str(threshold.goal)
        result |= {"threshold_source": threshold.why, "goal": goal, "goal_met": threshold.is_met}
    result |= plain_figures(model_scores(ask, review, name), extra)
    if data.task == "multiclass":
        result["confusion"] = [
            list(map(plain_count, row)) for row in ask(class_matrix(judged)).tolist()
        ]
        classes = ask(per_class_scores(judged, settings.beta, review.resampling))
        result["per_class"] = [
            {"class": label, "support": plain_count(confusion.positives), **plain_cells(confusion)}
            | plain_figures({key: scores[key] for key in ("precision", "recall", "f1", "fbeta")})
            for label, (confusion, scores) in zip(data.classes, classes, strict=True)
        ]
    rule = rule_of(ask, review, name)
    found = ask(weak_segments(rule, settings.smallest_segment)) if settings.find_weak else ()
    result["weak_segments"] = [
        {"where": where_json(s.conditions), "rows": plain_count(s.rows), "metric": s.metric}
        | {"inside": s.inside, "outside": s.outside, "adjusted_p": s.p}
        for s in found
    ]
    return result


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
        "filter": describe(review.settings.filters) or None,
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
