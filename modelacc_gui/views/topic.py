"""What one subject adds to the product: pages, checks, JSON keys and parts of the report."""

from collections.abc import Callable, Mapping
from itertools import chain
from typing import Literal

from msgspec import Struct, field

from modelacc_gui.data.kinds import TableKind
from modelacc_gui.data.traits import Trait
from modelacc_gui.review.questions.asking import Asker
from modelacc_gui.review.state.declaration import Change
from modelacc_gui.review.state.review import Review
from modelacc_gui.views.findings import Check
from modelacc_gui.views.panel import Analysis
from modelacc_gui.views.plain_data import Json, Result

Stack = tuple[Analysis, ...]


class Tab(Struct, frozen=True):
    """One question that a reviewer asks. Its pages are workspaces."""

    title: str
    """Empty to take that of its first page."""
    question: str


OVERVIEW_TAB = Tab("Overview", "Is it good enough, and what needs attention?")
TASK_TAB = Tab("", "How does it perform?")
DECIDE_TAB = Tab("Decide", "What should we do with it?")
ERRORS_TAB = Tab("Errors", "Where does it fail?")
COMPARE_TAB = Tab("Compare", "Which model should we keep?")
FIT_TAB = Tab("Fit", "Does it underfit or overfit?")
TIME_TAB = Tab("Time", "Is it getting worse?")
REVIEW_TABS = (OVERVIEW_TAB, TASK_TAB, DECIDE_TAB, ERRORS_TAB, COMPARE_TAB, FIT_TAB, TIME_TAB)


class Workspace(Struct, frozen=True, kw_only=True):
    """One page of the window. It opens with its lead, or else with the answer of its first dock."""

    key: str
    title: str
    tab: Tab
    lead: Callable[[Asker, Review], str] | None = None
    """The page's answer, across the whole window, where no one dock gives it."""
    left: Stack = ()
    bottom: Stack = ()
    right: Stack = ()
    top: tuple[Stack, ...] = ()
    """Rows of docks across the whole width."""
    left_share: float = 0.0
    """Of the width, beside the rows. With those folded away, the left takes what is free."""
    right_share: float = 0.0
    bottom_share: float = 0.0
    top_shares: tuple[float, ...] = ()
    rows: Literal["shown", "folded", "none"] = "folded"
    """Folded rows appear once the user selects some."""
    is_general: bool = False
    """Whether it is about more than the open predictions."""

    @property
    def analyses(self) -> Stack:
        return (*chain(*self.top), *self.left, *self.bottom, *self.right)

    @property
    def is_in_lab(self) -> bool:
        return self.tab not in REVIEW_TABS


class Chapter(Struct, frozen=True):
    """A part of the report, with a tick of its own in the Report dialog."""

    key: str
    title: str
    analyses: Stack
    is_usual: bool = True
    for_each_model: bool = False
    in_text: bool = True
    """Whether it says anything without its plots."""
    view: Change = field(default_factory=Change)


def _no_workspaces(review: Review) -> list[Workspace]:
    return []


def _no_chapters(review: Review) -> list[Chapter]:
    return []


def _no_keys(ask: Asker, review: Review, model: str = "") -> Json:
    return {}


def _no_cautions(ask: Asker, review: Review) -> list[str]:
    return []


class Topic(Struct, frozen=True):
    workspaces: Callable[[Review], list[Workspace]] = _no_workspaces
    """Only those that the open data can fill."""
    chapters: Callable[[Review], list[Chapter]] = _no_chapters
    checks: tuple[Check, ...] = ()
    json: Callable[[Asker, Review], Json] = _no_keys
    model_json: Callable[[Asker, Review, str], Json] = _no_keys
    cautions: Callable[[Asker, Review], list[str]] = _no_cautions
    needs: tuple[Trait, ...] = ()
    """What a task must be like to have its pages, chapters and checks.

    Its keys are in the JSON of every task, empty where they do not apply.
    """
    needs_predictions: bool = True
    results: Mapping[TableKind, Callable[[Asker, Review], Result]] = field(default_factory=dict)
    """For a kind of table that is its own, what the command line gives."""
