import numpy as np
import pytest
from pytest import approx
from scipy import stats
from sklearn.neighbors import KNeighborsClassifier

from modelacc_gui.metrics.teaching.boundary_lab import boundary, classify, neighbour_counts
from modelacc_gui.metrics.teaching.lab import TRUE_FUNCTIONS

LEVELS = np.array([7.0, 3, 1])


def lattice(side):
    middles = np.linspace(0, 1, 2 * side + 1)[1::2]
    return np.array([(x, y) for y in middles for x in middles])


def chance_at(points):
    return stats.norm.cdf(4 * points[..., 1] - 2, TRUE_FUNCTIONS["curved"](points[..., 0]), 0.4)


@pytest.fixture(scope="module")
def found():
    return classify("curved", 0.4, 20, 5, LEVELS, mapped=2)


@pytest.fixture(scope="module")
def training_sets():
    random = np.random.default_rng(5)
    points = random.random((50, 20, 2))
    return list(zip(points, random.random((50, 20)) < chance_at(points), strict=True))


@pytest.fixture(scope="module")
def models(training_sets):
    return [KNeighborsClassifier(3).fit(*each) for each in training_sets]


def test_the_first_training_set_is_shown(found, training_sets):
    points, classes = training_sets[0]
    assert (found.points.tolist(), found.classes.tolist()) == (points.tolist(), classes.tolist())


def test_the_map_holds_scikit_learns_votes(found, models):
    assert found.votes[1, 1].ravel() == approx(models[1].predict_proba(lattice(70))[:, 1])


def test_the_loss_is_the_chance_of_being_wrong(found, models):
    chance = chance_at(lattice(20))
    expected = np.mean([abs(model.predict(lattice(20)) - chance) for model in models])
    assert found.terms["loss"][1] == approx(expected)


def test_the_training_error_is_scikit_learns(found, models, training_sets):
    right = np.mean([model.score(*own) for model, own in zip(models, training_sets, strict=True)])
    assert found.terms["training"][1:] == approx([1 - right, 0])


def test_the_noise_is_bayess_error(found):
    assert found.terms["noise"] == approx([0.5 - abs(chance_at(lattice(20)) - 0.5).mean()] * 3)


def test_the_best_level_has_the_least_loss(found):
    assert found.razor.best.complexity == found.terms["loss"].argmin()


def test_progress_is_the_share_of_rounds_done():
    shares = []
    classify("curved", 0, 10, 0, LEVELS, 0, shares.append)
    assert shares == approx(np.arange(50) / 50)


def test_neighbours_are_odd_numbers_from_most_rows_down_to_one():
    assert neighbour_counts(12).tolist() == [11, 9, 7, 5, 3, 1]


def test_the_boundary_runs_between_cells_of_different_classes():
    starts, ends = boundary(np.array([[0.9, 0.1, 0.5], [0.6, 0.7, 0.2], [0.8, 0.3, 0.4]]))
    assert sorted(np.rint(3 * np.hstack([starts, ends])).tolist()) == [
        [1, 0, 1, 1],
        [1, 1, 2, 1],
        [1, 2, 1, 3],
        [1, 2, 2, 2],
        [2, 1, 2, 2],
    ]
