"""One metric of every model, in each of some sets of rows."""

from collections.abc import Sequence

import numpy as np

from modelacc_gui.analyses.segments.breakdown import Segment
from modelacc_gui.review.state.review import Review
from modelacc_gui.views.marks import Axis, Mark, Plot, Points, Strokes, floats

_LANE = 0.6
"""Of a segment's height, the share over which its models are spread."""


def segments_plot(
    review: Review, segments: Sequence[Segment], labels: list[str], metric: str
) -> Plot:
    marks: list[Mark] = []
    extents = []
    names = review.data.names
    for color, name in enumerate(names):
        x = floats([segment.value(name, metric) for segment in segments])
        y = floats(range(len(segments))) + _LANE * ((color + 0.5) / len(names) - 0.5)
        spans = [segment.figure(name, metric).interval or (np.nan, np.nan) for segment in segments]
        low, high = floats(spans).T
        marks += [
            Strokes(x0=low, y0=y, x1=high, y1=y, color=color),
            Points(x, y, color, label=name, size=7),
        ]
        extents += [x, low, high]
    return Plot(
        Axis.around(review.metric(metric).label, *extents), Axis.of_names(labels), tuple(marks)
    )
