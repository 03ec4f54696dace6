"""Desktop and menu icons for this user, which start the window without a terminal."""

import os
import plistlib
import re
import shlex
import shutil
import subprocess
import sys
from importlib.resources import files
from pathlib import Path

from platformdirs import user_data_path, user_desktop_path

from modelacc_gui.errors import InputError

_REVIEW_TYPE = "application/x-modelacc"
_DATA_TYPES = (
    "text/csv",
    "text/tab-separated-values",
    "application/json",
    "application/vnd.apache.parquet",
    "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
)
_MIME_PACKAGE = f"""<?xml version="1.0" encoding="UTF-8"?>
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="{_REVIEW_TYPE}">
    <comment>ModelAcc review</comment>
    <icon name="modelacc"/>
    <glob pattern="*.modelacc"/>
  </mime-type>
</mime-info>
"""
# The values come through the environment, so that no path needs PowerShell's quoting.
_SHORTCUT_SCRIPT = (
    "$s = (New-Object -ComObject WScript.Shell).CreateShortcut($env:LINK); $s.TargetPath = "
    "$env:TARGET; $s.Arguments = $env:ARGUMENTS; $s.IconLocation = $env:ICON; $s.Save()"
)


def window_command() -> list[str]:
    program = Path(sys.executable)
    if getattr(sys, "frozen", False):
        return [str(program.with_stem("modelacc-gui"))]
    if platform() == "win32":
        program = program.with_name("pythonw.exe")
    # -P: a file such as numpy.py in the folder where it starts must not be imported.
    return [str(program), "-P", "-m", "modelacc_gui"]


def platform() -> str:
    return sys.platform


def _icon(kind: str) -> Path:
    return Path(str(files("modelacc_gui.resources") / "icons" / f"modelacc.{kind}"))


def _desktop_word(word: str) -> str:
    """An Exec argument is quoted, and then escaped again as a value of the file."""
    quoted = '"' + re.sub(r'(["`$\\])', r"\\\1", word) + '"'
    return quoted.replace("\\", "\\\\").replace("%", "%%")


def _on_desktop(name: str) -> list[Path]:
    return [user_desktop_path() / name] if user_desktop_path().is_dir() else []


def _linux_files() -> dict[Path, bytes]:
    data = user_data_path()
    entry = {
        "Type": "Application",
        "Name": "ModelAcc",
        "Comment": "How good is this model, really?",
        "Exec": " ".join(map(_desktop_word, window_command())) + " %f",
        "Icon": "modelacc",
        "Terminal": "false",
        "Categories": "Science;DataVisualization;",
        "MimeType": ";".join((_REVIEW_TYPE, *_DATA_TYPES)) + ";",
        "StartupWMClass": "ModelAcc",
    }
    text = "[Desktop Entry]\n" + "".join(f"{key}={value}\n" for key, value in entry.items())
    entries = [data / "applications" / "modelacc.desktop", *_on_desktop("modelacc.desktop")]
    return dict.fromkeys(entries, text.encode()) | {
        data / "icons/hicolor/256x256/apps/modelacc.png": _icon("png").read_bytes(),
        data / "mime/packages/modelacc.xml": _MIME_PACKAGE.encode(),
    }


def _mac_application() -> Path:
    return Path.home() / "Applications" / "ModelAcc.app"


def _mac_files() -> dict[Path, bytes]:
    contents = _mac_application() / "Contents"
    about = {
        "CFBundleName": "ModelAcc",
        "CFBundleExecutable": "modelacc.sh",
        "CFBundleIconFile": "modelacc",
        "CFBundleDocumentTypes": [
            {"CFBundleTypeExtensions": ["modelacc"], "CFBundleTypeRole": "Editor"}
        ],
    }
    return {
        contents / "Info.plist": plistlib.dumps(about | {"CFBundlePackageType": "APPL"}),
        contents
        / "MacOS/modelacc.sh": f'#!/bin/sh\nexec {shlex.join(window_command())} "$@"\n'.encode(),
        contents / "Resources/modelacc.icns": _icon("icns").read_bytes(),
    }


def _windows_links() -> list[Path]:
    programs = user_data_path(roaming=True) / "Microsoft/Windows/Start Menu/Programs"
    return [programs / "ModelAcc.lnk", *_on_desktop("ModelAcc.lnk")]


def _refresh_linux_databases() -> None:
    for program, folder in (
        ("update-mime-database", "mime"),
        ("update-desktop-database", "applications"),
    ):
        if shutil.which(program) and (user_data_path() / folder).is_dir():
            subprocess.run([program, user_data_path() / folder], capture_output=True, check=False)


def install() -> list[Path]:
    try:
        if platform() == "win32":
            target, *arguments = window_command()
            for link in _windows_links():
                values = {
                    "LINK": str(link),
                    "TARGET": target,
                    "ARGUMENTS": " ".join(arguments),
                    "ICON": str(_icon("ico")),
                }
                command = ["powershell", "-NoProfile", "-Command", _SHORTCUT_SCRIPT]
                subprocess.run(command, env=os.environ | values, capture_output=True, check=True)
            return _windows_links()
        contents = _mac_files() if platform() == "darwin" else _linux_files()
        for path, content in contents.items():
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(content)
            path.chmod(0o755 if path.suffix in (".desktop", ".sh") else 0o644)
    except (OSError, subprocess.CalledProcessError) as error:
        raise InputError(f"The launcher could not be added: {error}") from None
    _refresh_linux_databases()
    return list(contents)


def remove() -> list[Path]:
    paths = {"win32": _windows_links, "darwin": lambda: [_mac_application()]}.get(
        platform(), _linux_files
    )()
    present = [path for path in paths if path.exists()]
    try:
        for path in present:
            (shutil.rmtree if path.is_dir() else Path.unlink)(path)
    except OSError as error:
        raise InputError(f"The launcher could not be removed: {error}") from None
    _refresh_linux_databases()
    return present
