import numpy as np
import pytest
from pytest import approx
from scored_rows import COUNTS, GROUPS, SCORES, SIZE, TRUTH, VALUES, WEIGHTS
from sklearn import metrics as sk

from modelacc_gui.errors import ignore_progress
from modelacc_gui.metrics.binary.ranked_scores import rank_scores
from modelacc_gui.metrics.sample import Sample
from modelacc_gui.metrics.uncertainty.bootstrap import (
    BAND_GRID,
    bootstrap,
    class_cells_scorer,
    combine,
    label_scorer,
    macro_scorer,
    mean_scorer,
    probability_scorer,
    ranking_scorer,
    regression_scorer,
    resample,
    resample_cells,
)

DRAWN = np.random.default_rng(1).poisson(1.2, SIZE).astype(float)
CLASSES = np.random.default_rng(2).choice(4, (2, SIZE), p=[0.4, 0.1, 0.3, 0.2])


def rounds_of(sample, rounds=6, seed=3):
    return np.array([drawn.copy() for drawn in resample(sample, rounds, seed)])


def ranking_figures(truth, scores, drawn):
    ranking = rank_scores(truth, scores)
    return ranking_scorer(ranking, ranking.cells_of(truth, scores), bands=True)(drawn)


@pytest.mark.parametrize("size", [7, 40_000, 140_001])
def test_a_round_draws_as_many_rows_as_there_are(size):
    assert rounds_of(Sample(size), 3).sum(axis=1).tolist() == [size] * 3


@pytest.mark.parametrize("size", [7, 40_000])
def test_rounds_follow_the_seed(size):
    random = np.random.default_rng(3)
    expected = [np.bincount(random.integers(0, size, size), minlength=size) for _ in range(5)]
    assert np.array_equal(rounds_of(Sample(size), 5), expected)


@pytest.mark.parametrize("size", [50, 100_000, 600_000])
def test_each_round_counts_the_generators_next_picks(size):
    random = np.random.default_rng(3)
    rounds = 0
    for drawn in resample(Sample(size), 12, 3):
        assert np.array_equal(drawn, np.bincount(random.integers(0, size, size), minlength=size))
        rounds += 1
    assert rounds == 12


def test_counts_are_resampled_as_their_expanded_rows():
    counts = np.array([3.0, 1, 2])
    grouped, expanded = (
        next(resample(Sample(3, counts=counts), 1, 5)),
        next(resample(Sample(6), 1, 5)),
    )
    assert grouped.tolist() == np.add.reduceat(expanded, [0, 3, 4]).tolist()


def test_huge_counts_are_drawn_in_proportion():
    counts = np.array([4e6, 1e6, 9e6])
    assert rounds_of(Sample(3, counts=counts)) == approx(np.tile(counts, (6, 1)), rel=0.01)


def test_importance_multiplies_the_draws():
    assert rounds_of(Sample(SIZE, importance=WEIGHTS)) == approx(rounds_of(Sample(SIZE)) * WEIGHTS)


def test_groups_are_drawn_whole():
    found = rounds_of(Sample(SIZE, counts=COUNTS, groups=GROUPS))
    assert found.tolist() == (rounds_of(Sample(10))[:, GROUPS] * COUNTS).tolist()


def test_models_are_scored_on_the_same_rounds():
    scorers = [mean_scorer({"mean": VALUES}), mean_scorer({"mean": SCORES})]
    first, second = bootstrap(scorers, Sample(SIZE), 6, 3)
    assert first["mean"] == approx(rounds_of(Sample(SIZE)) @ VALUES / SIZE)
    assert second["mean"] == approx(rounds_of(Sample(SIZE)) @ SCORES / SIZE)


def test_progress_is_the_share_of_rounds_done():
    shares = []
    bootstrap([mean_scorer({"mean": VALUES})], Sample(SIZE), 4, 0, shares.append)
    assert shares == [0, 0.25, 0.5, 0.75]


def test_a_table_of_counts_is_resampled_as_a_multinomial():
    draws = resample_cells(
        np.array([2, 0, 2]), 3, Sample(3, counts=np.array([5.0, 10, 25])), 4000, 0, ignore_progress
    )
    assert draws.mean(axis=0) == approx([10, 0, 30], abs=0.2)
    assert draws.var(axis=0) == approx([7.5, 0, 7.5], rel=0.1)


def test_the_cells_of_weighted_rows_are_summed_from_resampled_rows():
    sample = Sample(SIZE, importance=WEIGHTS)
    found = resample_cells(CLASSES[0], 4, sample, 6, 3, ignore_progress)
    assert found == approx(rounds_of(sample) @ np.eye(4)[CLASSES[0]])


@pytest.mark.parametrize(
    ("key", "oracle"),
    [("roc_auc", sk.roc_auc_score), ("average_precision", sk.average_precision_score)],
)
def test_a_round_has_scikit_learns_areas(key, oracle):
    expected = oracle(TRUTH, SCORES, sample_weight=DRAWN)
    assert ranking_figures(TRUTH, SCORES, DRAWN)[key] == approx(expected)


