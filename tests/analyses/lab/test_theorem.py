"""No Free Lunch, on three bits."""

import numpy as np
from panel_support import column_of, controls_of, rows_of, shown, spans, with_settings
from table_support import same

from modelacc_gui.analyses.lab.theorem import LUNCH
from modelacc_gui.review.state.review import Review


def lunch(**settings):
    return with_settings(Review(), **{"lunch_size": 7} | settings)


def test_over_all_targets_every_learner_is_right_half_the_time():
    assert set(column_of(shown(LUNCH, lunch()).behind, "All targets")) == {0.5}


def test_each_learner_has_two_bars_side_by_side_in_its_row():
    panel = shown(LUNCH, lunch())
    everywhere, here, *texts = panel.plots[0].marks
    _, first, second = zip(*rows_of(panel.behind), strict=True)
    y = np.arange(len(first))
    assert same(
        [everywhere.left, everywhere.right, here.left, here.right], [0 * y, first, 0 * y, second]
    )
    assert (
        np.diff(
            [y - 0.5, everywhere.bottom, everywhere.top, y, here.bottom, here.top, y + 0.5], axis=0
        )
        > 0
    ).all()
    assert same(
        [(text.x, text.y) for text in texts], np.transpose([second, (here.bottom + here.top) / 2])
    )
    assert spans(panel.plots[0].x, 0, 1)


def test_on_a_family_the_best_learner_is_named():
    panel = shown(LUNCH, lunch())
    best = max(rows_of(panel.behind), key=lambda row: row[2])
    assert f"'{best[0]}'" in panel.detail


def test_on_all_targets_none_leads():
    assert "leads" not in shown(LUNCH, lunch(lunch_family="all")).detail


def test_one_input_at_least_is_seen_or_unseen():
    slider = controls_of(LUNCH, lunch(lunch_size=3))["Training inputs"]
    assert (slider.low, slider.value, slider.high) == (1, 3, 7)
