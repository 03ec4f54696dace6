"""Quality against cost or latency, and the cheapest model that is not shown to be worse."""

from msgspec import Struct

from modelacc_gui.analyses.compare.standings import Standings, standings
from modelacc_gui.analyses.metric_names import in_sentence
from modelacc_gui.errors import Unavailable
from modelacc_gui.metrics.uncertainty.estimate import Estimate
from modelacc_gui.review.questions.asking import Asker
from modelacc_gui.review.state.review import Review
from modelacc_gui.review.state.settings import CompareSettings
from modelacc_gui.tasks.scoring import (
    deciding_metric,
    metrics_for,
    model_scores,
    rules_of,
    task_of,
)
from modelacc_gui.views.formatting import figure_cell, model_cell, number, whole_percent
from modelacc_gui.views.marks import Axis, Mark, Plot, Points, Strokes, floats
from modelacc_gui.views.panel import Analysis, Cell, Choice, Control, Grid, Panel
from modelacc_gui.views.plain_data import Json

_SUPERLATIVES = {"mean_cost": "cheapest", "mean_latency": "quickest"}
_SHARES = {"mean_cost": "It costs {} as much.", "mean_latency": "It takes {} as long."}


class Bargain(Struct, frozen=True, kw_only=True):
    price: str
    """The metric."""
    prices: dict[str, Estimate]
    quality: Standings
    model: str
    """The cheapest that is not shown to be worse than the best."""


def prices_offered(review: Review) -> list[str]:
    offered = metrics_for(review.data) if len(review.data.names) > 1 else []
    return [key for key in _SUPERLATIVES if key in offered]


def _price(review: Review) -> str:
    offered = prices_offered(review)
    chosen = review.settings.compare.price
    return chosen if chosen is not None and chosen in offered else offered[0]


def bargain_of(ask: Asker, review: Review) -> Bargain:
    price = _price(review)
    metric = deciding_metric(review)
    if metric in _SUPERLATIVES:
        metric = task_of(review.data).deciding_metrics(review.data)[0]
    quality = ask(standings(rules_of(ask, review), metric, review.resampling.forced))
    prices = {name: model_scores(ask, review, name)[price] for name in quality.order}
    level = [quality.order[0], *quality.tied_with_best]
    priced = [name for name in level if prices[name].value is not None]
    if not priced:
        raise Unavailable(f"None of the best models has a {in_sentence(price, review)} on record.")
    cheapest = min(priced, key=lambda name: prices[name].value or 0.0)
    return Bargain(price=price, prices=prices, quality=quality, model=cheapest)


def _sentences(review: Review, found: Bargain) -> tuple[str, str]:
    best = found.quality.order[0]
    most = _SUPERLATIVES[found.price]
    if found.model == best:
        lower = [each.value for each in found.prices.values() if each.value is not None]
        if found.prices[best].value == min(lower):
            return f"'{best}' is both the best and the {most}.", ""
        return f"'{best}' is the best, and every model that takes less is shown to be worse.", ""
    answer = f"'{found.model}' is the {most} model that is not shown to be worse than '{best}'."
    sentences = []
    if dearest := found.prices[best].value:
        share = (found.prices[found.model].value or 0.0) / dearest
        sentences.append(_SHARES[found.price].format(whole_percent(share)))
    if ends := found.quality.difference(found.model, best).interval:
        worst = max(end * review.metric(found.quality.metric).direction for end in ends)
        label = in_sentence(found.quality.metric, review)
        sentences.append(f"Its {label} could still be worse by up to {number(worst)}.")
    return answer, " ".join(sentences)


def _show(ask: Asker, review: Review) -> Panel:
    found = bargain_of(ask, review)
    metric = found.quality.metric
    level = (found.quality.order[0], *found.quality.tied_with_best)
    marks: list[Mark] = []
    xs = [0.0]
    ys = []
    rows = []
    for name, price in found.prices.items():
        figure = model_scores(ask, review, name)[metric]
        standing = "not shown to be worse" if name in level else "worse"
        standing = "best" if name == level[0] else standing
        rows.append(
            [model_cell(review, name), figure_cell(figure), figure_cell(price), Cell(standing)]
        )
        if price.value is None or figure.value is None:
            continue
        x = floats(price.value)
        low, high = figure.interval or (figure.value, figure.value)
        color = review.data.names.index(name)
        marks.append(Strokes(x0=x, y0=floats(low), x1=x, y1=floats(high), color=color))
        marks.append(
            Points(x, floats(figure.value), color, name, size=11, hollow=name not in level)
        )
        xs.append(price.value)
        ys += [low, high]
    labels = review.metric(metric).label, review.metric(found.price).label
    answer, detail = _sentences(review, found)
    y = Axis.around(f"{labels[0]} (hollow: shown to be worse)", ys)
    return Panel(
        answer=answer,
        detail=detail,
        plots=(Plot(Axis.around(labels[1], xs), y, tuple(marks)),),
        grids=(Grid(("Model", *labels, "Standing"), rows, essential=4),),
    )


def _controls(ask: Asker, review: Review) -> list[Control]:
    options = tuple((key, review.metric(key).label) for key in prices_offered(review))
    if len(options) < 2:
        return []
    return [Choice("Against", CompareSettings.price, _price(review), options)]


def cheapest_json(ask: Asker, review: Review) -> Json | None:
    if not prices_offered(review):
        return None
    try:
        found = bargain_of(ask, review)
    except Unavailable:
        return None
    return {"model": found.model, "by": found.price}


COST = Analysis("quality_for_cost", "Quality against cost", _show, _controls)
