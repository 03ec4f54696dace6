"""Every figure of one model, for any task, with the intervals that apply."""

from dataclasses import dataclass

import numpy as np

from modelacc_gui.metrics import bootstrap, calibration, multiclass, regression
from modelacc_gui.metrics.arrays import Bools, Floats, mean
from modelacc_gui.metrics.bootstrap import Draws, Scorer
from modelacc_gui.metrics.confusion import Confusion, composite_rates, rates
from modelacc_gui.metrics.estimate import Scores, estimate, undefined
from modelacc_gui.review.filtering import restricted
from modelacc_gui.review.one_class import (
    binary_columns,
    labels_only,
    outcomes,
    rank_cells,
    ranking,
    threshold_of,
)
from modelacc_gui.review.questions import Asker, question
from modelacc_gui.review.review import ModelOnRows, Resampling, Review

RANKING_METRICS = ("roc_auc", "average_precision")


@dataclass(frozen=True)
class DecisionRule:
    """A model, with all that turns its output into a decision and a score."""

    judged: ModelOnRows
    threshold: float = 0.0
    beta: float = 1.0


def rule_of(ask: Asker, review: Review, model: str, one_class: bool = False) -> DecisionRule:
    judged = review.one_class(model) if one_class else review.subject(model)
    threshold = 0.0 if judged.positive is None else threshold_of(ask, review, model).value
    return DecisionRule(judged, threshold, review.settings.beta)


def rules_of(ask: Asker, review: Review) -> tuple[DecisionRule, ...]:
    return tuple(rule_of(ask, review, model) for model in review.data.names)


@question("Measuring the ranking", quick=True)
def areas(ask: Asker, judged: ModelOnRows) -> Scores:
    if not judged.has_scores:
        return dict.fromkeys(RANKING_METRICS, undefined(labels_only(judged.model)))
    ranked = ask(ranking(judged))
    is_closed = judged.scope.data.weights.closed_form
    auc = ranked.roc_auc_with_delong() if is_closed else ranked.roc_auc()
    return {"roc_auc": auc, "average_precision": ranked.average_precision()}


@question("Measuring calibration", quick=True)
def probability_scores(ask: Asker, judged: ModelOnRows) -> Scores:
    if not judged.has_scores:
        return dict.fromkeys(calibration.PROBABILITY_METRICS, undefined(labels_only(judged.model)))
    if not is_probability(ask, judged):
        return dict.fromkeys(
            calibration.PROBABILITY_METRICS, undefined(calibration.NOT_PROBABILITIES)
        )
    return calibration.probability_scores(ask(ranking(judged)))


def is_probability(ask: Asker, judged: ModelOnRows) -> bool:
    """Judged on all rows: a few margins that happen to lie in 0 to 1 are still margins."""
    return judged.has_scores and ask(ranking(judged.on(judged.scope.data))).is_probability


@question("Counting the confusion matrix", quick=True)
def class_matrix(ask: Asker, judged: ModelOnRows) -> Floats:
    rows = restricted(ask, judged.scope)
    labels = rows.labels_of(judged.model)
    return multiclass.confusion_matrix(rows.codes, labels, len(rows.classes), rows.weights.values)


def _class_columns(ask: Asker, judged: ModelOnRows) -> tuple[list[Floats], str]:
    """A score column for every class, or the reason why there is not."""
    scores = restricted(ask, judged.scope).model(judged.model).class_scores
    columns = [column for column in scores if column is not None]
    if not columns:
        return [], f"'{judged.model}' gives labels, not a score for each class"
    return (columns, "") if len(columns) == len(scores) else ([], "a class has no score column")


@question("Ranking each class")
def class_aucs(ask: Asker, judged: ModelOnRows) -> multiclass.ClassAucs | None:
    rows, (columns, _) = restricted(ask, judged.scope), _class_columns(ask, judged)
    if not columns:
        return None
    return multiclass.rank_classes(rows.codes, columns, rows.weights.values, ask.progress)


@question("Measuring class scores")
def class_score_metrics(ask: Asker, judged: ModelOnRows) -> Scores:
    rows, (columns, lack) = restricted(ask, judged.scope), _class_columns(ask, judged)
    if (aucs := ask(class_aucs(judged))) is None:
        return dict.fromkeys(("roc_auc", "roc_auc_hand_till", "log_loss"), undefined(lack))
    credit = multiclass.top_k_credit(rows.codes, columns)
    return {
        "roc_auc": estimate(aucs.macro, "the truth has only one class"),
        "roc_auc_hand_till": estimate(aucs.hand_till, "the truth has only one class"),
        "log_loss": multiclass.log_loss(rows.codes, columns, rows.weights.values),
    } | {key: estimate(mean(values, rows.weights.values)) for key, values in credit.items()}


@question("Measuring errors", quick=True)
def error_scores(ask: Asker, judged: ModelOnRows) -> Scores:
    rows = restricted(ask, judged.scope)
    predicted = rows.values_of(judged.model)
    return regression.regression_scores(rows.quantities, predicted, rows.weights.values)


def _scorer(ask: Asker, judged: ModelOnRows, beta: float) -> Scorer:
    rows = restricted(ask, judged.scope)
    model, parts = rows.model(judged.model), []
    if judged.positive is not None:
        if judged.has_scores:
            cells = ask(rank_cells(judged))
            parts.append(bootstrap.ranking_scorer(ask(ranking(judged)), cells, bands=True))
        if is_probability(ask, judged):
            parts.append(bootstrap.probability_scorer(*ask(binary_columns(judged))))
    elif model.labels is None:
        parts.append(bootstrap.regression_scorer(rows.quantities, np.asarray(model.values)))
    else:
        parts.append(bootstrap.label_scorer(rows.codes, model.labels, len(rows.classes), beta))
        if columns := _class_columns(ask, judged)[0]:
            surprise = calibration.surprise(multiclass.probability_of_truth(rows.codes, columns))
            credit = multiclass.top_k_credit(rows.codes, columns)
            parts.append(bootstrap.mean_scorer(credit | {"log_loss": surprise}))
    return bootstrap.combine(parts)


