"""Which way is better, where no column's name says."""

import numpy as np
import polars as pl
import pytest

from modelacc_gui import InputError, learning_curve, rank, simplest
from modelacc_gui.data.guess.direction import top_out_at, trend_of_trials

ACCURACIES = np.array([[1, 0.95], [0.62, 0.7], [0.91, 0.93], [0.88, 0.8], [0.9, 1]])


def by_dataset(scores, names=("alpha net", "beta net")):
    return {"dataset": list("abcde")} | dict(zip(names, scores.T.tolist(), strict=True))


@pytest.mark.parametrize(
    ("scores", "expected"),
    [
        (ACCURACIES, True),
        (ACCURACIES[[0, 1, 4]], False),
        (np.vstack([ACCURACIES[:4], ACCURACIES[1:2]]), False),
        (ACCURACIES - 0.01, False),
        (np.where(ACCURACIES == 0.95, 1.01, ACCURACIES), False),
        (np.where(ACCURACIES == 1, 1, ACCURACIES - 0.42), False),
        (ACCURACIES / ACCURACIES.max(axis=1, keepdims=True), False),
        (np.where(ACCURACIES < 0.75, 0.05, ACCURACIES), False),
    ],
    ids=["accuracy", "few", "once", "short", "over", "capped errors", "of the worst", "chances"],
)
def test_which_scores_crowd_under_one(scores, expected):
    assert top_out_at(1, scores) is expected


def test_losses_of_any_size_seldom_pass_for_accuracies():
    random = np.random.default_rng(0)
    mistaken = 0
    for _ in range(4000):
        size = 10 ** random.uniform(-2, 3)
        losses = size * random.lognormal(0, random.uniform(0.02, 1), (random.integers(4, 30), 3))
        mistaken += top_out_at(1, losses.round(2)) or top_out_at(100, losses.round())
    assert mistaken <= 4


@pytest.mark.parametrize("ceiling", [1, 100])
def test_scores_under_a_ceiling_are_better_higher(ceiling):
    found = rank(by_dataset(ceiling * ACCURACIES))
    assert found["higher_is_better"] is True
    assert f"they reach {ceiling} and never pass it." in found["warnings"][0]


def test_means_with_deviations_crowd_too():
    cells = np.char.add((100 * ACCURACIES).round().astype(str), "(0.5)")
    assert rank(by_dataset(cells))["higher_is_better"] is True


def test_a_searchs_objective_under_a_ceiling_is_better_higher():
    trials = {"number": range(10), "value": ACCURACIES.ravel(), "params_depth": range(1, 11)}
    assert simplest(trials)["best"]["mean"] == 1


def test_a_stated_direction_stands():
    assert rank(by_dataset(ACCURACIES), higher_is_better=False)["higher_is_better"] is False


def test_a_column_that_is_named_as_an_error_keeps_the_question():
    with pytest.raises(InputError, match="higher or lower"):
        rank(by_dataset(ACCURACIES, ("alpha net", "beta error")))


@pytest.mark.parametrize(
    ("name", "scores", "expected"),
    [
        ("all_rmse", 7 * ACCURACIES, False),
        ("AUCROC_tabular", ACCURACIES - 0.1, True),
        ("accuracy_percent", 90 * ACCURACIES, True),
        ("accuracy", 30 * ACCURACIES, None),
        ("forecast_accuracy", 90 * ACCURACIES, None),
        ("rmse_reduction", 7 * ACCURACIES, None),
        ("all_rmse", ACCURACIES, None),
        ("loss_functions", ACCURACIES / 2, None),
        ("results", ACCURACIES / 2, None),
        ("f1_degradation", ACCURACIES / 20, None),
    ],
)
def test_a_files_name_gives_the_direction_unless_the_scores_disagree(
    tmp_path, name, scores, expected
):
    path = tmp_path / f"{name}.csv"
    pl.DataFrame(by_dataset(scores)).write_csv(path)
    if expected is None:
        with pytest.raises(InputError, match="higher or lower"):
            rank(path)
    else:
        assert rank(path)["higher_is_better"] is expected


def trials(values):
    count = len(values)
    return {
        "number": range(count),
        "value": values,
        "params_depth": range(count),
        "state": ["COMPLETE"] * count,
    }


@pytest.mark.parametrize("sign", [1, -1])
def test_a_search_moves_towards_its_better_scores(sign):
    values = 50 + sign * (np.sqrt(np.arange(60)) + np.random.default_rng(0).normal(size=60))
    assert simplest(trials(values))["best"]["mean"] == pytest.approx(sign * (sign * values).max())


