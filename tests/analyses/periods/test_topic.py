import pytest
from panel_support import binary, by_month, chapters_of, dated, pages_of, with_new_rows

from modelacc_gui.analyses.periods.drift_panels import DRIFT, NEW_ROWS
from modelacc_gui.analyses.periods.timeline import TIMELINE
from modelacc_gui.analyses.periods.topic import PERIODS, new_rows_json, periods_json
from modelacc_gui.review.questions.asking import Asker


@pytest.mark.parametrize(
    ("make", "docks", "is_usual"),
    [
        (dated, (TIMELINE, DRIFT), True),
        (lambda: dated(period=None), (TIMELINE, DRIFT), False),
        (lambda: with_new_rows(by_month(30)), (NEW_ROWS,), True),
        (lambda: with_new_rows(by_month(30), {"time": "day"}), (NEW_ROWS, TIMELINE, DRIFT), True),
    ],
)
def test_dates_or_new_rows_bring_their_docks(make, docks, is_usual):
    pages = pages_of(PERIODS, make())
    assert sum(pages.values(), ()) == docks
    assert pages.get("drift") == ((DRIFT,) if DRIFT in docks else None)
    assert chapters_of(PERIODS, make())["time"].is_usual == is_usual


def test_a_file_with_no_dates_has_no_periods():
    assert (PERIODS.workspaces(binary()), PERIODS.chapters(binary())) == ([], [])
    assert periods_json(Asker(), binary(period="month"))["periods"] == []


def test_the_json_counts_rows_with_or_without_truth():
    found = periods_json(Asker(), dated(by_month(late=30)))
    assert [(each["period"], each["rows"], each["unlabelled"]) for each in found["periods"]] == [
        ("2025-01", 150, 0),
        ("2025-02", 50, 0),
        ("2025-03", 100, 30),
    ]
    assert {each["column"] for each in found["moved_columns"]} == {"region", "amount"}


def test_new_rows_have_a_flag_rate_but_no_measured_figure():
    new = by_month(60, shift=3.0)
    found = new_rows_json(Asker(), with_new_rows(new))
    model = found["models"][0]
    assert (found["rows"], model["recall"], model["flag_rate"]) == (
        60,
        None,
        (new["fair"] >= 0.5).mean(),
    )
    assert "flag_rate" not in model["undefined"]
