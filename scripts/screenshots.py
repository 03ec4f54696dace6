"""Take the manual's screenshots from the samples. It needs a display, or xvfb-run."""

import tempfile
import time
from pathlib import Path

from msgspec import Struct, field
from PySide6.QtWidgets import QApplication

from modelacc_gui.app import start
from modelacc_gui.review.state.declaration import Change
from modelacc_gui.review.state.records import Selection, ThresholdChoice
from modelacc_gui.review.state.settings import (
    LabSettings,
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


class Shot(Struct, frozen=True):
    name: str
    page: str
    sample: str | None = None
    """None keeps the review that is open."""
    change: Change = field(default_factory=Change)
    dock: str | None = None
    """The one dock to show, in the place of the whole window."""
    theme: str = "light"


BEST_F2 = ThresholdSettings.choices.to(
    (ThresholdChoice("score_neural", "relevant", goal="max-fbeta"),)
) | ThresholdSettings.beta.to(2.0)
AT_GOAL = ViewSettings.model.to("score_neural") | ThresholdSettings.choices.to(GOALS)
COSTS = ThresholdSettings.fn_column.to("amount") | ThresholdSettings.fp_column.to("margin")
MANY_FITS = LabSettings.all_fits.to(True) | LabSettings.level.to(17)
SHOTS = (
    Shot(
        "threshold",
        "threshold",
        "legal_review.csv",
        AT_GOAL | TableSettings.selection.to(Selection("fn")),
    ),
    Shot("overview", "overview", change=TableSettings.selection.to(None)),
    Shot("compare", "compare"),
    Shot("tour-matrix", "threshold", dock="confusion"),
    Shot("tour-precision", "threshold", dock="pr"),
    Shot("tour-roc", "threshold", dock="roc"),
    Shot("tour-fbeta", "threshold", change=BEST_F2, dock="threshold"),
    Shot("tour-variance", "lab", change=MANY_FITS),
    Shot("tour-razor", "duel", change=LabSettings.duel_points.to(10), dock="duel"),
    Shot("tour-lunch", "lunch", dock="lunch"),
    Shot("decision", "decision", "loans.csv", COSTS),
    Shot("rows", "rows", "shapes.csv", theme="dark"),
    Shot("time", "time", "monthly_churn.csv"),
    Shot("choose", "choose", "forest_search.csv", theme="dark"),
)


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        window = start(Path(folder))
        window.resize(1366, 768)

        def settle() -> None:
            quiet_since = time.monotonic()
            while time.monotonic() - quiet_since < 0.5:
                QApplication.processEvents()
                quiet_since = time.monotonic() if window.engine.runner.jobs else quiet_since

        for shot in SHOTS:
            if shot.sample:
                window.session.close_review()
                window.session.open_path(sample_path(shot.sample))
                settle()
            window.appearance.set_theme(shot.theme)
            window.engine.change(shot.change | ViewSettings.workspace.to(shot.page))
            settle()
            shown = window.arranger.docks[shot.dock] if shot.dock else window
            shown.grab().save(str(IMAGES / f"{shot.name}.png"))
        window.close_without_asking()


if __name__ == "__main__":
    main()
