"""The reliability diagram, and the Brier score with its parts."""

from functools import partial

import numpy as np

from modelacc_gui.analyses.calibration.reliability import binned, calibrated_model
from modelacc_gui.analyses.calibration.verdict import calibration_verdict
from modelacc_gui.analyses.threshold.curve_panels import color_of
from modelacc_gui.errors import Unavailable
from modelacc_gui.metrics.arrays import Floats
from modelacc_gui.metrics.calibration import probabilities
from modelacc_gui.records import replace
from modelacc_gui.review.questions.asking import Asker, question
from modelacc_gui.review.scores.one_class import labels_only, ranked_scores
from modelacc_gui.review.state.review import TOP_LABEL, ModelOnRows, Review
from modelacc_gui.review.state.settings import CalibrationSettings, ViewSettings
from modelacc_gui.tasks.binary_figures import is_probability, probability_scores, why_no_probability
from modelacc_gui.views.formatting import (
    amount_cell,
    figure_cell,
    model_cell,
    number_cell,
    weight_title,
)
from modelacc_gui.views.marks import Axis, Line, Mark, Plot, Points, Strokes, diagonal
from modelacc_gui.views.panel import Analysis, Cell, Choice, Control, Grid, Number, Panel, Toggle
from modelacc_gui.views.score_scale import ScoreScale
from modelacc_gui.wording import digits


@question("Fitting the isotonic curve")
def recalibration(ask: Asker, judged: ModelOnRows) -> probabilities.Recalibration:
    brier = ask(probability_scores(judged))["brier"].value
    return probabilities.recalibrate(ask(ranked_scores(judged)), brier or 0.0)


def _axis(scale: ScoreScale, label: str, drawn: Floats) -> Axis:
    """An axis around the bins, so that those of a rare event do not huddle in a corner."""
    whole = scale.axis(label)
    fitted = Axis.around(label, drawn)
    is_plain = scale.kind == "linear" and (scale.low, scale.high) == (0, 1)
    if is_plain and scale.units.mirrored(0.0) == 0:
        return fitted
    return replace(whole, low=max(whole.low, fitted.low), high=min(whole.high, fitted.high))


@question("Drawing the reliability diagram")
def _diagram(ask: Asker, judged: ModelOnRows, count: int, equal_count: bool) -> Panel:
    found = ask(binned(judged, count, equal_count))
    bins = found.bins
    color = color_of(judged)
    shares = [share.estimate() for share in found.shares]
    # With rare positives nearly every bin lies below 0.05, where a linear axis shows nothing.
    scale = ScoreScale.of(ask(ranked_scores(judged))) if equal_count else ScoreScale("linear", 0, 1)
    x = scale.position(bins.mean_score)
    isotonic = ask(recalibration(judged)).curve
    low, high = scale.position([share.interval or (np.nan, np.nan) for share in shares]).T
    marks: tuple[Mark, ...] = (
        diagonal(label="Calibrated"),
        Line(
            scale.position(isotonic.x),
            scale.position(isotonic.y),
            "muted",
            label="Smoothed (isotonic)",
            width=1.5,
            dash=0,
        ),
        Strokes(x0=x, y0=low, x1=x, y1=high, color=color),
        Points(x, scale.position(bins.observed), color, label=f"{judged.name}, by bin", size=9),
    )
    rows = [
        [
            Cell(f"{digits(start, 3)} to {digits(end, 3)}", start),
            amount_cell(weight),
            number_cell(score),
            figure_cell(share),
        ]
        for start, end, weight, score, share in zip(
            bins.low, bins.high, bins.weight, bins.mean_score, shares, strict=True
        )
    ]
    seen = "Share right" if judged.positive == TOP_LABEL else "Share positive"
    answer, detail = _verdict(ask, judged)
    drawn = np.concatenate([x, scale.position(bins.observed), low, high])
    return Panel(
        answer=answer,
        detail=detail,
        plots=(Plot(_axis(scale, "Mean score", drawn), _axis(scale, seen, drawn), marks),),
        behind=Grid(
            ("Scores", weight_title(judged.scope.data), "Mean score", f"{seen} (95%)"),
            rows,
            "Bins",
            essential=4,
        ),
    )


