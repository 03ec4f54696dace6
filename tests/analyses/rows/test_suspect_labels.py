"""Labels that the models deny, and the figures once some are corrected."""

import numpy as np
import polars as pl
import pytest
from panel_support import (
    binary,
    changes,
    chapters_of,
    labels_alone,
    loans,
    regression,
    rows_of,
    shown,
)
from pytest import approx
from scipy.special import expit
from table_support import mentions, same

from modelacc_gui.analyses.rows.suspect_labels import (
    SUSPECTS,
    class_probabilities,
    corrections_json,
    suspects_json,
    suspects_of,
)
from modelacc_gui.analyses.rows.topic import ROWS
from modelacc_gui.errors import Unavailable
from modelacc_gui.records import replace
from modelacc_gui.review.questions.asking import Asker
from modelacc_gui.review.state.records import RowNote


def planted(checked=(), **settings):
    """Rows 7 and 22 have the wrong label. Row 0 is left out."""
    scores = np.resize([0.98, 0.02, 0.03], 60)
    truth = (scores > 0.5) ^ np.isin(np.arange(60), [7, 22])
    scores[[7, 22]] = 1e-7, 1e-9
    frame = pl.DataFrame(
        {
            "id": [f"r{n}" for n in range(60)],
            "y": [None, *truth[1:].astype(int).tolist()],
            "fair": scores,
            "good": scores,
        }
    )
    notes = tuple(RowNote(row, "", label=label) for row, label in checked)
    return replace(binary(frame, roles={"id": "id"}, **settings), row_notes=notes)


def test_suspects_are_listed_only_when_asked_for():
    assert ROWS.json(Asker(), planted()) == {"suspect_labels": [], "corrections": None}


def test_one_score_gives_both_classes_a_probability():
    scores = loans()["fair"].to_numpy()
    assert same(class_probabilities(Asker(), binary().one_class("fair")), [1 - scores, scores])


@pytest.mark.parametrize("make", [labels_alone, regression])
def test_suspects_need_probabilities(make):
    assert SUSPECTS.controls(Asker(), make()) == []
    with pytest.raises(Unavailable):
        suspects_of(Asker(), make())


def test_corrections_are_listed_in_the_files_order():
    panel = shown(SUSPECTS, planted([(22, "0"), (3, "1"), (4, "1")]))
    assert rows_of(panel.grids[1]) == [
        [4, "r3", "1", "1"],
        [5, "r4", "0", "1"],
        [23, "r22", "1", "0"],
    ]
    assert [changes(each)["current_row"] for each in panel.grids[1].actions] == [3, 4, 22]
    assert mentions(panel.detail, 3, 2)


def test_a_correction_changes_that_rows_truth_alone():
    review = planted([(22, "0")])
    assert rows_of(shown(SUSPECTS, review).grids[0])[0] == [
        "fair",
        "Accuracy",
        approx(57 / 59),
        approx(58 / 59),
    ]
    assert corrections_json(Asker(), review)["corrections"]["models"][1]["accuracy"] == approx(
        58 / 59
    )


@pytest.mark.parametrize(
    ("checked", "asked", "is_usual"),
    [([], False, False), ([], True, True), ([(3, "1")], False, True)],
)
def test_the_chapter_is_usual_once_there_is_work_on_labels(checked, asked, is_usual):
    assert chapters_of(ROWS, planted(checked, find_suspect=asked))["suspects"].is_usual == is_usual


def test_the_models_probabilities_are_averaged():
    frame = loans().with_columns(both=(pl.col("fair") + pl.col("good") + pl.col("poor")) / 3)
    pooled, alone = (
        suspects_of(Asker(), binary(frame, models))
        for models in (("fair", "good", "poor"), ("both",))
    )
    assert (pooled.rows.tolist(), pooled.expected) == (alone.rows.tolist(), approx(alone.expected))


def test_no_column_of_the_corrections_gives_way():
    assert all(
        grid.essential == len(grid.columns) for grid in shown(SUSPECTS, planted([(22, "0")])).grids
    )


def test_suspects_are_listed_by_their_rows_in_the_file():
    random = np.random.default_rng(0)
    truth = random.random(600) < 0.4
    scores = expit(12 * (truth - 0.5) + random.normal(size=600))
    wrong = np.argsort(scores)[:30]
    truth[wrong] = True
    frame = pl.DataFrame(
        {"id": [f"r{n}" for n in range(600)], "y": truth.astype(int), "fair": scores}
    )
    found = suspects_json(Asker(), binary(frame, ("fair",), {"id": "id"}, find_suspect=True))[
        "suspect_labels"
    ]
    assert [(each["row"], each["id"], each["given"], each["suggested"]) for each in found[:10]] == [
        (row + 1, f"r{row}", "1", "0") for row in wrong[:10]
    ]
