import numpy as np
import pytest
from task_tables import by_hand

from modelacc_gui.review.state.records import ThresholdChoice
from modelacc_gui.review.state.settings import ThresholdSettings
from modelacc_gui.tasks.own_labels import own_label_cautions

SCORES = [0.35, 0.9, 0.1, 0.5, 0.62, 0.2, 0.4]


def cautions_for(said, model=(), roles=(), scores=SCORES, truth=("dog", "ant"), **options):
    columns = {"truth": np.resize(truth, len(scores)), "score": scores, "said": said}
    model = {"score": "score", "prediction": "said", **dict(model)}
    table = by_hand("binary", columns, model, positive=truth[0], **dict(roles))
    return table.asked(own_label_cautions, **options)


def cut_at(threshold, names=("dog", "ant"), scores=SCORES):
    return np.where(np.array(scores) >= threshold, *names)


@pytest.mark.parametrize("threshold", [0.5, 0.51])
def test_labels_cut_at_one_half_need_no_caution(threshold):
    assert cautions_for(cut_at(threshold)) == []


@pytest.mark.parametrize(("threshold", "rows"), [(0.35, "2 rows"), (0.4, "1 row"), (0.9, "1 row")])
def test_labels_cut_elsewhere_imply_their_threshold(threshold, rows):
    (caution,) = cautions_for(cut_at(threshold))
    assert str(caution) == (
        f"The labels in 'said' differ from 'good' at 0.5 in {rows}. They imply a threshold of "
        f"{threshold}. To use it, give threshold='{threshold}'."
    )


def test_the_remedy_sets_the_implied_threshold():
    (caution,) = cautions_for(cut_at(0.35))
    assert caution.remedy.action == ThresholdSettings.choices.to(
        (ThresholdChoice("good", "dog", 0.35),)
    )


@pytest.mark.parametrize(
    ("said", "rows"),
    [
        (cut_at(0.5, ("ant", "dog")), 6),
        (cut_at(0), 4),
        (cut_at(1), 2),
        (["dog", "ant", "ant", "dog", "ant", "dog", "dog"], 5),
    ],
)
def test_labels_that_no_threshold_gives_are_only_counted(said, rows):
    (caution,) = cautions_for(said)
    assert caution.cause.endswith(
        f"in {rows} rows. No threshold gives them, and the figures follow the score."
    )


def test_a_tie_at_the_cut_still_implies_it():
    (caution,) = cautions_for(["dog", "ant", "dog", "ant"], scores=[0.3, 0.3, 0.8, 0.1])
    assert caution.cause.endswith("They imply a threshold of 0.3.")


@pytest.mark.parametrize("odd", [None, "unsure"])
@pytest.mark.parametrize("row", [1, 2])
def test_a_label_of_neither_class_takes_no_side(odd, row):
    said = cut_at(0.5).tolist()
    said[row] = odd
    assert cautions_for(said) == []


def test_mapped_labels_are_compared_by_their_classes():
    roles = {"label_map": (("hound", "dog"), ("bug", "ant"))}
    (caution,) = cautions_for(cut_at(0.35, ("hound", "bug")), roles=roles)
    assert caution.cause.endswith("threshold of 0.35.")


@pytest.mark.parametrize("truth", [("1", "0"), ("0", "1")])
def test_yes_or_no_is_compared_with_one_or_zero(truth):
    names = ["yes" if each == "1" else "no" for each in truth]
    (caution,) = cautions_for(cut_at(0.35, names), truth=truth)
    assert caution.cause.endswith("in 2 rows. They imply a threshold of 0.35.")


@pytest.mark.parametrize(
    "given",
    [
        {"threshold": 0.6},
        {"goal": "youden"},
        {"reverse": "good"},
        {"logits": True},
        {"model": {"prediction": None}},
        {"model": {"score_is_of_prediction": True}},
    ],
    ids=str,
)
def test_labels_are_not_compared_once_the_score_is_read_another_way(given):
    assert cautions_for(cut_at(0.35), **given) == []


@pytest.mark.parametrize(("differing", "count"), [(1, 0), (2, 0), (3, 1)])
def test_one_row_in_a_thousand_is_put_down_to_rounding(differing, count):
    scores = np.random.default_rng(0).permutation(2000) / 2000
    said = cut_at((1000 - differing) / 2000, scores=scores)
    assert len(cautions_for(said, scores=scores)) == count
