"""A folder of part files."""

import polars as pl
import pytest
from table_support import cells_of

from modelacc_gui.data.read.reader import read_table
from modelacc_gui.data.table import Source
from modelacc_gui.errors import InputError, ignore_progress


def folder_with(root, files, progress=ignore_progress):
    for name, text in files.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_text(text)
    return read_table(Source(str(root)), progress)


def part(*scores):
    return "y_true,score\n" + "".join(f"1,{score}\n" for score in scores)


def test_parts_are_stacked_in_the_order_of_their_names(tmp_path):
    files = {
        "b.CSV": part(3, 4, 5),
        "a.csv": part(1, 2),
        "aa.csv": part(),
        "c/part-00": "score,y_true\n6,1\n",
        "_tmp.csv": part(9),
        ".x/d.csv": part(9),
        "notes.md": part(9),
        "e.csv": "",
    }
    table = folder_with(tmp_path, files)
    assert cells_of(table)["score"] == list("123456")
    assert [table.locate(row, "score") for row in (1, 2, 4)] == [
        "line 3 of a.csv",
        "line 2 of b.CSV",
        "line 4 of b.CSV",
    ]


def test_a_subfolders_name_becomes_a_column(tmp_path):
    table = folder_with(
        tmp_path,
        {
            "_k=a%20b/x/p.csv": part(1),
            "_k=__HIVE_DEFAULT_PARTITION__/p.csv": part(2),
            "_k=Z/p.csv": part(3),
        },
    )
    assert dict(table.read(["score", "_k"]).rows()) == {"1": "a b", "2": None, "3": "Z"}


def test_a_column_of_mixed_types_becomes_text(tmp_path):
    pl.DataFrame({"y_true": [0], "score": [0.5]}).write_parquet(tmp_path / "a.parquet")
    assert folder_with(tmp_path, {"b.csv": part(2)}).column("score").to_list() == ["0.5", "2"]


def test_progress_is_the_share_of_parts_done(tmp_path):
    shares = []
    folder_with(tmp_path, {f"{name}.csv": part(1) for name in "abcd"}, shares.append)
    assert shares == [0, 0.25, 0.5, 0.75]


def test_any_parts_change_alters_the_fingerprint(tmp_path):
    before = folder_with(tmp_path, {"a.csv": part(1), "b.csv": part(2)}).source.fingerprint
    assert folder_with(tmp_path, {"b.csv": part(3)}).source.fingerprint != before


@pytest.mark.parametrize(
    ("files", "cause"),
    [
        ({"a.csv": part()}, "no table"),
        ({"a.csv": part(1), "b.csv": "y_true,prob\n1,2\n"}, "'prob', 'score'"),
        ({"b.json": '{"a": '}, "In b.json"),
        ({".hoodie/x": "1", "a.csv": part(1)}, "Hudi"),
    ],
)
def test_an_unusable_folder_is_refused(tmp_path, files, cause):
    with pytest.raises(InputError, match=cause):
        folder_with(tmp_path, files)
