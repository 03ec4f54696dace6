"""Reviews of earlier formats, brought up to this one. Former keys live here alone."""

from collections.abc import Iterator
from typing import Any

import msgspec
import numpy as np
import polars as pl

from modelacc_gui.data.dates import order_if_year_is_last
from modelacc_gui.data.kinds import Data
from modelacc_gui.data.loading import interpret
from modelacc_gui.data.read.header import HEAD_ROWS
from modelacc_gui.data.roles import Input, Roles
from modelacc_gui.data.table import Table, as_text, unique_names
from modelacc_gui.data.tables.predictions import Predictions
from modelacc_gui.records import replace
from modelacc_gui.review.saved.row_identity import anchored
from modelacc_gui.review.state.records import RowNote, ScoreReading
from modelacc_gui.review.state.settings import DecisionSettings, Settings, ThresholdSettings
from modelacc_gui.wording import counted

Raw = dict[str, Any]
_FIRST_WITH_READINGS = 3
_FIRST_WITH_YEAR_FIRST = 3
_READINGS: dict[str, Raw] = {
    "none": {},
    "reverse": {"is_reversed": True},
    "sigmoid": {"scale": "logit"},
    "softmax": {"scale": "logit"},
}
_PAGES: dict[tuple[str | None, str | None], str] = {
    ("decision", "zones"): "zones",
    ("decision", "score_bands"): "bands",
    ("decision", "gains"): "gains",
    ("decision", "benefit"): "benefit",
    ("decision", "fairness"): "fairness",
    ("compare", "folds"): "folds",
    ("rows", "suspects"): "suspects",
}


def _settings_in(document: Raw) -> Iterator[Raw]:
    for view in (document, *document.get("bookmarks", ())):
        yield view.get("settings", {})


def _from_version_1(document: Raw) -> None:
    """Move the lab's level one place on, since splines started at two degrees of freedom."""
    for settings in _settings_in(document):
        is_spline = settings.get("lab_family", "spline") == "spline"
        if is_spline and settings.get("lab_level") is not None:
            settings["lab_level"] += 1


def _turn_to_its_page(settings: Raw, document: Raw) -> None:
    """Docks that shared a place, one in front, are now pages. Two others moved."""
    workspace = settings.get("workspace")
    in_front = settings.pop("tab", None)
    if workspace == "business":
        workspace = "decision"
    page = _PAGES.get((workspace, in_front), workspace)
    abstains = any(settings.get(key) is not None for key in ("abstain_below", "abstain_goal"))
    if workspace == "calibration" and abstains:
        page = "abstain"
    kinds = [(given.get("roles") or {}).get("type") for given in document.get("inputs", ())]
    has_datasets = (
        "datasets" in kinds or document.get("dataset_files") or settings.get("dataset_column")
    )
    if workspace == "datasets" and not has_datasets:
        page = "lunch"
    if page is not None:
        settings["workspace"] = page


def _read_its_files_plainly(document: Raw) -> None:
    """Evaluation logs and runs were tables like any other, and the review names their columns."""
    for given in (*document.get("inputs", ()), *document.get("dataset_files", ())):
        joined = [join["source"] for join in given.get("joins", ())]
        for source in (given["source"], given.get("earlier"), *joined):
            if source:
                source["is_plain"] = True


def _from_version_2(document: Raw) -> None:
    """Turn transforms into readings, docks in front into pages, and notes' rows into digests."""
    _read_its_files_plainly(document)
    for settings in _settings_in(document):
        transforms = settings.pop("transforms", {})
        settings["readings"] = {name: _READINGS[how] for name, how in transforms.items()}
        if pinned := settings.get("baseline"):
            pinned["reading"] = _READINGS[pinned.pop("transform", "none")]
        _turn_to_its_page(settings, document)
    roles = Roles()
    for given in document.get("inputs", ()):
        if given.get("earlier"):
            given["earlier"] = {"source": given["earlier"]}
        own = msgspec.convert(given, Input).roles
        if isinstance(own, Roles):
            roles = own
    notes = msgspec.convert(document.get("row_notes", []), list[RowNote])
    document["row_notes"] = [_without_its_row(note, roles) for note in notes]


