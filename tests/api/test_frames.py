import duckdb
import numpy as np
import pandas as pd
import polars as pl
import pytest
from pytest import approx
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import log_loss, roc_auc_score
from support import leaves, transactions

from modelacc_gui import InputError, evaluate, evaluate_file, evaluate_table, write_report
from modelacc_gui.request.reduction import counts


def fitted(labels):
    random = np.random.default_rng(0)
    codes = random.integers(0, len(labels), 300)
    features = random.normal(size=(300, 2)) + codes[:, None]
    truth = np.array(labels)[codes]
    model = LogisticRegression().fit(features, truth)
    return truth, model.predict_proba(features), model.classes_


@pytest.mark.parametrize(
    "labels", [[0, 1], [1, 2], ["no", "yes"], [0, 1, 2], [2, 10, 33], ["cat", "Dog", "eel"]]
)
def test_predict_proba_gives_the_log_loss_of_scikit_learn(labels):
    truth, shares, classes = fitted(labels)
    expected = log_loss(truth, shares)
    assert evaluate(truth, shares)["models"][0]["log_loss"] == approx(expected)
    backwards = evaluate(truth, shares[:, ::-1], classes=classes[::-1])
    assert backwards["models"][0]["log_loss"] == approx(expected)
    named = evaluate(truth, {"a": pd.DataFrame(shares[:, ::-1], columns=classes[::-1])})
    assert named["models"][0]["log_loss"] == approx(expected)
    assert type(named) is dict


@pytest.mark.parametrize("classes", [["a", "b"], ["a", "a", "b"], ["x", "y", "z"]])
def test_classes_that_do_not_fit_the_columns_are_refused(classes):
    truth, shares, _ = fitted(["a", "b", "c"])
    with pytest.raises(InputError, match="classes"):
        evaluate(truth, shares, classes=classes)


@pytest.mark.parametrize(
    "convert", [pl.DataFrame.lazy, pl.DataFrame.to_pandas, pl.DataFrame.to_arrow]
)
def test_a_local_frame_gives_what_its_file_gives(convert, write):
    frame = transactions(2000)
    options = {"goal": "recall>=0.9", "segment": "region", "where": "amount>20"}
    assert evaluate_table(convert(frame), **options) == evaluate_file(write(frame), **options)


def test_a_pandas_frame_may_have_an_index_mixed_cells_and_odd_names():
    frame = pd.DataFrame({"y": [1, "0", 1, None, 0], "score": [0.9, 0.6, 0.4, 0.3, 0.1], 7: 1})
    frame.index = pd.Index(list("aabbb"), name="region")
    result = evaluate_table(frame, segment="region")
    assert result["models"][0]["roc_auc"] == 0.75
    assert result["rows"]["dropped"] == 1
    assert len(result["segments"]) == 2


def test_what_is_no_frame_is_refused():
    with pytest.raises(InputError, match="evaluate_file"):
        evaluate_table("predictions.csv")


def test_one_call_writes_the_report(tmp_path):
    write_report(transactions(500), tmp_path / "report.html", threshold=0.3)
    assert "score_b" in (tmp_path / "report.html").read_text("utf-8")
    with pytest.raises(InputError, match="html"):
        write_report(transactions(500), tmp_path / "report.csv")


def sorted_rows(size=30_000):
    """Sorted by split and truth, so that the first rows tell nothing."""
    random = np.random.default_rng(1)
    frame = transactions(size)
    seconds = random.integers(0, 90 * 86_400, size).astype("timedelta64[s]")
    return frame.with_columns(
        pl.Series("split", random.choice(["train", "test"], size)),
        pl.Series("date", (np.datetime64("2025-01-01") + seconds).astype("datetime64[us]")),
        pl.Series("score_b", frame["score_b"].to_numpy() + random.random(size) * 1e-7).clip(0, 1),
    ).sort(pl.col("split") == "test", frame.columns[1])


@pytest.fixture(params=["duckdb", pytest.param("spark", marks=pytest.mark.spark)])
def in_engine(request, tmp_path):
    def through(read):
        def convert(frame):
            frame.write_parquet(tmp_path / "rows.parquet")
            return read(str(tmp_path / "rows.parquet"))

        return convert

    if request.param == "duckdb":
        return through(duckdb.read_parquet)
    return through(request.getfixturevalue("spark").read.parquet)


def test_an_engine_gives_the_exact_figures_when_the_distinct_scores_fit(in_engine):
    frame = sorted_rows().with_columns(pl.col("score_a", "score_b").round(1))
    options = {"goal": "recall>=0.9", "segment": "region", "period": "month"}
    expected = evaluate_table(frame, **options)
    found = evaluate_table(in_engine(frame), **options)
    assert found["rows"]["read"] < len(frame)
    assert found["split"] == expected["split"]
    for key in ("models", "comparisons", "segments", "splits", "periods"):
        assert leaves(found[key]) == approx(leaves(expected[key])), key
    assert any("single rows is unavailable" in warning for warning in found["warnings"])


