"""Figures of ranked lists, against the mean over every order of the ties, and against trec_eval."""

from itertools import permutations
from math import log2

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx

from modelacc_gui.metrics.ranking.figures import at_depth, by_query, depth_in
from modelacc_gui.metrics.ranking.lists import RankedLists

NAN = float("nan")
ITEM = st.tuples(st.integers(0, 2), st.sampled_from([0, 0, 1, 3, NAN]))


def figure(key, queries, missed=()):
    """Each query is a list of scores with their relevances. `missed` were never retrieved."""
    rows = sorted((n, -score, gain) for n, items in enumerate(queries) for score, gain in items)
    query, score, gain = np.array(rows, float).reshape(-1, 3).T
    query = query.astype(int)
    own = RankedLists(query, np.diff(score, prepend=NAN) == 0, gain, len(queries))
    relevant = np.array([*zip(query[gain > 0], gain[gain > 0], strict=True), *missed])
    ideal = RankedLists.ideal(relevant[:, 0].astype(int), relevant[:, 1], len(queries))
    return by_query(key, own, ideal)


def of_one_order(gains, ideal, k):
    hits = [place for place, gain in enumerate(gains, 1) if gain > 0]
    found = sum(place <= k for place in hits)
    best = sum(gain / log2(1 + place) for place, gain in enumerate(ideal[:k], 1))
    earned = sum(gains[place - 1] / log2(1 + place) for place in hits if place <= k)
    return {
        f"ndcg_at_{k}": earned / best,
        f"precision_at_{k}": found / k,
        f"recall_at_{k}": found / len(ideal),
        f"hit_rate_at_{k}": float(found > 0),
        f"unjudged_at_{k}": np.isnan(gains[:k]).sum() / k,
        "mean_average_precision": sum(n / place for n, place in enumerate(hits, 1)) / len(ideal),
        "mrr": 1 / hits[0] if hits else 0.0,
    }


def over_all_orders(items, k):
    ideal = sorted([2, *(gain for _, gain in items if gain > 0)], reverse=True)
    orders = [sorted(order, key=lambda item: -item[0]) for order in permutations(items)]
    figures = [of_one_order([gain for _, gain in order], ideal, k) for order in orders]
    return {key: np.mean([each[key] for each in figures]) for key in figures[0]}


@given(st.lists(st.lists(ITEM, max_size=5), min_size=1, max_size=3), st.integers(1, 6))
def test_tied_scores_give_the_mean_over_their_orders(queries, k):
    expected = [over_all_orders(items, k) for items in queries]
    missed = [(n, 2) for n in range(len(queries))]
    for key in expected[0]:
        assert figure(key, queries, missed) == approx([each[key] for each in expected]), key


@pytest.mark.parametrize(
    ("ours", "theirs"),
    [
        ("ndcg_at_5", "ndcg_cut_5"),
        ("ndcg_at_100", "ndcg_cut_100"),
        ("precision_at_30", "P_30"),
        ("recall_at_10", "recall_10"),
        ("hit_rate_at_1", "success_1"),
        ("mean_average_precision", "map"),
        ("mrr", "recip_rank"),
    ],
)
def test_lists_without_ties_give_the_figures_of_trec_eval(ours, theirs):
    pytrec_eval = pytest.importorskip("pytrec_eval")
    random = np.random.default_rng(0)
    queries = [
        list(zip(random.random(size), random.choice(4, size, p=[0.7, 0.1, 0.1, 0.1]), strict=True))
        for size in random.integers(1, 40, 25)
    ]
    run = {f"q{q}": {f"d{n}": s for n, (s, _) in enumerate(own)} for q, own in enumerate(queries)}
    qrels = {
        f"q{q}": {"missed": 2} | {f"d{n}": int(gain) for n, (_, gain) in enumerate(own)}
        for q, own in enumerate(queries)
    }
    found = pytrec_eval.RelevanceEvaluator(qrels, {theirs}).evaluate(run)
    missed = [(q, 2) for q in range(25)]
    assert figure(ours, queries, missed) == approx([found[f"q{q}"][theirs] for q in range(25)])


def test_a_perfect_list_scores_exactly_one():
    items = [(9 - place, gain) for place, gain in enumerate([3, 3, 2, 1, 1, 1, 0.7])]
    assert figure("ndcg_at_10", [items]).tolist() == [1.0]


@pytest.mark.parametrize(
    ("key", "named"),
    [("ndcg_at_k", "ndcg_at_7"), ("mrr", "mrr"), ("recall_at_3", "recall_at_3")],
)
def test_only_an_open_key_takes_a_depth(key, named):
    assert at_depth(key, 7) == named


@pytest.mark.parametrize(("key", "depth"), [("recall_at_25", 25), ("pass_at_3", None)])
def test_a_key_names_its_depth(key, depth):
    assert depth_in(key) == depth
