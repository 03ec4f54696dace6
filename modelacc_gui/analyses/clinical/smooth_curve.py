"""The smooth calibration curve with its band, over the spread of the risks."""

import numpy as np

from modelacc_gui.analyses.clinical.events import events_in
from modelacc_gui.analyses.threshold.curve_panels import color_of
from modelacc_gui.errors import Unavailable
from modelacc_gui.metrics.arrays import Floats
from modelacc_gui.metrics.calibration.smooth import SmoothCalibration, smooth_calibration
from modelacc_gui.review.questions.asking import Asker, question
from modelacc_gui.review.questions.filtering import restricted
from modelacc_gui.review.scores.one_class import binary_columns, labels_only, ranked_scores
from modelacc_gui.review.state.review import ModelOnRows, Review
from modelacc_gui.tasks.binary_figures import is_probability, why_no_probability
from modelacc_gui.views.formatting import whole_percent
from modelacc_gui.views.marks import Axis, Band, Bars, ColorRole, Line, Plot, diagonal
from modelacc_gui.views.panel import Analysis, Panel
from modelacc_gui.views.plain_data import Json

_BARS = 50


@question("Fitting the smooth curve", quick=True)
def _curve(ask: Asker, judged: ModelOnRows) -> SmoothCalibration:
    if not judged.has_scores:
        raise Unavailable(f"{labels_only(judged.name)}.")
    if not is_probability(ask, judged):
        raise Unavailable(f"There is no curve, because {why_no_probability(judged)}.")
    events = min(ask(events_in(judged.scope, judged.positive or "")))
    return smooth_calibration(ask(ranked_scores(judged)), events)


def _spread(ask: Asker, judged: ModelOnRows, x: Axis) -> Plot:
    """Each class is scaled to its own peak, or a rare one could not be seen."""
    ranked = ask(ranked_scores(judged))
    edges = np.linspace(0, min(1.0, x.high), _BARS + 1)
    title = judged.scope.data.class_title
    bars = []
    for side, sign, label in (
        (ranked.positives, 1, judged.positive or ""),
        (ranked.negatives, -1, judged.negative),
    ):
        sizes = -np.diff(np.append(side.total, side.above(edges[1:])))
        bottom, top = np.sort([0 * sizes, sign * sizes / (sizes.max() or 1)], axis=0)
        color: ColorRole = "positive" if sign > 0 else "negative"
        bars.append(Bars(edges[:-1], edges[1:], bottom, top, color, title(label)))
    return Plot(x, Axis("Rows", -1.05, 1.05, ()), tuple(bars), is_minor=True)


def _answer(model: str, curve: SmoothCalibration, low: Floats, high: Floats) -> str:
    beyond_band = np.maximum(low - curve.risks, curve.risks - high)
    if beyond_band.max() <= 0:
        return f"At every risk, what '{model}' says lies within the band of what is seen."
    is_off = curve.is_surely_off(low, high)
    if not is_off.any():
        return f"What '{model}' says leaves the band in places, by no more than chance allows."
    place = int((beyond_band * is_off).argmax())
    said, seen, least, most = (
        whole_percent(float(each[place])) for each in (curve.risks, curve.observed, low, high)
    )
    return f"Where '{model}' says {said}, about {seen} is seen ({least} to {most})."


@question("Drawing the smooth curve")
def _panel(ask: Asker, judged: ModelOnRows) -> Panel:
    curve = ask(_curve(judged))
    low, high = curve.band(*ask(binary_columns(judged)), restricted(ask, judged.scope).sample)
    top = min(1.0, 1.05 * max(curve.risks[-1], curve.observed.max()))
    x = Axis("Predicted risk", -0.02 * top, 1.02 * top)
    marks = (
        Band(curve.risks, low, high, color_of(judged)),
        diagonal(high=top, label="Calibrated"),
        Line(curve.risks, curve.observed, color_of(judged), judged.name),
    )
    return Panel(
        answer=_answer(judged.name, curve, low, high),
        plots=(Plot(x, Axis("Observed risk", x.low, x.high), marks), _spread(ask, judged, x)),
    )


def _show(ask: Asker, review: Review) -> Panel:
    return ask(_panel(review.one_class(review.model)))


def curve_json(ask: Asker, review: Review, model: str) -> list[Json]:
    try:
        curve = ask(_curve(review.one_class(model)))
    except Unavailable:
        return []
    points = zip(curve.risks.tolist(), curve.observed.tolist(), strict=True)
    return [{"risk": risk, "observed": observed} for risk, observed in points]


SMOOTH_CURVE = Analysis(
    "smooth_calibration",
    "Smooth calibration curve",
    _show,
    method="The smooth calibration curve is a logistic fit on a restricted cubic spline of the "
    "risk's logit, with four knots, or three under 100 events. Its band is 95% at each risk, and "
    "not for the curve as a whole.",
)
