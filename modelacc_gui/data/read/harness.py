"""The samples that lm-evaluation-harness logs: a record for each document and filter."""

import hashlib
import re
from collections import Counter
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import msgspec

from modelacc_gui.data.read.graded_rows import (
    GradedRow,
    as_cell,
    as_grade,
    graded_table,
    scalars_in,
)
from modelacc_gui.data.read.log_json import records_in, without_mark
from modelacc_gui.data.table import Source, Table
from modelacc_gui.errors import InputError, Progress
from modelacc_gui.wording import listing

_SIGN = b'"filtered_resps"'
_HEAD_BYTES = 1 << 22
_FILE_NAME = re.compile(r"samples_(.+)_\d{4}-\d\d-\d\dT[\d.-]+\.jsonl(\.gz)?")
_NOT_METRICS = {
    *("doc_id", "doc", "target", "arguments", "resps", "filtered_resps", "filter", "metrics"),
    *("doc_hash", "prompt_hash", "target_hash"),
}
_HASH_LENGTH = 8

Record = dict[str, Any]
_Document = tuple[str, str]
"""Its number, and a hash of it. Every task numbers its documents from 0."""


class _Signature(msgspec.Struct):
    doc_id: int | str
    resps: list[Any]
    filtered_resps: list[Any]


def _requests(record: Record) -> list[list[Any]]:
    """Each request's context, then its continuation or its settings."""
    arguments = record.get("arguments") or []
    requests = arguments.values() if isinstance(arguments, dict) else arguments
    listed = [list(each.values()) if isinstance(each, dict) else each for each in requests]
    return [each for each in listed if isinstance(each, list) and each]


def _log_likelihoods(record: Record) -> list[float]:
    """One for each choice, or none if the model wrote its answer."""
    found = []
    for response in record.get("filtered_resps") or []:
        is_pair = isinstance(response, list) and len(response) == 2
        if not is_pair or str(response[1]) not in ("True", "False"):
            return []
        try:
            found.append(float(response[0]))
        except (TypeError, ValueError):
            return []
    return found


def _fill_texts(row: GradedRow, record: Record) -> None:
    # Requests with no context only normalise the others.
    requests = [each for each in _requests(record) if each[0]]
    likelihoods = _log_likelihoods(record)
    row.target = as_cell(record.get("target"))
    if requests:
        row.prompt = as_cell(requests[0][0])
    if not likelihoods:
        response = record.get("resps")
        while isinstance(response, list) and len(response) == 1:
            response = response[0]
        row.answer = as_cell(response)
    elif 1 < len(requests) <= len(likelihoods):
        # The choices are the continuations, unless they share one and differ in their context.
        choices = [str(each[-1]).strip() for each in requests]
        is_by_context = len(set(choices)) == 1
        if is_by_context:
            choices = [str(each[0]).strip() for each in requests]
        row.answer = choices[max(range(len(choices)), key=likelihoods.__getitem__)]
        numbered = {str(place): choice for place, choice in enumerate(choices)}
        if not is_by_context and row.target in numbered and row.target not in choices:
            row.target = numbered[row.target]


def _metrics(record: Record) -> Record:
    names = record.get("metrics")
    if not isinstance(names, list):
        names = [key for key in record if key not in _NOT_METRICS]
    return {str(key): record.get(key) for key in names}


def _document(record: Record) -> _Document:
    digest = hashlib.sha256(msgspec.json.encode(record.get("doc"), order="sorted"))
    return str(record["doc_id"]), digest.hexdigest()[:_HASH_LENGTH]


def _model_of(source: Source) -> str:
    """The harness names a folder after the model, with two underscores for each slash."""
    folder = Path(source.path).absolute().parent.name
    is_as_written = _FILE_NAME.fullmatch(source.name) and "__" in folder
    return folder.replace("__", "/") if is_as_written else ""


class _Samples:
    """Gathers a document's records, one for each filter, into one row."""

    def __init__(self, model: str) -> None:
        self.model = model
        self.rows: dict[tuple[_Document, int], GradedRow] = {}
        self.filters: dict[str, None] = {}
        self.pooled: dict[str, None] = {}
        """Metrics such as BLEU and perplexity, which log their ingredients and no grade."""
        self._seen: Counter[tuple[_Document, str | None]] = Counter()

    def add(self, record: Record, place: str) -> None:
        document = _document(record)
        named = as_cell(record.get("filter"))
        self._seen[document, named] += 1
        times = self._seen[document, named]
        # Early versions write their filters one after another, and name none.
        chosen = f"filter {times}" if named is None else named
        epoch = 1 if named is None else times
        self.filters[chosen] = None
        if (document, epoch) not in self.rows:
            row = GradedRow(place=place, id=document[0], model=self.model, epoch=epoch)
            if isinstance(record.get("doc"), dict):
                row.metadata = scalars_in(record["doc"])
            _fill_texts(row, record)
            self.rows[document, epoch] = row
        for metric, value in _metrics(record).items():
            if isinstance(value, list | dict):
                self.pooled[metric] = None
            else:
                self.rows[document, epoch].grades[f"{metric},{chosen}"] = as_grade(value)

    def finished(self) -> list[GradedRow]:
        documents = {document for document, _ in self.rows}
        has_several_tasks = len({number for number, _ in documents}) < len(documents)
        for (document, _), row in self.rows.items():
            if has_several_tasks:
                row.id = "-".join(document)
            if len(self.filters) == 1:
                ending = f",{next(iter(self.filters))}"
                row.grades = {key.removesuffix(ending): each for key, each in row.grades.items()}
        return list(self.rows.values())


def _gathered(records: Iterable[tuple[str, Record]], source: Source) -> _Samples:
    samples = _Samples(_model_of(source))
    for place, record in records:
        if "doc_id" not in record:
            raise InputError(f"In {source.name}, {place} has no doc_id, as the first sample has.")
        samples.add(record, place)
    return samples


def read_harness(data: bytes, source: Source, progress: Progress) -> Table | None:
    """None for any other JSON."""
    if data.find(_SIGN, 0, _HEAD_BYTES) < 0:
        return None
    records = records_in(without_mark(data))
    if not records.start_with(_Signature):
        return None
    samples = _gathered(records.each(Record, source.name, progress), source)
    rows = samples.finished()
    notes = list(records.notes)
    if samples.pooled:
        pooled = f"figures of the whole set, with no grade for each item: {listing(samples.pooled)}"
        if not any(row.grades for row in rows):
            raise InputError(f"{source.name} holds only {pooled}.")
        notes.append(f"Left out {pooled}.")
    named = _FILE_NAME.fullmatch(source.name)
    dataset = named[1] if named else ""
    table = graded_table(rows, source.name, tool="lm-evaluation-harness", dataset=dataset)
    return table.noting(*notes)
