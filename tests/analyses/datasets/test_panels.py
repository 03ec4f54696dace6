"""Ranks across datasets, against SciPy's."""

import re

import numpy as np
import pytest
from panel_support import controls_of, holding, regression, rows_of, shown, spans, tick_names
from scipy import stats
from table_support import mentions, same, table_of

from modelacc_gui.analyses.datasets.panels import RANK_TESTS, RANKS
from modelacc_gui.analyses.datasets.topic import rank_result
from modelacc_gui.data.roles import DatasetRoles, Input
from modelacc_gui.data.tables.datasets import build_datasets
from modelacc_gui.review.questions.asking import Asker

SCORES = {"knn": [0.61, 0.9, 0.5, 0.7], "svm": [0.8, 0.7, 0.9, 0.85], "tree": [0.7, 0.8, 0.3, 0.7]}


def benchmark(scores=SCORES, higher=True, **settings):
    size = len(next(iter(scores.values())))
    table = table_of({"set": [f"d{n}" for n in range(size)], **scores})
    roles = DatasetRoles(dataset="set", values=tuple(scores), higher_is_better=higher)
    return holding(build_datasets(table, roles, Input(table.source, roles)), **settings)


def steady(order, size=10):
    """The models keep the same order on every dataset."""
    return benchmark(
        {name: [level * (1 + n / 7) for n in range(size)] for name, level in order.items()}
    )


def test_the_map_has_the_best_model_first():
    panel = shown(RANKS, benchmark())
    plot = panel.plots[0]
    (heat,) = plot.marks
    ranks = np.array([[1, 3, 2], [3, 1, 2], [1, 2, 3], [1, 2.5, 2.5]])
    assert tick_names(plot.x) == list(panel.behind.columns[1:]) == ["svm", "knn", "tree"]
    assert same(heat.shades, (3 - ranks) / 2)
    assert (heat.box, heat.text(3, 1), plot.x.flipped) == ((-0.5, 2.5, -0.5, 3.5), "2.5", False)
    assert rows_of(panel.behind)[0] == ["d0", 0.8, 0.61, 0.7]


def test_shades_run_from_the_worst_to_the_best_of_any_number():
    (heat,) = shown(RANKS, steady({"a": 2, "b": 4, "c": 1, "d": 3})).plots[0].marks
    assert same(heat.shades[0], [1, 2 / 3, 1 / 3, 0])


@pytest.mark.parametrize(
    ("at", "parts"),
    [
        ((1.2, 1.8), ("knn", "d2", "0.5")),
        ((-4, -4), ("svm", "d0", "0.8")),
        ((9, 9), ("tree", "d3", "0.7")),
    ],
)
def test_the_pointer_reads_the_nearest_score(at, parts):
    assert mentions(shown(RANKS, benchmark()).plots[0].readout(*at), *parts)


def test_the_winner_is_named_with_where_it_loses():
    panel = shown(RANKS, benchmark())
    assert mentions(panel.answer, "'svm' has", "1.50", 4)
    assert mentions(panel.detail, "by chance alone", 1, "d1", "knn")


def test_lower_scores_can_be_the_better():
    assert "'tree'" in shown(RANKS, benchmark(higher=False)).answer


def test_tied_winners_are_both_named():
    assert mentions(
        shown(RANKS, benchmark({"a": [1, 4], "b": [2, 3]})).answer, "'a'", "'b'", "share"
    )


@pytest.mark.parametrize(
    ("order", "names"),
    [
        ({"a": 3, "b": 1, "c": 2}, "abc"),
        ({"a": 1, "b": 3, "c": 2}, "bac"),
        ({"a": 1, "b": 2, "c": 3}, "cab"),
    ],
)
def test_a_steady_winner_beats_the_others(order, names):
    detail = shown(RANKS, steady(order)).detail
    assert re.findall(r"'(\w)'", detail) == [names[0]]
    assert mentions(detail, "beats all the others", "never beaten")


def test_of_two_that_share_the_best_rank_the_loser_is_named():
    scores = {"a": [3, 3, 2, 2], "b": [2, 2, 3, 3], "c": [1, 1, 1, 1]}
    assert "'a' loses on 2 datasets" in shown(RANKS, benchmark(scores)).detail


