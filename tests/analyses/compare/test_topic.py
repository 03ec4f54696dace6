import pytest
from panel_support import binary, chapters_of, in_folds, regression
from pytest import approx

from modelacc_gui.analyses.compare.dominance import DOMINANCE
from modelacc_gui.analyses.compare.fold_panel import FOLDS
from modelacc_gui.analyses.compare.panels import ALL_PAIRS, LEADERBOARD
from modelacc_gui.analyses.compare.topic import COMPARISONS


def with_models(count, **roles):
    names = [f"m{n}" for n in range(count)]
    return regression(in_folds().with_columns(**dict.fromkeys(names, "near")), names, roles)


@pytest.mark.parametrize(
    ("count", "fold", "bottom", "is_ready"),
    [(1, "", [], False), (2, "", [], True), (3, "", [ALL_PAIRS], True), (1, "fold", [FOLDS], True)],
)
def test_docks_come_with_models_or_folds(count, fold, bottom, is_ready):
    workspace = COMPARISONS.workspace(with_models(count, fold=fold))
    assert (workspace.bottom, workspace.is_ready, workspace.right) == (
        (LEADERBOARD, *bottom),
        is_ready,
        (),
    )
    assert workspace.is_tabbed


def test_each_model_gets_the_same_room_up_to_a_limit():
    two, three, four, many, more = (
        COMPARISONS.workspace(with_models(count)).bottom_share for count in (2, 3, 4, 20, 30)
    )
    assert 0.3 < two < three < four < many == more < 0.7
    assert three - two == approx(four - three)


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


def test_curves_are_compared_only_for_two_scored_classes():
    assert COMPARISONS.workspace(binary()).right == (DOMINANCE,)
    assert not chapters_of(COMPARISONS, binary())["dominance"].is_usual
    assert COMPARISONS.chapters(binary(models=("fair",))) == []