@question("Bootstrapping")
def _row_draws(
    ask: Asker, judged_models: tuple[ModelOnRows, ...], beta: float, resampling: Resampling
) -> dict[str, Draws]:
    rows = restricted(ask, judged_models[0].scope)
    scorers = [_scorer(ask, judged, beta) for judged in judged_models]
    draws = bootstrap.bootstrap(
        scorers, len(rows), rows.weights, resampling.rounds, resampling.seed, ask.progress
    )
    return {judged.model: each for judged, each in zip(judged_models, draws, strict=True)}


def row_draws(
    ask: Asker, judged_models: tuple[ModelOnRows, ...], beta: float, resampling: Resampling
) -> dict[str, Draws]:
    """Paired draws of the figures that need no threshold, so that a drag never repeats them."""
    if not resampling.rounds:
        return {}
    beta = (
        beta if judged_models[0].positive is None and judged_models[0].scope.data.classes else 1.0
    )
    return ask.if_ready(_row_draws(judged_models, beta, resampling)) or {}


def review_draws(ask: Asker, review: Review, one_class: bool = False) -> dict[str, Draws]:
    judged_models = tuple(map(review.one_class if one_class else review.subject, review.data.names))
    return row_draws(ask, judged_models, review.settings.beta, review.resampling)


@question("Bootstrapping the operating point")
def _weighted_cell_draws(ask: Asker, rule: DecisionRule, resampling: Resampling) -> Floats:
    codes, rows = outcomes(ask, rule.judged, rule.threshold), restricted(ask, rule.judged.scope)
    return bootstrap.resample_cells(
        codes, 4, rows.weights, resampling.rounds, resampling.seed, ask.progress
    )


def confusion_scores(confusion: Confusion, beta: float, resampling: Resampling) -> Scores:
    """For a table of plain counts, which can be resampled without its rows."""
    scores = confusion.scores(beta)
    if not resampling.rounds:
        return scores
    cells = bootstrap.resample_totals(confusion.cells, resampling.rounds, resampling.seed)
    return with_draws(scores, composite_rates(cells, beta))


def operating_scores(ask: Asker, rule: DecisionRule, resampling: Resampling) -> Scores:
    confusion = ask(ranking(rule.judged)).confusion_at(rule.threshold)
    if rule.judged.scope.data.weights.closed_form:
        return confusion_scores(confusion, rule.beta, resampling)
    scores = confusion.scores(rule.beta, closed_form=False)
    cells = ask.if_ready(_weighted_cell_draws(rule, resampling)) if resampling.rounds else None
    return scores if cells is None else with_draws(scores, rates(cells, rule.beta))


def with_draws(scores: Scores, draws: Draws) -> Scores:
    return {key: figure.or_bootstrap(draws.get(key)) for key, figure in scores.items()}


def scores_of(ask: Asker, rule: DecisionRule, resampling: Resampling, draws: Draws) -> Scores:
    judged = rule.judged
    if judged.positive is not None:
        free = ask(areas(judged)) | ask(probability_scores(judged))
        return operating_scores(ask, rule, resampling) | with_draws(free, draws)
    if judged.scope.data.task == "regression":
        return with_draws(ask(error_scores(judged)), draws)
    is_closed = judged.scope.data.weights.closed_form
    by_label = multiclass.label_scores(ask(class_matrix(judged)), rule.beta, is_closed)
    return with_draws(by_label | ask(class_score_metrics(judged)), draws)


def model_scores(ask: Asker, review: Review, model: str, one_class: bool = False) -> Scores:
    rule = rule_of(ask, review, model, one_class)
    draws = review_draws(ask, review, one_class).get(model, {})
    return scores_of(ask, rule, review.resampling, draws)


def is_wrong(ask: Asker, rule: DecisionRule) -> Bools:
    if rule.judged.positive is not None:
        is_positive, scores = ask(binary_columns(rule.judged))
        return np.asarray(is_positive != (scores >= rule.threshold))
    rows = restricted(ask, rule.judged.scope)
    return np.asarray(rows.truth != rows.labels_of(rule.judged.model))


@question("Measuring each class")
def per_class_scores(
    ask: Asker, judged: ModelOnRows, beta: float, resampling: Resampling
) -> list[tuple[Confusion, Scores]]:
    confusions = multiclass.one_against_rest(ask(class_matrix(judged)))
    if judged.scope.data.weights.closed_form:
        return [(each, confusion_scores(each, beta, resampling)) for each in confusions]
    rows = restricted(ask, judged.scope)
    scores = [each.scores(beta, closed_form=False) for each in confusions]
    if resampling.rounds:
        labels = rows.labels_of(judged.model)
        scorer = bootstrap.class_cells_scorer(rows.codes, labels, len(rows.classes))
        cells = bootstrap.bootstrap(
            [scorer], len(rows), rows.weights, resampling.rounds, resampling.seed, ask.progress
        )[0]["cells"]
        scores = [with_draws(each, rates(cells[:, n], beta)) for n, each in enumerate(scores)]
    return list(zip(confusions, scores, strict=True))
