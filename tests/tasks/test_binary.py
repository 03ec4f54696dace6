import math

import numpy as np
import pytest
from pytest import approx
from scipy import special, stats
from scored_rows import pairwise_wins, t_interval
from task_tables import ROWS, TABLES, as_read, labelled, scored

from modelacc_gui.data.roles import ModelColumns
from modelacc_gui.records import replace
from modelacc_gui.review.questions.asking import Asker
from modelacc_gui.tasks.binary import BINARY, outcome_names

TABLE = TABLES["binary"]()
IS_DOG = TABLE["truth"] == "dog"
SMALL = scored("daadada", [0.9, 0.5, 0.1, 0.3, 0.2, 0.6, 0.45])
"""At 0.5 its rows are a hit, a false alarm, two passes about a miss, a hit and a pass."""
LABELLED = labelled("binary", "abbab", "abaab", positive="a")


def cautions_of(table, **options):
    return list(map(str, table.asked(BINARY.cautions, **options)))


def test_the_rule_has_the_reviews_threshold_with_its_stakes():
    rule = TABLE.rule(threshold=0.3, beta=2, cost_fn=7)
    assert (rule.threshold, rule.beta, rule.stakes.cost_fn, rule.judged.positive) == (
        0.3,
        2,
        7,
        "dog",
    )


@pytest.mark.parametrize(("table", "metric"), [(SMALL, "roc_auc"), (LABELLED, "accuracy")])
def test_scores_are_compared_by_rank_but_labels_by_accuracy(table, metric):
    assert BINARY.deciding_metrics(table.review().data)[0] == metric


def test_the_cost_has_the_interval_of_the_rows_costs():
    costs = np.where(IS_DOG, 7, 2) * ((TABLE["good"] >= 0.5) != IS_DOG)
    found = TABLE.scores(cost_fp=2, cost_fn=7)["cost"]
    assert (found.value, *found.interval) == approx((costs.sum(), *t_interval(ROWS * costs)))


def test_the_interval_of_the_cost_stops_at_zero():
    assert SMALL.scores()["cost"].interval == approx((0, t_interval([7, 7, 0, 0, 0, 0, 0])[1]))


def test_a_cost_that_never_varies_has_no_interval():
    assert scored("da", [0.9, 0.1]).scores()["cost"].interval is None


@pytest.mark.parametrize(("cost_fn", "cost"), [(1, 3), (5, 8)])
def test_the_baseline_costs_the_less_of_flagging_all_or_none(cost_fn, cost):
    assert BINARY.baseline(Asker(), SMALL.rule(cost_fp=2, cost_fn=cost_fn))["cost"].value == cost


def test_the_baseline_predicts_the_commoner_class():
    found = BINARY.baseline(Asker(), SMALL.rule())
    assert (found["accuracy"].value, found["recall"].value) == approx((4 / 7, 0))


@pytest.mark.parametrize("key", ["cost", "gini", "brier", "recall"])
def test_each_kind_of_figure_has_an_influence(key):
    assert BINARY.influence(Asker(), SMALL.rule(), as_read(key)).shape == (7,)


@pytest.mark.parametrize(
    ("table", "keys"),
    [
        (LABELLED, set()),
        (SMALL.with_columns(score=9 * SMALL["score"]), {"roc_auc", "roc_band"}),
        (SMALL, {"roc_auc", "roc_band", "brier"}),
    ],
)
def test_a_round_scores_whatever_the_outputs_allow(table, keys):
    found = BINARY.scorer(Asker(), table.rule())(np.ones(len(table.frame)))
    assert found.keys() & {"roc_auc", "roc_band", "brier"} == keys


def test_moving_the_threshold_needs_no_new_bootstrap():
    rule = SMALL.rule()
    assert BINARY.resampled(replace(rule, threshold=0.2)) == BINARY.resampled(rule)


def test_a_score_at_the_threshold_is_flagged():
    assert np.flatnonzero(BINARY.answers(Asker(), SMALL.rule())).tolist() == [0, 1, 5]


def test_errors_are_both_kinds_of_mistake():
    assert np.flatnonzero(BINARY.errors(Asker(), SMALL.rule())).tolist() == [1, 3]


def test_failures_are_searched_within_each_class():
    found = BINARY.failures(Asker(), SMALL.rule())
    rows = {"failed": found.failed, "shown": found.shown, **found.searches}
    assert {key: np.flatnonzero(each).tolist() for key, each in rows.items()} == {
        "failed": [1, 3],
        "shown": [0, 2, 4, 5, 6],
        "recall": [0, 3, 5],
        "specificity": [1, 2, 4, 6],
    }


def test_outcomes_are_named_in_the_users_classes():
    columns = BINARY.outcome_columns(Asker(), SMALL.rule())
    assert {each.name: each.values(np.array([3, 0, 1, 2])).to_list() for each in columns} == {
        "Predicted": ["ant", "dog", "dog", "ant"],
        "Outcome": ["dog, missed", "dog, flagged", "ant, flagged", "ant, not flagged"],
    }


def test_two_of_the_outcomes_are_mistakes():
    assert BINARY.outcome_columns(Asker(), SMALL.rule())[1].mistakes == (
        "ant, flagged",
        "dog, missed",
    )


def test_long_class_names_are_shortened_in_outcomes():
    truth = ["x" * 40, "y" * 40]
    names = outcome_names(labelled("binary", truth, truth, positive=truth[0]).rule().judged)
    assert [len(names[key].removesuffix(", flagged")) for key in ("tp", "fp")] == [24, 24]


