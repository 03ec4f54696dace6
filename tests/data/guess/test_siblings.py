"""Which of many columns side by side are models."""

import numpy as np
import pytest
from guessing import (
    ANIMALS,
    CHANCE,
    COIN,
    FAIR,
    GOOD,
    NEAR,
    RATER,
    ROW,
    SAID,
    SHARES,
    SIZE,
    SMALL,
    WORDS,
    K,
    V,
    Y,
    guess,
    read,
)

RANDOM = np.random.default_rng(8)
WEAK = (CHANCE + 0.2 * Y) / 1.2


def test_a_model_at_chance_between_two_others_is_kept():
    columns = {"truth": Y, "age": SMALL, "a_pred": SAID, "tox_label": COIN, "b_pred": RATER}
    assert read(columns)[1] == [["a_pred"], ["tox_label"], ["b_pred"]]


def test_a_run_of_such_models_is_kept():
    scores = {"cnn_prediction": GOOD, "rule_score": WEAK, "hand_score": WEAK**2}
    columns = {"truth": Y, "age": SMALL} | scores | {"ensemble_prediction": FAIR}
    assert len(read(columns)[1]) == 4


@pytest.mark.parametrize(
    "order",
    [
        "a_pred b_pred tox_label age",
        "tox_label a_pred b_pred age",
        "a_pred age tox_label b_pred",
        "a_pred tox_label age b_pred",
    ],
)
def test_a_label_outside_the_run_of_models_is_a_feature(order):
    values = {"age": SMALL, "a_pred": SAID, "tox_label": COIN, "b_pred": RATER}
    columns = {"truth": Y} | {name: values[name] for name in order.split()}
    assert read(columns)[1] == [["a_pred"], ["b_pred"]]


@pytest.mark.parametrize("values", [SMALL + Y, CHANCE], ids=["no probability", "noise"])
def test_another_score_between_models_is_a_feature(values):
    columns = {"truth": Y, "cnn_prediction": GOOD, "credit_score": values, "rf_prediction": FAIR}
    assert read(columns)[1] == [["cnn_prediction"], ["rf_prediction"]]


@pytest.mark.parametrize(
    ("name", "values", "models"),
    [("joint_pred_encoded", SAID, 1), ("joint_pred_encoded", RATER, 2), ("joint_pred_b", SAID, 2)],
)
def test_a_label_beside_its_own_code_is_one_model(name, values, models):
    words = np.array(["negative", "positive"])
    assert len(read({"truth": words[Y], "joint_pred": words[SAID], name: values})[1]) == models


def test_a_model_that_answers_mostly_in_its_own_words_is_kept():
    answers = np.char.add("word", ROW.astype(str))
    good = np.where(ROW % 4, answers, "other")
    poor = np.where(ROW % 4, np.char.add("wrong", ROW.astype(str)), answers)
    columns = {"answer": answers, "gpt": good, "llama": poor, "kind": WORDS[COIN]}
    assert read(columns, truth="answer")[1] == [["gpt"], ["llama"]]


@pytest.mark.parametrize("duration", ["ttrelapse", "tt_relapse"])
def test_a_short_name_for_the_time_to_an_event_makes_it_censored(duration):
    roles = guess({"relapse": Y, duration: SMALL, "pred": GOOD}).roles
    assert (roles.task, roles.duration) == ("survival", duration)


@pytest.mark.parametrize(("name", "models"), [("pred_risk", 1), ("pred_tree", 2)])
def test_a_predicted_risk_beside_a_predicted_amount_is_no_model_of_it(name, models):
    assert len(read({"actual": V, "pred_value": NEAR, name: GOOD})[1]) == models


def test_a_predicted_risk_beside_a_predicted_share_is_a_model():
    assert len(read({"actual": GOOD, "pred_value": FAIR, "pred_risk": CHANCE})[1]) == 2


def test_a_model_is_not_taken_for_a_truth_that_is_named_in_another_code():
    right = RANDOM.integers(0, 4, SIZE)
    letters = np.array(list("ABCD"))
    answers = {
        name: letters[np.where(RANDOM.random(SIZE) < 0.85, right, RANDOM.integers(0, 4, SIZE))]
        for name in ("palmyra", "claude", "gpt", "llama")
    }
    choices = guess({"groundtruth_answer": 10 * right} | answers).choices
    assert [each.roles.truth for each in choices] == ["palmyra", "groundtruth_answer"]


def test_sets_of_labels_are_found_by_the_name_of_their_prediction():
    sets = np.array(["heart", "liver", "heart|liver", "brain|liver"])
    roles = guess({"group": sets[ROW % 4], "group_predicted": sets[ROW % 3]}).roles
    assert (roles.task, roles.truth) == ("multilabel", "group")


def labels_and_scores(flags):
    columns = {}
    for name, score, flag in zip("abc", (GOOD, FAIR, GOOD**2), flags, strict=True):
        columns |= {f"y_{name}": flag, f"y_{name}_prob": score}
    return columns


CUT = [SAID, (FAIR >= 0.5).astype(int), (GOOD**2 >= 0.5).astype(int)]


def test_labels_cut_from_their_scores_are_models_of_the_other_flag():
    truth, models = read(labels_and_scores(CUT) | {"death": Y})
    assert (truth, len(models)) == ("death", 3)


@pytest.mark.parametrize(
    "columns", [labels_and_scores(CUT), labels_and_scores([*CUT[:2], RATER]) | {"death": Y}]
)
def test_otherwise_flags_beside_their_scores_are_labels(columns):
    assert guess(columns).roles.task == "multilabel"


