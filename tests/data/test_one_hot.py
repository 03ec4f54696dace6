"""A truth that is written as a 1 among 0s."""

import duckdb
import numpy as np
import polars as pl
import pytest
from guessing import ANIMALS, BY_ANIMAL, GOOD, SHARES, K, Y
from pytest import approx
from sklearn.metrics import accuracy_score, roc_auc_score

from modelacc_gui import InputError, evaluate_file, evaluate_table
from modelacc_gui.data.loading import interpret, load
from modelacc_gui.data.one_hot import with_class_column
from modelacc_gui.data.roles import Input
from modelacc_gui.data.table import Source, Table

HOT = np.eye(3, dtype=int)[K]
ACCURACY = accuracy_score(K, SHARES.argmax(axis=1))


def in_lists(hot=HOT, shares=SHARES):
    return pl.DataFrame({"y_true": list(map(str, hot)), "y_pred": list(map(str, shares.tolist()))})


def in_columns(template):
    truths = {template.format(name): HOT[:, place] for place, name in enumerate(ANIMALS)}
    return pl.DataFrame(truths | BY_ANIMAL)


def summary(result):
    return result["task"], result["models"][0]["accuracy"]


@pytest.mark.parametrize(
    "columns", [in_lists(), in_columns("true_{}"), in_columns("{}_true"), in_columns("{}")]
)
def test_it_is_judged_as_classes(columns):
    assert summary(evaluate_table(columns)) == ("multiclass", approx(ACCURACY))


@pytest.mark.parametrize("frame", [in_lists(), in_columns("true_{}")])
def test_its_own_columns_make_no_segments(frame):
    table = Table(frame.with_columns(site=pl.lit("north")))
    assert interpret(table, Input(Source())).features == ("site",)


def test_arrays_are_judged_as_classes(tmp_path):
    np.savez(tmp_path / "run.npz", y_true=HOT, y_prob=SHARES)
    assert summary(evaluate_file(tmp_path / "run.npz")) == ("multiclass", approx(ACCURACY))


def test_it_may_be_named():
    result = evaluate_table(in_lists(), truth="y_true", score="y_pred")
    assert result["roles"]["truth"] == "y_true (class)"
    assert summary(result) == ("multiclass", approx(ACCURACY))


@pytest.mark.parametrize("options", [{}, {"task": "binary"}, {"positive": "1"}])
@pytest.mark.parametrize("is_listed", [True, False])
def test_two_classes_are_not_turned_round(options, is_listed):
    hot = np.eye(2, dtype=int)[Y]
    shares = np.column_stack([1 - GOOD, GOOD])
    frame = pl.DataFrame(np.hstack([hot, shares]), ["true_0", "true_1", "prob_0", "prob_1"])
    if is_listed:
        frame = pl.DataFrame({"y_true": hot.tolist(), "y_pred": shares.tolist()})
    result = evaluate_table(frame, **options)
    assert result["models"][0]["roc_auc"] == approx(roc_auc_score(Y, GOOD))


def test_it_may_be_written_in_words():
    frame = in_columns("true_{}")
    frame = frame.with_columns(pl.col("^true_.*$").replace_strict({0: "no", 1: "yes"}))
    assert summary(evaluate_table(frame)) == ("multiclass", approx(ACCURACY))


def test_it_is_counted_in_a_database(tmp_path):
    in_columns("true_{}").write_csv(tmp_path / "hot.csv")
    relation = duckdb.read_csv(str(tmp_path / "hot.csv"))
    assert summary(evaluate_table(relation)) == ("multiclass", approx(ACCURACY))


def test_a_file_whose_truth_is_blank_has_no_class():
    table = Table(pl.DataFrame({"Y": [None, None]}, {"Y": pl.String}))
    assert with_class_column(table, "y (class)").column("y (class)").to_list() == [None, None]


def test_labels_may_still_be_asked_for():
    assert evaluate_table(in_lists(), task="multilabel")["task"] == "multilabel"


@pytest.mark.parametrize("last", [(1, 1, 0), (0, 0, 0), (1, 1, -1)])
def test_one_other_row_makes_them_labels(last):
    assert evaluate_table(in_lists(np.vstack([HOT[:-1], last])))["task"] == "multilabel"


def test_scores_that_do_not_sum_to_one_are_for_labels():
    assert evaluate_table(in_lists(shares=SHARES / 2))["task"] == "multilabel"


def test_a_blank_row_has_no_class():
    table = Table(pl.DataFrame({"y": ["[0, 1]", None, "[1, 0]"]}))
    assert with_class_column(table, "y (class)").column("y (class)").to_list() == ["1", None, "0"]


def test_a_class_keeps_the_letters_that_it_shares_with_another():
    table = Table(pl.DataFrame({"is_cat_now": [0, 1], "is_cow_now": [1, 0]}))
    name = "is_cat_now or is_cow_now"
    assert with_class_column(table, name).column(name).to_list() == ["cow", "cat"]


def test_a_row_that_is_no_longer_one_hot_is_refused():
    table = Table(pl.DataFrame({"y": ["[0, 1]", "[1, 1]"]}))
    with pytest.raises(InputError, match="row 2 does not"):
        with_class_column(table, "y (class)")


def test_new_rows_with_a_blank_truth_are_set_against_the_earlier_ones(tmp_path):
    in_lists().write_csv(tmp_path / "old.csv")
    in_lists().with_columns(y_true=None).write_csv(tmp_path / "new.csv")
    earlier = load(Input(Source(str(tmp_path / "old.csv")))).input
    applied = Input(Source(str(tmp_path / "new.csv")), earlier.roles, earlier=earlier)
    assert len(load(applied).new_rows.table) == len(K)
