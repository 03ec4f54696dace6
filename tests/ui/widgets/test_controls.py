from unittest.mock import Mock

import pytest
from driver import LEFT
from painting import box_in
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication, QLabel, QToolTip, QWidget

from modelacc_gui.errors import InputError
from modelacc_gui.records import replace
from modelacc_gui.ui.widgets.controls import ControlBar, NumberField, Picker
from modelacc_gui.views import panel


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


@pytest.fixture
def tips(monkeypatch):
    said = []
    monkeypatch.setattr(QToolTip, "showText", lambda _, text, __: said.append(text))
    return said


def enter(qtbot, field, text):
    field.selectAll()
    qtbot.keyClicks(field, text)
    qtbot.keyClick(field, Qt.Key.Key_Return)


@pytest.mark.parametrize(
    ("limits", "typed", "words"),
    [
        ((2, 100), "1", "from 2 to 100."),
        ((2, 1e15), "1", "from 2 up."),
        ((2, 1e300), "1", "from 2 up."),
        ((2, 100), "2.5", "a whole number."),
    ],
)
def test_a_field_says_what_it_would_take(qtbot, field, tips, limits, typed, words):
    field.limits = limits
    enter(qtbot, field, typed)
    assert words in tips[0]


def test_escape_undoes_the_typing(qtbot, field):
    qtbot.keyClicks(field, "77")
    qtbot.keyClick(field, Qt.Key.Key_Escape)
    assert (field.text(), field.sent) == ("10", [])


@pytest.mark.parametrize("value", ["1", "25"])
def test_a_new_value_takes_the_place_of_typing(qtbot, field, value):
    qtbot.keyClicks(field, "4")
    field.show_text(value)
    assert (field.text(), field.cursorPosition()) == (value, 0)


@pytest.mark.parametrize(("text", "digits"), [("1", 6), ("123456789", 9)])
def test_a_field_is_wide_enough_for_its_number(field, text, digits):
    field.show_text(text)
    assert field.sizeHint().width() == field.fontMetrics().horizontalAdvance("0" * digits) + 12


def sending(value):
    return ("sent", value)


PICKER = panel.Choice("Which", sending, "b", (("a", "first"), ("b", "second")))
NUMBER = panel.Number("Size", sending, 0.1 + 0.2, blank="automatic")
TOGGLE = panel.Toggle("On", sending, True)
SLIDER = panel.Slider("Level", sending, 7, low=2, high=20, text="seven of twenty")
TYPED = panel.Typed("Rule", sending, "a>1")


class Bar:
    def __init__(self, qtbot):
        self.engine = Mock()
        self.widget = ControlBar(self.engine)
        qtbot.addWidget(self.widget)
        self.widget.resize(900, 100)

    def show(self, *controls):
        self.widget.show_controls(list(controls))
        QApplication.processEvents()
        editors = [each for each in self.widget.findChildren(QWidget) if each.accessibleName()]
        shown = [each for each in editors if each.isVisible()]
        return sorted(shown, key=lambda each: box_in(each, self.widget).x())

    @property
    def sent(self):
        return [(call.args[0][1], call.args[1]) for call in self.engine.act.call_args_list]


@pytest.fixture
def bar(qtbot):
    return Bar(qtbot)


def test_each_control_shows_its_value_and_sends_nothing(bar):
    picker, number, toggle, slider = bar.show(PICKER, NUMBER, TOGGLE, SLIDER)
    assert (picker.currentText(), number.text(), toggle.isChecked()) == ("second", "0.3", True)
    assert (slider.minimum(), slider.value(), slider.maximum()) == (2, 7, 20)
    labels = [each.text() for each in bar.widget.findChildren(QLabel) if each.isVisible()]
    assert (labels, bar.sent) == (["Which", "Size", "Level", "seven of twenty"], [])


def test_only_a_slider_sends_steps_of_a_drag(qtbot, bar):
    picker, number, toggle, slider = bar.show(PICKER, NUMBER, TOGGLE, SLIDER)
    qtbot.keyClick(picker, Qt.Key.Key_Up)
    enter(qtbot, number, "4")
    qtbot.keyClick(toggle, Qt.Key.Key_Space)
    qtbot.keyClick(slider, Qt.Key.Key_PageUp)
    assert bar.sent == [("a", False), (4, False), (False, False), (10, True)]


def test_a_button_acts_at_a_click(qtbot, bar):
    (button,) = bar.show(panel.button("R&D", sending("pressed")))
    qtbot.mouseClick(button, LEFT)
    assert (button.text(), bar.sent) == ("R&&D", [("pressed", False)])


def test_an_empty_field_has_room_for_what_that_means(bar):
    (number,) = bar.show(replace(NUMBER, value=None))
    assert (number.text(), number.placeholderText()) == ("", "automatic")
    assert number.width() == number.fontMetrics().horizontalAdvance("0" * 10) + 12


@pytest.mark.parametrize("control", [SLIDER, TYPED])
def test_a_slider_or_a_line_takes_the_rest_of_the_width(bar, control):
    number, wide = bar.show(NUMBER, control)
    assert number.width() < 120 and wide.width() > 500


def test_a_slider_keeps_its_length_while_its_reading_shrinks(bar):
    (slider,) = bar.show(SLIDER)
    before = slider.width()
    assert bar.show(replace(SLIDER, text="one"))[0].width() == before


def test_a_refused_line_is_kept_for_mending(qtbot, bar, tips):
    def refuse(text):
        raise InputError(f"{text} is no rule.")

    (line,) = bar.show(replace(TYPED, sets=refuse))
    enter(qtbot, line, "oops")
    bar.show(replace(TYPED, sets=refuse))
    assert (line.text(), bar.sent) == ("oops", []) and "oops is no rule." in tips[0]


def test_an_accepted_line_shows_what_it_became(qtbot, bar):
    (line,) = bar.show(TYPED)
    enter(qtbot, line, "b > 2")
    bar.show(replace(TYPED, value="b>2"))
    assert (line.text(), bar.sent) == ("b>2", [("b > 2", False)])


def test_a_control_that_stays_keeps_its_widget(bar):
    _, number = bar.show(PICKER, NUMBER)
    first, twin, toggle = bar.show(NUMBER, replace(NUMBER, value=5), TOGGLE)
    assert first is number and (twin.text(), toggle.text()) == ("5", "On")


def test_no_controls_take_no_room(bar):
    bar.show(TOGGLE)
    assert bar.show() == [] and bar.widget.isHidden()
