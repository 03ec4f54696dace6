import numpy as np
import polars as pl
import pytest
from pytest import approx
from reviews import CASES
from sklearn.metrics import f1_score, roc_auc_score

from modelacc_gui import InputError, evaluate_table


def psi(before, after):
    shares = [(np.array(each) + 0.5) / (np.array(each) + 0.5).sum() for each in (before, after)]
    return (shares[1] - shares[0]) @ np.log(shares[1] / shares[0])


def two_months(name, values, before, after):
    outputs = np.repeat([*values, *values], [*before, *after])
    dates = np.repeat(["2025-01-15", "2025-02-15"], [sum(before), sum(after)])
    return pl.DataFrame({"date": dates, name: outputs})


@pytest.mark.parametrize(
    ("before", "after"),
    [([5, 195], [80, 120]), ([195, 5], [120, 80]), ([3, 7, 190], [40, 20, 140])],
)
def test_each_predicted_class_is_a_bin_of_its_own(before, after):
    frame = two_months("y_pred", list("abc")[: len(before)], before, after)
    result = evaluate_table(
        frame.with_columns(y_true=frame["y_pred"].shuffle(0)),
        truth="y_true",
        prediction="y_pred",
        period="month",
    )
    assert result["periods"][1]["models"][0]["psi"] == approx(psi(before, after))


def test_scores_below_a_crowded_top_score_have_a_bin():
    frame = two_months("score", [0.2, 0.9], [5, 195], [80, 120])
    result = evaluate_table(frame.with_columns(y_true=pl.int_range(400) % 2), period="month")
    assert result["periods"][1]["models"][0]["psi"] == approx(psi([5, 195, 0], [80, 120, 0]))


WEIGHTLESS = pl.DataFrame(
    CASES
    | {
        "date": ["2025-01-05"] * 2 + ["2025-02-05"] * 3 + ["2025-03-05"] * 3,
        "sample_weight": [0, 0, 1, 2, 1, 1, 2, 1],
    }
)


def test_the_first_period_with_weight_is_the_reference():
    periods = evaluate_table(WEIGHTLESS, period="month")["periods"]
    assert [each["models"][0]["psi"] for each in periods[:2]] == [None, 0]


def test_a_chosen_reference_without_weight_names_the_remedy():
    with pytest.raises(InputError, match=r"2025-01, has no weight.*reference_period"):
        evaluate_table(WEIGHTLESS, period="month", reference_period="2025-01")


@pytest.mark.parametrize("metric", ["roc_auc", "average_precision"])
def test_one_group_gives_its_figures_without_a_winner(metric):
    result = evaluate_table(
        pl.DataFrame(CASES), group="region", where="region=south", bootstrap=20, metric=metric
    )
    assert (result["models"][1]["roc_auc"], result["comparisons"][0]["winner"]) == (0.75, None)


@pytest.mark.parametrize("reference", ["f", "m"])
def test_a_group_with_nobody_flagged_is_a_disparity(reference):
    frame = pl.DataFrame(
        {
            "sex": ["f"] * 120 + ["m"] * 80,
            "y_true": [0, 1] * 100,
            "score": [0.1, 0.3] * 60 + [0.2, 0.9] * 40,
        }
    )
    findings = evaluate_table(frame, fairness="sex", reference=reference)["findings"]
    assert "disparity" in [each["kind"] for each in findings]


@pytest.mark.parametrize("average", ["macro", "micro", "weighted"])
def test_an_ignored_class_leaves_the_averages(average):
    frame = pl.DataFrame({"y_true": list("aaaabbbcOOO"), "y_pred": list("aaObbbacOaO")})
    kept = frame.filter(pl.col("y_true") != "O")
    expected = f1_score(kept["y_true"], kept["y_pred"], labels=list("abc"), average=average)
    model = evaluate_table(frame, ignore_label="O", bootstrap=20)["models"][0]
    assert model[f"{average}_f1"] == approx(expected)


KNOWN = np.array([[1, 0, 0], [0, 1, 1], [0, 1, 0], [1, 0, 1], [0, 0, 0], [0, 1, 1]])
SCORES = np.random.default_rng(0).random(KNOWN.shape).round(3)


def as_columns(truth):
    names = ("cough", "fever", "rash")
    truths = {f"true_{name}": truth[:, n] for n, name in enumerate(names)}
    return pl.DataFrame(truths | {f"prob_{name}": SCORES[:, n] for n, name in enumerate(names)})


def as_lists(truth):
    return pl.DataFrame({"labels": truth.tolist(), "probabilities": SCORES.tolist()})


@pytest.mark.parametrize("layout", [as_columns, as_lists])
@pytest.mark.parametrize("options", [{}, {"ignore_label": "-1"}])
def test_an_unknown_label_is_no_negative(layout, options):
    truth = KNOWN.copy()
    truth[2, 0] = -1
    result = evaluate_table(layout(truth), **options)
    expected = roc_auc_score(np.delete(KNOWN, 2, 0), np.delete(SCORES, 2, 0))
    assert result["models"][0]["roc_auc"] == approx(expected)
    assert "-1, which means unknown" in " ".join(result["warnings"])


@pytest.mark.parametrize("layout", [as_columns, as_lists])
def test_beside_one_alone_minus_one_means_no(layout):
    model = evaluate_table(layout(2 * KNOWN - 1))["models"][0]
    assert model["roc_auc"] == approx(roc_auc_score(KNOWN, SCORES))
