"""The Overview: the answer, a few large figures, what needs attention, and the models ranked."""

from modelacc_gui.analyses.compare.panels import NO_MODEL, deciding_choice
from modelacc_gui.analyses.compare.standings import deciding_standings
from modelacc_gui.analyses.compare.verdicts import best_sentence
from modelacc_gui.analyses.lead import headline, unchosen_threshold
from modelacc_gui.analyses.merit import best_first
from modelacc_gui.analyses.overview.checkup import Checkup
from modelacc_gui.analyses.overview.gate import checked_requirements, gate_controls
from modelacc_gui.metrics.uncertainty.estimate import Estimate
from modelacc_gui.review.questions.asking import Asker
from modelacc_gui.review.scores.points import in_points
from modelacc_gui.review.scores.thresholds import chosen_threshold
from modelacc_gui.review.state.review import Review
from modelacc_gui.review.state.settings import ViewSettings
from modelacc_gui.tasks.required import requirements_on
from modelacc_gui.tasks.scoring import (
    NOT_GIVEN,
    baseline_of,
    deciding_metric,
    model_scores,
    task_of,
)
from modelacc_gui.views.formatting import NARROW, figure_cell, interval_tip, number, percent, rough
from modelacc_gui.views.marks import Axis, Color, Mark, Plot, nearest_place, whisker
from modelacc_gui.views.panel import Analysis, Cell, Control, Grid, KeyFigure, Panel
from modelacc_gui.wording import shorten

_KEY_FIGURES = 4
_MOST_RANKED = 12


def _reference(ask: Asker, review: Review, metric: str) -> tuple[str, float | None]:
    """What a figure is measured against: a requirement, the goal, or else having no model."""
    if required := requirements_on(review, metric):
        return "required", required[0].level
    if review.data.traits.has_threshold:
        goal = chosen_threshold(ask, review, review.model).goal
        if goal is not None and goal.kind == metric:
            return "goal", goal.level
        # Flagging at random finds as many as it flags, and is right as often as the class is
        # common.
        chance = {"recall": "flag_rate", "precision": "average_precision"}.get(metric)
        if chance is not None:
            source = (
                model_scores(ask, review, review.model)
                if metric == "recall"
                else baseline_of(ask, review)
            )
            return "by chance", source[chance].value
    return NO_MODEL, baseline_of(ask, review).get(metric, NOT_GIVEN).value


def _key_figure(ask: Asker, review: Review, metric: str, figure: Estimate) -> KeyFigure:
    value = figure.value or 0.0
    ends = figure.interval or (value, value)
    name, level = _reference(ask, review, metric)
    low = 0.0
    high = 1.0
    is_share = review.data.traits.has_measures and review.data.models[0].are_probabilities
    is_free = review.metric(metric).span[1] > 1 and not (
        is_share and review.metric(metric).span[0] < 0
    )
    if is_free or min(ends) < 0 or max(ends) > 1:
        reach = 1.15 * max(map(abs, (*ends, level or 0.0))) or 1.0
        low = -reach if review.metric(metric).span[0] < 0 else 0.0
        high = min(reach, review.metric(metric).span[1])
    show = percent if review.metric(metric).is_percent else number
    interval = f"{show(ends[0])} to {show(ends[1])}" if figure.interval else ""
    return KeyFigure(
        label=review.metric(metric).label,
        value=show(value),
        interval=interval + NARROW if interval and figure.caveat else interval,
        band=((ends[0] - low) / (high - low), (ends[1] - low) / (high - low)),
        color=review.data.names.index(review.model),
        reference="" if level is None else f"{name} {show(level)}",
        reference_at=min(1.0, max(0.0, ((level or 0.0) - low) / (high - low))),
        tip=f"{review.metric(metric).meaning} {interval_tip(figure)}".strip(),
    )


def _context(ask: Asker, review: Review) -> str:
    sentences = []
    if earlier := review.data.input.earlier:
        sentences.append(
            f"That is on {earlier.source.name}; the new rows have no truth yet. See Time."
        )
    if len(review.data.names) > 1:
        sentences.append(best_sentence(ask, deciding_standings(ask, review), review))
    if review.data.traits.has_threshold and review.one_class(review.model).has_scores:
        threshold = chosen_threshold(ask, review, review.model)
        sentences.append(
            f"A score {threshold.units.relation} {rough(threshold.shown)}"
            f"{in_points(ask, review, review.model, threshold.value)} is flagged: {threshold.why}."
        )
    return " ".join(sentences)


def _headline(ask: Asker, review: Review) -> Panel:
    task = task_of(review.data)
    scores = model_scores(ask, review, review.model)
    keys = [*task.headline_metrics, *task.own_metrics(review.data)]
    known = [key for key in keys if scores.get(key, NOT_GIVEN).value is not None]
    return Panel(
        answer=headline(ask, review, task),
        detail=_context(ask, review),
        figures=tuple(_key_figure(ask, review, key, scores[key]) for key in known[:_KEY_FIGURES]),
    )


def attention_panel(ask: Asker, review: Review, found: Checkup) -> Panel:
    met = [each for each in checked_requirements(ask, review) if each.is_met]
    findings = (*found.findings, *unchosen_threshold(ask, review))
    all_clear = "Nothing needs attention."
    if found.undecided:
        all_clear = "Nothing was found, but some checks need more rows."
    return Panel(
        answer="" if findings else all_clear,
        findings=findings,
        passed=tuple(f"{each.model} meets {each.rule}. {each.evidence}" for each in met),
        footnote=found.quiet_line,
    )


def requirement_controls(ask: Asker, review: Review) -> list[Control]:
    return gate_controls(review)


def _ranked(ask: Asker, review: Review) -> Panel:
    metric = deciding_metric(review)
    order = best_first(ask, review)[:_MOST_RANKED]
    figures = {name: model_scores(ask, review, name).get(metric, NOT_GIVEN) for name in order}
    if trivial := baseline_of(ask, review):
        figures[NO_MODEL] = trivial.get(metric, NOT_GIVEN)
    marks: list[Mark] = []
    extents: list[float] = []
    labels = []
    for place, (name, figure) in enumerate(figures.items()):
        color: Color = review.data.names.index(name) if name in order else "negative"
        marks += whisker(figure, place, color)
        extents += [each for each in (figure.value, *(figure.interval or ())) if each is not None]
        labels.append(f"{shorten(name, 22)}   {figure_cell(figure, interval=False).text}")
    plot = Plot(
        Axis.around(review.metric(metric).label, extents),
        Axis.of_names(labels),
        tuple(marks),
        on_click=lambda _, y: ViewSettings.model.to(order[nearest_place(y, len(order))]),
    )
    rows = [[Cell(name), figure_cell(figure)] for name, figure in figures.items()]
    return Panel(plots=(plot,), behind=Grid(("Model", review.metric(metric).label), rows))


HEADLINE = Analysis("headline", "How good is it?", _headline)
RANKED = Analysis("ranked", "Models", _ranked, lambda _, review: [deciding_choice(review)])
