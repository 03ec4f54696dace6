import numpy as np
import pytest
from guessing import (
    ANIMALS,
    BY_ANIMAL,
    CHANCE,
    COIN,
    FAIR,
    GOOD,
    NEAR,
    RANDOM,
    RANKED,
    RATER,
    ROUGH,
    ROW,
    SAID,
    SIZE,
    SMALL,
    UNRELATED,
    WORDS,
    K,
    V,
    Y,
    guess,
    read,
    table_of,
)

from modelacc_gui.data.guess.prediction_roles import reasons_for
from modelacc_gui.data.roles import Output

MANY_FEATURES = {f"f{n}": RANDOM.integers(0, 3, SIZE) for n in range(12)}
EVIDENT = {
    "label in a feature's name": ({"own_label": COIN, "is_late": Y, "late_score": GOOD}, "is_late"),
    "a goal beside the outcome": (
        {"units_target": UNRELATED, "units": V, "units_forecast": NEAR},
        "units",
    ),
    "a bare target that is a goal": (
        {"target": UNRELATED, "units": V, "units_pred": NEAR},
        "units",
    ),
    "true in a feature's name": ({"true_north": SMALL, "drift": V, "drift_pred": ROUGH}, "drift"),
    "a label of colours": ({"label": ANIMALS[K], "won": Y, "won_prob": GOOD}, "won"),
    "a poor model that follows a feature": ({"y_true": COIN, "smoker": Y, "prob": GOOD}, "y_true"),
    "a forecast nearer to yesterday": (
        {"actual": UNRELATED, "before": V, "forecast": NEAR},
        "actual",
    ),
    "a truth word beside a subject": (
        {"actual_units": ROUGH, "stock": V, "forecast": NEAR},
        "actual_units",
    ),
    "a label made from the score": ({"flag": SAID, "lapsed": Y, "prob": GOOD}, "lapsed"),
    "another language": ({"kön": COIN, "sjuk": Y, "sannolikhet": GOOD}, "sjuk"),
    "people against a classifier": (
        {"Tag (classifier)": ANIMALS[RANKED[:, 0]], "Tag (manual)": ANIMALS[K]},
        "Tag (manual)",
    ),
    "a class by name and number": (
        {"true_name": WORDS[Y], "true_code": Y, "prob": GOOD},
        "true_code",
    ),
    "classes among many features": ({**MANY_FEATURES, "kind": ANIMALS[K], **BY_ANIMAL}, "kind"),
    "labels among many features": (
        {**MANY_FEATURES, "kind": ANIMALS[K], "pred": ANIMALS[RANKED[:, 0]]},
        "kind",
    ),
    "a flag among many features": ({**MANY_FEATURES, "lapsed": Y, "prob": FAIR}, "lapsed"),
    "a quantity among many features": ({**MANY_FEATURES, "cost": V, "pred": ROUGH}, "cost"),
    "a past value": ({"lag_1": ROUGH, "load": V, "pred": (NEAR + ROUGH) / 2}, "load"),
    "a pair of logits": ({"label": COIN, "logit_0": V, "logit_1": NEAR}, "label"),
    "a score that is the truth": ({"exam_score": V, "predicted_score": NEAR}, "exam_score"),
    "a flag of right answers": ({"correct": (SAID == Y) * 1, "lapsed": Y, "pred": SAID}, "lapsed"),
    "a column of right answers": (
        {"correct": ANIMALS[K], "pred": ANIMALS[RANKED[:, 0]]},
        "correct",
    ),
    "an error named for the truth": ({"true_error": ROUGH, "cost": V, "pred": NEAR}, "cost"),
    "rows numbered under Obs": ({"Obs": ROW, "y": V, "pred": NEAR}, "y"),
    "an algorithm beside a plain name": ({"cost": V, "XGBoost": NEAR}, "cost"),
}


@pytest.mark.parametrize(("columns", "truth"), EVIDENT.values(), ids=EVIDENT)
def test_the_truth_is_evident(columns, truth):
    assert read(columns)[0] == truth


CLOSE = {
    "no name tells": ({"eka": V, "toka": NEAR}, {"eka", "toka"}),
    "a goal that is nearly met": (
        {"units": V, "units_target": (V + NEAR) / 2, "units_pred": ROUGH},
        {"units", "units_target"},
    ),
    "two outcomes, one well predicted": (
        {"a": V, "a_pred": NEAR, "b": SMALL, "b_pred": UNRELATED},
        {"a", "b"},
    ),
    "a copy that is named as a label": ({"lapsed": Y, "Label": Y}, {"lapsed", "Label"}),
}


@pytest.mark.parametrize(("columns", "truths"), CLOSE.values(), ids=CLOSE)
def test_close_truths_are_asked_about(columns, truths):
    assert {choice.roles.truth for choice in guess(columns).choices} == truths


@pytest.mark.parametrize(
    "columns",
    [
        {"member": COIN, "age": SMALL, "prob": GOOD},
        {"sex": RATER, "income": V, "prob": FAIR},
        {"pred_label_idx": RANKED[:, 0], "pred_label": RANKED[:, 0] + 1},
        {"area": 10 * V, "rooms": SMALL, "pred": NEAR},
        {"width": NEAR, "time_taken": V},
        {"ratio": GOOD + 0.01, "pred_proba": GOOD},
    ],
)
def test_a_feature_is_not_made_the_truth_of_a_table_that_has_none(columns):
    assert guess(columns).doubt.cause.startswith("No column is clearly the truth.")


def test_a_named_truth_with_no_model_does_not_lose_to_features():
    found = guess({"target": COIN, "width": V, "height": NEAR})
    assert "target" in [choice.roles.truth for choice in found.choices]


def test_the_truth_is_the_column_that_a_named_output_follows():
    columns = {"one": COIN, "two": Y, "odd": GOOD, "prob": CHANCE}
    assert read(columns, [Output("score", "odd")]) == ("two", [["odd"]])


def test_a_rare_class_that_the_sample_misses_is_found():
    truth = np.zeros(5000, int)
    truth[::3] = 1
    truth[np.setdiff1d(np.arange(5000), table_of({"y": truth}).sample_rows)[0]] = 2
    assert guess({"y": truth, "pred": np.roll(truth % 2, 3)}).roles.task == "multiclass"


def test_the_reasons_are_the_weightiest_evidence():
    columns = {"part": ["train", "test"] * 200, "lapsed": Y, "prob": GOOD, "other": FAIR}
    assert reasons_for(guess(columns).roles, table_of(columns)) == {
        "part": "its values name parts",
        "lapsed": "the outputs follow it",
        "prob": "its name",
        "other": "looks like an output",
    }


def test_a_layout_is_the_reason_for_its_truth():
    columns = {"mail": WORDS[Y], "prediction(mail)": WORDS[SAID]}
    assert reasons_for(guess(columns).roles, table_of(columns))["mail"] == "as RapidMiner writes it"


def test_a_flag_that_a_poor_model_follows_is_not_its_truth():
    columns = {"grade_checked": K, "grade_pred": np.where(COIN == 1, 2, K % 2), "bruised": COIN}
    found = guess(columns)
    assert found.doubt or found.roles.truth == "grade_checked"


def test_labels_in_lists_of_one_follow_their_truth():
    columns = {"predicted": [f"[{each}.]" for each in SAID], "true": Y, "correct": SAID == Y}
    assert read(columns) == ("true", [["predicted"]])
