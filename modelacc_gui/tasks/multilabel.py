"""Rows that can each have several labels. Each label is a binary task with its own threshold."""

import numpy as np
import polars as pl

from modelacc_gui.data.tables.predictions import Predictions
from modelacc_gui.data.traits import TRAITS
from modelacc_gui.errors import Caution
from modelacc_gui.metrics.arrays import Bools, Floats, mean, tally
from modelacc_gui.metrics.binary.confusion import Confusion
from modelacc_gui.metrics.catalogue import with_draws
from modelacc_gui.metrics.metric import keys_of
from modelacc_gui.metrics.multiclass.class_rates import MACRO, MICRO
from modelacc_gui.metrics.multilabel.label_sets import (
    AVERAGED_BY_ROW,
    OF_LABEL_SETS,
    LabelSets,
)
from modelacc_gui.metrics.sample import Sample
from modelacc_gui.metrics.uncertainty import bootstrap
from modelacc_gui.metrics.uncertainty.bootstrap import Draws, Scorer
from modelacc_gui.metrics.uncertainty.estimate import Scores, estimate
from modelacc_gui.metrics.uncertainty.influence import influence_on_ratio
from modelacc_gui.metrics.uncertainty.proportion import Proportion
from modelacc_gui.records import replace
from modelacc_gui.review.questions.asking import Asker, question
from modelacc_gui.review.questions.filtering import restricted
from modelacc_gui.review.scores.one_class import binary_columns, ranked_scores
from modelacc_gui.review.scores.thresholds import chosen_threshold, usual_threshold
from modelacc_gui.review.state.review import ModelOnRows, Resampling, Review, Scope
from modelacc_gui.review.state.settings import ViewSettings
from modelacc_gui.tasks.binary import BINARY
from modelacc_gui.tasks.binary_figures import RANKING_METRICS, areas, operating_scores
from modelacc_gui.tasks.multiclass import class_json
from modelacc_gui.tasks.task import DecisionRule, DerivedColumn, Failures, Task, with_standard_error
from modelacc_gui.views.formatting import whole_percent
from modelacc_gui.views.marks import floats
from modelacc_gui.views.plain_data import Json
from modelacc_gui.wording import listing

_NOTHING_TO_AVERAGE = "no row has such a label"
_MOST_LABELS_TOLD_APART = 4


def each_label(judged: ModelOnRows) -> list[ModelOnRows]:
    return [replace(judged, positive=label) for label in judged.scope.data.classes]


def label_rules(rule: DecisionRule) -> list[DecisionRule]:
    pairs = zip(each_label(rule.judged), rule.label_thresholds, strict=True)
    return [
        DecisionRule(judged, threshold=threshold, beta=rule.beta) for judged, threshold in pairs
    ]


@question("Choosing thresholds", quick=True)
def _usual_thresholds(ask: Asker, judged: ModelOnRows) -> tuple[float, ...]:
    if not judged.has_scores:
        return (1.0,) * len(judged.scope.data.classes)
    return tuple(value for value, _ in ask.each(map(usual_threshold, each_label(judged))))


@question("Applying the thresholds", quick=True)
def _said(ask: Asker, rule: DecisionRule) -> Bools:
    return np.array([BINARY.answers(ask, each) for each in label_rules(rule)]).T


@question("Counting the labels", quick=True)
def _label_sets(ask: Asker, rule: DecisionRule) -> LabelSets:
    return LabelSets.of(restricted(ask, rule.judged.scope).actual, ask(_said(rule)), rule.beta)


@question("Ranking each label")
def _mean_areas(ask: Asker, judged: ModelOnRows) -> Scores:
    by_label = ask.each(map(areas, each_label(judged)))
    found = {}
    for key in RANKING_METRICS:
        known = [each[key].value for each in by_label if each[key].value is not None]
        found[key] = estimate(mean(floats(np.array(known)), None), by_label[0][key].reason)
    return found


def _influence(sets: LabelSets, metric: str, sample: Sample) -> Floats | None:
    fraction = sets.row_fractions.get(metric)
    return None if fraction is None else influence_on_ratio(*fraction, sample)


