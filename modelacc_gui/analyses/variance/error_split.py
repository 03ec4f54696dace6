"""Bias and variance, measured on a file of repeated predictions."""

import numpy as np
import polars as pl
from msgspec import Struct

from modelacc_gui.data.roles import WHAT_IS_NEEDED
from modelacc_gui.data.table import Table
from modelacc_gui.data.tables.rounds import RoundGroup, Rounds
from modelacc_gui.errors import Caution, Unavailable, as_cautions
from modelacc_gui.metrics.teaching import bias_variance
from modelacc_gui.metrics.teaching.bias_variance import Decomposition
from modelacc_gui.review.questions.asking import Asker, question
from modelacc_gui.review.state.review import Review
from modelacc_gui.wording import counted

TERMS = {
    "loss": "Loss",
    "variance": "Variance",
    "bias2_plus_noise": "Bias² + noise",
    "bias2": "Bias²",
    "noise": "Noise",
    "cross": "Cross term",
    "bias": "Bias",
    "net_variance": "Net variance",
}


@question("Splitting the error")
def _decomposition(ask: Asker, group: RoundGroup, loss: str) -> Decomposition:
    if loss == "zero-one":
        return bias_variance.decompose_zero_one(group.predicted, group.truth, progress=ask.progress)
    return bias_variance.decompose_squared(
        group.predicted, group.truth, group.true_value, progress=ask.progress
    )


class ErrorSplit(Struct, frozen=True, eq=False):
    rounds: Rounds
    results: dict[RoundGroup, Decomposition]
    best: RoundGroup
    shown: RoundGroup
    warnings: tuple[Caution, ...]


def error_split(ask: Asker, review: Review) -> ErrorSplit:
    if (rounds := review.rounds) is None:
        raise Unavailable(WHAT_IS_NEEDED)
    found = ask.each(_decomposition(group, rounds.roles.loss or "") for group in rounds.groups)
    warnings: list[str | Caution] = [*rounds.warnings]
    noise = review.settings.variance.known_noise
    if noise is not None and rounds.roles.loss == "squared":
        found = [bias_variance.with_known_noise(result, noise) for result in found]
        if any((result.terms["bias2"].value or 0) < 0 for result in found):
            warnings.append(
                "The stated noise exceeds bias² plus noise, so bias² comes out negative."
            )
    if ties := sum(result.tied_votes for result in found):
        warnings.append(
            f"The vote was tied at {counted(ties, 'point')}; it went to the first class."
        )
    results = dict(zip(rounds.groups, found, strict=True))
    best = min(results, key=lambda group: results[group].terms["loss"].value or 0.0)
    shown = next((g for g in rounds.groups if g.name == review.settings.variance.shown), best)
    return ErrorSplit(rounds, results, best, shown, as_cautions(warnings))


@question("Listing the points", quick=True)
def _point_table(ask: Asker, group: RoundGroup, loss: str) -> Table:
    terms = ask(_decomposition(group, loss)).per_point
    columns = {"id": group.points, "rounds": (~np.isnan(group.predicted)).sum(axis=0)}
    if loss == "squared":
        columns["mean prediction"] = np.nanmean(group.predicted, axis=0)
    return Table(pl.DataFrame(columns | {TERMS[key]: values for key, values in terms.items()}))


def point_table(ask: Asker, review: Review) -> Table:
    """Each point's own terms, for the model on show."""
    split = error_split(ask, review)
    return ask(_point_table(split.shown, split.rounds.roles.loss or ""))