@pytest.mark.parametrize(
    "options",
    [
        {},
        {"threshold": 0.123},
        {"goal": "recall>=0.9"},
        {"reverse": "score_b", "goal": "recall>=0.5"},
    ],
)
def test_binned_scores_keep_the_matrix_exact_and_the_auc_within_its_bound(
    in_engine, monkeypatch, options
):
    monkeypatch.setattr(counts, "MOST_COUNTS", 3000)
    odd = pl.when(pl.col("amount") < 8).then(0.0).when(pl.col("amount") > 900).then(None)
    frame = sorted_rows().with_columns(odd.otherwise("score_b").alias("score_b"))
    shared = {"score": "score_b", "where": "amount>=5.5", "reverse": options.get("reverse", ())}
    found = evaluate_table(in_engine(frame), **shared | options)["models"][0]
    exact = evaluate_table(frame, **shared, threshold=found["threshold"])["models"][0]
    assert abs(found["roc_auc"] - exact["roc_auc"]) <= found["auc_error_bound"] < 0.02
    assert exact["auc_error_bound"] is None
    for cell in ("tp", "fp", "fn", "tn"):
        assert found[cell] == exact[cell]


def test_a_class_too_rare_for_the_sample_and_lists_of_probabilities(in_engine, monkeypatch):
    monkeypatch.setattr(counts, "MOST_COUNTS", 3000)
    score = np.random.default_rng(0).random(300_000)
    truth = np.isin(np.arange(len(score)), [5, 77, 901]).astype(int)
    frame = pl.DataFrame({"label": truth, "probability": np.c_[1 - score, score].tolist()})
    model = evaluate_table(in_engine(frame), truth="label")["models"][0]
    assert abs(model["roc_auc"] - roc_auc_score(truth, score)) <= model["auc_error_bound"] < 0.001


def test_what_an_engine_cannot_reduce_is_refused_with_its_cause(in_engine, monkeypatch):
    monkeypatch.setattr(counts, "MOST_COUNTS", 1000)
    values = np.random.default_rng(0).normal(size=(2, 5000))
    quantities = in_engine(pl.DataFrame({"y_true": values[0], "y_pred": values.sum(0)}))
    with pytest.raises(InputError, match="distinct values"):
        evaluate_table(quantities)
    with pytest.raises(InputError, match="needs single rows"):
        evaluate_table(quantities, find_suspect=True)


@pytest.mark.spark
def test_the_output_of_spark_ml_needs_no_keywords(spark):
    from pyspark.ml.classification import LogisticRegression as Learner
    from pyspark.ml.linalg import Vectors

    truth, shares, _ = fitted([0, 1])
    rows = [(float(y), Vectors.dense(p)) for y, p in zip(truth, shares, strict=True)]
    frame = spark.createDataFrame(rows, ["label", "features"])
    result = evaluate_table(Learner().fit(frame).transform(frame))
    assert result["models"][-1]["roc_auc"] == approx(roc_auc_score(truth, shares[:, 1]))


def logit_rows(size):
    random = np.random.default_rng(2)
    truth = (random.random(size) < 0.3).astype(int)
    noise = random.normal(0, 2, size)
    lead = 1.5 * truth - 1 + random.normal(size=size)
    return pl.DataFrame(
        {"label": truth, "logit_0": noise, "logit_1": noise + lead, "p_0": 1 / (1 + np.exp(lead))}
    )


@pytest.mark.parametrize(
    ("columns", "options"),
    [
        (["logit_0", "logit_1"], {"logits": True}),
        (["logit_0", "logit_1"], {"threshold": 0.3}),
        (["logit_1"], {"score": "logit_1", "logits": True, "reverse": "logit_1", "threshold": 0.3}),
        (["p_0"], {"positive": 1, "threshold": 0.3}),
    ],
)
def test_binned_scores_take_the_same_steps_as_the_rows(in_engine, monkeypatch, columns, options):
    monkeypatch.setattr(counts, "MOST_COUNTS", 1000)
    frame = logit_rows(3000).select("label", *columns)
    found = evaluate_table(in_engine(frame), **options)["models"][0]
    exact = evaluate_table(frame, **options)["models"][0]
    assert abs(found["roc_auc"] - exact["roc_auc"]) <= found["auc_error_bound"] < 0.01
    assert (found["tp"], found["fp"]) == (exact["tp"], exact["fp"])


@pytest.mark.parametrize(
    ("score", "segment"), [("score", "Rows"), ("model.score", "a `b`"), ("column_2", "column_0")]
)
def test_any_column_name_gives_the_figures_of_a_local_frame(in_engine, score, segment):
    frame = transactions(300).select(
        "y_true", pl.col("score_a").round(2).alias(score), pl.col("region").alias(segment)
    )
    found, exact = (
        evaluate_table(each, score=score, segment=segment) for each in (in_engine(frame), frame)
    )
    assert leaves(found["segments"]) == approx(leaves(exact["segments"]))


@pytest.mark.parametrize(
    "other", ["interval 3 day", "[interval 3 day]", "'101'::BIT", "uuid()", "time '10:00'"]
)
def test_a_column_of_a_type_that_only_duckdb_has_is_no_obstacle(other):
    frame = transactions(200)
    relation = duckdb.from_arrow(frame.to_arrow()).project(f"y_true, score_a, {other} AS wait")
    assert evaluate_table(relation)["models"][0]["roc_auc"] == approx(
        roc_auc_score(frame["y_true"], frame["score_a"])
    )
