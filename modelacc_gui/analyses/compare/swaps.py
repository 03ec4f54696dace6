"""Champion against challenger: the rows that only one of them flags, and how those turned out."""

import numpy as np
from msgspec import Struct

from modelacc_gui.analyses.compare.panels import pair_choices
from modelacc_gui.analyses.merit import pair_of
from modelacc_gui.analyses.rows.selections import select
from modelacc_gui.metrics.binary.goals import Goal
from modelacc_gui.metrics.uncertainty.proportion import Proportion, shares_by
from modelacc_gui.review.questions.asking import Asker, question
from modelacc_gui.review.questions.filtering import restricted
from modelacc_gui.review.scores.one_class import binary_columns, ranked_scores
from modelacc_gui.review.state.declaration import Change
from modelacc_gui.review.state.records import Selection, ThresholdChoice
from modelacc_gui.review.state.review import Review
from modelacc_gui.tasks.scoring import rule_of
from modelacc_gui.tasks.task import DecisionRule
from modelacc_gui.views.formatting import (
    amount,
    amount_cell,
    figure_cell,
    weight_title,
    weight_unit,
    whole_percent,
)
from modelacc_gui.views.marks import Axis, Color, Mark, Plot, nearest_place, whisker
from modelacc_gui.views.panel import Analysis, Cell, Control, Grid, Panel, button
from modelacc_gui.views.plain_data import Json, plain_count, plain_figures

_ALIKE = 0.1
"""Two models flag about as many rows if they differ by less than this share of the more."""


class Swaps(Struct, frozen=True, kw_only=True):
    """The share of positives among the rows, by which of two models flags them."""

    neither: Proportion
    only_a: Proportion
    only_b: Proportion
    both: Proportion

    @property
    def flagged(self) -> tuple[float, float]:
        return self.only_a.trials + self.both.trials, self.only_b.trials + self.both.trials

    @property
    def are_uneven(self) -> bool:
        return min(self.flagged) < (1 - _ALIKE) * max(self.flagged)


@question("Counting the swapped rows", quick=True)
def _swaps(ask: Asker, a: DecisionRule, b: DecisionRule) -> Swaps:
    is_positive, scores_a = ask(binary_columns(a.judged))
    _, scores_b = ask(binary_columns(b.judged))
    codes = (scores_a >= a.threshold) + np.int8(2) * (scores_b >= b.threshold)
    sample = restricted(ask, a.judged.scope).sample
    neither, only_a, only_b, both = shares_by(codes, 4, is_positive, sample)
    return Swaps(neither=neither, only_a=only_a, only_b=only_b, both=both)


def swaps_of(ask: Asker, review: Review, a: str, b: str) -> Swaps:
    return ask(_swaps(rule_of(ask, review, a), rule_of(ask, review, b)))


def _set_json(share: Proportion) -> Json:
    counts = {"rows": plain_count(share.trials), "positives": plain_count(share.hits)}
    return counts | plain_figures({"rate": share.estimate()})


def swaps_json(ask: Asker, review: Review, a: str, b: str) -> Json:
    keys = ("only_a", "only_b", "both", "neither")
    if not review.data.traits.has_threshold:
        return dict.fromkeys(keys)
    swaps = swaps_of(ask, review, a, b)
    return {key: _set_json(getattr(swaps, key)) for key in keys}


def _account(review: Review, model: str, share: Proportion) -> str:
    if not share.trials:
        return f"No row is flagged by '{model}' alone."
    rows = "1 row" if share.trials == 1 else f"{amount(share.trials)} {weight_unit(review.data)}"
    outcome = f"{whole_percent(share.value)} turned out '{review.positive}'"
    return f"'{model}' alone flags {rows}, of which {outcome}."


def _show(ask: Asker, review: Review) -> Panel:
    a, b = pair_of(ask, review)
    swaps = swaps_of(ask, review, a, b)
    names = review.data.names
    sets: list[tuple[str, Proportion, Color, Change]] = [
        (f"Only {a}", swaps.only_a, names.index(a), select(review, Selection("only-a"))),
        (f"Only {b}", swaps.only_b, names.index(b), select(review, Selection("only-b"))),
        ("Both", swaps.both, "muted", Change()),
        ("Neither", swaps.neither, "muted", Change()),
    ]
    marks: list[Mark] = []
    extents = [0.0]
    rows = []
    for place, (name, share, color, _) in enumerate(sets):
        rate = share.estimate()
        marks += whisker(rate, place, color)
        extents += [rate.value or 0.0, *(rate.interval or ())]
        rows.append(
            [Cell(name), amount_cell(share.trials), amount_cell(share.hits), figure_cell(rate)]
        )
    actions = [action for *_, action in sets]
    plot = Plot(
        Axis.around("Share positive", extents),
        Axis.of_names([name for name, *_ in sets], "Flagged by"),
        tuple(marks),
        on_click=lambda _, y: actions[nearest_place(y, len(actions))],
    )
    columns = ("Flagged by", weight_title(review.data), "Positives", "Share positive")
    footnote = ""
    if swaps.are_uneven:
        footnote = (
            f"They flag unlike numbers ({amount(swaps.flagged[0])} and "
            f"{amount(swaps.flagged[1])}), so this compares their thresholds too."
        )
    return Panel(
        answer=f"{_account(review, a, swaps.only_a)} {_account(review, b, swaps.only_b)}",
        plots=(plot,),
        grids=(Grid(columns, rows, actions=actions, essential=len(columns)),),
        footnote=footnote,
    )


def _flagging_as_many(ask: Asker, review: Review, a: str, b: str) -> Change:
    """As a goal, which is solved on the tuning rows like any other."""
    rule = rule_of(ask, review, a)
    ranked = ask(ranked_scores(rule.judged.within(review.tuning_scope)))
    confusion = ranked.confusion_at(rule.threshold)
    goal = Goal("flag_rate", confusion.flagged / confusion.total)
    return review.with_choices(ThresholdChoice(b, review.positive, goal=str(goal)))


def _controls(ask: Asker, review: Review) -> list[Control]:
    a, b = pair_of(ask, review)
    controls: list[Control] = [
        *pair_choices(review, a, b),
        button("Rows only A flags", select(review, Selection("only-a"))),
        button("Rows only B flags", select(review, Selection("only-b"))),
    ]
    if review.one_class(b).has_scores and swaps_of(ask, review, a, b).are_uneven:
        controls.append(button("Let B flag as many as A", _flagging_as_many(ask, review, a, b)))
    return controls


SWAPS = Analysis("swaps", "Rows that only one model flags", _show, _controls)
