import numpy as np
import pytest
from guessing import CHANCE, GOOD, NEAR, RANKED, SAID, WORDS, K, V, Y, table_of
from pytest import approx
from scipy.stats import pearsonr
from sklearn.metrics import cohen_kappa_score, r2_score

from modelacc_gui.data.guess import agreement
from modelacc_gui.data.profile import Columns


def profiles(*columns):
    return Columns(table_of({f"c{place}": each for place, each in enumerate(columns)})).values()


def test_kappa_is_cohens_on_the_rows_that_have_both():
    said = np.where(np.arange(len(K)) < 50, 0, RANKED[:, 0] + 1)
    assert agreement.kappa(said, K + 1) == approx(cohen_kappa_score(said[50:], K[50:] + 1))


def test_one_class_agrees_no_better_than_chance():
    assert agreement.kappa(np.ones(5, int), np.ones(5, int)) == 0


def test_skill_is_the_share_of_the_means_error_that_is_saved():
    assert agreement.skill(*profiles(NEAR, V)) == approx(1 - np.sqrt(1 - r2_score(V, NEAR)))


def test_nothing_has_skill_on_a_constant():
    assert agreement.skill(*profiles([1.5, 2.5], [2.0, 2.0])) == 0


def test_a_falling_score_tracks_a_truth_in_words():
    assert agreement.tracks(*profiles(-GOOD, WORDS[Y])) == approx(pearsonr(GOOD, Y)[0])


@pytest.mark.parametrize(
    ("output", "expected"),
    [(V, 1), (200 - V, 0), (10 * V, 0.25), (V + 0.5 * V.std(), 0.75), (2.9 * V - 190, 0.5)],
)
def test_closeness_asks_for_the_same_scale(output, expected):
    assert agreement.closeness(*profiles(output, V)) == approx(expected)


@pytest.mark.parametrize("output", [3.1 * V - 210, V + 1.1 * V.std(), np.where(V > 100, 110, 90)])
def test_what_is_too_wide_or_shifted_or_a_flag_is_off_the_scale(output):
    assert not agreement.is_on_scale(*profiles(output, V))


def test_noise_is_three_standard_errors():
    assert agreement.noise_level(*profiles(V)) == approx(3 / 20)


@pytest.mark.parametrize(
    ("cells", "classes", "expected"),
    [
        (["Cat", "cat", "emu"], "cat dog", True),
        (["cat", "cat", "emu", "elk"], "cat dog", False),
        (["yes", "no"], "0 1", True),
        (["yes", "no"], "0 1 -1", False),
        ([0, 1, 1, 2], "0 1", False),
        ([0, 1, 1, 3], "0 1 2", True),
        ([0.5, 1.5, 1.5, 3.5], "0.5 1.5 2.5", False),
        ([0.5, 1.5], "0.5 1.5 2.5", True),
    ],
)
def test_which_columns_hold_the_classes(cells, classes, expected):
    assert agreement.holds_labels(*profiles(cells), classes.split()) is expected


@pytest.mark.parametrize(
    ("left", "right", "expected"),
    [
        (Y, WORDS[1 - Y], True),
        (Y, SAID, False),
        (Y, K, False),
        (V, V, True),
        (V, 1.8 * V + 32, True),
        (V, V**2, False),
        (Y[:19], Y[:19], False),
        (Y[:20], Y[:20], True),
        (np.arange(30), np.arange(30) + 1, False),
    ],
)
def test_which_columns_only_relabel_each_other(left, right, expected):
    assert agreement.is_relabelling(*profiles(left, right)) is expected


@pytest.mark.parametrize(("score", "side"), [(GOOD, "spam"), (-GOOD, "ham"), (CHANCE, None)])
def test_the_label_that_a_threshold_gives_to_high_scores(score, side):
    assert agreement.high_side(*profiles(score, WORDS[SAID])) == side


def test_a_tie_at_the_threshold_still_has_a_high_side():
    assert agreement.high_side(*profiles([0.2, 0.5, 0.5, None], list("bbaa"))) == "a"


@pytest.mark.parametrize(("flagged", "expected"), [(9, False), (10, True)])
def test_a_few_flagged_rows_do_not_show_that_a_score_decides(flagged, expected):
    assert agreement.decides(*profiles(V, np.sort(V)[-flagged] <= V)) is expected


@pytest.mark.parametrize(
    ("score", "is_usual", "expected"),
    [
        (np.maximum(GOOD, 1 - GOOD).round(1), False, True),
        (0.5 + GOOD / 2, False, False),
        (0.5 + GOOD / 2, True, True),
        (CHANCE, False, False),
        (CHANCE, True, True),
        (GOOD, True, False),
        (1 + CHANCE, True, False),
    ],
)
def test_which_scores_are_the_confidence_in_a_label(score, is_usual, expected):
    assert agreement.is_confidence_in(*profiles(score, SAID), is_usual) is expected
