"""Take the manual's screenshots from the samples. It needs a display, or xvfb-run."""

import tempfile
import time
from pathlib import Path

from PySide6.QtWidgets import QApplication

from modelacc_gui.app import start
from modelacc_gui.review.records import Selection, ThresholdChoice
from modelacc_gui.review.setting import Change
from modelacc_gui.review.settings import (
    CompareSettings,
    LabSettings,
    SegmentSettings,
    TableSettings,
    ThresholdSettings,
    ViewSettings,
)
from modelacc_gui.ui.welcome import sample_path

IMAGES = Path(__file__).parents[1] / "docs" / "images"
MODELS = {"score_keywords": 40.0, "score_linear": 2_000.0, "score_neural": 1_000_000.0}
GOALS = tuple(ThresholdChoice(name, "relevant", goal="recall>=0.9") for name in MODELS)
SHOTS: list[tuple[str, str | None, Change]] = [
    (
        "threshold",
        "legal_review.csv",
        (
            ViewSettings.model.to("score_neural")
            | ThresholdSettings.choices.to(GOALS)
            | TableSettings.selection.to(Selection("fn"))
        ),
    ),
    (
        "compare",
        None,
        (
            ViewSettings.workspace.to("compare")
            | CompareSettings.model_a.to("score_linear")
            | CompareSettings.model_b.to("score_neural")
            | TableSettings.selection.to(None)
        ),
    ),
    (
        "segments",
        None,
        (ViewSettings.workspace.to("segments") | SegmentSettings.find_weak.to(True)),
    ),
    ("classes", "support_tickets.csv", {}),
    ("datasets", "benchmark_scores.csv", {}),
    (
        "lab-near-linear",
        None,
        (
            ViewSettings.workspace.to("lab")
            | LabSettings.function.to("near-linear")
            | LabSettings.duel_points.to(10)
        ),
    ),
    ("lab-wiggly", None, LabSettings.function.to("wiggly")),
]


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
            window.appearance.set_theme("dark" if name.startswith("lab") else "light")
            window.engine.change(change)
            settle()
            window.grab().save(str(IMAGES / f"{name}.png"))
        window.close_without_asking()


if __name__ == "__main__":
    main()
