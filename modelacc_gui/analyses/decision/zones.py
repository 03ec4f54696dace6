"""Pass, review and flag: the rows cut in three by two thresholds."""

import math
import sys
from functools import partial
from typing import cast

import numpy as np
from msgspec import Struct

from modelacc_gui.analyses.rows.selections import select
from modelacc_gui.analyses.threshold.panels import distribution, scale_of
from modelacc_gui.metrics.arrays import ratio
from modelacc_gui.review.questions.asking import Asker
from modelacc_gui.review.scores.costs import stakes_by_outcome
from modelacc_gui.review.scores.one_class import ranked_scores
from modelacc_gui.review.scores.thresholds import chosen_threshold, review_start
from modelacc_gui.review.state.declaration import Change
from modelacc_gui.review.state.records import Selection
from modelacc_gui.review.state.review import Review
from modelacc_gui.review.state.settings import DecisionSettings
from modelacc_gui.views.formatting import (
    amount,
    amount_cell,
    percent_cell,
    weight_title,
    whole_percent,
)
from modelacc_gui.views.marks import Plot, Rule, rectangle
from modelacc_gui.views.panel import Analysis, Cell, Control, Grid, Number, Panel
from modelacc_gui.views.plain_data import Json, plain_count


class Zone(Struct, frozen=True):
    name: str
    scores: tuple[float | None, float | None]
    """In the units of the ranking."""
    rows: float
    positives: float
    cost: float


def zones_of(ask: Asker, review: Review, model: str) -> list[Zone]:
    """Reviewed rows are taken to be decided rightly."""
    judged = review.one_class(model)
    threshold = chosen_threshold(ask, review, model).value
    start = review_start(ask, review, model)
    start = threshold if start is None else start
    from_start = ask(ranked_scores(judged)).confusion_at(start)
    flagged = ask(ranked_scores(judged)).confusion_at(threshold)
    queued = from_start.flagged - flagged.flagged
    _, _, misses, _ = stakes_by_outcome(ask, judged, review.stakes, start)
    _, false_alarms, _, _ = stakes_by_outcome(ask, judged, review.stakes, threshold)
    return [
        Zone(
            "pass",
            (None, start),
            rows=from_start.tn + from_start.fn,
            positives=from_start.fn,
            cost=misses,
        ),
        Zone(
            "review",
            (start, threshold),
            rows=queued,
            positives=from_start.tp - flagged.tp,
            cost=queued * review.settings.decision.cost_review,
        ),
        Zone(
            "flag", (threshold, None), rows=flagged.flagged, positives=flagged.tp, cost=false_alarms
        ),
    ]


def zones_json(ask: Asker, review: Review, model: str) -> Json:
    if not review.data.traits.has_threshold or review_start(ask, review, model) is None:
        return {"zones": []}
    return {
        "zones": [
            {
                "name": zone.name,
                "rows": plain_count(zone.rows),
                "positives": plain_count(zone.positives),
                "cost": zone.cost,
            }
            for zone in zones_of(ask, review, model)
        ]
    }


def _starting_at(review: Review, start: float | None) -> Change:
    others = {
        name: each
        for name, each in review.settings.decision.review_from.items()
        if name != review.model
    }
    return DecisionSettings.review_from.to(
        others if start is None or math.isinf(start) else others | {review.model: start}
    )


def _grid(review: Review, zones: list[Zone]) -> Grid:
    total = sum(zone.rows for zone in zones)
    rows = [
        [
            Cell(zone.name.title()),
            amount_cell(zone.rows),
            percent_cell(zone.rows / total),
            amount_cell(zone.positives),
            percent_cell(float(ratio(zone.positives, zone.rows))),
            amount_cell(round(zone.cost, 2)),
        ]
        for zone in zones
    ]
    # A saved selection cannot hold an infinite end.
    selections = [
        Selection("between", scores=(_finite(zone.scores[0]), _finite(zone.scores[1])))
        for zone in zones
    ]
    return Grid(
        ("Zone", weight_title(review.data), "Share", "Positives", "Their rate", "Cost"),
        rows,
        actions=[select(review, each) for each in selections],
        current=next(
            (n for n, each in enumerate(selections) if each == review.settings.table.selection),
            None,
        ),
        essential=6,
    )


def _finite(score: float | None) -> float | None:
    return None if score is None else float(np.clip(score, -sys.float_info.max, sys.float_info.max))


def _show(ask: Asker, review: Review) -> Panel:
    whole, scale = scale_of(ask, review)
    zones = zones_of(ask, review, review.model)
    passed, queued, flagged = zones
    low, high = scale.position(cast(tuple[float, float], queued.scores))
    bars, heights = ask(distribution(review.one_class(review.model), scale, review.negative))

    def move(x: float, _: float) -> Change:
        if x > (low + high) / 2 and review.model in review.settings.decision.review_from:
            return review.with_threshold(scale.observed(whole, x))
        return _starting_at(review, scale.units.mirrored(scale.observed(whole, min(x, high))))

    live = (
        rectangle((low, high, heights.low, heights.high), "warning", 0.18),
        Rule(low, True, "warning", "Review from", width=2),
        Rule(high, True, "accent", "Flag from", dash=0, width=2),
    )
    total = passed.rows + queued.rows + flagged.rows
    answer = "No row goes to review yet. Drag left of the threshold, or type where review starts."
    if queued.rows:
        answer = (
            f"Reviewing {whole_percent(queued.rows / total)} of rows finds "
            f"{amount(queued.positives)} more positives, and {amount(passed.positives)} still pass."
        )
    plot = Plot(scale.axis("Score"), heights, bars, live=live, on_click=move, on_drag=move)
    return Panel(answer=answer, plots=(plot,), grids=(_grid(review, zones),))


def _controls(ask: Asker, review: Review) -> list[Control]:
    chosen = review.settings.decision
    return [
        Number(
            "Review from",
            partial(_starting_at, review),
            chosen.review_from.get(review.model),
            limits=(-1e300, 1e300),
            blank="drag",
        ),
        Number("A review costs", DecisionSettings.cost_review, chosen.cost_review),
    ]


ZONES = Analysis(
    "zones",
    "Pass, review, flag",
    _show,
    _controls,
    "The costs of the three zones take every review to be right.",
)
