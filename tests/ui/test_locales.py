"""The window under real Turkish and German locales, which localedef builds."""

import ast
import locale
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from PySide6.QtCore import QLocale
from PySide6.QtWidgets import QTabBar, QToolTip
from support import ROOT, SAMPLES, transactions

from modelacc_gui.errors import InputError
from modelacc_gui.ui.widgets.typed_numbers import read_number, with_plain_numbers

START = """
import locale, os, sys
from pathlib import Path
from PySide6.QtCore import QLocale
from modelacc_gui.app import start
window = start(Path(sys.argv[1]))
print(window.isVisible(), locale.setlocale(locale.LC_CTYPE), QLocale().decimalPoint(), flush=True)
os._exit(0)
"""


@pytest.fixture(scope="module", params=["tr_TR", "de_DE"])
def built_locale(request, tmp_path_factory):
    if not (shutil.which("localedef") and Path("/usr/share/i18n/locales", request.param).exists()):
        pytest.skip("needs glibc's localedef and its definitions (on Debian, the package locales)")
    path = tmp_path_factory.mktemp("locales") / f"{request.param}.UTF-8"
    subprocess.run(["localedef", "-i", request.param, "-f", "UTF-8", path], check=True)
    return path


@pytest.fixture
def abroad(qapp, built_locale, monkeypatch):
    """Puts this process in the locale. It must come before any fixture that opens a window."""
    c_locale = locale.setlocale(locale.LC_ALL)
    qt_locale = QLocale()
    with monkeypatch.context() as patch:
        patch.setenv("LOCPATH", str(built_locale.parent))
        locale.setlocale(locale.LC_ALL, built_locale.name)
    QLocale.setDefault(QLocale(built_locale.stem))
    yield
    QLocale.setDefault(qt_locale)
    locale.setlocale(locale.LC_ALL, c_locale)


@pytest.fixture
def english():
    before = QLocale()
    QLocale.setDefault(QLocale("en_US"))
    yield
    QLocale.setDefault(before)


def test_the_window_starts(built_locale, tmp_path):
    environment = os.environ | {"LOCPATH": str(built_locale.parent), "LC_ALL": built_locale.name}
    command = [sys.executable, "-c", START, tmp_path]
    run = subprocess.run(command, env=environment, capture_output=True, text=True)
    assert run.stdout.split() == ["True", built_locale.name, ","], run.stderr


def test_every_workspace_opens(abroad, opened):
    tabs = opened.window.findChild(QTabBar, "workspaces")
    for place in range(tabs.count()):
        opened.go_to(tabs.tabText(place))
    assert tabs.currentIndex() == tabs.count() - 1 > 0
    assert opened.failures == []


def test_no_qt_constructor_is_given_a_keyword_that_begins_with_i():
    """PySide finds the setter with C's toupper, which in Turkish does not turn i into I."""
    found = []
    for path in (ROOT / "modelacc_gui").rglob("*.py"):
        source = path.read_text("utf-8")
        if "PySide6" not in source:
            continue
        for call in ast.walk(ast.parse(source)):
            if isinstance(call, ast.Call) and is_qt_constructor(call):
                names = [keyword.arg or "" for keyword in call.keywords]
                found += [(path.name, name) for name in names if name.startswith("i")]
    assert [(file, name) for file, name in found if not name.startswith("is_")] == []


def is_qt_constructor(call):
    name = ast.unparse(call.func).rpartition(".")[2]
    return name.startswith("Q") or name == "__init__"


@pytest.mark.parametrize(
    ("text", "number"),
    [
        ("0,5", 0.5),
        ("0.125", 0.125),
        ("12.5", 12.5),
        ("1.2340", 1.234),
        ("1,2340", 1.234),
        ("10.000,5", 10_000.5),
        ("1.000.000", 1_000_000),
        ("10 000", 10_000),
        ("%95", 0.95),
    ],
)
def test_a_number_that_reads_one_way_is_read(abroad, text, number):
    assert read_number(text) == number


@pytest.mark.parametrize("text", ["10.000", "1,000", "-1.250", "250.000 €"])
def test_a_number_that_reads_two_ways_is_queried(abroad, text):
    with pytest.raises(InputError, match="thousands separator"):
        read_number(text)


def test_in_english_a_point_is_the_decimal_mark(english):
    assert read_number("1.250") == 1.25


def test_in_english_the_query_gives_a_spelling_for_each_meaning(english):
    with pytest.raises(InputError, match=r"Type 1250 or 1,2500\."):
        read_number("1,250")


def test_a_number_that_the_box_showed_is_not_queried(abroad):
    assert with_plain_numbers("mae<=1.234,r2>=0,5", shown="mae<=1.234") == "mae<=1.234,r2>=0.5"


def test_thousands_typed_as_a_cost_are_queried(abroad, app):
    app.open(SAMPLES / "loans.csv")
    app.go_to("Decide", "Costs")
    before = app.review.settings
    app.type("A false alarm", "10.000")
    assert "Type 10000 or" in QToolTip.text()
    assert app.review.settings == before


def test_thousands_typed_in_a_filter_are_queried(abroad, opened):
    opened.click("Filter…")
    dialog = opened.dialog()
    opened.choose("Column", "amount", dialog)
    opened.type("At least", "1.000", dialog)
    assert "Type 1000 or" in dialog.problem.text()
    assert opened.table.model().rowCount() == len(transactions())


def test_a_requirement_takes_a_decimal_comma(abroad, opened):
    opened.go_to("Overview")
    opened.type("Require", "recall>=0,9, roc_auc>=0,75")
    assert opened.review.settings.report.requirements == ("recall>=0.9", "roc_auc>=0.75")
