"""One-line accounts of what is open."""

from modelacc_gui.analyses.metric_names import in_sentence
from modelacc_gui.data.loading import Data
from modelacc_gui.data.roles import Roles, roles_of
from modelacc_gui.data.tables.folds import FoldScores
from modelacc_gui.data.tables.predictions import Predictions
from modelacc_gui.data.tables.rounds import Rounds
from modelacc_gui.review.filtering import restricted
from modelacc_gui.review.one_class import ranking
from modelacc_gui.review.questions import Asker
from modelacc_gui.review.review import Review
from modelacc_gui.review.thresholds import threshold_of
from modelacc_gui.tasks.scoring import is_one_class, judged_model, model_scores, task_of
from modelacc_gui.views.formatting import amount, exact, percent, with_interval
from modelacc_gui.wording import and_list, counted


def roles_line(data: Data) -> str:
    """What each column was taken to be."""
    parts: list[tuple[str, str | None]]
    if isinstance(data, Predictions):
        named = [
            (role.replace("_", " "), getattr(data.input.roles, role)) for role in roles_of(Roles)
        ]
        truth, *others = named
        parts = [("task", data.task), truth, ("models", and_list(data.names, 4)), *others]
    elif isinstance(data, Rounds):
        given = data.roles
        parts = [
            ("loss", given.loss),
            ("truth", given.truth),
            ("prediction", and_list(given.predictions, 2)),
        ]
        parts += [("round", given.round), ("id", given.id), ("true function", given.true_value)]
    else:
        higher = (
            data.roles.higher_is_better if isinstance(data, FoldScores) else data.higher_is_better
        )
        parts = [
            ("scores", data.metric if data.metric != "score" else None),
            ("better", "higher" if higher else "lower"),
        ]
        if isinstance(data, FoldScores):
            simpler = "larger" if data.roles.larger_is_simpler else "smaller"
            parts += [("complexity", data.roles.complexity), ("simpler", simpler)]
    return "  ·  ".join(f"{role}: {value}" for role, value in parts if value)


def rows_line(ask: Asker, review: Review) -> str:
    data, rows = review.data, restricted(ask, review.scope)
    parts = [counted(len(data), "row") if rows is data else f"{len(rows):,} of {len(data):,} rows"]
    if rows.sample.counts is not None:
        parts[0] += f" standing for {amount(rows.sample.cases)}"
    if is_one_class(review):
        confusion = ask(ranking(review.one_class(review.model))).confusion_at(0)
        parts.append(
            f"{percent(confusion.positives / confusion.total)} '{review.positive}' (positive)"
        )
    elif data.classes:
        parts.append(counted(len(data.classes), "class"))
    return ", ".join(parts)


def headline(ask: Asker, review: Review, model: str) -> str:
    scores, task = model_scores(ask, review, model), review.data.task
    known = [key for key in task_of(review.data).headline_metrics if scores[key].value is not None]
    figures = and_list(
        [f"{in_sentence(key, review)} {with_interval(scores[key])}" for key in known]
    )
    if task != "binary" or not judged_model(review, model).has_scores:
        return f"'{model}' has {figures or 'no defined figure'}."
    threshold = threshold_of(ask, review, model)
    opening = f"At threshold {exact(threshold.value)} ({threshold.why}), '{model}' has"
    return f"{opening} {figures or 'no defined figure'}."
