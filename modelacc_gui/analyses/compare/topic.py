"""What comparisons add to the window, the report, the findings and the JSON."""

from collections.abc import Iterator

from modelacc_gui.analyses.compare.dominance import DOMINANCE
from modelacc_gui.analyses.compare.fold_panel import FOLDS
from modelacc_gui.analyses.compare.panels import ALL_PAIRS, LEADERBOARD, PAIR, with_pair
from modelacc_gui.analyses.compare.results import compare_json
from modelacc_gui.analyses.compare.standings import deciding_standings
from modelacc_gui.review.questions.asking import Asker
from modelacc_gui.review.state.review import Review
from modelacc_gui.views.findings import Check, Finding, showing
from modelacc_gui.views.formatting import with_interval
from modelacc_gui.views.topic import Chapter, Topic, Workspace
from modelacc_gui.wording import and_list


def _workspace(review: Review) -> Workspace:
    data = review.data
    bottom = [LEADERBOARD]
    height = min(0.62, 0.36 + 0.03 * len(data.names))
    if len(data.names) > 2:
        bottom.append(ALL_PAIRS)
    if data.roles.fold:
        bottom.append(FOLDS)
        height = 0.62
    return Workspace(
        "compare",
        "Compare",
        left=(PAIR,),
        bottom=tuple(bottom),
        right=(DOMINANCE,) if data.traits.has_threshold else (),
        left_share=0.34,
        bottom_share=height,
        right_share=0.27,
        is_tabbed=True,
        is_ready=len(data.names) > 1 or bool(data.roles.fold),
    )


def _chapters(review: Review) -> list[Chapter]:
    data = review.data
    chapters = []
    if len(data.names) > 1:
        chapters.append(Chapter("compare", "Which model is better?", (PAIR, LEADERBOARD)))
    if len(data.names) > 2:
        chapters.append(Chapter("pairs", "All pairs", (ALL_PAIRS,), is_usual=len(data.names) <= 5))
    if len(data.names) > 1 and data.traits.has_threshold:
        chapters.append(Chapter("dominance", "Which curve leads?", (DOMINANCE,), is_usual=False))
    if data.roles.fold:
        chapters.append(Chapter("folds", "Folds", (FOLDS,)))
    return chapters


def _tie(ask: Asker, review: Review) -> Iterator[Finding]:
    found = deciding_standings(ask, review)
    if tied := found.tied_with_best:
        best = found.order[0]
        # In a loss, the one that leads has the lower figure.
        is_higher_better = review.metric(found.metric).direction > 0
        pair = (tied[0], best) if is_higher_better else (best, tied[0])
        yield Finding(
            kind="tied",
            severity="note",
            title=f"{review.metric(found.metric).label} cannot tell {best} from "
            f"{and_list(tied, 2)}",
            evidence=f"Its lead over {tied[0]} is "
            f"{with_interval(found.difference(*pair))}, which could be chance.",
            model=best,
            button="Compare them",
            action=showing("compare") | with_pair(tied[0], best),
        )


COMPARISONS = Topic(
    workspace=_workspace,
    chapters=_chapters,
    checks=(
        Check("choice of model", _tie, order=95, applies=lambda review: len(review.data.names) > 1),
    ),
    json=compare_json,
)
