import numpy as np
import pytest
from reviews import CASES, having, reviewing

from modelacc_gui.analyses.workspaces import ATTENTION
from modelacc_gui.records import replace
from modelacc_gui.report.document import as_reported, compose
from modelacc_gui.report.output import rendered
from modelacc_gui.report.results import report_result
from modelacc_gui.review.questions.asking import Asker
from modelacc_gui.review.saved.row_notes import note_on
from modelacc_gui.review.state.settings import Bookmark, ReportSettings, TableSettings, ViewSettings


def blind_in_the_south(**options):
    random = np.random.default_rng(0)
    truth = random.random(600) < 0.4
    region = random.choice(["north", "south"], 600)
    score = 1 / (1 + np.exp(2 - 4 * truth * (region == "north") - random.normal(size=600)))
    dates = random.choice(["2025-01-10", "2025-02-10"], 600)
    return reviewing(
        {"date": dates, "region": region, "y_true": truth.astype(int), "score": score}, **options
    )


def test_a_report_has_the_findings_of_the_window():
    review = blind_in_the_south()
    in_report = compose(Asker(), review, is_text=True).lead.findings
    assert in_report == ATTENTION.show(Asker(), review).findings
    assert "weak-segment" in [each.kind for each in in_report]


def test_the_json_lists_the_searches_that_it_skipped():
    unchecked = report_result(Asker(), blind_in_the_south()).as_json()["unchecked"]
    assert {"weak-segment", "drift", "suspect-labels"} <= set(unchecked)


def test_a_search_that_was_asked_for_is_not_unchecked():
    review = blind_in_the_south(find_weak=True, find_suspect=True, period="month")
    assert report_result(Asker(), review).as_json()["unchecked"] == []


def test_a_search_that_does_not_apply_is_not_unchecked():
    review = reviewing({"y_true": [1, 0, 0], "y_pred": [1, 1, 0]})
    assert report_result(Asker(), review).as_json()["unchecked"] == []


@pytest.mark.parametrize("workspace", ["rows", "residuals"])
def test_a_report_gives_no_other_cell_of_a_row_away(workspace):
    columns = CASES | {"ssn": [f"078-05-112{n}" for n in range(8)]}
    review = reviewing(
        columns, truth="amount", prediction="score_a", task="regression", id="case_id"
    )
    view = having(
        review,
        ViewSettings.workspace.to(workspace),
        ViewSettings.inspector.to(True),
        TableSettings.current.to(3),
    )
    review = replace(
        review,
        row_notes=(note_on(review.data, 3, "odd"),),
        bookmarks=(Bookmark("b", "", view.settings),),
    )
    text = rendered(Asker(), review, "text").decode()
    assert ("case_id k4" in text, "078-05" in text) == (True, False)


def titles_of(review):
    return [part.title for part in compose(Asker(), review).parts]


def test_a_problem_brings_its_evidence_first():
    first = compose(Asker(), blind_in_the_south()).parts[0]
    assert "weak where region = south" in first.context
    assert {row[0].text for row in first.sections[0].grids[0].rows} >= {"north", "south"}


@pytest.mark.parametrize("key", ["problems", "segments"])
def test_evidence_that_was_unticked_stays_out(key):
    review = having(blind_in_the_south(), ReportSettings.chapters.to({key: False}))
    assert "Segments" not in titles_of(review)


def test_evidence_that_is_there_already_is_not_repeated():
    assert titles_of(blind_in_the_south(segment="region")).count("Segments") == 1


def test_the_model_that_the_report_is_about_comes_first():
    review = having(reviewing(CASES), ViewSettings.model.to("score_b"))
    calibration = next(
        each for each in compose(Asker(), review).parts if each.title == "Calibration"
    )
    assert [section.model for section in calibration.sections] == ["score_b", "score_a"]


@pytest.mark.parametrize(
    ("models", "reference", "subject"),
    [(2, "built", "m0"), (3, "built", "m2"), (2, None, "m1")],
)
def test_a_validation_of_two_models_is_about_the_champion(models, reference, subject):
    random = np.random.default_rng(0)
    truth = (random.random(300) < 0.4).astype(int)
    scores = {f"m{n}": truth * (0.3 + n) + random.normal(size=300) for n in range(models)}
    columns = scores | {"y_true": truth, "part": random.choice(["built", "test"], 300)}
    review = reviewing(columns, score=list(scores), split="part", reference_part=reference)
    assert as_reported(Asker(), review).model == subject


def test_limits_with_what_was_ticked_by_hand_are_the_last_to_be_shortened():
    review = blind_in_the_south(require="roc_auc>0.7", require_each="period")
    review = having(review, ReportSettings.chapters.to({"segments": True}))
    review = replace(review, bookmarks=(Bookmark("b", "", review.settings),))
    foremost = [part.title for part in compose(Asker(), review).parts if part.is_foremost]
    assert sorted(foremost) == ["Bookmark: b", "Limits by period", "Segments"]
