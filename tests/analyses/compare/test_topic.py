import pytest
from panel_support import binary, chapters_of, in_folds, labels_alone, pages_of, regression

from modelacc_gui.analyses.compare.dominance import DOMINANCE
from modelacc_gui.analyses.compare.fold_panel import FOLDS
from modelacc_gui.analyses.compare.panels import ALL_PAIRS, LEADERBOARD, PAIR
from modelacc_gui.analyses.compare.topic import COMPARISONS


def with_models(count, **roles):
    names = [f"m{n}" for n in range(count)]
    return regression(in_folds().with_columns(**dict.fromkeys(names, "near")), names, roles)


@pytest.mark.parametrize(
    ("count", "fold", "usual"),
    [
        (1, "", {}),
        (1, "fold", {"folds": True}),
        (2, "", {"compare": True}),
        (3, "", {"compare": True, "pairs": True}),
        (5, "", {"compare": True, "pairs": True}),
        (6, "", {"compare": True, "pairs": False}),
    ],
)
def test_chapters_come_with_models_or_folds(count, fold, usual):
    assert {
        each.key: each.is_usual for each in COMPARISONS.chapters(with_models(count, fold=fold))
    } == usual


@pytest.mark.parametrize(
    ("count", "fold", "pages"),
    [
        (1, "", {}),
        (2, "", {"compare": (PAIR, LEADERBOARD)}),
        (3, "", {"compare": (PAIR, LEADERBOARD, ALL_PAIRS)}),
        (1, "fold", {"folds": (FOLDS,)}),
    ],
)
def test_pages_come_with_models_or_folds(count, fold, pages):
    assert pages_of(COMPARISONS, with_models(count, fold=fold)) == pages


def test_curves_are_compared_only_for_scores_of_two_classes():
    assert pages_of(COMPARISONS, binary())["dominance"] == (DOMINANCE,)
    assert list(pages_of(COMPARISONS, labels_alone())) == ["compare", "swaps"]


def test_curves_are_a_rare_chapter_for_two_models():
    assert not chapters_of(COMPARISONS, binary())["dominance"].is_usual
    assert COMPARISONS.chapters(binary(models=("fair",))) == []
