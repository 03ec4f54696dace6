import pytest
from painting import contrast
from PySide6.QtCore import QSize
from PySide6.QtGui import QPalette, QScreen
from pytest import approx

from modelacc_gui.ui.widgets import theme
from modelacc_gui.ui.widgets.safe_text import Label
from modelacc_gui.views.palette import DARK, LIGHT


def test_a_blend_lies_its_share_of_the_way():
    assert theme.blend("#0064c8", "#c86400", 0.25).name() == "#326496"


@pytest.mark.parametrize(("name", "palette"), [("dark", DARK), ("light", LIGHT)])
def test_plots_follow_the_applied_theme(qapp, name, palette):
    theme.apply(name)
    assert theme.current() is palette


@pytest.fixture
def restoring(qapp):
    yield
    theme.apply("light")


def test_a_blend_rounds_each_channel():
    assert theme.blend("#0a141e", "#ff0064", 0.3).getRgb() == (84, 14, 51, 255)


@pytest.mark.parametrize("name", ["light", "dark"])
def test_text_can_be_read_on_every_ground(qapp, restoring, name):
    theme.apply(name)
    color = qapp.palette().color
    roles = QPalette.ColorRole
    for text, ground in (
        (roles.Text, roles.Base),
        (roles.Text, roles.AlternateBase),
        (roles.WindowText, roles.Window),
        (roles.ButtonText, roles.Button),
        (roles.HighlightedText, roles.Highlight),
        (roles.PlaceholderText, roles.Base),
    ):
        assert contrast(color(text), color(ground)) >= 4.5
    assert 1.03 < contrast(color(roles.AlternateBase), color(roles.Base)) < 1.2
    assert 2 < contrast(color(QPalette.ColorGroup.Disabled, roles.Text), color(roles.Base)) < 4.5


def points_of(look):
    label = Label("text", look)
    label.ensurePolished()
    return label.font().pointSizeF()


def test_the_answer_is_larger_than_its_detail(restoring):
    theme.apply("light")
    sizes = [points_of(look) for look in ("muted", "answer", "lead", "headline", "figure", "hero")]
    assert [size / sizes[0] for size in sizes] == approx([1, 1.17, 1.45, 1.65, 2, 2.6])


@pytest.mark.parametrize(("height", "growth"), [(600, 1.4), (1400, 2.5)])
def test_presented_type_grows_with_the_screen(restoring, monkeypatch, height, growth):
    theme.apply("light")
    usual = points_of("")
    monkeypatch.setattr(QScreen, "size", lambda _: QSize(2000, height))
    theme.apply("light", presenting=True)
    assert theme.is_presenting()
    assert [points_of(""), points_of("lead")] == approx([growth * usual, 1.1 * growth * usual])
