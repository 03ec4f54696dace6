"""The list of tasks, and every figure of a model whatever its task."""

from collections.abc import Iterable

from modelacc_gui.data.roles import TaskName
from modelacc_gui.data.tables.predictions import Predictions
from modelacc_gui.errors import Caution, Remedy, as_cautions
from modelacc_gui.metrics.arrays import Floats
from modelacc_gui.metrics.catalogue import metric_named
from modelacc_gui.metrics.uncertainty import bootstrap
from modelacc_gui.metrics.uncertainty.bootstrap import Draws
from modelacc_gui.metrics.uncertainty.estimate import Estimate, Scores, undefined
from modelacc_gui.metrics.uncertainty.influence import effective_size
from modelacc_gui.records import replace
from modelacc_gui.review.questions.asking import Asker, question
from modelacc_gui.review.questions.filtering import restricted
from modelacc_gui.review.saved.row_notes import FLATTERS, disputed_labels
from modelacc_gui.review.state.review import ModelOnRows, Resampling, Review
from modelacc_gui.tasks.binary import BINARY
from modelacc_gui.tasks.graded import Graded
from modelacc_gui.tasks.multiclass import Multiclass
from modelacc_gui.tasks.multilabel import Multilabel
from modelacc_gui.tasks.ranking import Ranking
from modelacc_gui.tasks.regression import Regression
from modelacc_gui.tasks.survival import Survival
from modelacc_gui.tasks.task import DecisionRule, Task, with_standard_error
from modelacc_gui.wording import counted

TASKS: dict[TaskName, Task] = {
    "binary": BINARY,
    "multiclass": Multiclass(),
    "regression": Regression(),
    "multilabel": Multilabel(),
    "survival": Survival(),
    "graded": Graded(),
    "ranking": Ranking(),
}
FEWEST_GROUPS = 20
_NO_RESAMPLING = Resampling()
NOT_GIVEN = undefined("the model does not give this figure")
_MOST_ROWS_RESAMPLED_FOR_A_CHECK = 100_000
_ROUNDS_FOR_A_CHECK = 200


def task_of(data: Predictions) -> Task:
    return TASKS[data.task]


def _task_on(data: Predictions, one_class: bool) -> Task:
    """One class against the rest is a binary task, unless the data's own already sees it so."""
    return BINARY if one_class and not data.traits.has_threshold else task_of(data)


def task_for(rule: DecisionRule) -> Task:
    return _task_on(rule.judged.scope.data, rule.judged.is_one_class)


def is_one_class(review: Review) -> bool:
    """Whether the view on show sets the positive class against the rest."""
    if review.data.traits.has_threshold:
        return True
    workspace = review.settings.view.workspace
    has_top_label = review.data.traits.has_one_label and not review.settings.calibration.by_class
    by_class = workspace == "threshold" or (workspace == "calibration" and not has_top_label)
    return review.data.traits.has_classes and by_class


def task_on_show(review: Review) -> Task:
    return _task_on(review.data, is_one_class(review))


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
    metric = main_metric(data, chosen)
    return metric if metric_named(metric).direction else main_metric(data)


def rule_of(ask: Asker, review: Review, model: str, one_class: bool = False) -> DecisionRule:
    return _task_on(review.data, one_class).rule(ask, review, model)


def rules_of(ask: Asker, review: Review, one_class: bool = False) -> tuple[DecisionRule, ...]:
    return tuple(rule_of(ask, review, model, one_class) for model in review.data.names)


@question("Bootstrapping")
def _row_draws(
    ask: Asker, rules: tuple[DecisionRule, ...], resampling: Resampling
) -> dict[str, Draws]:
    sample = restricted(ask, rules[0].judged.scope).sample.before_censoring
    scorers = [task_for(rule).scorer(ask, rule) for rule in rules]
    draws = bootstrap.bootstrap(scorers, sample, resampling.rounds, resampling.seed, ask.progress)
    return {rule.judged.name: each for rule, each in zip(rules, draws, strict=True)}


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


@question("Measuring each row's influence")
def influence_of(ask: Asker, rule: DecisionRule, metric: str) -> Floats | None:
    if not rule.judged.scope.data.sample.is_counted and not task_for(rule).has_closed_form(metric):
        return None
    return task_for(rule).influence(ask, rule, metric)


@question("Measuring a model", quick=True)
def plain_scores(ask: Asker, rule: DecisionRule) -> Scores:
    """The figures, without waiting for any interval."""
    return task_for(rule).scores(ask.values_only(), rule, _NO_RESAMPLING, {})


def rule_scores(ask: Asker, rule: DecisionRule, resampling: Resampling = _NO_RESAMPLING) -> Scores:
    draws = row_draws(ask, [rule], resampling).get(rule.judged.name, {})
    return task_for(rule).scores(ask, rule, resampling, draws)


