"""Choosing a second file, and the id by which its rows are matched."""

from collections.abc import Callable

from PySide6.QtWidgets import QWidget

from modelacc_gui.data.conventions import ID, rank_of
from modelacc_gui.data.read.reader import read_table
from modelacc_gui.data.roles import Join
from modelacc_gui.data.table import Source, Table, name_key
from modelacc_gui.engine.session import Session
from modelacc_gui.ui.dialogs import pickers
from modelacc_gui.ui.dialogs.form import FormDialog
from modelacc_gui.ui.widgets.controls import Picker
from modelacc_gui.views.panel import as_options


def join_file(
    parent: QWidget, session: Session, table: Table, then: Callable[[Join], None]
) -> None:
    def choose_id(other: Table) -> None:
        theirs = set(map(name_key, other.columns))
        shared = [name for name in table.columns if name_key(name) in theirs]
        dialog = FormDialog(parent, f"Join {other.source.name}")
        column = Picker("Match rows by")
        column.offer(
            ((None, "Their order"), *as_options(shared)),
            next((name for name in shared if rank_of(name, ID) is not None), None),
        )
        dialog.add_row("Match rows by", column)
        dialog.accepted.connect(lambda: then(Join(other.source, column.value)))
        dialog.open()

    def read(path: str) -> None:
        job = session.engine.run(
            "Opening the file", lambda ask: read_table(Source(path), ask.progress), choose_id
        )
        parent.destroyed.connect(lambda: setattr(job, "done", lambda _: None))

    pickers.open_file(parent, "Join a file, such as the truth", read)
