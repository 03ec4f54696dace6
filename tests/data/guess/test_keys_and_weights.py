"""Where the limits lie for splits, ids, groups, dates, weights, counts and long form."""

import datetime

import numpy as np
import pytest
from guessing import (
    CHANCE,
    COIN,
    GOOD,
    NEAR,
    RATER,
    ROW,
    SAID,
    SIZE,
    WORDS,
    K,
    V,
    Y,
    columns_of,
    guess,
    profile,
    table_of,
)

from modelacc_gui.data.guess import forks
from modelacc_gui.data.guess.evidence import Reading
from modelacc_gui.data.guess.prediction_roles import with_other_roles
from modelacc_gui.data.guess.structure_roles import group_column, is_split, offers, with_keys
from modelacc_gui.data.roles import ModelColumns, Roles

DAYS = [str(datetime.date(2021, 1, 1) + datetime.timedelta(int(n))) for n in ROW]
MONTHS = [f"{day[:8]}01" for day in DAYS]
SCORED = (ModelColumns("prob", score="prob"),)
LABELLED = (ModelColumns("pred", prediction="pred"),)


def cycle(words, size=SIZE):
    return np.resize(words.split(), size)


@pytest.mark.parametrize(
    ("name", "words", "expected"),
    [
        ("part", "train", False),
        ("part", "test validation", True),
        ("part", "test validation extra", False),
        ("part", "train test extra", True),
        ("part", "train test extra more", False),
        ("part", "train test val extra more", True),
        ("part", "train training", False),
        ("part", "train training test testing val valid validation holdout", True),
        ("part", "train training test testing val valid validation holdout dev", False),
        ("is_train", "0 1", True),
        ("is_train", "0 1 yes", False),
        ("is_late", "0 1", False),
    ],
)
def test_which_values_make_a_split(name, words, expected):
    assert is_split(profile(cycle(words), name)) is expected


def keyed(columns, **given):
    return with_keys(Roles(**given), columns_of(columns))


@pytest.mark.parametrize(
    ("columns", "expected"),
    [
        ({"shop_id": K, "sale_id": ROW}, "sale_id"),
        ({"shop_id": ROW % 19}, None),
        ({"shop_id": ROW % 20}, "shop_id"),
        ({"shop_id": ROW[:100] % 9}, None),
        ({"shop_id": ROW[:100] % 10}, "shop_id"),
        ({"patient_id": K}, "patient_id"),
        ({"id": K}, "id"),
        ({"id": COIN}, None),
        ({"id": [1, 1, 2]}, None),
        ({"id": [1, 1, 1]}, None),
        ({"id": [1, 2]}, "id"),
        ({"id": V}, None),
        ({"label_id": ROW}, None),
        ({"pred_id": ROW}, None),
        ({"model_id": ROW}, None),
        ({"actual_id": ROW}, None),
    ],
)
def test_which_column_is_the_id(columns, expected):
    assert keyed(columns).id == expected