@question("Finding an interval")
def tested_figure(ask: Asker, rule: DecisionRule, metric: str, resampling: Resampling) -> Estimate:
    """A figure with an interval by a closed form, or else by a bootstrap, asked for or not."""
    figure = rule_scores(ask, rule).get(metric, NOT_GIVEN)
    is_final = not resampling.rounds or task_for(rule).has_closed_form(metric)
    if figure.value is None or (figure.method and is_final):
        return figure
    influence = None if resampling.rounds else ask(influence_of(rule, metric))
    if influence is None:
        return rule_scores(ask, rule, resampling.forced)[metric]
    sample = restricted(ask, rule.judged.scope).sample.before_censoring
    return with_standard_error({metric: figure}, metric, influence, sample)[metric]


@question("Finding an interval")
def checked_figure(ask: Asker, rule: DecisionRule, metric: str) -> Estimate:
    """A figure for a check, which nobody asked for and so must not start a long bootstrap."""
    if task_for(rule).traits.has_grades:
        return ask(plain_scores(rule))[metric]
    sample = restricted(ask, rule.judged.scope).sample.before_censoring
    if sample.is_counted:
        figure = ask(plain_scores(rule))[metric]
        return with_standard_error(
            {metric: figure}, metric, ask(influence_of(rule, metric)), sample
        )[metric]
    if sample.size > _MOST_ROWS_RESAMPLED_FOR_A_CHECK:
        return ask(plain_scores(rule))[metric]
    return ask(tested_figure(rule, metric, Resampling(_ROUNDS_FOR_A_CHECK)))


def _repair_metric(review: Review) -> str | None:
    """Between one model and its recalibration, the order of the scores can decide nothing."""
    if len(review.data.names) != 2 or not review.recalibrated:
        return None
    reading, _ = review.terms_of(review.data.names[0])
    if reading is None or reading.scale not in ("probability", "logit"):
        return None
    return "brier" if review.data.traits.has_threshold else "log_loss"


def deciding_metric(review: Review) -> str:
    return directed_metric(review.data, review.settings.compare.metric or _repair_metric(review))


def baseline_of(ask: Asker, review: Review, one_class: bool = False) -> Scores:
    rule = rule_of(ask, review, review.model, one_class)
    return task_for(rule).baseline(ask, rule)


def _structure_cautions(ask: Asker, review: Review) -> list[Caution]:
    data = review.data
    found = []
    if data.split and set(review.judged_parts) & set(data.split.of_kind("train")):
        found.append(Caution("Training rows are among those judged, which flatters any model."))
    sample = restricted(ask, review.scope).sample
    if sample.groups is None or sample.is_in_blocks or not data.roles.group:
        return found
    remedy = Remedy("To count rows, and not groups, use {group=}.")
    even_groups = effective_size(sample.group_sizes)
    if sample.units < FEWEST_GROUPS:
        cause = (
            f"There {'is' if sample.units == 1 else 'are'} only {counted(sample.units, 'group')} "
            f"in '{data.roles.group}'. "
            f"Below about {FEWEST_GROUPS}, intervals and tests are rough."
        )
        found.append(Caution(cause, remedy))
    elif even_groups < FEWEST_GROUPS / 2:
        cause = (
            f"A few of the {sample.units:,} groups in '{data.roles.group}' hold most of the rows, "
            f"so they count as about {even_groups:.0f}, and intervals are wide."
        )
        found.append(Caution(cause, remedy))
    return found


def _reading_offers(review: Review) -> list[Caution]:
    """A saved review keeps the way in which it read its scores, and is only offered a better."""
    offers = []
    for outputs in review.data.models:
        reading = review.reading_of(outputs.name)
        if outputs.scale not in ("logit", "margin") or reading.scale in ("logit", "margin"):
            continue
        cause = (
            f"The class scores of '{outputs.name}' mean something only against each other, but "
            "this review reads each alone."
        )
        action = review.with_reading(outputs.name, replace(reading, scale=outputs.scale))
        offers.append(Caution(cause, Remedy("Use {logits}.", "Read Them Together", action)))
    return offers


def cautions(ask: Asker, review: Review) -> tuple[Caution, ...]:
    """What a reader should know before trusting the figures of the open predictions."""
    found: list[str | Caution] = [*review.notices, *review.data.warnings]
    found += _structure_cautions(ask, review)
    found += _reading_offers(review)
    found += disputed_labels(review)
    if review.corrections:
        found.append(
            f"Every figure uses {counted(len(review.corrections), 'corrected label')} in the place "
            f"of the file's. {FLATTERS}"
        )
    for model in review.data.names:
        found += task_of(review.data).cautions(ask, review, model)
    return as_cautions(found)
