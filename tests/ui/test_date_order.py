"""Answering the question about the order of dates."""

import datetime

from support import transactions

from modelacc_gui.data.dates import read_days


def test_the_year_can_be_said_to_come_first(app, write):
    frame = transactions(300).to_pandas().assign(date=["25-03-14", "25-01-19", "25-02-20"] * 100)
    app.open(write(frame.to_csv(index=False)))
    app.click("Columns…")
    app.choose("Dates", "Year first", app.dialog())
    app.click("OK", app.dialog())
    first = datetime.date(2025, 3, 14) - datetime.date(1970, 1, 1)
    assert read_days(app.review.data.table, "date")[0] == first.days
