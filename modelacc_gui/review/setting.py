"""One choice that a user can make, and typed changes of such choices."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, Generic, Self, TypeVar, cast, get_args, overload

from modelacc_gui.errors import Action, InputError

T = TypeVar("T")


class Setting(Generic[T]):
    """Read it from a group's instance (`settings.calibration.bins`), and change it through the
    group's class (`CalibrationSettings.bins.to(5)`).

    Its limits hold for flags, controls and saved values alike.
    """

    def __init__(
        self, default: T, limits: tuple[float, float] | None = None, title: str = ""
    ) -> None:
        self.default = default
        self.limits = limits
        self.title = title

    def __set_name__(self, group: type, name: str) -> None:
        self.title = self.title or name
        self.kind = get_args(group.__annotations__[name])[0]

    @overload
    def __get__(self, group: "SettingGroup", owner: type) -> T: ...

    @overload
    def __get__(self, group: object, owner: type) -> Self: ...

    def __get__(self, group: object, owner: type) -> "Self | T":
        if not isinstance(group, SettingGroup):
            return self
        return cast(T, group.values.get(self, self.default))

    def to(self, value: T) -> "Change":
        return Change({self: value})

    def check(self, value: object) -> None:
        if self.limits is None or not isinstance(value, int | float):
            return
        low, high = self.limits
        if not low <= value <= high:
            raise InputError(f"{self.title} must be from {low:g} to {high:g}, not {value}.")


Values = Mapping[Setting[Any], Any]


@dataclass(frozen=True)
class SettingGroup:
    values: Values


@dataclass(frozen=True)
class Change(Action):
    """New values for some settings. Join changes with `|`."""

    values: Values = field(default_factory=dict, hash=False)

    def __or__(self, other: "Change") -> "Change":
        return Change({**self.values, **other.values})

    def checked(self) -> "Change":
        for setting, value in self.values.items():
            setting.check(value)
        return self
