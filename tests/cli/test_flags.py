import sys

import polars as pl
import pytest
from reviews import CASES

from modelacc_gui.cli import main


@pytest.fixture
def run(write, monkeypatch, capsys):
    def run(*flags):
        monkeypatch.setattr(
            sys,
            "argv",
            ["modelacc", "report", write(pl.DataFrame(CASES)), "--format", "json", *flags],
        )
        with pytest.raises(SystemExit) as ending:
            main()
        return ending.value.code, capsys.readouterr().err

    return run


@pytest.mark.parametrize(
    ("flag", "values"), [("--conformal", ("0.8", "0.9")), ("--truth", ("y_true", "region"))]
)
def test_a_flag_that_takes_one_value_is_refused_twice(run, flag, values):
    code, said = run(f"{flag}={values[0]}", flag, values[1])
    assert (code, said) == (2, f"Error: {flag} takes one value, and is given 2 times.\n")


def test_flags_that_can_be_repeated_still_can(run):
    assert run("--score", "score_a", "--score", "score_b", "--find-weak", "--find-weak")[0] == 0


def test_an_errors_advice_names_flags(run):
    assert run("--assured")[1].endswith("Use --goal.\n")


def test_a_warnings_advice_names_flags(run):
    assert "use --group ''." in run("--group", "region")[1]
