"""Which rule the razor follows, and how its choice is told."""

from modelacc_gui.errors import Remedy, Unavailable
from modelacc_gui.metrics.arrays import Floats
from modelacc_gui.review.state.review import Review
from modelacc_gui.review.state.settings import ChooseSettings, RazorRule
from modelacc_gui.views.panel import Choice

RULES = (
    "The one-standard-error rule takes the simplest candidate whose mean is within the best one's "
    "standard error of the best. The paired rule also passes over any that loses to the best, fold "
    "by fold, by a gap that is sure and not small."
)


def rule_in_force(review: Review, has_folds: bool) -> RazorRule:
    chosen = review.settings.choose
    can_pair = has_folds and chosen.margin is None
    if chosen.rule == "paired" and not can_pair:
        cause = "does not go with a margin" if has_folds else "needs the score of each fold"
        remedy = Remedy("Use {rule=one-se}.", "Use the Usual Rule", ChooseSettings.rule.to(None))
        raise Unavailable(f"The paired rule {cause}.", remedy)
    return chosen.rule or ("paired" if can_pair else "one-se")


def rule_choice(rule: RazorRule) -> Choice:
    """The paired rule is the default, and stays unset so that it gives way where it must."""
    return Choice(
        "Rule",
        lambda picked: ChooseSettings.rule.to(None if picked == "paired" else picked),
        rule,
        (("paired", "fold by fold"), ("one-se", "one standard error")),
    )


def folds_lost(by_fold: Floats, place: int, best: int, sign: int) -> str:
    lost = int((sign * (by_fold[best] - by_fold[place]) > 0).sum())
    folds = by_fold.shape[1]
    return f"all {folds} folds" if lost == folds else f"{lost} of {folds} folds"


def pairing_sentence(rule: RazorRule, textbook: str, lost: str) -> str:
    """Say that the textbook's choice is worse than the best."""
    if rule == "paired":
        return f"The textbook's rule would take {textbook}, which loses to the best on {lost}."
    return f"But it loses to the best on {lost}, so it is not equally good."
