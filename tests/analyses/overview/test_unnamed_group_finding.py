"""A site column that ought to be the group."""

import numpy as np
import pytest
from findings import drawn, found, times
from scipy.special import expit


def at_sites(random, effect, name="hospital", sites=12):
    site = random.integers(0, sites, 1800)
    truth = drawn(random, np.full(1800, 0.3))
    shocks = random.normal(0, effect, (sites, 2))[site, truth]
    score = expit(random.normal(1.2 * truth + shocks) - 1.4)
    return {name: [f"H{n}" for n in site], "y_true": truth, "score": score}


def test_sites_that_are_alike_are_seldom_pointed_out():
    assert times(lambda random: found("unnamed-group", at_sites(random, 0)), 20) <= 1


def test_sites_that_differ_are_pointed_out_with_the_remedy():
    (finding,) = found("unnamed-group", at_sites(np.random.default_rng(3), 0.5))
    assert (finding.severity, finding.action.roles.group) == ("caution", "hospital")


@pytest.mark.parametrize(("sites", "severities"), [(12, ["note"]), (5, [])])
def test_another_column_is_at_most_a_note(sites, severities):
    findings = found("unnamed-group", at_sites(np.random.default_rng(3), 0.5, "colour", sites))
    assert [each.severity for each in findings] == severities


def test_nothing_is_said_once_it_is_the_group():
    assert found("unnamed-group", at_sites(np.random.default_rng(3), 0.5), group="hospital") == []


@pytest.mark.parametrize(
    ("sites", "name", "count"), [(2, "site", 0), (3, "site", 1), (7, "hue", 0), (8, "hue", 1)]
)
def test_it_says_how_much_wider_the_intervals_should_be(sites, name, count):
    """Each site's rows are all off by the same, so the intervals are √100 times too narrow."""
    site = np.repeat(np.arange(sites), 100)
    actual = np.random.default_rng(3).normal(0, 20, len(site))
    columns = {name: [f"H{n}" for n in site], "actual": actual, "predicted": actual + site}
    findings = found("unnamed-group", columns)
    assert ["about 10.0 times as wide" in each.evidence for each in findings] == [True] * count


def test_a_large_effect_that_three_sites_could_give_by_chance_is_not_pointed_out():
    site = np.repeat(np.arange(3), 100)
    actual = np.random.default_rng(3).normal(0, 20, 300)
    errors = np.resize([-1.0, 1.0], 300) + 0.2 * (site - 1)
    columns = {"site": [f"H{n}" for n in site], "actual": actual, "predicted": actual + errors}
    assert found("unnamed-group", columns) == []


def test_no_second_group_is_offered():
    columns = at_sites(np.random.default_rng(3), 0.5) | {"patient": np.arange(1800) // 2}
    assert found("unnamed-group", columns, group="patient") == []
