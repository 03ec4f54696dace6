"""The main window. It only places things; what they do lives with them."""

from functools import partial

from PySide6.QtCore import QEvent, QSize, Qt
from PySide6.QtGui import (
    QCloseEvent,
    QDragEnterEvent,
    QDropEvent,
    QKeySequence,
    QResizeEvent,
    QShortcut,
)
from PySide6.QtWidgets import QMainWindow, QStackedWidget

from modelacc_gui.analyses.workspaces import are_rows_shown, current_workspace, table_on_show
from modelacc_gui.engine.session import Session
from modelacc_gui.review.saved.storage import inputs_of
from modelacc_gui.ui.docks.notes import NotesDock
from modelacc_gui.ui.panel.exporting import Exporter
from modelacc_gui.ui.shell.appearance import Appearance
from modelacc_gui.ui.shell.arranger import Arranger
from modelacc_gui.ui.shell.bars import LeadBar, NoticeBar, ReviewBar
from modelacc_gui.ui.shell.file_commands import FileCommands
from modelacc_gui.ui.shell.focus import move_focus
from modelacc_gui.ui.shell.horizon_bar import HorizonBar
from modelacc_gui.ui.shell.menus import Menus, WindowParts
from modelacc_gui.ui.shell.status import StatusBar
from modelacc_gui.ui.shell.welcome import Welcome
from modelacc_gui.ui.shell.workspace_bar import WorkspaceBar
from modelacc_gui.ui.table.pane import TablePane
from modelacc_gui.ui.widgets import theme
from modelacc_gui.views.topic import REVIEW_TABS

_ROOMY = QSize(1600, 960)
_FRAME = QSize(4, 36)
_SPLITTING = (Qt.CursorShape.SplitHCursor, Qt.CursorShape.SplitVCursor)


class MainWindow(QMainWindow):
    def __init__(self, session: Session) -> None:
        """Build the window over a session, which may be reading a file already."""
        preferences = session.preferences
        theme.apply(preferences.theme)
        super().__init__()
        self._may_close = False
        self.session = session
        self.engine = session.engine
        self.engine.setParent(self)
        # Connected first, so that docks which are about to go do no work for the new view.
        self.engine.changed.connect(self._refresh)
        self.exporter = Exporter(self.engine, self)
        self.arranger = Arranger(self, self.engine, self.exporter, preferences)
        self.notices = NoticeBar()
        self.notes = NotesDock(self.session)
        self.files = FileCommands(self, self.session, self.notices)
        self.table = TablePane(self.session, self.exporter)
        self._centre = QStackedWidget()
        self._centre.addWidget(Welcome(self.session, self.files.open, self.files.paste))
        self._centre.addWidget(self.table)
        self.setCentralWidget(self._centre)
        self.appearance = Appearance(self, self.engine, preferences)
        parts = WindowParts(
            session=self.session,
            files=self.files,
            exporter=self.exporter,
            table=self.table,
            notes=self.notes,
            arranger=self.arranger,
            appearance=self.appearance,
        )
        self.menus = Menus(self, parts)
        self._workspaces = WorkspaceBar(self.engine)
        self._review_bar = ReviewBar(self.engine, self.menus.named, self.menus.bookmarks)
        self._lead = LeadBar(self.engine)
        self._horizon = HorizonBar(self.engine)
        for bar in (self._review_bar, self._workspaces, self._horizon, self.notices, self._lead):
            self.addToolBar(bar)
            self.addToolBarBreak()
        self.setStatusBar(StatusBar(self.engine))
        self.addDockWidget(Qt.DockWidgetArea.RightDockWidgetArea, self.notes)
        self.notes.hide()
        for place in range(len(REVIEW_TABS)):
            QShortcut(
                QKeySequence(f"Ctrl+{place + 1}"), self, partial(self._workspaces.go_to, place)
            )
        self.session.file.written.connect(self._refresh)
        self.setWindowIcon(theme.app_icon())
        self.setAcceptDrops(True)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.NoContextMenu)
        if not self.restoreGeometry(preferences.blob("geometry")):
            room = self.screen().availableSize() - _FRAME
            self.resize(room.boundedTo(_ROOMY))
        self._refresh()
        self.files.offer_recovery()

    def _refresh(self) -> None:
        review = self.engine.review
        workspace = current_workspace(review)
        table = table_on_show(review)
        was_hidden = self._centre.isHidden()
        self._centre.setCurrentIndex(workspace is not None)
        is_filled = self.arranger.is_filled and workspace == self.arranger.workspace
        self._centre.setVisible(workspace is None or (are_rows_shown(review) and not is_filled))
        if workspace != self.arranger.workspace:
            self.arranger.show(workspace)
        elif self._centre.isHidden() != was_hidden:
            self.arranger.fit()
        self._show_bars()
        inputs = [table.input if table else None, *inputs_of(review)]
        names = [each.source.name for each in inputs if each]
        name = self.session.file.path.name if self.session.file.path else next(iter(names), "")
        self._review_bar.name.say(name)
        self.setWindowTitle(f"{name}[*] – ModelAcc" if name else "ModelAcc[*]")
        self.setWindowModified(self.session.file.is_unsaved)

    def _show_bars(self) -> None:
        """Restoring a layout also restores the bars as they then were."""
        workspace = self.arranger.workspace
        for bar in (self._review_bar, self._workspaces):
            bar.setVisible(workspace is not None)
        self._lead.setVisible(workspace is not None and workspace.lead is not None)
        self._horizon.setVisible(self._horizon.is_wanted)
        self.notices.setVisible(self.notices.is_wanted)
        for strip in (self._horizon, self._lead):
            if not self.toolBarBreak(strip):
                self.insertToolBarBreak(strip)

    def event(self, event: QEvent) -> bool:
        # The window itself is pressed only on the gaps between docks.
        if event.type() == QEvent.Type.MouseButtonPress and self.cursor().shape() in _SPLITTING:
            self.arranger.mark_customised()
        return super().event(event)

    def focusNextPrevChild(self, forward: bool) -> bool:
        return move_focus(self, forward)

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self.arranger.fit()

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if any(url.isLocalFile() for url in event.mimeData().urls()):
            event.acceptProposedAction()

    def dropEvent(self, event: QDropEvent) -> None:
        paths = [url.toLocalFile() for url in event.mimeData().urls() if url.isLocalFile()]
        if len(paths) > 1:
            self.session.open_together(paths)
        elif paths:
            self.session.open_path(paths[0])

    def close_without_asking(self) -> None:
        self._may_close = True
        self.close()

    def closeEvent(self, event: QCloseEvent) -> None:
        is_writing = any(job.is_writing for job in self.engine.runner.jobs)
        if (is_writing or self.session.file.would_be_lost) and not self._may_close:
            event.ignore()
            self.files.unless_writing(partial(self.files.unless_unsaved, self.close_without_asking))
            return
        self.arranger.remember()
        if not self.appearance.is_presenting:
            self.session.preferences.put("geometry", self.saveGeometry())
        self.session.preferences.flush()
        self.hide()
        self.engine.runner.close()
        self.session.autosave.close()
