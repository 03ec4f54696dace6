import gzip
import io
import json
import pickle
import random

import numpy as np
import pandas as pd
import polars as pl
import pytest
import xlsxwriter
from pytest import approx

from modelacc_gui import InputError, evaluate_file
from modelacc_gui.data import limits
from modelacc_gui.data.read.reader import read_table
from modelacc_gui.data.table import Source

TRUTH = ["fraud", "ok", "ok", "fraud", "ok", "fraud", "ok", "ok"]
SCORES = [0.91, 0.42, 0.13, 0.66, 0.71, 0.35, 0.05, 0.22]
FRAME = pd.DataFrame({"y_true": TRUTH, "score": SCORES})
CLEAN = FRAME.to_csv(index=False, lineterminator="\n")
HEAD, BODY = CLEAN.split("\n", 1)
SEMICOLONS = CLEAN.replace(",", ";")
ARFF = "% made up\n@relation r\n@attribute y_true {fraud,ok}\n@attribute 'score' numeric\n@data\n"


def assert_read_right(path, **options):
    result = evaluate_file(path, **options)
    model = result["models"][0]
    assert (result["positive"], result["rows"]["used"], result["rows"]["dropped"]) == (
        "fraud",
        8,
        0,
    )
    assert (model["roc_auc"], model["tp"], model["fp"]) == (0.8, 2, 1)
    assert model["brier"] == approx(
        np.mean((np.equal(TRUTH, "fraud") - np.array(SCORES)) ** 2), rel=1e-14
    )


TEXTS = {
    "clean": CLEAN,
    "tabs": CLEAN.replace(",", "\t"),
    "pipes": CLEAN.replace(",", "|"),
    "aligned with spaces": CLEAN.replace(",", "   "),
    "semicolons with points": SEMICOLONS,
    "decimal commas": SEMICOLONS.replace(".", ","),
    "quoted decimal commas": FRAME.to_csv(index=False, decimal=","),
    "sep line": "\ufeffsep=;\r\n" + SEMICOLONS.replace("\n", "\r\n"),
    "CR": CLEAN.replace("\n", "\r"),
    "mixed ends": CLEAN.replace("\n", "\r", 3),
    "percent": HEAD + "\n" + "".join(f"{t},{s:.0%}\n" for t, s in zip(TRUTH, SCORES, strict=True)),
    "no header": BODY,
    "titles": "Holdout, March\nModel,xgb\nRows,8\n\n" + CLEAN,
    "titles over decimal commas": "Holdout, March\nBy us, too\n" + SEMICOLONS.replace(".", ","),
    "blank rows": CLEAN.replace("0.13\n", "0.13\n\n  \n,\n") + ",\n\n",
    "footer": CLEAN + "\nTotal,3.45\nExported by the platform, today, at noon\n",
    "units": f"{HEAD}\n(class),[0-1]\n{BODY}",
    "header again": CLEAN.replace("0.66\n", f"0.66\n{HEAD}\n"),
    "line break in header": f' Y_True ,"model\nscore"\n{BODY}',
    "space after comma": CLEAN.replace(",", ", "),
    "trailing commas": HEAD + "\n" + BODY.replace("\n", ",\n"),
    "index column": FRAME.to_csv(),
    "R row names": '"y_true" "score"\n' + FRAME.to_csv(sep=" ", header=False),
    "repeated and empty names": "note,note,," + CLEAN.replace("\n", "\na,b,c,", 8),
    "stray quote in a feature": "size," + CLEAN.replace("\n", '\n5" disk,', 8),
    "Orange": "y_true\tscore\nfraud ok\tcontinuous\nclass\tmeta\n" + BODY.replace(",", "\t"),
    "JSON records": FRAME.to_json(orient="records", indent=1),
    "JSON columns": FRAME.to_json(),
    "JSON wrapped": json.dumps({"model": "m", "rows": FRAME.to_dict("records")}),
    "JSON Lines": "\ufeff" + FRAME.to_json(orient="records", lines=True).replace("\n", "\r\n\r\n"),
    "JSON Lines with a comment": "// exported\n" + FRAME.to_json(orient="records", lines=True),
    "worded units": f"cost,{HEAD}\neuros,,chance\n5," + BODY.replace("\n", "\n5,", 7),
    "ARFF": ARFF + BODY.replace("ok", "'ok'"),
}


