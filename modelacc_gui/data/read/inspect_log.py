"""Inspect's logs: one JSON document, or an archive with an entry for each sample."""

import io
import re
import sys
from collections.abc import Collection, Iterator, Sequence
from functools import partial
from typing import Any

from msgspec import Raw, Struct, field

from modelacc_gui.data.limits import check_memory
from modelacc_gui.data.read.graded_rows import (
    GradedRow,
    as_cell,
    as_grade,
    graded_table,
    grades_in,
    scalars_in,
)
from modelacc_gui.data.read.log_json import Records, decoded_at, decoded_if_fits, without_mark
from modelacc_gui.data.table import Table
from modelacc_gui.errors import InputError, Progress
from modelacc_gui.wording import cut_off, listing

if sys.version_info >= (3, 14):
    import zipfile

    from compression.zstd import ZstdError
else:
    from backports.zstd import ZstdError, zipfile

_HEADERS = ("header.json", "_journal/start.json")
"""The first is written only when the run ends."""
_SAMPLE_ENTRY = re.compile(r"samples/.*_epoch_\d+(/sample)?\.json", re.DOTALL)
_SIGN = re.compile(rb'"eval"\s*:\s*\{')
_HEAD_BYTES = 1 << 16
_PIECE_BYTES = 4096
"""zipfile unpacks all that it reads, so a false size in the archive is caught within one piece."""
_ENDINGS = {"started": "is unfinished", "cancelled": "was cancelled", "error": "ended in an error"}
_CELLS_OF_AN_ABSENT_SAMPLE = 30


class _Content(Struct):
    type: str = "text"
    text: str = ""


class _Message(Struct):
    role: str = ""
    content: str | list[_Content | str] = ""


class _Choice(Struct):
    message: _Message


class _Usage(Struct):
    total_tokens: float | None = None
    total_cost: float | None = None


class _Output(Struct):
    choices: list[_Choice] = []
    completion: str | None = None
    usage: _Usage | None = None
    time: float | None = None


class _Score(Struct):
    value: Any = None
    explanation: str | None = None


class _Error(Struct):
    message: str = ""


class _Sample(Struct):
    id: int | str
    epoch: int = 1
    input: str | list[_Message] = ""
    choices: list[str] | None = None
    target: str | list[str] = ""
    output: _Output = field(default_factory=_Output)
    scores: dict[str, _Score] | None = None
    score: _Score | None = None
    """Early logs have one score, with no name."""
    metadata: dict[str, Any] | None = None
    model_usage: dict[str, _Usage] = {}
    working_time: float | None = None
    error: _Error | None = None
    invalidation: dict[str, Any] | None = None


class _Dataset(Struct):
    sample_ids: list[int | str] | None = None


class _Config(Struct):
    epochs: int | None = None
    epochs_reducer: list[str] | None = None


class _Spec(Struct):
    task: str
    model: str
    dataset: _Dataset
    config: _Config = field(default_factory=_Config)


class _Headline(Struct):
    scorer: str | None = None
    score: str | None = None


class _Results(Struct):
    headline: _Headline | None = None


class _Log(Struct):
    eval: _Spec
    status: str = "started"
    results: _Results | None = None
    error: _Error | None = None
    samples: list[Raw] | None = None


def _text_of(message: _Message) -> str:
    if isinstance(message.content, str):
        return message.content
    parts = [_Content(text=part) if isinstance(part, str) else part for part in message.content]
    shown = (part for part in parts if part.type != "reasoning")
    return "\n".join(part.text if part.type == "text" else f"[{part.type}]" for part in shown)


def _prompt(sample: _Sample) -> str:
    if isinstance(sample.input, str):
        text = sample.input
    elif len(sample.input) == 1:
        text = _text_of(sample.input[0])
    else:
        text = "\n\n".join(f"{each.role}: {_text_of(each)}" for each in sample.input)
    # A target names a choice by its letter.
    choices = zip("ABCDEFGHIJKLMNOPQRSTUVWXYZ", sample.choices or [], strict=False)
    return "\n".join([text, *(f"{letter}) {choice}" for letter, choice in choices)])


def _answer(output: _Output) -> str | None:
    if output.completion:
        return output.completion
    return _text_of(output.choices[0].message) if output.choices else None


def _row(sample: _Sample, model: str) -> GradedRow:
    scores = sample.scores or ({"score": sample.score} if sample.score else {})
    # The other models that a sample used are its graders, whose cost is not this model's.
    usage = sample.model_usage.get(model) or sample.output.usage or _Usage()
    target = sample.target if isinstance(sample.target, str) else "\n".join(sample.target)
    row = GradedRow(
        place=f"sample '{sample.id}', epoch {sample.epoch}",
        id=str(sample.id),
        model=model,
        epoch=sample.epoch,
        prompt=_prompt(sample) or None,
        answer=_answer(sample.output),
        target=target or None,
        cost=usage.total_cost,
        latency=sample.output.time if sample.working_time is None else sample.working_time,
        tokens=usage.total_tokens,
        metadata=scalars_in(sample.metadata),
    )
    if sample.invalidation is not None:
        row.error = "Marked as invalid."
        return row
    for scorer, score in scores.items():
        row.grades |= grades_in(scorer, score.value)
        if score.explanation != row.answer:
            row.explanation = row.explanation or score.explanation
    values = [score.value for score in scores.values()]
    if sample.error:
        row.error = sample.error.message or "Failed."
    elif values and isinstance(values[0], str | list) and as_grade(values[0]) is None:
        row.error = f"The score '{cut_off(as_cell(values[0]) or '', 60)}' is no grade."
    return row


