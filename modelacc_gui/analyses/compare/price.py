"""What the better model gives up at its threshold."""

from modelacc_gui.metrics.compare import paired
from modelacc_gui.metrics.uncertainty.estimate import ALPHA
from modelacc_gui.metrics.uncertainty.influence import standard_error_of
from modelacc_gui.review.questions.asking import Asker, question
from modelacc_gui.review.questions.filtering import restricted
from modelacc_gui.review.scores.thresholds import confusion_of
from modelacc_gui.review.state.review import Review
from modelacc_gui.tasks.scoring import plain_scores, rule_of, task_for
from modelacc_gui.tasks.task import DecisionRule
from modelacc_gui.views.formatting import amount, class_rows, percent


@question("Weighing what the better model gives up")
def _is_surely_worse(ask: Asker, own: DecisionRule, other: DecisionRule, metric: str) -> bool:
    mine, theirs = (ask(plain_scores(rule))[metric].value for rule in (own, other))
    if mine is None or theirs is None or mine >= theirs:
        return False
    before, after = (task_for(rule).influence(ask, rule, metric) for rule in (own, other))
    assert before is not None and after is not None
    sample = restricted(ask, own.judged.scope).sample.before_censoring
    spread = standard_error_of(after - before, sample)
    p = paired.spread_test(theirs - mine, spread).p.value
    return p is None or p < ALPHA


def price_of(ask: Asker, review: Review, better: str, other: str) -> str:
    """A clause to follow "but", if it is surely worse on recall or on precision."""
    if not review.data.traits.has_threshold:
        return ""
    rules = [rule_of(ask, review, name) for name in (better, other)]
    mine, theirs = (confusion_of(ask, review, name) for name in (better, other))
    if ask(_is_surely_worse(rules[0], rules[1], "recall")):
        return (
            f"it misses {amount(mine.fn)} {class_rows(review.data, review.positive)}, "
            f"where '{other}' misses {amount(theirs.fn)}"
        )
    if ask(_is_surely_worse(rules[0], rules[1], "precision")):
        return (
            f"{percent(mine.fp / mine.flagged)} of its flags are false alarms, against "
            f"{percent(theirs.fp / theirs.flagged)} for '{other}'"
        )
    return ""
