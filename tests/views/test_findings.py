"""How grave a finding is."""

import pytest

from modelacc_gui.views.findings import sure_or_likely


@pytest.mark.parametrize(
    ("p", "severity"), [(0.009, "problem"), (0.01, "caution"), (0.04, "caution")]
)
def test_only_a_sure_fault_is_a_problem(p, severity):
    assert sure_or_likely(p) == severity
