"""Whether a model got worse: a metric by period, above the table of each period's figures."""

import math
from collections.abc import Sequence
from typing import get_args

import numpy as np
from msgspec import Struct

from modelacc_gui.analyses.metric_names import in_sentence, metric_choice
from modelacc_gui.analyses.periods.calendar_periods import Periods, is_on_time, periods_of
from modelacc_gui.analyses.periods.checks import fall_in, late_labels
from modelacc_gui.analyses.periods.losses import losses_by_period
from modelacc_gui.analyses.periods.monitoring import measured, monitor_of, reference_of
from modelacc_gui.analyses.periods.stability import distributions_of, name_of_reference
from modelacc_gui.analyses.segments.breakdown import Segment
from modelacc_gui.errors import Unavailable
from modelacc_gui.metrics.arrays import Floats
from modelacc_gui.metrics.uncertainty.estimate import Estimate, undefined
from modelacc_gui.review.questions.asking import Asker
from modelacc_gui.review.state.declaration import Change
from modelacc_gui.review.state.records import Condition
from modelacc_gui.review.state.review import Resampling, Review
from modelacc_gui.review.state.settings import PeriodUnit, ScopeSettings, TimeSettings
from modelacc_gui.tasks.required import requirements_on
from modelacc_gui.tasks.scoring import main_metric, rule_of, rules_of
from modelacc_gui.views.findings import TooFewRows
from modelacc_gui.views.formatting import (
    amount_cell,
    figure_cell,
    number,
    number_cell,
    percent_cell,
)
from modelacc_gui.views.marks import (
    Axis,
    Line,
    Mark,
    Plot,
    Points,
    Rule,
    Strokes,
    floats,
    nearest_place,
    rectangle,
)
from modelacc_gui.views.panel import Analysis, Cell, Choice, Control, Grid, Panel, as_options
from modelacc_gui.wording import and_list, counted

ASSUMPTION = "Estimates assume that the link from score to outcome has not changed."
_LANE = 0.3
_MOST_MODELS_ABREAST = 3
"""Of more, only the chosen one is sure of a place in the table."""
_LEAST_SHARE_LABELLED = 0.1


def _metric(review: Review) -> str:
    return main_metric(review.data, review.settings.time.metric or review.settings.compare.metric)


def _restricting(review: Review, periods: Periods, first: float, last: float) -> Change:
    """The same range again shows all of them."""
    ends = [periods.spans[nearest_place(at, len(periods.names))] for at in (first, last)]
    condition = Condition(review.data.roles.time, low=ends[0][0], high=ends[1][1], is_date=True)
    filters = review.settings.scope.filters
    others = tuple(each for each in filters if not is_on_time(each, review))
    return ScopeSettings.filters.to(others if condition in filters else (*others, condition))


def _plot(review: Review, periods: Periods, y: Axis, marks: Sequence[Mark]) -> Plot:
    shaded = [
        rectangle((n - 0.5, n + 0.5, y.low, y.high), "accent", 0.14)
        for n, (start, end) in enumerate(periods.spans)
        for each in review.settings.scope.filters
        if is_on_time(each, review)
        and not each.negated
        and (each.low or -math.inf) < end
        and start < (each.high or math.inf)
    ]
    return Plot(
        Axis.of_names(list(periods.names), flipped=False),
        y,
        (*shaded, *marks),
        on_click=lambda x, _: _restricting(review, periods, x, x),
        on_brush=lambda box: _restricting(review, periods, box[0], box[1]),
    )


class _Track(Struct, frozen=True, eq=False):
    """One model's figure in each period."""

    figures: list[Estimate]
    estimated: Floats
    psi: list[float]

    @property
    def values(self) -> Floats:
        return floats([math.nan if each.value is None else each.value for each in self.figures])


def _figure(segment: Segment | None, unlabelled: float, model: str, metric: str) -> Estimate:
    """The first few outcomes to arrive would only stretch the plot."""
    if segment is None:
        return undefined("no row has its truth yet")
    if segment.rows < _LEAST_SHARE_LABELLED * (segment.rows + unlabelled):
        return undefined("fewer than a tenth of the rows have their truth yet")
    return segment.figure(model, metric)


def _tracks(ask: Asker, review: Review, periods: Periods, metric: str) -> dict[str, _Track]:
    rules = rules_of(ask, review)
    segments = ask(measured(periods, rules, Resampling()))
    if not any(each and each.figure(review.model, metric).method for each in segments):
        segments = ask.if_ready(measured(periods, rules, review.resampling)) or segments
    tracks = {}
    for model in review.data.names:
        found = monitor_of(ask, review, periods, model)
        tracks[model] = _Track(
            figures=[
                _figure(each, periods.unlabelled[n], model, metric)
                for n, each in enumerate(segments)
            ],
            estimated=floats([each.get(metric, math.nan) for each in found.estimated]),
            psi=distributions_of(ask, review, periods, model).psi,
        )
    return tracks


def limit_rules(review: Review, metric: str) -> list[Rule]:
    """A line at each level that is required of a figure."""
    return [
        Rule(each.level, vertical=False, color="bad", label=f"Limit: {each.bound}", width=1.5)
        for each in requirements_on(review, metric)
    ]


def _metric_plot(review: Review, periods: Periods, tracks: dict[str, _Track], metric: str) -> Plot:
    marks: list[Mark] = []
    extents = []
    for color, (model, track) in enumerate(tracks.items()):
        x = floats(range(len(periods.names))) + _LANE * ((color + 0.5) / len(tracks) - 0.5)
        low, high = floats([each.interval or (np.nan, np.nan) for each in track.figures]).T
        marks += [
            Line(x, track.values, color, model, width=1.5),
            Strokes(x, low, x, high, color),
            Points(x, track.values, color, size=6),
        ]
        extents += [track.values, low, high]
        if periods.unlabelled.any() and not np.isnan(track.estimated).all():
            marks.append(
                Points(x, track.estimated, color, f"{model}, estimated", size=11, hollow=True)
            )
            extents.append(track.estimated)
    limits = limit_rules(review, metric)
    y = Axis.around(review.metric(metric).label, *extents, [each.at for each in limits])
    return _plot(review, periods, y, [*limits, *marks])


