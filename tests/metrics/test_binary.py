import numpy as np
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st
from pytest import approx
from sklearn import metrics as sk
from sklearn.calibration import calibration_curve
from sklearn.isotonic import IsotonicRegression
from statsmodels.stats.proportion import proportion_confint

from modelacc_gui import InputError
from modelacc_gui.metrics.binary import curves, gains
from modelacc_gui.metrics.binary.confusion import Confusion
from modelacc_gui.metrics.binary.goals import Goal, Stakes, starting_threshold
from modelacc_gui.metrics.binary.ranked_scores import rank_scores
from modelacc_gui.metrics.calibration import probabilities
from modelacc_gui.metrics.sample import Sample
from modelacc_gui.metrics.sorting import ascending, edges_below
from modelacc_gui.metrics.uncertainty.estimate import Z95, wilson

# Few distinct scores, so that ties are the rule.
ROWS = st.lists(
    st.tuples(st.booleans(), st.integers(0, 12), st.integers(0, 4)), min_size=2, max_size=40
)


def columns(rows):
    truth, level, weight = map(np.array, zip(*rows, strict=True))
    assume(weight[truth].any() and weight[~truth].any())
    return truth, level / 12, weight.astype(float)


@given(ROWS, st.booleans(), st.randoms())
def test_areas_agree_with_scikit_learn_in_any_row_order(rows, is_weighted, random):
    truth, scores, weights = columns(rows)
    weights = weights if is_weighted else None
    order = random.sample(range(len(truth)), len(truth))
    ranking = rank_scores(truth[order], scores[order], weights[order] if is_weighted else None)
    assert ranking.roc_auc().value == approx(sk.roc_auc_score(truth, scores, sample_weight=weights))
    expected = sk.average_precision_score(truth, scores, sample_weight=weights)
    assert ranking.average_precision().value == approx(expected)
    roc, pr = curves.roc_curve(ranking), curves.pr_curve(ranking)
    assert np.trapezoid(roc.y, roc.x) == approx(ranking.roc_auc().value)
    assert np.trapezoid(pr.y, pr.x) == approx(expected)


@given(st.lists(st.floats(allow_nan=False), min_size=1, max_size=20))
def test_many_scores_of_either_sign_sort_as_python_sorts_them(scores):
    many = np.resize(scores, 6_000)
    assert ascending(many).tolist() == sorted(many)


def test_areas_of_many_tied_logits_agree_with_scikit_learn():
    random = np.random.default_rng(0)
    truth = random.random(30_000) < 0.3
    logits = random.normal(truth - 0.5).round(1)  # With both 0.0 and -0.0.
    ranking = rank_scores(truth, logits)
    assert ranking.roc_auc().value == approx(sk.roc_auc_score(truth, logits))
    assert ranking.average_precision().value == approx(sk.average_precision_score(truth, logits))


@given(ROWS, st.integers(0, 12))
def test_the_operating_point_agrees_with_scikit_learn(rows, level):
    truth, scores, weights = columns(rows)
    flagged, given = scores >= level / 12, {"sample_weight": weights}
    confusion = rank_scores(truth, scores, weights).confusion_at(level / 12)
    assert confusion.cells == approx(sk.confusion_matrix(truth, flagged, **given).ravel())
    figures = confusion.scores(Sample(len(truth)), beta=2)
    assert figures["fbeta"].value == approx(sk.fbeta_score(truth, flagged, beta=2, **given))
    if figures["mcc"].value is not None:
        assert figures["mcc"].value == approx(
            sk.matthews_corrcoef(truth, flagged, **given), abs=1e-12
        )


def test_one_class_is_undefined_and_never_zero():
    ranking = rank_scores(np.zeros(3, bool), np.array([0.1, 0.2, 0.4]))
    figures = ranking.confusion_at(0.5).scores(Sample(5))
    undefined = [ranking.roc_auc(), ranking.average_precision(), figures["recall"], figures["f1"]]
    assert all(figure.value is None and figure.reason for figure in undefined)
    assert figures["accuracy"].value == 1


