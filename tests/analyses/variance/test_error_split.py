import numpy as np
import pandas as pd
import pytest
from panel_support import repeated
from pytest import approx
from table_support import notes_of, same

from modelacc_gui import InputError
from modelacc_gui.analyses.variance.error_split import error_split, point_table
from modelacc_gui.analyses.variance.topic import bias_variance_result
from modelacc_gui.data.loading import load
from modelacc_gui.data.roles import Input, RoundRoles
from modelacc_gui.data.table import Source
from modelacc_gui.review.questions.asking import Asker
from modelacc_gui.review.state.review import Review


def test_each_point_has_its_own_terms():
    table = point_table(Asker(), repeated({1: [(0.0, 4.0), (4.0, 6.0), (2.0, None)]}))
    assert same(
        table.read(["rounds", "mean prediction", "Variance"]).rows(), [(3, 2, 8 / 3), (2, 5, 1)]
    )


def test_a_tied_vote_is_told():
    review = repeated({1: [("a", "a"), ("b", "a")]}, "zero-one", ("a", "b"))
    assert "tied at 1 point" in notes_of(error_split(Asker(), review))
    assert "mean prediction" not in point_table(Asker(), review).columns


@pytest.mark.parametrize(("worse", "better"), [(8, 2), ("net", "tree")])
def test_the_json_names_the_best_level(worse, better):
    review = repeated({worse: [(5.0, 7.0)] * 2, better: [(1.0, 3.0), (3.0, 5.0), (2.0, 4.0)]})
    found = bias_variance_result(Asker(), review).as_json()
    best = next(each for each in found["results"] if each["complexity"] == better)
    assert found["best_complexity"] == better
    assert (best["rounds"], best["points"], best["variance"]) == (3, 2, approx(2 / 3))


def rounds(seed=0):
    random = np.random.default_rng(seed)
    truth = np.tile(np.linspace(5, 40, 12) ** 1.1, 5)
    frame = pd.DataFrame({"round": np.repeat(range(5), 12), "id": np.tile(range(12), 5)})
    return frame.assign(
        y_true=truth,
        last_year=truth + 1,
        tree=truth + random.normal(0, 4, 60),
        bagging=truth + random.normal(1, 1, 60),
    ).sample(frac=1, random_state=0)


def split_of(write, frame, roles=None):
    data = load(Input(Source(write(frame.to_csv(index=False))), roles))
    return bias_variance_result(Asker(), Review().holding(data)).as_json()


def variance(frame, model):
    return frame.groupby("id")[model].var(ddof=0).mean()


@pytest.mark.parametrize("roles", [None, RoundRoles(predictions=("tree", "bagging"))])
def test_each_column_is_split_as_its_own_model(write, roles):
    frame = rounds()
    found = {each["name"]: each["variance"] for each in split_of(write, frame, roles)["results"]}
    assert found == approx({name: variance(frame, name) for name in ("tree", "bagging")})


def test_each_model_is_split_at_each_complexity(write):
    parts = {depth: rounds(depth).assign(depth=depth) for depth in (10, 2)}
    results = split_of(write, pd.concat(parts.values()))["results"]
    assert {each["name"]: each["variance"] for each in results} == approx(
        {
            f"{name}, depth {depth}": variance(part, name)
            for name in ("tree", "bagging")
            for depth, part in parts.items()
        }
    )


def test_models_of_classes_have_their_own_error_rates(write):
    frame = rounds()
    for name in ("y_true", "tree", "bagging"):
        frame[name] = np.where(frame[name] > 20, "high", "low")
    found = {each["name"]: each["loss"] for each in split_of(write, frame)["results"]}
    assert found == approx({n: (frame[n] != frame.y_true).mean() for n in ("tree", "bagging")})


def test_a_predictions_deviation_is_not_taken_for_a_model(write):
    frame = rounds().rename(columns={"tree": "pred", "bagging": "pred_std"})
    with pytest.raises(InputError, match="prediction="):
        split_of(write, frame)
