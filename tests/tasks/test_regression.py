import numpy as np
import pytest
from pytest import approx
from scored_rows import group_means, t_interval
from sklearn import metrics as sk
from task_tables import ROWS, TABLES, labelled

from modelacc_gui import evaluate
from modelacc_gui.review.questions.asking import Asker
from modelacc_gui.tasks.scoring import TASKS

TASK = TASKS["regression"]
TABLE = TABLES["regression"]()
ERRORS = TABLE["good"] - TABLE["truth"]
SMALL = labelled("regression", [10, 3, 8, 5], [7.5, 4, 8, 11])


@pytest.mark.parametrize("seed", range(8))
def test_regression_agrees_with_scikit_learn(seed):
    random = np.random.default_rng(seed)
    truth = random.normal(10.0**seed, 3, 50 + seed)
    predicted, counts = truth + random.normal(1, 2, len(truth)), random.integers(1, 4, len(truth))
    model = evaluate(truth, predictions=predicted, counts=counts)["models"][0]
    pair = np.repeat(truth, counts), np.repeat(predicted, counts)
    expected = {
        "mse": sk.mean_squared_error(*pair),
        "rmse": sk.root_mean_squared_error(*pair),
        "mae": sk.mean_absolute_error(*pair),
        "r2": sk.r2_score(*pair),
        "median_absolute_error": sk.median_absolute_error(*pair),
        "mean_error": (pair[1] - pair[0]).mean(),
    }
    assert {key: model[key] for key in expected} == approx(expected)


def test_a_constant_truth_has_no_r2():
    result = evaluate([0.1] * 3, predictions=[0.2, 0.1, 0.0], task="regression")
    assert result["models"][0]["undefined"] == {"r2": "the truth is constant"}


def test_infinite_values_are_left_out():
    result = evaluate([0.1, 2, 3, 4], predictions=[0.2, 0.1, np.inf, 0.0], task="regression")
    assert result["rows"] == {"read": 4, "used": 3, "dropped": 1}


@pytest.mark.parametrize(
    ("key", "values"), [("mean_error", ERRORS), ("mae", abs(ERRORS)), ("mse", ERRORS**2)]
)
def test_a_mean_has_students_interval(key, values):
    assert TABLE.scores()[key].interval == approx(t_interval(values))


@pytest.mark.parametrize(
    ("roles", "rounds", "method"),
    [({}, 9, "bootstrap"), ({"weight": "heft"}, 0, ""), ({"weight": "heft"}, 9, "bootstrap")],
)
def test_the_closed_form_gives_way_to_weights_or_a_bootstrap(roles, rounds, method):
    assert TABLE.with_roles(**roles).scores(bootstrap=rounds)["mae"].method == method


def test_groups_keep_their_closed_form_beside_a_bootstrap():
    found = TABLE.with_roles(group="site").scores(bootstrap=9)["mean_error"]
    assert found.interval == approx(t_interval(group_means(ERRORS, TABLE["site"])))


@pytest.mark.parametrize(("outlier", "keys"), [(0, set()), (40, {"mse", "rmse", "r2"})])
def test_a_heavy_tail_puts_a_caveat_on_squared_errors(outlier, keys):
    table = TABLE.with_columns(good=TABLE["good"] + outlier * (np.arange(ROWS) == 5))
    assert {key for key, figure in table.scores().items() if figure.caveat} == keys


def test_a_heavy_tail_of_the_truth_is_none_of_the_errors():
    shift = 4000 * (np.arange(ROWS) == 5)
    table = TABLE.with_columns(good=TABLE["good"] + shift, truth=TABLE["truth"] + shift)
    assert table.scores()["mse"].caveat == ""


def test_the_baseline_predicts_the_mean():
    assert TASK.baseline(Asker(), SMALL.rule())["mse"].value == approx(np.var([10, 3, 8, 5]))


def test_errors_are_absolute():
    assert TASK.errors(Asker(), SMALL.rule()).tolist() == [2.5, 1, 0, 6]


def test_the_largest_fifth_of_errors_are_failures():
    found = TASK.failures(Asker(), TABLE.rule())
    assert np.flatnonzero(found.failed).tolist() == sorted(np.argsort(abs(ERRORS))[-48:])


def test_the_fifth_that_fails_is_by_weight():
    table = SMALL.with_columns(w=np.array([1, 17, 1, 1])).with_roles(weight="w")
    assert TASK.failures(Asker(), table.rule()).failed.tolist() == [True, False, False, True]


def test_every_row_is_searched_by_its_error():
    found = TASK.failures(Asker(), SMALL.rule())
    assert (found.shown.tolist(), found.searches["mae"].tolist()) == ([2.5, 1, 0, 6], [True] * 4)


def test_a_residual_is_the_truth_less_the_prediction():
    columns = TASK.outcome_columns(Asker(), SMALL.rule())
    found = [
        (each.name, each.is_number, each.values(np.array([3, 0])).to_list()) for each in columns
    ]
    assert found == [("Residual", True, [-6, 2.5]), ("Abs. residual", True, [6, 2.5])]


def test_the_headline_sets_the_mean_miss_against_no_model():
    assert (
        SMALL.asked(TASK.headline)
        == "good misses 'truth' by 2.375 on average, against 2.500 with no model."
    )


@pytest.mark.filterwarnings("ignore:overflow")
def test_the_headline_owns_up_to_errors_too_large_to_average():
    table = labelled("regression", [1.0, 2], [1.7e308, 1.7e308])
    assert table.asked(TASK.headline) == "The errors of good are too large to average."
