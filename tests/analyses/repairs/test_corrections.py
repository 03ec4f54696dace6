"""With "use my corrections", a review is that of a file whose labels were mended."""

import numpy as np
import pytest
from pytest import approx
from repair_support import opened, saved, too_bold
from reviews import reviewing
from support import leaves

from modelacc_gui import InputError, evaluate_file, evaluate_table
from modelacc_gui.records import replace
from modelacc_gui.report.output import rendered
from modelacc_gui.review.questions.asking import Asker
from modelacc_gui.review.saved.row_notes import note_on

FRAME = too_bold(200)
WRONG = np.argsort(-np.abs(FRAME["y_true"] - FRAME["score"]).to_numpy())[:6]
MENDED = FRAME.with_columns(y_true=FRAME["y_true"].to_numpy() ^ np.isin(np.arange(200), WRONG))
OPTIONS = {"goal": "recall>=0.8", "recalibrate": "logistic", "conformal": 0.9, "segment": "region"}


@pytest.fixture
def checked(write, tmp_path):
    review = opened(write(FRAME))
    notes = [
        replace(note_on(review.data, row, ""), label=str(MENDED["y_true"][row]))
        for row in WRONG.tolist()
    ]
    return saved(replace(review, row_notes=tuple(notes)), tmp_path / "r.modelacc")


@pytest.mark.parametrize("key", ["models", "segments", "comparisons", "baseline"])
def test_every_figure_is_that_of_the_mended_file(checked, key):
    ours = evaluate_file(checked, use_corrections=True, **OPTIONS)
    assert leaves(ours[key]) == approx(leaves(evaluate_table(MENDED, **OPTIONS)[key]))


def accuracy(frame):
    return ((frame["score"] >= 0.5) == frame["y_true"]).mean()


def test_they_are_not_used_unasked(checked):
    assert evaluate_file(checked)["models"][0]["accuracy"] == approx(accuracy(FRAME))


def test_the_json_gives_before_and_after(checked):
    both = evaluate_file(checked, use_corrections=True)["corrections"]
    figures = [both[key][0]["accuracy"] for key in ("as_given", "models")]
    assert figures == approx([accuracy(FRAME), accuracy(MENDED)])


@pytest.mark.parametrize("kind", ["text", "html"])
def test_a_report_says_so_with_before_and_after(checked, kind):
    report = " ".join(
        rendered(Asker(), opened(checked, use_corrections=True), kind).decode().split()
    )
    assert "with 6 labels corrected" in report
    assert f"from {accuracy(FRAME):.1%} to {accuracy(MENDED):.1%}" in report


def test_the_warnings_say_so_with_before_and_after(checked):
    warnings = " ".join(evaluate_file(checked, use_corrections=True)["warnings"])
    assert "Every figure uses 6 corrected labels" in warnings
    assert f"from {accuracy(FRAME):.1%} to {accuracy(MENDED):.1%}" in warnings


def test_with_nothing_checked_the_switch_is_refused():
    with pytest.raises(InputError, match="No label has been checked"):
        reviewing(FRAME, use_corrections=True)
