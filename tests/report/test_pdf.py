import io
import re
import subprocess
import sys

import numpy as np
import pytest
from pypdf import PdfReader
from reviews import having, reviewing
from scipy.special import expit
from support import SAMPLES, review_of

from modelacc_gui.errors import ignore_progress
from modelacc_gui.records import replace
from modelacc_gui.report import fonts
from modelacc_gui.report.document import Part, Section, compose
from modelacc_gui.report.output import page_pictures, rendered
from modelacc_gui.report.pdf import as_pdf
from modelacc_gui.review.questions.asking import Asker
from modelacc_gui.review.state.settings import ReportSettings
from modelacc_gui.views.findings import Finding
from modelacc_gui.views.formatting import amount_cell
from modelacc_gui.views.marks import Axis, Line, Plot
from modelacc_gui.views.panel import Analysis, Cell, Grid, Panel

MARKUP = ["#panic()", "=1+1", "$x$", "*b* _i_", '#read("/x")', "<a> @b", "] `c` \\n", "a -- b // c"]


def pages_of(content):
    pages = PdfReader(io.BytesIO(content)).pages
    return [" ".join(page.extract_text().replace("\u200b", "").split()) for page in pages]


def squeezed(text):
    return "".join(text.split())


@pytest.fixture(scope="module")
def loans():
    random = np.random.default_rng(0)
    risk = random.normal(-1.5, 1.3, 900)
    columns = {
        "y_true": (random.random(900) < expit(risk)).astype(int),
        "old": expit(risk + random.normal(0, 2, 900)),
        "new": expit(risk),
        "exposure": random.lognormal(5, 1, 900),
    }
    review = reviewing(
        columns,
        score=["old", "new"],
        require=["roc_auc>=0.7", "recall>=0.99"],
        cost_fp=37.5,
        cost_fn_column="exposure",
        threshold=0.3125,
    )
    return having(review, ReportSettings.conclusion.to("Approve it for a year."))


@pytest.fixture(scope="module")
def content(loans):
    return rendered(Asker(), loans, "pdf")


@pytest.fixture(scope="module")
def bare():
    """A document with no evidence, which the tests fill."""
    document = compose(Asker(), reviewing({"y_true": [1, 0, 0], "y_pred": [1, 1, 0]}))
    return replace(document, parts=[], methods=[])


def showing(document, *panels):
    sections = [Section("Title", Analysis("key", "Title", None), panel) for panel in panels]
    return replace(document, parts=[Part("Evidence", sections)])


def printed(document, most_pages=6):
    return pages_of(as_pdf(document, most_pages, ignore_progress))


def test_page_one_is_the_decision_in_order(content):
    first = pages_of(content)[0]
    said = [
        "What was judged",
        "900 rows",
        "new fails 1 of 2 requirements.",
        "new roc_auc>=0.7 Passed",
        "old roc_auc>=0.7 Failed",
        "Findings",
        "Approve it for a year.",
    ]
    places = [first.index(each) for each in said]
    assert places == sorted(places)
    assert "Leaderboard" not in first


def test_the_evidence_states_each_cost_with_the_threshold(content):
    text = " ".join(pages_of(content)[1:])
    assert "The cost of a false alarm 37.5" in text
    assert "The cost of a miss 1 × the row's exposure" in text
    assert "at or above 0.3125" in text


def test_it_is_a_tagged_archival_pdf_with_drawn_plots(content):
    reader = PdfReader(io.BytesIO(content))
    assert (reader.xmp_metadata.pdfaid_part, reader.xmp_metadata.pdfaid_conformance) == ("2", "A")
    assert reader.root_object["/MarkInfo"]["/Marked"]
    assert b"/Subtype/Image" not in content.replace(b" ", b"")
    assert "False-positive rate" in " ".join(pages_of(content))


def test_the_last_page_has_the_fingerprint_with_lines_to_sign(write):
    review = review_of(write("y_true,y_pred\n1,1\n0,1\n0,0\n"))
    last = pages_of(rendered(Asker(), review, "pdf"))[-1]
    assert review.data.input.source.fingerprint in last
    assert re.search(r"ModelAcc \d.*Signature.*Prepared by.*Approved by", last)


