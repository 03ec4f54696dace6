import numpy as np
from table_support import built, notes_of, predicted, same

from modelacc_gui.data.roles import ModelColumns


def limits(low):
    model = ModelColumns("m", prediction="m", quantiles=((0.1, "low"), (0.9, "high")))
    return built(
        {"y": [1.0, 2, 3], "m": [4.0, 5, 6], "low": low, "high": [7.0, 8, 9]},
        "regression",
        (model,),
    )


def test_a_missing_limit_does_not_leave_its_row_out():
    model = limits([1.0, None, 3]).model("m")
    assert same(
        [model.values, *dict(model.quantiles).values()], [[4, 5, 6], [1, np.nan, 3], [7, 8, 9]]
    )


def test_limits_that_cross_are_counted():
    assert "cross in 2 rows" in notes_of(limits([8.0, 9, 3]))


def over_time(errors, **roles):
    steps = np.random.default_rng(0).permutation(len(errors))
    truth = 100 + 50 * np.sin(steps / 9)
    columns = {"y": truth, "m": truth + errors[steps], "step": steps * 3, "site": steps % 7}
    return steps, built(columns, "regression", predicted("m"), time="step", **roles)


def test_errors_that_follow_one_another_are_counted_in_blocks_of_time():
    steps, data = over_time(np.sin(np.arange(200) / 15))
    assert data.sample.steps.tolist() == steps.tolist()
    assert "blocks of time" in notes_of(data)


def test_independent_errors_are_counted_as_rows():
    assert over_time(np.random.default_rng(1).normal(size=200))[1].sample.groups is None


def test_named_groups_beat_blocks_of_time():
    assert over_time(np.sin(np.arange(200) / 15), group="site")[1].sample.units == 7
