"""What thresholds add to the window, the report and the findings."""

from collections.abc import Iterator

from modelacc_gui.analyses.lead import lead_sentence
from modelacc_gui.analyses.threshold.curve_panels import PR, ROC
from modelacc_gui.analyses.threshold.matrix import CONFUSION
from modelacc_gui.analyses.threshold.metrics_table import METRICS_TABLE, REPORTED_METRICS
from modelacc_gui.analyses.threshold.panels import THRESHOLD
from modelacc_gui.metrics.binary.assurance import ASSURABLE
from modelacc_gui.records import replace
from modelacc_gui.review.questions.asking import Asker
from modelacc_gui.review.scores.aims import aim_of
from modelacc_gui.review.scores.thresholds import chosen_threshold, confusion_of
from modelacc_gui.review.state.review import Review
from modelacc_gui.views.findings import Check, Finding, each_model, showing
from modelacc_gui.views.formatting import number
from modelacc_gui.views.topic import TASK_TAB, Chapter, Topic, Workspace

THRESHOLD_WORKSPACE = Workspace(
    key="threshold",
    title="Threshold",
    tab=TASK_TAB,
    lead=lead_sentence,
    rows="shown",
    left=(THRESHOLD,),
    bottom=(CONFUSION, METRICS_TABLE),
    right=(ROC, PR),
    left_share=0.26,
    bottom_share=0.48,
    right_share=0.24,
)


def _has_thresholds(review: Review) -> bool:
    return review.data.traits.has_threshold


def _workspaces(review: Review) -> list[Workspace]:
    if _has_thresholds(review):
        return [THRESHOLD_WORKSPACE]
    return [replace(THRESHOLD_WORKSPACE, title="One class")]


def _tuned_on_judged(ask: Asker, review: Review) -> Iterator[Finding]:
    thresholds = {model: chosen_threshold(ask, review, model) for model in review.data.names}
    tuned = {
        model: each for model, each in thresholds.items() if each.is_tuned and not each.is_assured
    }
    if not tuned or not review.is_tuned_on_judged:
        return
    assurable = [
        model for model, each in tuned.items() if each.goal and each.goal.kind in ASSURABLE
    ]
    evidence = "Figures at such a threshold are somewhat better than new rows will give."
    action = showing("threshold", next(iter(tuned)))
    if assurable and (goal := tuned[assurable[0]].goal):
        evidence = f"On new rows it will fail to {aim_of(goal)} about half of the time."
        action = review.with_choices(
            *(replace(review.choice_of(model), assured=True) for model in assurable)
        )
    yield Finding(
        kind="tuned-on-judged",
        severity="caution",
        title="The threshold was chosen on these same rows",
        evidence=evidence,
        model=next(iter(tuned)) if len(tuned) == 1 else None,
        button="Assure the goal" if assurable else "Show the threshold",
        action=action,
    )


def _flags_nobody(ask: Asker, review: Review, model: str) -> Finding | None:
    confusion = confusion_of(ask, review, model)
    if confusion.flagged or not confusion.positives:
        return None
    return Finding(
        kind="flags-nobody",
        severity="caution",
        title=f"{model} flags no row",
        evidence=f"Its accuracy of {number(confusion.tn / confusion.total)} is only that of having "
        "no model. Lower the threshold, or set a goal.",
        model=model,
        button="Show the threshold",
        action=showing("threshold", model),
    )


def _chapters(review: Review) -> list[Chapter]:
    if not _has_thresholds(review):
        return []
    return [
        Chapter("curves", "Curves", (ROC, PR), in_text=False),
        Chapter(
            "threshold", "At the threshold", (CONFUSION, REPORTED_METRICS), for_each_model=True
        ),
        Chapter("scores", "Scores by class", (THRESHOLD,), is_usual=False, for_each_model=True),
    ]


THRESHOLDS = Topic(
    needs=("has_classes",),
    workspaces=_workspaces,
    chapters=_chapters,
    checks=(
        Check("flag rate", each_model(_flags_nobody), order=55, applies=_has_thresholds),
        Check("tuning", _tuned_on_judged, order=85, applies=_has_thresholds),
    ),
)
