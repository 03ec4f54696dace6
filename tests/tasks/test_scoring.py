import numpy as np
import pytest
from pytest import approx
from scored_rows import t_interval
from sklearn import metrics as sk
from task_tables import ROWS, TABLES, as_read, labelled

from modelacc_gui.data.roles import ModelColumns
from modelacc_gui.metrics.uncertainty.estimate import Estimate, undefined
from modelacc_gui.records import replace
from modelacc_gui.review.questions.asking import Asker
from modelacc_gui.review.state.records import ScoreReading
from modelacc_gui.review.state.review import Resampling
from modelacc_gui.review.state.settings import CalibrationSettings, ViewSettings
from modelacc_gui.tasks import scoring
from modelacc_gui.tasks.scoring import (
    baseline_of,
    cautions,
    checked_figure,
    deciding_metric,
    directed_metric,
    influence_of,
    is_one_class,
    main_metric,
    model_scores,
    plain_scores,
    row_draws,
    rules_of,
)

TWO = TABLES["binary"]()
MANY = TABLES["multiclass"]()
NUMBERS = TABLES["regression"]()
ERRORS = NUMBERS["good"] - NUMBERS["truth"]


def told(review):
    return [each.cause for each in cautions(Asker(), review)]


@pytest.mark.parametrize(
    ("task", "workspace", "by_class", "expected"),
    [
        ("binary", "compare", False, True),
        ("multiclass", "threshold", False, True),
        ("multiclass", "classes", True, False),
        ("multiclass", "time", True, False),
        ("multiclass", "calibration", False, False),
        ("multiclass", "calibration", True, True),
        ("multiclass", "bias-variance", True, False),
        ("multilabel", "calibration", False, True),
        ("multilabel", "labels", False, False),
        ("multilabel", "worst", False, False),
        ("regression", "threshold", True, False),
    ],
)
def test_which_views_set_one_class_against_the_rest(task, workspace, by_class, expected):
    view = ViewSettings.workspace.to(as_read(workspace)) | CalibrationSettings.by_class.to(by_class)
    assert is_one_class(TABLES[task]().review().changed(view)) == expected


def test_one_class_of_many_is_scored_as_a_binary_task():
    found = model_scores(Asker(), MANY.review(), "good", one_class=True)
    assert found["roc_auc"].value == approx(
        sk.roc_auc_score(MANY["truth"] == "ant", MANY["good_ant"])
    )


@pytest.mark.parametrize(("given", "expected"), [({}, None), ({"one_class": True}, "ant")])
def test_rules_are_of_every_model_in_order(given, expected):
    rules = rules_of(Asker(), MANY.review(), **given)
    assert [(each.judged.name, each.judged.positive) for each in rules] == [
        ("poor", expected),
        ("good", expected),
    ]


def test_the_baseline_is_of_all_classes_unless_one_is_asked_for():
    share = np.mean(MANY["truth"] == "ant")
    commonest = np.mean(MANY["truth"] == "cat")
    assert baseline_of(Asker(), MANY.review())["accuracy"].value == approx(commonest)
    assert baseline_of(Asker(), MANY.review(), one_class=True)["accuracy"].value == approx(
        1 - share
    )


@pytest.mark.parametrize(
    ("chosen", "main", "directed"),
    [
        (None, "mse", "mse"),
        ("r2", "r2", "r2"),
        ("f1", "mse", "mse"),
        ("mean_error", "mean_error", "mse"),
    ],
)
def test_a_chosen_metric_counts_where_it_applies(chosen, main, directed):
    data = NUMBERS.review().data
    assert (main_metric(data, chosen), directed_metric(data, chosen)) == (main, directed)


def test_the_review_chooses_the_deciding_metric():
    assert deciding_metric(NUMBERS.review(metric="mae")) == "mae"


def resampled_mae(rounds, seed):
    picks = np.random.default_rng(seed).integers(0, ROWS, (rounds, ROWS))
    return np.abs(ERRORS)[picks].mean(axis=1)


def test_each_model_has_the_draws_of_the_seed():
    found = row_draws(Asker(), rules_of(Asker(), NUMBERS.review()), Resampling(9, seed=4))
    assert found["good"]["mae"] == approx(resampled_mae(9, 4))


def test_a_model_is_scored_with_its_own_draws():
    expected = np.quantile(resampled_mae(9, 4), [0.025, 0.975])
    assert NUMBERS.scores(bootstrap=9, seed=4)["mae"].interval == approx(expected)


@pytest.mark.parametrize(("ask", "rounds"), [(Asker(), 0), (Asker().values_only(), 9)])
def test_there_are_no_draws_unless_they_are_both_wanted_and_ready(ask, rounds):
    assert row_draws(ask, [NUMBERS.rule()], Resampling(rounds)) == {}


