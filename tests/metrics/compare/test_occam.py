from pytest import approx

from modelacc_gui.metrics.compare.occam import Candidate, one_standard_error


def test_the_one_standard_error_rule():
    errors = [(1, 0.30), (2, 0.21), (3, 0.22), (4, 0.20)]
    candidates = [Candidate(level, mean, 0.01) for level, mean in errors]
    razor = one_standard_error(candidates, higher_is_better=False)
    assert (razor.best.complexity, razor.chosen.complexity, razor.limit) == approx((4, 2, 0.21))
    assert [c.complexity for c in razor.front] == [1, 2, 4]
    assert one_standard_error(candidates, False, larger_is_simpler=True).chosen.complexity == 4
