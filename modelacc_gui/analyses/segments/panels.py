"""A metric by segment, and the search for weak segments."""

import numpy as np

from modelacc_gui.analyses.metric_names import in_sentence, label_of, metric_choice
from modelacc_gui.analyses.segments.breakdown import BINS, Segment, breakdown, gaps
from modelacc_gui.analyses.segments.weak import weak_segments
from modelacc_gui.errors import Unavailable
from modelacc_gui.review.column_values import segment_columns
from modelacc_gui.review.filtering import describe, value_text
from modelacc_gui.review.questions import Asker
from modelacc_gui.review.records import Condition
from modelacc_gui.review.review import Resampling, Review
from modelacc_gui.review.setting import Change
from modelacc_gui.review.settings import ScopeSettings, SegmentSettings, ViewSettings
from modelacc_gui.tasks.scoring import metrics_for, model_scores, rules_of, task_of
from modelacc_gui.views.formatting import (
    amount_cell,
    figure_cell,
    model_cell,
    number,
    number_cell,
    p_cell,
)
from modelacc_gui.views.marks import Axis, Mark, Plot, Points, Rule, Strokes, floats
from modelacc_gui.views.panel import (
    Analysis,
    Cell,
    Choice,
    Control,
    Grid,
    Number,
    Panel,
    Toggle,
    as_options,
)

_CLOSED_FORM = (
    "precision",
    "recall",
    "accuracy",
    "specificity",
    "fpr",
    "miss_rate",
    "flag_rate",
    "roc_auc",
)
_FAIRNESS = ("flag_rate", "fpr", "miss_rate")
_MOST_PLOTTED = 40


def _chosen(ask: Asker, review: Review) -> tuple[tuple[str, ...], str]:
    data, settings = review.data, review.settings
    asked = dict.fromkeys((settings.segments.by, settings.segments.also_by))
    columns = [name for name in asked if name is not None and name in data.table.columns]
    if not (columns := columns or segment_columns(ask, data)[:1]):
        raise Unavailable("The file has no other column by which to group its rows.")
    metric = settings.segments.metric
    return tuple(columns), metric if metric and metric in metrics_for(data) else task_of(
        data
    ).segment_metric


def _restrict(review: Review, conditions: tuple[Condition, ...]) -> Change:
    return ScopeSettings.filters.to(
        tuple(dict.fromkeys((*review.settings.scope.filters, *conditions)))
    )


def _plot(ask: Asker, review: Review, segments: list[Segment], metric: str) -> Plot:
    marks: list[Mark] = []
    names, extents = review.data.names, []
    for color, name in enumerate(names):
        x = floats([segment.value(name, metric) for segment in segments])
        y = floats(range(len(segments))) + 0.6 * ((color + 0.5) / len(names) - 0.5)
        spans = [segment.figure(name, metric).interval or (np.nan, np.nan) for segment in segments]
        low, high = floats(spans).T
        overall = model_scores(ask, review, name).get(metric)
        if overall and overall.value is not None:
            marks.append(Rule(overall.value, True, color))
        marks += [Strokes(low, y, high, y, color), Points(x, y, color, name, 7)]
        extents += [x, low, high]

    def restrict(_: float, y: float) -> Change:
        return _restrict(review, segments[int(np.clip(round(y), 0, len(segments) - 1))].conditions)

    labels = [", ".join(map(value_text, segment.conditions)) for segment in segments]
    x_axis = Axis.around(f"{label_of(metric, review)} (dashed: all rows)", *extents)
    return Plot(x_axis, Axis.of_names(labels), tuple(marks), on_click=restrict)


