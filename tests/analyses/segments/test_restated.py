"""Columns that restate the result are known by their values, so that they make no finding."""

import numpy as np
import polars as pl
import pytest

from modelacc_gui.analyses.segments.restated import restating_columns
from modelacc_gui.analyses.segments.weak import searched_columns
from modelacc_gui.data.loading import interpret
from modelacc_gui.data.roles import Input, ModelColumns, Roles
from modelacc_gui.data.table import Table
from modelacc_gui.review.questions.asking import Asker

RANDOM = np.random.default_rng(4)
SIZE = 500
TRUE = RANDOM.gamma(9, 10, SIZE)
PREDICTED = TRUE + RANDOM.normal(2, 8, SIZE)
GAP = PREDICTED - TRUE
CODES = RANDOM.choice(3, SIZE, p=[0.5, 0.3, 0.2])
SAID = np.where(RANDOM.random(SIZE) < 0.7, CODES, RANDOM.choice(3, SIZE))
IS_HIT = SAID == CODES
ANIMALS = np.array(["cat", "dog", "owl"])
SCORES = RANDOM.beta(1, 30, SIZE)


def data_of(task, truth, model, output, other):
    table = Table(pl.DataFrame({"y": truth, "output": output, "other": other}))
    roles = Roles(truth="y", task=task, models=(ModelColumns("output", **{model: "output"}),))
    return interpret(table, Input(table.source, roles))


def restates(*arguments):
    return Asker()(restating_columns(data_of(*arguments))) == {"other"}


@pytest.mark.parametrize(
    ("other", "expected"),
    [
        (GAP, True),
        (-GAP.round(1), True),
        (np.abs(GAP), True),
        (GAP**2, True),
        (GAP / TRUE, True),
        (100 * np.abs(GAP) / TRUE, True),
        (np.where(CODES == 0, np.nan, GAP), True),
        (GAP + RANDOM.normal(0, 2, SIZE), False),
        (GAP / 3, False),
        (np.where(np.abs(GAP) < 0.5, 0.2 + CODES / 100, np.nan), False),
        (GAP[::-1], False),
        (np.where(np.arange(SIZE) < 9, GAP, np.nan), False),
    ],
)
def test_errors_in_their_usual_forms(other, expected):
    assert restates("regression", TRUE, "prediction", PREDICTED, other) == expected


@pytest.mark.parametrize(
    ("other", "expected"),
    [
        (CODES, True),
        (SAID, True),
        (IS_HIT, True),
        (~IS_HIT, True),
        (np.where(IS_HIT, "Match", "Mismatch"), True),
        (np.where(IS_HIT, "TP", "FN"), True),
        (np.where(IS_HIT, "north", "south"), False),
        (IS_HIT | (CODES == 2), False),
        (CODES[::-1], False),
        (np.where(IS_HIT, ANIMALS[CODES % 2], "wrong"), False),
    ],
)
def test_labels_in_another_code_and_marks_of_the_hits(other, expected):
    assert restates("multiclass", ANIMALS[CODES], "prediction", ANIMALS[SAID], other) == expected


@pytest.mark.parametrize(
    ("other", "expected"), [(SCORES, True), (1 - SCORES, True), (1 - SCORES[::-1], False)]
)
def test_a_score_and_its_complement(other, expected):
    assert restates("binary", CODES == 2, "score", SCORES, other) == expected


def test_a_mark_of_the_hits_may_have_blanks():
    marks = [None if row < 50 else bool(hit) for row, hit in enumerate(IS_HIT)]
    assert restates("multiclass", ANIMALS[CODES], "prediction", ANIMALS[SAID], marks)


def test_a_feature_that_only_lies_near_steady_errors_is_searched():
    other = 50 + GAP[::-1] / 20
    assert not restates("regression", TRUE, "prediction", TRUE + 50 + GAP / 20, other)


@pytest.mark.parametrize(("other", "searched"), [(GAP, []), (GAP[::-1], ["other"])])
def test_the_search_for_weak_segments_passes_them_over(other, searched):
    data = data_of("regression", TRUE, "prediction", PREDICTED, other)
    assert searched_columns(Asker(), data) == searched


IS_FAR = np.abs(GAP) > 10


@pytest.mark.parametrize(
    ("other", "expected"),
    [
        (~IS_FAR, True),
        (np.where(np.abs(GAP) / TRUE > 0.1, "fail", "pass"), True),
        (np.where(IS_FAR, "north", "south"), False),
        (IS_FAR | (CODES == 2), False),
    ],
)
def test_a_flag_for_errors_within_a_tolerance(other, expected):
    assert restates("regression", TRUE, "prediction", PREDICTED, other) == expected


def test_a_flag_that_causes_large_errors_is_searched():
    is_outage = CODES == 2
    predicted = PREDICTED + 10 * TRUE * is_outage
    assert not restates("regression", TRUE, "prediction", predicted, is_outage)


@pytest.mark.parametrize(("shift", "expected"), [(0, True), (2, False)])
def test_a_tolerance_on_whole_numbers(shift, expected):
    misses = np.abs(GAP / 4).round()
    is_within = misses <= 2
    predicted = TRUE.round() + misses + shift * ~is_within
    assert restates("regression", TRUE.round(), "prediction", predicted, is_within) == expected
