"""Light and dark looks. Both palettes are our own, since some platforms ignore a colour scheme."""

from importlib.resources import files

from PySide6.QtCore import QDir, Qt
from PySide6.QtGui import QColor, QFontDatabase, QGuiApplication, QIcon, QPalette
from PySide6.QtWidgets import QApplication

from modelacc_gui.views.marks import Color
from modelacc_gui.views.palette import DARK, LIGHT, Palette

THEMES = ("system", "light", "dark")
_LEAST_ENLARGEMENT = 1.4
_PRESENTED_HEIGHT = 560
"""In presentation mode, type is as large as on a screen this many pixels high."""
_TYPE_SCALES = {"size": 1, "answer": 1.17, "lead": 1.45, "headline": 1.65, "figure": 2, "hero": 2.6}
_PRESENTED_LEAD = 1.1
"""Smaller, since the lead has only one line."""
_Role = QPalette.ColorRole
_ICONS = files("modelacc_gui.resources") / "icons"

_SHEET = """
QWidget {{ font-size: {size}pt; }}
QMainWindow::separator {{ width: 5px; height: 5px; background: {window}; }}
QToolBar {{ border: none; spacing: 5px; padding: 0 6px; background: {window}; }}
QStatusBar::item {{ border: none; }}
QToolTip {{ color: {ink}; background: {paper}; border: 1px solid {muted}; padding: 4px; }}
QToolBar#notice_bar {{ background: {tint}; border-left: 4px solid {accent}; }}
QTabBar#workspaces::tab {{
    padding: 3px {tab}px; border: none; border-bottom: 3px solid transparent;
}}
QTabBar#workspaces::tab:hover {{ border-bottom-color: {faint}; }}
QTabBar#workspaces::tab:selected {{ border-bottom-color: {accent}; color: {accent}; }}
QTabBar#workspaces::tab:focus {{ background: {tint}; }}
QTabBar#pages::tab {{
    padding: 1px {tab}px; margin: 1px 2px; border: 1px solid {edge}; border-radius: 9px;
}}
QTabBar#pages::tab:hover {{ border-color: {ink}; }}
QTabBar#pages::tab:selected {{ background: {paper}; border-color: {accent}; color: {accent}; }}
QTabBar#pages::tab:focus {{ background: {tint}; }}
QToolBar#lead_bar {{ background: {paper}; padding: 4px 8px; border-bottom: 5px solid {window}; }}
QLabel[look="lead"] {{ font-size: {lead}pt; font-weight: 600; }}
QLineEdit {{ border: 1px solid {edge}; border-radius: 3px; padding: 2px 1px; }}
QComboBox:disabled {{ color: {muted}; background: {window}; }}
QLineEdit:focus {{ border-color: {accent}; }}
QCheckBox::indicator:unchecked, QListView::indicator:unchecked {{
    background: {paper}; border: 1px solid {muted}; border-radius: 2px;
    width: 12px; height: 12px;
}}
QTableView::item {{ padding: 0 3px; }}
QHeaderView {{ background: {paper}; }}
QHeaderView::section {{
    background: {paper}; color: {muted}; border: none; border-bottom: 1px solid {faint};
    padding: 1px 6px;
}}
QLabel[look="title"] {{ font-weight: 600; }}
QLabel[look="dock-title"] {{ color: {muted}; font-weight: 600; }}
QLabel[look="answer"] {{ font-size: {answer}pt; font-weight: 600; }}
QLabel[look="headline"] {{ font-size: {headline}pt; font-weight: 600; }}
QLabel[look="figure"] {{ font-size: {figure}pt; font-weight: 600; }}
QLabel[look="muted"] {{ color: {muted}; }}
QToolButton[look="link"] {{ color: {accent}; border: none; padding: 2px; }}
QToolButton[look="link"]:hover, QToolButton:focus {{ text-decoration: underline; }}
QToolButton[look="primary"] {{
    background: {accent}; color: {paper}; border: none; border-radius: 5px; padding: 3px 10px;
}}
QLabel[look="problem"] {{ color: {bad}; }}
QLabel[look="hero"] {{ font-size: {hero}pt; font-weight: 600; }}
QDockWidget {{ border: 1px solid {muted}; }}
QHeaderView::up-arrow, QHeaderView::down-arrow {{
    subcontrol-position: top center; width: 8px; height: 5px;
}}
QHeaderView::down-arrow {{ image: url(icons:falling.svg); }}
QHeaderView::up-arrow {{ image: url(icons:rising.svg); }}
QDialogButtonBox {{ dialogbuttonbox-buttons-have-icons: 0; }}
QToolButton:checked, QToolButton[look="chip"] {{
    background: {tint}; border: 1px solid {accent}; border-radius: 4px; padding: 1px 5px;
}}
"""
_SEVERITY_COLORS: dict[str, Color] = {
    "problem": "bad",
    "caution": "warning",
    "note": "accent",
    "passed": "good",
}
_SEVERITY_SHEET = """
QLabel[look="sign-{name}"] {{ color: {ink}; background: {tint};
    border-radius: 12px; font-weight: 700; }}
QToolButton[look="badge-{name}"] {{
    color: {ink}; background: {tint}; border: none; border-radius: 9px; padding: 2px 8px;
    font-weight: 600;
}}
"""


