"""The slider of k, and the curves that it moves along."""

from functools import partial

import numpy as np
from msgspec import Struct

from modelacc_gui.data.roles import Roles
from modelacc_gui.metrics.arrays import Floats, mean
from modelacc_gui.metrics.ranking.figures import NDCG, PRECISION, RECALL, by_query
from modelacc_gui.review.questions.asking import Asker, question
from modelacc_gui.review.questions.filtering import restricted
from modelacc_gui.review.state.declaration import Change
from modelacc_gui.review.state.review import Review, Scope
from modelacc_gui.review.state.settings import RankingSettings
from modelacc_gui.tasks.graded import with_direction
from modelacc_gui.tasks.ranking import lists_of
from modelacc_gui.tasks.scoring import plain_scores, rule_of
from modelacc_gui.views.formatting import number
from modelacc_gui.views.marks import Axis, Line, Mark, Plot, Points, Rule, floats
from modelacc_gui.views.panel import (
    Analysis,
    Control,
    Number,
    Panel,
    Slider,
    Toggle,
)

_DRAWN_DEPTHS = (*range(1, 11), 12, 15, 20, 25, 30, 40, 50, 60, 75, 100)


class _Curves(Struct, frozen=True, eq=False, kw_only=True):
    depths: Floats
    precision: tuple[Line, ...]
    """Against recall, for each model."""
    ndcg: tuple[Line, ...]


def _deepest(review: Review) -> int:
    """Where the slider ends. A deeper k can be typed."""
    longest = max(lists_of(review.data, name).ranked.longest for name in review.data.names)
    return max(2, review.depth, min(longest, _DRAWN_DEPTHS[-1]))


@question("Judging the lists at each depth")
def _curves(ask: Asker, scope: Scope, deepest: int) -> _Curves:
    rows = restricted(ask, scope)
    further = np.geomspace(_DRAWN_DEPTHS[-1], max(deepest, _DRAWN_DEPTHS[-1]), 8).round()
    depths = np.unique(np.minimum([*_DRAWN_DEPTHS, *further], deepest))
    precision = []
    ndcg = []
    for color, name in enumerate(rows.names):
        ask.progress(color / len(rows.names))
        lists = lists_of(rows, name)
        means = {}
        for family in (RECALL, PRECISION, NDCG):
            grades = (by_query(family.at(int(k)).key, lists.ranked, lists.ideal) for k in depths)
            means[family] = floats(
                [mean(each[rows.table_rows], rows.sample.weights) for each in grades]
            )
        precision.append(Line(means[RECALL], means[PRECISION], color, name))
        ndcg.append(Line(depths, means[NDCG], color, name))
    return _Curves(depths=depths, precision=tuple(precision), ndcg=tuple(ndcg))


def _at_k(ask: Asker, review: Review, metric: str) -> list[float]:
    rules = [rule_of(ask, review, name) for name in review.data.names]
    return [ask(plain_scores(rule))[metric].value or 0.0 for rule in rules]


def _points(xs: list[float], ys: list[float]) -> tuple[Mark, ...]:
    pairs = enumerate(zip(xs, ys, strict=True))
    return tuple(Points(floats(x), floats(y), color, size=11) for color, (x, y) in pairs)


def _precision_against_recall(ask: Asker, review: Review) -> Panel:
    curves = ask(_curves(review.scope, _deepest(review)))
    own = curves.precision[review.data.names.index(review.model)]

    def nearest(x: float, y: float) -> int:
        return int(np.argmin(np.hypot(own.x - x, own.y - y)))

    def set_depth(x: float, y: float) -> Change:
        return RankingSettings.depth.to(int(curves.depths[nearest(x, y)]))

    def readout(x: float, y: float) -> str:
        place = nearest(x, y)
        figures = f"precision {number(own.y[place])}, recall {number(own.x[place])}"
        return f"Top {curves.depths[place]:,.0f}: {figures}"

    highest = max(line.y.max() for line in curves.precision)
    plot = Plot(
        Axis.share("Recall"),
        Axis("Precision", 0, min(1.02, 1.1 * highest) or 1),
        curves.precision,
        live=_points(_at_k(ask, review, "recall_at_k"), _at_k(ask, review, "precision_at_k")),
        readout=readout,
        on_drag=set_depth,
        on_click=set_depth,
    )
    return Panel(plots=(plot,))


def _ndcg_by_depth(ask: Asker, review: Review) -> Panel:
    deepest = _deepest(review)
    curves = ask(_curves(review.scope, deepest))
    heights = _at_k(ask, review, "ndcg_at_k")

    def set_depth(x: float, _: float) -> Change:
        return RankingSettings.depth.to(int(np.clip(round(x), 1, deepest)))

    plot = Plot(
        Axis.around("k", curves.depths, margin=0.03),
        Axis.around("nDCG", *(line.y for line in curves.ndcg), margin=0.15),
        curves.ndcg,
        live=(Rule(review.depth, vertical=True), *_points([review.depth] * len(heights), heights)),
        on_drag=set_depth,
        on_click=set_depth,
    )
    return Panel(plots=(plot,))


def _controls(ask: Asker, review: Review) -> list[Control]:
    depth = review.depth
    controls: list[Control] = [
        Slider(
            "Top k", RankingSettings.depth, depth, low=1, high=_deepest(review), text=f"{depth:,}"
        ),
        Number("Exact k", RankingSettings.depth, depth, is_rare=True),
    ]
    roles = review.data.input.roles
    if isinstance(roles, Roles) and any(model.score for model in roles.models):
        turn = partial(with_direction, review.data, review.model)
        is_reversed = review.model in roles.lower_is_better
        controls.append(Toggle("Lowest score first", turn, is_reversed, is_rare=True))
    return controls


DEPTH = Analysis(
    "depth",
    "Precision against recall",
    _precision_against_recall,
    _controls,
    method="Each figure is a mean over the queries that have a relevant item. The gain is the "
    "relevance, discounted by log2(1 + position). Unjudged items are not relevant. Tied scores "
    "give the mean over their orders, but a TREC run breaks ties by id, as trec_eval does.",
)
NDCG_BY_DEPTH = Analysis("ndcg", "nDCG by depth", _ndcg_by_depth)
