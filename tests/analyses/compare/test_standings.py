"""The order of models, and which of them are told apart."""

import pytest
from panel_support import binary, progress_of, regression
from statsmodels.stats.multitest import multipletests
from table_support import same

from modelacc_gui.analyses.compare.standings import (
    Standings,
    deciding_standings,
    second_opinion,
    standings,
)
from modelacc_gui.review.questions.asking import Asker
from modelacc_gui.review.state.review import Resampling
from modelacc_gui.tasks.scoring import rules_of


def three(**settings):
    return deciding_standings(Asker(), binary(models=("fair", "good", "poor"), **settings))


@pytest.mark.parametrize("metric", ["roc_auc", "brier"])
def test_the_best_comes_first_in_either_direction(metric):
    found = three(metric=metric)
    assert found.order == ("good", "fair", "poor")
    assert found.winner("fair", "good") == found.winner("good", "fair") == "good"


def test_a_pair_turned_round_has_the_opposite_gap():
    there, back = three().difference("fair", "good"), three().difference("good", "fair")
    assert there.value > 0
    assert (back.value, back.interval) == (-there.value, (-there.interval[1], -there.interval[0]))


def test_p_values_are_adjusted_by_holms_method():
    found = three()
    expected = multipletests([test.p.value for test in found.tests.values()], method="holm")[1]
    assert same([found.p_of(b, a) for a, b in found.tests], expected, abs=0)


@pytest.mark.parametrize(("p", "tied"), [(0.049, []), (0.05, ["a"]), (0.5, ["a"]), (None, ["a"])])
def test_a_winner_needs_p_below_five_percent(p, tied):
    assert Standings("mse", ("b", "a"), {("a", "b"): None}, {("a", "b"): p}).tied_with_best == tied


@pytest.mark.parametrize(("first", "second"), [("mse", "mae"), ("mae", "mse"), ("r2", "mse")])
def test_the_second_opinion_is_on_another_metric(first, second):
    assert second_opinion(Asker(), regression(metric=first)).metric == second


def test_progress_is_the_share_of_pairs_done():
    rules = rules_of(Asker(), binary(models=("fair", "good", "poor")))
    assert progress_of(standings(rules, "accuracy", Resampling())) == [0, 1 / 3, 2 / 3]
