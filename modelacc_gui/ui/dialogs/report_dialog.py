"""Writing the report: its title, its conclusion and its parts, beside a preview of its pages."""

from functools import partial

from PySide6.QtCore import Qt, QTimer, Signal
from PySide6.QtGui import QImage, QPixmap
from PySide6.QtWidgets import (
    QDialogButtonBox,
    QFrame,
    QHBoxLayout,
    QLineEdit,
    QPlainTextEdit,
    QSpinBox,
    QVBoxLayout,
    QWidget,
)

from modelacc_gui.engine.engine import MetricsEngine
from modelacc_gui.engine.jobs import Job
from modelacc_gui.report.chapters import chapters_of, is_ticked, usual_title
from modelacc_gui.review.questions.asking import Asker
from modelacc_gui.review.state.review import Review
from modelacc_gui.review.state.settings import ReportSettings
from modelacc_gui.ui.dialogs.form import CheckList, FormDialog
from modelacc_gui.ui.panel.states import Scroller
from modelacc_gui.ui.widgets.safe_text import Label
from modelacc_gui.wording import counted

_TYPING_MS = 500
_PAGE_WIDTH = 560
_BUTTONS = {"pdf": "Save as PDF…", "xlsx": "Save as Workbook…", "html": "Save as Web Page…"}


def _pages(ask: Asker, review: Review) -> list[QImage]:
    from modelacc_gui.report.output import page_pictures  # matplotlib is slow to import.

    pages = [QImage.fromData(page) for page in page_pictures(ask, review, 2 * _PAGE_WIDTH)]
    smoothly = Qt.TransformationMode.SmoothTransformation
    return [page.scaledToWidth(_PAGE_WIDTH, smoothly) for page in pages]


class ReportDialog(FormDialog):
    wanted = Signal(str)
    """With the format."""

    def __init__(self, parent: QWidget, engine: MetricsEngine) -> None:
        super().__init__(parent, "Report")
        self._engine = engine
        self._job: Job | None = None
        chosen = engine.review.settings.report
        self._title = QLineEdit(chosen.title, placeholderText=usual_title(engine.review))
        self._author = QLineEdit(chosen.author)
        self._conclusion = QPlainTextEdit(chosen.conclusion, tabChangesFocus=True)
        self._conclusion.setPlaceholderText("What you decided, and why. It stands on page 1.")
        self._chapters = chapters_of(engine.review)
        self._ticks = CheckList()
        titles = [chapter.title for chapter in self._chapters]
        self._ticks.offer(
            titles, [each.title for each in self._chapters if is_ticked(each, engine.review)]
        )
        self._pages = QSpinBox()
        self._pages.setRange(*map(int, ReportSettings.pages.limits or ()))
        self._pages.setValue(chosen.pages)
        self._pages.setToolTip("The PDF leaves out detail to keep within this many pages.")
        self._count = Label(look="muted")
        self.preview = Scroller(QWidget())
        self._typing = QTimer(self, singleShot=True)
        self._typing.setInterval(_TYPING_MS)
        self._arrange()
        self._typing.timeout.connect(self._draw)
        for signal in (
            self._title.textChanged,
            self._author.textChanged,
            self._conclusion.textChanged,
            self._ticks.itemChanged,
            self._pages.valueChanged,
        ):
            signal.connect(self._keep)
        self.finished.connect(self._stop)
        self._draw()

    def _arrange(self) -> None:
        for label, widget in (
            ("Title", self._title),
            ("Author", self._author),
            ("Conclusion", self._conclusion),
            ("Sections", self._ticks),
            ("Pages", self._pages),
        ):
            self.add_row(label, widget)
        self.form.addRow("", self._count)
        self.column.removeItem(self.form)
        self.form.setParent(None)
        self.preview.setAccessibleName("Preview")
        self.preview.setFixedWidth(_PAGE_WIDTH + 40)
        row = QHBoxLayout()
        row.addLayout(self.form, 1)
        row.addWidget(self.preview)
        self.column.insertLayout(0, row, 1)
        self.buttons.setStandardButtons(QDialogButtonBox.StandardButton.Close)
        for kind, text in _BUTTONS.items():
            pressed = self.buttons.addButton(text, QDialogButtonBox.ButtonRole.ActionRole)
            pressed.clicked.connect(partial(self._save, kind))
        self.resize(1040, 640)

    def _keep(self) -> None:
        """Kept as it is typed, so that closing the dialog loses nothing."""
        ticks = dict(self._engine.review.settings.report.chapters)
        for chapter in self._chapters:
            is_wanted = chapter.title in self._ticks.checked
            if is_wanted != is_ticked(chapter, self._engine.review):
                ticks[chapter.key] = is_wanted
        change = ReportSettings.title.to(self._title.text().strip()) | ReportSettings.author.to(
            self._author.text().strip()
        )
        change |= ReportSettings.conclusion.to(self._conclusion.toPlainText().strip())
        change |= ReportSettings.pages.to(self._pages.value())
        self._engine.change(change | ReportSettings.chapters.to(ticks), continuous=True)
        self._typing.start()

    def _stop(self) -> None:
        self._typing.stop()
        if self._job is not None:
            self._engine.runner.cancel(self._job)

    def _draw(self) -> None:
        self._stop()
        self._count.setText("Drawing the preview…")
        work = partial(_pages, review=self._engine.review)
        self._job = self._engine.run(
            "Previewing the report",
            work,
            self._show_pages,
            lambda error: self.problem.setText(error.cause),
        )

    def _show_pages(self, pages: list[QImage]) -> None:
        self._count.setText(f"{counted(len(pages), 'page')} as a PDF")
        scrolled = self.preview.verticalScrollBar().value()
        sheet = QWidget()
        column = QVBoxLayout(sheet)
        for page in pages:
            picture = Label()
            picture.setPixmap(QPixmap.fromImage(page))
            picture.setFrameShape(QFrame.Shape.Box)
            column.addWidget(picture)
        self.preview.setWidget(sheet)
        self.preview.verticalScrollBar().setValue(scrolled)

    def _save(self, kind: str, *_: object) -> None:
        self.accept()
        self.wanted.emit(kind)
