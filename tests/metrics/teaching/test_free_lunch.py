from fractions import Fraction

import pytest

from modelacc_gui.metrics.teaching.free_lunch import (
    LEARNERS,
    TARGET_FAMILIES,
    off_training_accuracy,
)


def accuracy(learner, family, size):
    return off_training_accuracy(LEARNERS[learner], TARGET_FAMILIES[family], size)


def as_texts(family):
    return sorted("".join(map(str, target)) for target in TARGET_FAMILIES[family])


@pytest.mark.parametrize("size", [1, 4, 7])
@pytest.mark.parametrize("learner", LEARNERS)
def test_every_learner_averages_exactly_one_half_over_all_targets(learner, size):
    assert accuracy(learner, "all", size) == Fraction(1, 2)


def test_the_families_have_the_sizes_that_counting_gives():
    sizes = {name: len(set(targets)) for name, targets in TARGET_FAMILIES.items()}
    assert sizes == {"all": 256, "one-input": 6, "mostly-constant": 18, "parity": 8, "balanced": 70}


def test_a_target_of_one_input_copies_or_flips_a_bit():
    expected = ["00001111", "00110011", "01010101", "10101010", "11001100", "11110000"]
    assert as_texts("one-input") == expected


def test_a_parity_target_is_of_two_bits_or_three():
    assert as_texts("parity")[:4] == ["00111100", "01011010", "01100110", "01101001"]


@pytest.mark.parametrize(
    ("learner", "family", "expected"),
    [
        ("Majority label", "balanced", 0),
        ("Minority label", "balanced", 1),
        ("Majority label", "mostly-constant", Fraction(8, 9)),
        ("Best single input", "one-input", 1),
        ("Best parity rule", "parity", 1),
        ("Nearest neighbour", "one-input", 1),
        ("Nearest neighbour", "parity", 0),
    ],
)
def test_the_last_unseen_point_by_reasoning(learner, family, expected):
    assert accuracy(learner, family, 7) == expected


@pytest.mark.parametrize(
    ("labels", "vote"),
    [([1], 1), ([1, 0], 0), ([1, 1, 0], 1), ([1, 1, 0, 0, 0], 0), ([1, 1, 1, 0, 0], 1)],
)
def test_a_vote_needs_more_than_half(labels, vote):
    seen = dict(enumerate(labels))
    assert (LEARNERS["Majority label"](seen, 7), LEARNERS["Minority label"](seen, 7)) == (
        vote,
        1 - vote,
    )


def test_nearness_is_by_the_bits_that_differ():
    seen = {0b011: 1, 0b100: 0, 0b000: 0}
    assert [LEARNERS["Nearest neighbour"](seen, point) for point in (0b111, 0b101, 0b001)] == [
        1,
        0,
        0,
    ]