@question("Measuring the labels", quick=True)
def _set_scores(ask: Asker, rule: DecisionRule) -> Scores:
    sample = restricted(ask, rule.judged.scope).sample
    sets = ask(_label_sets(rule))
    scores = {
        key: estimate(value, _NOTHING_TO_AVERAGE)
        for key, value in sets.figures(sample.weights_or_ones).items()
    }
    for key in sets.row_fractions if sample.is_counted else ():
        scores = with_standard_error(scores, key, _influence(sets, key, sample), sample)
    is_right = sets.row_fractions["subset_accuracy"][0] > 0
    return scores | {
        "subset_accuracy": Proportion.of_rows(
            is_right, np.ones(sample.size, bool), sample
        ).estimate()
    }


@question("Scoring the baseline", quick=True)
def _baseline(ask: Asker, scope: Scope, beta: float) -> Scores:
    """The figures of giving every row the labels that most rows have."""
    rows = restricted(ask, scope)
    weights = rows.sample.weights_or_ones
    shares = floats([mean(column, weights) for column in rows.actual.T])
    said = np.broadcast_to(shares > 0.5, rows.actual.shape)
    values = LabelSets.of(rows.actual, said, beta).figures(weights)
    values |= {"roc_auc": 0.5, "average_precision": mean(shares[shares > 0], None)}
    return {key: estimate(value, "no label is predicted") for key, value in values.items()}


@question("Measuring each label")
def per_label_scores(
    ask: Asker, rule: DecisionRule, resampling: Resampling
) -> list[tuple[Confusion, Scores]]:
    return [
        (
            ask(ranked_scores(each.judged)).confusion_at(each.threshold),
            operating_scores(ask, each, resampling) | ask(areas(each.judged)),
        )
        for each in label_rules(rule)
    ]


