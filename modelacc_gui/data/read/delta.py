"""Which of a Delta table's files are current. The folder also holds those that were replaced."""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any
from urllib.parse import unquote

from modelacc_gui.errors import InputError

_ADVICE = "Write its current rows to a new Parquet folder, and open that."


def _actions(log: Path) -> Iterator[dict[str, Any]]:
    commits = sorted(path for path in log.glob("*.json") if path.stem.isdigit())
    if [int(path.stem) for path in commits] != list(range(len(commits))) or not commits:
        raise InputError(
            f"The log of this Delta table starts at a checkpoint, which is not read. {_ADVICE}"
        )
    for path in commits:
        try:
            yield from map(json.loads, filter(None, path.read_text("utf-8").splitlines()))
        except (OSError, ValueError) as error:
            raise InputError(
                f"The log of this Delta table is damaged at {path.name}: {error}"
            ) from None


def current_files(folder: Path) -> list[Path]:
    current: dict[str, dict[str, Any]] = {}
    for action in _actions(folder / "_delta_log"):
        if "remove" in action:
            removed = action["remove"]
            if current.get(removed["path"], {}).get("deletionVector") == removed.get(
                "deletionVector"
            ):
                current.pop(removed["path"], None)
        if "add" in action:
            current[action["add"]["path"]] = action["add"]
        settings = action.get("metaData", {}).get("configuration") or {}
        if settings.get("delta.columnMapping.mode", "none") != "none":
            raise InputError(f"This Delta table renames its columns in its log. {_ADVICE}")
    if any(added.get("deletionVector") for added in current.values()):
        raise InputError(f"This Delta table marks deleted rows in deletion vectors. {_ADVICE}")
    paths = sorted(Path(unquote(path)) for path in current)
    if any(path.is_absolute() or ".." in path.parts or ":" in path.parts[0] for path in paths):
        raise InputError(f"This Delta table keeps its files outside its folder. {_ADVICE}")
    return paths


def refuse_other_logs(folder: Path) -> None:
    for sign, kind in (("metadata/*.metadata.json", "an Iceberg"), (".hoodie", "a Hudi")):
        if any(folder.glob(sign)):
            raise InputError(
                f"{folder.name} is {kind} table, whose folder also holds replaced rows. {_ADVICE}"
            )