def test_bands_are_measured_at_the_squares_of_even_steps():
    assert np.sqrt(BAND_GRID) == approx(np.arange(81) / 80)


@pytest.mark.parametrize("scores", [SCORES, SCORES.round(1), (1 - SCORES).round(1), SCORES > 0.6])
def test_a_rounds_roc_band_follows_scikit_learns_curve(scores):
    fpr, recall, _ = sk.roc_curve(TRUTH, scores, sample_weight=WEIGHTS)
    found = ranking_figures(TRUTH, scores.astype(float), WEIGHTS)["roc_band"]
    assert found == approx(np.interp(BAND_GRID + 1e-12, fpr, recall), abs=1e-9)


def test_a_rounds_precision_band_is_at_the_first_threshold_to_reach_each_recall():
    weights = WEIGHTS * (SCORES < 0.9)
    precision, recall, _ = sk.precision_recall_curve(TRUTH, SCORES, sample_weight=weights)
    expected = [precision[recall >= max(n / 80, 1e-9) - 1e-12][-1] for n in range(81)]
    assert ranking_figures(TRUTH, SCORES, weights)["pr_band"] == approx(expected)


@pytest.mark.parametrize(
    ("truth", "drawn"), [(TRUTH, TRUTH), (TRUTH, ~TRUTH), (TRUTH & False, DRAWN)]
)
def test_a_round_of_one_class_has_no_figure_of_the_ranking(truth, drawn):
    found = ranking_figures(truth, SCORES, drawn.astype(float))
    assert np.isnan(np.hstack(list(found.values()))).tolist() == [True] * (2 + 2 * 81)


def test_bands_are_measured_only_on_request():
    ranking = rank_scores(TRUTH, SCORES)
    found = ranking_scorer(ranking, ranking.cells_of(TRUTH, SCORES))(DRAWN)
    assert set(found) == {"roc_auc", "average_precision"}


def test_a_round_has_the_figures_of_its_probabilities():
    found = probability_scorer(TRUTH, SCORES)(DRAWN)
    bins = np.ceil(np.round(SCORES * 10, 9)).astype(int) - 1
    gaps = np.bincount(bins, DRAWN * (SCORES - TRUTH), 10) / DRAWN.sum()
    assert found == {
        "brier": approx(sk.brier_score_loss(TRUTH, SCORES, sample_weight=DRAWN)),
        "log_loss": approx(sk.log_loss(TRUTH, SCORES, sample_weight=DRAWN)),
        "ece": approx(np.abs(gaps).sum()),
        "ece_gaps": approx(gaps),
    }


def test_a_macro_area_skips_the_classes_that_have_none():
    scorer = macro_scorer([TRUTH, TRUTH & False, ~TRUTH], [SCORES, SCORES, VALUES])
    pairs = [(TRUTH, SCORES), (~TRUTH, VALUES)]
    expected = np.mean([sk.roc_auc_score(*pair, sample_weight=DRAWN) for pair in pairs])
    assert scorer(DRAWN)["roc_auc"] == approx(expected)


def test_a_round_has_scikit_learns_average_over_the_classes_that_count():
    expected = sk.fbeta_score(
        *CLASSES, beta=3, labels=[0, 2, 3], average="macro", sample_weight=DRAWN
    )
    assert label_scorer(*CLASSES, 4, 3, ignored=[1])(DRAWN)["macro_fbeta"] == approx(expected)


def test_a_round_has_each_classs_table():
    expected = sk.multilabel_confusion_matrix(*CLASSES, sample_weight=WEIGHTS).reshape(4, 4)
    assert class_cells_scorer(*CLASSES, 4)(WEIGHTS)["cells"] == approx(expected)


@pytest.mark.parametrize(
    ("key", "oracle"),
    [
        ("r2", sk.r2_score),
        ("mape", sk.mean_absolute_percentage_error),
        ("median_absolute_error", sk.median_absolute_error),
    ],
)
def test_a_round_has_scikit_learns_errors(key, oracle):
    expected = oracle(VALUES, 9 * SCORES, sample_weight=WEIGHTS)
    assert regression_scorer(VALUES, 9 * SCORES)(WEIGHTS)[key] == approx(expected)


def test_of_combined_scorers_the_last_to_give_a_figure_counts():
    combined = combine([lambda _: {"a": 1, "b": 2}, lambda _: {"b": 3}])
    assert combined(DRAWN) == {"a": 1, "b": 3}


def test_a_row_that_counts_many_cases_is_drawn_more_often_than_a_byte_holds():
    sample = Sample(2, counts=np.array([900.0, 100.0]))
    assert [drawn.sum() for drawn in resample(sample, 3, 0)] == [1000] * 3