def test_text_that_looks_like_markup_is_printed_as_it_is(bare):
    bare = replace(bare, title=MARKUP[0], author=MARKUP[0])
    x = np.array([0.0, 1])
    lines = tuple(Line(x, x, n, f"L{name}") for n, name in enumerate(MARKUP))
    grid = Grid(("Name", "Rows"), [[Cell(f"T{name}"), amount_cell(1)] for name in MARKUP])
    plot = Plot(Axis.share("x"), Axis.share("y"), lines)
    document = showing(bare, Panel(plots=(plot,), grids=(grid,)))
    text = squeezed("".join(printed(replace(document, conclusion=" C".join(["", *MARKUP])))))
    assert [w + name for w in "LTC" for name in MARKUP if squeezed(w + name) not in text] == []


def test_a_letter_that_no_font_has_is_given_by_its_code(bare):
    name = "a\x00b\ue000 Ωж≥"
    plot = Plot(Axis.share(name), Axis.share("y"), ())
    document = showing(bare, Panel(name, plots=(plot,), grids=(Grid((name,), [[Cell(name)]]),)))
    assert squeezed("".join(printed(document))).count("a[U+0000]b[U+E000]Ωж≥") == 4


def test_another_script_is_set_in_a_font_of_the_system(bare, monkeypatch):
    """One of matplotlib's fonts stands in for the system's, with a letter that only it has."""
    stix = fonts._SYMBOLS.replace("DejaVuSans", "STIXGeneral")
    letter = "\N{MATHEMATICAL FRAKTUR CAPITAL A}"
    monkeypatch.setattr(fonts, "_system_fonts", lambda: [stix])
    monkeypatch.setattr(fonts, "_font_with", fonts._font_with.__wrapped__)
    content = as_pdf(replace(bare, conclusion=letter), 6, ignore_progress)
    assert letter in pages_of(content)[0]
    assert b"STIXGeneral" in content


def test_right_to_left_text_is_set(bare):
    (first, *_) = printed(replace(bare, conclusion="pred_نموذج תמיכה טכנית"))
    assert set("תמיכהטכנית") <= set(first)


def test_text_that_the_strictest_form_refuses_still_gives_an_archival_pdf(bare):
    content = as_pdf(replace(bare, conclusion="x\ufeffy"), 6, ignore_progress)
    reader = PdfReader(io.BytesIO(content))
    assert reader.xmp_metadata.pdfaid_conformance == "B"
    assert reader.root_object["/MarkInfo"]["/Marked"]


@pytest.mark.parametrize("answer", ["", "Answer."])
@pytest.mark.parametrize("widths", ["", "n", "w", "nn", "nw", "wn", "nnnnnwn"])
def test_no_arrangement_loses_a_table_or_its_footnote(bare, widths, answer):
    grids = [
        Grid(("Name",), [[Cell(f"table{n}x" + " wide" * (20 if width == "w" else 0))]])
        for n, width in enumerate(widths)
    ]
    text = " ".join(printed(showing(bare, Panel(answer, grids=tuple(grids), footnote="Footnote."))))
    assert re.findall(r"table(\d+)x", text) == list(map(str, range(len(widths))))
    assert (text.count("Footnote."), text.count("Answer.")) == (1, len(answer.split()))


def test_one_fault_of_many_other_models_is_told_once(bare):
    models = ("own", "a", "b", "c")
    findings = [Finding("k", "problem", f"Fault of {name}", "So.", name) for name in models[::-1]]
    lead = replace(bare.lead, findings=tuple(findings))
    first = printed(replace(bare, lead=lead, models=models))[0]
    assert re.findall(r"Fault of (\w+)", first) == ["own", "c"]
    assert "for 2 more models" in first


def test_a_long_table_repeats_its_heading_with_no_row_lost(bare):
    rows = [[Cell(f"row{n}x " + "wide " * 20), amount_cell(n)] for n in range(150)]
    pages = printed(showing(bare, Panel(grids=(Grid(("Heading", "Count"), rows),))))
    holding = [page for page in pages if re.search(r"row\d+x", page)]
    assert len(holding) > 1
    assert all("Heading Count" in page for page in holding)
    assert re.findall(r"row(\d+)x", " ".join(pages)) == list(map(str, range(150)))


def test_many_findings_leave_the_conclusion_on_page_one(bare):
    findings = [Finding("k", "note", f"Note{n}x", "Because. " * 30) for n in range(30)]
    findings.append(Finding("k", "problem", "Gravest", "Because."))
    lead = replace(bare.lead, findings=tuple(findings))
    first, *others = printed(replace(bare, lead=lead, conclusion="Reject it."))
    assert "Gravest" in first
    assert "Reject it." in first
    assert re.findall(r"Note(\d+)x", " ".join([first, *others])) == list(map(str, range(30)))