def test_infinite_scores_rank():
    ranking = rank_scores(np.array([True, False, True, False]), np.array([np.inf, 1, 2, -np.inf]))
    assert ranking.roc_auc().value == 1
    assert ranking.confusion_at(np.inf) == Confusion(tn=2, fp=0, fn=1, tp=1)


@given(st.integers(1, 500), st.floats(0, 1))
def test_wilson_agrees_with_statsmodels(trials, share):
    hits = round(trials * share)
    assert wilson(hits, trials) == approx(
        proportion_confint(hits, trials, method="wilson"), abs=1e-12
    )


@given(ROWS)
def test_delong_with_counts_is_the_pairwise_definition_on_expanded_rows(rows):
    truth, scores, counts = columns(rows)
    high, low = (np.repeat(scores[side], counts[side].astype(int)) for side in (truth, ~truth))
    assume(min(len(high), len(low)) > 1)
    wins = (high[:, None] > low) + (high[:, None] == low) / 2
    half = Z95 * np.sqrt(wins.mean(1).var(ddof=1) / len(high) + wins.mean(0).var(ddof=1) / len(low))
    interval = rank_scores(truth, scores, counts).roc_auc_with_delong().interval
    assert (
        interval is None
        if half < 1e-12
        else interval == approx(np.clip(wins.mean() + np.array([-half, half]), 0, 1))
    )


MERIT = {
    "max-fbeta": lambda c: 5 * c.tp / (5 * c.tp + 4 * c.fn + c.fp),
    "max-accuracy": lambda c: c.tp + c.tn,
    "youden": lambda c: c.tp * c.negatives - c.fp * c.positives,
    "min-cost": lambda c: -(c.fp + 3 * c.fn),
    "recall>=0.6": lambda c: 0 if c.tp >= 0.6 * c.positives - 1e-9 else None,
    "precision>=0.6": lambda c: c.tp if c.tp >= 0.6 * c.flagged - 1e-9 else None,
    "fpr<=0.25": lambda c: c.tp if c.fp <= 0.25 * c.negatives else None,
    "flagged<=9": lambda c: c.tp if c.flagged <= 9 else None,
}


@pytest.mark.parametrize("goal", MERIT)
@given(rows=ROWS)
def test_a_goal_gives_the_highest_of_the_best_observed_scores(goal, rows):
    truth, scores, weights = columns(rows)
    ranking = rank_scores(truth, scores, weights)
    merits = {t: MERIT[goal](ranking.confusion_at(t)) for t in set(scores[weights > 0])}
    nobody = MERIT[goal](ranking.confusion_at(2))
    if goal == "min-cost" and nobody > max(merits.values()):
        merits = {np.nextafter(ranking.highest, 2): nobody}
    allowed = [(round(merit, 12), t) for t, merit in merits.items() if merit is not None]
    solution = Goal.parse(goal).solve(ranking, Stakes(beta=2, cost_fp=1, cost_fn=3))
    assert bool(solution.shortfall) == (not allowed)
    assert solution.threshold == max(allowed)[1] if allowed else "nearest" in solution.shortfall


@pytest.mark.parametrize("text", ["recall<=0.9", "recall>=90", "best", "flagged<=5%", "fpr<=nan"])
def test_a_malformed_goal_is_refused(text):
    with pytest.raises(InputError, match="goal"):
        Goal.parse(text)


@pytest.mark.parametrize(("scores", "expected"), [([0.2, 0.3], 0.5), ([-2, 3], 0), ([4, 7], 7)])
def test_the_starting_threshold_suits_the_scores(scores, expected):
    assert (
        starting_threshold(rank_scores(np.array([False, True]), np.array(scores, float)))[0]
        == expected
    )


