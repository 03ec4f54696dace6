"""Comparisons of models, as JSON."""

from itertools import combinations

from modelacc_gui.analyses.compare.comparison import Comparison, compare_among
from modelacc_gui.analyses.compare.doubts import are_equivalent, best_interval, rows_needed
from modelacc_gui.analyses.compare.fold_tests import fold_metric, fold_values
from modelacc_gui.analyses.compare.standings import Standings, deciding_standings, second_opinion
from modelacc_gui.analyses.compare.swaps import swaps_json
from modelacc_gui.analyses.compare.verdicts import verdict_from
from modelacc_gui.errors import Unavailable
from modelacc_gui.metrics.compare import paired
from modelacc_gui.metrics.uncertainty.estimate import Estimate, Scores
from modelacc_gui.review.questions.asking import Asker
from modelacc_gui.review.questions.filtering import value_text
from modelacc_gui.review.state.review import Review
from modelacc_gui.tasks.scoring import baseline_of, rules_of
from modelacc_gui.views.plain_data import Json, plain_count, plain_figures, plain_values


def folds_json(ask: Asker, review: Review) -> Json | None:
    metric = fold_metric(review)
    try:
        found = fold_values(ask, review, metric)
    except Unavailable:
        return None
    pairs = []
    for a, b in combinations(review.data.names, 2):
        test = found.test(a, b)
        pairs.append(
            {"a": a, "b": b} | plain_figures({"difference": test.difference}, {"p": test.p})
        )
    return {
        "metric": metric,
        "names": [value_text(fold.conditions[0]) for fold in found.folds],
        "models": [{"name": n, "values": v, "mean": v.mean()} for n, v in found.values.items()],
        "pairs": pairs,
    }


def _with_holm(tests: list[Estimate], name: str) -> list[Scores]:
    adjusted = paired.holm([test.value for test in tests])
    return [
        {f"{name}_p": test, f"{name}_holm_p": Estimate(p, reason=test.reason)}
        for test, p in zip(tests, adjusted, strict=True)
    ]


def _comparison(
    ask: Asker,
    review: Review,
    found: Standings,
    second: Standings | None,
    c: Comparison,
    tests: Scores,
) -> Json:
    differences = dict(c.differences)
    if found.metric in differences and differences[found.metric].interval is None:
        differences[found.metric] = found.difference(c.a, c.b)
    result: Json = {
        "a": c.a,
        "b": c.b,
        "verdict": str(verdict_from(ask, review, found, second, (c.a, c.b))),
        "winner": found.winner(c.a, c.b),
        "equivalent": are_equivalent(ask, review, found, c.a, c.b),
        "rows_needed": rows_needed(ask, review, found, c.a, c.b),
        "adjusted_p": found.p_of(c.a, c.b),
        "differences": {
            key: plain_values({"value": gap}) | {"interval": gap.interval}
            for key, gap in differences.items()
        },
        **plain_values(tests),
        "fixed": plain_count(c.fixed),
        "broken": plain_count(c.broken),
        **swaps_json(ask, review, c.a, c.b),
        "roc_dominance": c.dominance and c.dominance.verdict,
    }
    if c.dominance is None:
        result["undefined"]["roc_dominance"] = "the two models do not both have a ROC curve"
    return result


def comparisons_json(ask: Asker, review: Review) -> list[Json]:
    rules = rules_of(ask, review)
    pairs = [compare_among(ask, review, rules, a, b) for a, b in combinations(rules, 2)]
    found = deciding_standings(ask, review)
    second = second_opinion(ask, review)
    delong = _with_holm([c.delong_p for c in pairs], "delong")
    mcnemar = _with_holm([c.mcnemar_p for c in pairs], "mcnemar")
    return [
        _comparison(ask, review, found, second, c, by_delong | by_mcnemar)
        for c, by_delong, by_mcnemar in zip(pairs, delong, mcnemar, strict=True)
    ]


def compare_json(ask: Asker, review: Review) -> Json:
    found = deciding_standings(ask, review)
    return {
        "best": {
            "model": found.order[0],
            "metric": found.metric,
            "interval": best_interval(ask, review, found),
            "tied_with": found.tied_with_best,
        },
        "baseline": plain_values(baseline_of(ask, review)),
        "comparisons": comparisons_json(ask, review),
        "folds": folds_json(ask, review),
    }
