"""Models against having none."""

import numpy as np
import pytest
from findings import checkup, found


def predicting(share, noise, rows):
    random = np.random.default_rng(3)
    actual = random.normal(size=rows)
    return {"actual": actual, "predicted": share * actual + random.normal(0, noise, rows)}


@pytest.mark.parametrize(
    ("columns", "title", "severity"),
    [
        (predicting(0, 1, 2000), "is worse than", "problem"),
        (predicting(0, 0.02, 8000), "is no better than", "problem"),
        (predicting(0.2, 0.4, 25), "may be no better than", "caution"),
    ],
)
def test_the_words_follow_what_is_shown(columns, title, severity):
    (finding,) = found("no-better-than-baseline", columns)
    assert (finding.title, finding.severity) == (f"predicted {title} having no model", severity)


def test_a_useful_model_passes():
    assert "skill" in checkup(predicting(0.8, 0.4, 300)).passed


def test_a_model_that_finds_a_rare_class_is_not_called_useless():
    place = np.arange(2000)
    columns = {"y_true": 1 * (place < 100), "y_pred": 1 * ((place >= 20) & (place < 400))}
    (finding,) = found("no-better-than-baseline", columns)
    assert finding.severity == "caution"
    assert "does find some rows of the rarer classes" in finding.evidence


def test_a_useless_model_is_not_also_miscalibrated():
    columns = {"y_true": np.resize([0, 0, 0, 1], 8000), "score": np.repeat([0.4, 0.9], 4000)}
    assert [each.kind for each in checkup(columns).findings] == ["no-better-than-baseline"]
