"""Figures broken down by one or two columns."""

import math

import numpy as np
import polars as pl
import pytest
from panel_support import binary, loans, prices, progress_of, regression
from pytest import approx
from table_support import same

from modelacc_gui.analyses.segments.breakdown import BINS, breakdown, gaps
from modelacc_gui.errors import Unavailable
from modelacc_gui.review.questions.asking import Asker
from modelacc_gui.review.state.records import Condition
from modelacc_gui.review.state.review import Resampling
from modelacc_gui.tasks.scoring import rules_of


def broken_down(review, *columns):
    return breakdown(rules_of(Asker(), review), columns, BINS, Resampling())


def test_two_columns_give_each_pair_that_has_rows():
    frame = (
        prices()
        .with_columns(side=np.resize(["l", "r", "r", "x"], 90))
        .filter((pl.col("town") != "a") | (pl.col("side") != "r"))
    )
    expected = (
        frame.group_by("town", "side")
        .agg(pl.len(), (pl.col("far") - pl.col("y")).abs().mean())
        .sort("town", "side")
    )
    found = Asker()(broken_down(regression(frame), "town", "side"))
    assert [
        (*(c.values[0] for c in each.conditions), each.rows, approx(each.value("far", "mae")))
        for each in found
    ] == expected.rows()


def test_numbers_are_cut_at_their_quintiles():
    assert [each.rows for each in Asker()(broken_down(regression(), "area"))] == approx(
        [18] * 5, abs=1
    )


def test_progress_is_the_share_of_segments_done():
    rules = rules_of(Asker(), regression())
    assert progress_of(gaps(rules, ("town",), "mae", Resampling())) == [0, 1 / 3, 2 / 3] * 2


def test_a_segment_with_no_weight_is_left_out():
    frame = prices().with_columns(w=(pl.col("town") != "b").cast(float))
    assert len(Asker()(broken_down(regression(frame, roles={"weight": "w"}), "town"))) == 2


def test_a_loss_is_set_against_all_the_other_rows():
    errors = (prices()["far"] - prices()["y"]).abs().to_numpy()
    towns = prices()["town"].to_numpy()
    found = Asker()(gaps(rules_of(Asker(), regression()), ("town",), "mae", Resampling()))
    assert same(
        [each["far"].value for each in found],
        [errors[towns == name].mean() - errors[towns != name].mean() for name in "abc"],
    )


def test_a_lone_segment_has_no_rest():
    review = binary(filters=(Condition("region", ("east",)),))
    (gap,) = Asker()(gaps(rules_of(Asker(), review), ("region",), "recall", Resampling()))
    assert gap["fair"].reason == "there are no other rows"


def test_scores_that_are_no_probabilities_elsewhere_are_none_here():
    frame = loans().with_columns(pl.col("fair") * (1 + 9 * (pl.col("region") == "south")))
    east = Asker()(broken_down(binary(frame), "region"))[0]
    assert [math.isnan(east.value(name, "brier")) for name in ("fair", "good")] == [True, False]


def test_too_many_segments_are_refused():
    frame = prices(1001).with_columns(
        a=pl.format("a{}", pl.int_range(1001) % 77), b=pl.format("b{}", pl.int_range(1001) % 13)
    )
    with pytest.raises(Unavailable, match="1,000 segments"):
        Asker()(broken_down(regression(frame), "a", "b"))
