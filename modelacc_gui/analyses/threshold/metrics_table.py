"""The table of one model's figures."""

from collections.abc import Callable
from functools import partial

from modelacc_gui.analyses.metric_names import shown_metrics
from modelacc_gui.metrics.binary.confusion import OUTCOMES
from modelacc_gui.metrics.catalogue import metric_named
from modelacc_gui.metrics.uncertainty.estimate import Estimate, Scores, gap_between
from modelacc_gui.records import replace
from modelacc_gui.review.questions.asking import Asker
from modelacc_gui.review.scores.thresholds import confusion_of, pinned_confusion
from modelacc_gui.review.state.review import Review
from modelacc_gui.review.state.settings import FigureSettings
from modelacc_gui.tasks.scoring import (
    baseline_of,
    is_one_class,
    model_scores,
    rule_of,
    task_for,
    task_on_show,
)
from modelacc_gui.views.formatting import (
    NARROW,
    amount,
    compact,
    figure_cell,
    interval_tip,
    no_value,
    number_cell,
    rough,
    span,
)
from modelacc_gui.views.panel import Analysis, Cell, Control, Grid, Panel, Ticks, Toggle

_FIRST_FEW = 6


def _explained(key: str, figure: Estimate, counts: dict[str, str], beta: float) -> str:
    metric = metric_named(key)
    lines = [metric.meaning]
    if counts and metric.formula:
        lines.append(metric.formula.format(beta="β", **{name: name.upper() for name in OUTCOMES}))
        lines.append(f"= {metric.formula.format(beta=f'{beta:g}', **counts)}")
    lines.append(no_value(figure) if figure.value is None else f"= {rough(figure.value)}")
    return "\n".join(lines)


def _interval_cell(figure: Estimate, review: Review) -> Cell:
    if figure.interval:
        text = compact(span(figure.interval)) + (NARROW if figure.caveat else "")
        return Cell(text, tip=interval_tip(figure), color="muted")
    if figure.value is not None and not figure.method and not review.resampling.rounds:
        return Cell("", tip="Review > Run the Bootstrap gives an interval.")
    return Cell(figure.reason if figure.value is None else "", color="muted")


def _offered(review: Review) -> list[str]:
    return shown_metrics(review, task_on_show(review).metrics_for(review.data))


def _chosen(review: Review) -> list[str]:
    offered = task_on_show(review).metrics_for(review.data)
    return [key for key in review.settings.figures.listed if key in offered]


def _first_few(review: Review) -> list[str]:
    """The user's own choice, or else the task's. F-beta goes by the name F1 while beta is 1."""
    offered = _offered(review)
    usual = [*task_on_show(review).first_metrics, *task_on_show(review).own_metrics(review.data)]
    keys = ["f1" if key == "fbeta" and key not in offered else key for key in usual]
    return _chosen(review) or [key for key in keys if key in offered][:_FIRST_FEW]


def _in_window(review: Review) -> list[str]:
    few = _first_few(review)
    if review.settings.figures.shows_all:
        return list(dict.fromkeys([*few, *_offered(review)]))
    return few


def _in_report(review: Review) -> list[str]:
    usual = [*task_on_show(review).listed_metrics, *task_on_show(review).own_metrics(review.data)]
    return _chosen(review) or [key for key in usual if key in _offered(review)]


def _beside(ask: Asker, review: Review, scores: Scores) -> tuple[str, dict[str, Cell]]:
    """What the figures are measured against: the pinned point, or else having no model."""
    pinned = pinned_confusion(ask, review) if is_one_class(review) else None
    if pinned is None:
        trivial = baseline_of(ask, review, is_one_class(review))
        return "No model", {
            key: number_cell(each.value) for key, each in trivial.items() if each.value is not None
        }
    before = pinned.scores(review.data.sample, review.settings.threshold.beta)
    changes = {key: gap_between(scores[key], each).value for key, each in before.items()}
    return "vs pinned", {
        key: number_cell(gap, signed=True) for key, gap in changes.items() if gap is not None
    }


def _scores(ask: Asker, review: Review, keys: list[str]) -> Scores:
    """The usual few do not wait for figures that are not on show."""
    if not review.resampling.rounds:
        rule = rule_of(ask, review, review.model, is_one_class(review))
        quick = task_for(rule).quick_scores(ask, rule)
        if quick and quick.keys() >= set(keys):
            return quick
    return model_scores(ask, review, review.model, is_one_class(review))


def _metrics(listed: Callable[[Review], list[str]], ask: Asker, review: Review) -> Panel:
    one_class = is_one_class(review)
    scores = _scores(ask, review, listed(review))
    counts = {}
    if one_class:
        confusion = confusion_of(ask, review, review.model)
        counts = {name: amount(getattr(confusion, name)) for name in OUTCOMES}
    title, beside = _beside(ask, review, scores)
    rows = []
    for key in [key for key in listed(review) if key in scores]:
        tip = _explained(key, scores[key], counts, review.settings.threshold.beta)
        value = replace(figure_cell(scores[key], interval=False), tip=tip)
        row = [Cell(review.metric(key).label, tip=tip), value, _interval_cell(scores[key], review)]
        row.insert(2 if title == "vs pinned" else 3, beside.get(key, Cell("")))
        rows.append(row)
    columns = [f"For '{review.positive}'" if one_class else "Metric", "Value", "95% interval"]
    columns.insert(2 if title == "vs pinned" else 3, title)
    if not beside:
        columns = columns[:3]
        rows = [row[:3] for row in rows]
    return Panel(grids=(Grid(tuple(columns), rows, essential=3),))


def _controls(ask: Asker, review: Review) -> list[Control]:
    options = tuple((key, review.metric(key).label) for key in _offered(review))
    return [
        Ticks("Choose Metrics", FigureSettings.listed, tuple(_first_few(review)), options),
        Toggle("All metrics", FigureSettings.shows_all, review.settings.figures.shows_all),
    ]


METRICS_TABLE = Analysis(
    "metrics",
    "Metrics",
    partial(_metrics, _in_window),
    _controls,
    method="Intervals are 95%: Wilson's for proportions, DeLong's and Newcombe's for AUC, t "
    "for means, "
    "and a seeded percentile bootstrap for the rest. Where rows belong to groups, they count "
    "groups. "
    "They take the trained model as fixed.",
)
REPORTED_METRICS = replace(METRICS_TABLE, show=partial(_metrics, _in_report))
