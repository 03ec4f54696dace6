import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.isotonic import IsotonicRegression

from modelacc_gui.metrics.repairs.monotone import Isotonic


@settings(max_examples=40)
@given(seed=st.integers(0, 10_000), digits=st.sampled_from([1, 2, 9]), is_weighted=st.booleans())
def test_new_scores_get_what_scikit_learn_gives(seed, digits, is_weighted):
    random = np.random.default_rng(seed)
    scores = random.random(80).round(digits)
    truth = random.random(80) < 0.1 + 0.7 * scores**2
    weights = random.lognormal(size=80) if is_weighted else None
    new = np.concatenate([scores, random.uniform(-0.2, 1.2, 50)])
    oracle = IsotonicRegression(out_of_bounds="clip").fit(scores, truth, sample_weight=weights)
    assert Isotonic(scores, truth, weights).whole().of(new) == pytest.approx(oracle.predict(new))


@settings(max_examples=40)
@given(seed=st.integers(0, 10_000), digits=st.sampled_from([1, 2, 9]), is_weighted=st.booleans())
def test_a_fit_without_a_fold_is_scikit_learns_on_the_others(seed, digits, is_weighted):
    random = np.random.default_rng(seed)
    scores = random.random(60).round(digits)
    truth = random.random(60) < 0.8 * scores**2
    weights = random.lognormal(size=60) * (random.random(60) < 0.8) if is_weighted else None
    folds = random.permutation(60) % 5
    others = folds != seed % 5
    oracle = IsotonicRegression(out_of_bounds="clip")
    oracle.fit(scores[others], truth[others], weights[others] if is_weighted else None)
    fit = Isotonic(scores, truth, weights, folds).without(seed % 5)
    assert fit.of(scores) == pytest.approx(oracle.predict(scores))


def test_infinite_scores_lie_beyond_the_others():
    scores = np.array([np.inf, 0.0, -np.inf, 1.0])
    fit = Isotonic(scores, np.array([1, 1, 0, 0], bool), None).whole()
    assert fit.of(scores).tolist() == [1, 0.5, 0, 0.5]


@pytest.mark.parametrize("label", [False, True])
def test_a_part_of_one_class_is_flat(label):
    truth = np.array([label, label, not label])
    fit = Isotonic(np.array([0.2, 0.6, 0.4]), truth, None, np.array([0, 0, 1])).without(1)
    assert fit.of(np.array([0.0, 0.4, 1.0])).tolist() == [label] * 3
