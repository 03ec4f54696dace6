import numpy as np
import pytest
from scipy.stats import hypergeom

from modelacc_gui.metrics.diagnosis.fisher import fisher_p


def test_the_lady_who_tells_all_four_cups():
    p = fisher_p(failures=4, cases=4, all_failures=4, all_cases=8)
    assert p == pytest.approx(1 / 70)


@pytest.mark.parametrize("all_cases", [2, 9, 60, 3_000, 80_000])
def test_it_is_the_hypergeometric_tail(all_cases):
    random = np.random.default_rng(all_cases)
    for _ in range(25):
        cases, all_failures = map(int, np.ceil(all_cases * random.random(2) ** 3))
        law = hypergeom(all_cases, all_failures, cases)
        failures = int(law.mean() + random.uniform(-3, 30) * (law.std() + 0.5))
        failures = max(0, min(failures, cases, all_failures))
        p = fisher_p(failures=failures, cases=cases, all_failures=all_failures, all_cases=all_cases)
        assert p == pytest.approx(law.sf(failures - 1), rel=1e-8, abs=1e-290)


@pytest.mark.parametrize(("failures", "p"), [(1, 1), (900_000, 0)])
def test_a_count_far_from_the_expected_one(failures, p):
    assert fisher_p(failures=failures, cases=10**6, all_failures=10**6, all_cases=10**7) == p
