"""Each format as its own documentation allows it, and what goes out again."""

import decimal

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from pytest import approx
from support import review_of

from modelacc_gui import InputError, evaluate_file

ROWS = pd.DataFrame({"y_true": [1, 0, 1, 0], "score": [0.9, 0.6, 0.4, 0.1]})


def auc(path, **options):
    return evaluate_file(path, **options)["models"][0]["roc_auc"]


@pytest.mark.parametrize("orient", ["records", "columns", "index", "split", "table"])
def test_every_orient_of_pandas_json(write, orient):
    assert auc(write(ROWS.to_json(orient=orient), "t.json")) == 0.75


def test_a_period_column_reads_as_its_periods(tmp_path):
    ROWS.assign(month=pd.PeriodIndex(["2024-01"] * 2 + ["2024-02"] * 2, freq="M")).to_parquet(
        tmp_path / "t.parquet"
    )
    assert (
        review_of(tmp_path / "t.parquet")
        .data.table.column("month")
        .cast(pl.String)[0]
        .startswith("2024-01")
    )


def test_a_column_with_no_role_never_makes_a_file_unreadable(tmp_path):
    table = pa.Table.from_pandas(ROWS)
    table = table.append_column("at", pa.array([0] * 4, pa.timestamp("s", "+05:30")))
    table = table.append_column("big", pa.array([decimal.Decimal(1)] * 4, pa.decimal256(60, 2)))
    table = table.append_column("kind", pa.array([None] * 4).dictionary_encode())
    with pa.ipc.new_file(tmp_path / "t.arrow", table.schema) as writer:
        writer.write_table(table)
    assert auc(tmp_path / "t.arrow") == 0.75


def test_a_hive_folder_with_encoded_and_null_partitions_and_bare_parts(tmp_path):
    for folder, rows in (
        ("city=S%C3%A3o%20Paulo", ROWS[:2]),
        ("city=__HIVE_DEFAULT_PARTITION__", ROWS[2:]),
    ):
        (tmp_path / "t" / folder).mkdir(parents=True)
        pq.write_table(
            pa.Table.from_pandas(rows, preserve_index=False), tmp_path / "t" / folder / "000000_0"
        )
    assert auc(tmp_path / "t") == 0.75
    assert evaluate_file(tmp_path / "t", where="city=São Paulo")["rows"]["used"] == 2


def test_wekas_distributions_quoted_classes_and_unknown_truths(write):
    text = """inst#,actual,predicted,error,distribution,
1,'1:very good','1:very good',,*0.9,0.1
2,2:bad,'1:very good',+,*0.6,0.4
3,'1:very good',2:bad,+,0.4,*0.6
4,2:bad,2:bad,,0.1,*0.9
5,1:?,2:bad,,0.2,*0.8
"""
    result = evaluate_file(write(text))
    assert (result["classes"], result["rows"]["dropped"]) == (["bad", "very good"], 1)
    assert result["models"][0]["roc_auc"] == 0.75


def test_arff_with_spaces_and_comments(write):
    text = """% made by hand
@RELATION r
@ATTRIBUTE 'y true' { no , yes }
@attribute score\tnumeric % the model's
@data
yes , 0.9
% a comment among the rows
no, 0.6
'yes',0.4
no ,0.1
"""
    assert auc(write(text, "t.arff")) == 0.75


@pytest.mark.parametrize("error", ["#SPILL!", "#CALC!"])
def test_a_spreadsheets_error_is_no_class(write, error):
    result = evaluate_file(write(ROWS.to_csv(index=False) + f"{error},0.5\n"))
    assert (result["classes"], result["rows"]["dropped"]) == (["0", "1"], 1)


def test_lists_of_logits_are_one_model_in_any_container(write, tmp_path):
    logits = np.random.default_rng(0).normal(size=(30, 3))
    truth = np.arange(30) % 3
    frame = pd.DataFrame({"label": truth, "logits": logits.tolist()})
    frame.to_parquet(tmp_path / "t.parquet")
    np.savez(tmp_path / "t.npz", predictions=logits, label_ids=truth)
    shares = np.exp(logits) / np.exp(logits).sum(axis=1, keepdims=True)
    paths = [
        write(frame.to_csv(index=False)),
        write(frame.to_json(orient="records", lines=True), "t.jsonl"),
        tmp_path / "t.parquet",
        tmp_path / "t.npz",
    ]
    for path in paths:
        (model,) = evaluate_file(path)["models"]
        assert model["log_loss"] == approx(-np.log(shares[np.arange(30), truth]).mean())


def test_a_binary_file_is_not_told_to_become_text(write):
    with pytest.raises(InputError) as refusal:
        evaluate_file(write(b"\x89HDF\r\n\x1a\n" + bytes(200), "t.h5"))
    assert "a format that can be read" in str(refusal.value) and "Save" not in str(refusal.value)
