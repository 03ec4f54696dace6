import numpy as np
import polars as pl
import pytest
from panel_support import rows_of, shown, wilson
from pytest import approx
from reviews import reviewing

from modelacc_gui import evaluate_table
from modelacc_gui.analyses.clinical.paper_table import PAPER_TABLE
from modelacc_gui.errors import InputError

COUNTED = pl.DataFrame(
    [
        ("negative", "Indeterminate", "b", 7),
        ("positive", "positive", "a", 30),
        ("negative", "negative", "a", 90),
        ("positive", "invalid", "a", 4),
        ("positive", "negative", "b", 6),
        ("negative", "positive", "a", 13),
    ],
    ["reference", "prediction", "site", "n"],
    orient="row",
)
FRAME = COUNTED[np.random.default_rng(0).permutation(np.repeat(range(6), COUNTED["n"]))].drop("n")


def model_of(frame=FRAME, **options):
    return evaluate_table(frame, **options)["models"][0]


def test_an_indeterminate_result_is_no_third_class():
    result = evaluate_table(FRAME)
    assert (result["task"], result["rows"]["dropped"]) == ("binary", 11)
    assert [result["models"][0][key] for key in ("tp", "fp", "fn", "tn")] == [30, 13, 6, 90]


@pytest.mark.parametrize(
    ("frame", "options"), [(FRAME, {}), (COUNTED, {"count": "n"}), (COUNTED, {"weight": "n"})]
)
def test_the_best_and_the_worst_case_count_them_as_right_and_as_wrong(frame, options):
    found = model_of(frame, **options)["abstain"]
    cases = [
        found[case][key]
        for case in ("best_case", "worst_case")
        for key in ("recall", "specificity")
    ]
    assert cases == approx([34 / 40, 97 / 110, 30 / 40, 90 / 110])
    assert (found["coverage"], found["accuracy"]) == approx((139 / 150, 120 / 139))


def test_the_cases_have_wilsons_intervals():
    assert model_of()["abstain"]["worst_case"]["intervals"]["recall"] == approx(wilson(30, 40))


def test_a_filter_applies_to_them_too():
    assert model_of(where="site=a")["abstain"]["coverage"] == approx(133 / 137)


def test_they_follow_the_positive_class():
    assert model_of(positive="negative")["abstain"]["best_case"]["recall"] == approx(97 / 110)


def test_the_table_for_a_paper_gives_both_cases():
    found = dict(rows_of(shown(PAPER_TABLE, reviewing(FRAME.to_dict())).grids[0]))
    titles = ("Share with an answer", "Sensitivity, best case", "Specificity, worst case")
    assert [found[title] for title in titles] == approx([139 / 150, 34 / 40, 90 / 110])


def test_mapped_to_a_class_they_are_answers():
    model = model_of(map=["Indeterminate=positive", "invalid=negative"])
    assert (model["fp"], model["fn"], model["abstain"]) == (20, 10, None)


def test_a_word_that_the_truth_uses_is_a_class():
    frame = FRAME.with_columns(pl.col("reference", "prediction").replace("negative", "invalid"))
    assert evaluate_table(frame, positive="positive")["rows"]["dropped"] == 7


def test_a_test_that_never_answers_is_refused():
    with pytest.raises(InputError, match="each has an indeterminate result"):
        model_of(FRAME.with_columns(prediction=pl.lit("equivocal")), prediction="prediction")
