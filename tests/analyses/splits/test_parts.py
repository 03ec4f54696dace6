"""Figures in each part of a split."""

import numpy as np
import pytest
from panel_support import (
    arrays,
    changes,
    labelled,
    prices,
    progress_of,
    regression,
    rows_of,
    shown,
    words,
)
from pytest import approx
from sklearn import metrics as sk
from table_support import mentions, same

from modelacc_gui.analyses.splits.parts import PARTS, by_part, splits_json
from modelacc_gui.analyses.splits.topic import SPLITS
from modelacc_gui.errors import Unavailable
from modelacc_gui.review.questions.asking import Asker
from modelacc_gui.review.state.review import Resampling
from modelacc_gui.tasks.scoring import rules_of

FRAME = prices().with_columns(part=np.resize(["test", "train", "train", "valid", "train"], 90))
MSE = [
    sk.mean_squared_error(*arrays(FRAME.filter(part=part), "y", "near"))
    for part in ("train", "valid", "test")
]


def split(**roles):
    return regression(FRAME, roles={"split": "part", **roles}, model="near")


def test_every_part_is_measured_in_the_order_of_use():
    panel = shown(PARTS, split())
    (grid,) = panel.grids
    assert grid.columns == ("Model", "Metric", "train", "valid", "test")
    assert grid.essential == len(grid.columns)
    assert rows_of(grid)[1] == ["near", "MSE", *map(approx, MSE)]
    assert mentions(words(panel), "'near'", MSE[0], "train", MSE[2], "test")
    assert same(labelled(panel.plots[0], "near").x, MSE)


def test_a_click_judges_that_part():
    assert changes(shown(PARTS, split()).plots[0].on_click(0, 0.8)) == {"judge_on": ("valid",)}


def test_the_json_says_which_parts_were_used():
    found = splits_json(Asker(), split(group="town"))
    assert found["split"] == {"column": "part", "judged_on": ("test",), "tuned_on": ("valid",)}
    assert found["group"] == {"column": "town", "groups": 3}
    assert [(each["value"], each["rows"]) for each in found["splits"]] == [
        ("train", 54),
        ("valid", 18),
        ("test", 18),
    ]


def test_without_a_split_there_are_no_parts():
    assert splits_json(Asker(), regression()) == {"split": None, "splits": [], "group": None}
    assert (SPLITS.workspaces(regression()), SPLITS.chapters(regression())) == ([], [])
    with pytest.raises(Unavailable):
        shown(PARTS, regression())


def test_progress_is_the_share_of_parts_done():
    assert progress_of(by_part(rules_of(Asker(), split()), Resampling())) == [0, 1 / 3, 2 / 3]
