"""What a miss and a false alarm cost, where a column may say so for each row."""

import math

import numpy as np

from modelacc_gui.data.numbers import to_numbers
from modelacc_gui.data.table import Table
from modelacc_gui.errors import Unavailable
from modelacc_gui.metrics.arrays import Floats, dot, mean
from modelacc_gui.metrics.binary import money
from modelacc_gui.metrics.binary.goals import Goal, Solution, Stakes
from modelacc_gui.metrics.binary.ranked_scores import RankedScores, rank_scores
from modelacc_gui.metrics.uncertainty.estimate import Estimate
from modelacc_gui.metrics.uncertainty.influence import StandardError, standard_error_of
from modelacc_gui.records import replace
from modelacc_gui.review.questions.asking import Asker, question
from modelacc_gui.review.questions.filtering import restricted
from modelacc_gui.review.scores.one_class import binary_columns, outcomes, ranked_scores
from modelacc_gui.review.state.review import ModelOnRows


@question("Reading the amounts")
def _amounts(_: Asker, table: Table, name: str) -> Floats:
    """A column's amount for every row of the table, with NaN where a cell is empty."""
    values = to_numbers(table, name)
    is_impossible = (values < 0) | np.isinf(values)
    if is_impossible.any():
        raise table.fault(
            int(is_impossible.argmax()), name, "cannot be a cost: it is negative or infinite."
        )
    return values


@question("Reading the amounts", quick=True)
def row_amounts(
    ask: Asker, judged: ModelOnRows, fp_column: str | None, fn_column: str | None
) -> Floats:
    """A positive row has the amount of its miss, and a negative one that of its false alarm."""
    rows = restricted(ask, judged.scope)
    is_positive, _ = ask(binary_columns(judged))
    amounts = np.ones(len(rows))
    for name, applies in ((fn_column, is_positive), (fp_column, ~is_positive)):
        if name is None:
            continue
        whole = ask(_amounts(rows.table, rows.table.find(name)))
        np.copyto(amounts, whole if rows.rows is None else whole[rows.rows], where=applies)
        if np.isnan(amounts).any():
            raise rows.table.fault(
                rows.table_row(int(np.isnan(amounts).argmax())),
                name,
                "is missing, and this row needs its cost.",
            )
    return amounts


@question("Sorting the amounts")
def _by_amount(
    ask: Asker, judged: ModelOnRows, fp_column: str | None, fn_column: str | None
) -> RankedScores:
    amounts = ask(row_amounts(judged, fp_column, fn_column))
    weights = restricted(ask, judged.scope).sample.weights
    if not amounts.any():
        raise Unavailable("Every amount is 0.")
    return rank_scores(
        *ask(binary_columns(judged)), amounts if weights is None else amounts * weights
    )


def money_ranking(ask: Asker, judged: ModelOnRows, stakes: Stakes) -> RankedScores:
    """Each row weighs its amount. The two plain costs are not yet in it."""
    if not stakes.has_columns:
        return ask(ranked_scores(judged))
    return ask(_by_amount(judged, stakes.fp_column, stakes.fn_column))


@question("Summing the amounts", quick=True)
def _squared(
    ask: Asker, judged: ModelOnRows, fp_column: str | None, fn_column: str | None
) -> RankedScores:
    return money.squared(ask(_by_amount(judged, fp_column, fn_column)))


def stakes_by_outcome(ask: Asker, judged: ModelOnRows, stakes: Stakes, threshold: float) -> Floats:
    return money_ranking(ask, judged, stakes).confusion_at(threshold).cells * stakes.by_outcome


def money_influence(
    ask: Asker, judged: ModelOnRows, stakes: Stakes, threshold: float, factors: Floats
) -> Floats:
    values = (factors * stakes.by_outcome)[outcomes(ask, judged, threshold)]
    if stakes.has_columns:
        values *= ask(row_amounts(judged, stakes.fp_column, stakes.fn_column))
    return np.asarray(values - mean(values, restricted(ask, judged.scope).sample.weights))


@question("Measuring the uncertainty of money", quick=True)
def _spread(
    ask: Asker, judged: ModelOnRows, stakes: Stakes, threshold: float, factors: tuple[float, ...]
) -> StandardError:
    influence = money_influence(ask, judged, stakes, threshold, np.array(factors))
    return standard_error_of(influence, restricted(ask, judged.scope).sample)


def money_total(
    ask: Asker, judged: ModelOnRows, stakes: Stakes, threshold: float, factors: Floats
) -> Estimate:
    """The value comes at once. With groups or weights, the interval may follow."""
    sample = restricted(ask, judged.scope).sample
    sums = stakes_by_outcome(ask, judged, stakes, threshold)
    if sample.is_independent and not stakes.has_columns:
        return money.total_of(factors, sums, sums * stakes.by_outcome, sample.cases)
    if sample.is_independent and sample.counts is None:
        squares = (
            ask(_squared(judged, stakes.fp_column, stakes.fn_column)).confusion_at(threshold).cells
        )
        return money.total_of(factors, sums, squares * stakes.by_outcome**2, sample.cases)
    spread = ask.if_ready(_spread(judged, stakes, threshold, tuple(factors)))
    return Estimate(dot(factors, sums)) if spread is None else spread.around(dot(factors, sums))


def cheapest(ask: Asker, judged: ModelOnRows, stakes: Stakes) -> Solution:
    by_amount = money_ranking(ask, judged, stakes)
    found = Goal("min-cost").solve(by_amount, stakes)
    if found.threshold > by_amount.highest:  # Rows that have no amount may lie higher still.
        return Solution(math.nextafter(ask(ranked_scores(judged)).highest, math.inf))
    return found


@question("Allowing for the choice of the cheapest", quick=True)
def _optimism(ask: Asker, judged: ModelOnRows, stakes: Stakes) -> float:
    sample = restricted(ask, judged.scope).sample
    is_positive, scores = ask(binary_columns(judged))
    changes = np.where(is_positive, -float(stakes.cost_fn), float(stakes.cost_fp))
    if stakes.has_columns:
        changes *= ask(row_amounts(judged, stakes.fp_column, stakes.fn_column))
    if sample.importance is not None:
        changes *= sample.importance
    counted = changes if sample.counts is None else changes * sample.counts
    return money.optimism_of_cheapest(scores, counted, counted * changes)


def allowing_for_choice(
    ask: Asker, judged: ModelOnRows, stakes: Stakes, total: Estimate, is_saving: bool = False
) -> Estimate:
    """Widen a total's interval, where its threshold was the cheapest on these same rows."""
    if total.interval is None:
        return total
    low, high = total.interval
    optimism = ask(_optimism(judged, stakes))
    return replace(total, interval=(low - optimism, high) if is_saving else (low, high + optimism))
