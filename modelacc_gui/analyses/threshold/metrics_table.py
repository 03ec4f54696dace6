"""Tables of one model's figures, and of each class's."""

from dataclasses import replace

from modelacc_gui.analyses.metric_names import label_of, shown_metrics
from modelacc_gui.metrics.confusion import OUTCOMES
from modelacc_gui.metrics.estimate import Estimate, Scores
from modelacc_gui.review.glossary import METRICS
from modelacc_gui.review.questions import Asker
from modelacc_gui.review.review import Review
from modelacc_gui.review.thresholds import confusion_of, pinned_confusion
from modelacc_gui.tasks.binary import BINARY
from modelacc_gui.tasks.regression import mean_baseline
from modelacc_gui.tasks.scoring import is_one_class, metrics_for, model_scores
from modelacc_gui.views.formatting import amount, compact, figure_cell, number_cell, span
from modelacc_gui.views.panel import Analysis, Cell, Grid, Panel


def _explained(key: str, figure: Estimate, counts: dict[str, str], beta: float) -> str:
    metric = METRICS[key]
    lines = [metric.meaning]
    if counts and metric.formula:
        lines.append(metric.formula.format(beta="β", **{name: name.upper() for name in OUTCOMES}))
        lines.append(f"= {metric.formula.format(beta=f'{beta:g}', **counts)}")
    lines.append(
        f"Undefined, because {figure.reason}." if figure.value is None else f"= {figure.value:.6g}"
    )
    return "\n".join(lines)


def _interval_cell(figure: Estimate, review: Review) -> Cell:
    if figure.interval:
        return Cell(
            compact(span(figure.interval)), tip=f"95% interval: {figure.method}", color="muted"
        )
    needs_bootstrap = (
        figure.value is not None and not figure.method and not review.resampling.rounds
    )
    return Cell("", tip="Run the bootstrap, under Compare, for an interval." * needs_bootstrap)


def _metrics(ask: Asker, review: Review) -> Panel:
    one_class, beta = is_one_class(review), review.settings.threshold.beta
    scores = model_scores(ask, review, review.model, one_class)
    confusion = confusion_of(ask, review, review.model) if one_class else None
    counts = {name: amount(getattr(confusion, name)) for name in OUTCOMES if confusion}
    keys = BINARY.metrics if one_class else metrics_for(review.data)
    columns = [f"For '{review.positive}'" if one_class else "Metric", "Value", "95% interval"]
    beside: Scores = {}
    if one_class and (pinned := pinned_confusion(ask, review)):
        columns.insert(2, "vs pinned")
        beside = pinned.scores(review.data.sample, beta)
    elif review.data.task == "regression":
        columns.append("Predicting the mean")
        beside = ask(mean_baseline(review.scope))
    rows = []
    for key in shown_metrics(review, [key for key in keys if key in scores]):
        figure, tip = scores[key], _explained(key, scores[key], counts, beta)
        value = replace(figure_cell(figure, interval=False), tip=tip, interval=None)
        row = [Cell(label_of(key, review), tip=tip), value, _interval_cell(figure, review)]
        if beside and one_class:
            before = beside.get(key, Estimate(None)).value
            is_known = before is not None and figure.value is not None
            row.insert(
                2, number_cell((figure.value or 0) - (before or 0), True) if is_known else Cell("")
            )
        elif beside:
            row.append(figure_cell(beside[key]))
        rows.append(row)
    return Panel(grids=(Grid(tuple(columns), rows),))


METRICS_TABLE = Analysis(
    "metrics",
    "Metrics",
    _metrics,
    method="Intervals are 95%: Wilson's for proportions, DeLong's for AUC, and a seeded percentile "
    "bootstrap for the rest. With importance weights only the bootstrap applies. They treat the "
    "rows as independent draws, and the trained model as fixed.",
)
