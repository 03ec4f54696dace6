"""What comparisons add to the window, the report, the findings and the JSON."""

from collections.abc import Iterator

from modelacc_gui.analyses.compare.dominance import DOMINANCE
from modelacc_gui.analyses.compare.fold_panel import FOLDS
from modelacc_gui.analyses.compare.panels import ALL_PAIRS, LEADERBOARD, PAIR, with_pair
from modelacc_gui.analyses.compare.results import compare_json
from modelacc_gui.analyses.compare.standings import deciding_standings
from modelacc_gui.analyses.compare.swaps import SWAPS
from modelacc_gui.review.questions.asking import Asker
from modelacc_gui.review.state.review import Review
from modelacc_gui.views.findings import Check, Finding, showing
from modelacc_gui.views.formatting import with_interval
from modelacc_gui.views.topic import COMPARE_TAB, Chapter, Stack, Topic, Workspace
from modelacc_gui.wording import and_list

_CURVES = Workspace(
    key="dominance", title="Curves", tab=COMPARE_TAB, left=(DOMINANCE,), left_share=0.55
)
_SWAPS = Workspace(
    key="swaps", title="Swapped rows", tab=COMPARE_TAB, left=(SWAPS,), left_share=0.45
)
_FOLDS = Workspace(key="folds", title="By fold", tab=COMPARE_TAB, left=(FOLDS,), left_share=0.55)


def _workspaces(review: Review) -> list[Workspace]:
    data = review.data
    pages = []
    if len(data.names) > 1:
        standings: Stack = (LEADERBOARD,)
        if len(data.names) > 2:
            standings += (ALL_PAIRS,)
        differences = Workspace(
            key="compare",
            title="Differences",
            tab=COMPARE_TAB,
            left=(PAIR,),
            right=standings,
            left_share=0.36,
            right_share=0.44,
        )
        pages.append(differences)
        if data.traits.has_threshold and any(model.has_scores for model in data.models):
            pages.append(_CURVES)
        if data.traits.has_threshold:
            pages.append(_SWAPS)
    if data.roles.fold:
        pages.append(_FOLDS)
    return pages


def _chapters(review: Review) -> list[Chapter]:
    data = review.data
    chapters = []
    if len(data.names) > 1:
        chapters.append(Chapter("compare", "Which model is better?", (PAIR, LEADERBOARD)))
    if len(data.names) > 2:
        chapters.append(Chapter("pairs", "All pairs", (ALL_PAIRS,), is_usual=len(data.names) <= 5))
    if len(data.names) > 1 and data.traits.has_threshold:
        chapters.append(Chapter("dominance", "Which curve leads?", (DOMINANCE,), is_usual=False))
        chapters.append(Chapter("swaps", "Swapped rows", (SWAPS,), is_usual=len(data.names) == 2))
    if data.roles.fold:
        chapters.append(Chapter("folds", "Folds", (FOLDS,)))
    return chapters


def _tie(ask: Asker, review: Review) -> Iterator[Finding]:
    found = deciding_standings(ask, review)
    if not (tied := found.tied_with_best):
        return
    best = found.order[0]
    about = review.metric(found.metric)
    # In a loss, the one that leads has the lower figure.
    lead = (
        found.difference(tied[0], best) if about.direction > 0 else found.difference(best, tied[0])
    )
    evidence = f"Its lead over {tied[0]} is {with_interval(lead)}, which could be chance."
    if lead.caveat or lead.value is None:
        evidence = (
            f"They cannot be tested, because {lead.caveat or lead.reason}. Decide by another "
            "metric."
        )
    yield Finding(
        kind="tied",
        severity="note",
        title=f"{about.label} cannot tell {best} from {and_list(tied, 2)}",
        evidence=evidence,
        model=best,
        button="Compare them",
        action=showing("compare") | with_pair(tied[0], best),
    )


COMPARISONS = Topic(
    workspaces=_workspaces,
    chapters=_chapters,
    checks=(
        Check("choice of model", _tie, order=95, applies=lambda review: len(review.data.names) > 1),
    ),
    json=compare_json,
)
