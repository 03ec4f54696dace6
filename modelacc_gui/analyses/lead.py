"""The sentences that pages open with, and what is said of a threshold that nobody chose."""

import numpy as np

from modelacc_gui.data.roles import UNNAMED_MODEL
from modelacc_gui.metrics.arrays import Ints
from modelacc_gui.metrics.sample import Sample
from modelacc_gui.review.questions.asking import Asker, question
from modelacc_gui.review.questions.filtering import restricted
from modelacc_gui.review.scores.thresholds import (
    chosen_threshold,
    is_class_threshold_unchosen,
    is_threshold_unchosen,
)
from modelacc_gui.review.state.records import ThresholdChoice
from modelacc_gui.review.state.review import Review
from modelacc_gui.tasks.scoring import rule_of, task_for, task_on_show
from modelacc_gui.tasks.task import DecisionRule, Task
from modelacc_gui.views.findings import Finding, showing
from modelacc_gui.views.formatting import amount, rough, whole_percent
from modelacc_gui.wording import counted

WORST_SHARE = 0.05
"""Of a regression's rows, those that count as its largest errors."""


def is_shown_threshold_unchosen(review: Review) -> bool:
    """It includes one class's threshold, on the page that sets that class against the rest."""
    if review.settings.view.workspace == "threshold" and review.data.traits.has_classes:
        return is_class_threshold_unchosen(review)
    return is_threshold_unchosen(review)


def headline(ask: Asker, review: Review, task: Task) -> str:
    sentence = task.headline(ask, review, review.model)
    is_unnamed = review.model == UNNAMED_MODEL and sentence.startswith(f"{UNNAMED_MODEL} ")
    return f"The {sentence}" if is_unnamed else sentence


def lead_sentence(ask: Asker, review: Review) -> str:
    """How well the current model does at the task on show."""
    sentence = headline(ask, review, task_on_show(review))
    if is_shown_threshold_unchosen(review):
        return f"{sentence.removesuffix('.')}, at a threshold that nobody has chosen."
    return sentence


def _rows_of(sample: Sample, places: Ints) -> str:
    """Some of the table's rows, and what they amount to where rows are weighed or counted."""
    rows = f"{len(places):,} of {counted(sample.size, 'row')}"
    if sample.weights is None:
        return rows
    held = float(sample.weights[places].sum())
    if sample.is_counted:
        return f"{rows}, which stand for {amount(held)} of {counted(sample.total, 'case')}"
    return f"{rows}, which hold {whole_percent(held / sample.total)} of the weight"


@question("Counting the mistakes")
def _mistakes(ask: Asker, rule: DecisionRule) -> str:
    task = task_for(rule)
    errors = task.errors(ask, rule)
    sample = restricted(ask, rule.judged.scope).sample
    name = rule.judged.name
    if task.traits.has_grades:
        unit = task.traits.unit
        at_worst = np.count_nonzero(errors == errors.max())
        if at_worst == len(errors):
            return f"{name} does equally well on every {unit}."
        return f"{name} has its worst grade on {at_worst:,} of {counted(len(errors), unit)}."
    if task.traits.has_follow_up:  # Its weights only stand in for the rows that left early.
        wrong = np.count_nonzero(errors)
        return f"{name} is known to be wrong on {wrong:,} of {counted(len(errors), 'row')}."
    if task.traits.has_wrong_rows:
        return f"{name} is wrong on {_rows_of(sample, np.flatnonzero(errors))}."
    weighed = errors if sample.weights is None else errors * sample.weights
    if not weighed.any():
        return f"{name} is exactly right on every row."
    count = max(1, round(WORST_SHARE * len(errors)))
    worst = np.argpartition(errors, -count)[-count:]
    share = weighed[worst].sum() / weighed.sum()
    return f"{whole_percent(share)} of the error of {name} is in {_rows_of(sample, worst)}."


def mistakes_sentence(ask: Asker, review: Review) -> str:
    """How many of the table's rows there are to look at, and how much they count for."""
    return ask(_mistakes(rule_of(ask, review, review.model)))


def unchosen_threshold(ask: Asker, review: Review) -> tuple[Finding, ...]:
    """A note that offers a goal, unless the threshold has been decided."""
    if not is_threshold_unchosen(review):
        return ()
    threshold = chosen_threshold(ask, review, review.model)
    balanced = ThresholdChoice(review.model, review.positive, goal="max-fbeta")
    note = Finding(
        kind="unchosen-threshold",
        severity="note",
        title="Nobody has chosen the threshold",
        evidence=f"{rough(threshold.shown)} is only a starting point, and how many rows are "
        "found depends on it. Give it a goal, or drag it.",
        model=review.model,
        button="Balance misses and false alarms",
        action=review.with_choices(balanced) | showing("threshold"),
    )
    return (note,)
