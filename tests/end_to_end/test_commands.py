import inspect
import os
import re
import subprocess
import sys

import polars as pl
import pytest
from polars.testing import assert_frame_equal
from support import ROOT, SAMPLES, json_of, modelacc, transactions

from modelacc_gui import evaluate, evaluate_file
from modelacc_gui.data.roles import Roles, roles_of
from modelacc_gui.request.options import Options

COMMANDS = {
    "report": "house_prices.csv",
    "simplest": "tree_depth_folds.csv",
    "learning-curve": "learning_curve.csv",
    "rank": "benchmark_scores.csv",
    "bias-variance": "repeated_predictions.csv",
}
NO_DISPLAY = {
    key: value for key, value in os.environ.items() if key not in ("DISPLAY", "QT_QPA_PLATFORM")
}


def test_the_command_and_both_functions_give_the_same_result(write):
    frame = transactions()
    path, options = write(frame), {"goal": "recall>=0.9", "bootstrap": 20}
    printed = json_of("report", path, "--goal", "recall>=0.9", "--bootstrap", 20)
    assert printed == evaluate_file(path, **options) and printed["schema"] == 1
    from_arrays = evaluate(
        frame["y_true"], {name: frame[name] for name in ("score_a", "score_b")}, **options
    )
    assert from_arrays.keys() == printed.keys() and from_arrays["models"] == printed["models"]
    assert from_arrays["comparisons"] == printed["comparisons"]


def test_models_keep_the_order_of_the_flags(write):
    path = write("y,a,b,c\n1,0.9,1,0.8\n0,0.2,0,0.3\n")
    result = json_of("report", path, "--score", "c", "--prediction=b", "--score", "a")
    assert [model["name"] for model in result["models"]] == ["c", "b", "a"]


@pytest.mark.parametrize(("command", "sample"), COMMANDS.items())
def test_every_command_writes_text_without_qt_and_a_pdf_without_a_display(
    tmp_path, command, sample
):
    run = modelacc(command, SAMPLES / sample, env=NO_DISPLAY | {"PYTHONPROFILEIMPORTTIME": "1"})
    assert run.stdout.startswith(f"Review of {sample}") and "PySide6" not in run.stderr
    run = modelacc(
        command, SAMPLES / sample, "--format", "pdf", "-o", tmp_path / "r.pdf", env=NO_DISPLAY
    )
    assert run.returncode == 0 and b"/Figure" in (tmp_path / "r.pdf").read_bytes()
    assert "Examples:" in modelacc(command, "--help").stdout


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        (["--truth", "y_ture"], "Did you mean 'y_true'"),
        (["--positive", "maybe"], "'maybe' is not among"),
        (["--threshold", "0.5", "--goal", "youden"], "not both"),
        (["--beta", "0"], "beta"),
        (["--task", "ordinal"], "ordinal"),
        (["-o", "table.csv"], "is an input"),
        (["-o", "no/such/folder.txt"], "Cannot write"),
        (["-o", f"{__file__}/x.html"], "Cannot write"),
    ],
)
def test_bad_input_exits_with_2_and_its_cause_and_changes_nothing(write, tmp_path, flags, cause):
    write(transactions(50))
    before, run = (
        (tmp_path / "table.csv").read_bytes(),
        modelacc("report", "table.csv", *flags, cwd=tmp_path),
    )
    assert (
        (run.returncode, run.stdout) == (2, "")
        and cause in run.stderr
        and "Traceback" not in run.stderr
    )
    assert (tmp_path / "table.csv").read_bytes() == before


def test_a_saved_review_applies_to_another_file(write):
    saved = ROOT / "tests" / "saved"
    newer = write((saved / "version1.csv").read_text().replace("0.35", "0.30"))
    result = json_of("report", newer, "--apply", saved / "version1.modelacc")
    assert (result["models"][0]["threshold"], result["models"][0]["goal_met"]) == (0.35, False)


def test_the_samples_are_what_their_script_writes(tmp_path):
    subprocess.run([sys.executable, ROOT / "scripts" / "make_samples.py", tmp_path], check=True)
    for sample in tmp_path.glob("*.csv"):
        assert_frame_equal(pl.read_csv(SAMPLES / sample.name), pl.read_csv(sample), abs_tol=2e-4)


def test_every_option_is_a_flag_and_a_keyword():
    flags = set(re.findall(r"^ +--([\w-]+)", modelacc("report", "--help").stdout, re.MULTILINE))
    keywords = list(inspect.signature(evaluate_file).parameters)
    assert keywords == ["path", *Options.__struct_fields__]
    assert flags - {"format", "help"} == {name.replace("_", "-") for name in keywords[1:]}
    assert set(roles_of(Roles)) <= set(keywords)


def test_a_name_in_any_script_reaches_standard_error_as_it_is(write):
    legacy = os.environ | {"PYTHONIOENCODING": "cp1252"}
    assert (
        "'истина'"
        in modelacc("report", write(transactions(50)), "--truth", "истина", env=legacy).stderr
    )
