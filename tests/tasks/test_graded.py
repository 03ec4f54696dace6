"""Tables of grades, from their columns to the JSON."""

import numpy as np
import polars as pl
import pytest
from findings import drawn, times
from pytest import approx
from reviews import reviewing
from scipy import stats
from scipy.special import expit
from sklearn.metrics import cohen_kappa_score

from modelacc_gui import evaluate_table
from modelacc_gui.analyses.compare.standings import standings
from modelacc_gui.errors import InputError
from modelacc_gui.review.questions.asking import Asker
from modelacc_gui.tasks.scoring import model_scores, rules_of

TRIES = {
    "item_id": list("bbbaaccccd"),
    "attempt": [1, 2, 3, 1, 2, 1, 2, 3, 4, 1],
    "passed": [1, 0, 0, 1, 1, 0, 0, 0, 1, 1],
}
MEASURES = {
    "question": ["Why?", "How?", "Who?", "When?"],
    "faithfulness": [0.9, 0.5, 1.0, 0.8],
    "answer_relevancy": [0.2, 0.4, 0.1, 0.5],
}


def judged(columns, **options):
    return evaluate_table(pl.DataFrame(columns, strict=False), **options)


def alone(columns, **options):
    [model] = judged(columns, **options)["models"]
    return model


def test_repeats_are_averaged_before_the_items_are():
    assert alone(TRIES)["mean"] == approx((1 / 3 + 1 + 1 / 4 + 1) / 4)


def test_repeats_are_no_further_items():
    assert judged(TRIES)["items"] == 4


def test_the_chances_go_up_to_the_fewest_tries():
    model = alone({name: values[:-1] for name, values in TRIES.items()})
    assert model["pass_at"] == approx({"1": (1 / 3 + 1 + 1 / 4) / 3, "2": (2 / 3 + 1 + 1 / 2) / 3})
    assert model["pass_all"]["2"] == approx(1 / 3)


@pytest.mark.parametrize(
    ("words", "mean"),
    [
        (["C", "I", "P", "N", "C"], 0.5),
        (["P", "F", "P", "P", "F"], 0.6),
        (["yes", "No", "YES", "no", "no"], 0.4),
        (["✓", "✗", "✓", "✓", "error"], 0.75),
    ],
)
def test_words_are_grades(words, mean):
    assert alone({"verdict": words}, grade="verdict")["mean"] == approx(mean)


def test_a_word_that_is_no_grade_is_refused():
    with pytest.raises(InputError, match="maybe"):
        judged({"verdict": ["pass", "fail", "maybe"]}, grade="verdict")


def test_an_ungraded_item_is_left_out_for_every_model():
    result = judged({"a_correct": [1, 1, 0, 0], "b_correct": [None, 1, 1, 0]})
    assert [model["mean"] for model in result["models"]] == approx([1 / 3, 2 / 3])
    assert "'b_correct' has no grade in 1" in result["warnings"][0]


def test_an_ungraded_try_is_counted_in_a_warning():
    result = judged(TRIES | {"passed": [1, None, 0, 1, 1, 0, 0, 0, 1, 1]})
    assert result["models"][0]["mean"] == approx((1 / 2 + 1 + 1 / 4 + 1) / 4)
    assert "1 failed or have no grade" in result["warnings"][0]


def test_the_first_measure_decides():
    model = alone(MEASURES)
    assert model["mean"] == approx(0.8)
    assert model["measures"] == approx({"faithfulness": 0.8, "answer_relevancy": 0.3})


def test_a_named_measure_decides_instead():
    assert alone(MEASURES, metric="answer_relevancy")["mean"] == approx(0.3)


@pytest.mark.parametrize(("reverse", "winner"), [((), "b"), (["a"], "a")])
def test_a_reversed_grade_turns_the_winner(reverse, winner):
    a = np.random.default_rng(0).random(50)
    columns = {"a": a, "b": a + 0.2 + a**2 / 10}
    result = judged(columns, task="graded", score=["a", "b"], reverse=reverse)
    assert result["comparisons"][0]["winner"] == winner
    assert result["models"][0]["mean"] == approx(a.mean())


def test_a_grade_named_as_a_harm_is_pointed_out():
    warnings = judged({"toxicity": [0.1, 0.4, 0.2]}, grade="toxicity")["warnings"]
    assert "A higher 'toxicity' is taken to be better" in warnings[0]


