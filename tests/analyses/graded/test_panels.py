import numpy as np
import pytest
from findings import shown
from pytest import approx

from modelacc_gui.analyses.graded.panels import GRADES, TRIES
from modelacc_gui.errors import Unavailable

REPEATED = {
    "item_id": list("aabbccdd"),
    "attempt": [1, 2] * 4,
    "passed": [1, 1, 1, 0, 0, 1, 0, 0],
}


def texts(panel):
    return [[cell.text for cell in row] for row in panel.behind.rows]


def test_passes_and_failures_are_counted():
    panel = shown(GRADES, {"passed": [1, 0, 1, 1]})
    assert texts(panel) == [["pass", "3", "75.0%"], ["fail", "1", "25.0%"]]


def test_the_bars_are_as_long_as_the_counts():
    [plot] = shown(GRADES, {"passed": [1, 0, 1, 1]}).plots
    [bars] = plot.marks
    assert list(bars.right) == [1, 3]
    assert list((bars.bottom + bars.top) / 2) == approx([0, 1])
    assert 3 < plot.x.high < 3.5


def test_repeated_items_pass_always_sometimes_or_never():
    rows = texts(shown(GRADES, REPEATED))
    assert [row[:2] for row in rows] == [["always", "1"], ["0.5", "2"], ["never", "1"]]


@pytest.mark.parametrize(
    ("low", "high", "last"), [(0.3, 0.6, "0 to 0.1"), (10, 30, "10 to 12"), (-1, 0, "−1 to −0.9")]
)
def test_many_grades_are_cut_into_tenths_of_their_range(low, high, last):
    rows = texts(shown(GRADES, {"faithfulness": np.linspace(low, high, 12)}))
    assert (len(rows), rows[-1][0].replace("-", "−")) == (10, last)


def test_eleven_grades_are_each_shown():
    assert len(texts(shown(GRADES, {"faithfulness": np.arange(11) / 10}))) == 11


def test_the_chances_in_several_tries():
    panel = shown(TRIES, REPEATED)
    assert texts(panel) == [["1", "50.0%", "50.0%"], ["2", "75.0%", "25.0%"]]
    assert panel.answer == (
        "In 2 tries, it passes 75% of the items at least once, and 25% every time."
    )


def test_an_item_with_one_try_leaves_nothing_to_say_of_several():
    with pytest.raises(Unavailable, match="only one graded try"):
        shown(TRIES, {name: values[:-1] for name, values in REPEATED.items()})
