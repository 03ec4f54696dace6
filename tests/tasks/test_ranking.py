"""Tables of ranked lists, from their columns to the JSON."""

import numpy as np
import polars as pl
import pytest
from pytest import approx
from sklearn.metrics import ndcg_score

from modelacc_gui import evaluate_file, evaluate_table
from modelacc_gui.errors import InputError

RANDOM = np.random.default_rng(0)
GAINS = RANDOM.choice(4, (30, 12), p=[0.6, 0.2, 0.1, 0.1]) + np.eye(30, 12, dtype=int)
GAINS[:, 5] = 1
SCORES = (GAINS + RANDOM.normal(0, 1.5, GAINS.shape)).round()
SCORED = pl.DataFrame(
    {
        "query_id": np.repeat(np.arange(30), 12),
        "doc_id": np.tile(np.arange(12), 30),
        "language": np.repeat(["de", "en", "en"], 120),
        "relevance": GAINS.ravel(),
        "score": SCORES.ravel(),
    }
).sample(fraction=1, shuffle=True, seed=0)
SMALL = {
    "query": ["x", "x", "x", "y", "y", "z", "z"],
    "doc_id": list("abcabab"),
    "relevance": [0, 1, None, 1, 1, 0, 0],
}


def judged(columns, **options):
    return evaluate_table(pl.DataFrame(columns, strict=False), **options)


def alone(columns, **options):
    [model] = judged(columns, **options)["models"]
    return model


@pytest.mark.parametrize("k", [1, 4, 50])
def test_ndcg_with_ties_is_that_of_scikit_learn(k):
    assert alone(SCORED, at=[k])[f"ndcg_at_{k}"] == approx(ndcg_score(GAINS, SCORES, k=k))


def test_each_depth_that_is_asked_for_has_its_figures():
    keys = [key for key in alone(SCORED, at=[3, 7]) if key.startswith("recall")]
    assert sorted(keys) == ["recall_at_3", "recall_at_7"]


def test_a_filter_takes_whole_queries():
    expected = ndcg_score(GAINS[:10], SCORES[:10], k=10)
    assert alone(SCORED, where="language=de")["ndcg_at_10"] == approx(expected)


def test_a_column_that_differs_within_a_query_cannot_filter():
    with pytest.raises(InputError, match="length"):
        judged(SCORED.with_columns(length=pl.col("doc_id") * 7), where="length>20")


def test_a_reversed_score_ranks_its_lowest_first():
    expected = ndcg_score(GAINS, -SCORES, k=10)
    assert alone(SCORED, reverse=["score"])["ndcg_at_10"] == approx(expected)


def test_rank_one_is_the_top():
    assert alone(SMALL | {"rank": [1, 3, 2, 2, 1, 1, 2]})["mrr"] == approx((1 / 3 + 1) / 2)


def test_a_blank_score_was_not_retrieved():
    model = alone(SMALL | {"score": [0.5, 0.4, 0.9, None, 0.1, 0.2, 0.3]})
    assert model["recall_at_10"] == approx((1 + 1 / 2) / 2)


def test_a_blank_relevance_is_unjudged():
    model = alone(SMALL | {"score": [0.5, 0.4, 0.9, 0.6, 0.1, 0.2, 0.3]}, at=[2])
    assert model["unjudged_at_2"] == approx((1 / 2 + 0) / 2)


def test_a_query_with_nothing_relevant_is_left_out_with_a_warning():
    result = judged(SMALL | {"rank": [1, 3, 2, 2, 1, 1, 2]})
    assert result["queries"] == 2
    assert any("Left out 1 query of 3" in each for each in result["warnings"])


def test_a_query_for_which_nothing_was_retrieved_scores_zero():
    result = judged(SMALL | {"rank": [2, 1, 3, None, None, 1, 2]})
    assert result["models"][0]["mrr"] == 0.5
    assert any("retrieved nothing for 1 query" in each for each in result["warnings"])


def test_an_item_twice_in_one_list_is_refused():
    with pytest.raises(InputError, match="stands twice"):
        judged(SMALL | {"doc_id": list("abcaaab"), "rank": [1, 3, 2, 2, 1, 1, 2]})


@pytest.mark.parametrize(
    ("retrieved", "relevant"),
    [
        ([["a", "b", "b", "c"], ["d"]], [["b", "c"], ["e"]]),
        (["['a', 'b', 'b', 'c']", "['d']"], ['["b", "c"]', '["e"]']),
        (["a|b|b|c", "d"], ["b|c", "e"]),
    ],
)
def test_an_id_that_comes_again_in_a_list_earns_nothing(retrieved, relevant):
    model = alone({"query": ["x", "y"], "retrieved_ids": retrieved, "relevant_ids": relevant})
    assert model["mean_average_precision"] == approx((1 / 2 + 2 / 4) / 2 / 2)


def pooling_misleads():
    """A's scores tell the easy queries from the hard ones, and B's order each list."""
    random = np.random.default_rng(1)
    ease = np.repeat(random.choice([0.1, 0.8], 60), 10)
    clicked = (random.random(600) < ease).astype(int)
    return {
        "query_id": np.repeat(np.arange(60), 10),
        "label": clicked,
        "score_a": ease + random.random(600) / 10,
        "score_b": (clicked - ease + 1 + random.random(600) / 10) / 2.1 - ease / 5 + 0.2,
    }


def test_a_yes_or_no_file_with_queries_is_judged_by_query():
    result = judged(pooling_misleads())
    assert (result["task"], result["comparisons"][0]["winner"]) == ("ranking", "score_b")


def test_a_yes_or_no_file_is_pooled_on_request():
    assert judged(pooling_misleads(), task="binary")["task"] == "binary"


def test_trec_files_with_ties_give_the_figures_of_trec_eval(write):
    pytrec_eval = pytest.importorskip("pytrec_eval")
    rows = SCORED.select("query_id", "doc_id", "relevance", "score").rows()
    run = [f"{query} Q0 d{doc} 1 {score} mine" for query, doc, _, score in rows if doc != 3]
    qrels = [f"{query} 0 d{doc} {gain}" for query, doc, gain, _ in rows if doc != 4]
    names = {"ndcg_cut_10": "ndcg_at_10", "map": "mean_average_precision", "recip_rank": "mrr"}
    evaluator = pytrec_eval.RelevanceEvaluator(pytrec_eval.parse_qrel(qrels), set(names))
    expected = evaluator.evaluate(pytrec_eval.parse_run(run)).values()
    result = evaluate_file(write("\n".join(run), "a.run"), join=write("\n".join(qrels), "qrels"))
    [model] = result["models"]
    for theirs, ours in names.items():
        assert model[ours] == approx(np.mean([each[theirs] for each in expected]))
