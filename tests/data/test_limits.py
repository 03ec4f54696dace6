"""Sizes that are refused."""

import pytest

from modelacc_gui.data.limits import LIMITS, check_limit, check_memory
from modelacc_gui.errors import InputError


@pytest.mark.parametrize("what", LIMITS)
def test_a_limit_may_be_reached_but_not_passed(what):
    check_limit(what, LIMITS[what], "It")
    with pytest.raises(InputError, match=f"{LIMITS[what]:,} {what}"):
        check_limit(what, LIMITS[what] + 1, "It")


@pytest.fixture
def free(monkeypatch):
    return lambda amount: monkeypatch.setattr(
        "modelacc_gui.data.limits.free_memory", lambda: amount
    )


def test_memory_is_needed_for_each_row_and_each_cell(free):
    free(10_500_000_000)
    check_memory(100_000_000, 3, "It")
    free(2_500_000_000)
    with pytest.raises(InputError, match=r"about 10\.5 GB.* 2\.5 GB"):
        check_memory(100_000_000, 3, "It")


def test_a_small_table_is_never_refused(free):
    free(0)
    check_memory(1_600_000, 4, "It")
    with pytest.raises(InputError):
        check_memory(1_600_001, 4, "It")
