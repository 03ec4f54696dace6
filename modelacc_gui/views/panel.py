"""What an analysis shows: a finding in words, the plots and tables behind it, and its controls."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any

from msgspec import Struct

from modelacc_gui.errors import Action
from modelacc_gui.review.questions.asking import Asker
from modelacc_gui.review.state.declaration import Change, Setting
from modelacc_gui.review.state.review import Review
from modelacc_gui.views.findings import Finding
from modelacc_gui.views.marks import Color, Plot


class Cell(Struct, frozen=True):
    text: str
    value: float | None = None
    """At full precision, for sorting and export."""
    tip: str = ""
    color: Color | None = None
    interval: tuple[float, float] | None = None
    short: str = ""
    """What to show instead where room is scarce."""


class Grid(Struct, frozen=True, eq=False):
    columns: tuple[str, ...]
    rows: list[list[Cell]]
    title: str = ""
    actions: Sequence[Action] | None = None
    """What a click on each row does."""
    current: int | None = None
    essential: int = 2
    """Columns after these give way, last first, where there is no room. Exports keep them all."""


class Quadrant(Struct, frozen=True):
    name: str
    count: str
    share: str
    is_right: bool
    shade: float
    is_selected: bool
    action: Change


class TwoByTwo(Struct, frozen=True):
    row_title: str
    column_title: str
    classes: tuple[str, str]
    cells: tuple[Quadrant, ...]
    """Row by row."""
    row_totals: tuple[str, ...]
    column_totals: tuple[str, ...]
    total: str


class KeyFigure(Struct, frozen=True):
    """A large figure with its interval, on a track that also shows what to measure it against."""

    label: str
    value: str
    interval: str
    band: tuple[float, float]
    """From 0 to 1 along the track."""
    color: Color
    reference: str = ""
    reference_at: float = 0.0
    tip: str = ""


class Panel(Struct, frozen=True, eq=False):
    answer: str = ""
    """One sentence, shown first and largest."""
    plots: tuple[Plot, ...] = ()
    grids: tuple[Grid, ...] = ()
    matrix: TwoByTwo | None = None
    detail: str = ""
    """The evidence for the answer, in words."""
    figures: tuple[KeyFigure, ...] = ()
    findings: tuple[Finding, ...] = ()
    passed: tuple[str, ...] = ()
    """Requirements that are met."""
    footnote: str = ""
    behind: Grid | None = None
    """The numbers behind a plot or matrix: not shown in the window, but copied and reported."""
    side_by_side: Grid | None = None
    """Texts to read against each other, each wrapped in full. Only the inspector shows them."""


class _Placed(Struct, frozen=True, kw_only=True):
    is_rare: bool = False
    """Rare controls sit behind the dock's menu."""


class Control(_Placed, frozen=True):
    label: str
    sets: Setting[Any] | Callable[[Any], Action]
    """A setting, or how a value becomes an action."""
    value: Any

    def change(self, value: object) -> Action:
        return self.sets.to(value) if isinstance(self.sets, Setting) else self.sets(value)


class Choice(Control, frozen=True):
    options: tuple[tuple[Any, str], ...] = ()


class Number(Control, frozen=True):
    limits: tuple[float, float] = (0, 1e300)
    """A setting's own limits take the place of these."""
    blank: str | None = None
    """What an empty field means, if it may be empty."""

    @property
    def low(self) -> float:
        return self._limits[0]

    @property
    def high(self) -> float:
        return self._limits[1]

    @property
    def _limits(self) -> tuple[float, float]:
        own = self.sets.limits if isinstance(self.sets, Setting) else None
        return own or self.limits

    @property
    def is_whole(self) -> bool:
        return isinstance(self.sets, Setting) and self.sets.kind in (int, int | None)


class Toggle(Control, frozen=True):
    pass


class Typed(Control, frozen=True):
    """A line of text. Its `sets` may refuse it with an `InputError`."""

    blank: str = ""


class Slider(Control, frozen=True):
    low: int = 0
    high: int = 1
    text: str = ""


class Ticks(Control, frozen=True):
    """Any of some options. It is a submenu of the dock's menu."""

    options: tuple[tuple[Any, str], ...] = ()


class Button(Control, frozen=True):
    pass


def button(label: str, action: Action) -> Button:
    return Button(label, lambda _: action, None)


def as_options(names: Iterable[str]) -> tuple[tuple[str, str], ...]:
    return tuple((name, name) for name in names)


def _no_controls(ask: Asker, review: Review) -> list[Control]:
    return []


class Analysis(Struct, frozen=True):
    key: str
    title: str
    show: Callable[[Asker, Review], Panel]
    controls: Callable[[Asker, Review], list[Control]] = _no_controls
    method: str = ""
    """For the report's list of methods."""
