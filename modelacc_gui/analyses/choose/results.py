"""The razor's choice, as JSON."""

from collections.abc import Callable
from functools import partial

from modelacc_gui.analyses.choose.profile import edges
from modelacc_gui.analyses.choose.razor import recommend
from modelacc_gui.analyses.choose.search import search_cautions, search_of
from modelacc_gui.data.tables.folds import FoldScores
from modelacc_gui.errors import Caution
from modelacc_gui.metrics.compare.occam import Candidate
from modelacc_gui.review.questions.asking import Asker
from modelacc_gui.review.state.review import Review
from modelacc_gui.views.plain_data import Json, Result, finished, plain_count


def _of_model(candidate: Candidate) -> Json:
    return {
        "complexity": plain_count(candidate.complexity),
        "mean": candidate.mean,
        "se": candidate.se,
        "name": candidate.name,
        "parameters": {},
        "train_mean": None,
    }


def _of_search(folds: FoldScores, candidate: Candidate) -> Json:
    place = candidate.place
    lone = folds.tuned[0].numbers if len(folds.tuned) == 1 else None
    result = {
        "complexity": None if lone is None else plain_count(lone[place]),
        "mean": candidate.mean,
        "se": candidate.se,
        "parameters": {each.name: each.values[place] for each in folds.parameters},
        "train_mean": folds.train_mean[place],
    }
    return result | {"name": candidate.name} if candidate.name else result


def simplest_result(ask: Asker, review: Review) -> Result:
    described: Callable[[Candidate], Json] = _of_model
    warnings: list[str | Caution] = [*review.notices]
    result: Json = {}
    if review.folds:
        search = search_of(ask, review)
        razor = search.razor
        described = partial(_of_search, review.folds)
        warnings += [*review.folds.warnings, *search_cautions(search, review)]
        result["simpler"] = {each.name: search.simpler[each.column] for each in review.folds.tuned}
        result["at_edge"] = {each.name: end for each, end in edges(search).items()}
        result |= {"rule": search.rule, "chosen_is_worse": search.chosen_is_worse}
    else:
        found = recommend(ask, review)
        razor = found.razor
        result |= {"rule": found.rule, "chosen_is_worse": found.chosen_is_worse}
        warnings += review.data.warnings
    result |= {
        "best": described(razor.best),
        "chosen": described(razor.chosen),
        "limit": razor.limit,
        "candidates": list(map(described, razor.candidates)),
    }
    return finished(warnings, result)
