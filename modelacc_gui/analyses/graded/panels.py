"""The grades themselves, and what repeats say of several tries."""

from functools import partial
from itertools import pairwise

import numpy as np

from modelacc_gui.errors import Unavailable
from modelacc_gui.metrics.arrays import Floats, mean, tally
from modelacc_gui.metrics.grades.repeats import pass_all, pass_at
from modelacc_gui.records import replace
from modelacc_gui.review.questions.asking import Asker, question
from modelacc_gui.review.questions.filtering import restricted
from modelacc_gui.review.state.review import ModelOnRows, Review
from modelacc_gui.tasks.graded import (
    book_of,
    deciding_by,
    fewest_tries,
    is_pass_or_fail,
    measures_of,
    with_direction,
)
from modelacc_gui.tasks.scoring import judged_model
from modelacc_gui.views.formatting import (
    amount_cell,
    percent_cell,
    weight_title,
    whole_percent,
)
from modelacc_gui.views.marks import Axis, Bars, Line, Mark, Plot, Points, floats
from modelacc_gui.views.panel import (
    Analysis,
    Cell,
    Choice,
    Control,
    Grid,
    Panel,
    Toggle,
    as_options,
)
from modelacc_gui.wording import digits

_MOST_VALUES = 11
_BINS = 10
_ITEMS_TRIED_FIRST = 5_000


@question("Counting the grades", quick=True)
def spread_of(ask: Asker, judged: ModelOnRows) -> tuple[list[str], Floats]:
    """Each grade, or each tenth of their range, and how many items have it."""
    rows = restricted(ask, judged.scope)
    grades = rows.values_of(judged.name)
    if len(np.unique(grades[:_ITEMS_TRIED_FIRST])) <= _MOST_VALUES:
        values = np.unique(grades)
        if len(values) <= _MOST_VALUES:
            totals = tally(values.searchsorted(grades), len(values), rows.sample.weights)
            return [digits(value, 3) for value in values], totals
    is_share = grades.min() >= 0 and grades.max() <= 1
    totals, edges = np.histogram(
        grades, _BINS, (0, 1) if is_share else None, weights=rows.sample.weights
    )
    names = [f"{digits(low, 3)} to {digits(high, 3)}" for low, high in pairwise(edges)]
    return names, totals.astype(np.float64)


def _grades(ask: Asker, review: Review) -> Panel:
    data = review.data
    names, totals = ask(spread_of(judged_model(review, review.model)))
    measure = measures_of(data)[0]
    if is_pass_or_fail(data):
        has_repeats = book_of(data, review.model).tries is not None
        if has_repeats:
            measure = "Share of the tries that pass"
        words = {"0": "never", "1": "always"} if has_repeats else {"0": "fail", "1": "pass"}
        names = [words.get(name, name) for name in names]
    places = np.arange(len(names), dtype=np.float64)
    bars = Bars(
        left=np.zeros(len(names)),
        right=totals,
        bottom=places - 0.38,
        top=places + 0.38,
        color=data.names.index(review.model),
    )
    unit = weight_title(data)
    rows = [
        [Cell(name), amount_cell(total), percent_cell(total / totals.sum())]
        for name, total in zip(names, totals.tolist(), strict=True)
    ]
    plot = Plot(
        Axis(unit, 0, 1.05 * totals.max()), Axis.of_names(names, measure, flipped=False), (bars,)
    )
    return Panel(plots=(plot,), behind=Grid((measure, unit, "Share"), rows[::-1], essential=3))


def _controls(ask: Asker, review: Review) -> list[Control]:
    data = review.data
    measures = measures_of(data)
    is_reversed = measures[0] in data.roles.lower_is_better
    direction = Toggle(
        "Lower is better", partial(with_direction, data, measures[0]), is_reversed, is_rare=True
    )
    if len(measures) == 1:
        return [direction]
    options = as_options(sorted(measures))
    return [Choice("Measure", partial(deciding_by, data), measures[0], options), direction]


@question("Counting the passes in several tries")
def chances_by_tries(ask: Asker, judged: ModelOnRows) -> tuple[list[float], list[float]]:
    """For k from 1 to the fewest tries: the chance that one of k passes, and that all do."""
    rows = restricted(ask, judged.scope)
    tries = book_of(rows, judged.name).tries
    if tries is None:
        return [], []
    tries = tries[rows.table_rows]
    pairs = np.column_stack([np.round(rows.values_of(judged.name) * tries), tries])
    kinds, codes = np.unique(pairs, axis=0, return_inverse=True)
    weights = tally(codes.ravel(), len(kinds), rows.sample.weights)
    ks = range(1, fewest_tries(rows, judged.name) + 1)
    return (
        [mean(pass_at(kinds[:, 0], kinds[:, 1], k), weights) for k in ks],
        [mean(pass_all(kinds[:, 0], kinds[:, 1], k), weights) for k in ks],
    )


def _tries(ask: Asker, review: Review) -> Panel:
    any_passes, all_pass = ask(chances_by_tries(judged_model(review, review.model)))
    if len(any_passes) < 2:
        raise Unavailable(f"Some items have only one graded try by '{review.model}'.")
    ks = np.arange(1.0, len(any_passes) + 1)
    color = review.data.names.index(review.model)
    marks: list[Mark] = [
        Line(ks, floats(any_passes), color, "at least one passes", dash=0),
        Line(ks, floats(all_pass), color, "all pass", dash=1),
    ]
    x = Axis.around("Tries", ks)
    if len(ks) <= _MOST_VALUES:
        marks += [Points(ks, floats(each), color, size=6) for each in (any_passes, all_pass)]
        x = replace(x, ticks=tuple((k, digits(k)) for k in ks.tolist()))
    rows = [
        [Cell(str(k), k), percent_cell(one), percent_cell(every)]
        for k, (one, every) in enumerate(zip(any_passes, all_pass, strict=True), 1)
    ]
    return Panel(
        answer=f"In {len(ks)} tries, it passes {whole_percent(any_passes[-1])} of the items at "
        f"least once, and {whole_percent(all_pass[-1])} every time.",
        plots=(Plot(x, Axis.share("Share of items"), tuple(marks)),),
        behind=Grid(("Tries", "At least one passes", "All pass"), rows, essential=3),
    )


GRADES = Analysis(
    "grades",
    "Grades",
    _grades,
    _controls,
    method="An item's repeats are averaged first, and intervals count items, or groups of them. "
    "For grades within 0 to 1 they are Wilson's, on as many trials as give the same standard "
    "error; otherwise they are t intervals.",
)
TRIES = Analysis(
    "tries",
    "Several tries",
    _tries,
    method="With c passes in n tries of an item, k tries all fail with chance C(n − c, k) / "
    "C(n, k), and all pass with chance C(c, k) / C(n, k).",
)