@given(ROWS)
def test_probability_scores_agree_with_scikit_learn(rows):
    truth, scores, weights = columns(rows)
    ranking, given = rank_scores(truth, scores, weights), {"sample_weight": weights}
    figures = probabilities.probability_figures(ranking)
    assert figures["brier"].value == approx(sk.brier_score_loss(truth, scores, **given))
    assert figures["log_loss"].value == approx(sk.log_loss(truth, scores, **given))
    bins = np.maximum(np.ceil(np.round(scores * 10, 9)), 1)
    gaps = [abs(((scores - truth) * weights)[bins == b].sum()) for b in range(1, 11)]
    assert figures["ece"].value == approx(sum(gaps) / weights.sum())
    parts = probabilities.recalibrate(ranking, figures["brier"].value)
    fitted = IsotonicRegression(out_of_bounds="clip").fit(scores, truth, **given).predict(scores)
    assert parts.uncertainty - parts.discrimination == approx(
        sk.brier_score_loss(truth, fitted, **given)
    )


def test_calibrated_rare_scores_look_calibrated_and_inflated_ones_do_not():
    random = np.random.default_rng(1)
    scores = probabilities.sigmoid(random.normal(-5, 1.6, 50_000))
    truth = random.random(len(scores)) < scores
    for factor, is_off in ((1, False), (1.5, True)):
        ranking = rank_scores(truth, np.minimum(1, factor * scores))
        bins = probabilities.reliability(ranking, probabilities.equal_count_edges(ranking, 10))
        assert (bins.p_values(bins.shares(Sample(len(truth)))).min() < 0.005) == is_off
        assert bins.observed == approx(
            calibration_curve(truth, scores, n_bins=10, strategy="quantile")[0]
        )


@given(ROWS, st.lists(st.integers(0, 12), min_size=40, max_size=40))
def test_dominance_hull_and_partial_area_agree_with_a_fine_grid(rows, others):
    truth, scores, _ = columns(rows)
    rival = np.array(others[: len(truth)], float)
    a, b = (curves.roc_curve(rank_scores(truth, each)) for each in (scores, rival))
    grid = (np.arange(20_000) + 0.5) / 20_000
    heights = [np.interp(grid, *sk.roc_curve(truth, each)[:2]) for each in (scores, rival)]
    found, hull = curves.dominance(a, b), curves.convex_hull([a, b])
    for ranges, gap in (
        (found.a_leads, heights[0] - heights[1]),
        (found.b_leads, heights[1] - heights[0]),
    ):
        assert sum(high - low for low, high in ranges) == approx((gap > 1e-9).mean(), abs=2e-3)
    assert (np.interp(grid, hull.x, hull.y) >= np.maximum(*heights) - 1e-9).all()
    assert curves.partial_auc(a, 0.1, 0.4) == approx(heights[0][2000:8000].sum() / 20_000, abs=1e-3)


def test_business_figures_by_hand():
    ranking = rank_scores(np.array([1, 0, 1, 0, 0], bool), np.array([0.9, 0.8, 0.4, 0.3, 0.1]))
    at = np.array([0.35])
    assert gains.net_benefit(ranking, at) == approx(2 / 5 - 1 / 5 * 0.35 / 0.65)
    assert gains.cost_per_row(ranking, at, 2, 7, 0.4) == approx(2 / 5)
    assert gains.gains_curve(ranking).limit(np.array([0.2, 0.6]), "right") == approx([0.5, 1])
    rare = ranking.confusion_at(0.35).at_prevalence(0.1)
    assert rare.scores(Sample(5))["precision"].value == approx(0.1 / (0.1 + 0.9 / 3))


def test_values_are_placed_among_edges_as_numpy_places_them():
    edges = np.array([-np.inf, -1.0, 0.0, 0.5, 0.5, 2.0, np.nan])
    values = np.append(np.random.default_rng(0).normal(size=500).round(1), [*edges, np.inf, -0.0])
    assert edges_below(values, edges).tolist() == edges.searchsorted(values).tolist()
