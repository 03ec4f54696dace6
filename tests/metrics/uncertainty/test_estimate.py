import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx
from scipy import stats
from scored_rows import GROUPS, SIZE, Z
from statsmodels.stats.proportion import proportion_confint

from modelacc_gui.metrics.sample import Sample
from modelacc_gui.metrics.uncertainty.estimate import (
    Estimate,
    critical_value,
    estimate,
    gap_between,
    percentile_interval,
    two_sided_p,
    undefined,
    widening,
    wilson,
)
from modelacc_gui.records import replace

WIDE = (-math.inf, math.inf)
DRAWS = np.random.default_rng(0).gamma(3, 0.1, 200)
TEN_GROUPS = Sample(SIZE, groups=GROUPS)


@pytest.mark.parametrize("dof", [1, 7, 9_999, 10_001, math.inf])
@pytest.mark.parametrize("level", [0.9, 0.975, 0.995])
def test_the_critical_value_is_students(dof, level):
    assert critical_value(dof, level) == approx(stats.t.ppf(level, dof), rel=2e-4)


@pytest.mark.parametrize("dof", [4, math.inf])
def test_the_usual_level_is_95_percent_on_two_sides(dof):
    assert critical_value(dof) == approx(stats.t.ppf(0.975, dof))


@pytest.mark.parametrize("dof", [3, 500, math.inf])
@pytest.mark.parametrize("z", [-2.3, 0, 0.7])
def test_p_is_two_sided(z, dof):
    assert two_sided_p(z, dof) == approx(2 * stats.t.sf(abs(z), dof))


@pytest.mark.parametrize("count", [2, 5, 10])
def test_few_groups_widen_percentiles_to_a_t_interval(count):
    expected = stats.t.ppf(0.975, count - 1) / Z * math.sqrt(count / (count - 1))
    assert widening(Sample(SIZE, groups=GROUPS % count)) == approx(expected)


@pytest.mark.parametrize("groups", [None, GROUPS * 0])
def test_nothing_is_widened_without_two_groups(groups):
    assert widening(Sample(SIZE, groups=groups)) == 1


@given(st.integers(1, 500), st.floats(0, 1))
def test_wilson_agrees_with_statsmodels(trials, share):
    hits = round(trials * share)
    assert wilson(hits, trials) == approx(
        proportion_confint(hits, trials, method="wilson"), abs=1e-12
    )


def test_wilson_takes_another_level():
    assert wilson(7, 31, stats.norm.ppf(0.9)) == approx(proportion_confint(7, 31, 0.2, "wilson"))


def test_wilson_reaches_a_limit_exactly():
    assert (wilson(0, 13)[0], wilson(13, 13)[1]) == (0, 1)


@pytest.mark.parametrize("value", [math.nan, math.inf, -math.inf])
def test_a_number_that_is_not_finite_is_undefined(value):
    assert estimate(value, "why") == Estimate(None, reason="why")


def test_an_interval_with_a_caveat_is_not_sound():
    figure = Estimate(2, (1, 4))
    assert (figure.sound_interval, replace(figure, caveat="thin").sound_interval) == ((1, 4), None)


@pytest.mark.parametrize("defined", [2, 101, 200])
def test_percentiles_are_of_the_defined_half_or_more(defined):
    draws = np.append(np.full(defined, np.nan), DRAWS[:defined])
    assert percentile_interval(draws) == approx(np.quantile(DRAWS[:defined], [0.025, 0.975]))


@pytest.mark.parametrize("draws", [[1.0], [1.0, 2, np.nan, np.nan, np.inf]])
def test_too_few_defined_draws_give_no_interval(draws):
    assert percentile_interval(np.array(draws)) is None


@pytest.mark.parametrize("size", [2, SIZE])
def test_a_figure_gets_the_percentiles_of_its_draws(size):
    found = Estimate(0.3).or_bootstrap(DRAWS, Sample(size), WIDE)
    assert (found.method, found.interval) == (
        "bootstrap",
        approx(np.quantile(DRAWS, [0.025, 0.975])),
    )


def test_with_groups_each_end_is_moved_out_from_the_value():
    expected = 0.3 + (np.quantile(DRAWS, [0.025, 0.975]) - 0.3) * stats.t.ppf(
        0.975, 9
    ) / Z / math.sqrt(0.9)
    assert Estimate(0.3).or_bootstrap(DRAWS, TEN_GROUPS, WIDE).interval == approx(expected)


def test_a_widened_interval_stays_within_the_span():
    assert Estimate(0.3).or_bootstrap(DRAWS, TEN_GROUPS, (0.1, 0.6)).interval == (0.1, 0.6)


@pytest.mark.parametrize(
    ("figure", "draws"),
    [(Estimate(0.3), None), (undefined("why"), DRAWS), (Estimate(0.3, method="t"), DRAWS)],
)
def test_the_bootstrap_leaves_alone_what_it_cannot_improve(figure, draws):
    assert figure.or_bootstrap(draws, Sample(9), WIDE) == figure


@pytest.mark.parametrize(("draws", "size"), [(np.ones(9), 9), (DRAWS * np.nan, 9), (DRAWS, 1)])
def test_a_resampling_that_shows_nothing_gives_no_interval(draws, size):
    assert Estimate(1).or_bootstrap(draws, Sample(size), WIDE) == Estimate(1, method="bootstrap")


def test_a_gap_between_proportions_is_newcombes_first_example():
    """Newcombe (1998), Statistics in Medicine 17, table II, method 10."""
    found = gap_between(Estimate(56 / 70, wilson(56, 70)), Estimate(48 / 80, wilson(48, 80)))
    assert (found.value, *found.interval) == approx((0.2, 0.0524, 0.3339), abs=5e-5)


@pytest.mark.parametrize("order", [1, -1])
@pytest.mark.parametrize(
    ("other", "field", "expected"),
    [
        (undefined("why"), "reason", "why"),
        (Estimate(1), "interval", None),
        (Estimate(1, (0, 2), caveat="thin"), "caveat", "thin"),
    ],
)
def test_a_gap_has_the_weakness_of_either_side(order, other, field, expected):
    assert getattr(gap_between(*[Estimate(3, (2, 5)), other][::order]), field) == expected
