"""The table by period or segment, with its limits."""

import pytest
from loan_books import JUDGED, validating
from panel_support import (
    arrays,
    chapters_of,
    column_of,
    drawn,
    in_month,
    labelled,
    pages_of,
    shown,
)
from pytest import approx
from sklearn import metrics as sk
from table_support import mentions

from modelacc_gui.analyses.overview.limits import LIMITS, PERIOD_LIMITS, SEGMENT_LIMITS
from modelacc_gui.analyses.periods.timeline import TIMELINE
from modelacc_gui.report.sheet_cells import sheet_of
from modelacc_gui.views.marks import Rule

GINIS = [2 * sk.roc_auc_score(*arrays(in_month(JUDGED, n), "bad", "pd")) - 1 for n in (1, 2, 3)]


def limited(*rules, analysis=PERIOD_LIMITS, **options):
    return shown(analysis, validating(require=rules, period="month", **options))


def test_a_miss_is_told_in_words_beside_its_figure():
    panel = limited("recall>0", "gini>=0.4", "psi<0.5")
    assert column_of(panel.grids[0], "Gini ≥ 0.4") == approx(GINIS)
    assert column_of(panel.grids[0], "Missed") == ["", "", "Gini; PSI"]
    assert panel.answer == "'pd' misses Gini ≥ 0.4 in 2025-03; and PSI < 0.5 in 2025-03."


def test_a_missed_figure_stays_a_number_in_the_workbook():
    sheet = sheet_of("Limits", limited("gini>=0.4").grids[0])
    assert sheet.rows[2][2].value == approx(GINIS[2])


def test_the_plot_is_of_the_first_limit_that_is_missed():
    (plot,) = limited("recall>0", "gini>=0.4").plots
    assert [rule.at for rule in drawn(plot, Rule)] == [0.4]
    assert list(labelled(plot, "Missed").y) == approx(GINIS[2:])


def test_the_timeline_draws_the_limits_of_its_own_metric():
    (plot,) = limited("recall>0.1", "roc_auc>0.7", analysis=TIMELINE).plots
    assert [rule.at for rule in drawn(plot, Rule)] == [0.7]


@pytest.mark.parametrize("each", [None, "period"])
def test_a_miss_that_fails_nothing_is_said_to(each):
    footnote = limited("gini>=0.4", require_each=each).footnote
    assert ("Only the overall figure" in footnote) == (each is None)


def test_segments_within_their_limits_say_so():
    panel = limited("gini>=0.3", analysis=SEGMENT_LIMITS, segment=["channel"])
    assert mentions(panel.answer, "within its limits in every segment")
    assert column_of(panel.grids[0], "channel") == ["web", "shop"]
    assert "Missed" not in panel.grids[0].columns


def test_a_page_needs_dates_or_required_segments():
    assert pages_of(LIMITS, validating(time="", segment=["channel"])) == {}
    review = validating(segment=["channel"], require=["gini>0"])
    assert list(pages_of(LIMITS, review)) == ["period_limits", "segment_limits"]


@pytest.mark.parametrize(("split", "is_usual"), [("sample", True), ("", False)])
def test_a_development_sample_puts_the_table_in_the_report(split, is_usual):
    assert chapters_of(LIMITS, validating(split=split))["period_limits"].is_usual == is_usual
