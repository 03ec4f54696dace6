import polars as pl
from support import transactions

from modelacc_gui.data.read import reader
from modelacc_gui.ui.table import model


def test_a_very_long_table_is_paged_and_the_figures_use_every_row(app, write, monkeypatch):
    monkeypatch.setattr(model, "MOST_ROWS", 1500)
    app.open(write(transactions()))
    assert sum(map(app.count, ("(TP)", "(FP)", "(FN)", "(TN)"))) == 4000
    app.choose("Part of a very long table", "3,001 to 4,000")
    assert app.column("txn_id") == [f"T{row:05}" for row in range(3000, 4000)]
    app.note(2, "look")
    assert app.review.notes_by_row == {3002: "look"}


def test_a_large_file_that_changes_shows_no_cell_of_its_new_version(app, write, monkeypatch):
    monkeypatch.setattr(reader, "LARGE_TEXT_BYTES", 0)
    app.open(write(transactions().with_columns(remark="about " + pl.col("txn_id"))))
    assert not app.has("Part of a very long table")
    write(transactions(4100, seed=1).with_columns(remark=pl.lit("new")))
    assert app.column("remark")[-1] == "?"
    app.menu("Reload")
    assert app.column("remark") == ["new"] * 4100
