from functools import cache

import numpy as np
import polars as pl
import pytest
from cohorts import cohort, reviewed
from findings import classifier, drawn, shown
from panel_support import drawn as marks
from patsy import dmatrix
from pytest import approx
from scipy.special import expit, logit
from statsmodels.api import Logit

from modelacc_gui import evaluate_table
from modelacc_gui.analyses.clinical.smooth_curve import SMOOTH_CURVE
from modelacc_gui.errors import Unavailable
from modelacc_gui.review.questions.asking import Asker
from modelacc_gui.views.marks import Band, Bars

SOUND = classifier(np.random.default_rng(0), 2000)
RUNS = 40


def bent(risks):
    x = logit(risks)
    return expit(0.3 + 0.5 * x + 0.08 * x**2)


def band_of(panel):
    return marks(panel.plots[0], Band)[0]


def test_the_curve_finds_a_bend():
    random = np.random.default_rng(1)
    score = classifier(random, 40_000)["score"]
    frame = pl.DataFrame({"y_true": drawn(random, bent(score)), "score": score})
    curve = pl.DataFrame(evaluate_table(frame)["models"][0]["calibration_curve"])
    curve = curve[1:]  # Beyond the last knot, a spline is straight.
    assert curve["observed"].to_numpy() == approx(bent(curve["risk"].to_numpy()), abs=0.02)


def test_the_band_is_that_of_a_logistic_fit_on_a_natural_spline():
    band = band_of(shown(SMOOTH_CURVE, SOUND))
    x = logit(SOUND["score"])
    truth = SOUND["y_true"]
    alike = 1 / np.bincount(truth)[truth]
    knots = np.quantile(x, [0.05, 0.35, 0.65, 0.95], weights=alike, method="inverted_cdf")

    def basis(at):
        formula = "0 + cr(at, knots=knots[1:3], lower_bound=knots[0], upper_bound=knots[3])"
        return np.asarray(dmatrix(formula, {"at": at, "knots": knots}))

    fit = Logit(truth, basis(x)).fit(disp=0, cov_type="HC0")
    expected = fit.get_prediction(basis(logit(band.x))).conf_int()
    assert np.column_stack([band.low, band.high]) == approx(expected, abs=0.002)


@cache
def of_rows(seed):
    return shown(SMOOTH_CURVE, classifier(np.random.default_rng(seed), 600))


def of_copies(seed):
    columns = classifier(np.random.default_rng(seed), 400) | {"patient": np.arange(400)}
    copies = {name: np.tile(values, 3) for name, values in columns.items()}
    return shown(SMOOTH_CURVE, copies, group="patient")


def of_a_cohort(seed):
    return SMOOTH_CURVE.show(Asker(), reviewed(cohort(600, seed).columns()))


@pytest.mark.parametrize("panel_of", [of_rows, of_copies, of_a_cohort])
def test_the_band_holds_its_level(panel_of):
    bands = [band_of(panel_of(seed)) for seed in range(RUNS)]
    assert 0.91 < np.mean([(each.low <= each.x) & (each.x <= each.high) for each in bands]) < 0.985


def test_a_model_that_is_off_is_told_where():
    panel = shown(SMOOTH_CURVE, SOUND | {"score": SOUND["score"] / 2})
    said, seen = (float(word[:-1]) for word in panel.answer.replace(",", "").split()[3:6:2])
    assert seen == approx(2 * said, rel=0.15)


def test_sound_models_are_seldom_said_to_be_off():
    panels = [of_rows(seed) for seed in range(RUNS)]
    assert sum(each.answer.startswith("Where") for each in panels) <= 2
    for panel in panels:
        band = band_of(panel)
        is_within = all((band.low <= band.x) & (band.x <= band.high))
        assert panel.answer.startswith("At every") == is_within


def test_the_spread_has_the_events_above_and_the_others_below():
    above, below = marks(shown(SMOOTH_CURVE, SOUND).plots[1], Bars)
    edges = np.append(above.left, above.right[-1])
    sizes = [np.histogram(SOUND["score"][SOUND["y_true"] == side], edges)[0] for side in (1, 0)]
    assert above.top == approx(sizes[0] / sizes[0].max())
    assert below.bottom == approx(-sizes[1] / sizes[1].max())


@pytest.mark.parametrize(
    ("changed", "reason"),
    [
        ({"score": 9 * SOUND["score"]}, "not probabilities"),
        ({"y_true": (np.arange(2000) < 9).astype(int)}, "10 rows of each class"),
        ({"score": 0.2 + 0.2 * (3 * SOUND["score"]).round()}, "too few values"),
        ({"y_true": (SOUND["score"] > 0.4).astype(int)}, "only one class"),
    ],
)
def test_where_no_curve_fits_it_says_why(changed, reason):
    with pytest.raises(Unavailable, match=reason):
        shown(SMOOTH_CURVE, SOUND | changed, score="score")
