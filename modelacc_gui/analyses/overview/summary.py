"""One-line accounts of what is open."""

import numpy as np

from modelacc_gui.data.kinds import Data, kind_of
from modelacc_gui.data.tables.curves import Curves
from modelacc_gui.data.tables.datasets import DatasetScores
from modelacc_gui.data.tables.folds import FoldScores
from modelacc_gui.data.tables.predictions import Predictions
from modelacc_gui.review.questions.asking import Asker
from modelacc_gui.review.questions.filtering import restricted
from modelacc_gui.review.scores.one_class import ranked_scores
from modelacc_gui.review.state.review import Review
from modelacc_gui.review.state.settings import WITHOUT_BOOTSTRAP
from modelacc_gui.tasks.scoring import (
    NOT_GIVEN,
    deciding_metric,
    is_one_class,
    plain_scores,
    rule_of,
)
from modelacc_gui.tasks.survival import endings_text
from modelacc_gui.views.formatting import NO_VALUE, amount, number, percent
from modelacc_gui.wording import and_list, counted


def roles_line(data: Data) -> str:
    """What each column was taken to be."""
    parts = kind_of(data).account(data)
    return "  ·  ".join(f"{role}: {value}" for role, value in parts if value)


def rows_line(ask: Asker, review: Review) -> str:
    data = review.data
    sample = restricted(ask, review.scope).sample
    line = counted(len(data), data.traits.unit)
    if sample.size < len(data):
        line = f"{sample.size:,} of {line}"
    if data.input.earlier is not None:
        line = f"{sample.size:,} earlier rows, of {data.input.earlier.source.name}"
    if data.split and review.scope.parts:
        line += f" ({data.split.title(review.judged_parts)})"
    if sample.counts is not None:
        line += f" standing for {amount(sample.cases)}"
    if sample.groups is not None:
        units = "blocks of time" if sample.is_in_blocks else "groups"
        line += f" in {sample.units:,} {units}"
    if review.corrections:
        line += f", with {counted(len(review.corrections), 'label')} corrected"
    if data.traits.has_follow_up:
        return f"{line}, {endings_text(ask, review)}"
    if is_one_class(review):
        confusion = ask(ranked_scores(review.one_class(review.model))).confusion_at(0)
        by_weight = "" if sample.is_counted else " by weight"
        return (
            f"{line}, {percent(confusion.positives / confusion.total)} '{review.positive}' "
            f"(positive){by_weight}"
        )
    return f"{line}, {counted(len(data.classes), 'class')}" if data.traits.has_classes else line


def trial_of(ask: Asker, data: Data) -> str:
    """What a reading of a table comes to, in one line."""
    match data:
        case Predictions():
            return _trial_line(ask, Review(settings=WITHOUT_BOOTSTRAP).holding(data))
        case FoldScores():
            best = data.sign * (data.sign * data.mean).max()
            return f"The best of {counted(len(data.mean), 'candidate')} scores {number(best)}."
        case Curves():
            return f"The curve of '{data.metric}' ends at {number(data.test[-1])}."
        case DatasetScores():
            models = counted(len(data.models), "model")
            return f"The mean score of {models} is {number(float(np.nanmean(data.scores)))}."
    return roles_line(data)


def _trial_line(ask: Asker, review: Review) -> str:
    metric = deciding_metric(review)
    figures = []
    for name in review.data.names:
        figure = ask(plain_scores(rule_of(ask, review, name))).get(metric, NOT_GIVEN)
        figures.append(f"{NO_VALUE if figure.value is None else number(figure.value)} for '{name}'")
    return f"{review.metric(metric).label} is {and_list(figures, 3)}, on {rows_line(ask, review)}."
