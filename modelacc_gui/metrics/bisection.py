"""Finding where a condition on a number stops holding."""

from collections.abc import Callable

_HALVINGS = 50


def edge_of(holds: Callable[[float], bool], inside: float, outside: float) -> float:
    """The furthest point from `inside` towards `outside` at which the condition holds."""
    for _ in range(_HALVINGS):
        middle = (inside + outside) / 2
        if holds(middle):
            inside = middle
        else:
            outside = middle
    return inside
