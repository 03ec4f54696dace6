"""Regression plots. Small files draw as points, and large ones as density."""

import numpy as np

from modelacc_gui.analyses.rows.row_view import residual_columns
from modelacc_gui.analyses.rows.selections import axis_values
from modelacc_gui.metrics.regression.residuals import extent, histogram
from modelacc_gui.review.questions.asking import Asker, question
from modelacc_gui.review.questions.column_values import column_kinds
from modelacc_gui.review.questions.filtering import restricted
from modelacc_gui.review.state.declaration import Change
from modelacc_gui.review.state.records import Selection
from modelacc_gui.review.state.review import Review
from modelacc_gui.review.state.settings import ResidualSettings, TableSettings
from modelacc_gui.tasks.regression import error_scores
from modelacc_gui.tasks.scoring import judged_model, rule_of
from modelacc_gui.tasks.task import DecisionRule
from modelacc_gui.views.formatting import number
from modelacc_gui.views.marks import (
    Axis,
    Bars,
    Box,
    Heat,
    Mark,
    Plot,
    Points,
    Rule,
    diagonal,
    floats,
    rectangle,
)
from modelacc_gui.views.panel import Analysis, Choice, Control, Panel, button

_MOST_POINTS = 5_000
_TITLES = {
    "actual": "Actual",
    "predicted": "Predicted",
    "residual": "Residual (actual − predicted)",
}


@question("Counting the density")
def _cloud(
    ask: Asker, rule: DecisionRule, axes: tuple[str, str]
) -> tuple[tuple[Mark, ...], Axis, Axis]:
    rows = restricted(ask, rule.judged.scope)
    x, y = (axis_values(ask, rule, axis) for axis in axes)
    cloud: Mark
    if len(rows) > _MOST_POINTS or rows.sample.weights is not None:
        counted = histogram([x, y], 160 if len(rows) > _MOST_POINTS else 60, rows.sample.weights)
        totals = np.where(counted.totals > 0, counted.totals, np.nan).T
        logs = np.log(totals / np.nanmin(totals, initial=np.inf))
        # Even a lone row gets a clear shade: the outliers are what a review looks for.
        shades = 0.25 + 0.75 * logs / np.nanmax(logs, initial=1)
        cloud = Heat(shades, (*counted.extents[0], *counted.extents[1]))
    else:
        size, opacity = (6, 0.7) if len(rows) < 500 else (4, 0.45)
        cloud = Points(x, y, rows.names.index(rule.judged.name), size=size, opacity=opacity)
    spans = [extent(x), extent(y)]
    guide: Mark = Rule(0, False, "ink")
    if axes[1] != "residual":
        spans = [extent(floats(spans).ravel())] * 2
        guide = diagonal(*spans[0])
    titles = [_TITLES.get(axis, axis.removeprefix("column:")) for axis in axes]
    return (cloud, guide), Axis.around(titles[0], spans[0]), Axis.around(titles[1], spans[1])


def _brushing(review: Review, axes: tuple[str, str], box: Box) -> Change:
    worst = residual_columns(review.data)[1]
    return (
        TableSettings.selection.to(Selection("region", axes=axes, box=box))
        | TableSettings.sort_by.to(worst)
        | TableSettings.descending.to(True)
    )


def _brushed(review: Review, axes: tuple[str, str]) -> Box | None:
    selection = review.settings.table.selection
    return selection.box if selection and selection.axes == axes else None


def _scatter(ask: Asker, review: Review, axes: tuple[str, str]) -> Plot:
    marks, x, y = ask(_cloud(rule_of(ask, review, review.model), axes))
    box = _brushed(review, axes)
    live = (rectangle(box, "accent", 0.18),) if box else ()
    return Plot(
        x,
        y,
        marks,
        live,
        lambda at_x, at_y: f"{number(at_x)}, {number(at_y)}. Drag a box to list its rows.",
        on_brush=lambda box: _brushing(review, axes, box),
    )


def _fit(ask: Asker, review: Review) -> Panel:
    median = ask(error_scores(judged_model(review, review.model)))["median_absolute_error"].value
    finding = ""
    if median is not None:
        finding = f"'{review.model}' is off by {number(median)} or less on half of the rows."
    return Panel(finding, (_scatter(ask, review, ("actual", "predicted")),))


def _fit_controls(ask: Asker, review: Review) -> list[Control]:
    change = (
        TableSettings.selection.to(None)
        | TableSettings.sort_by.to(residual_columns(review.data)[1])
        | TableSettings.descending.to(True)
    )
    return [button("List the worst rows", change)]


def _against(review: Review) -> str:
    column = review.settings.residuals.against
    return f"column:{column}" if column in review.data.table.columns else "predicted"


def _residuals(ask: Asker, review: Review) -> Panel:
    return Panel(plots=(_scatter(ask, review, (_against(review), "residual")),))


def _residual_controls(ask: Asker, review: Review) -> list[Control]:
    numeric = [
        name for name, kind in ask(column_kinds(review.data.table)).items() if kind.is_number
    ]
    options = ((None, "Predicted"), *((name, name) for name in numeric))
    return [Choice("Against", ResidualSettings.against, review.settings.residuals.against, options)]


@question("Binning the residuals")
def _residual_bars(ask: Asker, rule: DecisionRule) -> Bars:
    rows = restricted(ask, rule.judged.scope)
    bins = int(np.clip(np.sqrt(rows.sample.cases) * 1.5, 5, 80))
    counted = histogram([axis_values(ask, rule, "residual")], bins, rows.sample.weights)
    edges = np.linspace(*counted.extents[0], bins + 1)
    color = rows.names.index(rule.judged.name)
    return Bars(edges[:-1], edges[1:], np.zeros(bins), counted.totals, color)


def _distribution(ask: Asker, review: Review) -> Panel:
    bars = ask(_residual_bars(rule_of(ask, review, review.model)))
    axes = ("residual", "residual")
    x = Axis.around(_TITLES["residual"], bars.left, bars.right)
    y = Axis("Rows", 0, bars.top.max() * 1.05)
    live: list[Mark] = [Rule(0, True, "ink")]
    if box := _brushed(review, axes):
        live.append(rectangle((*box[:2], 0, y.high), "accent", 0.18))
    plot = Plot(
        x, y, (bars,), tuple(live), on_brush=lambda box: _brushing(review, axes, box[:2] + box[:2])
    )
    return Panel(plots=(plot,))


FIT = Analysis("fit", "Predicted against actual", _fit, _fit_controls)
RESIDUALS = Analysis(
    "residuals",
    "Residuals",
    _residuals,
    _residual_controls,
    "A residual is actual minus predicted; the mean error is predicted minus actual. Density plots "
    "count every row, on a logarithmic shade.",
)
DISTRIBUTION = Analysis("distribution", "Residual distribution", _distribution)
