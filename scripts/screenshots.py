"""Take the manual's screenshots from the samples. It needs a display, or xvfb-run."""

import tempfile
import time
from pathlib import Path

from PySide6.QtWidgets import QApplication

from modelacc_gui.app import start
from modelacc_gui.review.state.declaration import Change
from modelacc_gui.review.state.records import Selection, ThresholdChoice
from modelacc_gui.review.state.settings import (
    TableSettings,
    ThresholdSettings,
    ViewSettings,
)
from modelacc_gui.ui.shell.welcome import sample_path

IMAGES = Path(__file__).parents[1] / "docs" / "images"
GOALS = tuple(
    ThresholdChoice(name, "relevant", goal="recall>=0.9")
    for name in ("score_keywords", "score_linear", "score_neural")
)
SHOTS: list[tuple[str, str | None, Change]] = [
    (
        "threshold",
        "legal_review.csv",
        ViewSettings.model.to("score_neural")
        | ThresholdSettings.choices.to(GOALS)
        | TableSettings.selection.to(Selection("fn")),
    ),
    ("overview", None, TableSettings.selection.to(None)),
    ("compare", None, Change()),
    (
        "decision",
        "loans.csv",
        ThresholdSettings.fn_column.to("amount") | ThresholdSettings.fp_column.to("margin"),
    ),
    ("rows", "shapes.csv", Change()),
    ("time", "monthly_churn.csv", Change()),
    ("choose", "forest_search.csv", Change()),
]
DARK = ("rows", "choose")


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        window = start(Path(folder))
        window.resize(1366, 768)

        def settle() -> None:
            quiet_since = time.monotonic()
            while time.monotonic() - quiet_since < 0.5:
                QApplication.processEvents()
                quiet_since = time.monotonic() if window.engine.runner.jobs else quiet_since

        for name, sample, change in SHOTS:
            if sample:
                window.session.close_review()
                window.session.open_path(sample_path(sample))
                settle()
            window.appearance.set_theme("dark" if name in DARK else "light")
            window.engine.change(change | ViewSettings.workspace.to(name))
            settle()
            window.grab().save(str(IMAGES / f"{name}.png"))
        window.close_without_asking()


if __name__ == "__main__":
    main()
