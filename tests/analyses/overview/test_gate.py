"""Requirements, checked for each model."""

from dataclasses import replace

import polars as pl
import pytest
from panel_support import arrays, binary, cut_at, loans, wilson
from pytest import approx
from table_support import mentions, table_of

from modelacc_gui.analyses.overview.gate import (
    checked_requirements,
    requirements_change,
    requirements_json,
)
from modelacc_gui.errors import InputError
from modelacc_gui.review.questions.asking import Asker
from modelacc_gui.review.state.records import Condition
from modelacc_gui.review.state.requirements import SCORED

TRUTH, FAIR = arrays(loans(), "y", "fair")
HITS = TRUTH[FAIR >= 0.5].sum()
LOW, HIGH = wilson(HITS, TRUTH.sum())


def checked(*rules, frame=None, **settings):
    return checked_requirements(Asker(), binary(frame, ("fair",), requirements=rules, **settings))


def with_blanks(count):
    return loans().with_columns(pl.when(pl.int_range(240) >= count).then("fair").alias("fair"))


@pytest.mark.parametrize(
    ("figure", "value"),
    [("recall", HITS / TRUTH.sum()), ("recall.low", LOW), ("recall.high", HIGH)],
)
def test_a_requirement_reads_the_end_that_it_names(figure, value):
    met, missed = checked(f"{figure}>={value - 0.001:.4f}", f"{figure}>={value + 0.001:.4f}")
    assert (met.value, met.is_met, missed.is_met, met.reason) == (approx(value), True, False, "")
    assert mentions(met.evidence, figure.partition(".")[2], "Recall", value)


def test_an_undefined_figure_fails_with_its_reason():
    (found,) = checked("precision>=0", cuts=cut_at(2.0))
    assert (found.value, found.is_met) == (None, False)
    assert found.reason and found.reason in found.evidence
    assert "interval" not in found.reason


def test_many_blank_outputs_fail_any_requirements():
    _, implied = checked("recall>=0", frame=with_blanks(60))
    assert (implied.value, implied.is_met) == (0.75, False)
    assert "75.0%" in implied.evidence


def test_a_stated_share_of_outputs_replaces_the_usual_one():
    assert [each.is_met for each in checked(f"{SCORED}>=0.7", frame=with_blanks(60))] == [True]


def test_without_requirements_blanks_fail_nothing():
    assert checked(frame=with_blanks(60)) == []


@pytest.mark.parametrize("blanks", [0, 60])
def test_the_share_of_outputs_is_of_the_rows_in_view(blanks):
    (found,) = checked(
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
