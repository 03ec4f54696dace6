"""Build dist/ModelAcc-Setup.exe. Run it with Windows' Python, after `pip install ".[bundle]"`."""

import argparse
import os
import runpy
import shutil
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
RECIPES = ROOT / "resources" / "bundle"
OUTPUT = ROOT / "dist" / "ModelAcc-Setup.exe"


def bundle() -> None:
    if sys.platform != "win32":
        sys.exit("This needs Windows' Python. On Linux, run scripts/wine installer.")
    # Without -P the recipe would import this folder's package, which has no resources in it.
    pyinstaller = [sys.executable, "-P", "-m", "PyInstaller", "--noconfirm", "--log-level", "WARN"]
    subprocess.run([*pyinstaller, RECIPES / "modelacc.spec"], cwd=ROOT, check=True)


def pack() -> None:
    """NSIS runs on Linux too."""
    usual = Path(os.environ.get("PROGRAMFILES(X86)", "")) / "NSIS"
    compiler = shutil.which("makensis") or shutil.which("makensis", path=usual)
    if compiler is None:
        sys.exit("NSIS 3 is needed. Install it, or put makensis on the PATH.")
    version = runpy.run_path(str(ROOT / "modelacc_gui" / "version.py"))["VERSION"]
    values = {"VERSION": version, "BUNDLE": ROOT / "dist" / "ModelAcc", "OUTPUT": OUTPUT}
    definitions = [f"-D{name}={value}" for name, value in values.items()]
    subprocess.run([compiler, "-V2", *definitions, RECIPES / "installer.nsi"], check=True)
    print(f"Wrote {OUTPUT}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", choices=("bundle", "pack"), help="Run one of the two steps.")
    only = parser.parse_args().only
    if only != "pack":
        bundle()
    if only != "bundle":
        pack()
