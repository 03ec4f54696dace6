import numpy as np
import pytest
from reviews import having, reviewing

from modelacc_gui.report.requirements import requirements_of
from modelacc_gui.review.questions.asking import Asker
from modelacc_gui.review.state.settings import ViewSettings


def wrong_in_march(**options):
    """Of ten rows a month, 'old' gets four wrong in March, and 'new' none."""
    truth = np.arange(30) % 2
    old = np.where(np.arange(30) >= 26, 1 - truth, truth)
    dates = np.repeat(["2025-01-10", "2025-02-10", "2025-03-10"], 10)
    columns = {"date": dates, "y_true": truth, "old": old, "new": truth}
    return reviewing(columns, prediction=["old", "new"], period="month", **options)


def texts(grid):
    return [[cell.text for cell in row] for row in grid.rows]


@pytest.fixture(scope="module")
def in_each_month():
    return requirements_of(Asker(), wrong_in_march(require="accuracy>=0.8", require_each="period"))


def test_a_month_that_misses_fails_a_sound_overall_figure(in_each_month):
    assert in_each_month.verdict == "old fails the requirement. new would pass."
    assert texts(in_each_month.brief)[0][2:] == [
        "Failed",
        "0.867",
        "Missed in 1 of 3 periods: 2025-03 (0.600).",
    ]


def test_the_full_table_judges_each_line_on_its_own_rows(in_each_month):
    assert [(row[2], row[4]) for row in texts(in_each_month.full) if row[1] == "old"] == [
        ("all rows", "Passed"),
        ("2025-01", "Passed"),
        ("2025-02", "Passed"),
        ("2025-03", "Failed"),
    ]


def test_many_lines_are_cut_to_those_of_the_chosen_model():
    review = wrong_in_march(require=[f"accuracy>=0.{n}" for n in range(5, 10)])
    found = requirements_of(Asker(), having(review, ViewSettings.model.to("new")))
    assert found.are_met
    assert {row[0] for row in texts(found.brief)} == {"new"}
    assert [row[-1] for row in texts(found.brief)[-2:]] == [
        "2 of 2 models pass.",
        "1 of 2 models pass.",
    ]
