"""Build dist/ModelAcc-Setup.exe. Run it with Windows' Python, after `pip install ".[bundle]"`."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

from modelacc_gui.version import VERSION

ROOT = Path(__file__).resolve().parents[1]
RECIPES = ROOT / "resources" / "bundle"
OUTPUT = ROOT / "dist" / "ModelAcc-Setup.exe"


def nsis_compiler() -> str:
    usual = Path(os.environ.get("PROGRAMFILES(X86)", "")) / "NSIS"
    found = shutil.which("makensis") or shutil.which("makensis", path=usual)
    if found is None:
        sys.exit("NSIS 3 is needed. Install it, or put makensis on the PATH.")
    return found


def main() -> None:
    if sys.platform != "win32":
        sys.exit("This needs Windows' Python. On Linux, run scripts/wine installer.")
    compiler = nsis_compiler()
    bundling = [sys.executable, "-m", "PyInstaller", "--noconfirm", "--log-level", "WARN"]
    subprocess.run([*bundling, RECIPES / "modelacc.spec"], cwd=ROOT, check=True)
    values = {"VERSION": VERSION, "BUNDLE": ROOT / "dist" / "ModelAcc", "OUTPUT": OUTPUT}
    definitions = [f"/D{name}={value}" for name, value in values.items()]
    subprocess.run([compiler, "/V2", *definitions, RECIPES / "installer.nsi"], check=True)
    print(f"Wrote {OUTPUT}")


if __name__ == "__main__":
    main()