def test_trials_that_are_sorted_by_score_show_no_movement():
    with pytest.raises(InputError, match="higher or lower"):
        simplest(trials(np.arange(60.0)) | {"number": np.random.default_rng(0).permutation(60)})


@pytest.mark.parametrize("sign", [1, -1])
def test_a_random_search_seldom_seems_to_move_the_wrong_way(sign):
    random = np.random.default_rng(0)
    losses = (random.lognormal(0, 0.3, random.integers(8, 200)) for _ in range(3000))
    assert [trend_of_trials(sign * each) for each in losses].count(sign > 0) <= 6


@pytest.mark.parametrize(("power", "rises"), [(0.25, True), (4, None)])
def test_a_slight_movement_counts_if_the_scores_bunch_at_that_end(power, rises):
    places = np.array([3, 1, 6, 2, 9, 4, 5, 11, 7, 12, 8, 10.0])
    assert trend_of_trials(places**power) is rises


@pytest.mark.parametrize(("name", "best"), [("user_attrs_f1", 7.0), ("user_attrs_mae", 2.0)])
def test_an_objective_goes_the_way_of_the_metric_that_it_follows(name, best):
    values = np.array([3.0, 7, 2, 5])
    assert simplest(trials(values) | {name: values / 10})["best"]["mean"] == best


def sized(size_name, gaps):
    held_out = np.roll(np.linspace(0.3, 0.5, len(gaps)), 2)
    return {size_name: 1 + np.arange(len(gaps)), "train_mean": held_out + gaps, "cv_mean": held_out}


@pytest.mark.parametrize(("gap", "side"), [(0.1, "Higher"), (-0.1, "Lower")])
def test_the_training_rows_score_better(gap, side):
    assert learning_curve(sized("train_size", [gap] * 5))["warnings"][0].startswith(side)


@pytest.mark.parametrize(
    ("size_name", "gaps"),
    [("train_size", [0.1] * 4), ("train_size", [0.1] * 5 + [-0.1]), ("epoch", [0.1] * 5)],
)
def test_training_scores_that_are_few_or_mixed_or_logged_say_nothing(size_name, gaps):
    with pytest.raises(InputError, match="higher or lower"):
        learning_curve(sized(size_name, gaps))


RISING = [0.31, 0.42, 0.47, 0.45, 0.5, 0.49]


@pytest.mark.parametrize(("sign", "side"), [(1, "Higher"), (-1, "Lower")])
def test_more_training_rows_score_better(sign, side):
    curve = {"train_size": 2 ** np.arange(6), "val": 1 + sign * np.array(RISING)}
    shuffled = pl.DataFrame(curve)[[3, 0, 5, 1, 4, 2]]
    assert learning_curve(shuffled)["warnings"][0].startswith(side)


@pytest.mark.parametrize(
    ("size_name", "scores"),
    [
        ("epoch", RISING),
        ("train_size", RISING[:5]),
        ("train_size", [0.42, 0.31, 0.45, 0.47, 0.49, 0.5]),
        ("train_size", [0.31, 0.5, 0.47, 0.45, 0.42, 0.49]),
    ],
    ids=["epochs may overfit", "few", "the start is not the worst", "no trend"],
)
def test_a_curve_that_does_not_plainly_improve_says_nothing(size_name, scores):
    with pytest.raises(InputError, match="higher or lower"):
        learning_curve({size_name: 2 ** np.arange(len(scores)), "val": scores})


def test_scores_that_fall_from_the_first_epoch_are_losses():
    log = {"epoch": np.arange(6), "val": 3 - np.array(RISING)}
    assert learning_curve(log)["warnings"][0].startswith("Lower")


def test_falling_scores_that_could_be_accuracies_are_asked_about():
    with pytest.raises(InputError, match="higher or lower"):
        learning_curve({"epoch": np.arange(6), "val": 1.2 - np.array(RISING)})


def test_a_trend_that_chance_gives_in_so_few_points_says_nothing():
    curve = {"train_size": 2 ** np.arange(6), "val": [0.4, 0.45, 0.47, 0.42, 0.5, 0.49]}
    with pytest.raises(InputError, match="higher or lower"):
        learning_curve(curve)


def test_a_curve_that_levels_off_shows_its_direction():
    curve = {"train_size": 2 ** np.arange(6), "val": [0.61, 0.7, 0.78, 0.8, 0.79, 0.785]}
    assert learning_curve(curve)["warnings"][0].startswith("Higher")


def test_a_file_of_aucs_says_which_way_is_better(tmp_path):
    pl.DataFrame(by_dataset(ACCURACIES - 0.01)).write_csv(tmp_path / "aucs.csv")
    assert rank(tmp_path / "aucs.csv")["warnings"][0].startswith("Higher")
