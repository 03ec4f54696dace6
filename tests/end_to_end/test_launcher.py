import plistlib
import shutil
import subprocess
import sys

import pytest

from modelacc_gui import launcher

pytestmark = pytest.mark.skipif(
    sys.platform != "linux", reason="They move the home folder as Linux does."
)


@pytest.fixture
def home(tmp_path, monkeypatch):
    home = tmp_path / "my home"
    (home / "Desktop").mkdir(parents=True)
    monkeypatch.setenv("HOME", str(home))
    for name in ("XDG_DATA_HOME", "XDG_CONFIG_HOME", "XDG_DESKTOP_DIR"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setattr(sys, "executable", "/opt/my $tools/100%/python")
    return home


def test_the_linux_entry_is_valid_and_removal_undoes_it(home):
    written = launcher.install()
    entry = home / ".local/share/applications/modelacc.desktop"
    assert 'Exec="/opt/my \\\\$tools/100%%/python" "-P" "-m" "modelacc_gui" %f' in entry.read_text()
    assert "application/x-modelacc;text/csv" in entry.read_text()
    assert home / "Desktop/modelacc.desktop" in written
    if shutil.which("desktop-file-validate"):
        subprocess.run(["desktop-file-validate", entry], check=True)
    assert launcher.remove() == written
    assert not list(home.rglob("*modelacc*"))


def test_the_mac_application_starts_the_window(home, monkeypatch):
    monkeypatch.setattr(launcher, "platform", lambda: "darwin")
    launcher.install()
    contents = home / "Applications/ModelAcc.app/Contents"
    script = (
        contents
        / "MacOS"
        / plistlib.loads((contents / "Info.plist").read_bytes())["CFBundleExecutable"]
    )
    assert "exec '/opt/my $tools/100%/python' -P -m modelacc_gui" in script.read_text()
    launcher.remove()
    assert not contents.parent.exists()
