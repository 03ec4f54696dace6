"""Accuracy against coverage, with the line below which the model abstains."""

import numpy as np

from modelacc_gui.analyses.threshold.matrix import heat_map
from modelacc_gui.metrics.arrays import Floats
from modelacc_gui.metrics.binary.goals import Solution
from modelacc_gui.metrics.calibration import probabilities
from modelacc_gui.metrics.multiclass.abstention import coverage_and_accuracy
from modelacc_gui.metrics.uncertainty.estimate import Scores
from modelacc_gui.records import replace
from modelacc_gui.review.questions.asking import Asker, question
from modelacc_gui.review.scores.abstaining import (
    abstention,
    answered_rows,
    is_abstaining,
    kept_abstention,
    top_label,
)
from modelacc_gui.review.scores.one_class import ranked_scores
from modelacc_gui.review.state.declaration import Change
from modelacc_gui.review.state.repairing import fitting_again
from modelacc_gui.review.state.review import ModelOnRows, Review
from modelacc_gui.review.state.settings import ConfidenceSettings
from modelacc_gui.tasks.binary_figures import is_probability, operating_scores
from modelacc_gui.tasks.task import DecisionRule
from modelacc_gui.views.formatting import percent, rough, whole_percent, with_interval
from modelacc_gui.views.marks import Axis, Line, Mark, Plot, Rule
from modelacc_gui.views.panel import Analysis, Control, Number, Panel, Toggle, button
from modelacc_gui.views.plain_data import Json, plain_figures


def _answered(ask: Asker, review: Review, model: str) -> tuple[Solution, Scores]:
    """Coverage and accuracy are the flag rate and precision of "the top label is right"."""
    found = abstention(ask, review, model)
    scores = operating_scores(
        ask, DecisionRule(top_label(review, model), found.threshold), review.resampling
    )
    return found, {"coverage": scores["flag_rate"], "accuracy": scores["precision"]}


def _is_assured(review: Review, found: Solution) -> bool:
    chosen = review.settings.confidence
    return chosen.goal is not None and chosen.assured and not found.shortfall


def abstain_json(ask: Asker, review: Review, model: str) -> Json:
    if not is_abstaining(review):
        return {"abstain": None}
    if (
        len(review.data.names) > 1
        and review.data.traits.has_classes
        and not review.one_class(model).on_top_label().has_scores
    ):
        return {"abstain": None}
    found, scores = _answered(ask, review, model)
    is_kept = kept_abstention(review, model) is not None
    return {
        "abstain": {
            "threshold": found.threshold,
            **plain_figures(scores),
            "assured": _is_assured(review, found) and not is_kept,
            "kept": is_kept,
            "shortfall": found.shortfall or None,
        }
    }


@question("Tracing accuracy against coverage", quick=True)
def _curve(ask: Asker, top: ModelOnRows, color: int) -> tuple[Line, Floats]:
    ranked = ask(ranked_scores(top))
    thresholds = np.append(ranked.lowest, probabilities.equal_count_edges(ranked, 200))[::-1]
    return Line(*coverage_and_accuracy(ranked, thresholds), color, top.name), thresholds


def _abstain(ask: Asker, review: Review) -> Panel:
    found, scores = _answered(ask, review, review.model)
    sure = [
        name
        for name in review.data.names
        if is_probability(ask, review.one_class(name).on_top_label())
    ]
    curves = {
        name: ask(_curve(top_label(review, name), review.data.names.index(name))) for name in sure
    }
    own, thresholds = curves[review.model]
    coverage = scores["coverage"].value or 0.0
    accuracy = scores["accuracy"].value

    def move(x: float, _: float) -> Change:
        return _below(float(thresholds[np.abs(own.x - x).argmin()]))

    lines = tuple(line for line, _ in curves.values())
    live: list[Mark] = [Rule(coverage, True, "accent", dash=0, width=2)]
    if review.settings.confidence.goal is not None:
        live.append(Rule(review.settings.confidence.goal, False, "good"))
    y = Axis.around("Accuracy there", *(line.y for line in lines), 1)
    plot = Plot(
        Axis.share("Share of rows answered"),
        y,
        lines,
        live=tuple(live),
        on_click=move,
        on_drag=move,
    )
    if accuracy is None:
        return Panel(answer=f"'{review.model}' answers no row at this confidence.", plots=(plot,))
    detail = [found.shortfall, f"Accuracy there is {with_interval(scores['accuracy'])}."]
    if is_abstaining(review):
        detail.append(f"It abstains below {rough(found.threshold)}.")
    if kept_abstention(review, review.model) is not None:
        detail.append("That is kept from the earlier data.")
    elif _is_assured(review, found):
        detail.append("On new rows that reaches the goal 19 times in 20.")
    elif review.settings.confidence.goal is not None and review.is_tuned_on_judged:
        detail.append("That was tuned on these rows, which flatters it.")
    answer = f"Answering {whole_percent(coverage)} of rows, it is right on {percent(accuracy)}."
    return Panel(answer=answer, detail=" ".join(detail).strip(), plots=(plot,))


def _below(threshold: float | None) -> Change:
    return ConfidenceSettings.below.to(threshold) | ConfidenceSettings.goal.to(None)


def _controls(ask: Asker, review: Review) -> list[Control]:
    chosen = review.settings.confidence
    controls: list[Control] = [
        Number("Abstain below", _below, chosen.below, limits=(0, 1), blank="never"),
        Number(
            "or reach accuracy",
            lambda goal: _below(None) | ConfidenceSettings.goal.to(goal),
            chosen.goal,
            limits=(0, 1),
            blank="any",
        ),
    ]
    if chosen.goal is not None:
        controls.append(Toggle("Assure it", ConfidenceSettings.assured, chosen.assured))
    if kept_abstention(review, review.model) is not None:
        controls.append(button("Solve Again on These Rows", fitting_again(review, "abstention")))
    return controls


ABSTAIN = Analysis(
    "abstain",
    "How many rows can be automated?",
    _abstain,
    _controls,
    "A row is answered if the confidence in its top label is at or above the line.",
)
ANSWERED = Analysis(
    "answered",
    "The rows that are answered",
    lambda ask, review: replace(heat_map(ask, review, answered_rows(ask, review)), answer=""),
)
