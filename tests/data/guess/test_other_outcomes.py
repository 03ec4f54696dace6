"""Tables with several outcomes: asked about if named alike, and otherwise the lesser is named."""

import numpy as np
import pytest
from guessing import table_of

from modelacc_gui.data.loading import NeedsChoice, interpret
from modelacc_gui.data.roles import Input, Roles
from modelacc_gui.data.table import Source

RANDOM = np.random.default_rng(8)
SIZE = 200
AGE = RANDOM.gamma(9, 5, SIZE)
MASS = RANDOM.gamma(4, 200, SIZE)
IS_ILL = (RANDOM.random(SIZE) < 0.3).astype(int)
RISK = 0.3 * IS_ILL + 0.7 * RANDOM.random(SIZE)
NEAR_AGE = AGE + RANDOM.normal(0, 3, SIZE)
NEAR_MASS = MASS + RANDOM.normal(0, 150, SIZE)


def opened(roles=None, **columns):
    return interpret(table_of(columns), Input(Source(), roles))


def truths_offered(**columns):
    with pytest.raises(NeedsChoice) as asked:
        opened(**columns)
    return {choice.roles.truth for choice in asked.value.choices}


def notes(data):
    return [note.cause for note in data.table.notes]


def test_outcomes_of_two_tasks_are_asked_about():
    offered = truths_offered(label=IS_ILL, prob=RISK, true_age=AGE, pred_age=NEAR_AGE)
    assert offered == {"label", "true_age"}


def test_two_coordinates_beside_a_step_are_no_curve():
    """The path ends where it began, so that one pair of values comes twice."""
    across = {"actual_x": AGE, "pred_x": NEAR_AGE, "err_x": NEAR_AGE - AGE}
    up = {"actual_y": MASS, "pred_y": NEAR_MASS, "err_y": NEAR_MASS - MASS}
    path = {name: np.append(values, values[0]) for name, values in (across | up).items()}
    assert truths_offered(step=np.arange(SIZE + 1), **path) == {"actual_x", "actual_y"}


def test_a_lesser_outcome_is_named():
    data = opened(actual=AGE, predicted=NEAR_AGE, actual_mass=MASS, predicted_mass=NEAR_MASS)
    assert data.roles.output_columns == ["predicted"]
    assert notes(data) == ["'actual_mass' has predictions of its own, which are not judged here."]


def test_a_stated_truth_needs_no_word_on_the_other():
    columns = {"label": IS_ILL, "prob": RISK, "true_age": AGE, "pred_age": NEAR_AGE}
    assert notes(opened(Roles(truth="true_age"), **columns)) == []


@pytest.mark.parametrize(
    "others",
    [
        {"actual_mass": MASS, "predicted_mass": NEAR_MASS[::-1]},
        {"actual_size": AGE**3, "predicted_size": NEAR_AGE**3},
        {"actual_size": (-100 * AGE).round(), "predicted_size": -100 * NEAR_AGE},
        {"mass": MASS, "girth": NEAR_MASS},
    ],
    ids=["unfollowed", "restated", "reversed", "features"],
)
def test_what_is_no_other_outcome(others):
    assert notes(opened(actual=AGE, predicted=NEAR_AGE, **others)) == []


@pytest.mark.parametrize(
    ("value", "outputs", "task"),
    [(3, [2.9, 3.2, 3.05, 2.7], "regression"), (3, [0.9, 0.2, 0.05, 0.7], "binary")],
)
def test_a_truth_that_never_varies_takes_its_task_from_the_outputs(value, outputs, task):
    assert opened(labels=[value] * 4, preds=outputs).task == task


def test_logits_beside_positives_alone_are_no_estimates():
    assert opened(labels=[1] * 4, preds=[2.9, -1.2, 3.05, 0.7]).task == "binary"


def test_a_logit_beside_one_class_is_no_estimate():
    assert opened(labels=[2] * 4, pred_logit=[2.9, -1.2, 3.05, 0.7]).task == "binary"


def test_the_names_of_rare_classes_are_no_other_outcome():
    codes = RANDOM.integers(0, 150, SIZE)
    said = np.where(IS_ILL == 1, codes[::-1], codes)
    words = {"true_name": [f"kind{7 * n % 150}x" for n in codes]}
    words["pred_name"] = [f"kind{7 * n % 150}x" for n in said]
    assert notes(opened(true_idx=codes, pred_idx=said, **words)) == []
