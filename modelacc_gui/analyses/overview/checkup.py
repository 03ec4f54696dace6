"""Running every check, and putting the findings in order."""

from typing import get_args

from msgspec import Struct

from modelacc_gui.errors import Unavailable
from modelacc_gui.review.questions.asking import Asker, question
from modelacc_gui.review.questions.filtering import restricted
from modelacc_gui.review.state.review import Review
from modelacc_gui.review.state.settings import (
    ViewSettings,
)
from modelacc_gui.views.findings import Check, Finding, Severity, TooFewRows
from modelacc_gui.wording import counted


class Checkup(Struct, frozen=True):
    findings: tuple[Finding, ...]
    """Gravest first."""
    passed: tuple[str, ...]
    skipped: tuple[str, ...]
    unchecked: tuple[str, ...]
    """The kinds of finding that apply to the file, and were not looked for."""
    undecided: tuple[str, ...] = ()
    """The checks that had too few rows to show a fault."""

    def count(self, severity: Severity) -> int:
        return sum(finding.severity == severity for finding in self.findings)

    @property
    def quiet_line(self) -> str:
        lists = {
            f"{counted(len(self.passed), 'check')} passed": self.passed,
            "Too few rows to check": self.undecided,
            "Not possible on this file": self.skipped,
        }
        return " ".join(f"{what}: {', '.join(names)}." for what, names in lists.items() if names)


class Examined:
    """A review as a cache key: equal whenever the checks would find the same."""

    def __init__(self, review: Review) -> None:
        self.review = review
        self._values = {
            setting: value
            for setting, value in review.settings.values.items()
            if setting.changes_figures
        }

    def __hash__(self) -> int:
        return hash(self.review.data)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Examined) and (self.review.data, self._values) == (
            other.review.data,
            other._values,
        )


@question("Checking")
def checkup(
    ask: Asker, examined: Examined, checks: tuple[Check, ...], is_thorough: bool
) -> Checkup:
    review = examined.review.changed(ViewSettings.model.to(None) | ViewSettings.workspace.to(None))
    restricted(ask, review.scope)
    findings: list[Finding] = []
    passed = []
    skipped = []
    undecided = []
    unchecked: list[str] = []
    for check in sorted(checks, key=lambda check: check.order):
        if not check.applies(review) or (check.needs_truth and review.data.new_rows):
            continue
        if not is_thorough and not check.is_asked_for(review):
            unchecked += check.kinds
            continue
        try:
            found = list(check.run(ask, review))
        except TooFewRows:
            undecided.append(check.name)
            continue
        except Unavailable:
            skipped.append(check.name)
            continue
        explained = {(each.model, kind) for each in findings for kind in each.explains}
        findings += [each for each in found if (each.model, each.kind) not in explained]
        if not found:
            passed.append(check.name)
    findings.sort(key=lambda finding: get_args(Severity).index(finding.severity))
    return Checkup(
        findings=tuple(findings),
        passed=tuple(passed),
        skipped=tuple(skipped),
        unchecked=tuple(dict.fromkeys(unchecked)),
        undecided=tuple(undecided),
    )
