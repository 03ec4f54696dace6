"""The list of tasks, and every figure of a model whatever its task."""

from collections.abc import Iterable

from modelacc_gui.data.roles import TaskName
from modelacc_gui.data.tables.predictions import Predictions
from modelacc_gui.errors import Caution, as_cautions
from modelacc_gui.metrics import bootstrap
from modelacc_gui.metrics.bootstrap import Draws
from modelacc_gui.metrics.estimate import Scores
from modelacc_gui.review.filtering import restricted
from modelacc_gui.review.glossary import METRICS
from modelacc_gui.review.questions import Asker, question
from modelacc_gui.review.review import ModelOnRows, Resampling, Review
from modelacc_gui.tasks.binary import BINARY
from modelacc_gui.tasks.multiclass import Multiclass
from modelacc_gui.tasks.regression import Regression
from modelacc_gui.tasks.task import DecisionRule, Task

TASKS: dict[TaskName, Task] = {
    "binary": BINARY,
    "multiclass": Multiclass(),
    "regression": Regression(),
}
_BY_CLASS = ("threshold", "calibration")
"""The workspaces that set one class against the rest."""


def task_of(data: Predictions) -> Task:
    return TASKS[data.task]


def task_for(rule: DecisionRule) -> Task:
    """One class against the rest is a binary task, whatever the data's own."""
    return task_of(rule.judged.scope.data) if rule.judged.positive is None else BINARY


def is_one_class(review: Review) -> bool:
    """Whether the view on show sets the positive class against the rest."""
    if task_of(review.data).has_thresholds:
        return True
    return bool(review.data.classes) and review.settings.view.workspace in _BY_CLASS


def judged_model(review: Review, model: str) -> ModelOnRows:
    return task_of(review.data).judged(review, model)


def metrics_for(data: Predictions) -> list[str]:
    return task_of(data).metrics_for(data)


def main_metric(data: Predictions, chosen: str | None = None) -> str:
    """The chosen metric if it applies, and otherwise the task's usual one."""
    if chosen is not None and chosen in metrics_for(data):
        return chosen
    return task_of(data).deciding_metrics(data)[0]


def directed_metric(data: Predictions, chosen: str | None) -> str:
    """A metric in which one direction is better."""
    return main_metric(data, chosen if chosen in METRICS and METRICS[chosen].direction else None)


def rule_of(ask: Asker, review: Review, model: str, one_class: bool = False) -> DecisionRule:
    task = BINARY if one_class else task_of(review.data)
    return task.rule(ask, review, model)


def rules_of(ask: Asker, review: Review, one_class: bool = False) -> tuple[DecisionRule, ...]:
    return tuple(rule_of(ask, review, model, one_class) for model in review.data.names)


@question("Bootstrapping")
def _row_draws(
    ask: Asker, rules: tuple[DecisionRule, ...], resampling: Resampling
) -> dict[str, Draws]:
    sample = restricted(ask, rules[0].judged.scope).sample
    scorers = [task_for(rule).scorer(ask, rule) for rule in rules]
    draws = bootstrap.bootstrap(scorers, sample, resampling.rounds, resampling.seed, ask.progress)
    return {rule.judged.model: each for rule, each in zip(rules, draws, strict=True)}


def row_draws(
    ask: Asker, rules: Iterable[DecisionRule], resampling: Resampling
) -> dict[str, Draws]:
    """Paired draws of the figures that need no threshold, so that a drag never repeats them."""
    if not resampling.rounds:
        return {}
    plain = tuple(task_for(rule).resampled(rule) for rule in rules)
    return ask.if_ready(_row_draws(plain, resampling)) or {}


def model_scores(ask: Asker, review: Review, model: str, one_class: bool = False) -> Scores:
    rule = rule_of(ask, review, model, one_class)
    draws: Draws = {}
    if review.resampling.rounds:
        draws = row_draws(ask, rules_of(ask, review, one_class), review.resampling).get(model, {})
    return task_for(rule).scores(ask, rule, review.resampling, draws)


def cautions(ask: Asker, review: Review) -> tuple[Caution, ...]:
    """What a reader should know before trusting the figures of the open predictions."""
    found: list[str | Caution] = [*review.notices, *review.data.warnings]
    for model in review.data.names:
        found += task_of(review.data).cautions(ask, review, model)
    return as_cautions(found)
