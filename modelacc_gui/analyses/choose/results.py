"""The razor's choice, as JSON."""

from modelacc_gui.analyses.choose.razor import fold_razor, recommend
from modelacc_gui.metrics.occam import Candidate
from modelacc_gui.review.questions import Asker
from modelacc_gui.review.review import Review
from modelacc_gui.views.plain_data import Json, finished, plain_count


def _candidate(candidate: Candidate) -> Json:
    result = {
        "complexity": plain_count(candidate.complexity),
        "mean": candidate.mean,
        "se": candidate.se,
    }
    return result | ({"name": candidate.name} if candidate.name else {})


def simplest_result(ask: Asker, review: Review) -> Json:
    if review.folds:
        razor, warnings = fold_razor(review.folds), review.folds.warnings
    else:
        razor, warnings = recommend(ask, review).razor, review.data.warnings
    result = {
        "best": _candidate(razor.best),
        "chosen": _candidate(razor.chosen),
        "limit": razor.limit,
    }
    return finished(
        (*review.notices, *warnings),
        result | {"candidates": list(map(_candidate, razor.candidates))},
    )
