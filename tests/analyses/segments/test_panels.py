"""A metric by segment, against the same on each segment's rows."""

import numpy as np
import polars as pl
import pytest
from panel_support import (
    binary,
    changes,
    drawn,
    labelled,
    loans,
    offered,
    prices,
    regression,
    rows_of,
    shown,
    tick_names,
    wilson,
)
from pytest import approx
from table_support import mentions, same

from modelacc_gui.analyses.segments.panels import SEGMENTS
from modelacc_gui.errors import Unavailable
from modelacc_gui.review.questions.asking import Asker
from modelacc_gui.review.state.records import Condition
from modelacc_gui.views.marks import Points, Rule, Strokes

REGIONS = ["east", "north", "south"]


def recall_in(rows, model="fair"):
    return (rows.filter(y=1)[model] >= 0.5).mean()


def recalls(model="fair"):
    return [recall_in(loans().filter(region=name), model) for name in REGIONS]


def test_the_model_on_show_is_set_against_the_other_rows():
    (grid,) = shown(SEGMENTS, binary(segment_by="region", model="good")).grids
    east, rest = loans().filter(region="east"), loans().filter(pl.col("region") != "east")
    own = recall_in(east, "good")
    assert grid.columns[: grid.essential] == ("region", "Rows", "good", "vs rest")
    assert same(
        rows_of(grid)[0][1:],
        [
            len(east),
            own,
            own - recall_in(rest, "good"),
            recall_in(east),
            (east["good"] >= 0.5).mean(),
            (east.filter(y=0)["good"] >= 0.5).mean(),
            1 - own,
        ],
    )
    assert [n for n, cell in enumerate(grid.rows[0]) if "(" in cell.text] == [2, 4]
    assert all(row[3].text[0] in "+−" for row in grid.rows)


def test_a_rate_is_not_listed_beside_itself():
    assert len(shown(SEGMENTS, binary(segment_metric="fpr")).grids[0].columns) == 7


def test_the_answer_runs_from_the_lowest_segment_to_the_highest():
    low, _, high = sorted(zip(recalls(), REGIONS, strict=True))
    assert mentions(shown(SEGMENTS, binary(segment_by="region")).answer, *low, *high)


@pytest.mark.parametrize(("names", "has_range"), [(("east",), False), (("east", "north"), True)])
def test_a_range_needs_two_segments(names, has_range):
    assert bool(shown(SEGMENTS, binary(filters=(Condition("region", names),))).answer) == has_range


def test_segments_are_plotted_against_all_rows():
    plot = shown(SEGMENTS, binary(segment_by="region")).plots[0]
    east = loans().filter(region="east", y=1)
    whiskers = drawn(plot, Strokes)[0]
    assert tick_names(plot.y) == REGIONS
    assert same(labelled(plot, "good").x, recalls("good"))
    assert same([whiskers.x0[0], whiskers.x1[0]], wilson((east["fair"] >= 0.5).sum(), len(east)))
    assert [(rule.at, rule.vertical) for rule in drawn(plot, Rule)] == [
        (approx(recall_in(loans(), name)), True) for name in ("fair", "good")
    ]


def test_each_model_has_its_own_lane():
    plot = shown(SEGMENTS, binary(models=("fair", "good", "poor"))).plots[0]
    above, middle, below = (each.y - np.arange(3) for each in drawn(plot, Points))
    assert same([middle, above + below], np.zeros((2, 3)))
    assert 0.1 < below[0] < 0.4


def test_a_click_adds_the_segment_to_the_filters():
    large = Condition("amount", low=2.0)
    panel = shown(SEGMENTS, binary(segment_by="region", filters=(large,)))
    expected = {"filters": (large, Condition("region", ("north",)))}
    assert (
        changes(panel.plots[0].on_click(0, 1.3)) == changes(panel.grids[0].actions[1]) == expected
    )


@pytest.mark.parametrize("count", [40, 41])
def test_only_the_forty_largest_are_plotted(count):
    names = [f"t{n:02}" for n in range(count)]
    frame = prices(2 * count - 1).with_columns(town=pl.Series(names + names[1:]))
    panel = shown(SEGMENTS, regression(frame, ("far",), segment_by="town"))
    assert (tick_names(panel.plots[0].y), bool(panel.footnote)) == (names[-40:], count > 40)


def test_a_figure_with_no_closed_form_takes_the_bootstrap():
    grid = shown(SEGMENTS, regression(segment_metric="median_absolute_error", rounds=30)).grids[0]
    assert "bootstrap" in grid.rows[0][2].tip


def test_a_second_column_keeps_the_first():
    metric, first, second = SEGMENTS.controls(Asker(), binary(segment_metric="mae"))
    assert (metric.value, first.value, second.value) == ("recall", "region", None)
    assert "flag_rate" in offered(metric)
    assert changes(second.change("amount")) == {"segment_by": "region", "segment_also_by": "amount"}


def test_the_first_column_is_not_offered_again():
    _, first, second = SEGMENTS.controls(Asker(), binary())
    assert set(offered(second)) == {None, *offered(first)} - {first.value}


def test_both_chosen_columns_are_on_show():
    assert [
        each.value
        for each in SEGMENTS.controls(
            Asker(), binary(segment_by="amount", segment_also_by="region")
        )[1:]
    ] == ["amount", "region"]


def test_a_file_with_no_other_column_has_no_segments():
    with pytest.raises(Unavailable):
        shown(SEGMENTS, binary(loans().select("y", "fair", "good")))


def test_the_segments_are_shown_before_their_gaps():
    review = binary(segment_by="region")
    (early,) = SEGMENTS.show(Asker().values_only(), review).grids
    (whole,) = shown(SEGMENTS, review).grids
    assert [row[3].text for row in early.rows] == ["", "", ""]
    assert [row[:3] for row in early.rows] == [row[:3] for row in whole.rows]
