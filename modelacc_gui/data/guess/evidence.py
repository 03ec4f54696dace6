"""Clues with weights, the readings that they support, and the one decision between those."""

from collections.abc import Iterable, Sequence
from typing import Generic

from msgspec import Struct

from modelacc_gui.data.roles import Choice, Guess, SomeRoles
from modelacc_gui.errors import Caution, use
from modelacc_gui.records import replace

CLEAR_LEAD = 2.0
"""A reading that leads the next by less than this is only one side of a question."""
_MOST_CHOICES = 6
DECIMALS = 6
"""Readings that differ only by rounding keep their order."""


class Evidence(Struct, frozen=True):
    column: str
    role: str
    weight: float
    """Negative if it speaks against the role."""
    why: str


class Claim(Struct, frozen=True):
    """What sets one reading apart from its rivals, such as that the truth is 'sales'."""

    subject: str
    value: str
    options: str
    """Those that choose it, as a remedy's advice writes them."""


class Reading(Struct, Generic[SomeRoles], frozen=True, kw_only=True):
    roles: SomeRoles
    evidence: tuple[Evidence, ...] = ()
    claims: tuple[Claim, ...] = ()
    doubt: Caution | None = None
    """Why it cannot be used unasked, even if it has no rival."""
    notes: tuple[Caution, ...] = ()
    is_borne_out: bool = False
    """Whether the values support it, and not only the names."""

    @property
    def score(self) -> float:
        return total(self.evidence)

    def noting(self, *notes: Caution) -> "Reading[SomeRoles]":
        return replace(self, notes=(*self.notes, *notes))

    def doubting(self, doubt: Caution | None) -> "Reading[SomeRoles]":
        """The first doubt stands, since the later ones often follow from it."""
        return replace(self, doubt=self.doubt or doubt)

    def claiming(self, claim: Claim) -> "Reading[SomeRoles]":
        return replace(self, claims=(*self.claims, claim))


def total(evidence: Iterable[Evidence]) -> float:
    return sum(each.weight for each in evidence)


def weightiest(evidence: Iterable[Evidence]) -> str:
    """The best reason among these."""
    return max(evidence, key=lambda each: each.weight).why


def contenders(readings: Iterable[Reading[SomeRoles]]) -> list[Reading[SomeRoles]]:
    """The best, and after it those that it does not clearly lead."""
    ranked = sorted(readings, key=lambda reading: -round(reading.score, DECIMALS))
    close = [each for each in ranked if ranked[0].score - each.score < CLEAR_LEAD]
    return close[:_MOST_CHOICES]


def decide(readings: Iterable[Reading[SomeRoles]]) -> Guess[SomeRoles]:
    """The best reading, or a question that carries the close ones."""
    close = contenders(readings)
    best = close[0]
    if len(close) == 1:
        return Guess(best.roles, best.doubt, best.notes)
    disputed = [_disputed(each, close) for each in close]
    choices = [
        Choice(title=_title(claims), roles=each.roles)
        for each, claims in zip(close, disputed, strict=True)
    ]
    return Guess(best.roles, _question(disputed), best.notes, choices=tuple(choices))


def _disputed(reading: Reading[SomeRoles], close: Sequence[Reading[SomeRoles]]) -> list[Claim]:
    return [claim for claim in reading.claims if any(claim not in each.claims for each in close)]


def _title(claims: Sequence[Claim]) -> str:
    return " ".join(f"{claim.subject} is {claim.value}." for claim in claims)


def _question(disputed: Sequence[Sequence[Claim]]) -> Caution:
    values: dict[str, dict[str, None]] = {}
    for claims in disputed:
        for claim in claims:
            values.setdefault(claim.subject, {})[claim.value] = None
    causes = [f"{subject} could be {' or '.join(own)}." for subject, own in values.items()]
    options = [" ".join(claim.options for claim in claims) for claims in disputed]
    return Caution(" ".join(causes), use(", or ".join(options)))
