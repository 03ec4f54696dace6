"""What the File menu does: the conversations around opening and saving."""

from collections.abc import Callable
from datetime import datetime
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject
from PySide6.QtWidgets import QApplication, QWidget

from modelacc_gui import launcher
from modelacc_gui.analyses.workspaces import table_on_show
from modelacc_gui.data.kinds import Data
from modelacc_gui.data.loading import NeedsChoice
from modelacc_gui.data.roles import Input, NumberRoles, Recast, Reread
from modelacc_gui.data.table import Source
from modelacc_gui.data.tables.predictions import Predictions
from modelacc_gui.engine.review_file import SaveRequest
from modelacc_gui.engine.session import Obstacle, Session
from modelacc_gui.errors import Action, Command, InputError, NotText, causes
from modelacc_gui.review.saved.references import Unmatched
from modelacc_gui.review.saved.row_notes import disputed_labels
from modelacc_gui.review.saved.storage import SUFFIX, MissingData, UnfitColumns, inputs_of
from modelacc_gui.review.state.settings import RowSettings
from modelacc_gui.ui.dialogs import pickers
from modelacc_gui.ui.dialogs.columns_dialog import ColumnsDialog
from modelacc_gui.ui.dialogs.note import show_saved_notes
from modelacc_gui.ui.dialogs.questions import ask_encoding, ask_names, ask_sides
from modelacc_gui.ui.shell.bars import NoticeBar
from modelacc_gui.wording import and_list

_REVIEWS = {SUFFIX[1:]: "ModelAcc review"}


