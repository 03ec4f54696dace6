"""Refusals and cautions as values, and the hook through which long work is stopped."""

import re
from collections.abc import Callable, Iterable
from typing import Literal
from urllib.parse import quote, unquote

from msgspec import Struct

from modelacc_gui.records import replace

Spelling = Callable[[str, str | None], str]
"""Writes an option, with its value if it has one."""
_OPTION = re.compile(r"\{(\w+)(?:=([^}]*))?\}")


def as_keyword(option: str, value: str | None) -> str:
    return f"{option}=" if value is None else f"{option}={value!r}"


class Action(Struct, frozen=True):
    """What the window does at the press of a button."""


class Command(Action, frozen=True):
    """An action that needs a conversation with the user."""

    name: Literal["columns", "open", "add-models", "picture-folder", "lab-table"]


class Remedy(Struct, frozen=True):
    advice: str
    """For a script: a sentence that names options as {truth}, {task=binary} or {group=}."""
    button: str = "Choose Columns…"
    """For the window. Empty if it has nothing to offer."""
    action: Action = Command("columns")


class Caution(Struct, frozen=True):
    cause: str
    remedy: Remedy | None = None

    def told(self, spelling: Spelling) -> str:
        """The cause and its advice, with options spelled as the caller's user would type them."""
        if self.remedy is None or not self.remedy.advice:
            return self.cause
        advice = _OPTION.sub(
            lambda found: spelling(found[1], found[2] and unquote(found[2])), self.remedy.advice
        )
        return f"{self.cause} {advice}"

    def __str__(self) -> str:
        return self.told(as_keyword)

    def within(self, place: str) -> "Caution":
        return replace(self, cause=f"{place}: {self.cause}")


def option(name: str, value: str) -> str:
    """Name an option in advice. The value may be the user's own text, braces and all."""
    return f"{{{name}={quote(value)}}}"


def use(options: str) -> Remedy:
    """The remedy of naming a column or a choice."""
    return Remedy(f"Use {options}.")


def causes(cautions: Iterable[Caution]) -> str:
    return " ".join(caution.cause for caution in cautions)


def as_cautions(notes: Iterable[str | Caution]) -> tuple[Caution, ...]:
    """Notes as cautions, without repeats. A plain sentence has no remedy."""
    cautions = (Caution(note) if isinstance(note, str) else note for note in notes)
    return tuple(dict.fromkeys(cautions))


class InputError(ValueError):
    """The user's file or request cannot be used. The message names the cause."""

    def __init__(self, cause: str = "", remedy: Remedy | None = None) -> None:
        self.cause = cause
        self.remedy = remedy
        super().__init__(str(self.caution))

    @property
    def caution(self) -> Caution:
        return Caution(self.cause, self.remedy)

    def within(self, name: str) -> "InputError":
        return InputError(f"In {name}: {self.cause}", self.remedy)


class NotText(InputError):
    def __init__(self, name: str, encoding: str | None = None) -> None:
        super().__init__(
            f"{name} is neither {encoding or 'UTF-8'} text nor in a format that can be read.",
            Remedy("If it is text, name its encoding with {encoding}, such as cp1252 or utf-16."),
        )


class NoRows(InputError):
    """A table has a header at most."""


class NoSuchColumn(InputError):
    """A name that was given or saved is not among a table's columns."""


class Unavailable(InputError):
    """An analysis does not apply to this data. The message says why."""


class Cancelled(Exception):
    """Raised inside long work when nobody wants its result any more."""


Progress = Callable[[float], None]
"""Long work calls this with the share done, or -1 for "no news". It may raise `Cancelled`."""


def ignore_progress(share: float) -> None:
    """The `Progress` of callers that neither show it nor cancel."""


class FileChanged(InputError):
    def __init__(self, name: str) -> None:
        super().__init__(
            f"{name} has changed or moved since it was opened, so no more of it can be read. "
            "Open it again."
        )
