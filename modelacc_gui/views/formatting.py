"""Numbers as people read them."""

import math

from modelacc_gui.data.tables.predictions import Predictions
from modelacc_gui.metrics.estimate import Estimate, Interval
from modelacc_gui.review.review import Review
from modelacc_gui.views.panel import Cell

NARROW = ", too narrow"


def number(value: float, signed: bool = False) -> str:
    """Three decimals, and more wherever those would show a false 0 or a false 1."""
    size, sign = abs(value), "−" if value < 0 else "+" if signed and value > 0 else ""
    if math.isnan(value):
        return "undefined"
    if size >= 1e9 or 0 < size < 1e-5:
        return f"{sign}{size:.2e}"
    if 0 < size < 0.01:
        return f"{sign}{size:.{1 - math.floor(math.log10(size))}f}"
    if 0.9995 <= size < 1:
        return f"{sign}{size:.{min(15, math.ceil(-math.log10(1 - size)))}f}"
    return f"{sign}{size:,.{3 - sum(size >= step for step in (10, 100, 1000))}f}"


def amount(value: float) -> str:
    """A count, or a sum of weights."""
    return (
        f"{value:,.0f}"
        if value == round(value)
        else f"{value:,.1f}"
        if value > 10
        else number(value)
    )


def percent(share: float) -> str:
    if math.isnan(share):
        return "undefined"
    is_extreme = 0 < share < 0.0005 or 0.9995 <= share < 1
    return (
        f"{number(share * 100)}%"
        if share < 0.5 and is_extreme
        else f"{share:.{4 if is_extreme else 1}%}"
    )


def exact(value: float) -> str:
    """The shortest text that reads back as the same number."""
    return repr(float(value)).removesuffix(".0")


def p_text(p: float) -> str:
    return "< 0.001" if p < 0.001 else f"{p:.3f}" if p < 0.1 else f"{p:.2f}"


def span(interval: Interval, signed: bool = False) -> str:
    return f"{number(interval[0], signed)} to {number(interval[1], signed)}"


def weight_unit(data: Predictions) -> str:
    """What a total is a total of."""
    return "rows" if data.sample.is_counted else "units of weight"


def with_interval(figure: Estimate, signed: bool = False) -> str:
    if figure.value is None:
        return "undefined"
    if figure.interval is None:
        return number(figure.value, signed)
    return (
        f"{number(figure.value, signed)} ({span(figure.interval)}{NARROW if figure.caveat else ''})"
    )


def compact(text: str) -> str:
    """A dash for "to" saves room in a table, where it cannot be taken for a minus."""
    return text if "−" in text else text.replace(" to ", "–")


def interval_tip(figure: Estimate) -> str:
    if figure.interval is None:
        return ""
    tip = f"95% interval ({figure.method}): {span(figure.interval)}."
    return f"{tip} It is too narrow, because {figure.caveat}." if figure.caveat else tip


def figure_cell(figure: Estimate, signed: bool = False, interval: bool = True) -> Cell:
    if figure.value is None:
        return Cell("undefined", tip=f"Undefined, because {figure.reason}.", color="muted")
    plain = number(figure.value, signed)
    text = compact(with_interval(figure, signed)) if interval else plain
    return Cell(
        text, value=figure.value, tip=interval_tip(figure), interval=figure.interval, short=plain
    )


def amount_cell(value: float) -> Cell:
    return Cell(amount(value), value)


def number_cell(value: float, signed: bool = False) -> Cell:
    return Cell(number(value, signed), None if math.isnan(value) else value)


def p_cell(p: float | None, reason: str = "") -> Cell:
    return Cell("–", tip=reason, color="muted") if p is None else Cell(p_text(p), p)


def model_cell(review: Review, name: str) -> Cell:
    return Cell(name, color=review.data.names.index(name))
