"""The reliability diagram, and the Brier score with its parts."""

from dataclasses import dataclass

import numpy as np

from modelacc_gui.analyses.threshold.curve_panels import color_of
from modelacc_gui.errors import Unavailable
from modelacc_gui.metrics import calibration
from modelacc_gui.metrics.estimate import ALPHA
from modelacc_gui.metrics.shares import Share, shares_by
from modelacc_gui.review.filtering import restricted
from modelacc_gui.review.one_class import binary_columns, labels_only, ranking
from modelacc_gui.review.questions import Asker, question
from modelacc_gui.review.review import ModelOnRows, Review
from modelacc_gui.review.settings import CalibrationSettings, ViewSettings
from modelacc_gui.tasks.binary_figures import is_probability, probability_scores
from modelacc_gui.tasks.scoring import model_scores
from modelacc_gui.views.formatting import amount_cell, figure_cell, model_cell, number, number_cell
from modelacc_gui.views.marks import Line, Mark, Plot, Points, Strokes, diagonal
from modelacc_gui.views.panel import Analysis, Cell, Choice, Control, Grid, Number, Panel
from modelacc_gui.views.score_scale import ScoreScale

_TRANSFORMS = (("none", "as they are"), ("sigmoid", "as logits"), ("reverse", "reversed"))


@question("Fitting the isotonic curve")
def recalibration(ask: Asker, judged: ModelOnRows) -> calibration.Recalibration:
    brier = ask(probability_scores(judged))["brier"].value
    return calibration.recalibrate(ask(ranking(judged)), brier or 0.0)


@dataclass(frozen=True, eq=False)
class _Diagram:
    plot: Plot
    grid: Grid
    answer: str


@question("Binning the probabilities")
def _diagram(ask: Asker, judged: ModelOnRows, count: int, equal_count: bool) -> _Diagram:
    ranked, color = ask(ranking(judged)), color_of(judged)
    edges = (
        calibration.equal_count_edges(ranked, count)
        if equal_count
        else calibration.equal_width_edges(count)
    )
    bins, is_counted = (
        calibration.reliability(ranked, edges),
        judged.scope.data.sample.is_counted,
    )
    tested = bin_shares(ask, judged, bins)
    shares = [share.estimate() for share in tested]
    # With rare positives nearly every bin lies below 0.05, where a linear axis shows nothing.
    scale = ScoreScale.of(ranked) if equal_count else ScoreScale("linear", 0, 1)
    x, isotonic = scale.position(bins.mean_score), ask(recalibration(judged)).curve
    marks: list[Mark] = [
        diagonal(label="Calibrated"),
        Line(
            scale.position(isotonic.x), scale.position(isotonic.y), "muted", "Isotonic fit", 1.5, 0
        ),
    ]
    if is_counted:
        low, high = scale.position([share.interval or (0, 1) for share in shares]).T
        marks.append(Strokes(x, low, x, high, color))
    marks.append(Points(x, scale.position(bins.observed), color, f"{judged.model}, by bin", 9))
    rows = [
        [
            Cell(f"{start:.3g} to {end:.3g}", start),
            amount_cell(weight),
            number_cell(mean),
            figure_cell(share),
        ]
        for start, end, weight, mean, share in zip(
            bins.low, bins.high, bins.weight, bins.mean_score, shares, strict=True
        )
    ]
    return _Diagram(
        Plot(scale.axis("Mean score"), scale.axis("Share positive"), tuple(marks)),
        Grid(("Scores", "Rows", "Mean score", "Share positive (95%)"), rows),
        _verdict(judged.model, bins, tested, is_counted),
    )


