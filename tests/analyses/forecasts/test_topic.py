import pytest
from panel_support import binary, forecasts

from modelacc_gui.analyses.forecasts.panels import HORIZONS, INTERVALS, SERIES, WORST_SERIES
from modelacc_gui.analyses.forecasts.topic import FORECASTS
from modelacc_gui.review.questions.asking import Asker


@pytest.mark.parametrize("make", [binary, lambda: forecasts(roles=["time"], has_limits=False)])
def test_other_files_have_no_forecasts(make):
    assert (
        FORECASTS.workspaces(make()),
        FORECASTS.chapters(make()),
        FORECASTS.json(Asker(), make()),
    ) == ([], [], {"horizons": []})


def test_the_json_has_each_horizon():
    found = FORECASTS.json(Asker(), forecasts())["horizons"]
    assert [(each["horizon"], each["rows"], each["models"][0]["mae"]) for each in found] == [
        (1, 4, 2.25),
        (2, 4, 5.75),
    ]


def test_the_json_has_each_models_coverage():
    found = FORECASTS.model_json(Asker(), forecasts(), "far")
    assert (found["coverage"][0]["covered"], found["coverage"][0]["mean_width"]) == (5 / 8, 5)
    assert [each["name"] for each in found["worst_series"]] == ["b", "a"]


@pytest.mark.parametrize(
    ("roles", "has_limits", "left", "right"),
    [
        (["time", "series", "cutoff"], True, (SERIES, HORIZONS), (INTERVALS, WORST_SERIES)),
        (["time", "cutoff"], False, (SERIES, HORIZONS), ()),
        (["time", "series"], False, (SERIES,), (WORST_SERIES,)),
        (["time"], True, (SERIES,), (INTERVALS,)),
        (["cutoff"], True, (INTERVALS,), ()),
    ],
)
def test_each_role_brings_its_docks(roles, has_limits, left, right):
    review = forecasts(roles=roles, has_limits=has_limits)
    page = FORECASTS.workspaces(review)[0]
    assert (page.left, page.right, page.right_share != 0) == (left, right, bool(right))
    assert FORECASTS.chapters(review)[0].analyses == left + right
