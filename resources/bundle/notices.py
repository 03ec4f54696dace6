"""Trace each file of the bundle to its maker, and write down the makers' licences."""

import re
import shutil
import subprocess
import sys
import sysconfig
from collections import defaultdict
from functools import cache
from importlib.metadata import distribution, distributions
from pathlib import Path

from modelacc_gui.licences import (
    Notice,
    document,
    font_notice,
    package_notice,
    python_notice,
    quoted,
    standard_texts,
)
from modelacc_gui.records import replace

ROOT = Path(__file__).resolve().parents[2]
OWN_FOLDERS = (ROOT / "modelacc_gui", ROOT / "resources")
LISTED_FILE = re.compile(r"\.(so(\.\d+)*|dll|pyd|dylib|ttf|otf)$", re.IGNORECASE)
MICROSOFT_RUNTIME = re.compile(r"api-ms-win-|ucrtbase|vcruntime|msvcp|vcomp", re.IGNORECASE)
"""Windows' Python gives the terms for these, wherever PyInstaller finds them."""
DEBIANS_SHARED_TEXT = re.compile(r"/usr/share/common-licenses/[\w.-]*\w")


def output_of(*command: str | Path) -> str:
    return subprocess.run(command, capture_output=True, text=True).stdout


@cache
def wheels_by_file() -> dict[Path, str]:
    names = {}
    for package in distributions():
        paths = [Path(file.locate()).resolve() for file in package.files or ()]
        names |= dict.fromkeys(paths, package.name)
    return names


@cache
def wheel_notice(name: str) -> Notice:
    return package_notice(distribution(name))


def debian_notice(library: Path) -> Notice | None:
    # dpkg may know the file under /lib or under /usr/lib.
    owners = output_of("dpkg-query", "--search", f"*/{library.parent.name}/{library.name}")
    if not owners:
        return None
    package = owners.splitlines()[-1].partition(": ")[0]
    version = output_of("dpkg-query", "--show", "--showformat=${Version}", package)
    name = package.partition(":")[0]
    text = quoted(Path("/usr/share/doc", name).glob("copyright"))
    return Notice(title=f"{name} {version}", text=text)


def rpm_notice(library: Path) -> Notice | None:
    paths = output_of("rpm", "--query", "--licensefiles", "--file", library).splitlines()
    text = quoted(Path(path) for path in paths if Path(path).is_file())
    if not text:
        return None
    return Notice(title=output_of("rpm", "--query", "--file", library).strip(), text=text)


def system_notice(library: Path) -> Notice | None:
    if shutil.which("dpkg-query"):
        return debian_notice(library)
    if shutil.which("rpm"):
        return rpm_notice(library)
    return None


def notice_for(source: Path) -> Notice | None:
    if source.parent == ROOT / "resources" / "fonts":
        return font_notice()
    if any(map(source.is_relative_to, OWN_FOLDERS)):
        return Notice(title="ModelAcc", text=quoted([ROOT / "LICENSE"]))
    if source in wheels_by_file():
        return wheel_notice(wheels_by_file()[source])
    if "site-packages" in source.parts:
        return None
    if source.is_relative_to(Path(sysconfig.get_path("stdlib")).resolve()):
        return python_notice()
    if notice := system_notice(source):
        return notice
    if source.is_relative_to(Path(sys.base_prefix).resolve()):
        return python_notice()
    return python_notice() if MICROSOFT_RUNTIME.match(source.name) else None


def notices_of(sources: dict[str, Path]) -> str:
    """The licences of some files, given by their names in the bundle. None may be unknown."""
    names_by_notice = defaultdict(list)
    unknown = []
    for name, source in sources.items():
        notice = notice_for(source.resolve())
        if notice and notice.text:
            names_by_notice[notice].append(name)
        else:
            unknown.append(str(source))
    if unknown:
        raise LookupError("No licence text was found for:\n" + "\n".join(unknown))

    notices = []
    for notice, names in names_by_notice.items():
        listed = sorted({Path(name).name for name in names if LISTED_FILE.search(name)})
        heading = f"Libraries and fonts: {', '.join(listed)}\n\n" if listed else ""
        notices.append(replace(notice, text=heading + notice.text))
    cited = {path for notice in notices for path in DEBIANS_SHARED_TEXT.findall(notice.text)}
    if text := quoted(path for path in map(Path, sorted(cited)) if path.is_file()):
        notices.append(Notice(title="Texts cited from /usr/share/common-licenses", text=text))
    if sys.platform == "win32":
        text = "Copyright the contributors to NSIS.\n\n" + standard_texts()["Zlib"]
        notices.append(Notice(title="NSIS, which makes the installer", text=text))
    return document(notices)