def _verdict(
    model: str, bins: calibration.Reliability, shares: list[Share], is_counted: bool
) -> str:
    said = float(bins.mean_score @ bins.weight / bins.weight.sum())
    seen = float(bins.positives.sum() / bins.weight.sum())
    overall = f"Its mean score is {number(said)}, and {number(seen)} of the rows are positive."
    if not is_counted:
        return f"With importance weights the bins of '{model}' are not tested. {overall}"
    is_off = bins.p_values(shares) * len(bins.weight) < ALPHA
    if not is_off.any():
        return f"No miscalibration is shown for '{model}': every bin is within chance. {overall}"
    sides = set(np.sign(bins.mean_score - bins.observed)[is_off])
    how = "off in both directions" if len(sides) > 1 else "too high" if 1 in sides else "too low"
    return (
        f"'{model}' is miscalibrated: its scores are {how} in {is_off.sum()} of "
        f"{len(is_off)} bins. {overall}"
    )


def _reliability(ask: Asker, review: Review) -> Panel:
    judged, settings = review.one_class(review.model), review.settings
    if not judged.has_scores:
        raise Unavailable(f"{labels_only(review.model)}.")
    if not is_probability(ask, judged):
        raise Unavailable(
            f"The scores of '{review.model}' are not probabilities: they lie outside 0 to 1. If "
            "they are logits, read them as such above."
        )
    diagram = ask(_diagram(judged, settings.calibration.bins, settings.calibration.equal_count))
    return Panel(diagram.answer, (diagram.plot,), (diagram.grid,))


def transform_choice(review: Review) -> Choice:
    current = review.settings.threshold.transforms.get(review.model, "none")
    return Choice(
        "Read scores", lambda how: review.with_transform(review.model, how), current, _TRANSFORMS
    )


def _controls(ask: Asker, review: Review) -> list[Control]:
    settings, kinds = review.settings, ((True, "equal count"), (False, "equal width"))
    return [
        Number("Bins", CalibrationSettings.bins, settings.calibration.bins),
        Choice("of", CalibrationSettings.equal_count, settings.calibration.equal_count, kinds),
        transform_choice(review),
    ]


def _brier(ask: Asker, review: Review) -> Panel:
    names = [name for name in review.data.names if is_probability(ask, review.one_class(name))]
    if not names:
        raise Unavailable("No model gives probabilities.")
    scores = [model_scores(ask, review, name, one_class=True) for name in names]
    parts = ask.each(recalibration(review.one_class(name)) for name in names)
    rows = [
        [
            model_cell(review, name),
            figure_cell(own["brier"], interval=False),
            *map(number_cell, (part.miscalibration, part.discrimination, part.uncertainty)),
            *(figure_cell(own[key], interval=False) for key in ("log_loss", "ece")),
        ]
        for name, own, part in zip(names, scores, parts, strict=True)
    ]
    columns = (
        "Model",
        "Brier",
        "Miscalibration",
        "Discrimination",
        "Uncertainty",
        "Log loss",
        "ECE",
    )
    current = names.index(review.model) if review.model in names else None
    return Panel(
        grids=(Grid(columns, rows, "", [ViewSettings.model.to(name) for name in names], current),),
        footnote="Brier = miscalibration − discrimination + uncertainty. Recalibrating can remove "
        "at most the first term.",
    )


RELIABILITY = Analysis(
    "reliability",
    "Reliability",
    _reliability,
    _controls,
    "Each reliability bin has a Wilson interval. A bin counts as off when an exact binomial test "
    "rejects its mean score, after Bonferroni's correction over the bins.",
)
BRIER = Analysis(
    "brier",
    "Probability scores",
    _brier,
    method="The Brier score is split by the isotonic fit. ECE uses ten bins of equal width.",
)


def bin_shares(ask: Asker, judged: ModelOnRows, bins: calibration.Reliability) -> list[Share]:
    sample = restricted(ask, judged.scope).sample
    if not sample.is_grouped:
        return bins.shares(sample)
    is_positive, scores = ask(binary_columns(judged))
    return shares_by(
        bins.high[:-1].searchsorted(scores, "left"), len(bins.high), is_positive, sample
    )
