"""Scores by training size, or by epoch."""

import pytest
from table_support import notes_of, same, table_of

from modelacc_gui.data.roles import CurveRoles, Input
from modelacc_gui.data.table import Source
from modelacc_gui.data.tables.curves import build_curves
from modelacc_gui.errors import InputError


def curve(columns, size="size", **roles):
    roles = CurveRoles(size=size, **{"values": ("test",), "higher_is_better": True} | roles)
    return build_curves(table_of(columns), roles, Input(Source(), roles))


def test_folds_are_averaged_at_each_rising_size():
    found = curve(
        {
            "size": [90, 30, 30, 90, 30, 60],
            "test": [0.8, 0.5, 0.7, 0.9, None, None],
            "fit": [0.9, 1, 0.9, 0.8, 0.8, 1],
        },
        train_value="fit",
    )
    assert same(
        [found.sizes, found.test, found.se, found.train],
        [[30, 90], [0.6, 0.85], [0.1, 0.05], [0.9, 0.85]],
    )
    assert (found.is_by_epoch, found.has_diverged, found.sign) == (False, False, 1)
    assert "2 missing" in notes_of(found)


def test_a_log_may_score_only_some_epochs():
    found = curve(
        {
            "epoch": [1, 2, None, 3, 4],
            "test": [None, 0.5, None, None, 0.4],
            "fit": [0.9, None, None, 0.7, None],
        },
        "epoch",
        train_value="fit",
        higher_is_better=False,
    )
    assert same([found.sizes, found.test, found.train], [[2, 4], [0.5, 0.4], [0.9, 0.7]])
    assert (found.is_by_epoch, found.sign, found.warnings) == (True, -1, ())


def test_a_log_that_turns_to_nan_has_diverged():
    found = curve({"epoch": [1, 2, 3, 4], "test": ["0.5", "0.4", "0.3", "nan"]}, "epoch")
    assert found.has_diverged
    assert "after epoch 3" in notes_of(found)


@pytest.mark.parametrize(
    ("columns", "roles", "cause"),
    [
        ({"size": [1, None, 3]}, {}, "row 2.*no size"),
        ({"size": [1, 1, 1]}, {}, "two values"),
        ({}, {"higher_is_better": None}, "Choose"),
        ({}, {"values": ()}, "Choose"),
        ({}, {"size": None}, "Choose"),
    ],
)
def test_an_unusable_curve_is_refused(columns, roles, cause):
    with pytest.raises(InputError, match=cause):
        curve({"size": [1, 2, 2], "test": [0.5, 0.6, 0.7]} | columns, **roles)


@pytest.mark.parametrize(
    ("columns", "fold"),
    [
        ({"model": list("aaa")}, None),
        ({"model": list("aab"), "k": [1, 1, 2]}, "k"),
        ({"version": list("aab")}, None),
    ],
)
def test_a_column_that_tells_no_more_runs_apart_is_no_fault(columns, fold):
    assert same(
        curve({"size": [1, 2, 2], "test": [0.5, 0.6, 0.8]} | columns, fold=fold).test, [0.5, 0.7]
    )
