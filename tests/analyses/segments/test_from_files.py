import numpy as np
import polars as pl
import pytest
from pytest import approx
from sklearn.metrics import recall_score, roc_auc_score
from support import leaves, review_of, transactions

from modelacc_gui import evaluate_file
from modelacc_gui.analyses.segments.breakdown import BINS, breakdown, gaps
from modelacc_gui.review.questions.asking import Asker
from modelacc_gui.review.state.review import Resampling
from modelacc_gui.review.state.settings import ScopeSettings
from modelacc_gui.tasks.binary import BINARY
from modelacc_gui.tasks.scoring import model_scores, rules_of


@pytest.mark.parametrize("columns", [("region",), ("amount",), ("day", "region")])
def test_a_segment_has_the_figures_of_a_filter_on_its_conditions(write, columns):
    frame = transactions().with_columns(
        day=pl.date(2025, 1, 1) + pl.duration(days=pl.int_range(4000) % 90)
    )
    review, ask = review_of(write(frame)), Asker()
    segments = ask(breakdown(rules_of(ask, review), columns, BINS, Resampling()))
    assert len(segments) == {"region": 3, "amount": 5, "day": 15}[columns[0]]
    assert sum(segment.rows for segment in segments) == len(frame)
    for segment in segments:
        assert (
            model_scores(
                ask, review.changed(ScopeSettings.filters.to(segment.conditions)), "score_b"
            )
            == segment.scores["score_b"]
        )


def test_the_gap_is_against_all_other_rows(write):
    frame, ask = transactions(), Asker()
    rules, (east, rest) = (
        rules_of(ask, review_of(write(frame))),
        (frame.filter((pl.col("region") == "east") == side) for side in (True, False)),
    )
    oracles = {
        "roc_auc": roc_auc_score,
        "recall": lambda truth, scores: recall_score(truth, scores >= 0.5),
    }
    for metric, oracle in oracles.items():
        expected = oracle(east["y_true"], east["score_b"]) - oracle(rest["y_true"], rest["score_b"])
        assert ask(gaps(rules, ("region",), metric, Resampling()))[0]["score_b"].value == approx(
            expected
        )


def features(random, size):
    return {f"c{n}": random.choice(list("abcd"), size) for n in range(4)} | {
        "x": random.normal(size=size)
    }


def weak_in(write, columns):
    found = evaluate_file(write(pl.DataFrame(columns)), find_weak=True)["models"][0][
        "weak_segments"
    ]
    return [segment["where"] for segment in found]


@pytest.mark.parametrize("task", ["binary", "multiclass", "regression"])
def test_a_weakness_planted_in_a_pair_is_named_once(write, task):
    random = np.random.default_rng(0)
    columns = features(random, 20_000)
    is_weak = (columns["c1"] == "b") & (columns["c3"] == "d")
    if task == "regression":
        truth = random.normal(size=20_000)
        predicted = truth + random.normal(0, np.where(is_weak, 1, 0.3))
    else:
        classes = 2 if task == "binary" else 4
        truth = random.integers(0, classes, 20_000)
        predicted = (truth + (random.random(20_000) < np.where(is_weak, 0.4, 0.1))) % classes
    found = weak_in(write, columns | {"y": truth, "pred": predicted})
    assert found == [{"c1": "b", "c3": "d"}] * (2 if task == "binary" else 1)


def test_one_weak_column_is_reported_without_its_children(write):
    found = evaluate_file(write(transactions(20_000)), goal="recall>=0.8", find_weak=True)["models"]
    assert [[s["where"] for s in model["weak_segments"]] for model in found] == [
        [],
        [{"region": "south"}],
    ]


@pytest.mark.parametrize("classes", [2, 3])
def test_class_balance_and_chance_are_not_weakness(write, classes):
    false_alarms = 0
    for seed in range(10):
        random = np.random.default_rng(seed)
        columns = features(random, 4000)
        is_hard = random.random(4000) < np.where(columns["c0"] == "a", 0.7, 0.1)
        truth = np.where(is_hard, 0, random.integers(1, classes, 4000))
        predicted = (truth + (random.random(4000) < np.where(is_hard, 0.5, 0.05))) % classes
        false_alarms += bool(weak_in(write, columns | {"y": truth, "pred": predicted}))
    assert false_alarms == 0


def test_counts_give_exactly_what_the_expanded_file_gives(write):
    frame = transactions().select("region", "y_true", pl.col("score_a", "score_b").round(2))
    grouped = frame.group_by(frame.columns, maintain_order=True).len("n")
    expanded = grouped[np.repeat(np.arange(len(grouped)), grouped["n"])].drop("n")
    options = {"goal": "max-fbeta", "bootstrap": 40, "segment": "region", "find_weak": True}
    small, large = (
        evaluate_file(write(grouped), **options),
        evaluate_file(write(expanded), **options),
    )
    for key in ("models", "comparisons", "segments"):
        assert leaves(small[key]) == approx(leaves(large[key]))


def test_importance_weights_have_only_bootstrap_intervals(write):
    path = write(transactions(500))
    closed, resampled = (
        evaluate_file(path, weight="amount", threshold=0.05, bootstrap=n) for n in (0, 50)
    )
    given = {key for key, interval in closed["models"][0]["intervals"].items() if interval}
    assert given <= set(BINARY.never_resampled)
    assert closed["comparisons"][0]["delong_p"] is None
    assert all(resampled["models"][0]["intervals"].values())
