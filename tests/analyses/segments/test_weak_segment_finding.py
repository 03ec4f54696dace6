"""Weak segments, against what a sound model would lose there."""

import numpy as np
import pytest
from findings import checkup, found, shown, times
from reviews import reviewing
from scipy.special import softmax

from modelacc_gui.analyses.segments.weak import WeakSegment
from modelacc_gui.analyses.segments.weak_panel import WEAK
from modelacc_gui.analyses.segments.wording import evidence_of
from modelacc_gui.views.formatting import number

PRODUCTS = np.array(["kettle", "sponge", "toaster", "vacuum"])


def sales(random, bias=1.0, noise=1.0, rows=1600):
    """Errors grow with the level. Any fault is in toasters."""
    product = random.integers(0, 4, rows)
    level = 20 * 1.6**product * random.lognormal(0, 0.5, rows)
    spread = 0.25 * level * np.where(product == 2, noise, 1)
    return {
        "product": PRODUCTS[product],
        "region": random.choice(["north", "south", "west"], rows),
        "actual": random.normal(level, spread),
        "predicted": level * np.where(product == 2, bias, 1),
    }


def tickets(random, is_blind, rows=1500):
    """It is honest about the phone being harder, and may be blind in Oslo."""
    labels = np.array(["bill", "login", "refund"])
    truth = random.integers(0, 3, rows)
    city = random.choice(["Lima", "Oslo", "Perth", "Turin"], rows)
    channel = random.choice(["chat", "mail", "phone"], rows)
    seen = np.where(is_blind & (city == "Oslo"), random.integers(0, 3, rows), truth)
    gap = np.where(channel == "phone", 1.0, 2.4)[:, None]
    chances = softmax(gap * (gap * np.eye(3)[seen] + random.normal(size=(rows, 3))), axis=1)
    scores = {f"p_{label}": own for label, own in zip(labels, chances.T, strict=True)}
    return {"city": city, "channel": channel, "y_true": labels[truth], **scores}


def weak(columns, **options):
    return found("weak-segment", columns, find_weak=True, **options)


def test_errors_that_grow_with_the_values_are_no_finding():
    assert times(lambda random: weak(sales(random)), 12) == 0


def test_the_table_still_lists_where_errors_are_larger():
    panel = shown(WEAK, sales(np.random.default_rng(3)))
    assert panel.answer == "No segment points to a fault in a model."
    assert [cell.text for cell in panel.grids[0].rows[0][1:3]] == [
        "product = vacuum",
        "as expected",
    ]


@pytest.mark.parametrize(("bias", "side"), [(1.5, "high"), (0.65, "low")])
def test_a_biased_segment_is_named_with_its_side(bias, side):
    columns = sales(np.random.default_rng(3), bias)
    (finding,) = weak(columns)
    errors = columns["predicted"] - columns["actual"]
    there = columns["product"] == "toaster"
    assert finding.title == f"predicted predicts too {side} where product = toaster"
    assert finding.severity == "problem"
    assert finding.evidence.startswith(
        f"Mean error is {number(errors[there].mean(), True)} in those {there.sum()} rows, "
        f"against {number(errors[~there].mean(), True)} elsewhere. Look at those rows"
    )


def test_a_noisy_segment_is_weak():
    assert (
        weak(sales(np.random.default_rng(3), noise=2.5))[0].title
        == "predicted is weak where product = toaster"
    )


def test_the_panel_gives_the_findings_verdict():
    panel = shown(WEAK, sales(np.random.default_rng(3), noise=2.5))
    assert panel.answer == "'predicted' is weak where product = toaster."
    assert panel.grids[0].rows[0][2].text == "weak"


def test_noise_that_its_own_intervals_announce_is_no_finding():
    columns = sales(np.random.default_rng(3), noise=2.5)
    level = columns.pop("predicted")
    reach = 0.41 * level * np.where(columns["product"] == "toaster", 2.5, 1)
    limits = {"model": level, "model-lo-90": level - reach, "model-hi-90": level + reach}
    assert weak(columns | limits) == []


def test_a_sure_bias_that_is_small_is_no_problem():
    assert all(
        each.severity == "note" for each in weak(sales(np.random.default_rng(3), 1.06, rows=12_000))
    )


def test_a_filter_leaves_the_fault_out():
    assert weak(sales(np.random.default_rng(3), 1.5), where="product!=toaster") == []


def test_rows_without_weight_are_no_fault():
    columns = sales(np.random.default_rng(3), 1.5)
    weights = np.where(columns["product"] == "toaster", 0, 1.5)
    assert weak(columns | {"sample_weight": weights}) == []


def test_a_bias_within_a_pair_names_both_columns():
    columns = sales(np.random.default_rng(3), rows=4000)
    there = (columns["product"] == "sponge") & (columns["region"] == "west")
    columns["predicted"] *= np.where(there, 1.5, 1)
    (finding,) = weak(columns)
    assert finding.title.endswith("product = sponge and region = west")


def test_errors_that_match_a_classifiers_own_doubt_are_no_finding():
    assert times(lambda random: weak(tickets(random, False)), 8) == 0


def test_a_city_in_which_it_is_blind_is_found():
    (finding,) = weak(tickets(np.random.default_rng(3), True))
    assert finding.title.endswith("is weak where city = Oslo")


@pytest.mark.parametrize(("rows", "has_passed"), [(140, False), (160, True)])
def test_a_few_rows_do_not_pass(rows, has_passed):
    result = checkup(sales(np.random.default_rng(3), rows=rows), find_weak=True)
    assert ("weak segments" in result.passed) == has_passed
    assert ("weak segments" in result.undecided) != has_passed


def test_two_faults_at_most_are_listed():
    columns = sales(np.random.default_rng(3), rows=4000)
    town = np.arange(4000) % 12
    columns["predicted"] *= np.array([1.9, 0.5, 1.6, *[1] * 9])[town]
    assert len(weak(columns | {"town": [f"T{n}" for n in town]})) == 2


def test_the_button_shows_the_segments_figure():
    columns = sales(np.random.default_rng(3), 1.5)
    chosen = reviewing(columns).changed(weak(columns)[0].action).settings.segments
    assert (chosen.by, chosen.also_by, chosen.metric) == ("product", None, "mean_error")


@pytest.mark.parametrize(
    ("metric", "inside", "is_told"),
    [("accuracy", 0.9, True), ("accuracy", 0.7, False), ("mae", 0.7, True), ("mae", 0.9, False)],
)
def test_a_weak_segment_whose_figure_looks_better_says_why(metric, inside, is_told):
    segment = WeakSegment((), 50, metric, inside, 0.8, p=0, strength=1, excuse="", is_fault=True)
    assert ("rows are easy" in evidence_of(segment, reviewing())) == is_told
