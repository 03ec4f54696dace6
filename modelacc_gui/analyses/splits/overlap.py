"""Test rows that the model has already seen in training."""

import math
from collections.abc import Iterator

import numpy as np
import polars as pl
from msgspec import Struct

from modelacc_gui.analyses.splits.checks import training_parts
from modelacc_gui.data.keys import key_text
from modelacc_gui.data.tables.predictions import Predictions
from modelacc_gui.metrics.arrays import Bools, ratio
from modelacc_gui.review.questions.asking import Asker, question
from modelacc_gui.review.questions.column_values import column_days, is_readable
from modelacc_gui.review.questions.filtering import rows_in
from modelacc_gui.review.state.declaration import Change
from modelacc_gui.review.state.review import Review, Scope
from modelacc_gui.review.state.settings import ScopeSettings, TableSettings
from modelacc_gui.views.findings import Check, Finding, Severity, showing
from modelacc_gui.views.formatting import percent

_NOTABLE_OVERLAP = 0.01
_SAME_TRUTHS = 0.8
"""Cohen's kappa. Plain agreement would be high for any rare class."""
_SURE_Z = 3.0
_MOST_COLUMNS = 20
_MOST_ROWS_WITH_FEATURES = 1_000_000


def _truth_keys(data: Predictions) -> pl.Series:
    outcomes = data.values_of(data.names[0]) if data.traits.has_grades else data.actual
    return pl.DataFrame(outcomes).hash_rows()


def _row_keys(data: Predictions) -> pl.Series:
    """Equal for rows that agree in all but their part. A copy may have been given a new id."""
    names = [data.roles.group, data.roles.time]
    if len(data) <= _MOST_ROWS_WITH_FEATURES:
        names += data.features[:_MOST_COLUMNS]
    if data.roles.id and data.column(data.roles.id).n_unique() < len(data):
        names.append(data.roles.id)
    columns = [
        data.column(name) for name in dict.fromkeys(names) if name not in ("", data.roles.split)
    ]
    columns += [pl.DataFrame(each).hash_rows() for each in data.models[0].arrays[:_MOST_COLUMNS]]
    columns.append(_truth_keys(data))
    return pl.DataFrame({str(n): column for n, column in enumerate(columns)}).hash_rows()


def _masks(ask: Asker, scope: Scope, training: tuple[str, ...]) -> tuple[Bools, Bools]:
    """All the training rows, whatever the filter, and the rows in view."""
    assert scope.data.split is not None
    return scope.data.split.rows_of(training), ask(rows_in(scope))


def most_by_chance(chance: float, tested: int, trained: int) -> float:
    """The largest share of copies that is no news. Rows agree in pairs, which doubles the noise."""
    noise = math.sqrt(2 * chance * (1 - chance) * (1 / tested + 1 / trained))
    return chance + max(_NOTABLE_OVERLAP, _SURE_Z * noise)


@question("Looking for copies across the split")
def _copied_share(ask: Asker, scope: Scope, training: tuple[str, ...]) -> float:
    """The share of judged rows that equal a training row, or 0 if chance explains it.

    In a plain table rows agree by chance, as often as training rows do with each other.
    """
    keys = _row_keys(scope.data)
    is_trained, is_tested = _masks(ask, scope, training)
    trained = keys.filter(is_trained)
    tested = keys.filter(is_tested)
    share = float(tested.is_in(trained.implode()).to_numpy().mean())
    chance = float(trained.is_duplicated().to_numpy().mean())
    return share if share > most_by_chance(chance, len(tested), len(trained)) else 0.0


class _SharedIds(Struct, frozen=True):
    share: float
    """Of the judged rows, those whose id is also a training row's."""
    has_same_truths: bool


def are_same_truths(agreement: float, chance: float, pairs: int) -> bool:
    """Whether truths agree surely more than by chance, and nearly as often as they could."""
    kappa = ratio(agreement - chance, 1 - chance)
    is_sure = agreement - chance > _SURE_Z * math.sqrt(abs(chance * (1 - chance)) / pairs)
    return bool(kappa > _SAME_TRUTHS and is_sure)


@question("Matching ids across the split")
def _shared_ids(ask: Asker, scope: Scope, training: tuple[str, ...], column: str) -> _SharedIds:
    data = scope.data
    frame = pl.DataFrame({"key": key_text(data.column(column)), "truth": _truth_keys(data)})
    is_trained, is_tested = _masks(ask, scope, training)
    trained = frame.filter(is_trained).unique("key", keep="last")
    tested = frame.filter(is_tested)
    both = tested.join(trained, on="key")
    if not len(both):
        return _SharedIds(share=0.0, has_same_truths=False)
    agreement = (both["truth"] == both["truth_right"]).to_numpy().mean()
    counts = both["truth"].value_counts().join(trained["truth"].value_counts(), on="truth")
    chance = np.dot(counts["count"] / len(both), counts["count_right"] / len(trained))
    return _SharedIds(len(both) / len(tested), are_same_truths(agreement, chance, len(both)))


def _is_split_by_time(ask: Asker, review: Review, training: tuple[str, ...]) -> bool:
    data = review.data
    if not data.roles.time or not is_readable(ask, data, data.roles.time):
        return False
    days = column_days(ask, data, data.roles.time)
    is_trained, is_tested = _masks(ask, review.scope, training)
    return not (days[is_tested] < np.fmax.reduce(days[is_trained])).any()


def _sorted_by(review: Review, training: tuple[str, ...], column: str) -> Change:
    both = ScopeSettings.judge_on.to((*training, *review.judged_parts))
    return showing("splits") | both | TableSettings.sort_by.to(column)


def _overlap(ask: Asker, review: Review) -> Iterator[Finding]:
    _, training = training_parts(review)
    roles = review.data.roles
    column = roles.group or roles.id
    advice = "That flatters the figures. Split again so that each case is on one side only."
    if copied := ask(_copied_share(review.scope, training)):
        yield Finding(
            kind="split-overlap",
            severity="problem",
            title="Some test rows are copies of training rows",
            evidence=f"{percent(copied)} of the judged rows equal a training row. {advice}",
            button="Sort the table",
            action=_sorted_by(review, training, column or roles.models[0].columns[0]),
        )
        return
    if not column:
        return
    found = ask(_shared_ids(review.scope, training, column))
    if not found.share or not (found.has_same_truths or roles.group):
        return  # Ids that restart in each part are not the same cases.
    severity: Severity = "caution"
    seen = f"{percent(found.share)} of the judged rows have a '{column}' that is also in training"
    if found.has_same_truths:
        severity = "problem" if found.share > _NOTABLE_OVERLAP else "caution"
        seen += ", with the same truth"
    elif _is_split_by_time(ask, review, training):
        severity = "note"
        advice = "They come later, so the figures are fair for known ones, if not for new ones."
    yield Finding(
        kind="split-overlap",
        severity=severity,
        title="Training and test rows share ids",
        evidence=f"{seen}. {advice}",
        button="Sort by it",
        action=_sorted_by(review, training, column),
    )


OVERLAP = Check("rows shared with training", _overlap, order=38)
