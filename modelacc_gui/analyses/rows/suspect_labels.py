"""The rows whose label is probably wrong, and the figures once the reviewer has corrected some."""

from collections.abc import Iterator
from contextlib import suppress
from functools import reduce
from typing import Any

import numpy as np

from modelacc_gui.data.table import as_text
from modelacc_gui.errors import Unavailable
from modelacc_gui.metrics.arrays import Floats
from modelacc_gui.metrics.multiclass.class_rates import probability_fault
from modelacc_gui.metrics.multiclass.label_noise import are_probably_wrong
from modelacc_gui.metrics.multiclass.suspects import Suspects, find_suspects
from modelacc_gui.metrics.uncertainty.estimate import Scores
from modelacc_gui.records import replace
from modelacc_gui.review.questions.asking import Asker, question
from modelacc_gui.review.questions.filtering import restricted
from modelacc_gui.review.saved.row_notes import FLATTERS, checked_labels
from modelacc_gui.review.scores.one_class import binary_columns
from modelacc_gui.review.state.declaration import Change
from modelacc_gui.review.state.records import Selection
from modelacc_gui.review.state.review import ModelOnRows, Review
from modelacc_gui.review.state.settings import RepairSettings, RowSettings, TableSettings
from modelacc_gui.tasks.binary_figures import is_probability
from modelacc_gui.tasks.class_figures import class_columns
from modelacc_gui.tasks.scoring import (
    NOT_GIVEN,
    deciding_metric,
    judged_model,
    plain_scores,
    rules_of,
)
from modelacc_gui.views.findings import Finding, TooFewRows, showing
from modelacc_gui.views.formatting import figure_cell, model_cell, percent
from modelacc_gui.views.panel import Analysis, Cell, Control, Grid, Panel, Toggle
from modelacc_gui.views.plain_data import Json, plain_values
from modelacc_gui.wording import counted

_FEWEST_ROWS = 100


def class_probabilities(ask: Asker, judged: ModelOnRows) -> list[Floats]:
    """One column for each class, or none if the model gives no such thing."""
    if judged.is_one_class:
        if not is_probability(ask, judged):
            return []
        scores = ask(binary_columns(judged))[1]
        return [
            scores if label == judged.positive else 1 - scores
            for label in judged.scope.data.classes
        ]
    columns, _ = class_columns(ask, judged)
    return [] if not columns or probability_fault(columns) else columns


@question("Looking for wrong labels")
def _suspects(ask: Asker, models: tuple[ModelOnRows, ...]) -> Suspects:
    by_model = [columns for judged in models if (columns := class_probabilities(ask, judged))]
    if not by_model:
        raise Unavailable("Finding suspect labels needs a probability for each class.")
    pooled = by_model[0]
    if len(by_model) > 1:
        pooled = [reduce(np.add, each) / len(each) for each in zip(*by_model, strict=True)]
    rows = restricted(ask, models[0].scope)
    found = find_suspects(rows.codes, pooled, rows.sample.weights)
    are_wrong = are_probably_wrong(rows.codes, pooled, rows.sample.counts, found.rows)
    return replace(found, rows=found.rows[are_wrong], suggested=found.suggested[are_wrong])


def has_one_label(review: Review) -> bool:
    """Whether each row has one class that could be wrong. An event's depends on the horizon."""
    return review.data.traits.has_one_label and not review.data.traits.has_follow_up


def can_suspect(review: Review) -> bool:
    return has_one_label(review) and any(model.has_scores for model in review.data.models)


def _on_labels(review: Review, corrected: bool) -> Review:
    return review.changed(RepairSettings.uses_corrections.to(corrected))


def suspects_of(ask: Asker, review: Review) -> Suspects:
    if not has_one_label(review):
        raise Unavailable("Finding suspect labels needs one class for each row.")
    given = _on_labels(review, corrected=False)  # So that the list holds still as it is checked.
    own = [name for name in given.data.names if name not in given.recalibrated]
    return ask(_suspects(tuple(judged_model(given, name) for name in own)))


def suspects_json(ask: Asker, review: Review) -> Json:
    if not review.settings.rows.find_suspect:
        return {"suspect_labels": []}
    found = suspects_of(ask, review)
    rows = restricted(ask, _on_labels(review, corrected=False).scope)
    places = rows.table_rows[found.rows]
    ids = [None] * len(places)
    if rows.roles.id:
        ids = as_text(rows.table.cells(places, [rows.roles.id]).to_series()).to_list()
    listed = zip(places.tolist(), ids, rows.codes[found.rows], found.suggested, strict=True)
    return {
        "suspect_labels": [
            {
                "row": place + 1,
                "id": key,
                "given": rows.classes[given],
                "suggested": rows.classes[suggested],
            }
            for place, key, given, suggested in listed
        ]
    }


def showing_suspects() -> Change:
    return (
        showing("suspects")
        | TableSettings.selection.to(Selection("suspect"))
        | TableSettings.current.to(None)
    )


