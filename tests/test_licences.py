import re
import runpy
import sys
from importlib.metadata import distribution
from pathlib import Path

import numpy as np
import pytest
from support import ROOT

from modelacc_gui import licences


@pytest.fixture(scope="module")
def everything():
    return licences.all_licences()


@pytest.fixture(scope="module")
def notices_of():
    return runpy.run_path(str(ROOT / "resources" / "bundle" / "notices.py"))["notices_of"]


def test_a_dependency_of_a_dependency_has_its_text(everything):
    (file,) = [file for file in distribution("markupsafe").files if "LICENSE" in file.name]
    assert file.read_text("utf-8").strip() in everything


def test_no_required_package_lacks_a_text(everything):
    assert "Its licence text is not installed." not in everything


def test_extras_are_left_out(everything):
    assert "\n  numpy " in everything
    assert "\n  pytest " not in everything


def test_each_rust_crate_can_be_used_under_the_texts_that_are_given(everything):
    given = set(re.findall(r"^Standard text: (.+)", everything, re.MULTILINE))
    lists = re.findall(r"--- Rust crates .*? ---\n\n(.*?)\n\n", everything, re.DOTALL)
    if not lists:
        pytest.skip("these releases of polars and fastexcel do not list their crates")
    words = {"OR": "or", "AND": "and", "WITH": "and"}

    def is_given(line):
        terms = line.rpartition(": ")[2]
        return eval(re.sub(r"[\w.-]+", lambda w: words.get(w[0], str(w[0] in given)), terms))

    assert [line for line in "\n".join(lists).splitlines() if not is_given(line)] == []


def test_a_bundle_shows_the_licences_that_its_build_wrote(monkeypatch, tmp_path):
    (tmp_path / "LICENCES.txt").write_text("© the makers", "utf-8")
    monkeypatch.setattr(sys, "frozen", True, raising=False)
    monkeypatch.setattr(licences, "files", lambda _: tmp_path)
    assert licences.all_licences() == "© the makers"


def test_a_collected_file_is_listed_under_its_wheel(notices_of):
    notices = notices_of({"numpy/core.so": Path(np.__file__)})
    assert re.search(rf"numpy {np.__version__}\n=+\n\nLibraries and fonts: core.so\n", notices)


def test_a_file_of_unknown_origin_stops_the_build(notices_of, tmp_path):
    with pytest.raises(LookupError, match=r"libstray\.so"):
        notices_of({"libstray.so": tmp_path / "libstray.so"})


def test_the_reports_fonts_have_their_notices(everything, notices_of):
    font = ROOT / "resources" / "fonts" / "OpenSans-Regular.ttf"
    assert "OpenSans-Regular.ttf\n\nOpen Sans" in notices_of({"fonts/OpenSans-Regular.ttf": font})
    assert "\n  Open Sans\n" in everything
    assert "Libertinus" in licences.package_notice(distribution("typst")).text