@pytest.mark.parametrize("text", TEXTS.values(), ids=TEXTS)
def test_untidy_text_gives_the_clean_result(write, text):
    assert_read_right(write(text))
    assert_read_right(write(gzip.compress(text.encode()), "[packed].CSV.GZ"))


@pytest.mark.parametrize(
    "writer", ["write_parquet", "write_ipc", "write_ipc_stream", "write_excel"]
)
def test_binary_formats_are_told_by_content(tmp_path, writer):
    getattr(pl.DataFrame({"y_true": TRUTH, "score": SCORES}), writer)(content := io.BytesIO())
    (tmp_path / "data.bin").write_bytes(content.getvalue())
    assert_read_right(tmp_path / "data.bin")


def test_npz_is_read_and_pickles_never_are(tmp_path, write):
    np.savez(tmp_path / "plain.npz", y_true=TRUTH, score=SCORES)
    assert_read_right(tmp_path / "plain.npz")
    np.savez(tmp_path / "objects.npz", y_true=np.array(TRUTH, object), score=SCORES)
    for path in (tmp_path / "objects.npz", write(pickle.dumps(SCORES), "data.pkl")):
        with pytest.raises(InputError, match="pickle"):
            evaluate_file(path)


def test_a_workbook_keeps_every_digit_and_offers_its_sheets(tmp_path):
    with xlsxwriter.Workbook(tmp_path / "book.xlsx") as book:
        book.add_worksheet("Cover").write_column(0, 0, ["Results"])
        sheet = book.add_worksheet("Data")
        sheet.write(1, 1, "Holdout")
        sheet.write_column(3, 1, ["y", 1, 0, 1, 0])
        sheet.write_column(3, 2, ["score", 0.1234567890123456, 1e-13, "0.5"])
        sheet.write_formula(7, 2, "=1/0", None, "#DIV/0!")
        book.add_worksheet("Bad").write_column(2, 0, ["y", 1, 0, 1])
        book.get_worksheet_by_name("Bad").write_column(2, 1, ["score", 0.3, "high", 0.2])
    result = evaluate_file(tmp_path / "book.xlsx", goal="recall>=1")
    assert (result["models"][0]["threshold"], result["rows"]["dropped"]) == (0.1234567890123456, 1)
    with pytest.raises(InputError, match="'score', row 5: 'high'"):
        evaluate_file(tmp_path / "book.xlsx", sheet="Bad")


def test_part_files_open_as_one_table(tmp_path):
    for number, part in enumerate((FRAME[:3], FRAME[3:], FRAME[:0])):
        (tmp_path / f"day={number}").mkdir()
        part.to_csv(tmp_path / f"day={number}" / "part-0.csv", index=False)
    (tmp_path / "_SUCCESS").touch()
    assert_read_right(tmp_path)
    assert [s["rows"] for s in evaluate_file(tmp_path, segment="day")["segments"]] == [5, 3]


