"""Test rows that the model has seen in training."""

import numpy as np
import pytest
from findings import classifier, dates_in, drawn, found, times
from pytest import approx
from reviews import reviewing
from scipy.special import expit

from modelacc_gui.analyses.splits.overlap import are_same_truths, most_by_chance
from modelacc_gui.views.formatting import percent


def monthly(random, same_truths=False, copied=0, is_dated=True):
    """400 customers in four months, of which the last is the test. The event is rare."""
    month, who = np.divmod(np.arange(1600), 400)
    truth = drawn(random, np.full(1600, 0.04))[who if same_truths else slice(None)]
    columns = {
        "customer_id": 700 + 3 * who,
        "y_true": truth,
        "score": expit(random.normal(truth - 3)),
    }
    if is_dated:
        columns["date"] = dates_in(random, month)
    for own in columns.values():
        own[1200 : 1200 + copied] = own[800 : 800 + copied]
    return columns | {"split": np.where(month == 3, "test", "train")}


def overlap(columns, **options):
    return found("split-overlap", columns, **options)


def test_customers_who_come_again_later_are_only_a_note():
    severities = {overlap(monthly(np.random.default_rng(n)))[0].severity for n in range(6)}
    assert severities == {"note"}


def test_customers_on_both_sides_at_no_known_time_are_a_caution():
    assert overlap(monthly(np.random.default_rng(3), is_dated=False))[0].severity == "caution"


def test_customers_on_both_sides_at_the_same_time_are_a_caution():
    columns = monthly(np.random.default_rng(3))
    assert overlap(columns | {"split": columns["split"][::-1]})[0].severity == "caution"


def test_the_same_truths_are_a_problem():
    (finding,) = overlap(monthly(np.random.default_rng(3), same_truths=True))
    assert finding.severity == "problem"
    assert finding.evidence.startswith("100.0% of the judged rows have a 'customer_id'")


@pytest.mark.parametrize(("copied", "severity"), [(3, "caution"), (6, "problem")])
def test_copies_are_a_problem_above_one_row_in_a_hundred(copied, severity):
    assert overlap(monthly(np.random.default_rng(3), copied=copied))[0].severity == severity


def test_copies_are_found_under_new_ids():
    columns = monthly(np.random.default_rng(3), copied=40)
    del columns["customer_id"]
    (finding,) = overlap(columns | {"id": np.arange(1600)})
    assert finding.evidence.startswith("10.0% of the judged rows equal a training row")


def test_a_filter_leaves_the_copies_out():
    assert (
        overlap(monthly(np.random.default_rng(3), copied=40), where="customer_id>900")[0].severity
        == "note"
    )


def test_rows_that_agree_by_chance_are_no_copies():
    def is_flagged(random):
        columns = classifier(random, 600)
        columns["score"] = columns["score"].round(3)
        return overlap(columns | {"split": np.repeat(["train", "test"], [450, 150])})

    assert times(is_flagged, 15) == 0


def test_ids_that_restart_in_each_part_are_not_the_same_cases():
    columns = classifier(np.random.default_rng(3), 600) | {
        "split": np.repeat(["train", "test"], 300)
    }
    assert overlap(columns | {"id": np.arange(600) % 300}) == []


@pytest.mark.parametrize(("chance", "most"), [(0, 0.01), (0.2, 0.2 + 3 * 0.004**0.5)])
def test_chance_allows_three_standard_errors_of_copies(chance, most):
    assert most_by_chance(chance, tested=100, trained=400) == approx(most)


@pytest.mark.parametrize(
    ("agreement", "pairs", "are_same"),
    [(0.93, 500, True), (0.91, 500, False), (1, 14, True), (1, 13, False)],
)
def test_the_same_truths_need_a_high_kappa_that_is_sure(agreement, pairs, are_same):
    assert are_same_truths(agreement, 0.6, pairs) == are_same


@pytest.mark.parametrize(("shared", "severity"), [(20, "caution"), (21, "problem")])
def test_the_same_truths_are_a_problem_above_one_row_in_a_hundred(shared, severity):
    random = np.random.default_rng(3)
    ids = np.concatenate([np.arange(300), np.arange(shared), 1000 + np.arange(2000 - shared)])
    actual = random.normal(size=3000)[ids]
    columns = {"id": ids, "actual": actual, "predicted": random.normal(actual)}
    parts = np.repeat(["train", "test"], [300, 2000])
    (finding,) = overlap(columns | {"split": parts}, id="id", group="")
    assert finding.severity == severity
    assert finding.evidence.startswith(percent(shared / 2000))


def test_rows_that_differ_in_a_feature_are_no_copies():
    columns = monthly(np.random.default_rng(3), copied=40) | {"age": np.arange(1600) % 83}
    assert overlap(columns)[0].title == "Training and test rows share ids"


def test_the_button_shows_both_parts_by_id():
    columns = monthly(np.random.default_rng(3), copied=40)
    settings = reviewing(columns).changed(overlap(columns)[0].action).settings
    assert (settings.table.sort_by, settings.scope.judge_on) == ("customer_id", ("train", "test"))
