"""The size at which a plot is saved."""

from msgspec import Struct

from modelacc_gui.errors import InputError

MILLIMETRES_PER_INCH = 25.4
_SIDES = (60, 1000)
"""The type keeps its size, so a shorter side would leave no room for the plot."""
_RESOLUTIONS = (50, 2400)
_MOST_MEGAPIXELS = 100


def _check(what: str, value: float, limits: tuple[int, int], unit: str) -> None:
    low, high = limits
    if not low <= value <= high:
        raise InputError(f"The {what} must be from {low} to {high} {unit}.")


class PictureSize(Struct, frozen=True, kw_only=True):
    width: float = 150
    height: float | None = None
    """In millimetres. None leaves it to the plot, which may have many names to list."""
    dots_per_inch: float = 300

    def __post_init__(self) -> None:
        _check("width", self.width, _SIDES, "mm")
        if self.height is not None:
            _check("height", self.height, _SIDES, "mm")
        _check("resolution", self.dots_per_inch, _RESOLUTIONS, "dpi")
        area = self.width * (self.height or self.width)
        megapixels = area * (self.dots_per_inch / MILLIMETRES_PER_INCH) ** 2 / 1e6
        if megapixels > _MOST_MEGAPIXELS:
            raise InputError(
                f"That is up to {megapixels:,.0f} megapixels, and the most is {_MOST_MEGAPIXELS}. "
                "Lower the resolution: an SVG or a PDF is sharp at any size."
            )
