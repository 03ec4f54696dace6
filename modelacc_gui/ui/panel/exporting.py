"""Copying and saving whatever is on show. The writing happens on a worker."""

from collections.abc import Callable, Iterable
from functools import partial
from pathlib import Path
from typing import BinaryIO

import polars as pl
from PySide6.QtGui import QImage
from PySide6.QtWidgets import QApplication, QWidget

from modelacc_gui.analyses.lab.experiments import experiment, experiment_frame
from modelacc_gui.data.table import Source
from modelacc_gui.engine.engine import MetricsEngine
from modelacc_gui.errors import InputError, Progress
from modelacc_gui.report import spreadsheets
from modelacc_gui.report.decided_rows import KINDS, decided_rows
from modelacc_gui.report.rule import decision_rule
from modelacc_gui.review.questions.asking import Asker
from modelacc_gui.review.saved.safe_write import written_whole
from modelacc_gui.review.saved.storage import document_of, input_paths
from modelacc_gui.review.state.review import Review
from modelacc_gui.ui.dialogs import pickers
from modelacc_gui.ui.dialogs.picture_dialog import PictureDialog
from modelacc_gui.ui.dialogs.report_dialog import ReportDialog
from modelacc_gui.views.marks import Plot
from modelacc_gui.views.picture_size import PictureSize

Blocks = Callable[[Progress], Iterable[pl.DataFrame]]
_TABLES = {"csv": "CSV", "xlsx": "Excel workbook"}
_REPORTS = {"html": "Web page", "pdf": "PDF", "xlsx": "Excel workbook"}
_PICTURES = {"png": "PNG image", "svg": "SVG drawing", "pdf": "PDF"}
_MOST_COPIED_ROWS = 200_000
_COPIED_DOTS_PER_INCH = 200


def _picture(plot: Plot, kind: str, title: str, size: PictureSize) -> bytes:
    from modelacc_gui.report.drawing import render_at  # matplotlib takes half a second to import.

    return render_at(plot, kind, title, size)


def _report(ask: Asker, review: Review, kind: str) -> bytes:
    from modelacc_gui.report.output import rendered

    return rendered(ask, review, kind)


class Exporter:
    def __init__(self, engine: MetricsEngine, parent: QWidget) -> None:
        self._engine = engine
        self._parent = parent
        self._picture_size = PictureSize()
        """The last that was chosen, since the figures of a paper share one."""

    def _save(
        self, name: str, kinds: dict[str, str], write: Callable[[Asker, BinaryIO, str], object]
    ) -> None:
        inputs = input_paths(self._engine.review)

        def start(path: Path) -> None:
            def work(ask: Asker) -> None:
                with written_whole(path, inputs) as stream:
                    write(ask, stream, path.suffix[1:].lower())

            self._engine.run(
                f"Writing {path.name}",
                work,
                lambda _: self._engine.said.emit(f"Wrote {path}"),
                lane="output",
            )

        pickers.save_as(self._parent, name, kinds, start)

    def _copy(self, what: str, make: Callable[[Asker], str | QImage]) -> None:
        def done(content: str | QImage) -> None:
            if isinstance(content, str):
                QApplication.clipboard().setText(content)
            else:
                QApplication.clipboard().setImage(content)
            self._engine.said.emit(f"Copied the {what}.")

        self._engine.run(f"Copying the {what}", make, done)

    def copy_plot(self, plot: Plot, title: str) -> None:
        size = PictureSize(dots_per_inch=_COPIED_DOTS_PER_INCH)
        self._copy("plot", lambda _: QImage.fromData(_picture(plot, "png", title, size)))

    def save_plot(self, plot: Plot, title: str) -> None:
        dialog = PictureDialog(self._parent, self._picture_size)
        dialog.chosen.connect(partial(self._save_plot_at, plot, title))
        dialog.open()

    def _save_plot_at(self, plot: Plot, title: str, size: PictureSize) -> None:
        self._picture_size = size

        def write(_: Asker, stream: BinaryIO, kind: str) -> None:
            stream.write(_picture(plot, kind, title, size))

        self._save(title, _PICTURES, write)

    def copy_table(self, blocks: Blocks, rows: int) -> None:
        if rows > _MOST_COPIED_ROWS:
            self._engine.failed.emit(
                InputError(
                    f"At most {_MOST_COPIED_ROWS:,} rows can be copied. Export these {rows:,} "
                    "instead."
                )
            )
        else:
            self._copy(
                "table", lambda ask: "".join(spreadsheets.delimited(blocks(ask.progress), "\t"))
            )

    def save_table(self, blocks: Blocks, rows: int, name: str) -> None:
        self._save(
            name,
            _TABLES,
            lambda ask, stream, kind: spreadsheets.write_table(
                blocks(ask.progress), rows, stream, kind
            ),
        )

    def save_lab_runs(self) -> None:
        review = self._engine.review

        def write(ask: Asker, stream: BinaryIO, kind: str) -> None:
            frame = experiment_frame(experiment(ask, review)[0])
            spreadsheets.write_table([frame], len(frame), stream, kind)

        self._save("lab runs", _TABLES, write)

    def copy_rule(self, language: str) -> None:
        review = self._engine.review
        self._copy("decision rule", lambda ask: decision_rule(ask, review, language))

    def decide(self, tell: Callable[[str], object]) -> None:
        """Ask for a file with no truth, and then for where its decisions go."""
        review = self._engine.review

        def start(source: Source, path: Path) -> None:
            def work(ask: Asker) -> str:
                with written_whole(path, [source.path, *input_paths(review)]) as stream:
                    decided = decided_rows(ask, document_of(ask, review), source)
                    decided.write(stream, path.suffix[1:].lower(), ask.progress)
                return " ".join([f"Wrote {path.name}.", decided.summary, *decided.warnings])

            self._engine.run(f"Writing {path.name}", work, tell, lane="output")

        def picked(name: str) -> None:
            source = Source(name)
            pickers.save_as(self._parent, f"{source.stem} decided", KINDS, partial(start, source))

        pickers.open_file(self._parent, "Predictions to decide", picked)

    def write_report(self) -> None:
        dialog = ReportDialog(self._parent, self._engine)
        dialog.wanted.connect(self.save_report)
        dialog.open()

    def save_report(self, first: str = "html") -> None:
        review = self._engine.review
        kinds = {first: _REPORTS[first]} | _REPORTS
        self._save(
            "report", kinds, lambda ask, stream, kind: stream.write(_report(ask, review, kind))
        )
