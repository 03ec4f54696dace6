"""Colours, dashes and symbols, shared by the window and the reports."""

import math

from msgspec import Struct

from modelacc_gui.views.marks import Color

DASHES: tuple[tuple[float, ...], ...] = ((), (4, 2), (1, 1.5), (5, 1.5, 1, 1.5), (8, 2))
SYMBOLS = "osD^v"
"""Circle, square, diamond and two triangles, by their letters in matplotlib."""
_EVEN_LUMINANCE = 0.179
"""Black and white have the same contrast with this."""


class Palette(Struct, frozen=True):
    paper: str
    window: str
    roles: dict[str, str]
    models: tuple[str, ...]
    """After Okabe and Ito, whose set stays distinct under the common kinds of colour blindness."""
    heat: tuple[str, str]

    def __getitem__(self, color: Color) -> str:
        return (
            self.models[color % len(self.models)] if isinstance(color, int) else self.roles[color]
        )

    def text_on_heat(self, shade: float) -> str:
        """Black or white, whichever has the more contrast with the cell."""
        ends = [[int(end[place : place + 2], 16) / 255 for place in (1, 3, 5)] for end in self.heat]
        red, green, blue = (
            a + (b - a) * (0 if math.isnan(shade) else shade) for a, b in zip(*ends, strict=True)
        )
        luminance = 0.2126 * red**2.2 + 0.7152 * green**2.2 + 0.0722 * blue**2.2
        return "#000000" if luminance > _EVEN_LUMINANCE else "#ffffff"


def pattern_of(color: Color, chosen: int | None = None) -> int:
    """An index into `DASHES` and `SYMBOLS`."""
    if chosen is not None:
        return chosen % len(DASHES)
    return color % len(DASHES) if isinstance(color, int) else 0


LIGHT = Palette(
    paper="#ffffff",
    window="#eef1f5",
    roles={
        "ink": "#1c2430",
        "muted": "#5f6b7a",
        "faint": "#d9dee6",
        "accent": "#2a5fd0",
        "positive": "#8a3fc0",
        "negative": "#8794a5",
        "good": "#14775a",
        "bad": "#bb3e14",
        "warning": "#8a5a00",
    },
    models=("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#c98a00", "#3fa5dc", "#6b5b4b", "#7a7a00"),
    heat=("#eaf1fb", "#123f8c"),
)
DARK = Palette(
    paper="#1d222b",
    window="#13171d",
    roles={
        "ink": "#e4e9f0",
        "muted": "#9aa6b6",
        "faint": "#343c49",
        "accent": "#78a5ff",
        "positive": "#c58cf2",
        "negative": "#75839a",
        "good": "#4fcfa4",
        "bad": "#ff9068",
        "warning": "#f0c642",
    },
    models=("#56b4e9", "#ff8c3a", "#2fc79b", "#e698c3", "#f0c642", "#8f9dff", "#c7b29b", "#b9d257"),
    heat=("#242f42", "#2f66d8"),
)
