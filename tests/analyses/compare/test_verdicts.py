"""What a comparison claims: who is named, how strongly, and with which figures."""

import math
import re
from types import SimpleNamespace

import numpy as np
import polars as pl
import pytest
from panel_support import (
    arrays,
    binary,
    corrected_p,
    cut_at,
    fold_errors,
    holding,
    in_folds,
    loans,
    prices,
    regression,
    right_and_wrong,
)
from pytest import approx
from scipy import stats
from sklearn import metrics as sk
from table_support import built, mentions, predicted

from modelacc_gui import evaluate
from modelacc_gui.analyses.compare.standings import deciding_standings
from modelacc_gui.analyses.compare.verdicts import (
    best_sentence,
    curves_sentence,
    is_small,
    leads_sentence,
    verdict,
    winner,
)
from modelacc_gui.metrics.binary.curves import Dominance
from modelacc_gui.metrics.uncertainty.estimate import Estimate
from modelacc_gui.review.questions.asking import Asker
from modelacc_gui.review.state.records import Condition
from modelacc_gui.views.formatting import p_text


def details_of(found):
    return (*found.advice, *found.evidence)


def said(review, a="a", b="b"):
    return verdict(Asker(), review, a, b)


def detail_with(found, word):
    return next((each for each in details_of(found) if word in each), "")


@pytest.mark.parametrize(
    ("metric", "figure", "better"),
    [
        ("accuracy", Estimate(0.2, (0.1, 0.3)), "b"),
        ("accuracy", Estimate(-0.2, (-0.3, -0.1)), "a"),
        ("mse", Estimate(2, (1.5, 3)), "a"),
        ("mse", Estimate(-2, (-3, -1.5)), "b"),
        ("accuracy", Estimate(0.1, (-0.1, 0.3)), None),
        ("accuracy", Estimate(0.1, (0, 0.3)), None),
        ("accuracy", Estimate(-0.1, (-0.3, 0)), None),
        ("accuracy", Estimate(0.2), None),
        ("accuracy", Estimate(0.2, (0.1, 0.3), caveat="it is narrow"), None),
        ("mean_error", Estimate(2, (1, 3)), None),
    ],
)
def test_an_interval_clear_of_zero_names_the_better_model(metric, figure, better):
    assert winner(SimpleNamespace(a="a", b="b", differences={metric: figure}), metric) == better


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        (((0, 0.5),), (), "'old' finds at least"),
        ((), ((0, 0.5),), "'new' finds at least"),
        (((0, 0.9),), ((0.9, 1),), "cross"),
        (((0.5, 0.52),), ((0, 0.5), (0.52, 1)), "'new' finds more, for almost any"),
        ((), (), "coincide"),
    ],
)
def test_the_curves_sentence_names_the_leader(old, new, words):
    assert words in curves_sentence("old", "new", Dominance(old, new))


@pytest.mark.parametrize(
    ("ranges", "named", "has_more"),
    [
        (((0.5, 0.9), (0.1, 0.2)), [0.1, 0.2, 0.5, 0.9], False),
        (((0.1, 0.138), (0.5, 0.9)), [0.5, 0.9], True),
        (((0.1, 0.142), (0.5, 0.9)), [0.1, 0.142, 0.5, 0.9], False),
        (((0.05, 0.1), (0.2, 0.3), (0.4, 0.6), (0.7, 0.85)), [0.2, 0.3, 0.4, 0.6, 0.7, 0.85], True),
        (((0.2, 0.3),), [0.2, 0.3], False),
        ((), [], False),
    ],
)
def test_the_widest_leads_are_named_from_the_left(ranges, named, has_more):
    sentence = leads_sentence("m", ranges)
    assert list(map(float, re.findall(r"0\.\d+", sentence))) == named
    assert ("elsewhere" in sentence) == has_more


@pytest.mark.parametrize(
    ("metric", "gap", "level", "small"),
    [
        ("accuracy", -0.0049, 0.8, True),
        ("accuracy", 0.005, 0.8, False),
        ("accuracy", -0.006, 0.8, False),
        ("accuracy", 0.00095, 0.99, True),
        ("accuracy", 0.00105, 0.99, False),
        ("mse", -1.9, 100, True),
        ("mse", 2, 100, False),
        ("mse", -3, 100, False),
        ("brier", 0.004, 0.1, False),
    ],
)
def test_a_gap_is_small_against_the_room_that_is_left(metric, gap, level, small):
    assert is_small(metric, gap, level) == small


@pytest.mark.parametrize(("only_a", "only_b", "better"), [(5, 25, "'b'"), (25, 5, "'a'")])
def test_the_model_with_more_right_rows_is_clearly_better(only_a, only_b, better):
    found = said(right_and_wrong(55, only_a, only_b))
    assert mentions(found.answer, better, "clearly")
    assert "equal" not in str(found)


def test_a_lead_whose_interval_nears_zero_is_not_clear():
    answer = said(right_and_wrong(60, 7, 18)).answer
    assert "'b'" in answer
    assert "clearly" not in answer


def test_a_sure_but_tiny_lead_is_slight():
    assert mentions(said(right_and_wrong(4000, 0, 12, 900)).answer, "'b'", "slightly")


def test_the_facts_are_b_less_a_with_mcnemars_p():
    facts = said(right_and_wrong()).evidence[0]
    reach = 1.959964 * math.sqrt((0.25 - 0.15**2) / 100)
    assert mentions(
        facts,
        "'b'",
        "'a'",
        "+0.150",
        0.15 - reach,
        0.15 + reach,
        f"{stats.binomtest(5, 25).pvalue:.3f}",
    )
    assert "Holm" not in facts
    assert "narrow" not in facts