def _absent_rows(log: _Log, rows: Sequence[GradedRow], name: str) -> Iterator[GradedRow]:
    """The samples that a run which stopped early never reached."""
    ids = [str(each) for each in log.eval.dataset.sample_ids or []]
    epochs = log.eval.config.epochs or 1
    check_memory(len(ids) * epochs, _CELLS_OF_AN_ABSENT_SAMPLE, name)
    done = {(row.id, row.epoch) for row in rows}
    for each in ids:
        for epoch in range(1, epochs + 1):
            if (each, epoch) not in done:
                place = f"sample '{each}', epoch {epoch}"
                model = log.eval.model
                yield GradedRow(place=place, id=each, model=model, epoch=epoch, error="Not run.")


def _notes(log: _Log, logged: int, name: str) -> Iterator[str]:
    if log.status in _ENDINGS:
        yield (
            f"The run in {name} {_ENDINGS[log.status]}. The samples that it finished, {logged:,} "
            "in all, may not be typical of the rest."
        )
    reducers = log.eval.config.epochs_reducer
    if reducers and "mean" not in reducers and (log.eval.config.epochs or 1) > 1:
        yield f"Repeats are averaged here, whereas Inspect reduced them by {listing(reducers)}."


def _table(log: _Log, rows: list[GradedRow], name: str) -> Table:
    if not rows:
        cause = "Run it again without --no-log-samples."
        if log.status in _ENDINGS:
            error = cut_off(log.error.message, 200) if log.error else ""
            cause = f"Its run {_ENDINGS[log.status]}. {error}".strip()
        raise InputError(f"{name} is a log of Inspect's with no samples. {cause}")
    notes = list(_notes(log, len(rows), name))
    if log.status in _ENDINGS:
        rows += list(_absent_rows(log, rows, name))
    # An archive holds its samples in the order in which they happened to finish.
    order = {str(each): place for place, each in enumerate(log.eval.dataset.sample_ids or [])}
    rows.sort(key=lambda row: (order.get(row.id, len(order)), len(row.id), row.id, row.epoch))
    first = []
    if log.results and (headline := log.results.headline):
        first = [f"{headline.scorer}.{headline.score}", headline.scorer or ""]
    table = graded_table(rows, name, tool="Inspect", dataset=log.eval.task, first=first)
    return table.noting(*notes)


def read_inspect_json(data: bytes, name: str, progress: Progress) -> Table | None:
    """None for any other JSON."""
    if not _SIGN.search(data, 0, _HEAD_BYTES):
        return None
    log = decoded_if_fits(without_mark(data), _Log)
    if log is None:
        return None
    samples = Records.numbered(log.samples or []).each(_Sample, name, progress)
    return _table(log, [_row(sample, log.eval.model) for _, sample in samples], name)


def is_inspect_archive(members: Collection[str]) -> bool:
    return any(header in members for header in _HEADERS)


def _unpacked(archive: zipfile.ZipFile, entry: str) -> bytes:
    with archive.open(entry) as file:
        return b"".join(iter(partial(file.read, _PIECE_BYTES), b""))


def _archived_sample(archive: zipfile.ZipFile, entry: str, name: str) -> _Sample:
    sample = decoded_at(_unpacked(archive, entry), _Sample, entry, name)
    # A very long sample is a folder, with its metadata in an entry of its own.
    beside = entry.removesuffix("sample.json") + "metadata.json"
    if beside in archive.NameToInfo:
        sample.metadata = decoded_at(_unpacked(archive, beside), dict[str, Any], beside, name)
    return sample


def read_inspect_archive(data: bytes, name: str, progress: Progress) -> Table:
    rows: list[GradedRow] = []
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        # A sample that was run again has a second entry, and its name leads to that one.
        members = dict.fromkeys(archive.namelist())
        header = next(each for each in _HEADERS if each in members)
        entries = list(filter(_SAMPLE_ENTRY.fullmatch, members))
        try:
            log = decoded_at(_unpacked(archive, header), _Log, header, name)
            for entry in entries:
                progress(len(rows) / len(entries))
                rows.append(_row(_archived_sample(archive, entry, name), log.eval.model))
        except (zipfile.BadZipFile, ZstdError, RuntimeError) as error:
            raise InputError(f"{name} is damaged or cut short: {error}") from None
    return _table(log, rows, name)
