"""What the application remembers between runs."""

import hashlib
from contextlib import suppress
from pathlib import Path

import msgspec
from PySide6.QtCore import QByteArray, QSettings

from modelacc_gui.data.roles import AnyRoles

_MOST_RECENT = 10


def header_key(columns: list[str]) -> str:
    return hashlib.sha256("\0".join(sorted(columns)).encode()).hexdigest()[:32]


class Preferences:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self._store = QSettings(str(folder / "preferences.ini"), QSettings.Format.IniFormat)

    def text(self, key: str, default: str = "") -> str:
        return str(self._store.value(key, default))

    def blob(self, key: str) -> QByteArray:
        value = self._store.value(key)
        return value if isinstance(value, QByteArray) else QByteArray()

    def put(self, key: str, value: str | QByteArray) -> None:
        self._store.setValue(key, value)

    def forget(self, group: str) -> None:
        self._store.remove(group)

    @property
    def recent(self) -> list[str]:
        return [path for path in self.text("recent").split("\n") if path]

    @property
    def theme(self) -> str:
        return self.text("theme", "system")

    def add_recent(self, path: str) -> None:
        paths = list(dict.fromkeys([path, *self.recent]))
        self.put("recent", "\n".join(paths[:_MOST_RECENT]))

    def remember_roles(self, columns: list[str], roles: AnyRoles) -> None:
        self.put(f"roles/{header_key(columns)}", msgspec.json.encode(roles).decode())

    def remembered_roles(self) -> dict[str, AnyRoles]:
        """By `header_key`. A plain copy, which a worker may read."""
        keys = (key for key in self._store.allKeys() if key.startswith("roles/"))
        decoder = msgspec.json.Decoder(AnyRoles)
        found = {}
        for key in keys:
            with suppress(msgspec.MsgspecError):
                found[key.removeprefix("roles/")] = decoder.decode(self.text(key))
        return found