def suspect_finding(ask: Asker, review: Review) -> Iterator[Finding]:
    found = suspects_of(ask, review)
    rows = restricted(ask, review.scope)
    if len(found.rows):
        yield Finding(
            kind="suspect-labels",
            severity="note",
            title=f"{counted(len(found.rows), 'label')} may be wrong",
            evidence=f"In {percent(len(found.rows) / len(rows))} of the rows, the model is surer "
            "of another label than its usual mistakes would explain. Check those rows.",
            button="Check them",
            action=showing_suspects(),
        )
    elif rows.sample.cases < _FEWEST_ROWS:
        raise TooFewRows("a few wrong labels would pass for the model's own mistakes")


def corrections(review: Review) -> list[dict[str, Any]]:
    data = _on_labels(review, corrected=False).data
    return [
        {
            "row": row + 1,
            "id": data.table.text_at(row, data.roles.id) if data.roles.id else None,
            "given": data.classes[data.codes[place]],
            "checked": label,
        }
        for row, label in sorted(checked_labels(review).items())
        if (place := data.place_of(row)) is not None
    ]


def with_corrections(ask: Asker, review: Review) -> dict[str, Scores]:
    """Each model's figures on the corrected truth, at the thresholds on show."""
    scope = _on_labels(review, corrected=True).scope
    return {
        rule.judged.name: ask(plain_scores(replace(rule, judged=rule.judged.within(scope))))
        for rule in rules_of(ask, review)
    }


def _as_given(ask: Asker, review: Review) -> dict[str, Scores]:
    """Each model's figures on the file's labels, as they are with the corrections not in use."""
    rules = rules_of(ask, _on_labels(review, corrected=False))
    return {rule.judged.name: ask(plain_scores(rule)) for rule in rules}


def corrections_json(ask: Asker, review: Review) -> Json:
    if not has_one_label(review) or not checked_labels(review):
        return {"corrections": None}
    models = [
        {"name": name, **plain_values(scores)}
        for name, scores in with_corrections(ask, review).items()
    ]
    given = [{"name": name, **plain_values(own)} for name, own in _as_given(ask, review).items()]
    return {
        "corrections": {
            "rows": corrections(review),
            "models": models,
            "as_given": given,
            "in_use": review.settings.repairs.uses_corrections,
            "caution": FLATTERS,
        }
    }


def _effect_grid(ask: Asker, review: Review) -> Grid:
    keys = dict.fromkeys(["accuracy", deciding_metric(review)])
    before = _as_given(ask, review)
    rows = [
        [
            model_cell(review, name),
            Cell(review.metric(key).label),
            figure_cell(before[name].get(key, NOT_GIVEN), interval=False),
            figure_cell(after.get(key, NOT_GIVEN), interval=False),
        ]
        for name, after in with_corrections(ask, review).items()
        for key in keys
    ]
    return Grid(
        ("Model", "Metric", "As given", "Corrected"), rows, "With the corrections", essential=4
    )


def before_and_after(ask: Asker, review: Review) -> str:
    """What the corrections do to the model on show, or "" if they change no label."""
    if not has_one_label(review) or not _on_labels(review, corrected=True).corrections:
        return ""
    before = _as_given(ask, review)[review.model]["accuracy"].value
    after = with_corrections(ask, review)[review.model]["accuracy"].value
    if before is None or after is None:
        return ""
    return (
        f"The corrections take the accuracy of '{review.model}' from {percent(before)} to "
        f"{percent(after)}."
    )


def _show(ask: Asker, review: Review) -> Panel:
    answer = ""
    count = 0
    with suppress(Unavailable):
        count = len(suspects_of(ask, review).rows)
        answer = f"{counted(count, 'label')} may be wrong." if count else "No label looks wrong."
    checked = corrections(review)
    if not checked:
        advice = "Look at each row, then press K if its label is right or C to correct it."
        return Panel(answer=answer, detail=advice if count else "")
    wrong = sum(each["given"] != each["checked"] for each in checked)
    rows = [
        [
            Cell(f"{each['row']}", each["row"]),
            Cell(each["id"] or ""),
            Cell(each["given"]),
            Cell(each["checked"]),
        ]
        for each in checked
    ]
    listed = Grid(
        ("Row", "Id", "Given", "Checked"),
        rows,
        "Corrections",
        actions=[TableSettings.current.to(each["row"] - 1) for each in checked],
        essential=4,
    )
    counts = f"{len(checked):,} checked, and {wrong:,} of those corrected."
    return Panel(
        answer=answer,
        detail=" ".join(filter(None, [counts, before_and_after(ask, review), FLATTERS])),
        grids=(_effect_grid(ask, review), listed),
    )


def _controls(ask: Asker, review: Review) -> list[Control]:
    controls: list[Control] = []
    is_in_use = review.settings.repairs.uses_corrections
    if is_in_use or checked_labels(review):
        controls.append(Toggle("Use my corrections", RepairSettings.uses_corrections, is_in_use))
    if not can_suspect(review):
        return controls
    return [
        *controls,
        Toggle(
            "List them in the JSON",
            RowSettings.find_suspect,
            review.settings.rows.find_suspect,
            is_rare=True,
        ),
    ]


SUSPECTS = Analysis(
    "suspects",
    "Suspect labels",
    _show,
    _controls,
    "Suspect labels are found by confident learning, on the mean of the models' probabilities. "
    "Only those are listed that the models' own doubt does not explain.",
)
