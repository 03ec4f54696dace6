"""What the application remembers between runs."""

import hashlib
from contextlib import suppress
from pathlib import Path

import msgspec
from PySide6.QtCore import QByteArray, QSettings

from modelacc_gui.data.roles import AnyRoles, Roles
from modelacc_gui.records import replace

_MOST_RECENT = 10


def header_key(columns: list[str]) -> str:
    return hashlib.sha256("\0".join(sorted(columns)).encode()).hexdigest()[:32]


def _lasting(roles: AnyRoles) -> AnyRoles:
    if not isinstance(roles, Roles):
        return roles
    if roles.has_grades:
        # A model that is named after its file is another model in the next file.
        is_of_the_header = all(model.name in model.columns for model in roles.models)
        return roles if is_of_the_header else replace(roles, models=(), model_column=None)
    return Roles(
        truth=roles.truth,
        task=roles.task,
        models=roles.models,
        positive=roles.positive,
        label_map=roles.label_map,
        ignored=roles.ignored,
        blank_is_wrong=roles.blank_is_wrong,
        id=roles.id,
        model_column=roles.model_column,
    )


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

    def flush(self) -> None:
        self._store.sync()

    def remember_roles(self, columns: list[str], roles: AnyRoles) -> None:
        """Weights, splits and the like change every figure, and so belong to one review alone."""
        self.put(f"roles/{header_key(columns)}", msgspec.json.encode(_lasting(roles)).decode())

    def remembered_roles(self) -> dict[str, AnyRoles]:
        """The roles that the user chose, by `header_key`. It is a copy, which a worker may read."""
        keys = (key for key in self._store.allKeys() if key.startswith("roles/"))
        decoder = msgspec.json.Decoder(AnyRoles)
        found = {}
        for key in keys:
            with suppress(msgspec.MsgspecError):
                found[key.removeprefix("roles/")] = _lasting(decoder.decode(self.text(key)))
        return found