@pytest.mark.parametrize("mark", ["", "NA", "NaN", "n/a", "null", "?", "#N/A", "#DIV/0!", " "])
def test_a_missing_mark_leaves_its_row_out_with_a_warning(write, mark):
    result = evaluate_file(write(CLEAN + f"ok,{mark}\n{mark},0.5\n"))
    assert result["rows"] == {"read": 10, "used": 8, "dropped": 2}
    assert "Left out 2 rows" in result["warnings"][0]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (CLEAN + BODY * 40_000 + "ok,about 0.6\n", "'score', line 320010: 'about 0.6'"),
        ('y,score,note\n1,0.5,"two\nlines"\n\n0,0.2,a\n1,0.7,a\n0,x,b\n', "line 7: 'x'"),
        (CLEAN + "ok,0,5\n" + BODY, "Line 10 has 3 cells"),
        (CLEAN.replace(".", ","), "Line 2 has 3 cells"),
        (CLEAN + '"ok,0.5\n' + BODY, "Line 10 opens a quote"),
        ("y;pred\n1,234;1,300\n2,500;2,400\n3,100;3,050\n", "decimal="),
        ("y,score\n1,91%\n0,42\n", "no percent sign"),
        (CLEAN.replace("ok", "légal").encode("cp1252"), "encoding="),
        (CLEAN.encode("utf-16"), "encoding="),
        ("", "no rows"),
        (HEAD, "no rows"),
        (gzip.compress(CLEAN.encode())[:-20], "cut short"),
        ('{"y": 1, "score": 0.5}\n{"y": 0, "sco', "line 2"),
    ],
    ids=lambda value: (
        value if len(value) < 40 and "\n" not in str(value) and isinstance(value, str) else ""
    ),
)
def test_a_refusal_names_its_cause(write, content, cause):
    with pytest.raises(InputError, match=cause):
        evaluate_file(write(content))


def test_the_decimal_mark_can_be_stated_or_learnt_from_other_cells(write):
    doubtful = "y;pred\n1,234;1,300\n2,500;2,400\n3,100;3,050\n"
    comma, point = (
        evaluate_file(write(doubtful), decimal=m, task="regression") for m in ("comma", "point")
    )
    assert (comma["models"][0]["mae"], point["models"][0]["mae"]) == approx((0.072, 72))
    assert evaluate_file(write(doubtful + "1.000,5;1.000,5\n"))["models"][0]["mae"] == approx(0.054)


def test_features_are_kept_as_written(write):
    table = read_table(Source(write("y,score,code\n1,0.5,007\n0,0.1,NA\n1,0.7,1e3\n")))
    assert table.column("code").to_list() == ["007", "NA", "1e3"]


@pytest.mark.parametrize(
    ("limit", "size"), [("rows", 7), ("columns", 1), ("classes", 1), ("bytes when unpacked", 90)]
)
def test_input_past_a_limit_is_refused(write, monkeypatch, limit, size):
    monkeypatch.setitem(limits.LIMITS, limit, size)
    with pytest.raises(InputError, match=f"more than {size} {limit}"):
        evaluate_file(write(gzip.compress((CLEAN + BODY).encode())))


@pytest.mark.parametrize("seed", range(10))
def test_a_damaged_table_gives_a_result_or_a_clear_error(write, seed):
    dice = random.Random(seed)
    FRAME.pipe(lambda f: pl.DataFrame(f.to_dict("list"))).write_parquet(parquet := io.BytesIO())
    junk = [
        b'"',
        b",",
        b";",
        b"\n",
        b"\r",
        b"\0",
        b"\xff",
        b"NaN",
        b"1e999",
        b"-",
        b"{",
        b"]",
        b"%",
        b" ",
        b"",
    ]
    for _ in range(40):
        content = bytearray(dice.choice([parquet.getvalue(), *map(str.encode, TEXTS.values())]))
        for _ in range(dice.randint(1, 4)):
            start = dice.randrange(len(content) + 1)
            content[start : start + dice.choice([0, 1, 5, 60])] = dice.choice(junk)
        try:
            result = evaluate_file(write(bytes(content)))
        except InputError as error:
            assert len(str(error).split()) > 3
        else:
            assert result["rows"]["used"] + result["rows"]["dropped"] == result["rows"]["read"]
            json.dumps(result, allow_nan=False)


def test_a_part_is_not_dropped_for_the_words_in_its_cells(tmp_path):
    (tmp_path / "part-0.csv").write_text(CLEAN)
    (tmp_path / "part-1.csv").write_text(f"{HEAD}\nok,0.1\nok,0.2,no rows\nok,0.3\n")
    with pytest.raises(InputError, match=r"In part-1\.csv: Line 3"):
        evaluate_file(tmp_path)
