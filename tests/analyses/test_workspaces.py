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
    are_rows_shown,
    current_workspace,
    rows_on_show,
    table_on_show,
    tabs_for,
    turning_to,
    workspaces_for,
)
from modelacc_gui.data.roles import FoldRoles, Input
from modelacc_gui.data.tables.folds import build_folds
from modelacc_gui.errors import Unavailable
from modelacc_gui.review.questions.asking import Asker
from modelacc_gui.review.state.records import Selection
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


def test_rounds_are_shown_by_their_points():
    assert len(rows_on_show(Asker(), rounds())) == 2


@pytest.mark.parametrize(
    ("workspace", "rows"), [("time", 30), ("threshold", 300), ("compare", 300)]
)
def test_new_rows_are_shown_only_under_time(workspace, rows):
    assert len(rows_on_show(Asker(), with_new_rows(by_month(30), workspace=workspace))) == rows


@pytest.mark.parametrize("make", REVIEWS)
def test_every_mark_can_be_seen(make):
    ask = Asker()
    review = make()
    plots = []
    for workspace in workspaces_for(review):
        if not workspace.is_in_lab:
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


def test_only_the_lab_needs_no_data():
    assert {page.is_in_lab for page in workspaces_for(Review())} == {True}


def test_a_page_shows_its_own_table():
    both = rounds().holding(regression().data)
    assert table_on_show(both) is both.predictions
    assert table_on_show(with_settings(both, workspace="bias-variance")) is both.rounds
    assert table_on_show(with_settings(both, workspace="lunch")) is None


@pytest.mark.parametrize(
    ("workspace", "selection", "are_shown"),
    [
        ("threshold", None, True),
        ("segments", None, False),
        ("segments", Selection("wrong"), True),
        ("lunch", Selection("wrong"), False),
    ],
)
def test_the_inspector_comes_or_goes_with_the_rows(workspace, selection, are_shown):
    review = binary(workspace=workspace, selection=selection)
    assert are_rows_shown(review) == are_shown
    assert INSPECTOR not in current_workspace(review).right
    assert (
        current_workspace(with_settings(review, inspector=True)).right == (INSPECTOR,)
    ) == are_shown


@pytest.mark.parametrize(
    ("kind", "key", "is_kept"),
    [
        ("wrong", "rows", True),
        ("all", "rows", False),
        ("wrong", "segments", False),
        ("wrong", "lunch", False),
    ],
)
def test_selected_rows_come_along_only_to_a_page_about_rows(kind, key, is_kept):
    review = binary(selection=Selection(kind))
    page = next(page for page in workspaces_for(review) if page.key == key)
    turned_to = review.changed(turning_to(review, page)).settings
    assert (turned_to.view.workspace, turned_to.table.selection) == (
        key,
        Selection(kind) if is_kept else None,
    )


@pytest.mark.parametrize(("workspace", "is_in_lab"), [(None, False), ("lunch", True)])
def test_the_labs_tabs_take_the_place_of_the_reviews(workspace, is_in_lab):
    tabs = tabs_for(binary(workspace=workspace))
    assert {page.is_in_lab for pages in tabs.values() for page in pages} == {is_in_lab}
    assert all(tabs.values())


@pytest.mark.parametrize("make", REVIEWS)
@pytest.mark.parametrize("inspector", [False, True])
def test_docks_have_room_that_leaves_some_to_the_rows(make, inspector):
    pages = workspaces_for(with_settings(make(), inspector=inspector))
    for page in [each for each in pages if not each.is_in_lab]:
        sides = {"left": page.left_share, "right": page.right_share, "bottom": page.bottom_share}
        shares = [share for side, share in sides.items() if getattr(page, side)]
        assert all(0.15 <= share <= 1 for share in (*shares, *page.top_shares))
        room = 1 if page.rows == "none" else 0.9
        assert max(page.left_share + page.right_share, sum(page.top_shares)) <= room
