"""Models that do better on their training rows."""

import numpy as np
import pytest
from findings import checkup, drawn, found, times
from reviews import reviewing
from scipy.special import expit

from modelacc_gui.analyses.splits.parts import PARTS
from modelacc_gui.review.questions.asking import Asker


def parted(random, rows=1500, **gaps):
    """Each model has a gap between the classes in training, and one in the test."""
    is_test = np.arange(2 * rows) % 2
    truth = drawn(random, np.full(2 * rows, 0.35))
    scores = {
        name: expit(random.normal(np.array(own)[is_test] * truth) - 1) for name, own in gaps.items()
    }
    return {"split": np.array(["train", "test"])[is_test], "y_true": truth, **scores}


def test_a_model_that_does_as_well_on_both_is_seldom_flagged():
    assert times(lambda random: found("overfit", parted(random, 500, score=(1.5, 1.5))), 25) <= 2


@pytest.mark.parametrize(
    ("gaps", "how", "severity"),
    [((4, 1.2), "far better", "problem"), ((2.0, 1.5), "better", "caution")],
)
def test_the_words_follow_the_gap(gaps, how, severity):
    (finding,) = found("overfit", parted(np.random.default_rng(3), score=gaps))
    assert (finding.title, finding.severity) == (f"score does {how} on its training rows", severity)


def test_doing_better_on_the_test_is_no_overfitting():
    assert "overfitting" in checkup(parted(np.random.default_rng(3), score=(1.2, 3))).passed


@pytest.mark.parametrize(("rival", "severity"), [(0.6, "note"), (2.2, "problem")])
def test_a_gap_is_no_problem_in_the_model_that_wins(rival, severity):
    (finding,) = found(
        "overfit", parted(np.random.default_rng(3), score_a=(rival, rival), score_b=(5, 1.3))
    )
    assert (finding.model, finding.severity) == ("score_b", severity)


def test_a_gap_in_a_loss_runs_the_other_way():
    random = np.random.default_rng(3)
    actual = random.normal(size=1000)
    predicted = actual + random.normal(0, np.repeat([0.2, 0.7], 500))
    columns = {"actual": actual, "predicted": predicted}
    assert len(found("overfit", columns | {"split": np.repeat(["train", "test"], 500)})) == 1
    assert found("overfit", columns | {"split": np.repeat(["test", "train"], 500)}) == []


def test_a_few_rows_do_not_pass():
    assert "overfitting" in checkup(parted(np.random.default_rng(3), 25, score=(1, 1))).undecided


@pytest.mark.parametrize(
    ("gaps", "rows", "answer"),
    [
        (
            (4, 1.2),
            1500,
            "score does far better on its training rows than on new ones",
        ),
        ((1.2, 3), 1500, "score shows no sign of overfitting."),
        ((1.2, 1.2), 60, "'score' has ROC AUC"),
    ],
)
def test_the_page_leads_with_the_verdict_if_there_is_one(gaps, rows, answer):
    review = reviewing(parted(np.random.default_rng(3), rows, score=gaps))
    assert PARTS.show(Asker(), review).answer.startswith(answer)


def test_the_page_names_another_model_that_overfits():
    review = reviewing(parted(np.random.default_rng(3), score_a=(1.2, 3), score_b=(4, 1.2)))
    answer = PARTS.show(Asker(), review).answer
    assert answer == "score_a shows no sign of overfitting, but score_b does."
