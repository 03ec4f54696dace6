"""Where a model's threshold is, why it is there, and whether it meets its goal."""

import numpy as np
from msgspec import Struct, field

from modelacc_gui.metrics.arrays import Ints, dot, ratio
from modelacc_gui.metrics.binary.assurance import ASSURABLE, assure
from modelacc_gui.metrics.binary.confusion import OUTCOMES, Confusion, cells_of_rate, grouped_share
from modelacc_gui.metrics.binary.goals import OPTIMA, Goal, Solution, Stakes, starting_threshold
from modelacc_gui.metrics.sample import Sample
from modelacc_gui.metrics.uncertainty.influence import effective_size
from modelacc_gui.records import replace
from modelacc_gui.review.questions.asking import Asker, question
from modelacc_gui.review.questions.filtering import restricted
from modelacc_gui.review.scores.aims import aim_of
from modelacc_gui.review.scores.costs import cheapest
from modelacc_gui.review.scores.one_class import outcomes, ranked_scores
from modelacc_gui.review.state.models import Units
from modelacc_gui.review.state.review import ModelOnRows, Review
from modelacc_gui.wording import digits


@question("Solving the goal", quick=True)
def _solution(ask: Asker, judged: ModelOnRows, goal: Goal, stakes: Stakes) -> Solution:
    if goal.kind == "min-cost":
        return cheapest(ask, judged, stakes)
    return goal.solve(ask(ranked_scores(judged)), stakes)


@question("Choosing a threshold", quick=True)
def usual_threshold(ask: Asker, judged: ModelOnRows) -> tuple[float, str]:
    return starting_threshold(ask(ranked_scores(judged)))


def _usual_weight(sample: Sample, codes: Ints, cells: list[int]) -> float:
    """The importance of the row that holds a typical unit of these outcomes' weight."""
    rows = sample.take(np.flatnonzero(np.isin(codes, cells)))
    squares = dot(np.asarray(rows.weights), np.asarray(rows.importance))
    return float(np.nan_to_num(ratio(squares, rows.total)))


