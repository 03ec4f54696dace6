import numpy as np
import polars as pl
import pytest
from pytest import approx
from sklearn.metrics import roc_auc_score
from support import SAMPLES, review_of, transactions

from modelacc_gui import InputError
from modelacc_gui.analyses.datasets.ranked import dataset_scores
from modelacc_gui.analyses.datasets.topic import rank_result
from modelacc_gui.data.roles import DatasetRoles, Input
from modelacc_gui.data.table import Source
from modelacc_gui.request.opening import opened, opened_for_ranking
from modelacc_gui.review.questions.asking import Asker


def test_wide_and_long_score_tables_rank_alike_and_gaps_are_reported(write):
    long = pl.read_csv(SAMPLES / "benchmark_scores.csv")
    wide = write(long.pivot("model", index="dataset"))
    with pytest.raises(InputError, match="higher_is_better="):
        review_of(wide)
    roles, ask = DatasetRoles(higher_is_better=True), Asker()
    assert (
        rank_result(ask, opened(ask, Input(Source(wide), roles))).as_json()
        == rank_result(ask, review_of(write(long, "l.csv"))).as_json()
    )
    holed = rank_result(ask, review_of(write(long.slice(1)))).as_json()
    assert len(holed["datasets"]) == 15 and "boosting on dataset 01" in holed["warnings"][0]


def test_several_files_and_one_split_file_give_the_same_scores(write):
    frame, ask = transactions(), Asker()
    parts = frame.sort("region").partition_by("region")
    files = [Source(write(part.drop("region"), f"{part['region'][0]}.csv")) for part in parts]
    expected = [
        [roc_auc_score(part["y_true"], part[name]) for name in ("score_a", "score_b")]
        for part in parts
    ]
    for sources, roles in (
        (files, DatasetRoles()),
        ([Source(write(frame))], DatasetRoles(dataset="region")),
    ):
        table = dataset_scores(ask, opened_for_ranking(ask, sources, roles, None))
        assert table.datasets == ("east", "north", "south") and table.scores == approx(
            np.array(expected)
        )
