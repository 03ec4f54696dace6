"""Several labels a row, from each layout of file to scikit-learn's figures."""

import json

import numpy as np
import polars as pl
import pytest
from pytest import approx
from sklearn import metrics

from modelacc_gui import InputError, evaluate_file

LABELS = np.array(["a", "b b", "c", "d"])
RANDOM = np.random.default_rng(3)
TRUTH = RANDOM.random((200, 4)) < 0.3
SCORES = (0.35 * TRUTH + 0.65 * RANDOM.random(TRUTH.shape)).round(3)
SAID = SCORES >= 0.5
WEIGHTS = RANDOM.integers(1, 5, 200)


def pairs(truth="true_{}", score="prob_{}"):
    columns = {truth.format(label): TRUTH[:, n].astype(int) for n, label in enumerate(LABELS)}
    return pl.DataFrame(
        columns | {score.format(label): SCORES[:, n] for n, label in enumerate(LABELS)}
    )


def sets(spell):
    return pl.DataFrame(
        {
            name: [spell(LABELS[row].tolist()) or None for row in rows]
            for name, rows in (("labels", TRUTH), ("predicted", SAID))
        }
    )


LAYOUTS = {
    "prefixes": pairs(),
    "suffixes": pairs("{}", "{}_pred"),
    "bars": sets("|".join),
    "commas": sets(", ".join),
    "json": sets(json.dumps),
    "python": sets(repr),
    "multi-hot": pl.DataFrame(
        {
            "labels": list(map(str, TRUTH.astype(int).tolist())),
            "probs": list(map(str, SCORES.tolist())),
        }
    ),
}


def expected(weights=None, said=SAID):
    figures = {
        f"{average}_{key}": score(
            TRUTH, said, average=average, sample_weight=weights, zero_division=np.nan
        )
        for average in ("micro", "macro", "samples")
        for key, score in (
            ("precision", metrics.precision_score),
            ("recall", metrics.recall_score),
            ("f1", metrics.f1_score),
        )
    }
    figures["subset_accuracy"] = metrics.accuracy_score(TRUTH, said, sample_weight=weights)
    return figures | {"hamming_loss": metrics.hamming_loss(TRUTH, said, sample_weight=weights)}


def figures_of(result, keys):
    (model,) = result["models"]
    return {key: model[key] for key in keys}


@pytest.mark.parametrize("layout", LAYOUTS)
def test_every_layout_gives_scikit_learns_figures(write, layout):
    result = evaluate_file(write(LAYOUTS[layout]))
    assert (result["task"], result["rows"]["used"]) == ("multilabel", 200)
    assert figures_of(result, expected()) == approx(expected())


@pytest.mark.parametrize("role", ["weight", "count"])
def test_weights_and_areas(write, role):
    result = evaluate_file(write(pairs().with_columns(k=WEIGHTS)), bootstrap=50, **{role: "k"})
    wanted = expected(WEIGHTS)
    wanted["roc_auc"] = metrics.roc_auc_score(TRUTH, SCORES, sample_weight=WEIGHTS)
    wanted["average_precision"] = metrics.average_precision_score(
        TRUTH, SCORES, sample_weight=WEIGHTS
    )
    assert figures_of(result, wanted) == approx(wanted)
    assert all(
        low < wanted[key] < high
        for key in wanted
        for low, high in [result["models"][0]["intervals"][key]]
    )


def test_a_goal_is_solved_for_each_label(write):
    result = evaluate_file(write(pairs()), goal="recall>=0.95")
    by_label = result["models"][0]["per_class"]
    assert all(each["recall"] >= 0.95 for each in by_label)
    wanted = expected(said=np.array([each["threshold"] for each in by_label]) <= SCORES)
    assert figures_of(result, wanted) == approx(wanted)


def test_class_names_with_commas_and_bins_are_no_sets(write):
    for names in (
        ["tench, Tinca tinca", "goldfish, Carassius", "hen"],
        ["(0, 10]", "(10, 20]", "(20, 30]"],
    ):
        assert (
            evaluate_file(write(pl.DataFrame({"label": names, "predicted": names})))["task"]
            == "multiclass"
        )


def test_a_truth_that_is_no_flag_is_refused_with_its_line(write):
    frame = pl.concat([pairs()] * 30)
    frame[4321, "true_c"] = 7
    with pytest.raises(InputError, match="line 4323"):
        evaluate_file(write(frame))
