"""Comparisons of models, as JSON."""

from itertools import combinations

from modelacc_gui.analyses.compare.comparison import compare, holm_adjusted
from modelacc_gui.analyses.compare.fold_tests import fold_values
from modelacc_gui.analyses.compare.verdicts import verdict
from modelacc_gui.errors import Unavailable
from modelacc_gui.metrics.estimate import Estimate
from modelacc_gui.review.filtering import value_text
from modelacc_gui.review.questions import Asker
from modelacc_gui.review.review import Review
from modelacc_gui.tasks.scoring import main_metric, rules_of
from modelacc_gui.views.plain_data import Json, plain_count, plain_figures, plain_values


def comparisons_json(ask: Asker, review: Review) -> list[Json]:
    adjusted, results = ask(holm_adjusted(rules_of(ask, review))), []
    for a, b in combinations(review.data.names, 2):
        c, holm = compare(ask, review, a, b), adjusted[frozenset((a, b))]
        tests = {"delong_p": c.delong_p, "mcnemar_p": c.mcnemar_p}
        tests["delong_holm_p"] = Estimate(holm[0], reason=c.delong_p.reason)
        tests["mcnemar_holm_p"] = Estimate(holm[1], reason=c.mcnemar_p.reason)
        differences = {
            key: plain_values({"value": gap}) | {"interval": gap.interval}
            for key, gap in c.differences.items()
        }
        result: Json = {
            "a": a,
            "b": b,
            "verdict": verdict(review, c, holm),
            "differences": differences,
        }
        result |= plain_values(tests) | {
            "fixed": plain_count(c.fixed),
            "broken": plain_count(c.broken),
        }
        result["roc_dominance"] = c.dominance and c.dominance.verdict
        if c.dominance is None:
            result["undefined"]["roc_dominance"] = "the two models do not both have a ROC curve"
        results.append(result)
    return results


def folds_json(ask: Asker, review: Review) -> Json | None:
    metric = main_metric(review.data, review.settings.compare.fold_metric)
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
