"""A goal in plain words."""

from modelacc_gui.metrics.binary.goals import Goal
from modelacc_gui.wording import counted, digits

_AIMS = {
    "recall": "find at least {share} of the positives",
    "precision": "be right on at least {share} of the rows that it flags",
    "fpr": "flag at most {share} of the negatives",
    "flagged": "flag at most {rows}",
    "flag_rate": "flag at most {share} of the rows",
    "max-fbeta": "balance misses against false alarms (the best F-beta)",
    "max-accuracy": "be right on the most rows",
    "youden": "tell the two classes apart best (Youden's index)",
    "min-cost": "cost the least",
}


def aim_of(goal: Goal) -> str:
    """What a threshold with this goal is chosen to do."""
    return _AIMS[goal.kind].format(
        share=f"{digits(100 * goal.level)}%", rows=counted(goal.level // 1, "row")
    )
