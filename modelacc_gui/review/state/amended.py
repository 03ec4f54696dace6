"""The predictions as a review shows them: with its corrected labels and its further models."""

from collections.abc import Iterable
from weakref import WeakKeyDictionary

from modelacc_gui.data.table import names_beside
from modelacc_gui.data.tables.predictions import Outputs, Predictions
from modelacc_gui.metrics.repairs.fits import Method
from modelacc_gui.records import replace
from modelacc_gui.review.state.records import RowNote

RECALIBRATED = " (recalibrated)"
Pairs = tuple[tuple[str, str], ...]
Labels = tuple[tuple[int, str], ...]
_MOST_REMEMBERED = 4
_AMENDED: WeakKeyDictionary[Predictions, dict[tuple[Pairs, Labels], Predictions]] = (
    WeakKeyDictionary()
)
"""Questions know data by its identity, so one amendment must always give the same object."""


def _has_every_score(outputs: Outputs, data: Predictions) -> bool:
    if data.traits.has_threshold:
        return outputs.has_scores
    return len(outputs.score_columns) == len(data.classes)


def scored_in_full(data: Predictions) -> list[str]:
    """The models that give each row's one class a score, whichever that is."""
    if not data.traits.has_one_label or data.traits.has_follow_up:
        return []
    return [outputs.name for outputs in data.models if _has_every_score(outputs, data)]


def methods_for(data: Predictions) -> tuple[Method, ...]:
    """The ways to recalibrate these models, the usual one first."""
    if not scored_in_full(data):
        return ()
    if data.traits.has_threshold:
        return ("logistic", "isotonic", "temperature")
    return ("temperature",)


def recalibrated_names(data: Predictions, method: Method | None) -> dict[str, str]:
    """Each further model's name, with that of the model that it comes from."""
    if method is None or method not in methods_for(data):
        return {}
    bases = scored_in_full(data)
    names = names_beside(data.names, [base + RECALIBRATED for base in bases])
    return dict(zip(names, bases, strict=True))


def checks_by_row(notes: Iterable[RowNote]) -> dict[int, list[str]]:
    checks: dict[int, list[str]] = {}
    for note in notes:
        if note.row is None or note.label is None or note.is_outdated:
            continue
        labels = checks.setdefault(note.row, [])
        if note.label not in labels:
            labels.append(note.label)
    return checks


def agreed_labels(notes: Iterable[RowNote], data: Predictions) -> dict[int, str]:
    """The checked labels by position in the table. Checks that disagree do not count."""
    return {
        row: labels[0]
        for row, labels in checks_by_row(notes).items()
        if len(labels) == 1 and labels[0] in data.classes
    }


def corrected_labels(notes: Iterable[RowNote], data: Predictions) -> Labels:
    """The checked labels that differ from the file's."""
    if not data.traits.has_one_label or data.traits.has_follow_up or data.truth is None:
        return ()
    return tuple(
        (row, label)
        for row, label in sorted(agreed_labels(notes, data).items())
        if (place := data.place_of(row)) is not None and data.classes[data.actual[place]] != label
    )


def _with_labels(data: Predictions, labels: Labels) -> Predictions:
    if not labels or data.truth is None:
        return data
    truth = data.truth.values.copy()
    for row, label in labels:
        truth[data.place_of(row)] = data.classes.index(label)
    truth.flags.writeable = False
    return replace(data, truth=replace(data.truth, values=truth))


def _with_models(data: Predictions, recalibrated: Pairs) -> Predictions:
    """A further model stands on its base's own arrays. Its steps make the difference."""
    models = list(data.models)
    roles = list(data.roles.models)
    for name, base in recalibrated:
        models.append(replace(data.model(base), name=name, scale=None))
        columns = replace(roles[data.names.index(base)], name=name)
        if data.traits.has_threshold and not columns.score_is_of_prediction:
            columns = replace(columns, prediction=None)  # Those labels came from the old scores.
        roles.append(columns)
    return replace(
        data,
        models=tuple(models),
        roles=replace(data.roles, models=tuple(roles)),
        new_rows=data.new_rows and _with_models(data.new_rows, recalibrated),
    )


def amended(data: Predictions, recalibrated: Pairs, labels: Labels) -> Predictions:
    if not recalibrated and not labels:
        return data
    key = (recalibrated, labels)
    known = _AMENDED.setdefault(data, {})
    if (found := known.get(key)) is not None:
        return found
    for oldest in list(known)[: 1 - _MOST_REMEMBERED]:
        known.pop(oldest, None)
    return known.setdefault(key, _with_models(_with_labels(data, labels), recalibrated))
