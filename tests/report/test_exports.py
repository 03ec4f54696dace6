import io
import re
import zipfile
from xml.etree import ElementTree

import fastexcel
import numpy as np
import polars as pl
import pytest
from support import AWKWARD, SAMPLES, review_of, transactions

from modelacc_gui.records import replace
from modelacc_gui.report import spreadsheets
from modelacc_gui.report.drawing import render
from modelacc_gui.report.output import rendered
from modelacc_gui.review.questions.asking import Asker
from modelacc_gui.review.saved.row_notes import note_on
from modelacc_gui.review.state.settings import Bookmark
from modelacc_gui.views.marks import Axis, Line, Plot, thinned


def test_the_html_report_is_self_contained_with_verdicts_first_and_text_as_text(write):
    frame = transactions(600).with_columns(
        pl.col("y_true").replace_strict({1: "<=50K", 0: "R&D"}), pl.col("score_a").shift(1)
    )
    review = review_of(write(frame.rename({"score_b": "score <b>"})), segment_by="region")
    marks = (Bookmark("<script>alert(1)</script>", "O'Neil & co", review.settings),)
    review = replace(review, bookmarks=marks, row_notes=(note_on(review.data, 3, "<i>odd</i>"),))
    page = rendered(Asker(), review, "html").decode()
    parts = [
        'class="headline"',
        "ROC curve",
        "Bookmark: &lt;script&gt;",
        "&lt;i&gt;odd",
        "Rows left out",
        "Methods",
    ]
    places = [page.index(part) for part in (*parts, review.data.input.source.fingerprint)]
    assert places == sorted(places)
    assert not re.search(r"<script|<b>|<i>|<=50K|(src|href)=\"(?!data:)", page)


@pytest.mark.parametrize("sample", sorted(SAMPLES.glob("*.csv")), ids=lambda path: path.stem)
def test_every_sample_has_a_report_with_verdicts_and_figures(sample):
    page = rendered(Asker(), review_of(sample), "html").decode()
    assert 'class="headline"' in page and "image/svg+xml" in page


def test_a_saved_plot_keeps_awkward_names_in_its_legend():
    x = np.array([0.0, 1])
    plot = Plot(
        Axis.share("$a$"),
        Axis.share("y"),
        tuple(Line(x, x, n, name) for n, name in enumerate(AWKWARD)),
    )
    texts = {node.text for node in ElementTree.fromstring(render(plot, "svg")).iter()}
    assert {*AWKWARD, "$a$"} <= texts
    assert render(plot, "png").startswith(b"\x89PNG") and render(plot, "pdf").startswith(b"%PDF")


def test_thinning_keeps_the_ends_and_every_columns_extremes():
    random = np.random.default_rng(0)
    line = Line(np.sort(random.random(50_000)), random.normal(size=50_000), 0)
    x, y = thinned(line, 0, 1, 100)
    assert len(x) <= 404 and (x[0], y[0], x[-1], y[-1]) == (
        line.x[0],
        line.y[0],
        line.x[-1],
        line.y[-1],
    )
    for low in (0.0, 0.37, 0.99):
        whole, kept = (
            heights[(at > low) & (at <= low + 0.01)] for at, heights in ((line.x, line.y), (x, y))
        )
        assert (kept.min(), kept.max()) == (whole.min(), whole.max())


def test_exported_text_cannot_become_a_formula_and_numbers_stay_numbers():
    frame = pl.DataFrame({"=SUM(A1)": ["=1+1", "@x", "-0.5", "007", "R&D"]})
    assert "".join(spreadsheets.delimited([frame])).split() == [
        "'=SUM(A1)",
        "'=1+1",
        "'@x",
        "-0.5",
        "007",
        "R&D",
    ]
    spreadsheets.write_table([frame], 5, book := io.BytesIO(), "xlsx")
    assert (
        fastexcel.read_excel(book.getvalue())
        .load_sheet(0, dtypes="string")
        .to_polars()
        .equals(frame)
    )
    assert b"<f>" not in zipfile.ZipFile(book).read("xl/worksheets/sheet1.xml")
