"""A metric by segment."""

from collections.abc import Sequence

import numpy as np

from modelacc_gui.analyses.metric_names import in_sentence, metric_choice
from modelacc_gui.analyses.segments.breakdown import (
    BINS,
    Segment,
    breakdown,
    gaps,
    segment_columns_of,
)
from modelacc_gui.analyses.segments.plot import segments_plot
from modelacc_gui.errors import Unavailable
from modelacc_gui.metrics.uncertainty.estimate import Estimate
from modelacc_gui.records import replace
from modelacc_gui.review.questions.asking import Asker
from modelacc_gui.review.questions.column_values import segment_columns
from modelacc_gui.review.questions.filtering import describe, value_text
from modelacc_gui.review.state.declaration import Change
from modelacc_gui.review.state.records import Condition
from modelacc_gui.review.state.review import Resampling, Review
from modelacc_gui.review.state.settings import ScopeSettings, SegmentSettings
from modelacc_gui.tasks.scoring import (
    NOT_GIVEN,
    metrics_for,
    plain_scores,
    rules_of,
    task_of,
)
from modelacc_gui.views.formatting import (
    amount_cell,
    figure_cell,
    number,
)
from modelacc_gui.views.marks import Plot, Rule, nearest_place
from modelacc_gui.views.panel import (
    Analysis,
    Cell,
    Choice,
    Control,
    Grid,
    Panel,
    as_options,
)
from modelacc_gui.wording import plural

_MOST_PLOTTED = 40
_RATES_BESIDE = ("flag_rate", "fpr", "miss_rate")


def _chosen(ask: Asker, review: Review) -> tuple[tuple[str, ...], str]:
    columns = segment_columns_of(review) or tuple(segment_columns(ask, review.data)[:1])
    if not columns:
        raise Unavailable("The file has no other column by which to group its rows.")
    metric = review.settings.segments.metric
    if metric is None or metric not in metrics_for(review.data):
        task = task_of(review.data)
        metric = task.key_for(review.data, task.segment_metric) or task.segment_metric
    return columns, metric


def restricting(review: Review, conditions: tuple[Condition, ...]) -> Change:
    return ScopeSettings.filters.to(
        tuple(dict.fromkeys((*review.settings.scope.filters, *conditions)))
    )


def _plot(ask: Asker, review: Review, segments: list[Segment], metric: str) -> Plot:
    labels = [", ".join(map(value_text, segment.conditions)) for segment in segments]
    plot = segments_plot(review, segments, labels, metric)
    overall = [
        ask(plain_scores(rule)).get(metric, NOT_GIVEN).value for rule in rules_of(ask, review)
    ]
    rules = [
        Rule(value, vertical=True, color=color)
        for color, value in enumerate(overall)
        if value is not None
    ]
    return replace(
        plot,
        x=replace(plot.x, label=f"{plot.x.label} (dashed: all rows)"),
        marks=(*rules, *plot.marks),
        on_click=lambda _, y: restricting(
            review, segments[nearest_place(y, len(segments))].conditions
        ),
    )


def _grid(
    review: Review,
    columns: tuple[str, ...],
    metric: str,
    segments: Sequence[Segment],
    gap_rows: list[dict[str, Estimate]] | None,
) -> Grid:
    """The model on show comes first, since later columns give way where there is no room."""
    names = sorted(review.data.names, key=lambda name: name != review.model)
    beside = [key for key in _RATES_BESIDE if key in metrics_for(review.data) and key != metric]
    titles = [
        *columns,
        plural(review.data.traits.unit).capitalize(),
        names[0],
        "vs rest",
        *names[1:],
        *(review.metric(key).label for key in beside),
    ]
    rows = []
    for place, segment in enumerate(segments):
        gap = Cell("")
        if gap_rows is not None:
            gap = figure_cell(gap_rows[place][names[0]], signed=True, interval=False)
        own, *others = [figure_cell(segment.figure(name, metric)) for name in names]
        row = [*(Cell(value_text(each)) for each in segment.conditions), amount_cell(segment.rows)]
        row += [own, gap, *others]
        rows.append(
            row + [figure_cell(segment.figure(names[0], key), interval=False) for key in beside]
        )
    actions = [restricting(review, segment.conditions) for segment in segments]
    return Grid(tuple(titles), rows, actions=actions, essential=len(columns) + 3)


def _segments(ask: Asker, review: Review) -> Panel:
    columns, metric = _chosen(ask, review)
    rules = rules_of(ask, review)
    has_closed_form = bool(ask(plain_scores(rules[0])).get(metric, NOT_GIVEN).method)
    resampling = Resampling() if has_closed_form else review.resampling
    # Values first. Each gap measures all the other rows, so those and the bootstrap follow.
    gap_rows = ask.if_ready(gaps(rules, columns, metric, resampling))
    if gap_rows is None:
        resampling = Resampling()
        gap_rows = ask.if_ready(gaps(rules, columns, metric, resampling))
    segments = ask(breakdown(rules, columns, BINS, resampling))
    largest = {each.code for each in sorted(segments, key=lambda each: -each.rows)[:_MOST_PLOTTED]}
    plotted = [segment for segment in segments if segment.code in largest]
    return Panel(
        answer=_range(review, segments, metric),
        plots=(_plot(ask, review, plotted, metric),),
        grids=(_grid(review, columns, metric, segments, gap_rows),),
        footnote=f"The plot shows the {_MOST_PLOTTED} largest segments."
        if len(plotted) < len(segments)
        else "",
    )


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
    others = [option for option in options if option[0] != columns[0]]
    return [
        metric_choice(review, SegmentSettings.metric, metric, directed=False),
        Choice("by", SegmentSettings.by, columns[0], options),
        Choice(
            "also by",
            lambda name: SegmentSettings.by.to(columns[0]) | SegmentSettings.also_by.to(name),
            second,
            ((None, "nothing else"), *others),
        ),
    ]


SEGMENTS = Analysis(
    "segments",
    "Segments",
    _segments,
    _controls,
    "Numbers and dates are binned at their quintiles. Every segment uses the threshold chosen on "
    "all rows. Intervals of segments are not adjusted for their number.",
)
