"""Every input and choice that a report's figures rest on, so that a reader can question it."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from typing import Any

from msgspec import Struct

from modelacc_gui.analyses.periods.reference import reference_name
from modelacc_gui.errors import Unavailable
from modelacc_gui.review.questions.asking import Asker
from modelacc_gui.review.questions.filtering import describe
from modelacc_gui.review.scores.thresholds import chosen_threshold
from modelacc_gui.review.state.declaration import Setting
from modelacc_gui.review.state.review import Review
from modelacc_gui.review.state.settings import (
    BootstrapSettings,
    CompareSettings,
    DecisionSettings,
    ScopeSettings,
    ThresholdSettings,
    TimeSettings,
    ViewSettings,
)
from modelacc_gui.tasks.scoring import deciding_metric
from modelacc_gui.views.formatting import exact
from modelacc_gui.views.panel import Cell, Grid
from modelacc_gui.wording import and_list, digits

Line = tuple[str, Cell]
_TOLD_IN_THEIR_OWN_WORDS: tuple[Setting[Any], ...] = (
    ViewSettings.positive,
    ScopeSettings.judge_on,
    ScopeSettings.tune_on,
    TimeSettings.reference_part,
    ThresholdSettings.cost_fp,
    ThresholdSettings.cost_fn,
    ThresholdSettings.fp_column,
    ThresholdSettings.fn_column,
    DecisionSettings.cost_review,
    CompareSettings.metric,
    BootstrapSettings.rounds,
    BootstrapSettings.seed,
)
_EVERY_DIGIT = 15


def _worded(value: object) -> str | None:
    """None for a record, which has no plain form."""
    if isinstance(value, Struct):
        return None
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, int | float):
        return digits(value, _EVERY_DIGIT)
    if isinstance(value, Mapping):
        pairs = [(key, _worded(each)) for key, each in value.items()]
        return "; ".join(f"{key}: {text}" for key, text in pairs if text) or None
    if isinstance(value, tuple):
        return "; ".join(filter(None, map(_worded, value))) or None
    return str(value)


def _cell(value: object) -> Cell:
    text = _worded(value) or ""
    if isinstance(value, int | float) and not isinstance(value, bool):
        return Cell(text, value)
    return Cell(text)


def _rows(review: Review) -> Iterator[Line]:
    if review.data.split is not None:
        yield "The part that is judged", Cell(and_list(review.judged_parts))
        yield "The part that goals are solved on", Cell(and_list(review.tuned_parts))
    if reference := reference_name(review):
        yield "The reference for stability", Cell(reference)
    if where := describe(review.settings.scope.filters):
        yield "The filter", Cell(where)


def _thresholds(ask: Asker, review: Review) -> Iterator[Line]:
    """Models that share a rule share a line."""
    models_by_rule: dict[str, list[str]] = {}
    for model in review.data.names:
        with suppress(Unavailable):
            if review.one_class(model).has_scores:
                threshold = chosen_threshold(ask, review, model)
                rule = f"{threshold.units.relation} {exact(threshold.shown)}: {threshold.why}"
                models_by_rule.setdefault(rule, []).append(model)
    for rule, models in models_by_rule.items():
        is_common = len(models) == len(review.data.names)
        yield "Flagged" if is_common else f"Flagged by {', '.join(models)}", Cell(f"a score {rule}")


def _costs(review: Review) -> Iterator[Line]:
    stakes = review.stakes
    for title, cost, column in (
        ("The cost of a miss", stakes.cost_fn, stakes.fn_column),
        ("The cost of a false alarm", stakes.cost_fp, stakes.fp_column),
    ):
        yield title, Cell(f"{_worded(cost)} × the row's {column}") if column else _cell(cost)
    decision = review.settings.decision
    if decision.review_from or decision.cost_review:
        yield "The cost of a review", _cell(decision.cost_review)


def _of_predictions(ask: Asker, review: Review) -> Iterator[Line]:
    yield from _rows(review)
    if review.data.traits.has_threshold:
        yield "The positive class", Cell(review.positive)
        yield from _thresholds(ask, review)
    if review.data.traits.has_threshold or review.stakes.is_money:
        yield from _costs(review)
    for model in review.data.names:
        if steps := [step.name for step in review.model_named(model).steps]:
            yield f"Applied to the output of {model}", Cell(", then ".join(steps))
    yield "The deciding metric", Cell(review.metric(deciding_metric(review)).label)
    if review.resampling.rounds:
        yield "The number of bootstrap rounds", _cell(review.resampling.rounds)
    yield "The seed", Cell(str(review.resampling.seed))


def _other_choices(review: Review) -> Iterator[Line]:
    """Whatever else differs from its default and bears on a figure."""
    for setting, value in review.settings.values.items():
        is_told = setting in _TOLD_IN_THEIR_OWN_WORDS or setting.standing == "fact"
        if setting.changes_figures and not is_told and _worded(value):
            has_title = setting.title[0].isupper()
            title = setting.title if has_title else setting.key.replace("_", " ").capitalize()
            yield title, _cell(value)


def assumptions_of(ask: Asker, review: Review) -> Grid:
    lines = list(_of_predictions(ask, review)) if review.predictions else []
    lines += _other_choices(review)
    rows = [[Cell(title), cell] for title, cell in lines]
    return Grid(("Input", "Value"), rows, "Inputs and assumptions")