@pytest.mark.parametrize(
    ("roles", "metric", "has_one"),
    [({}, "brier", True), ({"weight": "heft"}, "brier", False), ({"weight": "heft"}, "cost", True)],
)
def test_weights_leave_an_influence_only_to_what_is_never_resampled(roles, metric, has_one):
    found = Asker()(influence_of(TWO.with_roles(**roles).rule(), metric))
    assert (found is not None) == has_one


def test_plain_scores_wait_for_no_interval():
    assert Asker()(plain_scores(NUMBERS.rule()))["mae"] == Estimate(approx(np.abs(ERRORS).mean()))


def figure_under_test(table, metric, rounds=0):
    return Asker()(scoring.tested_figure(table.rule(), metric, Resampling(rounds, seed=4)))


@pytest.mark.parametrize(
    ("table", "metric", "method"),
    [
        (TWO, "recall", "Wilson"),
        (TWO, "brier", "t"),
        (NUMBERS, "median_absolute_error", "bootstrap"),
    ],
)
def test_a_figure_under_test_gets_the_cheapest_interval(table, metric, method):
    found = figure_under_test(table, metric)
    assert (found.method, found.interval is None) == (method, False)


def test_a_figure_under_test_uses_a_bootstrap_that_was_asked_for():
    expected = np.quantile(resampled_mae(9, 4), [0.025, 0.975])
    assert figure_under_test(NUMBERS, "mae", 9).interval == approx(expected)


def test_a_figure_that_the_model_lacks_cannot_be_tested():
    assert figure_under_test(NUMBERS, "recall", 9) == undefined(
        "the model does not give this figure"
    )


def test_a_check_uses_the_closed_form():
    assert Asker()(checked_figure(NUMBERS.rule(), "mean_error")).interval == approx(
        t_interval(ERRORS)
    )


@pytest.mark.parametrize(("most", "rounds"), [(ROWS + 1, 200), (ROWS, 200), (ROWS - 1, 0)])
def test_a_check_resamples_weighted_rows_only_while_they_are_few(monkeypatch, most, rounds):
    monkeypatch.setattr(scoring, "_MOST_ROWS_RESAMPLED_FOR_A_CHECK", most)
    weighted = NUMBERS.with_roles(weight="heft")
    assert (
        Asker()(checked_figure(weighted.rule(), "mae")) == weighted.scores(bootstrap=rounds)["mae"]
    )


def test_sound_data_has_no_caution():
    assert told(NUMBERS.review()) == []


@pytest.mark.parametrize(
    ("parts", "count"), [(["test"], 0), (["train"], 1), (["train", "test"], 1)]
)
def test_judging_on_training_rows_is_cautioned(parts, count):
    table = NUMBERS.with_columns(part=np.where(NUMBERS["times"] > 1, "test", "train"))
    found = told(table.with_roles(split="part").review(judge_on=parts))
    assert found.count("Training rows are among those judged, which flatters any model.") == count


@pytest.mark.parametrize(
    ("groups", "start"),
    [
        (1, "There is only 1 group"),
        (2, "There are only 2 groups"),
        (19, "There are only 19 groups"),
        (20, None),
        (21, None),
    ],
)
def test_few_groups_are_cautioned(groups, start):
    review = NUMBERS.with_columns(site=NUMBERS["site"] % groups).with_roles(group="site").review()
    expected = [f"{start} in 'site'. Below about 20, intervals and tests are rough."]
    assert told(review) == (expected if start else [])


def test_the_notices_of_a_review_come_first_among_its_cautions():
    review = labelled("regression", [2, 2], [1, 4]).review()
    assert told(replace(review, notices=("Moved.",))) == [
        "Moved.",
        "R² has no value, because the truth is constant.",
    ]


def with_margins():
    """The first model has probabilities, and the second a margin for each of two classes."""
    table = TWO.with_columns(for_dog=5 * TWO["good"] + 3, for_ant=2 + 4 * TWO["heft"])
    margins = ModelColumns("good", class_scores=(("dog", "for_dog"), ("ant", "for_ant")))
    return table.with_roles(models=(table.roles.models[0], margins)).review()


def offers(review):
    return [each for each in cautions(Asker(), review) if "against each other" in each.cause]


def test_class_scores_that_are_read_together_need_no_offer():
    assert offers(with_margins()) == []


def test_class_scores_that_are_read_alone_are_offered_their_reading():
    review = with_margins()
    alone = review.changed(review.with_reading("good", ScoreReading(scale="plain")))
    (offer,) = offers(alone)
    assert alone.changed(offer.remedy.action).reading_of("good") == review.reading_of("good")
