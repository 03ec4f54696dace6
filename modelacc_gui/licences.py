"""The licences of ModelAcc and of what it is made from, read from the installed packages."""

import json
import platform
import re
import sys
import sysconfig
from collections.abc import Iterable
from contextlib import suppress
from importlib.metadata import Distribution, PackageNotFoundError, PackagePath, distribution
from importlib.resources import files
from pathlib import Path

from msgspec import Struct

BUNDLED_NOTICES = "LICENCES.txt"
_LICENCE_FILE = re.compile(r"licen[cs]e|copying|copyright|notice", re.IGNORECASE)
_CODE_SUFFIXES = (".py", ".pyc", ".pyi", ".so", ".pyd")
_QT_PACKAGES = ("pyside6", "shiboken6")
_RULE = "=" * 79


class Notice(Struct, frozen=True):
    title: str
    text: str
    """Empty if no licence was found."""
    shared: frozenset[str] = frozenset()
    """The names of the standard texts that it refers to, which are printed once for all."""


def standard_texts() -> dict[str, str]:
    """The licences that packages name but do not carry, most by their SPDX identifiers."""
    folder = files("modelacc_gui.resources").joinpath("licences")
    return {each.name.removesuffix(".txt"): each.read_text("utf-8") for each in folder.iterdir()}


def quoted(paths: Iterable[Path]) -> str:
    """The files' texts, each under its name."""
    names_by_text = {path.read_text("utf-8", "replace").strip(): path.name for path in paths}
    return "\n\n".join(f"--- {name} ---\n\n{text}" for text, name in names_by_text.items())


def python_notice() -> Notice:
    folders = (Path(sysconfig.get_path("stdlib")), Path(sys.base_prefix))
    paths = [path for folder in folders for path in sorted(folder.glob("LICENSE*.txt"))]
    return Notice(title=f"Python {platform.python_version()}", text=quoted(paths))


def package_notice(package: Distribution) -> Notice:
    title = f"{package.name} {package.version}"
    texts = standard_texts()
    if package.name.lower().startswith(_QT_PACKAGES):  # Their wheels carry no licence.
        named = texts.keys() & re.findall(r"[\w.-]+", texts["Qt"])
        return Notice(title=title, text=texts["Qt"], shared=frozenset(named - {"Qt"}))
    paths = [Path(file.locate()) for file in package.files or () if _is_licence(file)]
    text = quoted(path for path in paths if path.is_file())
    crates = _rust_crates(package)
    if text and crates:
        text += "\n\n--- Rust crates that it is built from ---\n\n"
        text += "\n".join(f"{crate}: {licence}" for crate, licence in crates.items())
    named = texts.keys() & re.findall(r"[\w.-]+", " ".join(crates.values()))
    if package.name == "typst":  # Its wheel says nothing of the fonts within it.
        text += f"\n\n--- Fonts and data ---\n\n{texts['Typst']}"
        named.add("OFL-1.1")
    return Notice(title=title, text=text, shared=frozenset(named))


def font_notice() -> Notice:
    """Of the typeface of the reports."""
    text = files("modelacc_gui.resources").joinpath("fonts/LICENCE.txt").read_text("utf-8")
    return Notice(title="Open Sans", text=text, shared=frozenset({"Apache-2.0"}))


def _is_licence(file: PackagePath) -> bool:
    if file.suffix in _CODE_SUFFIXES:
        return False
    return file.parts[1:2] == ("licenses",) or bool(_LICENCE_FILE.search(file.name))


def _rust_crates(package: Distribution) -> dict[str, str]:
    """Each crate and its licence, from the wheel's CycloneDX bill of materials."""
    crates = {}
    for file in package.files or ():
        if not file.match("*.dist-info/sboms/*.cyclonedx.json"):
            continue
        for crate in json.loads(file.read_text("utf-8")).get("components", ()):
            title = f"{crate['name']} {crate['version']}"
            if "author" in crate:
                title += f", by {crate['author']}"
            terms = [each.get("expression", "") for each in crate.get("licenses", ())]
            crates[title] = " AND ".join(filter(None, terms)) or "not stated"
    return crates


def required_packages() -> list[Distribution]:
    """ModelAcc and all that it needs, without extras."""
    found: dict[str, Distribution] = {}
    waiting = ["modelacc"]
    while waiting:
        with suppress(PackageNotFoundError):  # It is needed only on other systems.
            package = distribution(waiting.pop())
            if package.name in found:
                continue
            found[package.name] = package
            for requirement in package.requires or ():
                if not re.search(r"\bextra\s*==", requirement):
                    waiting.append(re.split(r"[^\w.-]", requirement)[0])
    return list(found.values())


def document(notices: Iterable[Notice]) -> str:
    """A list of the parts, each one's notice, and then the standard texts that they name."""
    ordered = sorted(notices, key=lambda notice: notice.title.lower())
    texts = standard_texts()
    sections = [(each.title, each.text or "Its licence text is not installed.") for each in ordered]
    for name in sorted({name for notice in ordered for name in notice.shared}):
        sections.append((f"Standard text: {name}", texts[name]))
    parts = ["The parts of ModelAcc, and their licences\n"]
    parts += [f"  {notice.title}" for notice in ordered]
    parts += [f"\n{_RULE}\n{title}\n{_RULE}\n\n{text}" for title, text in sections]
    return "\n".join(parts) + "\n"


def all_licences() -> str:
    """The licences of the bundle, as its build wrote them, or else of the installed packages."""
    if getattr(sys, "frozen", False):
        return files("modelacc_gui.resources").joinpath(BUNDLED_NOTICES).read_text("utf-8")
    return document([python_notice(), font_notice(), *map(package_notice, required_packages())])
