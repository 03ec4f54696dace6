import numpy as np
import pytest
from pytest import approx

from modelacc_gui.errors import Unavailable
from modelacc_gui.metrics.teaching import lab
from modelacc_gui.metrics.teaching.lab import (
    TRUE_FUNCTIONS,
    resample_columns,
    run_duel,
    run_experiment,
    simulate,
)
from modelacc_gui.metrics.teaching.smoothers import FAMILIES, Family
from modelacc_gui.records import replace


@pytest.mark.parametrize(
    ("name", "x", "y"),
    [
        ("near-linear", [0, 0.25, 0.75], [-1, -0.46, 0.46]),
        ("curved", [0, 5 / 16, 15 / 16], [0, 1 + 5 / 32, -1 + 15 / 32]),
        ("wiggly", [0, 1 / 14, 1 / 2], [-0.4, 0.6 + 0.8 / 14, -1]),
    ],
)
def test_the_true_functions_where_their_waves_peak(name, x, y):
    assert TRUE_FUNCTIONS[name](np.array(x)) == approx(y)


def test_simulated_points_are_evenly_spaced():
    found = simulate("curved", 0.4, 11, 0)
    assert found.train_x == approx(np.tile(np.arange(11) / 10, (50, 1)))
    assert found.test_x == approx(np.arange(150) / 149)


def test_simulated_noise_has_the_size_asked_for():
    found = simulate("curved", 0.4, 100, 0)
    for noise in (
        found.train_y - TRUE_FUNCTIONS["curved"](found.train_x),
        found.test_y - found.true_value,
    ):
        assert (noise.mean(), noise.std()) == approx((0, 0.4), abs=0.02)


@pytest.mark.parametrize(("rows", "held"), [(30, 10), (100, 33), (900, 150)])
def test_a_third_of_a_files_rows_is_held_out_up_to_a_limit(rows, held):
    x = np.random.default_rng(0).permutation(rows) / rows / 2
    found = resample_columns(x, 3 * x, 12, 0)
    assert found.test_y == approx(np.tile(3 * np.unique(found.test_x), (50, 1)))
    assert len(found.test_x) == held


def test_training_sets_come_from_the_other_usable_rows():
    x = np.append([np.nan, 99], np.arange(30.0))
    found = resample_columns(x, np.append([1, np.inf], 3 * x[2:]), 12, 0)
    assert sorted([*np.unique(found.train_x), *found.test_x]) == list(range(30))
    assert found.train_y == approx(3 * found.train_x)


@pytest.mark.parametrize("x", [np.arange(29.0), np.ones(40)])
def test_a_file_needs_thirty_rows_whose_x_varies(x):
    with pytest.raises(Unavailable, match="needs 30 rows"):
        resample_columns(x, x, 12, 0)


@pytest.fixture(scope="module")
def in_own_units():
    unit = simulate("curved", 0.4, 15, 0)
    return replace(unit, train_x=3 * unit.train_x + 7, test_x=3 * unit.test_x + 7)


def test_an_experiments_errors_are_those_of_numpys_fits(in_own_units):
    given = in_own_units
    run = run_experiment(given, FAMILIES["polynomial"], levels=np.array([0.0, 2]))
    lines = np.polyfit(given.train_x[0], given.train_y.T, 2)
    tested, trained = (np.vander(x, 3) @ lines for x in (given.test_x, given.train_x[0]))
    assert run.terms["loss"][1] == approx(np.mean((tested.T - given.test_y) ** 2))
    assert run.terms["training"][1] == approx(np.mean((trained.T - given.train_y) ** 2))
    assert run.first_fit[1] == approx(trained[:, 0])


def test_the_razor_judges_each_level_by_its_loss(in_own_units):
    run = run_experiment(in_own_units, FAMILIES["polynomial"])
    assert (run.razor.best.complexity, run.razor.best.mean) == approx(
        (run.terms["loss"].argmin(), run.terms["loss"].min())
    )


def test_a_family_is_fitted_on_x_from_zero_to_one(in_own_units):
    echo = Family("Echo", "", lambda x, y, at, levels: at[None], lambda size: np.zeros(1))
    assert run_experiment(in_own_units, echo).fits[0, 0] == approx(np.arange(150) / 149)


def test_progress_is_the_share_of_rounds_done(in_own_units):
    shares = []
    run_experiment(in_own_units, FAMILIES["neighbours"], shares.append, np.ones(1))
    assert shares == approx(np.arange(50) / 50)


def fixed_design(rounds=1500, size=30, noise=0.5):
    random, x = np.random.default_rng(0), np.linspace(0, 1, size)
    y = np.sin(3 * x) + noise * random.normal(size=(rounds, size))
    return lab.Samples(np.tile(x, (rounds, 1)), y, x, y[::-1], np.sin(3 * x))


def test_least_squares_has_variance_sigma_squared_p_over_n():
    run = run_experiment(fixed_design(), FAMILIES["polynomial"])
    assert run.terms["variance"] == approx(0.25 * (run.levels + 1) / 30, rel=0.08)


def test_nearest_neighbours_have_variance_sigma_squared_over_k():
    run = run_experiment(fixed_design(), FAMILIES["neighbours"])
    assert run.terms["variance"] == approx(0.25 / run.levels, rel=0.08)


@pytest.mark.parametrize("family", FAMILIES)
def test_the_best_flexibility_rises_with_the_wiggle_of_the_truth(family):
    runs = [run_experiment(simulate(name, 0.4, 40, 0), FAMILIES[family]) for name in TRUE_FUNCTIONS]
    best = [int(run.razor.best.complexity) for run in runs]
    assert best[0] < best[1] < best[2]
    curved = runs[1].terms["loss"]
    assert curved[0] > curved[best[1]] < curved[-1]


def test_a_longer_duel_keeps_the_points_already_shown():
    few, many = (run_duel("near-linear", 0.4, count, 0) for count in (3, 30))
    assert many.new_y[:3].tolist() == few.new_y.tolist()


@pytest.mark.parametrize(
    ("function", "degrees"), [("near-linear", (1, 7)), ("curved", (3, 7)), ("wiggly", (3, 7))]
)
def test_the_duel_is_between_numpys_polynomials(function, degrees):
    duel = run_duel(function, 0.4, 5, 0)
    for degree, curve, errors in zip(degrees, duel.curves, duel.errors, strict=True):
        fit = np.polynomial.Polynomial.fit(duel.train_x, duel.train_y, degree)
        assert curve == approx(fit(np.arange(200) / 199))
        assert errors == approx(abs(fit(duel.new_x) - duel.new_y))


def test_the_duel_has_a_point_near_the_middle_of_each_eighth():
    places = np.array(
        [8 * run_duel("curved", 0.4, 0, seed).train_x for seed in range(9)]
    ) - np.arange(8)
    assert (places.min(), places.max()) == approx((0.2, 0.8), abs=0.03)


def test_the_duels_points_have_the_noise_asked_for():
    duels = [run_duel("curved", 0.4, 8, seed) for seed in range(100)]
    for pairs in ([(d.train_x, d.train_y) for d in duels], [(d.new_x, d.new_y) for d in duels]):
        noise = np.array([y - TRUE_FUNCTIONS["curved"](x) for x, y in pairs])
        assert (noise.mean(), noise.std()) == approx((0, 0.4), abs=0.04)
