"""Take the manual's screenshots from the samples. It needs a display, or xvfb-run."""

import tempfile
import time
from pathlib import Path

from PySide6.QtWidgets import QApplication

from modelacc_gui.app import start
from modelacc_gui.review.review import Change
from modelacc_gui.review.settings import Selection, ThresholdChoice
from modelacc_gui.ui.welcome import sample_path

IMAGES = Path(__file__).parents[1] / "docs" / "images"
MODELS = {"score_keywords": 40.0, "score_linear": 2_000.0, "score_neural": 1_000_000.0}
GOALS = tuple(ThresholdChoice(name, "relevant", goal="recall>=0.9") for name in MODELS)
SHOTS: list[tuple[str, str | None, Change]] = [
    (
        "threshold",
        "legal_review.csv",
        {"model": "score_neural", "cuts": GOALS, "selection": Selection("fn")},
    ),
    (
        "compare",
        None,
        {
            "workspace": "compare",
            "model_a": "score_linear",
            "model_b": "score_neural",
            "selection": None,
        },
    ),
    ("segments", None, {"workspace": "segments", "find_weak": True}),
    ("classes", "support_tickets.csv", {}),
    ("datasets", "benchmark_scores.csv", {}),
    (
        "lab-near-linear",
        None,
        {"workspace": "lab", "lab_function": "near-linear", "duel_points": 10},
    ),
    ("lab-wiggly", None, {"lab_function": "wiggly"}),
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
            window.set_theme("dark" if name.startswith("lab") else "light")
            window.engine.change(change)
            settle()
            window.grab().save(str(IMAGES / f"{name}.png"))
        window.close_without_asking()


if __name__ == "__main__":
    main()
