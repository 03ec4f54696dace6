"""Checks of how far a model is from having no model, and from being perfect."""

from collections.abc import Iterator

from modelacc_gui.analyses.merit import skill, usual_metric
from modelacc_gui.data.tables.predictions import Predictions, holds_class
from modelacc_gui.errors import Unavailable
from modelacc_gui.metrics.arrays import tally
from modelacc_gui.metrics.sample import Sample
from modelacc_gui.metrics.uncertainty.estimate import Estimate
from modelacc_gui.review.questions.asking import Asker
from modelacc_gui.review.questions.filtering import restricted
from modelacc_gui.review.scores.one_class import labels_only
from modelacc_gui.review.state.review import Review
from modelacc_gui.review.state.settings import ViewSettings
from modelacc_gui.tasks.scoring import (
    NOT_GIVEN,
    checked_figure,
    plain_scores,
    rule_of,
    task_for,
    task_of,
)
from modelacc_gui.views.findings import Check, Finding, TooFewRows, each_model, showing
from modelacc_gui.views.formatting import number, with_interval
from modelacc_gui.wording import and_list, counted, plural

_LITTLE_SKILL = 0.1
_CLEARLY_REVERSED = 0.45
_TOO_GOOD = 0.998
_ENOUGH_ROWS = 30
"""Of a class, or in all. With fewer, an interval spans a third of the scale."""
_ENOUGH_TO_SUSPECT = 100
_EFFECTS = (
    "no-better-than-baseline",
    "miscalibrated",
    "weak-segment",
    "suspect-labels",
    "flags-nobody",
)


def _measured(ask: Asker, review: Review, model: str) -> tuple[str, Estimate, float]:
    """The model's usual metric, its figure with a closed-form interval, and that of no model."""
    rule = rule_of(ask, review, model)
    metric = usual_metric(ask, review, model)
    figure = ask(plain_scores(rule))[metric]
    trivial = task_for(rule).baseline(ask, rule)[metric].value
    if figure.value is None or trivial is None:
        raise Unavailable(figure.reason)
    if figure.interval is None:
        figure = ask(checked_figure(rule, metric))
    return metric, figure, trivial


def _reversed(ask: Asker, review: Review, model: str) -> Finding | None:
    if not review.one_class(model).has_scores:
        raise Unavailable(labels_only(model))
    _, auc, _ = _measured(ask, review, model)
    low, high = auc.sound_interval or (0.0, 1.0)
    is_low = (auc.value or 0) <= _CLEARLY_REVERSED
    could_be_low = is_low or (auc.interval is not None and low <= _CLEARLY_REVERSED)
    if could_be_low and high >= 0.5:
        raise TooFewRows("the scores could run either way")
    if not is_low:
        return None
    is_reversed = review.reading_of(model).is_reversed
    return Finding(
        kind="reversed",
        severity="problem",
        title=f"The scores of {model} run backwards",
        evidence=f"ROC AUC is {with_interval(auc)}, so "
        f"{review.data.class_title(review.positive)} rows "
        "tend to score lower. The scores may be those of the other class.",
        model=model,
        button="Reverse them",
        action=review.with_reversal(model, not is_reversed) | ViewSettings.model.to(model),
        explains=_EFFECTS,
    )


def _no_better(ask: Asker, review: Review, model: str) -> Finding | None:
    metric, figure, trivial = _measured(ask, review, model)
    ends = figure.sound_interval or (figure.value or 0.0, figure.value or 0.0)
    least, most = sorted(skill(metric, end, trivial) for end in ends)
    if least > 0:
        return None
    # A model that seeks a rare class can lose on accuracy and still be of use.
    agreement = ask(plain_scores(rule_of(ask, review, model))).get("mcc", NOT_GIVEN).value or 0.0
    is_useful = metric == "accuracy" and agreement > _LITTLE_SKILL
    is_sure = figure.sound_interval is not None and most < _LITTLE_SKILL and not is_useful
    title = f"{model} may be no better than having no model"
    advice = "More rows would show whether it is of use."
    if is_sure:
        title = f"{model} is {'worse' if most < 0 else 'no better'} than having no model"
        advice = "Check that the right columns were chosen, or else do not use it."
    elif is_useful:
        advice = "It does find some rows of the rarer classes, so judge it on those."
    return Finding(
        kind="no-better-than-baseline",
        severity="problem" if is_sure else "caution",
        title=title,
        evidence=f"{review.metric(metric).label} is {with_interval(figure)}, against "
        f"{number(trivial)} with none. {advice}",
        model=model,
        button="Compare",
        action=showing("compare", model),
        explains=_EFFECTS[1:] if is_sure else (),
    )


def _too_good(ask: Asker, review: Review, model: str) -> Finding | None:
    metric, figure, trivial = _measured(ask, review, model)
    if skill(metric, figure.value or 0.0, trivial) < _TOO_GOOD:
        return None
    sample = restricted(ask, review.scope).sample
    if (sample.cases if sample.is_in_blocks else sample.units) < _ENOUGH_TO_SUSPECT:
        raise TooFewRows("a few rows can all be right by luck")
    return Finding(
        kind="too-good",
        severity="caution",
        title=f"{model} may be too good to be true",
        evidence=f"{review.metric(metric).label} is {number(figure.value or 0.0)}. Check that it "
        "was not trained on these rows, and that no feature gives the answer away.",
        model=model,
        button="Show the figures",
        action=showing(task_of(review.data).home, model),
    )


def _class_sizes(rows: Predictions) -> dict[str, float]:
    if not rows.traits.has_classes:
        return {"": rows.sample.cases}
    plain = Sample(len(rows), counts=rows.sample.counts)
    if rows.traits.has_one_label:
        sizes = tally(rows.codes, len(rows.classes), plain.counts).tolist()
    else:
        sizes = [
            plain.total_of(holds_class(rows.actual, code)) for code in range(len(rows.classes))
        ]
    return dict(zip(rows.classes, sizes, strict=True))


def _too_few(ask: Asker, review: Review) -> Iterator[Finding]:
    sizes = _class_sizes(restricted(ask, review.scope))
    few = [name for name in sizes if sizes[name] < _ENOUGH_ROWS]
    # A class that is only ever predicted is named last, since it has no figures to be unsure of.
    few.sort(key=lambda name: (sizes[name] == 0, sizes[name]))
    if not few:
        return
    unit = review.data.traits.unit
    counts = [
        f"{counted(sizes[name], unit)}{f' of {review.data.class_title(name)}' if name else ''}"
        for name in few
    ]
    yield Finding(
        kind="too-few",
        severity="caution",
        title=f"There are too few {plural(unit)} to be sure",
        evidence=f"With only {and_list(counts, 3)}, the figures could be far from the truth: "
        "read their intervals.",
        button="Show the intervals",
        action=showing(task_of(review.data).home),
    )


def _has_baseline(review: Review) -> bool:
    """Nothing says what grade having no model would earn."""
    return not review.data.traits.has_grades


SKILL_CHECKS = (
    Check(
        "direction of scores",
        each_model(_reversed),
        order=10,
        applies=lambda review: review.data.traits.has_threshold,
    ),
    Check("skill", each_model(_no_better), order=20, applies=_has_baseline),
    Check("leakage", each_model(_too_good), order=30, applies=_has_baseline),
    Check("number of rows", _too_few, order=50),
)
