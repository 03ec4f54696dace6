import pytest
from reviews import having, reviewing

from modelacc_gui.analyses.forecasts.panels import SERIES
from modelacc_gui.review.questions.asking import Asker
from modelacc_gui.review.state.settings import TimeSettings

BACKTEST = {
    "unique_id": ["b", "a", "a", "b", "a"],
    "ds": ["2025-01-04", "2025-01-04", "2025-01-03", "2025-01-03", "2025-01-04"],
    "cutoff": ["2025-01-01", "2025-01-01", "2025-01-01", "2025-01-01", "2025-01-02"],
    "y": [200.5, 20.5, 10.5, 100.5, 20.5],
    "forecast": [190.0, 29.0, 12.0, 104.0, 21.0],
}


def panel(series):
    return SERIES.show(Asker(), having(reviewing(BACKTEST), TimeSettings.series.to(series)))


@pytest.mark.parametrize(
    ("series", "forecast", "actual"),
    [(None, [116, 211], [111, 221]), ("a", [12, 21], [10.5, 20.5])],
)
def test_the_latest_forecasts_are_added_up_at_each_date(series, forecast, actual):
    lines = {mark.label: mark.y.tolist() for mark in panel(series).plots[0].marks}
    assert lines == {"forecast": forecast, "Actual": actual}


@pytest.mark.parametrize(
    ("series", "words"), [(None, "misses the total of y by 7.500"), ("a", "misses a by 1.000")]
)
def test_the_answer_says_what_is_drawn(series, words):
    assert words in panel(series).answer
