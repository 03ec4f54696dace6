"""Occam's razor on the candidates of a search."""

import math
from typing import Literal

import numpy as np
from msgspec import Struct

from modelacc_gui.analyses.choose.rule import folds_lost, pairing_sentence, rule_in_force
from modelacc_gui.data.tables.folds import FoldScores
from modelacc_gui.data.tables.parameters import Parameter
from modelacc_gui.errors import Caution, Remedy, Unavailable
from modelacc_gui.metrics.arrays import Bools, Floats
from modelacc_gui.metrics.compare.occam import (
    Candidate,
    Razor,
    are_worse,
    joint_complexity,
    one_standard_error,
    without_the_worse,
)
from modelacc_gui.review.questions.asking import Asker, question
from modelacc_gui.review.state.review import Review
from modelacc_gui.review.state.settings import RazorRule
from modelacc_gui.views.formatting import number
from modelacc_gui.wording import and_list, counted, digits

USUAL_RESAMPLES = 10
_FLOAT_NOISE = 1e-13
_MANY_CANDIDATES = 10
_MOST_NAMED = 3
_SMALLEST_SAVING = 0.1
"""Of the fit time."""
Simpler = Literal["smaller", "larger", "neither"]


class Search(Struct, frozen=True, eq=False):
    folds: FoldScores
    razor: Razor
    se: Floats
    simpler: dict[str, Simpler]
    """By column."""
    rule: RazorRule
    textbook: Candidate
    """What the one-standard-error rule takes."""
    is_worse: Bools | None
    """Than the best, fold by fold. None without folds."""

    @property
    def is_good(self) -> Bools:
        lead = self.folds.sign * (self.folds.mean - self.razor.limit)
        is_within = np.asarray(lead >= -_FLOAT_NOISE * abs(self.razor.limit))
        if self.rule == "paired" and self.is_worse is not None:
            return is_within & ~self.is_worse
        return is_within

    @property
    def chosen_is_worse(self) -> bool | None:
        return None if self.is_worse is None else bool(self.is_worse[self.razor.chosen.place])

    @property
    def standard(self) -> str:
        """What the good ones are, before "the best"."""
        return "as good as" if self.rule == "paired" else f"within {self.band} of"

    @property
    def has_errors(self) -> bool:
        return not math.isnan(self.razor.best.se)

    @property
    def band(self) -> str:
        return "one standard error" if self.has_errors else "the margin"

    def title(self, place: int) -> str:
        lone = self.folds.tuned[0]
        if len(self.folds.tuned) == 1 and self.folds.names[place] in ("", lone.text(place)):
            return f"{lone.name} {lone.text(place)}"
        return self.folds.names[place]


def simpler_way(parameter: Parameter, review: Review) -> Simpler:
    usual: dict[bool | None, Simpler] = {True: "larger", False: "smaller", None: "neither"}
    if parameter.numbers is None:
        return "neither"
    return review.settings.choose.simpler.get(parameter.column, usual[parameter.larger_is_simpler])


@question("Applying the razor", quick=True)
def _search(
    _: Asker,
    folds: FoldScores,
    ways: tuple[Simpler, ...],
    resamples: int,
    margin: float,
    rule: RazorRule,
) -> Search:
    ordered = [
        -each.numbers if way == "larger" else each.numbers
        for each, way in zip(folds.tuned, ways, strict=True)
        if each.numbers is not None and way != "neither"
    ]
    se = folds.se if folds.deviation is None else folds.deviation / math.sqrt(resamples)
    rows = zip(
        joint_complexity(ordered, len(se)).tolist(),
        folds.mean.tolist(),
        se.tolist(),
        folds.names,
        strict=True,
    )
    candidates = [Candidate(*row, place=place) for place, row in enumerate(rows)]
    razor = one_standard_error(candidates, folds.sign > 0, margin=margin)
    simpler = {each.column: way for each, way in zip(folds.tuned, ways, strict=True)}
    textbook = razor.chosen
    is_worse = None
    if folds.by_fold is not None:
        is_worse = are_worse(folds.by_fold, razor.best.place, folds.sign > 0)
        if rule == "paired":
            razor = without_the_worse(razor, is_worse, folds.sign > 0)
    return Search(
        folds=folds,
        razor=razor,
        se=se,
        simpler=simpler,
        rule=rule,
        textbook=textbook,
        is_worse=is_worse,
    )