def _without_its_row(note: RowNote, roles: Roles) -> Raw:
    """The words that told how the row had changed quoted its cells, and so go too."""
    kept = anchored(note, note.cells, roles)
    if note.change:
        kept = replace(kept, change="some cells differ", is_outdated=note.label is not None)
    return dict(msgspec.to_builtins(kept))


_FROM_VERSION = {1: _from_version_1, 2: _from_version_2}


def migrate(document: Raw, version: int) -> None:
    """Bring a document up to date in place.

    Its `version` stays, since `as_first_read` is still to come.
    """
    for number, step in _FROM_VERSION.items():
        if version <= number:
            step(document)


def as_first_read(settings: Settings, data: Predictions, version: int) -> Settings:
    """What needs the data: an old review reads its scores as it did, and gets no new guess."""
    if version >= _FIRST_WITH_READINGS:
        return settings
    readings = dict(settings.threshold.readings)
    starts = dict(settings.decision.review_from)
    for outputs, columns in zip(data.models, data.roles.models, strict=True):
        reading = readings.get(outputs.name, ScoreReading())
        if outputs.scale is not None:
            # A list of logits always went through a softmax.
            scale = outputs.scale if columns.by_position else reading.scale
            readings[outputs.name] = replace(reading, scale=scale)
        if outputs.name in starts and reading.is_reversed and not outputs.are_probabilities:
            # Scores within -1 to 0 were shown 1 too high.
            is_below_zero = all(-1 <= c.min() <= c.max() <= 0 for c in outputs.score_columns)
            if is_below_zero:
                starts[outputs.name] -= 1
    return settings.changed(
        ThresholdSettings.readings.to(readings) | DecisionSettings.review_from.to(starts)
    )


def with_saved_date_order(data: Data, version: int) -> Data:
    """A date such as 05-01-25 once always ended in its year. A review of that time keeps that."""
    if version >= _FIRST_WITH_YEAR_FIRST or not isinstance(data, Predictions):
        return data
    if data.roles.dates or not isinstance(data.input.roles, Roles):
        return data
    for name in sorted(data.table.columns, key=lambda name: name != data.roles.time):
        if order := order_if_year_is_last(data.table, name):
            roles = replace(data.input.roles, dates=order)
            return interpret(data.as_read, replace(data.input, roles=roles))
    return data


def under_saved_header(table: Table, saved: Input) -> Table:
    """A row of data was once taken for the header. Its cells are the names that the review has."""
    is_same_file = table.source.fingerprint == saved.source.fingerprint
    if not is_same_file or not isinstance(saved.roles, Roles):
        return table
    named = {*saved.roles.columns, *(join.on for join in saved.joins if join.on)}
    # A joined file may hold all the others.
    enough = 1 if saved.joins else len(named)
    if len(named.intersection(table.columns)) >= enough:
        return table
    head = pl.DataFrame([as_text(column).fill_null("") for column in table.head(HEAD_ROWS)])
    headers = [unique_names(cells) for cells in head.rows()]
    shared = [len(named.intersection(names)) for names in headers]
    if max(shared, default=0) < enough:
        return table
    row = shared.index(max(shared))
    return _headed_by(table, row, headers[row])


def _headed_by(table: Table, row: int, names: list[str]) -> Table:
    below = table.take(np.arange(row + 1, len(table)))
    in_file = dict(zip(names, table.columns, strict=True))
    frame = below.read(table.columns).rename({now: then for then, now in in_file.items()})

    def locate(place: int, name: str) -> str:
        return below.locate(place, in_file.get(name, name))

    return Table(frame, locate=locate, source=table.source).noting(
        "This review was saved with a row of data as its header, so it leaves out "
        f"{counted(row + 1, 'row')} at the top. To judge them all, open the data file itself."
    )
