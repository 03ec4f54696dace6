"""One verdict on a model's probabilities, for the finding and for the diagram."""

import numpy as np
from msgspec import Struct

from modelacc_gui.analyses.calibration.reliability import Binned, binned, calibrated_model
from modelacc_gui.errors import Unavailable
from modelacc_gui.metrics.arrays import ratio
from modelacc_gui.metrics.calibration.score_tests import CalibrationTests, calibration_tests
from modelacc_gui.records import replace
from modelacc_gui.review.questions.asking import Asker, question
from modelacc_gui.review.questions.filtering import restricted
from modelacc_gui.review.scores.one_class import binary_columns
from modelacc_gui.review.state.amended import methods_for, scored_in_full
from modelacc_gui.review.state.repairing import recalibrated_of, recalibrating
from modelacc_gui.review.state.review import TOP_LABEL, ModelOnRows, Review
from modelacc_gui.review.state.settings import CalibrationSettings
from modelacc_gui.tasks.binary_figures import is_probability
from modelacc_gui.tasks.field_figures import calibration_slope
from modelacc_gui.views.findings import SURE, Finding, TooFewRows, showing
from modelacc_gui.views.formatting import amount, class_rows, percent, whole_percent

_USUAL_BINS = 10
_FEW = 10
_LARGE_MISCOUNT = 0.1
_HUGE_MISCOUNT = 0.5
"""Of the expected number of the rarer outcome."""
_LEAST_SLOPE = 0.8
_Z_TO_SHOW = 3.4
"""Standard errors that a fault must span to be shown, at 1%, in four files of five."""


class Fault(Struct, frozen=True):
    how: str
    """Such as "far too low"."""
    evidence: str
    is_large: bool


class CalibrationVerdict(Struct, frozen=True):
    fault: Fault | None
    totals: str
    """What was expected, and what happened."""
    has_too_few_rows: bool


def _worded(direction: str, is_large: bool, is_huge: bool = False) -> str:
    if is_huge:
        return f"far {direction}"
    return direction if is_large else f"slightly {direction}"


class _Count(Struct, frozen=True):
    """The expected and seen numbers of the outcome that the model takes to be the rarer."""

    expected: float
    observed: float
    what: str
    is_censored: bool = False

    @property
    def excess(self) -> float:
        return self.observed / self.expected - 1 if self.expected else float(bool(self.observed))

    def __str__(self) -> str:
        expected = amount(round(self.expected))
        if self.expected < _FEW:
            expected = f"{self.expected:.2g}"
        counts = f"It expected {expected} {self.what}, and there were {amount(self.observed)}"
        if self.is_censored:
            seen = amount(round(self.observed))
            counts = f"It expected {expected} {self.what}, and full follow-up would show {seen}"
        if not self.expected or round(self.expected) == round(self.observed):
            return f"{counts}."
        side = "more" if self.excess > 0 else "fewer"
        size = f"{self.excess:.0%}" if self.excess > 1 else whole_percent(abs(self.excess))
        return f"{counts}: {size} {side}."


def _count(judged: ModelOnRows, tests: CalibrationTests, total: float) -> _Count:
    data = judged.scope.data
    is_top = judged.positive == TOP_LABEL
    is_censored = data.traits.has_follow_up
    if tests.expected <= total / 2:
        what = "right answers" if is_top else class_rows(data, judged.positive or "")
        return _Count(tests.expected, tests.observed, what, is_censored)
    what = "mistakes" if is_top else class_rows(data, judged.negative)
    return _Count(total - tests.expected, total - tests.observed, what, is_censored)


def _of_the_total(tests: CalibrationTests, count: _Count) -> Fault | None:
    if tests.total_p >= SURE:
        return None
    direction = "too low" if tests.observed > tests.expected else "too high"
    is_large = abs(count.excess) > _LARGE_MISCOUNT
    is_huge = abs(count.excess) > _HUGE_MISCOUNT
    return Fault(_worded(direction, is_large, is_huge), str(count), is_large)


