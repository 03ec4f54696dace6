"""One choice that a user can make, and typed changes of such choices."""

from collections.abc import Mapping
from typing import Any, Generic, Literal, Self, TypeVar, cast, get_args, overload

from msgspec import field

from modelacc_gui.errors import Action, InputError
from modelacc_gui.wording import digits

T = TypeVar("T")


Subject = Literal["model", "column", "part"]
Standing = Literal["place", "view", "option", "decision", "fact"]
"""How much a setting matters.

- place: where the user is. It changes no figure, and Undo passes over it.
- view: how figures are shown. It changes none.
- option: which figures are worked out, and how.
- decision: it is never dropped or replaced unasked, when data changes or windows are merged.
- fact: a decision about the review as a whole, which no bookmark puts back.
"""


class Setting(Generic[T]):
    """One choice, with all that the product needs to know of it.

    Read it from a group's instance (`settings.calibration.bins`), and change it through the
    group's class (`CalibrationSettings.bins.to(5)`). Its limits hold for flags, controls and
    saved values alike. `key` is its name in a saved review. `refers_to` says what the names in
    its value are the names of, so that it can follow them to other data.
    """

    def __init__(
        self,
        key: str,
        default: T,
        standing: Standing = "option",
        *,
        title: str = "",
        limits: tuple[float, float] | None = None,
        refers_to: Subject | None = None,
    ) -> None:
        self.key = key
        self.default = default
        self.standing = standing
        self.title = title
        self.limits = limits
        self.refers_to = refers_to

    @property
    def changes_figures(self) -> bool:
        return self.standing not in ("place", "view")

    @property
    def is_decided(self) -> bool:
        return self.standing in ("decision", "fact")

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
            raise InputError(
                f"{self.title} must be from {digits(low)} to {digits(high)}, not {value}."
            )


Values = Mapping[Setting[Any], Any]


class SettingGroup:
    def __init__(self, values: Values) -> None:
        self.values = values


class Change(Action, frozen=True):
    """New values for some settings. Join changes with `|`."""

    values: Values = field(default_factory=dict)

    def __hash__(self) -> int:
        return hash(frozenset(self.values))

    def __or__(self, other: "Change") -> "Change":
        return Change({**self.values, **other.values})

    def checked(self) -> "Change":
        for setting, value in self.values.items():
            setting.check(value)
        return self