@pytest.mark.parametrize(("joy", "models"), [(ROW % 3 > 0, 1), (ROW % 2 > 0, 2)])
def test_a_column_for_each_label_that_spells_out_the_truth_is_no_model(joy, models):
    sets = np.array(["fear", "joy", "fear|joy"])[ROW % 3]
    spelt = {"fear": (ROW % 3 != 1).astype(int), "joy": joy.astype(int)}
    found = read({"labels": sets} | spelt | {"fear_pred": GOOD, "joy_pred": FAIR})
    assert len(found[1]) == models


def test_the_probability_of_class_1_is_no_confidence():
    shares = {f"prob_class_{place}": SHARES[:, place] for place in range(3)}
    words = {"true_label": ANIMALS[K], "predicted_label": ANIMALS[SHARES.argmax(axis=1)]}
    assert read(shares | words)[1] == [["predicted_label"]]


def test_a_label_that_flags_too_few_rows_to_tell_is_no_truth_among_its_siblings():
    rare = (np.sort(GOOD**2)[-3] <= GOOD**2).astype(int)
    found = guess(labels_and_scores([*CUT[:2], rare]) | {"death": Y})
    assert found.roles.truth == "death"


def test_an_attribute_between_models_is_a_feature():
    columns = {"truth": Y, "age": SMALL, "a_pred": SAID, "gender_label": COIN, "b_pred": RATER}
    assert read(columns)[1] == [["a_pred"], ["b_pred"]]


@pytest.mark.parametrize(("truth", "rows"), [("true", SIZE), ("y", 19)])
def test_labels_that_are_named_true_or_are_few_may_be_told_apart_perfectly(truth, rows):
    columns = {"flag": Y[:rows]}
    for name, score in zip("abc", (GOOD[:rows], FAIR[:rows], CHANCE[:rows]), strict=True):
        columns |= {f"{truth}_{name}": (score > np.median(score)) * 1, f"prob_{name}": score}
    assert guess(columns).roles.task == "multilabel"


def test_a_named_truth_that_its_models_follow_has_no_rival_in_a_feature():
    columns = {"label": Y, "actual_weight": SMALL, "rf": GOOD, "xgb": FAIR}
    assert read(columns) == ("label", [["rf"], ["xgb"]])


def test_days_of_follow_up_are_a_duration():
    roles = guess({"event": Y, "fup_days": SMALL, "pred": GOOD}).roles
    assert (roles.task, roles.duration) == ("survival", "fup_days")


def test_several_models_letters_answer_a_truths_numbered_options():
    letters = np.array(list("ABC"))
    answers = {
        name: letters[np.where(ROW % every == 0, 0, K)]
        for name, every in [("palmyra", 9), ("claude", 7), ("gpt", 8)]
    }
    assert read({"groundtruth_answer": K} | answers) == (
        "groundtruth_answer",
        [["palmyra"], ["claude"], ["gpt"]],
    )


@pytest.mark.parametrize("said", [SAID, 0 * SAID], ids=["a tree", "a model that flags nothing"])
def test_probabilities_of_0_and_1_join_their_label(said):
    columns = {"y": Y, "dt_pred": said, "dt_prob": 1.0 * said, "rf_prob": GOOD}
    assert read(columns) == ("y", [["dt_pred", "dt_prob"], ["rf_prob"]])


@pytest.mark.parametrize(
    ("truth", "said", "name", "values"),
    [
        (Y, SAID, "confidence", np.ones(SIZE)),
        (Y, SAID, "score", 1 * (SAID == Y)),
        (Y, SAID, "prob", 1.0 - SAID),
        (Y, SAID, "prob_1", 1.0 * SAID),
        (K, np.minimum(K, 1), "confidence", np.minimum(K, 1)),
    ],
)
def test_other_scores_of_0_and_1_beside_a_label_are_no_model(truth, said, name, values):
    columns = {"y_true": truth, "y_pred": said, name: values}
    assert read(columns) == ("y_true", [["y_pred"]])
    assert guess(columns).unused == (name,)


def test_probabilities_of_0_and_1_under_a_name_of_their_own_are_a_model():
    columns = {"y": Y, "rf_pred": SAID, "dt_prob": 1.0 * SAID}
    assert read(columns) == ("y", [["rf_pred"], ["dt_prob"]])


def test_a_score_that_holds_many_classes_is_a_model():
    columns = {"y_true": K, "pred": np.minimum(K, 1), "score": np.maximum(K, 1)}
    assert read(columns) == ("y_true", [["pred"], ["score"]])


ONE_FLAGGED = np.where(ROW == 7, 0.6, CHANCE / 3)


@pytest.mark.parametrize(
    ("name", "flagged", "models"),
    [
        ("prob", ROW == 7, [["pred_winner", "prob"]]),
        ("prob", ROW < 0, [["prob"], ["pred_winner"]]),
        ("svm_prob", ROW == 7, [["svm_prob"], ["pred_winner"]]),
    ],
)
def test_a_rare_label_joins_the_unnamed_probability_that_rounds_to_it(name, flagged, models):
    assert read({"y": Y, name: ONE_FLAGGED, "pred_winner": 1 * flagged}) == ("y", models)


def test_a_model_with_time_in_its_name_is_kept_between_others():
    columns = {"y": Y, "a_pred": SAID, "TimeNet_label": RATER, "b_pred": COIN}
    assert read(columns) == ("y", [["a_pred"], ["TimeNet_label"], ["b_pred"]])


def test_whole_milliseconds_are_no_label():
    columns = {"y": Y, "prediction": COIN, "prediction_time_ms": np.roll(COIN, 1)}
    assert read(columns) == ("y", [["prediction"]])