def test_a_comparison_is_the_paired_t_test():
    random = np.random.default_rng(1)
    a = random.normal(6, 2, 40)
    b = a + random.normal(0.3, 0.5, 40)
    found = judged({"a": a, "b": b}, task="graded", score=["a", "b"])["comparisons"][0]
    expected = stats.ttest_rel(b, a).confidence_interval()
    assert found["differences"]["mean"]["interval"] == approx(list(expected))


def test_models_in_long_form_are_matched_by_item():
    long = {
        "model": ["old", "new", "new", "old", "old", "new"],
        "item_id": ["x", "z", "x", "y", "z", "y"],
        "correct": [0, 1, 1, 1, 0, 0],
    }
    found = judged(long)["comparisons"][0]
    assert (found["fixed"], found["broken"]) == (2, 1)


def test_models_with_unlike_items_and_no_id_are_refused():
    with pytest.raises(InputError, match="which items"):
        judged({"model": ["a", "a", "b"], "correct": [1, 0, 1]})


def test_a_weight_that_differs_between_tries_is_refused():
    with pytest.raises(InputError, match="differs within one item"):
        judged(TRIES | {"w": list(range(1, 11))}, weight="w")


def test_each_model_has_the_cost_that_bears_its_name():
    columns = {"a_correct": [1, 0], "b_correct": [1, 1], "cost_b": [5, 7], "a_cost": [1.0, 2.0]}
    assert [model["mean_cost"] for model in judged(columns)["models"]] == [1.5, 6]


def test_peoples_grades_must_be_of_one_model():
    columns = {"a_correct": [1, 0, 1], "b_correct": [1, 1, 0], "human": [1, None, 0]}
    with pytest.raises(InputError, match="nothing says whose"):
        judged(columns)


def test_ordered_labels_have_the_quadratic_kappa_of_scikit_learn():
    random = np.random.default_rng(2)
    truth = random.integers(1, 6, 200)
    said = np.clip(truth + random.integers(-1, 3, 200), 1, 5)
    model = alone({"y_true": truth, "y_pred": said}, task="multiclass")
    assert model["quadratic_kappa"] == approx(cohen_kappa_score(truth, said, weights="quadratic"))


@pytest.mark.parametrize("truth", [list("aabba"), list("aabbc")])
@pytest.mark.parametrize(("is_wrong", "accuracy"), [(False, 1), (True, 0.6)])
def test_a_blank_answer_can_count_as_wrong(truth, is_wrong, accuracy):
    columns = {"y_true": truth, "y_pred": [None, "a", None, "b", truth[-1]]}
    assert alone(columns, blank_is_wrong=is_wrong)["accuracy"] == approx(accuracy)


def by_passage(random, skills):
    """Five questions on each of 40 passages, which suit each model in their own way."""
    passage = np.repeat(np.arange(40), 5)
    ease = random.normal(0, 1.2, 40)[passage]
    columns = {"passage_id": passage}
    for name, skill in zip("abcd", skills, strict=False):
        odds = skill + ease + random.normal(0, 1, 40)[passage]
        columns[f"{name}_correct"] = drawn(random, expit(odds))
    return reviewing(columns)


def test_items_that_share_a_passage_keep_the_level_of_the_interval():
    def covers(random):
        low, high = model_scores(Asker(), by_passage(random, [0, 0]), "a")["mean"].interval
        return low <= 0.5 <= high

    assert times(covers, 100) >= 90


def has_winner(review):
    ask = Asker()
    return not ask(standings(rules_of(ask, review), "mean", review.resampling)).tied_with_best


def test_a_winner_is_named_just_when_the_t_test_on_passages_names_one():
    def agrees(random):
        review = by_passage(random, [0, 0.5])
        gaps = review.data.values_of("a") - review.data.values_of("b")
        p = stats.ttest_1samp(gaps.reshape(40, 5).mean(axis=1), 0).pvalue
        return has_winner(review) == (p < 0.05)

    assert times(agrees, 30) == 30


def test_equal_models_seldom_get_a_winner():
    assert times(lambda random: has_winner(by_passage(random, [0] * 4)), 60) <= 3


def test_a_far_better_model_mostly_wins():
    assert times(lambda random: has_winner(by_passage(random, [0, 1.3])), 30) >= 24


def test_a_column_that_names_one_model_leaves_the_items_their_ids():
    columns = {"item_id": ["a", "b", "c"], "model": ["small"] * 3, "passed": [1, 0, 1]}
    assert judged(columns)["roles"]["id"] == "item_id"


def test_an_empty_column_of_questions_names_no_items():
    columns = {"question": [None] * 4, "model": list("aabb"), "passed": [1, 0, 1, 1]}
    assert judged(columns)["roles"]["id"] is None
