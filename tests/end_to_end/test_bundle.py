"""The bundle leaves much of its libraries out, so it is held to the program it was built from."""

import json
import os
import re
import shutil
import subprocess
import sys
from importlib.metadata import distribution, packages_distributions
from pathlib import Path

import pytest
from support import ROOT, SAMPLES, json_of, transactions

from modelacc_gui.licences import required_packages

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
    assert b"/Figure" in (tmp_path / "report.pdf").read_bytes()


def test_a_workbook_in_another_script_gives_a_page_with_plots(tmp_path):
    path = tmp_path / "данные 数据.xlsx"
    transactions().write_excel(path)
    page = bundled("report", path, "--find-weak", "--format", "html")
    assert path.name in page
    assert "data:image/svg+xml" in page


@pytest.fixture(scope="module")
def notices():
    """Each section of the bundle's licences, by its title."""
    parts = re.split(r"\n={79}\n(.+)\n={79}\n", (BUNDLE / "LICENCES.txt").read_text("utf-8"))
    return dict(zip(parts[1::2], parts[2::2], strict=True))


def bundled_packages():
    """The distributions of the modules inside the program, and of the folders beside it."""
    from PyInstaller.archive.readers import CArchiveReader

    program = CArchiveReader(shutil.which("modelacc", path=BUNDLE))
    names = list(program.open_embedded_archive("PYZ.pyz").toc)
    names += [path.name for path in (BUNDLE / "_internal").iterdir()]
    owners = packages_distributions()
    return {owner for name in names for owner in owners.get(name.partition(".")[0], ())}


def test_it_holds_only_what_modelacc_requires():
    assert bundled_packages() <= {package.name for package in required_packages()}


def test_every_package_has_its_licence_text(notices):
    names = (bundled_packages() | {"pyinstaller"}) - {"modelacc"}
    assert names > {"numpy", "scipy", "polars"}
    for package in map(distribution, names):
        section = notices[f"{package.name} {package.version}"]
        assert "copyright" in section.lower(), package.name
        for file in package.files:
            if ".dist-info/licen" in file.as_posix().lower():
                assert file.read_text("utf-8").strip() in section, file


def test_every_library_and_font_is_listed_under_a_licence(notices):
    listed = set()
    for section in notices.values():
        heading, _, text = section.strip().partition("\n")
        if heading.startswith("Libraries and fonts: ") and "copyright" in text.lower():
            listed.update(heading.partition(": ")[2].split(", "))
    starts = (b"\x7fELF", b"MZ\x90\0", b"\xcf\xfa\xed\xfe", b"\0\1\0\0", b"OTTO")
    files = [path for path in (BUNDLE / "_internal").rglob("*") if path.is_file()]
    held = {path.name for path in files if path.read_bytes().startswith(starts)}
    assert "DejaVuSans.ttf" in held
    assert held - listed == set()


@pytest.mark.parametrize(
    "words",
    [
        "GNU LESSER GENERAL PUBLIC LICENSE\n                       Version 3",
        "GNU GENERAL PUBLIC LICENSE\n                       Version 3",
        "PYTHON SOFTWARE FOUNDATION LICENSE VERSION 2",
        "Bitstream Vera Fonts Copyright",
        (ROOT / "LICENSE").read_text("utf-8").strip(),
    ],
    ids=["LGPL", "GPL", "Python", "DejaVu", "ModelAcc"],
)
def test_a_licence_is_there_in_its_own_words(notices, words):
    assert any(words in section for section in notices.values())


def test_each_text_that_a_system_library_cites_is_there(notices):
    everything = "".join(notices.values())
    cited = set(map(Path, re.findall(r"/usr/share/common-licenses/[\w.-]*\w", everything)))
    texts = {path.name: path.read_text("utf-8").strip() for path in cited if path.exists()}
    assert [name for name, text in texts.items() if text not in everything] == []


def test_the_window_has_the_same_licences():
    shown = BUNDLE / "_internal" / "modelacc_gui" / "resources" / "LICENCES.txt"
    assert shown.read_bytes() == (BUNDLE / "LICENCES.txt").read_bytes()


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
