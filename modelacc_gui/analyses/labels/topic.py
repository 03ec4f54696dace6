"""What several labels a row add to the window and the report."""

from modelacc_gui.analyses.classes.panels import opening_class
from modelacc_gui.analyses.lead import lead_sentence
from modelacc_gui.analyses.threshold.metrics_table import METRICS_TABLE, REPORTED_METRICS
from modelacc_gui.metrics.binary.confusion import Confusion
from modelacc_gui.metrics.uncertainty.estimate import Scores
from modelacc_gui.review.questions.asking import Asker
from modelacc_gui.review.state.review import Review
from modelacc_gui.tasks.multilabel import per_label_scores
from modelacc_gui.tasks.scoring import rule_of
from modelacc_gui.tasks.task import DecisionRule
from modelacc_gui.views.formatting import amount_cell, figure_cell, number, rough
from modelacc_gui.views.marks import Axis, Plot, nearest_place, whisker
from modelacc_gui.views.panel import Analysis, Cell, Grid, Panel
from modelacc_gui.views.topic import TASK_TAB, Chapter, Topic, Workspace

_FIGURES = ("precision", "recall", "fbeta", "roc_auc", "average_precision")
_MOST_PLOTTED = 20


def _label_grid(
    review: Review, rule: DecisionRule, measured: dict[str, tuple[Confusion, Scores]]
) -> Grid:
    keys = [
        key for key in _FIGURES if rule.judged.has_scores or not review.metric(key).needs_scores
    ]
    columns = ("Label", "Rows", *(review.metric(key).label for key in keys))
    rows = [
        [Cell(label), amount_cell(confusion.positives), *(figure_cell(scores[key]) for key in keys)]
        for label, (confusion, scores) in measured.items()
    ]
    if rule.judged.has_scores:
        columns += ("Threshold",)
        for row, threshold in zip(rows, rule.label_thresholds, strict=True):
            row.append(Cell(rough(threshold), threshold))
    return Grid(columns, rows, actions=list(map(opening_class, review.data.classes)), essential=5)


def _by_label(ask: Asker, review: Review) -> Panel:
    rule = rule_of(ask, review, review.model)
    measured = dict(
        zip(review.data.classes, ask(per_label_scores(rule, review.resampling)), strict=True)
    )
    grid = _label_grid(review, rule, measured)
    figures = {
        label: scores["fbeta"]
        for label, (_, scores) in measured.items()
        if scores["fbeta"].value is not None
    }
    weakest = sorted(figures, key=lambda label: figures[label].value or 0.0)[:_MOST_PLOTTED]
    if not weakest:
        return Panel(answer="No label is true or predicted in these rows.", grids=(grid,))
    color = review.data.names.index(review.model)
    plot = Plot(
        Axis.share(review.metric("fbeta").label),
        Axis.of_names(weakest),
        tuple(
            mark
            for place, label in enumerate(weakest)
            for mark in whisker(figures[label], place, color)
        ),
        on_click=lambda _, y: opening_class(weakest[nearest_place(y, len(weakest))]),
    )
    return Panel(
        answer=f"'{review.model}' is weakest on '{weakest[0]}', with "
        f"{review.metric('fbeta').label} "
        f"{number(figures[weakest[0]].value or 0.0)}.",
        plots=(plot,),
        grids=(grid,),
        footnote=f"The plot shows the {_MOST_PLOTTED} weakest labels."
        if len(figures) > _MOST_PLOTTED
        else "",
    )


BY_LABEL = Analysis(
    "labels",
    "Each label",
    _by_label,
    method="Each label is judged at its own threshold. Averages skip the labels and rows where "
    "a figure "
    "has no value.",
)
_WORKSPACE = Workspace(
    key="labels",
    title="Labels",
    tab=TASK_TAB,
    lead=lead_sentence,
    rows="shown",
    left=(BY_LABEL,),
    bottom=(METRICS_TABLE,),
    left_share=0.5,
    bottom_share=0.42,
)
_CHAPTER = Chapter("labels", "Labels", (REPORTED_METRICS, BY_LABEL), for_each_model=True)
LABELS = Topic(
    needs=("has_label_sets",),
    workspaces=lambda _: [_WORKSPACE],
    chapters=lambda _: [_CHAPTER],
)
