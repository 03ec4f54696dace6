"""Kaplan-Meier curves for the thirds of a model's scores, with the numbers at risk."""

from functools import partial

import numpy as np
from msgspec import Struct

from modelacc_gui.analyses.survival.horizon import (
    ASSUMPTION,
    dragged_to,
    longest,
    round_times,
    time_axis,
)
from modelacc_gui.metrics.arrays import Floats, mean, tally
from modelacc_gui.metrics.sample import Sample
from modelacc_gui.metrics.survival.censoring import Censoring
from modelacc_gui.metrics.survival.follow_up import FollowUp
from modelacc_gui.metrics.uncertainty.estimate import Estimate
from modelacc_gui.records import replace
from modelacc_gui.review.questions.asking import Asker, question
from modelacc_gui.review.questions.filtering import at_any_horizon, restricted
from modelacc_gui.review.state.review import ModelOnRows, Review
from modelacc_gui.tasks.binary_figures import is_probability
from modelacc_gui.tasks.survival import horizon_of, horizon_text
from modelacc_gui.tasks.survival_figures import (
    censoring_of,
    ended_by_horizon,
    observed_risk,
    pairs_of,
    risk_in,
    scores_at_any_horizon,
    without_horizon,
)
from modelacc_gui.views.formatting import (
    amount,
    amount_cell,
    figure_cell,
    number_cell,
    percent,
    whole_percent,
)
from modelacc_gui.views.marks import Axis, ColorRole, Line, Mark, Plot, Rule, floats
from modelacc_gui.views.panel import Analysis, Cell, Grid, Panel
from modelacc_gui.views.plain_data import Json, plain_count, plain_figures
from modelacc_gui.wording import counted, digits

_BANDS: tuple[tuple[str, ColorRole], ...] = (
    ("High", "bad"),
    ("Middle", "warning"),
    ("Low", "good"),
)
_MOST_STEPS_DRAWN = 1500


class RiskBand(Struct, frozen=True, eq=False):
    place: int
    plain: Sample
    """Its rows, with only their own weights."""
    follow_up: FollowUp
    scores: tuple[float, float]
    """The lowest and the highest, in the score's own units."""
    mean_score: float

    @property
    def name(self) -> str:
        return f"{_BANDS[self.place][0]} risk"

    def risk_by(self, horizon: float) -> Estimate:
        censoring = Censoring(self.follow_up.afresh(), horizon, importance=self.plain.importance)
        return risk_in(replace(self.plain, importance=censoring.row_weights, censoring=censoring))


@question("Cutting the risks into thirds")
def _bands(ask: Asker, judged: ModelOnRows) -> tuple[RiskBand, ...]:
    """Riskiest first. Tied scores stay together, so there may be fewer than three."""
    rows = at_any_horizon(ask, judged.scope)
    scores = scores_at_any_horizon(ask, judged)
    levels = pairs_of(ask, judged).levels
    sizes = tally(levels, int(levels.max()) + 1, rows.sample.before_censoring.weights)
    share_above = 1 - (np.cumsum(sizes) - sizes / 2) / sizes.sum()
    places = np.minimum(len(_BANDS) * share_above, len(_BANDS) - 1).astype(np.int8)[levels]
    found = []
    for place in range(len(_BANDS)):
        own = np.flatnonzero(places == place).astype(np.int32)
        plain = rows.sample.before_censoring.take(own)
        if not plain.total:
            continue
        values = scores[own]
        low, high = sorted(
            judged.units.mirrored(float(end)) for end in (values.min(), values.max())
        )
        with np.errstate(invalid="ignore"):  # Scores may be infinite.
            mean_score = mean(values, plain.weights)
        follow_up = censoring_of(rows).follow_up.take(own)
        found.append(
            RiskBand(
                place=place,
                plain=plain,
                follow_up=follow_up,
                scores=(low, high),
                mean_score=mean_score,
            )
        )
    return tuple(found)


@question("Estimating each third's risk", quick=True)
def _observed(ask: Asker, judged: ModelOnRows) -> tuple[Estimate, ...]:
    horizon = censoring_of(restricted(ask, judged.scope)).horizon
    return tuple(band.risk_by(horizon) for band in ask(_bands(without_horizon(judged))))


@question("Counting the rows at risk", quick=True)
def _at_risk(ask: Asker, judged: ModelOnRows, times: tuple[float, ...]) -> dict[str, list[float]]:
    return {
        band.name: band.follow_up.at_risk_at(floats(times)).tolist() for band in ask(_bands(judged))
    }


def _staircase(follow_up: FollowUp) -> tuple[Floats, Floats]:
    """Every step of a small cohort, and as many as the eye can tell apart of a large one."""
    count = len(follow_up.times)
    steps = np.unique(np.linspace(0, count - 1, min(count, _MOST_STEPS_DRAWN)).astype(int))
    times = np.append(0.0, follow_up.times[steps])
    risks = np.append(0.0, follow_up.risk[steps + 1])
    return np.repeat(times, 2)[1:], np.repeat(risks, 2)[:-1]


