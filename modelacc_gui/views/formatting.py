"""Numbers as people read them."""

import math
from decimal import Decimal

from modelacc_gui.data.tables.predictions import Predictions
from modelacc_gui.metrics.uncertainty.estimate import Estimate, Interval
from modelacc_gui.review.state.review import Review
from modelacc_gui.views.panel import Cell
from modelacc_gui.wording import digits, plural

NARROW = " or wider"
"""After an interval that is known to understate the doubt."""
NO_VALUE = "no value"
_ALMOST_ONE = 0.9995
_NEXT_TO_ONE = 0.99995
_TINY = 1e-5
_HUGE = 1e15
_LEAST_WRITTEN_OUT = 1e-9


def number(value: float, signed: bool = False) -> str:
    """Three decimals, or more where those would show a false 0 or a false 1."""
    size = abs(value)
    sign = "+" if signed and value > 0 else ""
    if not math.isfinite(value) or size >= _HUGE or 0 < size < _TINY:
        return sign + digits(value, 3)
    if value < 0:
        sign = "−"
    if 0 < size < 0.01:
        return f"{sign}{size:.{1 - math.floor(math.log10(size))}f}"
    if _NEXT_TO_ONE <= size < 1:
        return f"{'<' if value < 0 else '>'}\N{NO-BREAK SPACE}{sign}0.9999"
    if _ALMOST_ONE <= size < 1:
        return f"{sign}{size:.4f}"
    return f"{sign}{size:,.{3 - sum(size >= step for step in (10, 100, 1000))}f}"


def beside_limit(value: float, limit: float) -> str:
    """With more digits where a figure would otherwise read as the limit that it misses."""
    is_hidden = value != limit and number(value) == number(limit)
    return digits(value) if is_hidden else number(value)


def amount(value: float) -> str:
    """A count, or a sum of weights."""
    if not math.isfinite(value):
        return number(value)
    if value == round(value) or abs(value) >= 1000:
        return f"{value:,.0f}".replace("-", "−")
    return f"{value:,.1f}" if value > 10 else number(value)


def percent(share: float) -> str:
    """Rounded as `number` rounds the same share, so that one value never shows two ways."""
    if math.isnan(share):
        return NO_VALUE
    size = abs(share)
    if _NEXT_TO_ONE <= share < 1:
        return ">\N{NO-BREAK SPACE}99.99%"
    if size >= _HUGE or 0 < size < _TINY:
        return f"{number(100 * share)}%"
    is_extreme = 0 < size < 0.01 or _ALMOST_ONE <= share < 1
    rounded = number(size) if is_extreme else f"{size:.3f}"
    return f"{'−' if share < 0 else ''}{Decimal(rounded).scaleb(2):f}%"


def exact(value: float) -> str:
    """The shortest text that reads back as the same number, for a field."""
    shortest = repr(float(value)).removesuffix(".0")
    if _LEAST_WRITTEN_OUT <= abs(value) < 1:
        return f"{Decimal(shortest):f}"
    return shortest


def whole_percent(share: float) -> str:
    """A share for a headline."""
    return f"{share:.0%}" if 0.095 < share < 0.985 or share in (0, 1) else percent(share)


def rough(value: float) -> str:
    """A threshold in a sentence. Its field and its exports have every digit."""
    return digits(value)


def p_text(p: float) -> str:
    if p < 0.001:
        return "< 0.001"
    return f"{p:.3f}" if p < 0.1 else f"{p:.2f}"


def span(interval: Interval, signed: bool = False) -> str:
    return f"{number(interval[0], signed)} to {number(interval[1], signed)}"


def weight_unit(data: Predictions) -> str:
    """What a total is a total of."""
    if data.traits.has_follow_up and data.sample.before_censoring.is_counted:
        return "estimated rows"
    return plural(data.traits.unit) if data.sample.is_counted else "units of weight"


def with_interval(figure: Estimate, signed: bool = False) -> str:
    if figure.value is None:
        return NO_VALUE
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
    return f"{tip} The true range is wider, because {figure.caveat}." if figure.caveat else tip


def no_value(figure: Estimate) -> str:
    return f"It has no value, because {figure.reason}."


def figure_cell(figure: Estimate, signed: bool = False, interval: bool = True) -> Cell:
    if figure.value is None:
        return Cell("–", tip=no_value(figure), color="muted")
    plain = number(figure.value, signed)
    text = compact(with_interval(figure, signed)) if interval else plain
    return Cell(
        text, value=figure.value, tip=interval_tip(figure), interval=figure.interval, short=plain
    )


def class_rows(data: Predictions, label: str) -> str:
    """What follows a number of rows of this class."""
    if data.traits.has_follow_up:
        return "events" if label == data.positive else "event-free rows"
    rows = "rows" if data.sample.is_counted else "weighted rows"
    title = data.class_title(label)
    return f"{title} {rows}" if title == label else f"{rows} with {title}"


def weight_title(data: Predictions) -> str:
    return plural(data.traits.unit).capitalize() if data.sample.is_counted else "Weight"


def amount_cell(value: float) -> Cell:
    return Cell(amount(value), value)


def number_cell(value: float, signed: bool = False) -> Cell:
    return Cell("–", color="muted") if math.isnan(value) else Cell(number(value, signed), value)


def p_cell(p: float | None, reason: str = "") -> Cell:
    return Cell("–", tip=reason, color="muted") if p is None else Cell(p_text(p), p)


def model_cell(review: Review, name: str) -> Cell:
    return Cell(name, color=review.data.names.index(name))


def percent_cell(share: float) -> Cell:
    return Cell("–", color="muted") if math.isnan(share) else Cell(percent(share), share)
