"""What bias and variance add to the window and the report."""

from modelacc_gui.analyses.variance.error_split import error_split
from modelacc_gui.analyses.variance.panels import ERROR_TERMS, TERM_CURVES
from modelacc_gui.data.kinds import ROUNDS
from modelacc_gui.data.tables.rounds import RoundGroup
from modelacc_gui.review.questions.asking import Asker
from modelacc_gui.review.state.review import Review
from modelacc_gui.views.plain_data import Result, finished, plain_count, plain_figures
from modelacc_gui.views.topic import FIT_TAB, Chapter, Topic, Workspace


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


_WORKSPACE = Workspace(
    key="bias-variance",
    title="Bias and variance",
    tab=FIT_TAB,
    left=(ERROR_TERMS,),
    right=(TERM_CURVES,),
    left_share=0.42,
    right_share=0.4,
    is_general=True,
)

VARIANCE = Topic(
    results={ROUNDS: bias_variance_result},
    workspaces=lambda review: [_WORKSPACE] if review.rounds else [],
    chapters=lambda review: (
        [Chapter("variance", "Bias and variance", (ERROR_TERMS, TERM_CURVES))]
        if review.rounds
        else []
    ),
    needs_predictions=False,
)
