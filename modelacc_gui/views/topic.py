"""What one subject adds to the product: a workspace, checks, JSON keys and parts of the report."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from itertools import chain

from modelacc_gui.data.kinds import TableKind
from modelacc_gui.data.traits import Trait
from modelacc_gui.review.questions.asking import Asker
from modelacc_gui.review.state.declaration import Change
from modelacc_gui.review.state.review import Review
from modelacc_gui.views.findings import Check
from modelacc_gui.views.panel import Analysis
from modelacc_gui.views.plain_data import Json, Result

Stack = tuple[Analysis, ...]


@dataclass(frozen=True)
class Workspace:
    key: str
    title: str
    left: Stack = ()
    bottom: Stack = ()
    right: Stack = ()
    top: tuple[Stack, ...] = ()
    """Rows of docks across the whole width."""
    left_share: float = 0.0
    right_share: float = 0.0
    bottom_share: float = 0.0
    top_shares: tuple[float, ...] = ()
    is_tabbed: bool = False
    """Whether the bottom stack shares one place."""
    has_table: bool = True
    is_ready: bool = True
    """False while it waits for another table or column."""
    is_general: bool = False
    """Whether it is about more than the open predictions."""

    @property
    def analyses(self) -> Stack:
        return (*chain(*self.top), *self.left, *self.bottom, *self.right)


@dataclass(frozen=True)
class Chapter:
    """A part of the report, with a tick of its own in the Report dialog."""

    key: str
    title: str
    analyses: Stack
    is_usual: bool = True
    for_each_model: bool = False
    in_text: bool = True
    """Whether it says anything without its plots."""
    view: Change = field(default_factory=Change)


def _no_workspace(review: Review) -> Workspace | None:
    return None


def _no_chapters(review: Review) -> list[Chapter]:
    return []


def _no_keys(ask: Asker, review: Review, model: str = "") -> Json:
    return {}


def _no_cautions(ask: Asker, review: Review) -> list[str]:
    return []


@dataclass(frozen=True)
class Topic:
    workspace: Callable[[Review], Workspace | None] = _no_workspace
    chapters: Callable[[Review], list[Chapter]] = _no_chapters
    checks: tuple[Check, ...] = ()
    json: Callable[[Asker, Review], Json] = _no_keys
    model_json: Callable[[Asker, Review, str], Json] = _no_keys
    cautions: Callable[[Asker, Review], list[str]] = _no_cautions
    needs: tuple[Trait, ...] = ()
    """What a task must be like to have its workspace, chapters and checks.

    Its keys are in the JSON of every task, empty where they do not apply.
    """
    needs_predictions: bool = True
    results: Mapping[TableKind, Callable[[Asker, Review], Result]] = field(default_factory=dict)
    """For a kind of table that is its own, what the command line gives."""
