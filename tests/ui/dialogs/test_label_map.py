import polars as pl
import pytest
from PySide6.QtWidgets import QComboBox

from modelacc_gui.data.table import Table
from modelacc_gui.ui.dialogs.label_map import LabelMap


def test_predicted_words_are_paired_with_the_truths_classes(app, write):
    app.open(write("truth,pred\n" + "cat,x\ncat,x\ncat,y\ndog,y\n" * 5))
    if not app.has("Class of x"):
        app.menu("Columns…")
    app.choose("Class of x", "dog", app.dialog())
    app.choose("Class of y", "cat", app.dialog())
    app.click("OK", app.dialog())
    assert app.metric("Accuracy").value == 0.25


def offered(qtbot, truth, predicted, given=()):
    pairing = LabelMap()
    qtbot.addWidget(pairing)
    rows = len(truth) * len(predicted)
    frame = pl.DataFrame({"t": (truth * rows)[:rows], "p": (predicted * rows)[:rows]})
    pairing.offer(Table(frame), "t", ["p"], given)
    asked = [each.accessibleName()[9:] for each in pairing.findChildren(QComboBox)]
    assert pairing.isVisible() == bool(asked)
    return pairing, asked


@pytest.mark.parametrize(
    ("truth", "predicted", "asked"),
    [
        ("ab", "xy", "xy"),
        ("abc", "ax", "ax"),
        ("abc", "ab", ""),
        ("ab", "ab", ""),
        ("ab", "x", ""),
        ("ab", "xyz", ""),
        ("abcdefghijklm", "ABCDEFGHIJKZ", "ABCDEFGHIJKZ"),
        ("abcdefghijklm", "ABCDEFGHIJKLZ", ""),
        ("ab", (0.25, 0.75), ""),
    ],
)
def test_it_asks_only_of_a_few_labels_that_are_not_the_truths(qtbot, truth, predicted, asked):
    assert offered(qtbot, list(truth), list(predicted))[1] == list(asked)


def test_a_pairing_that_was_given_is_shown_and_kept(qtbot):
    given = (("a", "c"), ("c", "a"))
    pairing, asked = offered(qtbot, list("abc"), list("abc"), given)
    assert (asked, pairing.pairs) == (list("abc"), given)
