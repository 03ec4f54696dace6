"""The sentences that pages open with, and what is said of a threshold that nobody chose."""

import numpy as np

from modelacc_gui.review.questions.asking import Asker, question
from modelacc_gui.review.scores.thresholds import chosen_threshold, is_threshold_unchosen
from modelacc_gui.review.state.records import ThresholdChoice
from modelacc_gui.review.state.review import Review
from modelacc_gui.tasks.scoring import rule_of, task_for, task_on_show
from modelacc_gui.tasks.task import DecisionRule
from modelacc_gui.views.findings import Finding, showing
from modelacc_gui.views.formatting import rough, whole_percent
from modelacc_gui.wording import counted

WORST_SHARE = 0.05
"""Of a regression's rows, those that count as its largest errors."""


def lead_sentence(ask: Asker, review: Review) -> str:
    """How well the current model does at the task on show."""
    sentence = task_on_show(review).headline(ask, review, review.model)
    if is_threshold_unchosen(review):
        return f"{sentence.removesuffix('.')}, at a threshold that nobody has chosen."
    return sentence


@question("Counting the mistakes")
def _mistakes(ask: Asker, rule: DecisionRule) -> str:
    task = task_for(rule)
    errors = task.errors(ask, rule)
    name = rule.judged.name
    if task.traits.has_wrong_rows:
        wrong = np.count_nonzero(errors)
        return f"{name} is wrong on {wrong:,} of {counted(len(errors), 'row')}."
    if not errors.any():
        return f"{name} is exactly right on every row."
    count = max(1, round(WORST_SHARE * len(errors)))
    share = np.partition(errors, -count)[-count:].sum() / errors.sum()
    rows = f"{count:,} of the {counted(len(errors), 'row')}"
    return f"{whole_percent(share)} of the error of {name} is in {rows}."


def mistakes_sentence(ask: Asker, review: Review) -> str:
    """How many rows there are to look at. It counts the table's rows, whatever their weights."""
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
