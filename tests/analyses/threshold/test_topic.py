from panel_support import binary, multiclass

from modelacc_gui.analyses.threshold.topic import THRESHOLDS


def test_two_classes_have_chapters_on_the_threshold():
    found = [
        (each.key, each.is_usual, each.for_each_model, each.in_text)
        for each in THRESHOLDS.chapters(binary())
    ]
    assert found == [
        ("curves", True, False, False),
        ("threshold", True, True, True),
        ("scores", False, True, True),
    ]


def test_many_classes_have_none():
    assert THRESHOLDS.chapters(multiclass()) == []
