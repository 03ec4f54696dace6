"""Whether bins are off, against exact binomial tests."""

import math

import numpy as np
import polars as pl
import pytest
from panel_support import binary, multilabel
from pytest import approx
from scipy import stats

from modelacc_gui.analyses.calibration.reliability import binned, calibrated_model
from modelacc_gui.review.questions.asking import Asker


def bins_of(hits, scores=(0.2, 0.6), size=200, **roles):
    truth = np.concatenate([np.arange(size) < each for each in hits]).astype(int)
    frame = pl.DataFrame(
        {"y": truth, "fair": np.repeat(scores, size), "site": np.arange(len(truth)) // 10}
    )
    review = binary(frame.sample(fraction=1, shuffle=True, seed=0), ("fair",), roles)
    return Asker()(binned(review.one_class("fair"), 10, True))


def test_a_bin_is_off_only_after_correcting_for_their_number():
    found = bins_of([54, 120])
    p = found.bins.p_values(found.shares)[0]
    assert p == approx(stats.binomtest(54, 200, 0.2).pvalue, rel=0.3)
    assert found.are_off(2.01 * p).tolist() == [True, False]
    assert found.are_off(1.99 * p).tolist() == [False, False]


def test_noise_is_taken_off_the_error():
    noise = (math.sqrt(0.2 * 0.8 / 200) + math.sqrt(0.6 * 0.4 / 200)) / 2
    assert bins_of([60, 80]).error_beyond_noise == approx(0.15 - noise)


@pytest.mark.parametrize(("hits", "is_large"), [([40, 88], False), ([40, 86], True)])
def test_an_error_over_five_points_is_large(hits, is_large):
    assert bins_of(hits).is_large == is_large


@pytest.mark.parametrize(
    ("hits", "score", "is_large"),
    [(8, 0.07, False), (8, 0.085, True), (192, 0.93, False), (192, 0.915, True)],
)
def test_a_rare_class_allows_half_its_share(hits, score, is_large):
    assert bins_of([hits], [score]).is_large == is_large


def test_groups_widen_the_intervals_of_the_same_shares():
    plain, grouped = (bins_of([60, 80], **roles).shares for roles in ({}, {"group": "site"}))
    assert [share.value for share in grouped] == [0.3, 0.4]
    assert np.ptp(grouped[0].estimate().interval) > 2 * np.ptp(plain[0].estimate().interval)


def test_each_of_several_labels_is_calibrated_alone():
    assert calibrated_model(multilabel(positive="law"), "net").positive == "law"
