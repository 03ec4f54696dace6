"""The results as plain data: the JSON output and the Python API. Keys may be added, never moved."""

import math
from collections.abc import Callable
from dataclasses import asdict
from itertools import combinations
from typing import Any

import numpy as np

from modelacc_gui.data.rounds import RoundGroup
from modelacc_gui.errors import Unavailable
from modelacc_gui.figures.verdicts import verdict
from modelacc_gui.metrics.confusion import Confusion
from modelacc_gui.metrics.estimate import Estimate, Scores, estimate, undefined
from modelacc_gui.metrics.occam import Candidate
from modelacc_gui.review import binary, choosing, comparing, scoring
from modelacc_gui.review.asking import Asker
from modelacc_gui.review.cautions import cautions
from modelacc_gui.review.columns import describe, restricted, value_text
from modelacc_gui.review.glossary import main_metric
from modelacc_gui.review.review import Review
from modelacc_gui.review.segments import BINS, Segment, breakdown
from modelacc_gui.review.settings import Condition
from modelacc_gui.review.variance import error_split
from modelacc_gui.review.weak import weak_segments

SCHEMA = 1
Json = dict[str, Any]


def _plain(value: Any) -> Any:
    """Python's own types all the way down, with None for what JSON cannot hold."""
    if isinstance(value, dict):
        return {key: _plain(each) for key, each in value.items()}
    if isinstance(value, list | tuple | np.ndarray):
        return [_plain(each) for each in value]
    value = value.item() if isinstance(value, np.generic) else value
    return None if isinstance(value, float) and not math.isfinite(value) else value


def _count(value: float) -> float:
    return int(value) if float(value).is_integer() else value


def _values(scores: Scores) -> Json:
    reasons = {key: figure.reason for key, figure in scores.items() if figure.value is None}
    return {key: figure.value for key, figure in scores.items()} | {"undefined": reasons}


def _figures(scores: Scores, extra: Scores | None = None) -> Json:
    intervals = {key: figure.interval for key, figure in scores.items()}
    return _values((extra or {}) | scores) | {"intervals": intervals}


def _cells(confusion: Confusion) -> Json:
    return {key: _count(getattr(confusion, key)) for key in ("tp", "fp", "fn", "tn")}


def _where(conditions: tuple[Condition, ...]) -> Json:
    return {condition.column: value_text(condition) for condition in conditions}


def _threshold(ask: Asker, review: Review, name: str) -> Estimate:
    if not review.subject(name).has_scores:
        return undefined(binary.labels_only(name))
    return estimate(binary.threshold_of(ask, review, name).value, "the threshold is infinite")


def _model(ask: Asker, review: Review, name: str) -> Json:
    data, settings, subject = review.data, review.settings, review.subject(name)
    result: Json = {"name": name}
    extra = {}
    if data.task == "binary":
        threshold, extra = (
            binary.threshold_of(ask, review, name),
            {"threshold": _threshold(ask, review, name)},
        )
        result |= _cells(binary.confusion_of(ask, review, name))
        goal = threshold.goal and str(threshold.goal)
        result |= {"threshold_source": threshold.why, "goal": goal, "goal_met": threshold.is_met}
    result |= _figures(scoring.model_scores(ask, review, name), extra)
    if data.task == "multiclass":
        result["confusion"] = [
            list(map(_count, row)) for row in ask(scoring.class_matrix(subject)).tolist()
        ]
        classes = ask(scoring.per_class_scores(subject, settings.beta, review.resampling))
        result["per_class"] = [
            {"class": label, "support": _count(confusion.positives), **_cells(confusion)}
            | _figures({key: scores[key] for key in ("precision", "recall", "f1", "fbeta")})
            for label, (confusion, scores) in zip(data.classes, classes, strict=True)
        ]
    rule = scoring.rule_of(ask, review, name)
    found = ask(weak_segments(rule, settings.smallest_segment)) if settings.find_weak else ()
    result["weak_segments"] = [
        {"where": _where(s.conditions), "rows": _count(s.rows), "metric": s.metric}
        | {"inside": s.inside, "outside": s.outside, "adjusted_p": s.p}
        for s in found
    ]
    return result


def _comparisons(ask: Asker, review: Review) -> list[Json]:
    adjusted, results = ask(comparing.holm_adjusted(scoring.rules_of(ask, review))), []
    for a, b in combinations(review.data.names, 2):
        c, holm = comparing.compare(ask, review, a, b), adjusted[frozenset((a, b))]
        tests = {"delong_p": c.delong_p, "mcnemar_p": c.mcnemar_p}
        tests["delong_holm_p"] = Estimate(holm[0], reason=c.delong_p.reason)
        tests["mcnemar_holm_p"] = Estimate(holm[1], reason=c.mcnemar_p.reason)
        differences = {
            key: _values({"value": gap}) | {"interval": gap.interval}
            for key, gap in c.differences.items()
        }
        result: Json = {
            "a": a,
            "b": b,
            "verdict": verdict(review, c, holm),
            "differences": differences,
        }
        result |= _values(tests) | {"fixed": _count(c.fixed), "broken": _count(c.broken)}
        result["roc_dominance"] = c.dominance and c.dominance.verdict
        if c.dominance is None:
            result["undefined"]["roc_dominance"] = "the two models do not both have a ROC curve"
        results.append(result)
    return results


