"""Labels that are probably wrong."""

import numpy as np
import pytest
from findings import checkup, found, shown, times
from pytest import approx
from reviews import reviewing
from scipy.optimize import approx_fprime
from scipy.special import softmax

from modelacc_gui.analyses.rows.suspect_labels import SUSPECTS, suspects_of
from modelacc_gui.metrics.multiclass.label_noise import _misfit
from modelacc_gui.review.questions.asking import Asker


def labelled(random, flipped=0, gap=3.0, boldness=1.0, rows=600):
    """The first rows have a wrong label."""
    labels = np.array(["cat", "dog", "fox"])
    truth = random.choice(3, rows, p=[0.5, 0.3, 0.2])
    evidence = gap * (gap * np.eye(3)[truth] + random.normal(size=(rows, 3)))
    chances = softmax(boldness * evidence, axis=1)
    given = (truth + (np.arange(rows) < flipped) * random.integers(1, 3, rows)) % 3
    scores = {f"p_{label}": own for label, own in zip(labels, chances.T, strict=True)}
    return {"y_true": labels[given], **scores}


def suspects(columns):
    return suspects_of(Asker(), reviewing(columns)).rows


@pytest.mark.parametrize("boldness", [1, 3])
def test_clean_labels_give_few_suspects_however_bold_the_model(boldness):
    assert times(lambda random: len(suspects(labelled(random, 0, 1.5, boldness))), 10) <= 1


def test_most_wrong_labels_are_listed():
    rows = suspects(labelled(np.random.default_rng(3), flipped=30))
    assert (rows < 30).sum() >= 24
    assert (rows >= 30).sum() <= 6


def test_the_finding_counts_the_list():
    columns = labelled(np.random.default_rng(3), flipped=30)
    (finding,) = found("suspect-labels", columns, find_suspect=True)
    assert finding.title == f"{len(suspects(columns))} labels may be wrong"


def test_the_check_passes_only_beside_an_empty_list():
    columns = labelled(np.random.default_rng(3), gap=1.5)
    assert "suspect labels" in checkup(columns, find_suspect=True).passed
    assert shown(SUSPECTS, columns).answer == "No label looks wrong."


def test_a_few_rows_do_not_pass():
    assert (
        "suspect labels"
        in checkup(
            labelled(np.random.default_rng(3), gap=1.5, rows=60), find_suspect=True
        ).undecided
    )


def test_the_gradient_is_that_of_the_likelihood():
    random = np.random.default_rng(3)
    logs = np.log(softmax(random.normal(size=(40, 3)), axis=1))
    rest = (logs, random.integers(0, 3, 40), random.uniform(1, 3, 40))
    fit = np.array([-1.5, 1.3, 0.2, -0.4, 0.1])
    numeric = approx_fprime(fit, lambda at: _misfit(at, *rest)[0])
    assert _misfit(fit, *rest)[1] == approx(numeric, abs=1e-4)
