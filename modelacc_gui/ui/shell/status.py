"""The status bar: the rows in play, what the columns were taken for, cautions, and progress."""

from collections.abc import Sequence

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QProgressBar, QSizePolicy, QStatusBar, QToolButton

from modelacc_gui.analyses.overview.summary import roles_line, rows_line
from modelacc_gui.analyses.workspaces import table_on_show
from modelacc_gui.engine.engine import MetricsEngine
from modelacc_gui.engine.watcher import Watcher
from modelacc_gui.errors import Caution, as_cautions
from modelacc_gui.review.questions.asking import Asker
from modelacc_gui.review.state.records import Selection
from modelacc_gui.review.state.review import Review
from modelacc_gui.review.state.settings import TableSettings
from modelacc_gui.tasks.scoring import cautions
from modelacc_gui.ui.dialogs.cautions import show_cautions
from modelacc_gui.ui.widgets.safe_text import Elided, tool_button, tooltip
from modelacc_gui.wording import counted

_POLL_MS = 120


def _summary(ask: Asker, review: Review) -> tuple[str, Sequence[Caution]]:
    table = table_on_show(review)
    if table is None or table is not review.predictions:
        return "", as_cautions([*review.notices, *(table.warnings if table else ())])
    return rows_line(ask, review), cautions(ask, review)


class StatusBar(QStatusBar):
    def __init__(self, engine: MetricsEngine) -> None:
        super().__init__(sizeGripEnabled=False)
        self._engine = engine
        self._cautions: Sequence[Caution] = ()
        self._rows = Elided()
        self._roles = Elided(look="muted")
        self._doing = Elided()
        self._news = Elided(look="title")
        self._left_out = QToolButton(autoRaise=True)
        self._warned = QToolButton()
        self._stop = tool_button("Cancel")
        self._warned.setProperty("look", "chip")
        self._left_out.setToolTip("List the rows that were left out, with the reasons")
        self._left_out.setAccessibleName("Rows left out")
        self._warned.setAccessibleName("Cautions")
        self._progress = QProgressBar(textVisible=False)
        self._progress.setMaximumSize(120, 12)
        self._progress.setAccessibleName("Progress")
        self.setContentsMargins(6, 0, 4, 0)
        for widget in (self._rows, self._left_out, self._warned):
            self.addWidget(widget)
        # The roles give way first, since the Columns dialog has them too.
        self._roles.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self.addWidget(self._roles, 1)
        for part in (self._news, self._doing, self._progress, self._stop):
            self.addPermanentWidget(part)
        self._left_out.clicked.connect(
            lambda: engine.change(TableSettings.selection.to(Selection("left-out")))
        )
        self._warned.clicked.connect(self._list_cautions)
        self._stop.clicked.connect(self._cancel_or_resume)
        self._poll = QTimer(self)
        self._poll.setInterval(_POLL_MS)
        self._poll.timeout.connect(self._show_progress)
        engine.runner.changed.connect(self._wake)
        self._fading = QTimer(self, singleShot=True)
        self._fading.setInterval(5000)
        self._fading.timeout.connect(self._news.clear)
        engine.said.connect(self._say)
        engine.changed.connect(self._refresh)
        self._watcher = Watcher(engine, _summary, self)
        self._watcher.ready.connect(self._show_summary)
        self._watcher.unavailable.connect(lambda reason: self._show_summary((reason.cause, ())))
        engine.opened.connect(lambda: self._show_summary(("", [])))
        self._watcher.set_active(True)
        self._refresh()
        self._show_progress()

    def _say(self, text: str) -> None:
        self._news.say(text)
        self._fading.start()

    def _refresh(self) -> None:
        review = self._engine.review
        table = table_on_show(review)
        self._roles.say(roles_line(table) if table else "")
        data = review.predictions
        left_out = data.dropped if data is not None and table is data else 0
        self._left_out.setText(f"{left_out:,} left out")
        self._left_out.setVisible(left_out > 0)
        if self._engine.declined:
            self._wake()

    def _show_summary(self, summary: tuple[str, Sequence[Caution]]) -> None:
        line, self._cautions = summary
        self._rows.say(line)
        self._warned.setVisible(bool(self._cautions))
        self._warned.setText(f"⚠ {counted(len(self._cautions), 'warning')}")
        self._warned.setToolTip(tooltip("\n\n".join(each.cause for each in self._cautions[:12])))

    def _list_cautions(self) -> None:
        show_cautions(self, self._cautions, self._engine.act)

    def _wake(self) -> None:
        if not self._poll.isActive():
            self._poll.start()

    def _show_progress(self) -> None:
        jobs = [job for job in self._engine.runner.jobs if job.lane != "quiet"]
        self._progress.setVisible(bool(jobs))
        can_cancel = any(job.can_be_cancelled for job in jobs)
        self._stop.setVisible(can_cancel or bool(self._engine.declined))
        self._stop.setText("Cancel" if can_cancel else "Resume")
        self._doing.say(f"{jobs[0].label}…" if jobs else "")
        if jobs:
            self._progress.setRange(0, 100 if jobs[0].share >= 0 else 0)
            self._progress.setValue(round(100 * max(0, jobs[0].share)))
        else:
            self._poll.stop()

    def _cancel_or_resume(self) -> None:
        if any(job.can_be_cancelled for job in self._engine.runner.jobs):
            self._engine.cancel()
        else:
            self._engine.resume()
        self._show_progress()
