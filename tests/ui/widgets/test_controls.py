import pytest
from PySide6.QtCore import Qt

from modelacc_gui.ui.widgets.controls import NumberField, Picker


@pytest.fixture
def field(qtbot):
    field = NumberField("Bins")
    qtbot.addWidget(field)
    field.limits = (2, 100)
    field.is_whole = True
    field.show_text("10")
    field.sent = []
    field.entered.connect(field.sent.append)
    return field


@pytest.mark.parametrize(
    ("typed", "sent"),
    [
        ("2", [2]),
        ("100", [100]),
        ("1", []),
        ("101", []),
        ("2.5", []),
        ("ten", []),
        ("10", []),
        (" ", []),
    ],
)
def test_a_field_sends_only_what_is_new_and_allowed(qtbot, field, typed, sent):
    field.selectAll()
    qtbot.keyClicks(field, typed)
    qtbot.keyClick(field, Qt.Key.Key_Return)
    assert (field.sent, field.text()) == (sent, "10")


def test_a_field_with_a_blank_meaning_may_be_emptied(qtbot, field):
    field.setPlaceholderText("any")
    field.clear()
    qtbot.keyClick(field, Qt.Key.Key_Return)
    assert field.sent == [None]


def test_a_late_answer_does_not_wipe_out_typing(qtbot, field):
    field.selectAll()
    qtbot.keyClicks(field, "4")
    field.show_text("10")
    assert field.text() == "4"


@pytest.mark.parametrize(("value", "shown"), [(7, 7), ("gone", None)])
def test_a_picker_shows_its_value_or_else_its_first(qtbot, value, shown):
    picker = Picker("Which")
    qtbot.addWidget(picker)
    with qtbot.assertNotEmitted(picker.picked):
        picker.offer([(None, "none"), (7, "seven")], value)
    assert picker.value == shown