class Multilabel(Task):
    traits = TRAITS["multilabel"]
    home = "labels"
    metrics = (
        *keys_of((*MICRO, *MACRO, *AVERAGED_BY_ROW, *OF_LABEL_SETS)),
        *RANKING_METRICS,
    )
    headline_metrics = ("micro_f1", "macro_f1", "subset_accuracy", "roc_auc", "hamming_loss")
    first_metrics = (
        "micro_recall",
        "micro_precision",
        "micro_f1",
        "macro_f1",
        "subset_accuracy",
        "average_precision",
    )
    listed_metrics = (
        "micro_precision",
        "micro_recall",
        "micro_f1",
        "macro_f1",
        "samples_f1",
        "subset_accuracy",
        "hamming_loss",
        *RANKING_METRICS,
    )
    paired_metrics = (listed_metrics,)
    row_error_metric = "subset_accuracy"
    segment_metric = "micro_f1"

    def rule(self, ask: Asker, review: Review, model: str) -> DecisionRule:
        judged = self.judged(review, model)
        thresholds = dict(
            zip(
                review.data.classes,
                ask(_usual_thresholds(judged.within(review.tuning_scope))),
                strict=True,
            )
        )
        for choice in review.settings.threshold.choices:
            if choice.model == model and choice.positive in thresholds:
                on_label = review.changed(ViewSettings.positive.to(choice.positive))
                thresholds[choice.positive] = chosen_threshold(ask, on_label, model).value
        return DecisionRule(
            judged, beta=review.settings.threshold.beta, label_thresholds=tuple(thresholds.values())
        )

    def threshold_classes(self, review: Review) -> tuple[str, ...]:
        return review.data.classes

    def deciding_metrics(self, data: Predictions) -> tuple[str, str]:
        return ("micro_f1", "macro_f1")

    def scores(
        self, ask: Asker, rule: DecisionRule, resampling: Resampling, draws: Draws
    ) -> Scores:
        scores = ask(_set_scores(rule)) | ask(_mean_areas(rule.judged))
        return with_draws(scores, draws, restricted(ask, rule.judged.scope).sample)

    def baseline(self, ask: Asker, rule: DecisionRule) -> Scores:
        return ask(_baseline(rule.judged.scope, rule.beta))

    def influence(self, ask: Asker, rule: DecisionRule, metric: str) -> Floats | None:
        return _influence(ask(_label_sets(rule)), metric, restricted(ask, rule.judged.scope).sample)

    def scorer(self, ask: Asker, rule: DecisionRule) -> Scorer:
        sets = ask(_label_sets(rule))
        parts: list[Scorer] = [lambda drawn: dict(sets.figures(drawn))]
        if rule.judged.has_scores:
            truths, columns = zip(
                *ask.each(map(binary_columns, each_label(rule.judged))), strict=True
            )
            parts.append(bootstrap.macro_scorer(truths, columns))
        return bootstrap.combine(parts)

    def answers(self, ask: Asker, rule: DecisionRule) -> Bools:
        return ask(_said(rule))

    def errors(self, ask: Asker, rule: DecisionRule) -> Bools:
        return np.equal(ask(_label_sets(rule)).row_fractions["subset_accuracy"][0], 0)

    def sureness(self, ask: Asker, rule: DecisionRule) -> Floats | None:
        """How sure the model is of each row's worst mistake, or else of its least sure label."""
        if not rule.judged.has_scores:
            return None
        worst = np.full(len(restricted(ask, rule.judged.scope)), -np.inf)
        for each in label_rules(rule):
            sure = np.asarray(BINARY.sureness(ask, each))
            np.maximum(worst, np.where(BINARY.errors(ask, each), sure, -sure), out=worst)
        return floats(np.abs(worst))

    def failures(self, ask: Asker, rule: DecisionRule) -> Failures:
        is_wrong = self.errors(ask, rule)
        label_counts = restricted(ask, rule.judged.scope).actual.sum(axis=1)
        return Failures(
            failed=is_wrong,
            shown=~is_wrong,
            searches={"subset_accuracy": np.ones(len(is_wrong), bool)},
            strata=np.minimum(label_counts, _MOST_LABELS_TOLD_APART).astype(np.int16),
        )

    def outcome_columns(self, ask: Asker, rule: DecisionRule) -> list[DerivedColumn]:
        rows = restricted(ask, rule.judged.scope)
        said = ask(_said(rule))
        labels = np.array(rows.classes)

        def spelt(sets: Bools) -> pl.Series:
            return pl.Series([", ".join(labels[own]) for own in sets], dtype=pl.String)

        return [
            DerivedColumn("Predicted", lambda at: spelt(said[at])),
            DerivedColumn("Missed", lambda at: spelt(rows.actual[at] & ~said[at])),
            DerivedColumn("Wrongly added", lambda at: spelt(said[at] & ~rows.actual[at])),
        ]

    def cautions(self, ask: Asker, review: Review, model: str) -> list[str | Caution]:
        sets = ask(_label_sets(self.rule(ask, review, model)))
        found: list[str | Caution] = []
        for (_, codes), metric, why in zip(
            sets.cells[1:], ("recall", "precision"), ("never true", "never predicted"), strict=True
        ):
            skipped = np.array(review.data.classes)[tally(codes, len(review.data.classes)) == 0]
            if len(skipped):
                found.append(
                    f"Averages of {metric} for '{model}' skip {listing(skipped, 5)}: {why}."
                )
        return found

    def model_json(self, ask: Asker, review: Review, model: str) -> Json:
        rule = self.rule(ask, review, model)
        entries = []
        for each, (confusion, scores) in zip(
            label_rules(rule), ask(per_label_scores(rule, review.resampling)), strict=True
        ):
            entry = class_json(each.judged.positive or "", confusion, scores)
            entry["threshold"] = (
                each.judged.units.mirrored(each.threshold) if each.judged.has_scores else None
            )
            entries.append(entry | {key: scores[key].value for key in RANKING_METRICS})
        return {"per_class": entries}

    def headline(self, ask: Asker, review: Review, model: str) -> str:
        scores = ask(_set_scores(self.rule(ask, review, model)))
        recall = scores["micro_recall"].value
        precision = scores["micro_precision"].value
        if recall is None or precision is None:
            return f"{model} gives no label, or no row has one."
        return (
            f"{model} finds {whole_percent(recall)} of the true labels, and "
            f"{whole_percent(precision)} of those it gives are right."
        )
