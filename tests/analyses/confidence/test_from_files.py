"""Top-label calibration, abstaining and suspect labels, against plain restatements."""

import numpy as np
import polars as pl
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx
from scipy.special import softmax

from modelacc_gui import evaluate_file
from modelacc_gui.metrics.binary.ranked_scores import rank_scores
from modelacc_gui.metrics.multiclass.abstention import widest_threshold

RANDOM = np.random.default_rng(0)
CLASSES = np.array(["cat", "dog", "owl"])
TRUTH = RANDOM.integers(0, 3, 500)
SHARES = softmax(3 * (3 * np.eye(3)[TRUTH] + RANDOM.normal(size=(500, 3))), axis=1).round(6)


def test_a_label_with_its_confidence_is_one_model_with_the_top_labels_ece(write):
    sure = SHARES.max(axis=1)
    gaps = sure - (SHARES.argmax(axis=1) == TRUTH)
    expected = np.abs(np.bincount(np.ceil(10 * sure).astype(int), gaps)).sum() / 500
    frame = pl.DataFrame(
        {"label": CLASSES[TRUTH], "pred": CLASSES[SHARES.argmax(axis=1)], "score": sure}
    )
    for result in (
        evaluate_file(write(frame)),
        evaluate_file(write(frame.rename({"score": "x"})), confidence="x"),
    ):
        assert [model["ece"] for model in result["models"]] == [approx(expected)]


@given(
    st.lists(st.tuples(st.booleans(), st.integers(0, 6)), min_size=1, max_size=30),
    st.sampled_from([0.5, 0.75, 1.0]),
)
def test_the_goal_answers_as_many_rows_as_any_threshold_could(rows, accuracy):
    is_right = np.array([right for right, _ in rows])
    sure = np.array([level / 6 for _, level in rows])
    allowed = [level for level in sure if is_right[sure >= level].mean() >= accuracy]
    found = widest_threshold(rank_scores(is_right, sure), accuracy)
    assert found.threshold == min(allowed) if allowed else found.shortfall


def test_planted_wrong_labels_come_first_and_clean_ones_raise_no_finding(write):
    def result(labels):
        columns = {f"p_{name}": SHARES[:, code] for code, name in enumerate(CLASSES)}
        return evaluate_file(
            write(pl.DataFrame({"label": CLASSES[labels], **columns})), find_suspect=True
        )

    found = result(np.where(np.arange(500) < 20, (TRUTH + 1) % 3, TRUTH))
    first = found["suspect_labels"][:12]
    assert all(
        each["row"] <= 20 and each["suggested"] == CLASSES[TRUTH[each["row"] - 1]] for each in first
    )
    assert "suspect-labels" in [each["kind"] for each in found["findings"]]
    assert "suspect-labels" not in [each["kind"] for each in result(TRUTH)["findings"]]
