"""Checks that the test rows are a fair test."""

from collections.abc import Iterator
from dataclasses import replace

import polars as pl

from modelacc_gui.analyses.merit import skill, usual_metric
from modelacc_gui.data.keys import key_text
from modelacc_gui.data.splits import Split
from modelacc_gui.data.tables.predictions import Predictions
from modelacc_gui.errors import Unavailable
from modelacc_gui.metrics.arrays import ratio
from modelacc_gui.metrics.uncertainty.estimate import gap_between
from modelacc_gui.review.questions.asking import Asker, question
from modelacc_gui.review.state.review import Review
from modelacc_gui.review.state.settings import ScopeSettings, TableSettings
from modelacc_gui.tasks.scoring import checked_figure, rule_of, task_for
from modelacc_gui.views.findings import Check, Finding, each_model, showing
from modelacc_gui.views.formatting import number, percent

_NOTABLE_GAP = 0.05
_LARGE_GAP = 0.2
"""In skill, which runs from 0 for no model to 1 for a perfect one."""
_NOTABLE_OVERLAP = 0.01
_SAME_CASES = 0.95
"""Ids that restart in each part agree on the truth less often than this."""


def _training(review: Review) -> tuple[Split, tuple[str, ...]]:
    split = review.data.split
    if (
        split is None
        or not split.of_kind("train")
        or set(split.of_kind("train")) & set(review.judged_parts)
    ):
        raise Unavailable("no training rows stand apart")
    return split, split.of_kind("train")


def _overfit(ask: Asker, review: Review, model: str) -> Finding | None:
    split, training = _training(review)
    metric = usual_metric(ask, review, model)
    tested = rule_of(ask, review, model)
    trained = replace(tested, judged=tested.judged.within(review.scope.in_parts(training)))
    on_train, on_test = (ask(checked_figure(rule, metric)) for rule in (trained, tested))
    trivial = task_for(tested).baseline(ask, tested)[metric].value
    if on_train.value is None or on_test.value is None or trivial is None:
        raise Unavailable("the figure is undefined")
    # A perfect figure on the training rows has no interval, and needs none.
    gap = gap_between(
        replace(on_train, interval=on_train.interval or (on_train.value, on_train.value)), on_test
    )
    size = skill(metric, on_train.value, trivial) - skill(metric, on_test.value, trivial)
    if (
        gap.caveat
        or gap.interval is None
        or gap.interval[0] <= 0 <= gap.interval[1]
        or size < _NOTABLE_GAP
    ):
        return None
    least = abs(skill(metric, trivial + min(map(abs, gap.interval)), trivial))
    return Finding(
        kind="overfit",
        severity="problem" if size > _LARGE_GAP and least > _NOTABLE_GAP else "caution",
        title=f"{model} does far better on its training rows"
        if size > _LARGE_GAP
        else f"{model} does better on its training rows",
        evidence=f"{review.metric(metric).label} is {number(on_train.value)} on "
        f"{split.title(training)}, and "
        f"{number(on_test.value)} on {split.title(review.judged_parts)}.",
        model=model,
        button="Show the parts",
        action=showing("splits", model),
    )


@question("Matching ids across the split")
def _overlap(
    ask: Asker, data: Predictions, column: str, training: tuple[str, ...], judged: tuple[str, ...]
) -> tuple[float, float]:
    """The share of judged rows whose id is also a training row's, and how often those share its
    truth.
    """
    assert data.split is not None
    truth = data.actual.sum(axis=1) if data.traits.has_label_sets else data.actual
    frame = pl.DataFrame({"key": key_text(data.column(column)), "truth": truth})
    seen = frame.filter(data.split.rows_of(training)).unique("key")
    tested = frame.filter(data.split.rows_of(judged))
    both = tested.join(seen, on="key")
    agreeing = int((both["truth"] == both["truth_right"]).sum())
    return len(both) / len(tested), float(ratio(agreeing, len(both)))


def _shared_ids(ask: Asker, review: Review) -> Iterator[Finding]:
    data = review.data
    _, training = _training(review)
    column = data.roles.group or data.roles.id
    if not column:
        raise Unavailable("there is no id")
    share, agreement = ask(_overlap(data, column, training, review.judged_parts))
    are_same_cases = agreement > _SAME_CASES
    if share and (are_same_cases or data.roles.group):
        yield Finding(
            kind="split-overlap",
            severity="problem" if are_same_cases and share > _NOTABLE_OVERLAP else "caution",
            title="Training and test rows share ids",
            evidence=f"{percent(share)} of the judged rows have a '{column}' that is also "
            "among the "
            "training rows, which flatters the figures for new ones.",
            button="Sort by it",
            action=showing("splits")
            | ScopeSettings.judge_on.to((*training, *review.judged_parts))
            | TableSettings.sort_by.to(column),
        )


SPLIT_CHECKS = (
    Check("ids shared with training", _shared_ids, order=38),
    Check("overfitting", each_model(_overfit), order=40),
)
