"""The bundle leaves much of its libraries out, so it is held to the program it was built from."""

import json
import os
import subprocess
import sys

import pytest
from support import ROOT, SAMPLES, json_of, transactions

pytestmark = pytest.mark.bundle

BUNDLE = ROOT / "dist" / "ModelAcc"
OTHER_COMMANDS = {
    "benchmark_scores.csv": "rank",
    "forest_search.csv": "simplest",
    "tree_depth_folds.csv": "simplest",
    "learning_curve.csv": "learning-curve",
    "repeated_predictions.csv": "bias-variance",
}


def bundled(*arguments):
    run = subprocess.run([BUNDLE / "modelacc", *arguments], capture_output=True, encoding="utf-8")
    assert run.returncode == 0, run.stderr
    return run.stdout


@pytest.mark.parametrize("sample", sorted(SAMPLES.glob("*.csv")), ids=lambda path: path.name)
def test_each_sample_gives_the_same_figures_and_a_pdf(tmp_path, sample):
    command = OTHER_COMMANDS.get(sample.name, "report")
    assert json.loads(bundled(command, sample, "--format", "json")) == json_of(command, sample)
    bundled(command, sample, "-o", tmp_path / "report.pdf")
    assert b"/Image" in (tmp_path / "report.pdf").read_bytes()


def test_a_workbook_in_another_script_gives_a_page_with_plots(tmp_path):
    path = tmp_path / "данные 数据.xlsx"
    transactions().write_excel(path)
    page = bundled("report", path, "--find-weak", "--format", "html")
    assert path.name in page
    assert "data:image/svg+xml" in page


@pytest.mark.skipif(sys.platform != "linux", reason="elsewhere it would write to the real profile")
def test_the_window_opens_a_sample_and_logs_no_error(qtbot, tmp_path):
    preferences = tmp_path / "ModelAcc" / "preferences.ini"
    environment = os.environ | {"XDG_DATA_HOME": str(tmp_path), "QT_QPA_PLATFORM": "offscreen"}
    command = [BUNDLE / "modelacc-gui", SAMPLES / "loans.csv"]

    def is_among_recent_files():
        return preferences.exists() and "loans.csv" in preferences.read_text("utf-8")

    with subprocess.Popen(command, env=environment) as window:
        try:
            qtbot.waitUntil(is_among_recent_files, timeout=60_000)
        finally:
            window.kill()
    assert "ERROR" not in preferences.with_name("modelacc.log").read_text("utf-8")
