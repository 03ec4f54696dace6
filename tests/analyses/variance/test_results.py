import polars as pl
import pytest
from pytest import approx
from support import transactions

from modelacc_gui import InputError
from modelacc_gui.analyses.variance.topic import bias_variance_result
from modelacc_gui.data.roles import Input, RoundRoles
from modelacc_gui.data.table import Source
from modelacc_gui.request.opening import opened
from modelacc_gui.review.questions.asking import Asker


def split_of(path):
    return bias_variance_result(
        ask := Asker(), opened(ask, Input(Source(path), RoundRoles()))
    ).as_json()


ROUNDS = pl.DataFrame(
    {
        "round": [1, 1, 2, 2, 3, 3],
        "id": list("ababab"),
        "y": [0.5, 1] * 3,
        "pred": [1.0, 2, 2, 4, 3, 9],
    }
)


def test_long_and_wide_rounds_agree(write):
    wide = ROUNDS.with_columns(pl.format("round_{}", "round").alias("round")).pivot(
        "round", index=["id", "y"]
    )
    long_result, wide_result = (split_of(write(frame))["results"][0] for frame in (ROUNDS, wide))
    assert long_result["variance"] == wide_result["variance"] == approx((2 / 3 + 26 / 3) / 2)


def test_uneven_rounds_weigh_each_point_equally_and_say_so(write):
    result = split_of(write(ROUNDS.head(5)))
    assert result["results"][0]["variance"] == approx((2 / 3 + 1) / 2)
    assert "every point counts equally" in result["warnings"][0]


@pytest.mark.parametrize(
    ("frame", "reason"),
    [
        (ROUNDS.head(2), "only one round"),
        (pl.concat([ROUNDS, ROUNDS.tail(1)]), "'b' is a duplicate id in round 3"),
        (transactions(50), "An ordinary predictions file"),
    ],
)
def test_what_is_not_repeated_predictions_is_refused_with_the_reason(write, frame, reason):
    with pytest.raises(InputError, match=reason):
        split_of(write(frame))
