import datetime

import polars as pl


def test_cells_read_as_people_write_them(app, tmp_path):
    days = [datetime.datetime(2025, 3, day) for day in (1, 2, 3, 4)]
    frame = pl.DataFrame(
        {"y_true": [1, 0, 1, 0], "score": [0.9, 5.68822341e-05, 0.123456789, 3e-07], "seen": days}
    )
    frame.write_parquet(tmp_path / "table.parquet")
    app.open(tmp_path / "table.parquet")
    assert app.column("score") == ["0.9", "0.0000568822", "0.123457", "0.0000003"]
    assert app.column("seen")[0] == "2025-03-01"
