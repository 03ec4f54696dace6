"""SciPy's larger packages stay unloaded until they are needed."""

import subprocess
import sys

from support import SAMPLES

SLOW_IMPORTS = {"scipy.stats", "scipy.optimize", "scipy.interpolate", "scipy.cluster"}


def modules_loaded_by(*arguments):
    command = [sys.executable, "-X", "importtime", *arguments]
    run = subprocess.run(command, capture_output=True, encoding="utf-8", check=True)
    return {line.rpartition("|")[2].strip() for line in run.stderr.splitlines()}


def test_importing_the_window_loads_no_scipy():
    loaded = modules_loaded_by("-c", "import modelacc_gui.ui.shell.main_window")
    assert loaded & {"scipy", "numpy"} == {"numpy"}


def test_a_plain_report_loads_none_of_scipys_slow_packages():
    report = ["report", SAMPLES / "loans.csv", "--format", "json"]
    loaded = modules_loaded_by("-c", "from modelacc_gui.cli import main; main()", *report)
    assert loaded & {"numpy", *SLOW_IMPORTS} == {"numpy"}


def test_the_list_of_commands_loads_no_library_of_arrays():
    loaded = modules_loaded_by("-c", "from modelacc_gui.cli import main; main()", "--help")
    assert loaded & {"click", "numpy", "polars"} == {"click"}


def test_a_report_with_every_check_does_without_scipys_statistics():
    report = ["report", SAMPLES / "loans.csv"]
    loaded = modules_loaded_by("-c", "from modelacc_gui.cli import main; main()", *report)
    assert loaded & {"numpy", "scipy.stats"} == {"numpy"}