def current() -> Palette:
    return DARK if QApplication.palette().color(_Role.Base).lightness() < 128 else LIGHT


def is_presenting() -> bool:
    app = QApplication.instance()
    return app is not None and bool(app.property("presenting"))


def color(which: Color, opacity: float = 1.0) -> QColor:
    shade = QColor(current()[which])
    shade.setAlphaF(opacity)
    return shade


def blend(base: str, other: str, share: float) -> QColor:
    pairs = zip(QColor(base).getRgb()[:3], QColor(other).getRgb()[:3], strict=True)  # type: ignore[index]
    return QColor(*(round(a + (b - a) * share) for a, b in pairs))


def app_icon() -> QIcon:
    return QIcon(str(_ICONS / "modelacc.png"))


def _tint(look: Palette, which: Color) -> str:
    """A ground on which text of this colour can be read."""
    return blend(look.paper, look[which], 0.16).name()


def _palette(look: Palette) -> QPalette:
    button = blend(look.paper, look["ink"], 0.1 if look is DARK else 0.02)
    palette = QPalette(button, QColor(look.window))
    for roles, shade in (
        ((_Role.Base, _Role.ToolTipBase), look.paper),
        ((_Role.Text, _Role.WindowText, _Role.ButtonText, _Role.ToolTipText), look["ink"]),
        ((_Role.HighlightedText,), look.paper),
        ((_Role.Highlight, _Role.Link, _Role.Accent), look["accent"]),
        ((_Role.AlternateBase,), blend(look.paper, look["ink"], 0.035).name()),
        ((_Role.PlaceholderText,), look["muted"]),
    ):
        for role in roles:
            palette.setColor(role, QColor(shade))
    for role in (_Role.Text, _Role.WindowText, _Role.ButtonText):
        palette.setColor(QPalette.ColorGroup.Disabled, role, blend(look.paper, look["muted"], 0.6))
    return palette


def _type_sizes(presenting: bool) -> dict[str, float]:
    """In points, by look."""
    size = QFontDatabase.systemFont(QFontDatabase.SystemFont.GeneralFont).pointSizeF()
    scales = _TYPE_SCALES
    if presenting:
        screen = QGuiApplication.primaryScreen().size()
        size *= max(_LEAST_ENLARGEMENT, screen.height() / _PRESENTED_HEIGHT)
        scales = scales | {"lead": _PRESENTED_LEAD}
    return {look: scale * size for look, scale in scales.items()}


def _style_sheet(look: Palette, presenting: bool) -> str:
    sheet = _SHEET.format(
        tab=4 if presenting else 10,
        paper=look.paper,
        window=look.window,
        tint=_tint(look, "accent"),
        edge=blend(look.paper, look["muted"], 0.55).name(),
        **look.roles,
        **_type_sizes(presenting),
    )
    for severity, ink in _SEVERITY_COLORS.items():
        sheet += _SEVERITY_SHEET.format(name=severity, ink=look[ink], tint=_tint(look, ink))
    return sheet


def apply(theme: str, presenting: bool = False) -> None:
    app = QApplication.instance()
    assert isinstance(app, QApplication)
    is_system_dark = QGuiApplication.styleHints().colorScheme() is Qt.ColorScheme.Dark
    look = {"light": LIGHT, "dark": DARK}.get(theme, DARK if is_system_dark else LIGHT)
    sheet = _style_sheet(look, presenting)
    app.setProperty("presenting", presenting)
    if sheet != app.styleSheet():
        if not app.styleSheet():
            app.setStyle("Fusion")
            QDir.setSearchPaths("icons", [str(_ICONS)])
        # Qt replaces one sheet by another several times more slowly than it sets a first.
        app.setStyleSheet("")
        app.setPalette(_palette(look))
        app.setStyleSheet(sheet)
