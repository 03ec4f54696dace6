"""Scores that run backwards."""

import numpy as np
import pytest
from findings import checkup, drawn, found
from scipy.special import expit


def ranked(gap, rows):
    truth = drawn(np.random.default_rng(3), np.full(rows, 0.3))
    return {"y_true": truth, "score": expit(np.random.default_rng(4).normal(gap * truth))}


def test_backward_scores_hide_what_follows_from_them():
    findings = checkup(ranked(-1.5, 500)).findings
    assert [(each.kind, each.severity) for each in findings] == [("reversed", "problem")]


@pytest.mark.parametrize(("gap", "rows"), [(1.5, 500), (-0.1, 20_000)])
def test_forward_or_nearly_level_scores_are_not_reversed(gap, rows):
    assert "direction of scores" in checkup(ranked(gap, rows)).passed


def test_a_few_rows_do_not_pass():
    assert "direction of scores" in checkup(ranked(0, 24)).undecided


def test_scores_that_are_wholly_backward_are_reversed():
    assert len(found("reversed", ranked(-20, 200))) == 1
