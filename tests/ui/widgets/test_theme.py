import pytest

from modelacc_gui.ui.widgets import theme
from modelacc_gui.views.palette import DARK, LIGHT


def test_a_blend_lies_its_share_of_the_way():
    assert theme.blend("#0064c8", "#c86400", 0.25).name() == "#326496"


@pytest.mark.parametrize(("name", "palette"), [("dark", DARK), ("light", LIGHT)])
def test_plots_follow_the_applied_theme(qapp, name, palette):
    theme.apply(name)
    assert theme.current() is palette