class FileCommands(QObject):
    def __init__(self, window: QWidget, session: Session, notices: NoticeBar) -> None:
        super().__init__(window)
        self._window = window
        self._session = session
        self._notices = notices
        self._engine = session.engine
        self._shown_failure = ""
        session.before_replacing = self.unless_unsaved
        session.needs_choice.connect(self._ask_columns)
        session.obstructed.connect(self._get_past)
        session.disk.changed.connect(self._offer_reload)
        session.file.conflicted.connect(self._settle_conflict)
        session.file.disputed.connect(partial(ask_sides, window))
        session.file.merged.connect(self._name_disputes)
        session.autosave.failed.connect(lambda text: notices.post(text, topic="autosave"))
        session.autosave.mended.connect(lambda: notices.withdraw("autosave"))
        self._engine.failed.connect(self._fail)
        self._engine.asked_for.connect(self.act)
        self._engine.opened.connect(self._announce)

    def open(self) -> None:
        pickers.open_file(self._window, "Open", self._session.open_path)

    def open_folder(self) -> None:
        pickers.open_file(
            self._window, "Open a folder of part files", self._session.open_path, folder=True
        )

    def open_for_lab(self) -> None:
        def picked(path: str) -> None:
            self._session.open_input(Input(Source(path), NumberRoles()))

        pickers.open_file(self._window, "Open a table of numbers", picked)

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
        given = self._engine.review.data.input
        joined = [join.source.name for join in (given.earlier or given).joins]

        def picked(path: str) -> None:
            self._ask_joined(joined, path, [])

        pickers.open_file(self._window, "Apply this review to newer predictions", picked)

    def _ask_joined(self, former: list[str], path: str, joined: list[str]) -> None:
        """Each file that the review joined is asked for anew, since it is about other rows."""
        if not former:
            self._session.apply_to(path, joined)
            return
        name, *rest = former

        def picked(other: str) -> None:
            self._ask_joined(rest, path, [*joined, other])

        title = f"The file that takes the place of {name}"
        choices: dict[str, Callable[[], object]] = {
            "Choose It…": partial(pickers.open_file, self._window, title, picked),
            "There Is None": partial(self._ask_joined, rest, path, joined),
        }
        text = f"This review took columns from {name}. Is there such a file for the new rows?"
        pickers.tell(self._window, text, choices)

    def columns(self) -> None:
        data = table_on_show(self._engine.review)
        table = data.as_read if isinstance(data, Predictions) else data and data.table
        if data and data.input and table:
            adopt = self._session.adopt_in_review
            ColumnsDialog(self._window, self._session, table, data.input, adopt).open()

    def save(self, then: Callable[[], None] = lambda: None) -> None:
        if self._session.file.path is None:
            self.save_as(then)
        else:
            self._session.file.save(self._session.file.path, then)

    def save_as(self, then: Callable[[], None] = lambda: None) -> None:
        names = [Path(each.source.name).stem for each in inputs_of(self._engine.review)]
        pickers.save_as(
            self._window,
            next(iter(names), "review"),
            _REVIEWS,
            lambda path: self._session.file.save(path, then),
        )

    def _settle_conflict(self, error: InputError, request: SaveRequest) -> None:
        file = self._session.file
        text = error.cause
        choices: dict[str, Callable[[], object]] = {}
        if file.is_open(request):
            text += " Merging keeps the work of both, and asks where they disagree."
            choices["Merge"] = partial(file.merge_and_save, request)
        choices["Save a Copy…"] = partial(
            pickers.save_as,
            self._window,
            request.path.stem,
            _REVIEWS,
            partial(file.save_again, request),
        )
        choices["Overwrite"] = partial(file.save_again, request, request.path)
        pickers.tell(self._window, text, choices)

    def _name_disputes(self) -> None:
        if disputes := disputed_labels(self._engine.review):
            self._notices.post(" ".join(disputes))

    def unless_unsaved(self, go_on: Callable[[], None]) -> None:
        if not self._session.file.would_be_lost:
            go_on()
            return
        # Asked again after the save, in case more was written while it ran.
        choices: dict[str, Callable[[], object]] = {
            "Save": partial(self.save, partial(self.unless_unsaved, go_on)),
            "Discard": go_on,
        }
        pickers.tell(self._window, "This review has unsaved work. Save it first?", choices)

    def offer_recovery(self) -> None:
        for path in self._session.autosave.abandoned()[:1]:
            when = datetime.fromtimestamp(path.stat().st_mtime)
            self._notices.post(
                f"ModelAcc did not close properly, and there is unsaved work from "
                f"{when:%d %B, %H:%M}.",
                {"Recover": partial(self._session.recover, path), "Discard": path.unlink},
            )

    def tell(self, news: str) -> None:
        self._notices.post(news)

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

    def unless_writing(self, go_on: Callable[[], None]) -> None:
        writing = [job.label for job in self._engine.runner.jobs if job.is_writing]
        if writing:
            text = f"Still under way: {and_list(writing)}. If you close now, it is abandoned."
            pickers.tell(self._window, text, {"Close Anyway": go_on})
        else:
            go_on()

    def _choose_columns(self, doubt: NeedsChoice, then: Callable[[Data], None]) -> None:
        ColumnsDialog(
            parent=self._window,
            session=self._session,
            table=doubt.table,
            best=doubt.best,
            then=then,
            why=doubt.cause,
            choices=doubt.choices,
        ).open()

    def _ask_columns(self, doubt: NeedsChoice) -> None:
        choose = partial(self._choose_columns, doubt, self._session.adopt)
        if doubt.is_fault:
            pickers.tell(self._window, doubt.cause, {"Choose Columns…": choose})
        else:
            choose()

    def _get_past(self, obstacle: Obstacle) -> None:
        error = obstacle.error
        if isinstance(error, Unmatched):
            ask_names(self._window, error.lost, obstacle.retry)
            return
        choices: dict[str, Callable[[], object]] = {}
        if isinstance(error, MissingData):
            name = Path(error.path)
            title = f"Where is {name.name} now?"
            choices["Locate…"] = partial(
                pickers.open_file, self._window, title, obstacle.retry, not name.suffix
            )
        elif isinstance(error, NotText) and obstacle.work is None:
            choices["It Is Text…"] = partial(ask_encoding, self._window, obstacle.retry)
        elif isinstance(error, UnfitColumns):
            choices["Choose Columns…"] = partial(self._choose_columns, error, obstacle.retry)
        if obstacle.work and (obstacle.work.bookmarks or obstacle.work.row_notes):
            choices["Read the Notes"] = partial(show_saved_notes, self._window, obstacle.work)
        pickers.tell(self._window, error.cause, choices)

    def act(self, action: Action) -> None:
        if isinstance(action, Recast):
            self._session.recast(action)
        elif isinstance(action, Reread):
            self._session.reread(action.table, action.wanted)
        elif isinstance(action, Command):
            commands: dict[str, Callable[[], None]] = {
                "columns": self.columns,
                "open": self.open,
                "add-models": self.add_models,
                "picture-folder": self._choose_picture_folder,
                "lab-table": self.open_for_lab,
            }
            commands[action.name]()

    def _offer_reload(self, name: str, exists: bool) -> None:
        news = "has changed on disk" if exists else "was moved, replaced or deleted"
        self._notices.post(f"{name} {news}.", {"Reload": self._session.reload})

    def _announce(self) -> None:
        review = self._engine.review
        warnings = review.predictions.warnings if review.predictions else ()
        # An offer has no flag, since it is made only to a review whose roles are settled.
        offers = [each for each in warnings if each.remedy and not each.remedy.advice]
        if not review.notices and not offers:
            self._notices.withdraw()
            self.offer_recovery()
            return
        choices: dict[str, Callable[[], object]] = {
            each.remedy.button: partial(self.act, each.remedy.action)
            for each in offers
            if each.remedy
        }
        self._notices.post(" ".join([*review.notices, causes(offers)]).strip(), choices)

    def _choose_picture_folder(self) -> None:
        def keep(folder: str) -> None:
            self._session.engine.change(RowSettings.picture_folder.to(folder))

        pickers.open_file(self._window, "Where are the pictures?", keep, folder=True)
