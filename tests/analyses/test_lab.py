"""The lab on a skewed feature, where flexible fits swing by many orders of magnitude."""

import numpy as np
import polars as pl
import pytest
from support import review_of

from modelacc_gui.analyses.lab.error_curves import LAB_SIZES
from modelacc_gui.analyses.lab.experiments import experiment
from modelacc_gui.analyses.lab.panels import LAB_FITS
from modelacc_gui.metrics.teaching.smoothers import FAMILIES
from modelacc_gui.review.questions.asking import Asker
from modelacc_gui.review.state.settings import LabSettings


@pytest.fixture
def cars(write):
    random = np.random.default_rng(0)
    power = 40 + random.lognormal(4, 0.6, 400)
    mileage = 2200 / power + random.normal(0, 3, 400)
    frame = pl.DataFrame({"horsepower": power, "y_true": mileage, "y_pred": 2200 / power})
    return review_of(write(frame)).changed(
        LabSettings.function.to("file") | LabSettings.family.to("polynomial")
    )


@pytest.mark.parametrize("size", [10, 40, 160])
@pytest.mark.parametrize("family", FAMILIES)
def test_the_level_with_the_least_test_error_is_about_right(cars, family, size):
    review = cars.changed(LabSettings.family.to(family) | LabSettings.size.to(size))
    ask = Asker()
    run, shown = experiment(ask, review)
    errors = ((run.fits - run.samples.test_y) ** 2).mean(axis=(1, 2))
    assert shown == errors.argmin()
    assert "about right" in LAB_FITS.show(ask, review).answer


def test_a_flat_line_through_a_curve_underfits(cars):
    assert "underfits" in LAB_FITS.show(Asker(), cars.changed(LabSettings.level.to(0))).answer


def test_a_level_that_fits_the_same_as_the_best_is_about_right(write):
    random = np.random.default_rng(0)
    doors = random.choice([2, 3, 5], 300)
    price = (doors - 3.2) ** 2 + random.normal(0, 0.1, 300)
    review = review_of(write(pl.DataFrame({"doors": doors, "y_true": price, "y_pred": price + 1})))
    in_lab = LabSettings.function.to("file") | LabSettings.family.to("polynomial")
    review = review.changed(in_lab | LabSettings.level.to(6))
    assert "about right" in LAB_FITS.show(Asker(), review).answer


def test_bias_that_comes_of_wild_fits_is_explained(cars):
    assert "swing wildly" in LAB_FITS.show(Asker(), cars.changed(LabSettings.level.to(10))).detail


@pytest.mark.parametrize("level", [None, 0, 10])
def test_the_plot_by_size_shows_the_error_at_the_chosen_size(cars, level):
    review = cars.changed(LabSettings.level.to(level))
    ask = Asker()
    run, shown = experiment(ask, review)
    plot = LAB_SIZES.show(ask, review).plots[0]
    assert run.terms["loss"][shown] in plot.live[-1].y
    assert plot.y.low <= run.terms["loss"][shown] < plot.y.high
