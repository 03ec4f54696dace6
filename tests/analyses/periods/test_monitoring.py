"""What each period shows of a model, against counts of its rows."""

import numpy as np
import polars as pl
import pytest
from panel_support import (
    binary,
    by_month,
    cut_at,
    dated,
    decile_counts,
    holding,
    in_month,
    loans,
    progress_of,
    psi_of,
    regression,
    with_new_rows,
)
from pytest import approx
from sklearn.isotonic import IsotonicRegression
from table_support import built, predicted, same

from modelacc_gui.analyses.periods.calendar_periods import known_and_new, periods_of
from modelacc_gui.analyses.periods.monitoring import measured, monitor_of, moved_columns
from modelacc_gui.errors import Unavailable
from modelacc_gui.review.questions.asking import Asker
from modelacc_gui.review.state.review import Resampling
from modelacc_gui.tasks.scoring import rules_of

FRAME = by_month(late=30, shift=1.0)
MONTHS = [in_month(FRAME, month) for month in (1, 2, 3)]


def watched(review):
    ask = Asker()
    return monitor_of(ask, review, periods_of(ask, review), review.model)


@pytest.mark.parametrize(("reference", "place"), [(None, 0), ("2025-02", 1)])
def test_scores_are_binned_at_the_references_deciles(reference, place):
    found = watched(dated(FRAME, reference_period=reference))
    counts = [decile_counts(MONTHS[place]["fair"].to_numpy(), each["fair"]) for each in MONTHS]
    assert same(found.bins, counts)
    assert same(found.psi, [psi_of(counts[place], each) for each in counts])


def test_a_score_at_the_threshold_is_flagged():
    threshold = MONTHS[2]["fair"].sort()[40]
    assert same(
        watched(dated(FRAME, cuts=cut_at(threshold))).flag_rate,
        [(each["fair"] >= threshold).mean() for each in MONTHS],
    )


def test_the_share_of_positives_is_among_the_labelled_rows():
    assert same(watched(dated(FRAME)).positives, [each["y"].mean() for each in MONTHS])


def test_a_period_is_estimated_from_the_others():
    known, march = pl.concat(MONTHS[:2]), MONTHS[2]["fair"].to_numpy()
    chances = IsotonicRegression(out_of_bounds="clip").fit(known["fair"], known["y"]).predict(march)
    estimated = watched(dated(FRAME)).estimated[2]
    assert estimated["precision"] == approx(chances[march >= 0.5].mean(), abs=0.015)
    assert estimated["recall"] == approx(chances[march >= 0.5].sum() / chances.sum(), abs=0.015)


def test_weighted_bins_still_count_rows():
    found = watched(binary(FRAME, roles={"time": "day", "weight": "amount"}, period="month"))
    assert same(found.bins.sum(axis=1), list(map(len, MONTHS)))
    assert same(
        found.flag_rate,
        [np.average(each["fair"] >= 0.5, weights=each["amount"]) for each in MONTHS],
    )


def test_a_reference_with_no_weight_is_refused():
    frame = FRAME.with_columns(w=pl.col("day").dt.month() - 1)
    with pytest.raises(Unavailable, match="2025-01"):
        watched(
            binary(
                frame,
                roles={"time": "day", "weight": "w"},
                period="month",
                reference_period="2025-01",
            )
        )


@pytest.mark.parametrize(
    ("task", "truth", "says", "bins"),
    [
        ("multiclass", "abcab", "aaccb", [[2, 0, 1], [0, 1, 1]]),
        ("binary", "01001", "00111", [[2, 1], [0, 2]]),
    ],
)
def test_labels_are_binned_by_class(task, truth, says, bins):
    columns = {"y": list(truth), "m": list(says), "day": ["2025-01-09"] * 3 + ["2025-02-09"] * 2}
    found = watched(holding(built(columns, task, predicted("m"), time="day"), period="month"))
    assert (found.classes, found.bins.tolist()) == (tuple(sorted(set(truth))), bins)


def test_a_regression_has_no_flag_rate():
    found = watched(regression(FRAME, ("fair",), {"time": "day"}, period="month"))
    assert np.isnan(found.flag_rate).tolist() == [True] * 3
    assert (found.estimated, found.classes) == ([{}] * 3, ())


def test_the_column_that_moved_most_comes_first():
    frame = FRAME.with_columns(
        region=pl.when(pl.col("day").dt.month() == 3)
        .then(pl.col("region").replace("south", "east"))
        .otherwise("region")
    )
    ask = Asker()
    moved = ask(moved_columns(periods_of(ask, dated(frame)), 0, 2))
    counts = [
        [(in_month(frame, month)["region"] == name).sum() for name in ("east", "north", "south")]
        for month in (1, 3)
    ]
    assert list(moved) == ["region", "amount"]
    assert moved["region"] == approx(psi_of(*counts))


def test_a_period_with_no_truth_is_not_measured():
    ask = Asker()
    review = dated(by_month(late=100))
    asked = measured(periods_of(ask, review), rules_of(ask, review), Resampling())
    assert [each and each.rows for each in ask(asked)] == [150, 50, None]
    assert sorted(progress_of(asked)) == [0, 1 / 3, 2 / 3]


def test_a_column_is_compared_across_two_files():
    old, new = by_month(), by_month(90).filter(pl.col("region") != "north").with_columns(amount=7.0)
    ask = Asker()
    moved = ask(moved_columns(ask(known_and_new(with_new_rows(new).scope)), 0, 1))
    counts = [
        [(each["region"] == name).sum() for name in ("east", "north", "south")]
        for each in (old, new)
    ]
    assert list(moved) == ["amount", "region"]
    assert moved["region"] == approx(psi_of(*counts))


def test_a_column_that_the_new_file_lacks_is_not_compared():
    ask = Asker()
    assert list(
        ask(
            moved_columns(
                ask(known_and_new(with_new_rows(by_month(30).drop("region")).scope)), 0, 1
            )
        )
    ) == ["amount"]


def test_a_column_of_numbers_is_compared_at_its_deciles():
    numbers = np.arange(200)
    frame = loans(200).select(
        "y",
        "fair",
        "good",
        x=pl.Series(numbers),
        day=pl.Series(np.where(numbers < 60, "2025-01-05", "2025-02-05")),
    )
    ask = Asker()
    assert ask(moved_columns(periods_of(ask, dated(frame)), 0, 1))["x"] == approx(
        psi_of([20] * 3 + [0] * 7, [0] * 3 + [20] * 7), rel=0.05
    )


def test_undated_rows_belong_to_no_period():
    frame = FRAME.with_columns(pl.when(pl.int_range(300) % 5 > 0).then("day").alias("day"))
    months = [in_month(frame, month) for month in (1, 2, 3)]
    found = watched(dated(frame))
    assert same(
        [found.positives, found.flag_rate],
        [[each["y"].mean() for each in months], [(each["fair"] >= 0.5).mean() for each in months]],
    )
