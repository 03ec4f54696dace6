"""Checks that the test rows are a fair test."""

from modelacc_gui.analyses.merit import best_first, skill, usual_metric
from modelacc_gui.data.splits import Split
from modelacc_gui.errors import Unavailable
from modelacc_gui.metrics.uncertainty.estimate import gap_between
from modelacc_gui.records import replace
from modelacc_gui.review.questions.asking import Asker
from modelacc_gui.review.state.review import Review
from modelacc_gui.tasks.scoring import checked_figure, rule_of, task_for
from modelacc_gui.views.findings import Check, Finding, Severity, TooFewRows, each_model, showing
from modelacc_gui.views.formatting import number

_NOTABLE_GAP = 0.05
_LARGE_GAP = 0.2
"""In skill, which runs from 0 for no model to 1 for a perfect one."""


def training_parts(review: Review) -> tuple[Split, tuple[str, ...]]:
    split = review.data.split
    if (
        split is None
        or not split.of_kind("train")
        or set(split.of_kind("train")) & set(review.judged_parts)
    ):
        raise Unavailable("no training rows stand apart")
    return split, split.of_kind("train")


def overfitting_of(ask: Asker, review: Review, model: str) -> Finding | None:
    split, training = training_parts(review)
    metric = usual_metric(ask, review, model)
    tested = rule_of(ask, review, model)
    trained = replace(tested, judged=tested.judged.within(review.scope.in_parts(training)))
    on_train, on_test = (ask(checked_figure(rule, metric)) for rule in (trained, tested))
    baseline = task_for(tested).baseline(ask, tested)
    if not baseline:
        raise Unavailable("there is no baseline to measure the gap by")
    trivial = baseline[metric].value
    if on_train.value is None or on_test.value is None or trivial is None:
        raise Unavailable("the figure has no value")
    # A perfect figure on the training rows has no interval, and needs none.
    gap = gap_between(
        replace(on_train, interval=on_train.interval or (on_train.value, on_train.value)), on_test
    )
    size = skill(metric, on_train.value, trivial) - skill(metric, on_test.value, trivial)
    if gap.sound_interval is None:
        raise Unavailable("the gap has no interval that holds")
    least, most = sorted(skill(metric, trivial + end, trivial) for end in gap.sound_interval)
    if least <= 0 and most > _LARGE_GAP:
        raise TooFewRows("the gap could be large")
    if least <= 0 or size < _NOTABLE_GAP:
        return None
    severity: Severity = "problem" if size > _LARGE_GAP and least > _NOTABLE_GAP else "caution"
    advice = "Expect the second figure on new rows. A simpler model or more data may do better."
    if len(review.data.names) > 1 and best_first(ask, review)[0] == model:
        severity = "note"
        advice = "It still does best on the judged rows, so the gap is no reason to drop it."
    how = "far better" if size > _LARGE_GAP else "better"
    return Finding(
        kind="overfit",
        severity=severity,
        title=f"{model} does {how} on its training rows",
        evidence=f"{review.metric(metric).label} is {number(on_train.value)} on "
        f"{split.title(training)}, and {number(on_test.value)} on "
        f"{split.title(review.judged_parts)}. {advice}",
        model=model,
        button="Show the parts",
        action=showing("splits", model),
    )


OVERFITTING = Check("overfitting", each_model(overfitting_of), order=40)