def test_friedmans_test_alone_shows_no_difference():
    detail = shown(RANKS, steady({"a": 1, "b": 3, "c": 2}, 4)).detail
    assert detail.startswith("No one model surely beats another, though the ranks as a whole")


def test_each_model_stands_at_its_mean_rank():
    plot = shown(RANK_TESTS, benchmark()).plots[0]
    points = plot.marks[-1]
    assert same([points.x, points.y], [[1.5, 2.125, 2.375], [0, 1, 2]])
    assert tick_names(plot.y) == ["svm  1.50", "knn  2.12", "tree  2.38"]
    assert plot.x.ticks == ((1, "1"), (2, "2"), (3, "3"))


def test_models_not_told_apart_share_a_bar_at_the_left():
    plot = shown(RANK_TESTS, benchmark()).plots[0]
    bar, _ = plot.marks
    assert same([bar.y0[0], bar.y1[0]], [-0.2, 2.2])
    assert plot.x.low < bar.x0[0] < 1


def test_models_that_all_differ_share_no_bar():
    assert len(shown(RANK_TESTS, steady({"a": 1, "b": 4, "c": 2, "d": 3})).plots[0].marks) == 1


def test_the_grids_count_wins_against_losses():
    pairs, standings, losses = shown(RANK_TESTS, benchmark()).grids
    assert [row[:3] for row in rows_of(pairs)] == [
        ["knn", "svm", "1–0–3"],
        ["knn", "tree", "2–1–1"],
        ["svm", "tree", "3–0–1"],
    ]
    assert [row[:2] for row in rows_of(standings)] == [
        ["knn", 2.125],
        ["svm", 1.5],
        ["tree", 2.375],
    ]
    assert rows_of(losses) == [["d1", "knn, tree"]]


@pytest.mark.parametrize(("size", "pairs"), [(4, 0), (10, 3)])
def test_the_answer_counts_the_pairs_that_differ(size, pairs):
    assert mentions(shown(RANK_TESTS, steady({"a": 1, "b": 3, "c": 2}, size)).detail, pairs, 3)


def test_friedmans_test_is_scipys():
    expected = stats.friedmanchisquare(*SCORES.values())
    assert mentions(
        shown(RANK_TESTS, benchmark()).footnote,
        f"{expected.statistic:.2f}",
        f"{expected.pvalue:.2f}",
    )


def test_a_table_of_scores_has_nothing_to_choose():
    assert controls_of(RANKS, benchmark()) == {}


@pytest.mark.parametrize(
    ("column", "labels"), [(None, ["Datasets from"]), ("town", ["Datasets from", "Metric"])]
)
def test_a_column_of_names_can_split_predictions(column, labels):
    controls = controls_of(RANKS, regression(dataset_column=column))
    assert list(controls) == labels
    assert controls["Datasets from"].options == ((None, "choose…"), ("town", "town"))


def test_the_json_names_the_models_of_each_pair():
    found = rank_result(Asker(), benchmark()).as_json()
    assert [(each["name"], each["mean_rank"]) for each in found["models"]] == [
        ("knn", 2.125),
        ("svm", 1.5),
        ("tree", 2.375),
    ]
    assert [found["pairs"][2][key] for key in ("a", "b", "wins", "losses")] == ["svm", "tree", 3, 1]


def test_one_bar_spans_all_the_models_that_are_not_told_apart():
    bar = shown(RANK_TESTS, benchmark()).plots[0].marks[0]
    assert same([bar.y0, bar.y1], [[-0.2], [2.2]])


@pytest.mark.parametrize(
    ("order", "names"), [({"a": 1, "b": 3, "c": 3}, "ba"), ({"a": 3, "b": 3, "c": 1}, "ac")]
)
def test_only_those_that_are_beaten_are_named(order, names):
    assert re.findall(r"'(\w)'", shown(RANK_TESTS, steady(order)).answer) == list(names)


def test_mean_ranks_are_plotted_best_first():
    plot = shown(RANK_TESTS, benchmark()).plots[0]
    assert same([plot.marks[-1].x, plot.marks[-1].y], [[1.5, 2.125, 2.375], [0, 1, 2]])
    assert tick_names(plot.y) == ["svm  1.50", "knn  2.12", "tree  2.38"]
    assert plot.x.ticks == ((1, "1"), (2, "2"), (3, "3"))
    assert spans(plot.x, 1, 3)