def _verdict(ask: Asker, review: Review, periods: Periods) -> tuple[str, str]:
    """Whether the model got worse, and the evidence. The plot does not wait for it."""
    rule = rule_of(ask, review, review.model)
    try:
        losses = losses_by_period(periods, rule, reference_of(periods, review))
        if len(periods.names) < 2 or ask.if_ready(losses) is None:
            return "", ""
        found = fall_in(ask, review, periods, review.model)
    except TooFewRows:
        return "These rows are too few to show a fall.", ""
    except Unavailable:
        return "", ""
    if found is None:
        return "No lasting fall is shown.", ""
    return f"{found.title}.", found.evidence


def _first_and_last(review: Review, periods: Periods, track: _Track, metric: str) -> str:
    known = np.flatnonzero(~np.isnan(track.values))
    if not len(known):
        return f"{review.metric(metric).label} has no value in any period."
    ends = [
        f"{number(track.values[n])} in {periods.names[n]}" for n in dict.fromkeys(known[[0, -1]])
    ]
    return f"'{review.model}' has {in_sentence(metric, review)} {and_list(ends)}."


def _outlook(periods: Periods, track: _Track) -> str:
    """An estimate is set only against another, since it cannot see a fall that labels showed."""
    if periods.unlabelled[-1] <= periods.labelled[-1] or np.isnan(track.estimated[-1]):
        return ""
    sentence = f"The scores alone suggest {number(track.estimated[-1])} for {periods.names[-1]}"
    is_measured = (periods.unlabelled < periods.labelled) & ~np.isnan(track.estimated)
    for place in np.flatnonzero(is_measured)[-1:]:
        sentence += f", as they did {number(track.estimated[place])} for {periods.names[place]}"
    return f"{sentence}."


def _record_of_estimates(periods: Periods, track: _Track) -> str:
    if not periods.unlabelled.any() or np.isnan(track.estimated).all():
        return ""
    misses = np.abs(track.estimated - track.values)[periods.unlabelled < periods.labelled]
    misses = misses[~np.isnan(misses)]
    if not len(misses):
        return ASSUMPTION
    return (
        f"{ASSUMPTION} In {counted(len(misses), 'labelled period')} that they were not fitted "
        f"to, they were off by {number(misses.mean())} on average and {number(misses.max())} "
        "at most."
    )


def _grid(ask: Asker, review: Review, periods: Periods, tracks: dict[str, _Track]) -> Grid:
    own = tracks[review.model]
    columns = [
        ("Period", list(map(Cell, periods.names))),
        ("Labelled rows", list(map(amount_cell, periods.labelled))),
    ]
    if review.data.traits.has_threshold:
        shares = monitor_of(ask, review, periods, review.model).positives
        is_too_early = periods.labelled < _LEAST_SHARE_LABELLED * periods.by_period()
        shares = np.where(is_too_early, np.nan, shares)
        columns.append(("Share positive", list(map(percent_cell, shares))))
    figures = {model: list(map(figure_cell, track.figures)) for model, track in tracks.items()}
    abreast = list(tracks) if len(tracks) <= _MOST_MODELS_ABREAST else [review.model]
    columns += [(model, figures[model]) for model in abreast]
    reference = name_of_reference(review, periods)
    columns.append((f"PSI against {reference}", list(map(number_cell, own.psi))))
    if periods.unlabelled.any():
        columns.append(("Estimated", list(map(number_cell, own.estimated))))
        columns.append(("No truth", list(map(amount_cell, periods.unlabelled))))
    essential = len(columns)
    columns += [(model, figures[model]) for model in tracks if model not in abreast]
    titles, cells = zip(*columns, strict=True)
    return Grid(
        titles,
        [list(row) for row in zip(*cells, strict=True)],
        actions=[_restricting(review, periods, n, n) for n in range(len(periods.names))],
        essential=essential,
    )


def _show(ask: Asker, review: Review) -> Panel:
    periods = periods_of(ask, review, is_whole=True)
    metric = _metric(review)
    tracks = _tracks(ask, review, periods, metric)
    own = tracks[review.model]
    verdict, evidence = _verdict(ask, review, periods)
    undated = int(np.count_nonzero(periods.codes == len(periods.names)))
    details = [
        evidence,
        late_labels(periods),
        _outlook(periods, own),
        _record_of_estimates(periods, own),
    ]
    if undated:
        details.append(f"Left out {counted(undated, 'row')} with no date.")
    return Panel(
        answer=f"{verdict} {_first_and_last(review, periods, own, metric)}".strip(),
        plots=(_metric_plot(review, periods, tracks, metric),),
        grids=(_grid(ask, review, periods, tracks),),
        footnote=" ".join(filter(None, details)),
    )


def _controls(ask: Asker, review: Review) -> list[Control]:
    unit = review.settings.time.period or periods_of(ask, review, is_whole=True).unit
    return [
        metric_choice(review, TimeSettings.metric, _metric(review), directed=False),
        Choice("by", TimeSettings.period, unit, as_options(get_args(PeriodUnit))),
    ]


TIMELINE = Analysis(
    "timeline",
    "Is it still good?",
    _show,
    _controls,
    "Every period uses the one threshold. An estimate takes each row to be positive with the "
    "chance that an isotonic fit on the other periods gives its score.",
)
