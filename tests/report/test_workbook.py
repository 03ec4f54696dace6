import io
import math
import zipfile

import openpyxl
import polars as pl
import pytest
from reviews import having, reviewing
from sklearn.metrics import roc_auc_score
from support import modelacc, transactions

from modelacc_gui.metrics.uncertainty.estimate import Estimate
from modelacc_gui.report.document import compose
from modelacc_gui.report.output import rendered
from modelacc_gui.report.sheet_cells import Number, sheet_of
from modelacc_gui.review.questions.asking import Asker
from modelacc_gui.review.state.settings import ReportSettings
from modelacc_gui.views import formatting as f
from modelacc_gui.views.panel import Cell, Grid

NAMES = ["=1+1", "#panic()", "$x$ a/b [c]: 'd'?*", "007", "{=A1}", "http://a.b", "X" * 40, "x" * 40]
FRAME = transactions(400)
SCORES = {name: (FRAME["score_a"] + n * FRAME["score_b"]) / 9 for n, name in enumerate(NAMES)}


@pytest.fixture(scope="module")
def review():
    columns = {"y_true": FRAME["y_true"], **SCORES}
    review = reviewing(columns, score=NAMES, require="roc_auc>=0.97", bands=4, cost_fn=1250.5)
    return having(review, ReportSettings.conclusion.to("=SUM(A1)"))


@pytest.fixture(scope="module")
def content(review):
    return rendered(Asker(), review, "xlsx")


@pytest.fixture(scope="module")
def book(content):
    return openpyxl.load_workbook(io.BytesIO(content))


def records(sheet):
    headings, *rows = sheet.values
    return [dict(zip(headings, row, strict=True)) for row in rows]


def test_each_table_of_each_model_has_a_sheet(review, book):
    parts = compose(Asker(), review, has_every_model=True).parts
    grids = [grid for part in parts for each in part.sections for grid in each.grids if grid.rows]
    listed = records(book["Contents"])
    assert sum(each["Part"] not in ("Decision", "Record") for each in listed) == len(grids)
    assert {f"Metrics: {name}" for name in NAMES} <= {each["Table"] for each in listed}


def test_the_contents_lead_to_each_sheet(book):
    links = [row[0].hyperlink.location for row in book["Contents"].iter_rows(min_row=2)]
    assert links == [f"'{name}'!A1" for name in book.sheetnames[2:]]


def test_figures_are_numbers_in_full(book):
    rows = {row["Model"]: row for row in records(book["Leaderboard"])}
    for name, scores in SCORES.items():
        expected = roc_auc_score(FRAME["y_true"], scores)
        assert rows[name]["ROC AUC"] == pytest.approx(expected, abs=1e-14)
        assert rows[name]["ROC AUC low"] < expected < rows[name]["ROC AUC high"]
    assert book["Leaderboard"]["B2"].number_format == "#,##0.000"


def test_the_interval_of_a_metric_is_two_numbers(book):
    rows = {row["For '1'"]: row for row in records(book["Metrics 007"])}
    auc = rows["ROC AUC"]
    assert auc["Value low"] < roc_auc_score(FRAME["y_true"], SCORES["007"]) < auc["Value high"]


def test_each_requirement_has_its_result(book):
    results = {row["Model"]: row["Result"] == "Passed" for row in records(book["Requirements"])}
    expected = {name: roc_auc_score(FRAME["y_true"], s) >= 0.97 for name, s in SCORES.items()}
    assert results == expected
    assert set(results.values()) == {True, False}


def test_a_cost_is_listed_as_a_number(book):
    assert dict(book["Inputs and assumptions"].values)["The cost of a miss"] == 1250.5


def test_text_never_becomes_a_formula_or_a_link(content, book):
    archive = zipfile.ZipFile(io.BytesIO(content))
    parts = b"".join(map(archive.read, archive.namelist()))
    assert b"<f>" not in parts
    assert b"<f " not in parts
    assert b'TargetMode="External"' not in parts
    assert dict(book["Summary"].values)["Conclusion"] == "=SUM(A1)"


def test_every_heading_is_frozen(book):
    assert {sheet.freeze_panes for sheet in book} == {"B2"}


@pytest.mark.parametrize(
    ("cell", "expected"),
    [
        (f.percent_cell(0.12345), Number(0.12345, "#,##0.0%")),
        (f.amount_cell(1234567), Number(1234567, "#,##0")),
        (f.number_cell(-0.00123), Number(-0.00123, "#,##0.0000")),
        (f.number_cell(12.345, signed=True), Number(12.345, "+#,##0.00;-#,##0.00;#,##0.00")),
        (f.number_cell(3e-12), Number(3e-12, "0.00E+00")),
        (f.number_cell(0.99999), Number(0.99999, "#,##0.0000")),
        (f.p_cell(2e-7), Number(2e-7, "0.00E+00")),
        (f.number_cell(math.nan), None),
        (f.number_cell(math.inf), "∞"),
        (Cell("007"), "007"),
        (Cell("0 to 0.03", 0), "0 to 0.03"),
        (Cell("2025", 3), "2025"),
        (Cell("2025-03", 2025), "2025-03"),
    ],
)
def test_a_cell_is_a_number_only_where_it_shows_one(cell, expected):
    assert sheet_of("", Grid(("Name", "Value"), [[Cell("a"), cell]])).rows == [["a", expected]]


def test_the_words_beside_a_number_are_kept():
    narrow = Estimate(-0.5, interval=(-0.75, 0.25), caveat="few rows")
    cells = [f.figure_cell(narrow), f.figure_cell(Estimate(-2, (-3, -1))), Cell("12 days", 12)]
    sheet = sheet_of("", Grid(("Name", "Gap"), [[Cell("a"), cell] for cell in cells]))
    assert sheet.headings == ["Name", "Gap", "Gap low", "Gap high", "Gap note"]
    assert [each.value for each in sheet.rows[0][1:4]] == [-0.5, -0.75, 0.25]
    assert [row[4] for row in sheet.rows] == ["(−0.750 to 0.250 or wider)", None, "days"]


@pytest.mark.parametrize("flags", [("-o", "r.xlsx"), ("--format", "xlsx", "-o", "r.out")])
def test_the_command_line_writes_it(write, tmp_path, flags):
    path = write(pl.DataFrame({"y_true": [1, 0, 0], "y_pred": [1, 1, 0]}))
    assert modelacc("report", path, *flags, cwd=tmp_path).returncode == 0
    book = openpyxl.load_workbook(io.BytesIO((tmp_path / flags[-1]).read_bytes()))
    assert len(dict(book["Summary"].values)["SHA-256 of table.csv"]) == 64
