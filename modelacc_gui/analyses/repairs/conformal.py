"""Conformal sets and intervals, and the coverage that they reach."""

from collections.abc import Sequence

from modelacc_gui.analyses.repairs.coverage import (
    ASSUMPTION,
    Held,
    Reached,
    reached_by,
    time_warning,
)
from modelacc_gui.analyses.repairs.fitted_on import FIT_AGAIN, fitted_on
from modelacc_gui.analyses.segments.panels import restricting
from modelacc_gui.errors import Unavailable
from modelacc_gui.review.questions.asking import Asker
from modelacc_gui.review.questions.column_values import segment_columns
from modelacc_gui.review.scores.conformal import USUAL_LEVEL, Promise, promise_of, whole_cutoff
from modelacc_gui.review.state.declaration import Change
from modelacc_gui.review.state.repairing import fitting_again
from modelacc_gui.review.state.review import Review
from modelacc_gui.review.state.settings import RepairSettings, SegmentSettings
from modelacc_gui.views.formatting import amount_cell, figure_cell, number, number_cell, percent
from modelacc_gui.views.marks import Axis, Mark, Plot, Rule, whisker
from modelacc_gui.views.panel import (
    Analysis,
    Cell,
    Choice,
    Control,
    Grid,
    Number,
    Panel,
    as_options,
    button,
)
from modelacc_gui.wording import shorten

_MOST_PLOTTED = 12
_LONGEST_TITLE = 36
_SHORT = 0.03
"""How far the top of a coverage's interval must lie below the level to be spoken of."""


def _parts(review: Review, reached: Reached) -> list[tuple[str, Held]]:
    by_class = [(review.data.class_title(held.title), held) for held in reached.by_class]
    others = (*reached.by_prediction, *reached.by_segment)
    return [*by_class, *((held.title, held) for held in others)]


def _highest(held: Held) -> float:
    return held.covered.interval[1] if held.covered.interval else 1.0


def _plot(review: Review, level: float, reached: Reached) -> Plot:
    """Of many parts, those that are most surely short."""
    parts = _parts(review, reached)
    shortest = sorted(parts, key=lambda part: _highest(part[1]))[:_MOST_PLOTTED]
    shown = [(reached.overall.title, reached.overall), *(p for p in parts if p in shortest)]
    color = review.data.names.index(review.model)
    marks: list[Mark] = [Rule(level, vertical=True, label="Promised")]
    ends = [level]
    for place, (_, held) in enumerate(shown):
        marks += whisker(held.covered, place, color)
        ends += held.covered.interval or [held.covered.value or 0.0]
    names = Axis.of_names([shorten(title, _LONGEST_TITLE) for title, _ in shown])
    return Plot(Axis.around("Share of truths held", ends), names, tuple(marks))


def _grid(review: Review, reached: Reached) -> Grid:
    parts = [(reached.overall.title, reached.overall), *_parts(review, reached)]
    rows = [
        [Cell(title), figure_cell(held.covered), number_cell(held.size), amount_cell(held.rows)]
        for title, held in parts
    ]
    size = "Mean size" if review.data.traits.has_classes else "Mean width"
    actions = [
        restricting(review, (held.condition,)) if held.condition else Change() for _, held in parts
    ]
    return Grid(("Among", "Held", size, "Rows"), rows, actions=actions, essential=3)


def _shortfall(level: float, overall: Held, parts: Sequence[tuple[str, Held]]) -> str:
    if _highest(overall) < level - _SHORT:
        return "That falls short of the level."
    title, worst = min(parts, key=lambda part: _highest(part[1]), default=("", overall))
    if _highest(worst) < level - _SHORT:
        return f"For {title} it is only {percent(worst.covered.value or 0.0)}."
    return ""


def _answer(review: Review, promise: Promise, overall: Held, cutoff: float) -> str:
    subject = f"{100 * promise.level:g}%"
    covered = percent(overall.covered.value or 0.0)
    if review.data.traits.has_classes:
        return (
            f"The {subject} sets of '{review.model}' hold the true class in {covered} of rows, "
            f"with {number(overall.size)} classes on average."
        )
    return (
        f"The {subject} intervals of '{review.model}', ±{number(cutoff)}, hold the truth in "
        f"{covered} of rows."
    )


def _offer(review: Review) -> Panel:
    if review.data.traits.has_classes:
        return Panel(
            detail="Give each row a set of classes that holds the true one as often as you choose."
        )
    return Panel(
        answer=f"'{review.model}' has no conformal intervals yet.",
        detail="They put a range around each prediction, just wide enough to hold the truth as "
        "often as you choose.",
    )


def _show(ask: Asker, review: Review) -> Panel:
    if review.settings.repairs.level is None:
        return _offer(review)
    promise = promise_of(review, review.model)
    if promise is None:
        raise Unavailable(f"'{review.model}' does not give a probability for every class.")
    whole = whole_cutoff(ask, promise)
    reached = reached_by(ask, review, promise)
    rule = f"The cutoff on the absolute error is {number(whole.cutoff)}."
    if review.data.traits.has_classes:
        rule = f"A set holds each class whose probability is at least {number(1 - whole.cutoff)}."
    detail = [
        _shortfall(promise.level, reached.overall, _parts(review, reached)),
        rule,
        fitted_on(review, whole.rows, promise.kept is not None, reached.is_cross_fitted),
        ASSUMPTION,
        time_warning(ask, review),
    ]
    return Panel(
        answer=_answer(review, promise, reached.overall, whole.cutoff),
        detail=" ".join(filter(None, detail)),
        plots=(_plot(review, promise.level, reached),),
        grids=(_grid(review, reached),),
    )


def _controls(ask: Asker, review: Review) -> list[Control]:
    level = review.settings.repairs.level
    if level is None:
        what = "Sets" if review.data.traits.has_classes else "Intervals"
        return [button(f"Make {USUAL_LEVEL:.0%} {what}", RepairSettings.level.to(USUAL_LEVEL))]
    controls: list[Control] = [Number("Level", RepairSettings.level, level, blank="none")]
    if columns := segment_columns(ask, review.data):
        options = ((None, "nothing"), *as_options(columns))
        controls.append(Choice("By", SegmentSettings.by, review.settings.segments.by, options))
    promise = promise_of(review, review.model)
    if promise is not None and promise.kept is not None:
        controls.append(button(FIT_AGAIN, fitting_again(review, "conformal")))
    return [*controls, button("Remove", RepairSettings.level.to(None))]


CONFORMAL = Analysis(
    "conformal",
    "Conformal prediction",
    _show,
    _controls,
    "The conformal cutoff is the ⌈(n + 1) level⌉-th smallest, on the tuning rows, of one minus the "
    "true class's probability, or of the absolute error.",
)