def test_twenty_models_over_36_periods_keep_to_six_pages():
    random = np.random.default_rng(0)
    risk = random.normal(-0.5, 1.3, 720)
    names = [f"boosted_challenger_depth_{n:02}_with_bureau_features_v2" for n in range(20)]
    columns = {
        name: expit(risk + random.normal(0, 0.1 + n / 10, 720)) for n, name in enumerate(names)
    }
    columns["y_true"] = (random.random(720) < expit(risk)).astype(int)
    columns["date"] = [f"{2022 + n % 36 // 12}-{n % 12 + 1:02}-15" for n in range(720)]
    review = reviewing(
        columns, score=names, period="month", bands=10, require="gini>0.3", require_each="period"
    )
    pages = pages_of(rendered(Asker(), review, "pdf"))
    assert len(pages) <= 6
    assert "Conclusion" in pages[0]
    assert "Limit: > 0.3" in " ".join(pages)
    assert [name for name in names if name not in squeezed("".join(pages[1:]))] == []


def test_fewer_pages_leave_out_the_other_model_with_a_word_of_it(loans, content):
    full = pages_of(content)
    brief = pages_of(
        rendered(Asker(), having(loans, ReportSettings.pages.to(len(full) - 1)), "pdf")
    )
    assert len(brief) < len(full)
    assert "Metrics: old" in " ".join(full)
    assert "Metrics: old" not in " ".join(brief)
    assert "Metrics: new" in " ".join(brief)
    assert "Some detail is left out" in brief[-1]
    assert "Some detail is left out" not in full[-1]


def part_of(name, rows, is_foremost=False):
    """Its table takes a page for every 65 rows or so. With no rows it is only a plot."""
    cells = [[Cell(f"table{name} " + "wide " * 20)]] * rows
    panel = Panel(
        f"words{name}",
        plots=(Plot(Axis.share(f"plot{name}"), Axis.share("y"), ()),),
        grids=(Grid(("Heading",), cells),) if rows else (),
    )
    section = Section("Title", Analysis("key", "Title", None), panel)
    return Part(f"Part{name}", [section], is_foremost=is_foremost)


def kept_of(document, parts, most_pages):
    pages = printed(replace(document, parts=parts), most_pages)
    return set(re.findall(r"(?:words|table|plot)[A-E]", " ".join(pages))), pages


def test_a_plot_that_repeats_a_table_goes_first_from_the_last_part(bare):
    kept, pages = kept_of(bare, [part_of("A", 4), part_of("B", 4), part_of("C", 4)], 2)
    assert len(pages) == 2
    assert {"tableA", "tableB", "tableC", "plotA"} <= kept
    assert "plotC" not in kept
    assert "have lost" not in pages[-1]


def test_a_part_with_no_room_keeps_its_words_with_a_note_on_the_last_page(bare):
    kept, pages = kept_of(bare, [part_of("A", 24), part_of("B", 24), part_of("C", 2)], 2)
    assert kept == {"wordsA", "tableA", "wordsB", "wordsC", "tableC"}
    assert "have lost their tables and plots: PartB." in pages[-1]


def test_a_later_table_is_dearer_than_a_part_that_is_only_a_plot(bare):
    kept, _ = kept_of(bare, [part_of("A", 0), part_of("B", 29)], 2)
    assert kept == {"wordsA", "wordsB", "tableB"}


def test_a_foremost_part_keeps_its_plot_before_others_keep_their_tables(bare):
    kept, _ = kept_of(bare, [part_of("A", 20), part_of("B", 20, is_foremost=True)], 2)
    assert kept == {"wordsA", "wordsB", "tableB", "plotB"}


def test_a_page_that_the_words_need_anyway_is_filled(bare):
    kept, pages = kept_of(bare, [part_of("A", 5)], 1)
    assert (kept, len(pages)) == ({"wordsA", "tableA", "plotA"}, 2)


def test_the_preview_of_a_single_page_is_a_list_too():
    (page,) = page_pictures(Asker(), review_of(SAMPLES / "learning_curve.csv"), 100)
    assert page.startswith(b"\x89PNG")


def test_python_writes_it_without_qt(tmp_path):
    code = (
        "import sys, polars, modelacc_gui as m\n"
        "m.write_report(polars.DataFrame({'y_true': [1, 0, 0], 'y_pred': [1, 1, 0]}), 'r.PDF')\n"
        "assert 'PySide6' not in sys.modules"
    )
    subprocess.run([sys.executable, "-P", "-c", code], cwd=tmp_path, check=True)
    assert "no fingerprint" in pages_of((tmp_path / "r.PDF").read_bytes())[-1]