def _segment(segment: Segment) -> Json:
    models = [
        {"name": name}
        | (_cells(segment.confusions[name]) if segment.confusions else {})
        | _figures(scores)
        for name, scores in segment.scores.items()
    ]
    return {"where": _where(segment.conditions), "rows": _count(segment.rows), "models": models}


def segment_columns_of(review: Review) -> tuple[str, ...]:
    asked = (review.settings.segment_by, review.settings.segment_also_by)
    return tuple(
        name
        for name in dict.fromkeys(asked)
        if name is not None and name in review.data.table.columns
    )


def _folds(ask: Asker, review: Review) -> Json | None:
    metric = main_metric(review.data, review.settings.fold_metric)
    try:
        found = comparing.fold_values(ask, review, metric)
    except Unavailable:
        return None
    pairs = []
    for a, b in combinations(review.data.names, 2):
        test = found.test(a, b)
        pairs.append({"a": a, "b": b} | _figures({"difference": test.difference}, {"p": test.p}))
    return {
        "metric": metric,
        "names": [value_text(fold.conditions[0]) for fold in found.folds],
        "models": [{"name": n, "values": v, "mean": v.mean()} for n, v in found.values.items()],
        "pairs": pairs,
    }


def _finished(warnings: list[str] | tuple[str, ...], result: Json) -> Json:
    return dict(_plain({"schema": SCHEMA, **result, "warnings": warnings}))


def report_result(ask: Asker, review: Review) -> Json:
    data, columns = review.data, segment_columns_of(review)
    segments: tuple[Segment, ...] = ()
    if columns:
        segments = ask(breakdown(scoring.rules_of(ask, review), columns, BINS, review.resampling))
    used = len(restricted(ask, review.scope))
    result = {
        "task": data.task,
        "truth": data.roles.truth,
        "positive": review.positive if data.task == "binary" else None,
        "classes": data.classes,
        "rows": {"read": len(data.table), "used": used, "dropped": data.dropped},
        "filter": describe(review.settings.filters) or None,
        "models": [_model(ask, review, name) for name in data.names],
        "comparisons": _comparisons(ask, review) if len(data.names) > 1 else [],
        "segments": [_segment(s) for s in sorted(segments, key=lambda segment: -segment.rows)],
        "folds": _folds(ask, review) if data.roles.fold else None,
    }
    return _finished(cautions(ask, review), result)


def _candidate(candidate: Candidate) -> Json:
    result = {
        "complexity": _count(candidate.complexity),
        "mean": candidate.mean,
        "se": candidate.se,
    }
    return result | ({"name": candidate.name} if candidate.name else {})


def simplest_result(ask: Asker, review: Review) -> Json:
    if review.folds:
        razor, warnings = choosing.fold_razor(review.folds), review.folds.warnings
    else:
        razor, warnings = choosing.recommend(ask, review).razor, review.data.warnings
    result = {
        "best": _candidate(razor.best),
        "chosen": _candidate(razor.chosen),
        "limit": razor.limit,
    }
    return _finished(
        (*review.notices, *warnings),
        result | {"candidates": list(map(_candidate, razor.candidates))},
    )


def rank_result(ask: Asker, review: Review) -> Json:
    found = ask(choosing.ranked(choosing.dataset_scores(ask, review)))
    names, ranks = found.table.models, found.ranks
    standings = zip(names, ranks.mean_ranks, ranks.wins, strict=True)
    result = {
        "datasets": found.table.datasets,
        "higher_is_better": found.table.higher_is_better,
        "models": [
            {"name": name, "mean_rank": mean, "wins": wins} for name, mean, wins in standings
        ],
        "friedman": _values(ranks.friedman),
        "critical_difference": ranks.critical_difference,
        "pairs": [asdict(duel) | {"a": names[duel.a], "b": names[duel.b]} for duel in ranks.duels],
    }
    return _finished((*review.notices, *found.table.warnings), result)


def bias_variance_result(ask: Asker, review: Review) -> Json:
    split = error_split(ask, review)

    def level(group: RoundGroup) -> float | str | None:
        if group.complexity is not None:
            return _count(group.complexity)
        return group.name if split.rounds.roles.complexity else None

    results = [
        {"name": group.name, "complexity": level(group), "rounds": len(group.predicted)}
        | {"points": len(group.points), **_figures(result.terms)}
        for group, result in split.results.items()
    ]
    result = {
        "loss": split.rounds.roles.loss,
        "best_complexity": level(split.best),
        "results": results,
    }
    return _finished((*review.notices, *split.warnings), result)


def result_of(review: Review) -> Callable[[Asker, Review], Json]:
    """The result that fits what a saved review holds."""
    if review.predictions or not (review.tables or review.dataset_files):
        return report_result
    return (
        simplest_result if review.folds else bias_variance_result if review.rounds else rank_result
    )
