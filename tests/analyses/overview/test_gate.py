import numpy as np
import polars as pl
import pytest
from panel_support import arrays, binary, cut_at, loans, wilson
from pytest import approx
from support import review_of
from table_support import mentions, table_of

from modelacc_gui import InputError, evaluate_file, evaluate_table
from modelacc_gui.analyses.overview.gate import (
    checked_requirements,
    requirements_change,
    requirements_json,
)
from modelacc_gui.records import replace
from modelacc_gui.review.questions.asking import Asker
from modelacc_gui.review.saved import storage
from modelacc_gui.review.state.records import Condition
from modelacc_gui.review.state.requirements import SCORED

GAPPY = pl.DataFrame(
    {
        "region": list("nnnnnsssss"),
        "n": [1, 1, 1, 1, 1, 1, 1, 5, 1, 1],
        "y_true": [1, 0, 0, 1, 0, 1, 0, 1, 1, None],
        "score": [0.9, 0.1, 0.2, 0.8, 0.3, 0.7, 0.4, None, None, None],
    }
)


def checked(frame=GAPPY, **options):
    result = evaluate_table(frame, **{"count": "", **options})
    return [(each["rule"], each["value"], each["met"]) for each in result["requirements"]]


def test_blank_outputs_cannot_meet_a_requirement():
    assert checked(require="recall>=0.99") == [
        ("recall>=0.99", 1, True),
        ("scored>=0.99", approx(7 / 9), False),
    ]


def test_a_stated_bound_on_blanks_takes_the_place_of_the_usual_one():
    assert checked(require=["recall>=0.99", "scored>=0.7"])[1:] == [
        ("scored>=0.7", approx(7 / 9), True)
    ]


def test_blanks_are_no_fault_where_nothing_is_required():
    assert checked() == []


def test_blanks_outside_the_filter_do_not_count():
    assert checked(require="recall>=0.99", where="region=n") == [("recall>=0.99", 1, True)]


@pytest.mark.parametrize(
    ("options", "share"),
    [
        ({"where": "region=s"}, 2 / 4),
        ({"count": "n"}, 7 / 13),
        ({"split": "region", "judge_on": "s"}, 2 / 4),
        ({"split": "region", "judge_on": "n"}, 1),
    ],
)
def test_the_share_is_of_the_labelled_cases_in_view(options, share):
    assert checked(require="scored>=0", **options)[0][1] == approx(share)


def test_test_rows_that_are_all_blank_do_not_pass_on_other_rows():
    frame = GAPPY.with_columns(split=pl.Series(["valid"] * 7 + ["test"] * 3))
    with pytest.raises(InputError, match="No row of 'test'"):
        checked(frame, require="recall>=0.9")


def test_new_rows_without_truth_must_be_scored_too(write, tmp_path):
    review = review_of(write(GAPPY.head(7).drop("n")), requirements=("flag_rate<=0.5",))
    storage.save(Asker(), review, tmp_path / "r.modelacc")
    result = evaluate_file(write(GAPPY.drop("y_true"), "next.csv"), apply=tmp_path / "r.modelacc")
    assert [(each["value"], each["met"]) for each in result["requirements"]] == [
        (approx(3 / 7), True),
        (0.7, False),
    ]


def heavy_tailed():
    random = np.random.default_rng(1)
    truth = random.normal(size=400)
    errors = random.standard_t(2, (2, 400))
    return pl.DataFrame(
        {"y_true": truth, "pred_a": truth + errors[0].clip(-1, 1) / 9, "pred_b": truth + errors[1]}
    )


def test_an_interval_that_is_too_narrow_meets_no_requirement():
    result = evaluate_table(heavy_tailed(), require="mse.high<=1000")
    assert [each["met"] for each in result["requirements"]] == [True, False]
    assert result["requirements"][1]["reason"] == result["models"][1]["too_narrow"]["mse"]


def test_an_interval_that_is_too_narrow_names_no_winner():
    (comparison,) = evaluate_table(heavy_tailed())["comparisons"]
    assert (comparison["winner"], comparison["adjusted_p"]) == (None, None)
    assert "a few large errors" in comparison["verdict"]


def test_a_sound_interval_on_the_same_rows_does():
    assert evaluate_table(heavy_tailed(), metric="mae")["comparisons"][0]["winner"] == "pred_a"


TRUTH, FAIR = arrays(loans(), "y", "fair")

HITS = TRUTH[FAIR >= 0.5].sum()

LOW, HIGH = wilson(HITS, TRUTH.sum())


def required(*rules, frame=None, **settings):
    return checked_requirements(Asker(), binary(frame, ("fair",), requirements=rules, **settings))


def with_blanks(count):
    return loans().with_columns(pl.when(pl.int_range(240) >= count).then("fair").alias("fair"))


@pytest.mark.parametrize(
    ("figure", "value"),
    [("recall", HITS / TRUTH.sum()), ("recall.low", LOW), ("recall.high", HIGH)],
)
def test_a_requirement_reads_the_end_that_it_names(figure, value):
    met, missed = required(f"{figure}>={value - 0.001:.4f}", f"{figure}>={value + 0.001:.4f}")
    assert (met.value, met.is_met, missed.is_met, met.reason) == (approx(value), True, False, "")
    assert mentions(met.evidence, figure.partition(".")[2], "Recall", value)


def test_an_undefined_figure_fails_with_its_reason():
    (found,) = required("precision>=0", cuts=cut_at(2.0))
    assert (found.value, found.is_met) == (None, False)
    assert found.reason and found.reason in found.evidence
    assert "interval" not in found.reason


def test_many_blank_outputs_fail_any_requirements():
    _, implied = required("recall>=0", frame=with_blanks(60))
    assert (implied.value, implied.is_met) == (0.75, False)
    assert "75.0%" in implied.evidence


def test_a_stated_share_of_outputs_replaces_the_usual_one():
    assert [each.is_met for each in required(f"{SCORED}>=0.7", frame=with_blanks(60))] == [True]


def test_without_requirements_blanks_fail_nothing():
    assert required(frame=with_blanks(60)) == []


@pytest.mark.parametrize("blanks", [0, 60])
def test_the_share_of_outputs_is_of_the_rows_in_view(blanks):
    (found,) = required(
        f"{SCORED}>=0.7", frame=with_blanks(blanks), filters=(Condition("region", ("east",)),)
    )
    assert found.value == approx(
        with_blanks(blanks).filter(region="east")["fair"].is_not_null().mean()
    )


def test_rows_without_truth_meet_only_a_flag_rate():
    new = loans(50, 1).drop("y")
    table = replace(table_of(loans()), later=table_of(new))
    rules = ("flag_rate<=0.9", "recall>=0", "accuracy>=0")
    found = checked_requirements(Asker(), binary(table, ("fair",), requirements=rules))
    assert [(each.value, each.is_met) for each in found] == [
        ((new["fair"] >= 0.5).mean(), True),
        (None, False),
        (None, False),
    ]


def test_another_tasks_metric_is_refused():
    with pytest.raises(InputError, match="mse"):
        requirements_change(binary(), ["mse<3"])


def test_the_json_has_each_rule_for_each_model():
    found = requirements_json(Asker(), binary(requirements=("roc_auc>=0.9",)))["requirements"]
    assert [(each["model"], each["met"], each["reason"]) for each in found] == [
        ("fair", False, None),
        ("good", True, None),
    ]
