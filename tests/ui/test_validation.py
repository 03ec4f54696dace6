"""A validation pack, by clicks."""

import openpyxl
from loan_books import BOOK, JUDGED
from support import SAMPLES

from modelacc_gui import evaluate_file, write_report


def test_a_validators_choices_are_saved_and_reach_the_pack(app, write, tmp_path):
    app.open(write(BOOK.drop("rival", "n")))
    app.go_to("Decide", "Bands")
    app.choose("By", "the score")
    app.type("Edges", "520; 560")
    app.type("Flag up to", "540")
    app.go_to(None, "Fairness")
    app.choose("Groups", "channel")
    app.choose("Favourable", "not being flagged")
    app.go_to("Time", "Stability")
    app.choose("Reference", "development")
    app.go_to(None, "Limits")
    app.choose("by", "month")
    app.type("Require", "Gini > 0.4, PSI < 0.5")
    app.click("In each period")
    assert "misses Gini > 0.4 in 2025-03" in app.dock("period_limits").panel.answer

    app.save_as(tmp_path / "r.modelacc")
    saved = evaluate_file(tmp_path / "r.modelacc")
    (model,) = saved["models"]
    assert [band["name"] for band in model["bands"]] == ["< 520", "520 to < 560", "≥ 560"]
    assert model["tp"] + model["fp"] == (JUDGED["points"] <= 540).sum()
    assert model["fairness"][0]["favourable_rate"] == 1 - model["fairness"][0]["flag_rate"]
    assert saved["periods"][0]["models"][0]["psi"] > 0
    missed = [each["where"] for each in saved["requirements"] if not each["met"]]
    assert missed == [{"period": "2025-03"}] * 2

    write_report(tmp_path / "r.modelacc", tmp_path / "pack.xlsx")
    sheets = openpyxl.load_workbook(tmp_path / "pack.xlsx").sheetnames
    titles = {name.removesuffix(" pd") for name in sheets}
    assert {"Against expected", "By band", "Limits by period", "Outcomes"} <= titles


def test_a_season_is_typed_beside_the_naive_forecast(app):
    app.open(SAMPLES / "demand_backtest.csv")
    app.go_to("Time", "Naive and bias")
    app.type("Steps in a season", "7")
    assert "seasonal naive" in app.dock("naive").panel.answer
