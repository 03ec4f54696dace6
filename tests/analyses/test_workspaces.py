"""Which workspaces the data gets, and what holds for every one of them."""

from contextlib import suppress

import numpy as np
import polars as pl
import pytest
from panel_support import (
    binary,
    by_month,
    forecasts,
    holding,
    in_folds,
    multiclass,
    multilabel,
    regression,
    repeated,
    with_new_rows,
    with_settings,
)
from table_support import changeable_records, table_of

from modelacc_gui.analyses.rows.inspector import INSPECTOR
from modelacc_gui.analyses.workspaces import (
    ATTENTION,
    current_workspace,
    rows_on_show,
    table_on_show,
    workspaces_for,
)
from modelacc_gui.data.roles import FoldRoles, Input
from modelacc_gui.data.tables.folds import build_folds
from modelacc_gui.errors import Unavailable
from modelacc_gui.review.questions.asking import Asker
from modelacc_gui.review.state.review import Review


def with_everything():
    frame = in_folds(by_month(120, late=10).with_columns(far="fair", file=pl.lit("a.png")), 3)
    frame = frame.with_columns(part=np.resize(["test", "test", "test", "train"], 120))
    return binary(
        frame,
        roles={"time": "day", "fold": "fold", "split": "part"},
        fairness="region",
        period="month",
        dataset_column="region",
        lunch_size=7,
    )


def rounds():
    return repeated({1: [(3.5, 5.5), (4.5, 6.5)], 3: [(1.0, 3.0), (3.0, 5.0)]})


REVIEWS = [with_everything, multiclass, multilabel, forecasts, rounds]


def keys_of_workspaces(review):
    return {each.key for each in workspaces_for(review)}


@pytest.mark.parametrize(
    ("make", "own"),
    [
        (binary, {"threshold", "decision"}),
        (multiclass, {"threshold", "classes"}),
        (multilabel, {"threshold", "labels"}),
        (regression, {"residuals"}),
        (Review, set()),
    ],
)
def test_each_task_has_only_its_own_workspaces(make, own):
    assert (
        keys_of_workspaces(make()) & {"threshold", "decision", "classes", "labels", "residuals"}
        == own
    )


def test_general_workspaces_need_no_predictions():
    assert {"datasets", "bias-variance"} <= keys_of_workspaces(Review())
    assert "overview" not in keys_of_workspaces(Review())


@pytest.mark.parametrize(
    ("make", "key"),
    [
        (binary, "threshold"),
        (lambda: binary(workspace="compare"), "compare"),
        (lambda: regression(workspace="threshold"), "residuals"),
        (rounds, "bias-variance"),
        (lambda: Review(dataset_files=(binary().data,)), "datasets"),
        (Review, None),
    ],
)
def test_data_opens_in_its_own_workspace(make, key):
    assert getattr(current_workspace(make()), "key", None) == key


def test_a_workspace_shows_its_own_table():
    both = rounds().holding(regression().data)
    assert table_on_show(both) is both.predictions
    assert table_on_show(with_settings(both, workspace="bias-variance")) is both.rounds
    assert table_on_show(with_settings(both, workspace="datasets")) is None


def test_rounds_are_shown_by_their_points():
    assert len(rows_on_show(Asker(), rounds())) == 2


@pytest.mark.parametrize(
    ("workspace", "rows"), [("time", 30), ("threshold", 300), ("compare", 300)]
)
def test_new_rows_are_shown_only_under_time(workspace, rows):
    assert len(rows_on_show(Asker(), with_new_rows(by_month(30), workspace=workspace))) == rows


def test_the_inspector_joins_the_workspaces_of_predictions():
    inspected = {
        each.key: each.right == (INSPECTOR,) for each in workspaces_for(binary(inspector=True))
    }
    assert [inspected[key] for key in ("threshold", "segments", "datasets")] == [True, True, False]
    assert INSPECTOR not in current_workspace(binary()).right


@pytest.mark.parametrize("make", REVIEWS)
@pytest.mark.parametrize("inspector", [False, True])
def test_docks_have_room_and_leave_some_to_the_table(make, inspector):
    for workspace in workspaces_for(with_settings(make(), inspector=inspector)):
        sides = {
            "left": workspace.left_share,
            "right": workspace.right_share,
            "bottom": workspace.bottom_share,
        }
        assert all(0.2 <= share <= 1 for side, share in sides.items() if getattr(workspace, side))
        room = 0.8 if workspace.has_table else 1
        assert workspace.left_share + workspace.right_share <= room
        assert all(share >= 0.2 for share in workspace.top_shares)
        assert sum(workspace.top_shares) <= room


@pytest.mark.parametrize("make", REVIEWS)
def test_every_mark_can_be_seen(make):
    ask = Asker()
    review = make()
    plots = []
    for workspace in workspaces_for(review):
        if workspace.is_ready and workspace.key != "lab":
            for analysis in set(workspace.analyses) - {ATTENTION}:
                with suppress(Unavailable):
                    opened = with_settings(review, workspace=workspace.key)
                    plots += analysis.show(ask, opened).plots
    assert plots
    for plot in plots:
        assert plot.x.low < plot.x.high and plot.y.low < plot.y.high
        for mark in (*plot.marks, *plot.live):
            assert 0 < getattr(mark, "opacity", 1) <= 1
            assert getattr(mark, "width", 1) > 0
            assert (getattr(mark, "dash", 0) or 0) >= 0


def test_a_search_leads_with_its_parameters():
    table = table_of({"time": [3, 4], "mean_test_auc": [0.5, 0.6], "depth": [1, 2]})
    roles = FoldRoles(complexity="depth", values=("mean_test_auc",), higher_is_better=True)
    review = holding(build_folds(table, roles, Input(table.source, roles)))
    assert rows_on_show(Asker(), review).names == ["depth", "mean_test_auc", "time"]


def test_cached_answers_cannot_be_changed():
    assert changeable_records("modelacc_gui.analyses") == []