def test_three_models_have_an_adjusted_p():
    assert "Holm" in str(said(binary(models=("fair", "good", "poor")), "fair", "good"))


def test_a_tie_says_how_many_rows_would_settle_it():
    found = said(right_and_wrong(60, 10, 15))
    needed = (0.25 - 0.05**2) * ((stats.norm.ppf(0.975) + stats.norm.ppf(0.8)) / 0.05) ** 2
    assert mentions(found.answer, "'b'", "chance")
    assert int(re.search(r"about (\d+) rows", str(found))[1]) == approx(needed, rel=0.05)


def test_the_rows_needed_are_for_the_pair_alone():
    frame = right_and_wrong(60, 10, 15).data.table.read(["y", "a", "b"]).with_columns(c="a")
    found = said(holding(built(frame, "binary", predicted("a", "b", "c"))))
    needed = (0.25 - 0.05**2) * (2.8 / 0.05) ** 2
    assert f"about {round(needed, -1):.0f} rows" in str(found)


def test_no_gap_has_no_size_that_would_show_it():
    assert not detail_with(said(right_and_wrong(60, 10, 10)), "would take")


def test_a_tie_among_groups_counts_groups():
    frame = (
        right_and_wrong(60, 10, 15)
        .data.table.read(["y", "a", "b"])
        .with_columns(site=np.arange(100) % 25)
    )
    assert mentions(
        str(said(holding(built(frame, "binary", predicted("a", "b"), group="site")))), "groups", 25
    )


@pytest.mark.parametrize(("both", "is_named"), [(60, True), (61, True), (62, False)])
def test_an_accuracy_no_higher_than_the_commonest_class_is_no_better(both, is_named):
    found = said(right_and_wrong(both, 5, 20, 75 - both))
    assert mentions(detail_with(found, "no model"), "'a'", 0.66) == is_named
    assert not any("'b'" in each and "no model" in each for each in details_of(found))


def test_a_loss_higher_than_the_means_is_no_better():
    frame = prices().with_columns(pl.col("far") + 20)
    (sentence,) = [
        each for each in said(regression(frame), "near", "far").advice if "no model" in each
    ]
    assert mentions(sentence, "'far'", frame["y"].var(ddof=0))


def test_the_other_usual_metric_gives_a_second_opinion():
    truth, far, near = arrays(prices(), "y", "far", "near")
    gap = sk.mean_absolute_error(truth, near) - sk.mean_absolute_error(truth, far)
    assert mentions(detail_with(said(regression(), "far", "near"), "MAE"), "'near'", gap)


@pytest.mark.parametrize(("threshold", "differ"), [(0.5, False), (0.2, True), (0.8, True)])
def test_level_models_are_told_apart_by_their_recall(threshold, differ):
    found = said(binary(loans().with_columns(good="fair"), cuts=cut_at(threshold)), "fair", "good")
    scores = loans().filter(y=1)["fair"]
    assert (
        mentions(
            str(found),
            "recall",
            (scores >= threshold).mean(),
            "'fair'",
            (scores >= 0.5).mean(),
            "'good'",
        )
        == differ
    )
    assert (
        mentions(str(found), "thresholds differ", f" {threshold} ", "'fair'", " 0.5 ", "'good'")
        == differ
    )


def test_a_winner_needs_no_word_on_recall():
    assert "recall" not in str(said(binary(), "fair", "good"))


def test_an_undefined_figure_has_no_verdict():
    found = said(binary(filters=(Condition("y", ("0",)),)), "fair", "good")
    assert ("cannot be compared" in found.answer, details_of(found)) == (True, ())


def test_a_few_huge_errors_leave_no_verdict():
    frame = prices(200).with_columns(pl.col("far") + 900 * (np.arange(200) == 7))
    found = said(regression(frame), "far", "near")
    assert "no verdict" in found.answer
    assert not detail_with(found, "would take")


@pytest.mark.parametrize(("shock", "is_told"), [(12, True), (0, False)])
def test_folds_are_mentioned_only_if_they_disagree(shock, is_told):
    frame = in_folds(shock=shock)
    p = corrected_p(fold_errors(frame, "near") - fold_errors(frame, "far"), 0.25)
    sentence = detail_with(said(regression(frame, roles={"fold": "fold"}), "far", "near"), "folds")
    assert (
        (p >= 0.05) == mentions(sentence, "no difference", p_text(p)) == bool(sentence) == is_told
    )


@pytest.mark.parametrize(("only_a", "names"), [(5, ["b"]), (18, ["b", "a"])])
def test_the_best_is_named_with_those_that_it_may_not_beat(only_a, names):
    review = right_and_wrong(only_a=only_a)
    assert (
        re.findall(r"'(\w)'", best_sentence(Asker(), deciding_standings(Asker(), review), review))
        == names
    )


def test_a_verdict_never_calls_models_equal():
    random = np.random.default_rng(0)
    truth = np.arange(400) % 2
    scores = {name: skill * truth + random.normal(size=400) for name, skill in (("a", 1), ("b", 1))}
    alike = evaluate(truth, scores, bootstrap=200)["comparisons"][0]["verdict"]
    assert "could be chance" in alike and "does not make the models equal" in alike
    scores["b"] += 2 * truth
    assert (
        "'b' is clearly better on ROC AUC" in evaluate(truth, scores)["comparisons"][0]["verdict"]
    )
