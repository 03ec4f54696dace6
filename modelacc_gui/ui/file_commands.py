"""What the File menu does: the conversations around opening and saving."""

from collections.abc import Callable
from datetime import datetime
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject
from PySide6.QtWidgets import QApplication, QWidget

from modelacc_gui import launcher
from modelacc_gui.analyses.workspaces import table_on_show
from modelacc_gui.data.loading import NeedsChoice
from modelacc_gui.data.roles import Input
from modelacc_gui.data.table import Source
from modelacc_gui.data.tables.predictions import Predictions
from modelacc_gui.engine.session import Session
from modelacc_gui.errors import InputError
from modelacc_gui.review.saved import SUFFIX, MissingData, inputs_of
from modelacc_gui.ui.bars import NoticeBar
from modelacc_gui.ui.dialogs import pickers
from modelacc_gui.ui.dialogs.columns_dialog import ColumnsDialog


class FileCommands(QObject):
    def __init__(self, window: QWidget, session: Session, notices: NoticeBar) -> None:
        super().__init__(window)
        self._window, self._session, self._notices = window, session, notices
        self._engine, self._shown_failure = session.engine, ""
        session.before_replacing = self.unless_unsaved
        session.needs_choice.connect(self._ask_columns)
        session.needs_locating.connect(self._locate)
        session.changed_on_disk.connect(self._offer_reload)
        session.autosave.failed.connect(notices.post)
        self._engine.failed.connect(self._fail)
        self._engine.opened.connect(self._announce)

    def open(self) -> None:
        pickers.open_file(self._window, "Open", self._session.open_path)

    def open_folder(self) -> None:
        pickers.open_file(
            self._window, "Open a folder of part files", self._session.open_path, folder=True
        )

    def paste(self) -> None:
        if text := QApplication.clipboard().text():
            self._session.open_input(Input(Source(text=text)))
        else:
            self._fail(
                InputError("The clipboard holds no text. Copy a table with its header first.")
            )

    def add_models(self) -> None:
        pickers.open_file(self._window, "Add another model's predictions", self._session.add_models)

    def rank_files(self) -> None:
        pickers.open_files(
            self._window, "One file of predictions for each dataset", self._session.rank_files
        )

    def apply(self) -> None:
        pickers.open_file(
            self._window, "Apply this review to newer predictions", self._session.apply_to
        )

    def columns(self) -> None:
        data = table_on_show(self._engine.review)
        table = data.as_read if isinstance(data, Predictions) else data and data.table
        if data and data.input and table:
            ColumnsDialog(self._window, self._session, table, data.input).open()

    def save(self, then: Callable[[], None] = lambda: None) -> None:
        if self._session.path is None:
            self.save_as(then)
        else:
            self._session.save(self._session.path, then)

    def save_as(self, then: Callable[[], None] = lambda: None) -> None:
        name = next(
            (Path(each.source.name).stem for each in inputs_of(self._engine.review)), "review"
        )
        pickers.save_as(
            self._window,
            name,
            {SUFFIX[1:]: "ModelAcc review"},
            lambda path: self._session.save(path, then),
        )

    def unless_unsaved(self, go_on: Callable[[], None]) -> None:
        if self._session.is_unsaved:
            choices = {"Save": lambda: self.save(go_on), "Discard": go_on}
            pickers.tell(
                self._window, "This review has unsaved work. Save it first?", dict(choices)
            )
        else:
            go_on()

    def offer_recovery(self) -> None:
        for path in self._session.autosave.abandoned()[:1]:
            when = datetime.fromtimestamp(path.stat().st_mtime)
            self._notices.post(
                f"ModelAcc did not close properly, and there is unsaved work from "
                f"{when:%d %B, %H:%M}.",
                {"Recover": partial(self._session.recover, path), "Discard": path.unlink},
            )

    def install_launcher(self) -> None:
        self._engine.run(
            "Adding the launcher",
            lambda _: launcher.install(),
            lambda _: self._notices.post("ModelAcc is now in your application menu."),
        )

    def _fail(self, error: InputError) -> None:
        # One fault may strike every dock, and again on every step of a drag.
        if error.cause != self._shown_failure:
            self._shown_failure = error.cause
            box = pickers.tell(self._window, error.cause)
            box.finished.connect(self._forget_failure)

    def _forget_failure(self) -> None:
        self._shown_failure = ""

    def _ask_columns(self, doubt: NeedsChoice) -> None:
        def choose() -> None:
            ColumnsDialog(self._window, self._session, doubt.table, doubt.best, doubt.cause).open()

        if doubt.is_fault:
            pickers.tell(self._window, doubt.cause, {"Choose Columns…": choose})
        else:
            choose()

    def _locate(self, missing: MissingData, retry: Callable[[str], None]) -> None:
        name = Path(missing.path).name
        locate = partial(
            pickers.open_file, self._window, f"Where is {name} now?", retry, not Path(name).suffix
        )
        pickers.tell(self._window, str(missing), {"Locate…": locate})

    def _offer_reload(self, name: str, exists: bool) -> None:
        news = "has changed on disk" if exists else "was moved, replaced or deleted"
        self._notices.post(f"{name} {news}.", {"Reload": self._session.reload})

    def _announce(self) -> None:
        if notices := self._engine.review.notices:
            self._notices.post(" ".join(notices))
        else:
            self._notices.dismiss()
            self.offer_recovery()