def search_of(ask: Asker, review: Review) -> Search:
    if review.folds is None:
        raise Unavailable(
            "Open the results of a search: cv_results_, Optuna's trials, caret's results, or "
            "fold scores by complexity."
        )
    chosen = review.settings.choose
    ways = tuple(simpler_way(each, review) for each in review.folds.tuned)
    rule = rule_in_force(review, has_folds=review.folds.by_fold is not None)
    resamples = chosen.resamples or USUAL_RESAMPLES
    return ask(_search(review.folds, ways, resamples, chosen.margin or 0.0, rule))


def search_cautions(search: Search, review: Review) -> list[str | Caution]:
    found: list[str | Caution] = []
    if len(search.se) >= _MANY_CANDIDATES:
        found.append(
            f"The best of {len(search.se):,} scores is optimistic: judge the choice on rows that "
            "the search never saw."
        )
    if search.folds.deviation is not None and review.settings.choose.resamples is None:
        cause = f"The table does not say how many resamples it had. {USUAL_RESAMPLES} were assumed."
        found.append(Caution(cause, Remedy("State it with {resamples}.", "")))
    if not search.has_errors and review.settings.choose.margin is None:
        cause = (
            "The table has one score for each candidate, and so no standard error. Only exact "
            "ties count as equal."
        )
        found.append(Caution(cause, Remedy("Allow more with {margin}.", "")))
    return found


def _rivals(search: Search) -> str:
    """Where none counts as simpler, the best is chosen however close the others come."""
    is_close = search.is_good if search.is_worse is None else ~search.is_worse
    others = [each for each in search.razor.candidates if each is not search.razor.best]
    close = [search.title(each.place) for each in others if is_close[each.place]]
    if not close:
        return ""
    if len(search.folds.tuned) > 1:
        close = [counted(len(close), "other")]
    return f"Any lead over {and_list(close, _MOST_NAMED)} is slight, or could be chance."


def trade_off(search: Search) -> str:
    """What the choice gives up and saves."""
    folds = search.folds
    best = search.razor.best
    chosen = search.razor.chosen
    if all(way == "neither" for way in search.simpler.values()):
        return f"It has the best {folds.metric}, {number(best.mean)}. {_rivals(search)}".strip()
    if chosen is best:
        return (
            f"It has the best {folds.metric}, {number(best.mean)}, and nothing simpler is "
            f"{search.standard} it."
        )
    error = f" ± {number(best.se)}" if search.has_errors else ""
    excuse = "which could be chance" if search.has_errors else "which is within the margin"
    sentence = (
        f"It gives up {number(abs(best.mean - chosen.mean))} of {folds.metric} against the best "
        f"({search.title(best.place)}: {number(best.mean)}{error}), {excuse}"
    )
    own, theirs = folds.fit_seconds[[chosen.place, best.place]]
    if own < (1 - _SMALLEST_SAVING) * theirs:
        sentence += f", and fits in {digits(own, 2)} s instead of {digits(theirs, 2)} s"
    return f"{sentence}."


def pairing(search: Search) -> str:
    """Where the two rules part, why."""
    by_fold = search.folds.by_fold
    place = search.textbook.place
    if by_fold is None or search.is_worse is None or not search.is_worse[place]:
        return ""
    lost = folds_lost(by_fold, place, search.razor.best.place, search.folds.sign)
    return pairing_sentence(search.rule, search.title(place), lost)
