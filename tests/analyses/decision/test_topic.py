import pytest
from panel_support import binary, chapters_of, labels_alone, loans, pages_of

from modelacc_gui.analyses.decision.money_panel import MONEY
from modelacc_gui.analyses.decision.panels import BENEFIT, GAINS
from modelacc_gui.analyses.decision.score_bands import SCORE_BANDS
from modelacc_gui.analyses.decision.topic import DECISIONS
from modelacc_gui.analyses.decision.zones import ZONES
from modelacc_gui.analyses.fairness.topic import FAIRNESS
from modelacc_gui.analyses.threshold.panels import THRESHOLD
from modelacc_gui.review.questions.asking import Asker


def test_bare_labels_have_only_money():
    review = labels_alone(loans().select("y", "fair", "good"))
    assert list(pages_of(DECISIONS, review)) == ["decision"]
    assert list(chapters_of(DECISIONS, review)) == ["money"]


@pytest.mark.parametrize(
    ("settings", "usual"),
    [
        ({}, []),
        ({"cost_fn": 5.0}, ["money"]),
        ({"review_from": {"fair": 0.2}}, ["zones"]),
        ({"score_bands": 5}, ["bands"]),
    ],
)
def test_a_chapter_is_usual_once_its_setting_is_made(settings, usual):
    assert [each.key for each in DECISIONS.chapters(binary(**settings)) if each.is_usual] == usual


def test_chapters_of_one_model_come_for_each():
    assert [each.key for each in DECISIONS.chapters(binary()) if each.for_each_model] == [
        "zones",
        "bands",
    ]


def test_every_key_is_in_the_json_unasked():
    found = DECISIONS.model_json(Asker(), binary(), "fair")
    assert list(found) == ["money", "bands", "expected", "total_p", "points", "zones"]
    assert [found[key] for key in ("money", "bands", "points", "zones")] == [None, [], None, []]


def test_scores_bring_the_pages_that_need_them():
    assert list(pages_of(DECISIONS, binary()).values()) == [
        (each, THRESHOLD) for each in (MONEY, ZONES, SCORE_BANDS, GAINS, BENEFIT, FAIRNESS)
    ]
