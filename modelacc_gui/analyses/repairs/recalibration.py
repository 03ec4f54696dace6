"""Recalibrating, and whether it helped."""

from contextlib import suppress
from functools import partial

from msgspec.structs import asdict

from modelacc_gui.analyses.calibration.panels import BRIER
from modelacc_gui.analyses.compare.comparison import paired_test
from modelacc_gui.analyses.metric_names import in_sentence
from modelacc_gui.analyses.repairs.fitted_on import FIT_AGAIN, fitted_on
from modelacc_gui.errors import Unavailable
from modelacc_gui.metrics.repairs.fits import Fit, LogisticFit, TemperatureFit
from modelacc_gui.metrics.uncertainty.estimate import Estimate
from modelacc_gui.records import replace
from modelacc_gui.review.questions.asking import Asker, question
from modelacc_gui.review.scores.recalibrating import is_cross_fitted, whole_fit
from modelacc_gui.review.state.amended import methods_for
from modelacc_gui.review.state.repairing import fitting_again, recalibrated_of, recalibrating
from modelacc_gui.review.state.review import Resampling, Review
from modelacc_gui.tasks.scoring import NOT_GIVEN, plain_scores, rule_of
from modelacc_gui.tasks.task import DecisionRule
from modelacc_gui.views.formatting import number
from modelacc_gui.views.panel import Analysis, Choice, Control, Panel, button
from modelacc_gui.views.plain_data import Json
from modelacc_gui.wording import counted

_SAME_SLOPE = 0.05


def derived_json(ask: Asker, review: Review, model: str) -> Json:
    if model not in review.recalibrated:
        return {"derived": None}
    described = review.model_named(model)
    kept = review.kept_for(model).recalibration
    derived = {
        "from": review.base_of(model),
        "method": review.settings.repairs.method,
        "cross_fitted": is_cross_fitted(ask, described),
        "kept_from": kept and kept.rows.source,
        "parameters": asdict(whole_fit(ask, described).fit),
    }
    return {"derived": derived}


def _effect_of(fit: LogisticFit) -> str:
    if fit.slope < 0:
        return "turns the order of the scores round"
    if fit.floor is None:
        return "lays the scores on an S-shaped curve"
    if abs(fit.slope - 1) > _SAME_SLOPE:
        return "draws the probabilities together" if fit.slope < 1 else "spreads the probabilities"
    return "keeps the spread of the probabilities, and corrects their level"


def _described(fit: Fit) -> str:
    if isinstance(fit, LogisticFit):
        line = f"slope {number(fit.slope)}, intercept {number(fit.intercept)}"
        return f"It {_effect_of(fit)} ({line})."
    if isinstance(fit, TemperatureFit):
        effect = "less sure" if fit.temperature > 1 else "surer"
        return f"A temperature of {number(fit.temperature)} makes the model {effect}."
    return f"The isotonic fit has {counted(len(set(fit.probabilities)), 'level')}."


@question("Testing the recalibration")
def _change(
    ask: Asker, before: DecisionRule, after: DecisionRule, metric: str, resampling: Resampling
) -> Estimate:
    return paired_test(ask, (before, after), before, after, metric, resampling).difference


def _whether_it_helped(ask: Asker, review: Review, model: str) -> str:
    metric = "brier" if review.data.traits.has_threshold else "log_loss"
    label = in_sentence(metric, review)
    base = review.base_of(model)
    rules = [rule_of(ask, review, name) for name in (base, model)]
    rules = [DecisionRule(rule.judged) for rule in rules]  # No threshold plays a part.
    before, after = (ask(plain_scores(rule)).get(metric, NOT_GIVEN).value for rule in rules)
    if before is None or after is None:
        return f"Recalibrating turns the scores of '{base}' into probabilities."
    move = f"the {label} of '{base}' goes from {number(before)} to {number(after)}"
    interval = ask(_change(rules[0], rules[1], metric, review.resampling)).sound_interval
    if interval is None:
        return f"With recalibration, {move}. Lower is better."
    if interval[1] < 0:
        return f"Recalibrating helps: {move}."
    if interval[0] > 0:
        return f"Recalibrating does harm: {move}."
    return f"Recalibrating makes no clear difference: {move}."


def _show(ask: Asker, review: Review) -> Panel:
    model = recalibrated_of(review, review.model)
    if model is None:
        return BRIER.show(ask, review)
    described = review.model_named(model)
    whole = whole_fit(ask, described)
    is_kept = review.kept_for(model).recalibration is not None
    where = fitted_on(review, whole.rows, is_kept, is_cross_fitted(ask, described))
    scores = Panel()
    with suppress(Unavailable):
        scores = BRIER.show(ask, review)
    return replace(
        scores,
        answer=_whether_it_helped(ask, review, model),
        detail=f"{_described(whole.fit)} {where}",
    )


def _controls(ask: Asker, review: Review) -> list[Control]:
    methods = methods_for(review.data)
    if not methods:
        return []
    options = ((None, "no"), *((method, method) for method in methods))
    chosen = review.settings.repairs.method if review.recalibrated else None
    controls: list[Control] = [
        Choice("Recalibrate", partial(recalibrating, review, review.model), chosen, options)
    ]
    if any(review.kept_for(model).recalibration for model in review.recalibrated):
        controls.append(button(FIT_AGAIN, fitting_again(review, "recalibration")))
    return controls


RECALIBRATION = Analysis(
    "brier",
    "Probability scores",
    _show,
    _controls,
    "A recalibration is fitted on the tuning rows. Where those are also judged, each gets the "
    "scores of a fit on the other four of five folds, with groups kept whole.",
)
