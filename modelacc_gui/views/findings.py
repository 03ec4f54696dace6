"""What a check found, and how a check is declared."""

from collections.abc import Callable, Iterable
from typing import Literal

from msgspec import Struct

from modelacc_gui.errors import Action, Unavailable
from modelacc_gui.review.questions.asking import Asker
from modelacc_gui.review.state.declaration import Change
from modelacc_gui.review.state.review import Review
from modelacc_gui.review.state.settings import ViewSettings

Severity = Literal["problem", "caution", "note"]
"""A problem is both statistically sure and large enough to matter."""
SURE = 0.01
"""The p below which a finding is sure. Several checks run, so 5% each would be too loose."""


class Finding(Struct, frozen=True):
    kind: str
    severity: Severity
    title: str
    evidence: str
    model: str | None = None
    button: str = ""
    action: Action | None = None
    """What shows it, or mends it."""
    explains: tuple[str, ...] = ()
    """The kinds of finding that follow from this one, and so are not listed for the same model."""
    of: Literal["performance", "population"] | None = None
    """What has drifted."""

    @property
    def text(self) -> str:
        return f"{self.title}. {self.evidence}"


class TooFewRows(Unavailable):
    """A check found nothing, but would have missed even a large fault, and so has not passed."""


def _always(review: Review) -> bool:
    return True


class Check(Struct, frozen=True):
    """One test of a review, which yields findings.

    `run` raises `Unavailable` if the file lacks what it needs.
    """

    name: str
    run: Callable[[Asker, Review], Iterable[Finding]]
    order: int
    """Causes come before their effects."""
    applies: Callable[[Review], object] = _always
    is_asked_for: Callable[[Review], object] = _always
    """A check that needs a search runs for the JSON only when this says so."""
    kinds: tuple[str, ...] = ()
    """Of such a check's findings, which the JSON otherwise lists as unchecked."""
    needs_truth: bool = True


def each_model(
    check: Callable[[Asker, Review, str], Finding | None],
) -> Callable[[Asker, Review], list[Finding]]:
    """The check counts as having run if it could for any model, and none had too few rows."""

    def run(ask: Asker, review: Review) -> list[Finding]:
        found = []
        refusals = []
        for model in review.data.names:
            try:
                found.append(check(ask, review, model))
            except Unavailable as refusal:
                refusals.append(refusal)
        if not found:
            raise refusals[0]
        findings = [finding for finding in found if finding is not None]
        too_few = [refusal for refusal in refusals if isinstance(refusal, TooFewRows)]
        if too_few and not findings:
            raise too_few[0]
        return findings

    return run


def sure_or_likely(p: float) -> Severity:
    """The severity of a fault that is large enough to matter."""
    return "problem" if p < SURE else "caution"


def showing(workspace: str, model: str | None = None) -> Change:
    change = ViewSettings.workspace.to(workspace)
    return change if model is None else change | ViewSettings.model.to(model)
