"""Bands of equal count, against the sorted rows cut in four."""

import numpy as np
import pytest
from panel_support import (
    arrays,
    binary,
    changes,
    column_of,
    cut_at,
    labels_alone,
    loans,
    multiclass,
    rows_of,
    shown,
    spans,
    tick_names,
    wilson,
)
from table_support import mentions, same

from modelacc_gui.analyses.decision.score_bands import SCORE_BANDS, bands_json
from modelacc_gui.errors import Unavailable
from modelacc_gui.review.questions.asking import Asker

TRUTH, FAIR = arrays(loans(), "y", "fair")
RISKIEST_FIRST = np.argsort(-FAIR).reshape(4, 60)
POSITIVES = TRUTH[RISKIEST_FIRST].sum(axis=1)
CAPTURED = POSITIVES.cumsum() / TRUTH.sum()
EXPECTED = {
    "low": FAIR[RISKIEST_FIRST].min(axis=1),
    "high": FAIR[RISKIEST_FIRST].max(axis=1),
    "rows": [60] * 4,
    "positives": POSITIVES,
    "rate": POSITIVES / 60,
    "mean_score": FAIR[RISKIEST_FIRST].mean(axis=1),
    "captured": CAPTURED,
    "lift": CAPTURED / [0.25, 0.5, 0.75, 1],
    "ks": CAPTURED - (60 - POSITIVES).cumsum() / (240 - TRUTH.sum()),
}


def test_the_grid_runs_from_the_riskiest_band():
    grid = shown(SCORE_BANDS, binary(score_bands=4)).grids[0]
    assert same(np.transpose(rows_of(grid)), [[1, 2, 3, 4], *EXPECTED.values()])
    assert grid.essential == len(grid.columns)


def test_the_json_has_the_same_bands():
    bands = bands_json(Asker(), binary(score_bands=4), "fair")["bands"]
    assert same([[band[key] for band in bands] for key in EXPECTED], list(EXPECTED.values()))


def test_the_answer_is_about_the_first_band():
    assert mentions(shown(SCORE_BANDS, binary(score_bands=4)).answer, " 25%", f"{CAPTURED[0]:.0%}")


def test_bands_are_deciles_unless_told():
    assert column_of(shown(SCORE_BANDS, binary()).grids[0], "Rows") == [24] * 10


def test_a_click_flags_down_to_that_band():
    actions = shown(SCORE_BANDS, binary(score_bands=4)).grids[0].actions
    assert [changes(each)["cuts"] for each in actions] == list(map(cut_at, EXPECTED["low"]))


@pytest.mark.parametrize(
    ("threshold", "band"), [(EXPECTED["low"][1], 1), (EXPECTED["low"][1] - 1e-6, 2), (0.0, None)]
)
def test_the_band_of_the_threshold_is_marked(threshold, band):
    assert (
        shown(SCORE_BANDS, binary(score_bands=4, cuts=cut_at(threshold))).grids[0].current == band
    )


@pytest.mark.parametrize(("make", "count"), [(binary, None), (labels_alone, 4), (multiclass, 4)])
def test_the_json_has_bands_only_of_scores_that_were_asked_for(make, count):
    review = make(score_bands=count)
    assert bands_json(Asker(), review, review.model)["bands"] == []


def test_labels_have_no_bands():
    with pytest.raises(Unavailable):
        shown(SCORE_BANDS, labels_alone())


def test_each_band_is_a_bar_as_high_as_its_rate():
    plot = shown(SCORE_BANDS, binary(score_bands=4)).plots[0]
    bars, whiskers, expected = plot.marks
    assert same(expected.y, EXPECTED["mean_score"])
    assert same(
        [(bars.left + bars.right) / 2, bars.bottom, bars.top], [range(4), [0] * 4, EXPECTED["rate"]]
    )
    assert (bars.left < bars.right).all() and (bars.right[:-1] < bars.left[1:]).all()
    assert same([whiskers.y0, whiskers.y1], wilson(POSITIVES, 60))
    assert (tick_names(plot.x), plot.x.flipped) == (list("1234"), False)
    assert spans(plot.y, 0, whiskers.y1.max())
