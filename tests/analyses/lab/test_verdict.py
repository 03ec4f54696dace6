"""The lab's verdict agrees with its own curve."""

import numpy as np
import pytest

from modelacc_gui.analyses.lab.panels import _verdict
from modelacc_gui.metrics.teaching.lab import resample_columns, run_experiment
from modelacc_gui.metrics.teaching.smoothers import FAMILIES


@pytest.mark.parametrize("family", list(FAMILIES))
@pytest.mark.parametrize("size", [10, 40])
@pytest.mark.parametrize("skew", [0.4, 1.5])
def test_only_levels_near_the_least_error_are_about_right(family, size, skew):
    random = np.random.default_rng(3)
    x = random.lognormal(0, skew, 150)
    samples = resample_columns(x, np.log(x) + random.normal(0, 0.3, 150), size, seed=0)
    run = run_experiment(samples, FAMILIES[family])
    loss = run.terms["loss"]
    best = int(loss.argmin())
    verdicts = [_verdict(run, level) for level in range(len(loss))]
    assert verdicts[best] == "about right"
    for level, verdict in enumerate(verdicts):
        assert verdict != "about right" or loss[level] <= 1.1 * loss[best]
        assert "overfits" not in verdict or level > best
        assert "underfits" not in verdict or level < best