def _verdict(ask: Asker, judged: ModelOnRows) -> tuple[str, str]:
    """The answer and its evidence, which are the finding's, whatever bins are drawn."""
    found = ask(calibration_verdict(judged))
    if found.fault is not None:
        is_top = judged.positive == TOP_LABEL
        subject = "confidence in its top label is" if is_top else "probabilities are"
        answer = f"'{judged.name}' is miscalibrated: its {subject} {found.fault.how}."
        return answer, " ".join(dict.fromkeys([found.fault.evidence, found.totals]))
    if found.has_too_few_rows:
        return f"There are too few rows to judge the calibration of '{judged.name}'.", found.totals
    return (
        f"The probabilities of '{judged.name}' agree with what happened.",
        f"{found.totals} No gap is beyond chance.",
    )


def _reliability(ask: Asker, review: Review) -> Panel:
    judged = calibrated_model(review, review.model)
    if not judged.has_scores:
        raise Unavailable(f"{labels_only(review.model)}.")
    if judged.scope.lacks_horizon:
        raise Unavailable(f"Calibration cannot be judged, because {why_no_probability(judged)}.")
    if not is_probability(ask, judged):
        raise Unavailable(
            f"The scores of '{review.model}' are not probabilities: they lie outside 0 to 1. If "
            "they are logits, read them as such above."
        )
    chosen = review.settings.calibration
    return ask(_diagram(judged, chosen.bins, chosen.equal_count))


def _reading_controls(review: Review) -> list[Control]:
    model = review.model
    reading = review.reading_of(model)
    controls: list[Control] = [
        Toggle("Scores are logits", partial(review.with_logits, model), reading.scale == "logit")
    ]
    if review.data.traits.has_threshold:
        controls.append(
            Toggle("Reversed", partial(review.with_reversal, model), reading.is_reversed)
        )
    return controls


def _controls(ask: Asker, review: Review) -> list[Control]:
    chosen = review.settings.calibration
    kinds = ((True, "equal count"), (False, "equal width"))
    controls: list[Control] = [
        *_reading_controls(review),
        Number("Bins", CalibrationSettings.bins, chosen.bins, is_rare=True),
        Choice("of", CalibrationSettings.equal_count, chosen.equal_count, kinds, is_rare=True),
    ]
    if review.data.traits.has_top_label:
        subjects = ((False, "the top label"), (True, f"'{review.positive}' against the rest"))
        controls.insert(0, Choice("Check", CalibrationSettings.by_class, chosen.by_class, subjects))
    return controls


def _brier(ask: Asker, review: Review) -> Panel:
    models = [calibrated_model(review, name) for name in review.data.names]
    models = [judged for judged in models if is_probability(ask, judged)]
    if not models:
        why = why_no_probability(calibrated_model(review, review.model))
        raise Unavailable(f"There are none, because {why}.")
    rows = []
    for judged, parts in zip(models, ask.each(map(recalibration, models)), strict=True):
        own = ask(probability_scores(judged))
        row = [
            model_cell(review, judged.name),
            *(figure_cell(own[key]) for key in ("brier", "ece", "log_loss")),
        ]
        rows.append(
            row
            + [
                number_cell(each)
                for each in (parts.miscalibration, parts.discrimination, parts.uncertainty)
            ]
        )
    names = [judged.name for judged in models]
    titles = ["Brier", "ECE", "Log loss"]
    if models[0].positive == TOP_LABEL:  # The metrics' own log loss is over all the classes.
        titles = ["Top-label Brier", "ECE", "Top-label log loss"]
    elif not review.data.traits.has_threshold:
        titles = [f"{title} of '{review.positive}'" for title in titles]
    grid = Grid(
        ("Model", *titles, "Miscalibration", "Discrimination", "Uncertainty"),
        rows,
        actions=[ViewSettings.model.to(name) for name in names],
        current=names.index(review.model) if review.model in names else None,
    )
    return Panel(
        grids=(grid,),
        detail="Brier = miscalibration − discrimination + uncertainty. Recalibrating can remove "
        "at most the first term.",
    )


def _bins(ask: Asker, review: Review) -> Panel:
    bins = _reliability(ask, review).behind
    return Panel(grids=(bins,) if bins else ())


RELIABILITY = Analysis(
    "reliability",
    "Reliability",
    _reliability,
    _controls,
    "Each reliability bin has a Wilson interval. The verdict rests on score tests of the total and "
    "of the slope, and on binomial tests of ten bins with Bonferroni's correction, each at 1%.",
)
BRIER = Analysis(
    "brier",
    "Probability scores",
    _brier,
    method="The Brier score is split by the isotonic fit. ECE uses ten bins of equal width.",
)
BINS = Analysis("bins", "The bins", _bins)
