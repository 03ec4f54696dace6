"""The .modelacc format."""

from collections.abc import Callable
from typing import Any

import msgspec
from msgspec import Struct

from modelacc_gui.data.roles import Input
from modelacc_gui.data.table import Source
from modelacc_gui.errors import InputError
from modelacc_gui.metrics.binary.goals import Goal
from modelacc_gui.records import replace
from modelacc_gui.review.saved.migrations import migrate
from modelacc_gui.review.state.declaration import Setting
from modelacc_gui.review.state.fitted import Fitted, Outline
from modelacc_gui.review.state.records import RowNote, ThresholdChoice
from modelacc_gui.review.state.requirements import Requirement
from modelacc_gui.review.state.settings import SETTINGS, Bookmark, Settings

FORMAT = "modelacc-review"

VERSION = 3


class _Stamp(Struct):
    format: str
    version: int


class Home(Struct, frozen=True):
    path: str
    fingerprint: str
    """The SHA-256 of that file when this review last read or wrote it."""


class SavedReview(Struct, frozen=True):
    format: str = FORMAT
    version: int = VERSION
    release: str = ""
    """Of the ModelAcc that saved it."""
    inputs: tuple[Input, ...] = ()
    dataset_files: tuple[Input, ...] = ()
    settings: Settings = msgspec.field(default_factory=Settings)
    decided: tuple[ThresholdChoice, ...] = ()
    """The thresholds that the goals gave, which are what carries over to other data."""
    fitted: dict[str, Fitted] = {}
    """By model: the repairs, which carry over in the same way."""
    outline: Outline | None = None
    bookmarks: tuple[Bookmark, ...] = ()
    row_notes: tuple[RowNote, ...] = ()
    home: Home | None = None
    """In an autosaved copy: the file that the review belongs in."""
    base: "SavedReview | None" = None
    """In an autosaved copy: what that file held, which a merge starts from."""

    @property
    def all_inputs(self) -> list[Input]:
        return [*self.inputs, *self.dataset_files]

    def with_sources(self, move: Callable[[Source], Source]) -> "SavedReview":
        return replace(
            self,
            inputs=tuple(each.with_sources(move) for each in self.inputs),
            dataset_files=tuple(each.with_sources(move) for each in self.dataset_files),
            base=self.base and self.base.with_sources(move),
        )

    def with_paths(self, move: Callable[[str], str]) -> "SavedReview":
        return self.with_sources(lambda s: replace(s, path=move(s.path)) if s.path else s)


SAVED_KEYS: dict[str, Setting[Any]] = {setting.key: setting for setting in SETTINGS}


def _settings_as_keys(settings: Settings) -> dict[str, Any]:
    return {key: settings[each] for key, each in SAVED_KEYS.items() if each in settings.values}


def _settings_from_keys(_: type, saved: Any) -> Settings:
    values = {}
    for key, value in msgspec.convert(saved, dict[str, Any]).items():
        setting = SAVED_KEYS.get(key)
        if setting is None:
            continue
        try:
            values[setting] = msgspec.convert(value, setting.kind)
            setting.check(values[setting])
        except (msgspec.ValidationError, InputError) as error:
            raise ValueError(f"the setting '{key}' is unusable: {error}") from None
    return Settings(values)


def encode(document: SavedReview) -> bytes:
    text = msgspec.json.encode(document, enc_hook=_settings_as_keys)
    return msgspec.json.format(text) + b"\n"


def _check(document: SavedReview, name: str) -> None:
    """What no type can say."""
    for source in (source for each in document.all_inputs for source in each.sources):
        if not source.path and source.text is None:
            raise InputError(f"{name} is damaged: one of its tables has no path.")
    views: list[SavedReview | Bookmark] = [document, *document.bookmarks]
    for view in views:
        for rule in view.settings.report.requirements:
            Requirement.parse(rule)
        for choice in (*view.settings.threshold.choices, *view.decided):
            if choice.goal:
                Goal.parse(choice.goal)


def decode(content: bytes, name: str) -> SavedReview:
    try:
        text = content.decode("utf-8-sig")
        stamp = msgspec.json.decode(text, type=_Stamp)
        if stamp.format != FORMAT:
            raise InputError(f"{name} is not a saved review.")
        if stamp.version > VERSION:
            raise InputError(
                f"{name} was saved by a newer ModelAcc (format {stamp.version}; this one "
                f"reads up to {VERSION}). Update ModelAcc to open it. The file was not changed."
            )
        raw = msgspec.json.decode(text)
        migrate(raw, stamp.version)
        document = msgspec.convert(raw, SavedReview, dec_hook=_settings_from_keys)
    # The last three are what an old file of another shape raises in a migration.
    except (msgspec.MsgspecError, UnicodeDecodeError, AttributeError, KeyError, TypeError) as error:
        raise InputError(f"{name} is damaged, or is not a saved review: {error}") from None
    _check(document, name)
    return document