def _worth_by_weight(sample: Sample, codes: Ints, goal: Goal) -> float:
    """A high rate varies mostly with its few failures, so their weights count the most."""
    successes, trials = cells_of_rate(goal.kind)
    failures = [cell for cell in trials if cell not in successes]
    level = goal.level
    if goal.kind == "fpr":
        successes, failures = failures, successes
        level = 1 - level
    # Any row of a failure's class may be one, and these rows may hold none.
    same_class = [cell for cell in range(len(OUTCOMES)) if cell // 2 == failures[0] // 2]
    of_failure = max(_usual_weight(sample, codes, cells) for cells in (failures, same_class))
    blended = level * of_failure + (1 - level) * _usual_weight(sample, codes, successes)
    heaviest = max(blended, _usual_weight(sample, codes, trials))
    return 1 / heaviest if heaviest else 0.0


def trial_worth(ask: Asker, judged: ModelOnRows, goal: Goal, threshold: float) -> float:
    """How much of an independent trial one unit of weight is, for this goal's rate."""
    sample = restricted(ask, judged.scope).sample
    if sample.is_independent:
        return 1.0
    codes = outcomes(ask, judged, threshold)
    if sample.groups is None:
        return _worth_by_weight(sample, codes, goal)
    tables = [each.cells_by_group(codes, 4) for each in sample.groupings]
    worth = min(grouped_share(table, goal.kind).worth for table in tables)
    if sample.is_counted:
        return worth
    return min(worth, effective_size(sample.group_sizes) / sample.total)


@question("Assuring the goal")
def _assured(ask: Asker, judged: ModelOnRows, goal: Goal) -> Solution:
    plain = ask(_solution(judged, goal, Stakes()))
    return assure(goal, ask(ranked_scores(judged)), trial_worth(ask, judged, goal, plain.threshold))


class Threshold(Struct, frozen=True):
    value: float
    """In the units of the ranking."""
    why: str
    units: Units = field(default_factory=Units)
    goal: Goal | None = None
    is_assured: bool = False
    is_tuned: bool = False
    """Whether it was just now fitted to some of these rows."""
    shortfall: str = ""
    is_met: bool | None = None
    warning: str = ""

    @property
    def shown(self) -> float:
        return self.units.mirrored(self.value)


def chosen_threshold(ask: Asker, review: Review, model: str) -> Threshold:
    """A model's threshold, before it is judged. No filter moves it."""
    tuning = review.one_class(model).within(review.tuning_scope)
    if not tuning.has_scores:
        return Threshold(1.0, "the model's own labels")
    choice = review.choice_of(model)
    units = tuning.units
    if choice.goal is None:
        if choice.threshold is not None:
            return Threshold(float(choice.threshold), "set by hand", units)
        value, why = ask(usual_threshold(tuning))
        return Threshold(value, why, units, is_tuned=value not in (0, 0.5))
    goal = Goal.parse(choice.goal)
    if choice.threshold is not None:
        return Threshold(
            float(choice.threshold), f"kept from the earlier data, for {goal}", units, goal
        )
    is_assured = choice.assured and goal.kind in ASSURABLE
    solution = ask(_assured(tuning, goal) if is_assured else _solution(tuning, goal, review.stakes))
    why = f"chosen to {aim_of(goal)}"
    if is_assured and not solution.shortfall:
        why += " with 95% confidence"
    if split := review.data.split:
        why += f", on {split.title(review.tuned_parts)} rows"
    elif review.settings.scope.filters:
        why += ", on all rows"
    return Threshold(
        value=solution.threshold,
        why=why,
        units=units,
        goal=goal,
        is_assured=is_assured,
        is_tuned=True,
        shortfall=solution.shortfall,
    )


def threshold_of(ask: Asker, review: Review, model: str) -> Threshold:
    """A model's threshold, with whether its goal is met on the judged rows."""
    chosen = chosen_threshold(ask, review, model)
    goal = chosen.goal
    if goal is None or goal.kind in OPTIMA:
        return chosen
    confusion = ask(ranked_scores(review.one_class(model))).confusion_at(chosen.value)
    is_met = bool(goal.is_met(confusion))
    reached = goal.reached(confusion)
    figure = "unknown" if np.isnan(reached) else digits(reached, 4)
    if not chosen.is_tuned:
        now = f"{goal.kind} is now {figure}"
        why = (
            f"kept from the earlier data; {goal} is {'still' if is_met else 'no longer'} met: {now}"
        )
        warning = "" if is_met else f"The threshold no longer meets {goal}: {now}."
        return replace(chosen, why=why, is_met=is_met, warning=warning)
    warning = chosen.shortfall
    if not is_met and not warning:
        warning = f"On the judged rows the threshold misses {goal}: {goal.kind} is {figure}."
    is_unassured = chosen.is_assured and bool(chosen.shortfall)
    return replace(chosen, is_met=is_met and not is_unassured, warning=warning)


def confusion_of(ask: Asker, review: Review, model: str) -> Confusion:
    threshold = threshold_of(ask, review, model).value
    return ask(ranked_scores(review.one_class(model))).confusion_at(threshold)


def pinned_confusion(ask: Asker, review: Review) -> Confusion | None:
    """The pinned operating point, on the rows now in view."""
    pinned = review.settings.threshold.pinned
    if not pinned or pinned.cut.model not in review.data.names:
        return None
    if pinned.cut.positive != review.positive:
        return None
    model = review.model_named(pinned.cut.model, pinned.reading)
    judged = ModelOnRows(review.scope, model, review.positive)
    return ask(ranked_scores(judged)).confusion_at(float(pinned.cut.threshold or 0))


def review_start(ask: Asker, review: Review, model: str) -> float | None:
    """Where the review queue starts, in the units of the ranking. It ends at the threshold."""
    start = review.settings.decision.review_from.get(model)
    if start is None or not review.one_class(model).has_scores:
        return None
    threshold = chosen_threshold(ask, review, model)
    return min(threshold.units.mirrored(start), threshold.value)


def is_threshold_unchosen(review: Review) -> bool:
    """Whether the current model's yes-or-no figures rest on a threshold that nobody chose."""
    return review.data.traits.has_threshold and is_class_threshold_unchosen(review)


def is_class_threshold_unchosen(review: Review) -> bool:
    """The same for the positive class against the rest, in any task with classes."""
    if not review.one_class(review.model).has_scores:
        return False
    choice = review.choice_of(review.model)
    return choice.goal is None and choice.threshold is None