@question("Tracing the Kaplan-Meier curves", quick=True)
def _curves(ask: Asker, judged: ModelOnRows) -> tuple[tuple[Mark, ...], Axis]:
    lines = [
        Line(
            *_staircase(band.follow_up.afresh()), _BANDS[band.place][1], band.name, dash=band.place
        )
        for band in ask(_bands(judged))
    ]
    highest = max(float(line.y.max()) for line in lines) or 1.0
    return tuple(lines), Axis("Share with the event", -0.02 * highest, 1.05 * highest)


def _times(review: Review) -> tuple[float, ...]:
    return (0.0, *round_times(longest(review)).tolist())


def _answer(review: Review, observed: tuple[Estimate, ...]) -> str:
    by = f"By {horizon_text(review)}"
    if len(observed) < 2:
        return f"'{review.model}' gives nearly every row the same risk."
    high, low = observed[0].value, observed[-1].value
    if high is None or low is None:
        return f"{by}, not every band of '{review.model}' still has a row that is followed."
    return (
        f"{by}, {whole_percent(high)} of the rows that '{review.model}' rates riskiest have had "
        f"the event, and {whole_percent(low)} of the safest."
    )


def _detail(ask: Asker, review: Review) -> str:
    events, censored = ask(ended_by_horizon(review.scope))
    risk = ask(observed_risk(review.scope))
    overall = percent(risk.value or 0.0)
    if risk.interval:
        overall += f" ({percent(risk.interval[0])} to {percent(risk.interval[1])})"
    return (
        f"Over all rows it is {overall}, from {counted(events, 'event')} and {amount(censored)} "
        f"censored. {ASSUMPTION}"
    )


def _at_risk_grid(ask: Asker, review: Review, judged: ModelOnRows) -> Grid:
    times = _times(review)
    at_risk = ask(_at_risk(without_horizon(judged), times))
    rows = [[Cell(name), *map(amount_cell, sizes)] for name, sizes in at_risk.items()]
    return Grid(("Still at risk at", *map(digits, times)), rows, "Numbers at risk")


def _show_curves(ask: Asker, review: Review) -> Panel:
    judged = review.one_class(review.model)
    observed = ask(_observed(judged))
    lines, risks = ask(_curves(without_horizon(judged)))
    drag = partial(dragged_to, review)
    live = (Rule(horizon_of(review), True, "accent", dash=0, width=2),)
    return Panel(
        answer=_answer(review, observed),
        detail=_detail(ask, review),
        plots=(Plot(time_axis(review), risks, lines, live=live, on_click=drag, on_drag=drag),),
        grids=(_at_risk_grid(ask, review, judged),),
    )


def _show_risks(ask: Asker, review: Review) -> Panel:
    judged = review.one_class(review.model)
    has_risks = is_probability(ask, judged)
    rows = []
    for band, risk in zip(
        ask(_bands(without_horizon(judged))), ask(_observed(judged)), strict=True
    ):
        row = [Cell(band.name), figure_cell(risk)]
        if has_risks:
            row.append(number_cell(band.mean_score))
        rows.append([*row, Cell(" to ".join(digits(end, 3) for end in band.scores))])
    columns = ["Third", f"Observed by {horizon_text(review)}", "Scores"]
    if has_risks:
        columns.insert(2, "Predicted")
    return Panel(grids=(Grid(tuple(columns), rows),))


def bands_json(ask: Asker, review: Review, model: str) -> list[Json]:
    judged = review.one_class(model)
    times = _times(review)
    sizes = ask(_at_risk(without_horizon(judged), times))
    found = []
    for band, risk in zip(
        ask(_bands(without_horizon(judged))), ask(_observed(judged)), strict=True
    ):
        at_risk = zip(times, sizes[band.name], strict=True)
        found.append(
            {
                "name": band.name,
                "scores": band.scores,
                "mean_risk": band.mean_score if is_probability(ask, judged) else None,
                **plain_figures({"observed_risk": risk}),
                "at_risk": [{"time": time, "rows": plain_count(size)} for time, size in at_risk],
            }
        )
    return found


KAPLAN_MEIER = Analysis(
    "kaplan_meier",
    "Events by band of risk",
    _show_curves,
    method="The share with the event is one minus the Kaplan-Meier curve, or Aalen and Johansen's "
    "estimate where other events compete. At the horizon, each row whose outcome is known is "
    "weighted by one over its chance of not having been censored. Censoring is assumed to be "
    "independent of the event and of the scores.",
)
BAND_RISKS = Analysis("band_risks", "Observed risk", _show_risks)
