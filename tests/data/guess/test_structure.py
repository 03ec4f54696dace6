from itertools import combinations

import numpy as np
import pytest
from guessing import (
    ANIMALS,
    BY_ANIMAL,
    COIN,
    FAIR,
    GOOD,
    NEAR,
    RANKED,
    ROW,
    SAID,
    V,
    Y,
    guess,
    table_of,
)

from modelacc_gui.data.guess.chosen_columns import with_chosen_models
from modelacc_gui.data.guess.search_roles import guess_folds
from modelacc_gui.data.roles import FoldRoles, Output, Roles
from modelacc_gui.errors import InputError

SCORED = {"y": Y, "score": GOOD}
DAYS = np.datetime64("2025-01-01") + ROW % 50
BY_CLASS = {"y": ANIMALS[RANKED[:, 1]], **BY_ANIMAL, "said": ANIMALS[RANKED[:, 0]]}


@pytest.mark.parametrize(
    ("name", "values", "is_split"),
    [
        ("part", "train test", True),
        ("part", "val test", True),
        ("part", "train test spare", True),
        ("part", "val test spare", False),
        ("part", "train test spare odd", False),
        ("part", "test Test", False),
        ("part", "train bus car", False),
        ("is_test", "0 1", True),
        ("is_new", "0 1", False),
    ],
)
def test_which_column_splits_the_rows(name, values, is_split):
    found = guess(SCORED | {name: np.resize(values.split(), len(Y))})
    assert found.roles.split == (name if is_split else None)


@pytest.mark.parametrize(
    ("more", "expected"),
    [
        ({"shop_id": ROW % 9, "order_id": ROW}, {"id": "order_id"}),
        ({"shop_id": COIN}, {}),
        ({"patient": ["P1"] * len(Y)}, {}),
        ({"index": FAIR * 9}, {}),
        ({"id": [f"Fold{n % 5}" for n in ROW]}, {"fold": "id"}),
        ({"birth_date": DAYS.astype(str)}, {}),
        ({"odd": DAYS.astype(str)}, {"time": "odd"}),
        ({"odd": DAYS.astype(str), "month": ["2025-01-01"] * len(Y)}, {"time": "month"}),
        ({"predicted_on": DAYS.astype(str)}, {"time": "predicted_on"}),
        ({"created_at": 1_700_000_000 + ROW}, {"time": "created_at"}),
        ({"cutoff": DAYS.astype(str)}, {}),
        ({"date": DAYS.astype(str), "series": COIN}, {"time": "date", "series": "series"}),
        ({"date": DAYS.astype(str), "store": COIN}, {"time": "date"}),
    ],
)
def test_the_keys_of_the_rows(more, expected):
    named = guess(SCORED | more).roles.named_columns()
    assert {role: name for role, name in named.items() if name} == {"truth": "y"} | expected


@pytest.mark.parametrize(
    ("low", "high", "levels"),
    [
        ("pred_lo_80", "pred_hi_80", (0.1, 0.9)),
        ("90_lower", "90_upper", (0.05, 0.95)),
        ("lower", "upper", (0.025, 0.975)),
        ("q0.25", "q75", (0.25, 0.75)),
    ],
)
def test_limits_belong_to_their_model(low, high, levels):
    (model,) = guess({"y": V, "pred": NEAR, high: NEAR + 9, low: NEAR - 9}).roles.models
    assert model.quantiles == tuple(zip(levels, (low, high), strict=True))


def test_named_class_columns_are_one_model_with_the_named_label():
    outputs = [Output("prediction", "said"), *(Output("score", name) for name in BY_ANIMAL)]
    (model,) = guess(BY_CLASS, outputs).roles.models
    assert (model.name, model.columns) == ("said", ["said", *BY_ANIMAL])


def test_a_named_score_must_name_its_class():
    with pytest.raises(InputError, match="'odd' names none"):
        guess(BY_CLASS | {"odd": GOOD}, [Output("score", "p_cat"), Output("score", "odd")])


@pytest.mark.parametrize(("positive", "task"), [(None, "multiclass"), ("cat", "binary")])
def test_one_named_score_needs_a_positive_among_many_classes(positive, task):
    found = guess(BY_CLASS, [Output("score", "p_cat")], positive=positive)
    assert (found.roles.task, found.doubt is None) == (task, bool(positive))


def test_ticked_columns_are_models_whatever_they_look_like():
    table = table_of({"y": Y, "prob": GOOD, "pred": SAID, "size": V, "flag": COIN})
    roles = with_chosen_models(table, Roles(truth="y"), ["prob", "pred", "size", "flag"])
    assert [(model.score, model.prediction) for model in roles.models] == [
        ("prob", "pred"),
        ("size", None),
        (None, "flag"),
    ]


@pytest.mark.parametrize(
    ("given", "expected"),
    [({}, True), ({"complexity": "alpha"}, False), ({"larger_is_simpler": False}, False)],
)
def test_only_a_guessed_penalty_is_simpler_when_larger(given, expected):
    table = table_of({"alpha": [1, 2], "auc": [0.5, 0.6]})
    assert guess_folds(table, FoldRoles(**given)).roles.larger_is_simpler is expected


@pytest.mark.parametrize(
    ("labels", "task"), [("abc", "multilabel"), ("ab", "binary")], ids=["three", "two"]
)
def test_three_pairs_of_columns_are_labels(labels, task):
    columns = {f"true_{label}": np.roll(Y, place) for place, label in enumerate(labels)}
    columns |= {f"prob_{label}": np.roll(GOOD, place) for place, label in enumerate(labels)}
    assert guess(columns).roles.task == task


@pytest.mark.parametrize(
    ("cells", "delimiter"),
    [(["a|b", "a", "b"], "|"), (["a, b", "a", "b"], ","), (["a, b", "c, d", "a"], "")],
)
def test_a_delimiter_combines_labels_that_also_come_alone(cells, delimiter):
    assert guess({"y_true": cells, "y_pred": cells[::-1]}).roles.delimiter == delimiter


def test_a_named_output_is_found_in_a_very_wide_table():
    features = {f"f{place}": ROW[:30] * 0 for place in range(310)}
    found = guess(features | {"y": Y[:30], "prob": GOOD[:30]})
    assert found.roles.output_columns == ["prob"]


def test_spaces_combine_labels_only_in_many_varied_sets():
    sets = [" ".join(each) for size in (1, 2, 3) for each in combinations("abcd", size)]
    assert guess({"y_true": sets, "y_pred": sets[::-1]}).roles.delimiter == " "
    assert guess({"y_true": sets[:10], "y_pred": sets[:10]}).roles.task == "multiclass"