def _in_bin(judged: ModelOnRows, found: Binned, place: int) -> str:
    what = "right"
    if judged.positive != TOP_LABEL:
        what = judged.scope.data.class_title(judged.positive or "")
    said = percent(found.bins.mean_score[place])
    return f"Where it says {said}, {percent(found.bins.observed[place])} of rows are {what}."


def _of_the_slope(
    judged: ModelOnRows, tests: CalibrationTests, slope: float | None, found: Binned
) -> Fault | None:
    if tests.slope_p >= SURE:
        return None
    is_large = slope is None or not _LEAST_SLOPE < slope < 1 / _LEAST_SLOPE
    gaps = found.bins.mean_score - found.bins.observed
    # The bin that leans most that way: a high one that is too high, or a low one too low.
    sides = np.sign(np.arange(len(gaps)) - (len(gaps) - 1) / 2)
    leaning = gaps * sides if tests.is_too_bold else -gaps * sides
    direction = "too extreme" if tests.is_too_bold else "too cautious"
    evidence = _in_bin(judged, found, int(leaning.argmax()))
    return Fault(_worded(direction, is_large), evidence, is_large)


def _of_the_bins(judged: ModelOnRows, found: Binned) -> Fault | None:
    are_off = found.are_off(SURE)
    if not are_off.any():
        return None
    worst = int(np.argmax(np.abs(found.bins.mean_score - found.bins.observed) * are_off))
    how = _worded("off in places", found.is_large)
    return Fault(how, _in_bin(judged, found, worst), found.is_large)


@question("Testing the probabilities")
def calibration_verdict(ask: Asker, judged: ModelOnRows) -> CalibrationVerdict:
    sample = restricted(ask, judged.scope).sample
    tests = calibration_tests(*ask(binary_columns(judged)), sample)
    count = _count(judged, tests, sample.total)
    found = ask(binned(judged, _USUAL_BINS, True))
    candidates = (
        _of_the_total(tests, count),
        _of_the_slope(judged, tests, calibration_slope(ask, judged), found),
        _of_the_bins(judged, found),
    )
    faults = [fault for fault in candidates if fault is not None]
    least_shown = _Z_TO_SHOW * ratio(tests.total_error, count.expected)
    return CalibrationVerdict(
        fault=max(faults, key=lambda fault: fault.is_large, default=None),
        totals=str(count),
        has_too_few_rows=bool(least_shown > _HUGE_MISCOUNT),
    )


def miscalibration(ask: Asker, review: Review, model: str) -> Finding | None:
    judged = calibrated_model(review.changed(CalibrationSettings.by_class.to(False)), model)
    if not is_probability(ask, judged):
        raise Unavailable("there are no probabilities to test")
    verdict = ask(calibration_verdict(judged))
    fault = verdict.fault
    if fault is None and verdict.has_too_few_rows:
        raise TooFewRows("even a large error in the probabilities would not show")
    if fault is None:
        return None
    finding = Finding(
        kind="miscalibrated",
        severity="problem" if fault.is_large else "note",
        title=f"The probabilities of {model} are {fault.how}",
        evidence=fault.evidence,
        model=model,
        button="Show calibration",
        action=showing("calibration", model),
    )
    return _with_remedy(review, model, finding) if fault.is_large else finding


def _with_remedy(review: Review, model: str, finding: Finding) -> Finding:
    if model in review.recalibrated:
        advice = "This recalibration does not fit these rows: try another, or fit it again."
        return replace(finding, evidence=f"{finding.evidence} {advice}")
    if repaired := recalibrated_of(review, model):
        return replace(
            finding,
            evidence=f"{finding.evidence} See whether {repaired} mends that.",
            button="Show the repair",
            action=showing("calibration", repaired),
        )
    advice = "Recalibrate them before anyone reads them as chances."
    finding = replace(finding, evidence=f"{finding.evidence} {advice}")
    if model not in scored_in_full(review.data):
        return finding
    repair = recalibrating(review, model, methods_for(review.data)[0])
    return replace(finding, button="Recalibrate", action=showing("calibration") | repair)
