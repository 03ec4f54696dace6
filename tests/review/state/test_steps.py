import math

import numpy as np
import pytest
from pytest import approx
from scipy.special import expit, logit, softmax

from modelacc_gui.data.tables.predictions import Outputs
from modelacc_gui.review.state.steps import (
    Complement,
    Difference,
    Formula,
    Negate,
    OtherClass,
    Sigmoid,
    Softmax,
)

FIRST = np.array([2.0, -1.0, 0.5, math.inf])
SECOND = np.array([-0.5, 3.0, 0.5, math.inf])
BOTH = Outputs("m", class_scores=(FIRST, SECOND))


@pytest.mark.parametrize(
    ("step", "expected"),
    [(Negate(), [-0.9, -0.25]), (Complement(), [0.1, 0.75]), (Sigmoid(), expit([0.9, 0.25]))],
)
def test_a_map_gives_its_function(step, expected):
    assert step.applied(Outputs("m", values=np.array([0.9, 0.25]))).values == approx(
        expected, abs=1e-15
    )


@pytest.mark.parametrize("step", [Negate(), Complement(), Sigmoid()])
@pytest.mark.parametrize("value", [-7.5, 0.3, 2.5])
def test_a_map_can_be_undone(step, value):
    assert step.undone(step.of(np.array([value]))[0]) == approx(value)


def test_a_complement_is_the_number_that_one_would_type():
    assert (Complement().of(np.array([0.9]))[0], Complement().undone(0.9)) == (0.1, 0.1)


def test_a_complement_keeps_fifteen_decimals():
    assert Complement().undone(0.1234567890123456) == 0.876543210987654


def test_a_huge_threshold_has_a_complement():
    assert Complement().undone(-1e300) == 1e300


@pytest.mark.parametrize(
    ("score", "raw"), [(0, -math.inf), (-0.2, -math.inf), (1, math.inf), (1.5, math.inf)]
)
def test_no_logit_gives_a_probability_at_its_limits(score, raw):
    assert Sigmoid().undone(score) == raw


def test_a_map_leaves_a_class_without_a_column_empty():
    assert Negate().applied(Outputs("m", class_scores=(None, FIRST))).class_scores[0] is None


def test_a_difference_is_each_classs_lead():
    first, second = Difference().applied(BOTH).class_scores
    assert (first.tolist(), second.tolist()) == ([2.5, -4, 0, 0], [-2.5, 4, 0, 0])


def test_a_softmax_passes_over_a_class_without_a_column():
    outputs = Outputs("m", class_scores=(FIRST[:3], None, SECOND[:3]))
    first, missing, last = Softmax().applied(outputs).class_scores
    assert missing is None
    assert np.array([first, last]) == approx(softmax([FIRST[:3], SECOND[:3]], axis=0))


@pytest.mark.parametrize("code", [0, 1])
def test_the_other_class_gets_the_mirror_image(code):
    scores = [None, None]
    scores[code] = FIRST
    filled = OtherClass(Negate()).applied(Outputs("m", class_scores=tuple(scores))).class_scores
    assert (filled[code][0], filled[1 - code][0]) == (2, -2)


@pytest.mark.parametrize("code", [0, 1])
def test_the_formula_of_a_missing_class_starts_from_the_other(code):
    scores = [FIRST, FIRST]
    scores[code] = None
    outputs = Outputs("m", class_scores=tuple(scores))
    step = OtherClass(Complement())
    assert step.extended(Formula(code), outputs) == Formula(1 - code, maps=(Complement(),))
    assert step.extended(Formula(1 - code), outputs) == Formula(1 - code)


@pytest.mark.parametrize("code", [0, 1])
def test_two_logits_come_to_a_sigmoid_of_their_difference(code):
    assert Softmax().extended(Formula(code), BOTH) == Formula(code, 1 - code, (Sigmoid(),))
    assert Difference().extended(Formula(code), BOTH) == Formula(code, 1 - code)


def test_three_logits_are_taken_together():
    formula = Softmax().extended(Formula(0), Outputs("m", class_scores=(FIRST,) * 3))
    assert formula == Formula(0, joint=(Softmax(),))


@pytest.mark.parametrize("reversals", range(4))
def test_two_reversals_cancel(reversals):
    formula = Formula(0, maps=(*[Negate()] * reversals, Sigmoid()))
    assert formula.is_falling == (reversals in (1, 3))


def test_a_formula_undoes_its_maps_last_first():
    assert Formula(0, maps=(Negate(), Sigmoid())).raw_value(0.8) == approx(-logit(0.8))


def test_raw_values_are_the_column_less_the_other():
    assert Formula(1, less=0).raw_values(BOTH).tolist() == [-2.5, 4, 0, 0]
    assert Formula(1).raw_values(BOTH) is SECOND
