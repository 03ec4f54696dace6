"""The split of the error, as JSON."""

from modelacc_gui.analyses.variance.error_split import error_split
from modelacc_gui.data.tables.rounds import RoundGroup
from modelacc_gui.review.questions.asking import Asker
from modelacc_gui.review.state.review import Review
from modelacc_gui.views.plain_data import Result, finished, plain_count, plain_figures


def bias_variance_result(ask: Asker, review: Review) -> Result:
    split = error_split(ask, review)

    def level(group: RoundGroup) -> float | str | None:
        if group.complexity is not None:
            return plain_count(group.complexity)
        return group.name if split.rounds.roles.complexity or len(split.results) > 1 else None

    results = [
        {"name": group.name, "complexity": level(group), "rounds": len(group.predicted)}
        | {"points": len(group.points), **plain_figures(result.terms)}
        for group, result in split.results.items()
    ]
    result = {
        "loss": split.rounds.roles.loss,
        "best_complexity": level(split.best),
        "results": results,
    }
    return finished((*review.notices, *split.warnings), result)
