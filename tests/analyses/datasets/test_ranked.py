"""Scores by dataset, from a column or from several files."""

import numpy as np
import pytest
from panel_support import binary, prices, regression, with_settings
from sklearn import metrics as sk
from table_support import built, mentions, notes_of, predicted, same, table_of

from modelacc_gui.analyses.datasets.ranked import dataset_scores, ranked
from modelacc_gui.errors import InputError, Unavailable
from modelacc_gui.review.questions.asking import Asker
from modelacc_gui.review.state.review import Review


def files(*frames):
    return tuple(
        built(
            table_of(frame, f"set{n}.csv"),
            "regression",
            predicted(*frame.drop("town", "area", "y").columns),
        )
        for n, frame in enumerate(frames)
    )


def test_a_column_splits_the_predictions_into_datasets():
    found = dataset_scores(Asker(), regression(dataset_column="town", dataset_metric="mae"))
    rows = prices().filter(town="c")
    assert (found.datasets, found.models, found.higher_is_better) == (
        ("a", "b", "c"),
        ("far", "near"),
        False,
    )
    assert same(
        found.scores[2], [sk.mean_absolute_error(rows["y"], rows[name]) for name in found.models]
    )


@pytest.mark.parametrize(("metric", "is_rising"), [("r2", True), ("mse", False)])
def test_the_direction_is_the_metrics(metric, is_rising):
    split = regression(dataset_column="town", dataset_metric=metric)
    several = with_settings(
        Review(dataset_files=files(prices(), prices(30, 1))), dataset_metric=metric
    )
    assert [dataset_scores(Asker(), each).higher_is_better for each in (split, several)] == [
        is_rising
    ] * 2


def test_files_are_matched_by_their_models_names():
    second = prices(30, 1).drop("far")
    found = dataset_scores(Asker(), Review(dataset_files=files(prices(), second)))
    assert found.datasets == ("set0", "set1")
    assert same(found.scores[1], [np.nan, sk.mean_squared_error(second["y"], second["near"])])


def test_progress_is_the_share_of_files_done():
    shares = []
    dataset_scores(Asker(progress=shares.append), Review(dataset_files=files(*[prices(9)] * 4)))
    assert [share for share in shares if share >= 0] == [0, 0.25, 0.5, 0.75]


def test_files_of_unlike_tasks_are_refused():
    with pytest.raises(InputError, match="mix"):
        dataset_scores(Asker(), Review(dataset_files=(regression().data, binary().data)))


def rank_of_files(*frames):
    return Asker()(ranked(dataset_scores(Asker(), Review(dataset_files=files(*frames)))))


def test_a_dataset_that_lacks_a_model_is_left_out():
    table = rank_of_files(prices(), prices(30, 1).drop("far"), prices(30, 2)).table
    assert table.datasets == ("set0", "set2")
    assert mentions(notes_of(table), " 1 dataset", "far on set1")


@pytest.mark.parametrize(
    ("frames", "cause"),
    [
        ([prices(), prices().drop("far")], "two datasets"),
        ([prices().drop("far")] * 2, "two models"),
    ],
)
def test_ranking_needs_two_of_each(frames, cause):
    with pytest.raises(Unavailable, match=cause):
        rank_of_files(*frames)
