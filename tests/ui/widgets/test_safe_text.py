import pytest
from painting import words_of
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication, QWidget

from modelacc_gui.ui.widgets.safe_text import Elided, Label, Sentence, caption, tooltip


@pytest.fixture
def sentence(qtbot):
    parent = QWidget()
    qtbot.addWidget(parent)
    sentence = Sentence()
    sentence.setParent(parent)
    sentence.resize(300, 0)
    parent.show()
    yield sentence


def lines_of(sentence):
    return (sentence.height() - 2) / sentence.fontMetrics().lineSpacing()


def test_markup_stays_text(qapp):
    assert Label("<b>x</b>").textFormat() == Qt.TextFormat.PlainText
    assert "&lt;b&gt;" in tooltip("<b>") and caption("R&D") == "R&&D"


def test_no_text_has_no_tooltip():
    assert tooltip("") == ""


@pytest.mark.parametrize(
    ("before", "after", "kept"), [(1, 3, 3), (3, 3, 3), (3, 2, 3), (4, 2, 2), (5, 1, 1)]
)
def test_a_sentence_grows_at_once_and_shrinks_only_by_two_lines(sentence, before, after, kept):
    for word, lines in (("old", before), ("new", after)):
        sentence.say("\n".join([word] * lines))
    assert lines_of(sentence) == kept


def test_an_empty_sentence_takes_no_room(sentence):
    sentence.say("something")
    assert sentence.isVisible()
    sentence.say("")
    assert not sentence.isVisible()


def test_a_sentence_wraps_again_at_each_width(sentence):
    sentence.say("several words")
    needed = sentence.fontMetrics().horizontalAdvance("several words")
    for width, lines in ((needed - 2, 2), (needed + 4, 1), (needed, 2)):
        sentence.resize(width, sentence.height())
        QApplication.processEvents()
        assert lines_of(sentence) == lines


def test_a_sentence_follows_the_size_of_the_type(sentence):
    sentence.say("word")
    sentence.setStyleSheet("font-size: 30pt")
    assert sentence.height() > 30 and lines_of(sentence) == pytest.approx(1, abs=0.05)


def test_a_line_with_no_room_is_cut_and_whole_in_its_tooltip(qtbot):
    line = Elided()
    qtbot.addWidget(line)
    line.say("zebras")
    line.say("a sentence that is far too long")
    line.resize(80, 20)
    (words,) = words_of(line)
    assert words.text.startswith("a sent") and words.text.endswith("…") and words.box.width() <= 80
    assert "far too long" in line.toolTip() and line.minimumSizeHint().width() < 20
