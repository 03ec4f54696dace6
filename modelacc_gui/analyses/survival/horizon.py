"""The horizon, the event's coding and the direction, which every page shows."""

import math
from functools import partial

import numpy as np

from modelacc_gui.data.named_horizon import named_horizon, time_unit
from modelacc_gui.metrics.arrays import Floats
from modelacc_gui.review.state.declaration import Change
from modelacc_gui.review.state.review import Review
from modelacc_gui.review.state.settings import ScopeSettings
from modelacc_gui.tasks.survival import horizon_of
from modelacc_gui.tasks.survival_figures import censoring_of
from modelacc_gui.views.marks import Axis
from modelacc_gui.views.panel import Button, Choice, Control, Number, Slider, button
from modelacc_gui.wording import digits, listing

_MOST_STOPS = 200
_MOST_TICKS = 7
_ROUND_FACTORS = (1, 2, 5, 10)
ASSUMPTION = "A censored row is assumed to fare like those that were followed for longer."


def longest(review: Review) -> float:
    return float(censoring_of(review.data).follow_up.times[-1])


def round_times(end: float, most: int = _MOST_TICKS) -> Floats:
    """At most so many multiples of a round step, above 0 and below the end."""
    exponent = math.floor(math.log10(end / most))
    factor = next(each for each in _ROUND_FACTORS if each * 10.0**exponent * most >= end)
    times = np.array([float(f"{factor * count}e{exponent}") for count in range(1, most + 1)])
    return times[times < end]


def _nearest_stop(review: Review, time: float) -> int:
    return int(np.abs(round_times(longest(review), _MOST_STOPS) - time).argmin())


def _at_stop(review: Review, stop: int) -> Change:
    return ScopeSettings.horizon.to(float(round_times(longest(review), _MOST_STOPS)[stop]))


def dragged_to(review: Review, time: float, _: float) -> Change:
    return _at_stop(review, _nearest_stop(review, time))


def time_axis(review: Review) -> Axis:
    roles = review.data.roles
    label = roles.duration or f"From {roles.start} to {roles.end}"
    if not roles.duration and time_unit(review.data) == "day":
        label = f"Days since {roles.start}"
    end = longest(review)
    ticks = tuple((float(time), digits(time)) for time in (0, *round_times(end)))
    return Axis(label, -0.01 * end, 1.01 * end, ticks)


def horizon_controls(review: Review) -> list[Control]:
    """They ask no question, so that a drag never waits for an answer."""
    directions = ((False, "a higher risk"), (True, "a lower risk"))
    return [
        Number("Horizon", ScopeSettings.horizon, review.horizon, blank="median"),
        Slider(
            "or drag it",
            partial(_at_stop, review),
            _nearest_stop(review, horizon_of(review)),
            high=len(round_times(longest(review), _MOST_STOPS)) - 1,
        ),
        Choice(
            "A higher value is",
            partial(review.with_reversal, review.model),
            review.reading_of(review.model).is_reversed,
            directions,
        ),
    ]


def offered_horizon(review: Review) -> Button | None:
    """The one in the model's name, while another is on show."""
    named = named_horizon(review.data, review.model)
    if named is None or named == review.horizon:
        return None
    return button(f"Use {time_unit(review.data)} {digits(named)}", ScopeSettings.horizon.to(named))


def coding_line(review: Review) -> str:
    if review.horizon is None:
        median = digits(horizon_of(review))
        return f"Until you choose a horizon, it is the median, {median}. {review.data.coding}"
    return str(review.data.coding)


def reading_line(review: Review) -> str:
    """What the strip shows, for a report."""
    names = review.data.names
    turned = [name for name in names if review.reading_of(name).is_reversed]
    direction = "A higher value is a higher risk."
    if len(turned) == len(names):
        direction = "A higher value is a lower risk."
    elif turned:
        direction = f"A higher value is a higher risk, except in {listing(turned)}."
    return f"{review.data.coding} {direction} {ASSUMPTION}"