@pytest.mark.parametrize(
    ("columns", "given", "group"),
    [
        ({"patient": cycle("p1 p2")}, {}, "patient"),
        ({"patient": cycle("p1")}, {}, None),
        ({"patient": cycle("new old2")}, {}, None),
        ({"patient": cycle("a b c d")}, {}, None),
        ({"patient": cycle("a b c d e")}, {}, "patient"),
        ({"patient": cycle("a b c d e f")}, {}, "patient"),
        ({"patient_id": cycle("a b")}, {}, "patient_id"),
        ({"patient": COIN}, {}, None),
        ({"patient": ROW // 2 + 0.5}, {}, None),
        ({"patient": ROW}, {}, None),
        ({"patient": ROW // 2}, {"weight": "patient"}, None),
        ({"shop_id": ROW * 7 % 19}, {}, None),
        ({"shop_id": ROW * 7 % 20}, {}, "shop_id"),
        ({"shop_id": K}, {"id": "shop_id"}, "shop_id"),
        ({"region_id": ROW // 2}, {}, None),
        ({"shop": ROW // 2}, {"series": "shop"}, "shop"),
        ({"shop_id": ROW // 2, "patient": ROW // 4}, {}, "patient"),
        ({"id": ROW % 200}, {"id": "id"}, None),
        ({"id": ROW % 200}, {"id": "id", "truth": None}, None),
        ({"id": ROW % 200, "y": ROW % 2}, {"id": "id"}, "id"),
        ({"id": ROW % 2 * 200 + ROW // 4}, {"id": "id"}, "id"),
        ({"id": ROW % 2 + 5}, {"id": "id"}, "id"),
        ({"id": ROW % 3}, {"id": "id"}, None),
        ({"patient": ROW % 200}, {}, "patient"),
        ({"patient": ROW % 200, "f": ROW // 200}, {"fold": "f"}, None),
        ({"patient": ROW % 200 + 1, "f": ROW // 200}, {"fold": "f"}, None),
        ({"patient": ROW % 200 + 2, "f": ROW // 200}, {"fold": "f"}, "patient"),
        ({"patient": ROW % 200, "f": ROW % 2}, {"fold": "f"}, "patient"),
        ({"patient": ROW % 200, "f": ROW // 200}, {"split": "f"}, "patient"),
        ({"patient": ROW // 2, "m": cycle("a b")}, {"model_column": "m"}, None),
        ({"patient": ROW // 4, "m": cycle("a b")}, {"model_column": "m"}, "patient"),
    ],
)
def test_which_column_holds_groups(columns, given, group):
    roles = Roles(**{"truth": "y", **given})
    assert group_column(table_of({"y": Y, **columns}), roles) == group


@pytest.mark.parametrize(
    ("given", "buttons"),
    [
        ({}, ["Use the Split", "Count Groups", "Use the Dates"]),
        ({"split": "", "group": "", "time": ""}, []),
    ],
)
def test_only_open_roles_are_offered(given, buttons):
    columns = columns_of({"part": cycle("train test"), "patient": ROW // 2, "date": DAYS})
    assert [each.remedy.button for each in offers(Roles(**given), columns)] == buttons


@pytest.mark.parametrize(
    ("columns", "time"),
    [
        ({"date": [int(day.replace("-", "")) for day in DAYS]}, "date"),
        ({"code": [int(day.replace("-", "")) for day in DAYS]}, None),
        ({"date": K}, None),
        ({"sold_at": 1_600_000_000 + 999 * ROW}, "sold_at"),
        ({"sold_at": K}, None),
        ({"bytes": 1_600_000_000 + 999 * ROW}, None),
        ({"ds": ROW, "y": V}, "ds"),
        ({"ds": ROW}, None),
        ({"age": ROW, "size": ROW, "y": V}, None),
        ({"birth_date": DAYS}, None),
        ({"cutoff": DAYS}, None),
        ({"when": DAYS, "month": MONTHS}, "month"),
        ({"sale_date": DAYS, "date": DAYS}, "date"),
        ({"predicted_on": DAYS, "when": MONTHS}, "when"),
        ({"predicted_on": DAYS, "y": V}, "predicted_on"),
        ({"predicted_on": DAYS, "outcome": MONTHS}, None),
        ({"predicted_on": DAYS, "my_target": MONTHS}, "predicted_on"),
    ],
)
def test_which_column_is_the_time(columns, time):
    assert keyed(columns).time == time


@pytest.mark.parametrize(
    ("columns", "given", "cutoff", "series"),
    [
        ({"date": DAYS, "cutoff": MONTHS, "store": K}, {}, "cutoff", "store"),
        ({"date": DAYS, "cutoff": GOOD, "store": K}, {}, None, None),
        ({"when": DAYS, "cutoff": GOOD, "store": K}, {}, None, None),
        ({"ds": DAYS, "cutoff": K, "store": K}, {}, "cutoff", "store"),
        ({"ds": DAYS, "store": K, "series": K}, {}, None, "series"),
        ({"ds": DAYS, "store": ROW}, {}, None, None),
        ({"date": DAYS, "series": K}, {}, None, "series"),
        ({"ds": DAYS, "cutoff": MONTHS, "store": K}, {"cutoff": "", "series": ""}, "", ""),
        ({"cutoff": MONTHS, "series": K}, {}, None, None),
    ],
)
def test_the_cutoff_and_the_series(columns, given, cutoff, series):
    roles = keyed(columns, **given)
    assert (roles.cutoff, roles.series) == (cutoff, series)


def forked(step, columns, role, models=SCORED, **given):
    roles = Roles(**{"truth": "y", "task": "binary", "models": models, **given})
    return [getattr(each.roles, role) for each in step(Reading(roles=roles), columns_of(columns))]


def spread(mean, deviation, levels=SIZE):
    values = np.resize(np.arange(levels) ** 1.0, SIZE)
    return mean + deviation * (values - values.mean()) / values.std()


@pytest.mark.parametrize(
    ("columns", "expected"),
    [
        ({"weight": spread(9.9, 1)}, ["weight"]),
        ({"weight": np.resize([7, 13, 8, 12, 9, 11, 10, 10], SIZE)}, ["weight"]),
        ({"weight": spread(10.5, 1)}, ["", "weight"]),
        ({"weight": spread(70, 36)}, ["weight"]),
        ({"weight": spread(70, 34)}, ["", "weight"]),
        ({"weight": spread(70, 5, levels=4)}, ["weight"]),
        ({"weight": spread(70, 5, levels=5)}, ["weight"]),
        ({"weight": spread(70, 5, levels=6)}, ["", "weight"]),
        ({"weight": ROW}, [None]),
        ({"weight": GOOD, "size": V}, [None]),
        ({"weight": GOOD, "count": K, "id": ROW}, ["weight"]),
        ({"weight": cycle("light heavy")}, [None]),
        ({"weight": GOOD, "weights": V, "size": V}, ["weights"]),
    ],
)
def test_the_limits_of_a_weight(columns, expected):
    assert forked(forks.weights, columns, "weight") == expected


GROUPED = {"y": [0, 0, 1, 1], "pred": [0, 1, 0, 1], "size": [9, 4, 1, 7]}


@pytest.mark.parametrize(
    ("columns", "given", "count"),
    [
        (GROUPED, {}, "size"),
        (GROUPED, {"count": ""}, ""),
        (GROUPED, {"task": "regression"}, None),
        (GROUPED, {"task": "multiclass"}, "size"),
        (GROUPED, {"models": (ModelColumns("pred", score="pred"),)}, None),
        (GROUPED | {"id": list("abcd")}, {"id": "id"}, None),
        (GROUPED | {"pred": [0, 0, 0, 1]}, {}, None),
        (GROUPED | {"size": [9.5, 4, 1, 7]}, {}, None),
        (GROUPED | {"n": [1, 2, 3, 4]}, {}, None),
        (GROUPED | {"n": list("abcd")}, {}, None),
        (GROUPED | {"n": [5, 2, 3, 4]}, {}, None),
        (GROUPED | {"n_rows": [1, 2, 3, 4]}, {}, "n_rows"),
    ],
)
def test_the_limits_of_a_count(columns, given, count):
    assert forked(forks.counts, columns, "count", **{"models": LABELLED, **given}) == [count]


TWICE = np.tile(Y[:200], 2)
HALVES = np.repeat(["a", "b"], 200)


@pytest.mark.parametrize(
    ("columns", "expected"),
    [
        ({"y": TWICE, "model": HALVES}, ["model"]),
        ({"y": Y, "model": HALVES}, ["model", ""]),
        ({"y": Y, "model": np.repeat(["a", "b", "b", "a"], 100)}, ["model", ""]),
        ({"y": Y, "model": np.array(["a", "b"])[ROW // 4 % 2]}, [None]),
        ({"y": Y, "model": cycle("a b")}, [None]),
        ({"y": Y, "by": cycle("SVM KNN")}, ["by", ""]),
        ({"y": TWICE, "shop": HALVES}, [None]),
        ({"y": TWICE, "model": cycle("a"), "method": HALVES}, ["method"]),
        ({"y": Y, "model": ROW // 4}, ["model", ""]),
        ({"y": Y, "model": ROW // 2}, [None]),
        ({"y": Y, "model": cycle("a b"), "id": ROW % 299}, ["model"]),
        ({"y": Y, "model": cycle("a b"), "id": ROW % 300}, [None]),
        ({"y": TWICE, "depth": ROW // 200, "id": ROW % 200}, ["depth"]),
        ({"y": TWICE, "depth": ROW // 200}, [None]),
        ({"y": Y, "depth": ROW // 200, "id": ROW % 200}, [None]),
        ({"y": TWICE, "depth": ROW % 2, "id": ROW % 200}, [None]),
        ({"y": ROW % 2, "depth": ROW // 100, "id": ROW % 100}, ["depth"]),
    ],
)
def test_the_limits_of_long_form(columns, expected):
    given = {"id": "id"} if "id" in columns else {}
    assert forked(forks.long_form, columns, "model_column", **given) == expected


@pytest.mark.parametrize(
    ("name", "given", "notes"),
    [
        ("id", {"id": "id"}, 1),
        ("patient", {"id": "patient"}, 0),
        ("shop_id", {}, 0),
        ("id", {"id": "id", "fold": "part"}, 0),
        ("id", {"id": "id", "split": "part"}, 0),
        ("id", {"id": "id", "model_column": "part"}, 0),
    ],
)
def test_only_an_unexpected_repeat_of_ids_is_told(name, given, notes):
    columns = columns_of({name: ROW // 4, "part": HALVES})
    (found,) = forks.groups(Reading(roles=Roles(**given)), columns)
    assert (found.roles.group, len(found.notes)) == (name, notes)


OUTLIERS = 1 - 2 * SAID


@pytest.mark.parametrize(
    ("truth", "said", "given", "readings"),
    [
        (Y, OUTLIERS, {}, 2),
        ([0, 0, 1, 1], [-1, 1, -1, 1], {}, 2),
        (Y, -OUTLIERS, {}, 1),
        (2 * Y - 1, OUTLIERS, {}, 1),
        (WORDS[Y], OUTLIERS, {}, 1),
        (0 * Y, OUTLIERS, {}, 1),
        (Y, 1 - SAID, {}, 1),
        (Y, 0 * Y + 1, {}, 1),
        (Y, OUTLIERS * COIN, {}, 1),
        (Y, OUTLIERS, {"task": "multiclass"}, 1),
        (Y, OUTLIERS, {"label_map": (("-1", "1"),)}, 1),
        (Y, OUTLIERS, {"models": (ModelColumns("pred", score="pred"),)}, 1),
        (Y, OUTLIERS, {"models": (*SCORED, *LABELLED)}, 2),
    ],
)
def test_when_minus_one_has_two_readings(truth, said, given, readings):
    columns = {"y": truth, "pred": said, "prob": GOOD[: len(said)]}
    found = forked(forks.minus_one, columns, "label_map", **{"models": LABELLED, **given})
    assert len(found) == readings


HIGH = (0.5 + CHANCE / 2).round(1)


@pytest.mark.parametrize(
    ("score", "given", "is_doubted"),
    [
        (HIGH, {}, True),
        (HIGH - 0.01, {}, False),
        (HIGH + 1, {}, False),
        (0.9 * HIGH + 0.1, {}, True),
        (np.where(ROW == 0, np.nan, HIGH), {}, False),
        (HIGH[:19], {}, False),
        (HIGH[:20], {}, True),
        (HIGH, {"task": "regression"}, False),
        (HIGH, {"models": (*LABELLED, *SCORED)}, True),
        (HIGH, {"models": (ModelColumns("m", prediction="pred", score="prob"),)}, False),
    ],
)
def test_when_a_score_may_be_a_confidence(score, given, is_doubted):
    columns = columns_of({"y": 0 * Y[: len(score)], "prob": score, "pred": score})
    roles = Roles(**{"truth": "y", "task": "binary", "models": SCORED, **given})
    (found,) = forks.confidence(Reading(roles=roles), columns)
    assert (found.doubt is not None) is is_doubted


def test_known_models_have_their_other_roles_guessed():
    columns = {"y": Y, "prob": GOOD, "pred_svm": RATER, "patient": ROW // 2, "fold": K}
    found = with_other_roles(table_of(columns), Roles(truth="y", task="binary", models=SCORED))
    assert (found.roles.group, found.roles.fold, found.unused) == ("patient", "fold", ("pred_svm",))


def test_complete_roles_of_quantities_name_their_unused_outputs():
    given = {"truth": "Y", "task": "regression", "models": (ModelColumns("m", prediction="PRED"),)}
    found = guess({"y": V, "pred": NEAR, "SVR": NEAR + 1}, **given)
    assert (found.roles.output_columns, found.unused) == (["pred"], ("SVR",))
