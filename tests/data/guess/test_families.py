"""Outputs that are known by how their names go together."""

import pytest
from guessing import (
    CHANCE,
    COIN,
    GOOD,
    NEAR,
    ROUGH,
    SHARES,
    SMALL,
    UNRELATED,
    WORDS,
    K,
    V,
    Y,
    guess,
    read,
)

from modelacc_gui.data.class_names import groups_by_first_letters

MOODS = ["negative", "neutral", "positive"]
TRUE_MOODS = [MOODS[code] for code in K]
ROLLED = V[::-1]


def class_scores(columns):
    found = guess(columns)
    assert found.doubt is None
    return [dict(model.class_scores) for model in found.roles.models]


@pytest.mark.parametrize("scale", [1, 0.8], ids=["summing to one", "short of one"])
def test_class_columns_may_shorten_their_classes(scale):
    shares = scale * SHARES
    columns = {"y": TRUE_MOODS, "p_pos": shares[:, 2], "p_neg": shares[:, 0], "p_neu": shares[:, 1]}
    assert class_scores(columns) == [{"negative": "p_neg", "neutral": "p_neu", "positive": "p_pos"}]


def test_a_shortened_model_keeps_its_column_for_a_class_that_no_row_holds():
    shares = 0.8 * SHARES
    columns = {"y": TRUE_MOODS, "p_neg": shares[:, 0], "p_neu": shares[:, 1], "p_pos": shares[:, 2]}
    assert list(class_scores(columns | {"p_mixed": 0.2})[0]) == ["mixed", *MOODS]


def test_two_shortened_classes_that_sum_to_one_are_one_model():
    columns = {"y": WORDS[Y], "p_spammy": GOOD, "p_hammy": 1 - GOOD}
    assert class_scores(columns) == [{"spam": "p_spammy", "ham": "p_hammy"}]


def test_two_models_may_start_as_the_classes_do():
    columns = {"y": WORDS[Y], "p_sparse": GOOD, "p_hamming": CHANCE}
    assert class_scores(columns) == [{}, {}]


def test_features_that_start_as_the_classes_do_are_no_model():
    shares = SHARES
    words = {"neg_words": shares[:, 0], "neu_words": shares[:, 1], "pos_words": shares[:, 2]}
    assert read({"y": TRUE_MOODS, "pred": TRUE_MOODS[::-1]} | words) == ("y", [["pred"]])


@pytest.mark.parametrize(
    ("names", "classes"),
    [
        (["p_neg", "p_pos"], MOODS),
        (["p_neg", "p_neu", "q_pos"], MOODS),
        (["p_neg", "p_negation", "p_neu", "p_pos"], MOODS),
        (["p_uns", "p_safe"], ["unsafe", "unsure", "safe"]),
    ],
)
def test_first_letters_must_match_every_class_once(names, classes):
    assert groups_by_first_letters(names, classes) == []


@pytest.mark.parametrize(("place", "is_model"), [(0, False), (1, True), (2, False)])
def test_a_poor_model_between_others_ends_as_they_do_in_any_language(place, is_model):
    columns = {"actual": V, "a b c": SMALL, "d e": 3 * SMALL, "f": 9 * SMALL, "Wind": UNRELATED}
    models = [("ARIMA prognoza", NEAR), ("LSTM prognoza", ROUGH)]
    models.insert(place, ("Sezonowa prognoza", ROLLED))
    assert (["Sezonowa prognoza"] in read(columns | dict(models))[1]) == is_model


def test_a_feature_may_end_as_the_scores_about_it_do():
    columns = {"y": Y, "xgb_score": GOOD, "credit_score": V.round(), "rf_score": GOOD**2}
    assert read(columns) == ("y", [["xgb_score"], ["rf_score"]])


SIDE_BY_SIDE = {"actual_train": ROLLED, "ridge_train": NEAR[::-1], "lasso_train": ROUGH[::-1]}
SIDE_BY_SIDE |= {"actual_test": V, "ridge_test": NEAR, "lasso_test": ROUGH}


def test_test_rows_are_judged_where_training_rows_stand_beside_them():
    assert read(SIDE_BY_SIDE) == ("actual_test", [["ridge_test"], ["lasso_test"]])


def test_the_training_truth_takes_the_training_outputs():
    found = read(SIDE_BY_SIDE, truth="actual_train")
    assert found == ("actual_train", [["ridge_train"], ["lasso_train"]])


def test_a_model_may_be_named_for_what_it_was_trained_on():
    columns = {"y_test": V, "pred_full_train": NEAR, "pred_half_train": ROUGH}
    assert read(columns) == ("y_test", [["pred_full_train"], ["pred_half_train"]])


def test_a_column_that_no_output_follows_is_not_offered_as_the_truth():
    found = guess({"code": [f"c{value}" for value in V], "kept": 1, "prediction": COIN})
    assert found.roles.truth is None


def test_a_days_high_and_low_are_no_interval():
    columns = {"actual_close": V, "actual_high": V + SMALL, "actual_low": V - SMALL}
    columns |= {"pred_close": NEAR, "pred_high": NEAR + SMALL, "pred_low": NEAR - SMALL}
    taken = {each.roles.truth: each.roles.output_columns for each in guess(columns).choices}
    assert taken == {f"actual_{end}": [f"pred_{end}"] for end in ("close", "high", "low")}


def test_the_limits_of_a_probability_are_no_models():
    columns = {"y": Y, "y_pred": GOOD, "pd_low_90": GOOD / 2, "pd_high_90": GOOD**0.5}
    assert read(columns) == ("y", [["y_pred"]])


@pytest.mark.parametrize(
    ("name", "values", "is_model"),
    [
        ("pred_spline", NEAR**2, True),
        ("pred_spline", 40 * NEAR, False),
        ("pred_kernel_squared", NEAR**2, False),
        ("pred_exp", NEAR**2, False),
        ("pred", NEAR**2, False),
    ],
)
def test_a_model_that_diverged_in_anothers_order_has_a_name_of_its_own(name, values, is_model):
    columns = {"y": V, "pred_kernel": NEAR, "pred_local": ROUGH, name: values}
    assert ([name] in read(columns)[1]) == is_model


def test_an_output_beside_one_model_is_in_other_units_whatever_its_name():
    assert read({"y": V, "pred_euro": NEAR, "pred_square": NEAR**2}) == ("y", [["pred_euro"]])


def test_a_label_belongs_to_two_coarse_logits_that_often_tie():
    spam = (4 * GOOD + SMALL).round()
    ham = (SMALL + 1).round()
    columns = {"y": WORDS[Y], "predicted_word": WORDS[(spam > ham).astype(int)]}
    columns |= {"spam_logit": spam, "ham_logit": ham}
    assert read(columns) == ("y", [["predicted_word", "spam_logit", "ham_logit"]])