@pytest.mark.parametrize("table", [SMALL, LABELLED, scored("daad", [0.1, 0.4, 0.5, 0.9])])
def test_a_model_no_worse_than_chance_has_no_caution(table):
    assert cautions_of(table) == []


def test_one_class_is_cautioned():
    assert cautions_of(SMALL, where="truth=dog") == [
        "Many figures are undefined, because no row is truly negative."
    ]


def test_an_auc_below_chance_is_cautioned():
    (caution,) = cautions_of(SMALL.with_columns(score=1 - SMALL["score"]))
    assert caution.startswith("'good' has AUC 0.167, below chance.")


@pytest.mark.parametrize(
    ("rows", "lowest", "count"),
    [(31, 0.5, 1), (50, 0.6, 1), (30, 0.5, 0), (20, 0.5, 0), (31, 0.49, 0)],
)
def test_many_scores_that_are_never_low_may_be_confidences(rows, lowest, count):
    table = scored("a" * (rows - 9) + "d" * 9, np.linspace(lowest, 0.9, rows))
    assert sum("is never below 0.5" in each for each in cautions_of(table)) == count


def test_logits_that_are_never_low_are_not_taken_for_confidences():
    assert cautions_of(scored("a" * 30 + "d" * 9, np.linspace(0.1, 4, 39)), logits=True) == []


def test_certain_misses_are_counted_in_a_caution():
    (caution,) = cautions_of(scored("ddddaaaa", [0, 1, 1, 1, 1, 0, 0.2, 0.1]))
    assert caution.startswith("'good' gives the true class probability 0 in 2 rows.")


def test_a_goal_out_of_reach_is_cautioned():
    (caution,) = cautions_of(SMALL, goal="flagged<=0")
    assert caution.startswith("'good': No threshold reaches flagged<=0.")


def test_the_files_own_labels_are_among_the_cautions():
    table = SMALL.with_columns(said=np.where(SMALL["score"] >= 0.3, "dog", "ant"))
    (caution,) = cautions_of(table.with_roles(models=(ModelColumns("good", "said", "score"),)))
    assert "They imply a threshold of 0.3." in caution


def test_the_json_has_the_table_at_the_goals_threshold():
    found = SMALL.asked(BINARY.model_json, goal="recall>=0.9")
    expected = {
        "tp": 3,
        "fp": 2,
        "fn": 0,
        "tn": 2,
        "threshold": 0.3,
        "goal": "recall>=0.9",
        "goal_met": True,
        "reversed": False,
    }
    assert {key: found[key] for key in expected} == expected


def test_the_json_has_no_goal_unless_one_is_set():
    assert SMALL.asked(BINARY.model_json)["goal"] is None


def test_the_json_has_delongs_own_interval():
    wins = pairwise_wins(IS_DOG, TABLE["good"])
    error = math.hypot(stats.sem(wins.mean(axis=0)), stats.sem(wins.mean(axis=1)))
    expected = stats.norm.interval(0.95, wins.mean(), error)
    assert TABLE.asked(BINARY.model_json)["delong_interval"] == approx(expected)


@pytest.mark.parametrize("table", [LABELLED, TABLE.with_roles(weight="heft")])
def test_delongs_interval_needs_scores_of_counted_rows(table):
    assert table.asked(BINARY.model_json)["delong_interval"] is None


def test_labels_have_no_threshold_in_the_json():
    assert "gives labels, not scores" in LABELLED.asked(BINARY.model_json)["undefined"]["threshold"]


@pytest.mark.parametrize(
    ("table", "options", "sentence"),
    [
        (SMALL, {}, "finds 67% of the 'dog' rows by flagging 43% of all rows."),
        (
            SMALL,
            {"threshold": 0.95},
            "flags no row at this threshold, and so finds none of the 'dog' rows.",
        ),
        (SMALL, {"where": "truth=ant"}, "flags 25% of all rows, and no row is truly dog."),
        (
            scored("dad", [0.9, 0.2, 0.1], w=[2, 5, 3]).with_roles(weight="w"),
            {},
            "finds 40% of the 'dog' rows by flagging 20% of the weight.",
        ),
    ],
)
def test_the_headline(table, options, sentence):
    assert table.asked(BINARY.headline, **options) == f"good {sentence}"


def test_a_probability_is_as_sure_as_its_logit_is_far_from_the_threshold():
    expected = np.abs(special.logit(SMALL["score"]) - special.logit(0.3))
    assert BINARY.sureness(Asker(), SMALL.rule(threshold=0.3)) == approx(expected)


def test_a_margin_is_as_sure_as_it_is_far_from_the_threshold():
    assert BINARY.sureness(Asker(), scored("dad", [7.0, -4, 1]).rule(threshold=3)).tolist() == [
        4,
        7,
        2,
    ]


def test_labels_are_not_sure_or_unsure():
    assert BINARY.sureness(Asker(), LABELLED.rule()) is None


def test_one_class_has_no_excuse():
    assert BINARY.excuse(Asker(), SMALL.rule(where="truth=dog"), np.ones(3, bool)) == ""


def test_estimates_follow_from_the_expected_table():
    found = BINARY.estimates(np.array([53.0, 7, 11, 19]), auc=0.85, beta=3)
    assert (found["fbeta"], found["roc_auc"], found["gini"]) == approx((190 / 296, 0.85, 0.7))
