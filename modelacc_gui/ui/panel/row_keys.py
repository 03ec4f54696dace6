"""The keys that walk through the rows and check their labels, wherever rows are shown."""

from collections.abc import Callable
from contextlib import suppress
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeySequence, QShortcut
from PySide6.QtWidgets import QWidget

from modelacc_gui.analyses.rows.inspector import Step, verdicts_on
from modelacc_gui.analyses.workspaces import table_on_show
from modelacc_gui.engine.engine import MetricsEngine
from modelacc_gui.errors import InputError
from modelacc_gui.review.questions.asking import Asker

_STEPS = {"Up": -1, "Left": -1, "Down": 1, "Right": 1}


def _check_label(engine: MetricsEngine, which: int) -> None:
    if (
        engine.review.predictions is None
        or table_on_show(engine.review) is not engine.review.predictions
    ):
        return
    with suppress(InputError):
        if verdicts := verdicts_on(Asker(engine.cache), engine.review):
            engine.act(verdicts[which])


def add_row_keys(widget: QWidget, engine: MetricsEngine, arrows: bool = True) -> None:
    keys: dict[str, Callable[[], None]] = {
        "K": partial(_check_label, engine, 0),
        "C": partial(_check_label, engine, 1),
    }
    if arrows:
        keys |= {key: partial(engine.act, Step(rows)) for key, rows in _STEPS.items()}
    for key, act in keys.items():
        shortcut = QShortcut(QKeySequence(key), widget, act)
        shortcut.setContext(Qt.ShortcutContext.WidgetWithChildrenShortcut)