def _segments(ask: Asker, review: Review) -> Panel:
    (columns, metric), rules, names = _chosen(ask, review), rules_of(ask, review), review.data.names
    is_closed = metric in _CLOSED_FORM and review.data.sample.is_counted
    resampling = Resampling() if is_closed else review.resampling
    # Values first; intervals that need the bootstrap follow.
    if ask.if_ready(gaps(rules, columns, metric, resampling)) is None:
        resampling = Resampling()
    segments = ask(breakdown(rules, columns, BINS, resampling))
    gap_rows = ask(gaps(rules, columns, metric, resampling))
    extra = [key for key in _FAIRNESS if review.data.task == "binary" and key != metric]
    rows = []
    for segment, gap in zip(segments, gap_rows, strict=True):
        row = [*(Cell(value_text(c)) for c in segment.conditions), amount_cell(segment.rows)]
        for name in names:
            row += [figure_cell(segment.figure(name, metric)), figure_cell(gap[name], True, False)]
        row += [figure_cell(segment.figure(n, key), interval=False) for key in extra for n in names]
        rows.append(row)
    titles = [*columns, "Rows", *(title for name in names for title in (name, "vs rest"))]
    titles += [f"{label_of(key, review)}: {name}" for key in extra for name in names]
    grid = Grid(tuple(titles), rows, actions=[_restrict(review, s.conditions) for s in segments])
    largest = sorted(segments, key=lambda segment: -segment.rows)[:_MOST_PLOTTED]
    plotted = [segment for segment in segments if segment in largest]
    footnote = f"The plot shows the {_MOST_PLOTTED} largest segments." * (
        len(plotted) < len(segments)
    )
    plot = _plot(ask, review, plotted, metric)
    return Panel(_range(review, segments, metric), (plot,), (grid,), footnote=footnote)


def _range(review: Review, segments: tuple[Segment, ...], metric: str) -> str:
    known = [s for s in segments if not np.isnan(s.value(review.model, metric))]
    known.sort(key=lambda segment: segment.value(review.model, metric))
    if len(known) < 2:
        return ""
    low, high = (
        f"{number(s.value(review.model, metric))} ({describe(s.conditions)})"
        for s in (known[0], known[-1])
    )
    return f"The {in_sentence(metric, review)} of '{review.model}' runs from {low} to {high}."


def _controls(ask: Asker, review: Review) -> list[Control]:
    columns, metric = _chosen(ask, review)
    options = as_options(
        dict.fromkeys([*segment_columns(ask, review.data), *review.data.features, *columns])
    )
    second = columns[1] if len(columns) > 1 else None
    return [
        metric_choice(review, SegmentSettings.metric, metric, directed=False),
        Choice("by", SegmentSettings.by, columns[0], options),
        Choice(
            "and",
            lambda name: SegmentSettings.by.to(columns[0]) | SegmentSettings.also_by.to(name),
            second,
            ((None, "nothing else"), *options),
        ),
    ]


def _weak(ask: Asker, review: Review) -> Panel:
    if not review.settings.segments.find_weak:
        raise Unavailable(
            "This searches every column and pair of columns for where a model does worse."
        )
    rules, fewest = rules_of(ask, review), review.settings.segments.smallest
    results = ask.each(weak_segments(rule, fewest) for rule in rules)
    found = [(name, s) for name, own in zip(review.data.names, results, strict=True) for s in own]
    if not found:
        return Panel(f"No segment of {fewest:,} rows or more is weaker than chance would explain.")
    found.sort(key=lambda pair: -pair[1].strength)
    rows = [
        [
            model_cell(review, name),
            Cell(describe(s.conditions)),
            amount_cell(s.rows),
            Cell(label_of(s.metric, review)),
            number_cell(s.inside),
            number_cell(s.outside),
            p_cell(s.p),
        ]
        for name, s in found
    ]
    name, top = found[0]
    finding = (
        f"'{name}' is weak where {describe(top.conditions)}: "
        f"{in_sentence(top.metric, review)} "
        f"{number(top.inside)}, against {number(top.outside)} elsewhere."
    )
    columns = ("Model", "Where", "Rows", "Metric", "There", "Elsewhere", "Adjusted p")
    actions = [_restrict(review, s.conditions) | ViewSettings.model.to(name) for name, s in found]
    return Panel(finding, grids=(Grid(columns, rows, actions=actions),))


def _weak_controls(ask: Asker, review: Review) -> list[Control]:
    settings = review.settings
    return [
        Toggle("Find weak segments", SegmentSettings.find_weak, settings.segments.find_weak),
        Number("Fewest rows", SegmentSettings.smallest, settings.segments.smallest),
    ]


SEGMENTS = Analysis(
    "segments",
    "Segments",
    _segments,
    _controls,
    "Numbers and dates are binned at their quintiles. Every segment uses the threshold chosen on "
    "all rows. Intervals of segments are not adjusted for their number.",
)
WEAK = Analysis(
    "weak",
    "Weak segments",
    _weak,
    _weak_controls,
    "Weak segments are sought within each true class, in single columns and pairs, and reported "
    "only if they hold after Bonferroni's correction for every candidate.",
)
