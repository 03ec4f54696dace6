"""promptfoo's results, as JSON or JSON Lines. A model is a provider with one of the prompts."""

import hashlib
import re
from collections import Counter
from collections.abc import Sequence
from typing import Any

import msgspec
from msgspec import Raw, Struct, field

from modelacc_gui.data.read.graded_rows import (
    GradedRow,
    as_cell,
    as_grade,
    graded_table,
    scalars_in,
)
from modelacc_gui.data.read.log_json import Records, decoded_if_fits, records_in, without_mark
from modelacc_gui.data.table import Table, unique_names
from modelacc_gui.errors import Progress
from modelacc_gui.wording import cut_off, shortened_apart

_SIGN = re.compile(rb'"(?:promptIdx|gradingResult|evalId)"')
_HEAD_BYTES = 1 << 20
_FAILED_AN_ASSERTION = 1
_MET_AN_ERROR = 2
_NOTHING_CHECKED = "No assertions"
_NAME_LENGTH = 40
_HASH_LENGTH = 8


class _Prompt(Struct):
    raw: Any = None
    label: str | None = None
    display: str | None = None
    """The label's earlier name."""


class _Provider(Struct):
    id: str | None = None
    label: str | None = None


class _Usage(Struct):
    total: float | None = None


class _Response(Struct, rename="camel"):
    output: Any = None
    error: Any = None
    cached: bool | None = None
    cost: float | None = None
    latency_ms: float | None = None
    token_usage: _Usage | None = None


class _Grading(Struct, rename="camel"):
    reason: Any = None
    metadata: dict[str, Any] | None = None
    component_results: "list[_Grading | None] | None" = None


class _Test(Struct):
    description: str | None = None
    vars: dict[str, Any] | None = None
    assertions: list[dict[str, Any]] | None = field(default=None, name="assert")
    metadata: dict[str, Any] | None = None


class _Result(Struct, rename="camel"):
    success: bool
    prompt: _Prompt
    provider: _Provider | str | None = None
    prompt_idx: int | None = None
    test_idx: int | None = None
    test_case: _Test = field(default_factory=_Test)
    vars: dict[str, Any] | None = None
    response: _Response | None = None
    score: float | None = None
    named_scores: dict[str, Any] | None = None
    grading_result: _Grading | None = None
    failure_reason: int | None = None
    error: Any = None
    cost: float | None = None
    latency_ms: float | None = None


class _Summary(Struct):
    results: list[Raw]


class _Export(Struct):
    results: _Summary | list[Raw]


class _Attempt(Struct, frozen=True, kw_only=True):
    row: GradedRow
    column: tuple[int, str, str]
    """promptfoo's number for the pair, then the provider and the prompt's label."""
    test: int
    inputs: str
    """Names the test by its variables, so that it is the same item in another run."""
    checks: str
    """Tells apart the tests that share their variables."""


def _digest(value: object) -> str:
    return hashlib.sha256(msgspec.json.encode(value, order="sorted")).hexdigest()[:_HASH_LENGTH]


def _grader_failed(grading: _Grading | None) -> bool:
    if grading is None:
        return False
    if (grading.metadata or {}).get("graderError"):
        return True
    return any(map(_grader_failed, grading.component_results or []))


def _is_graded(result: _Result) -> bool:
    """promptfoo gives an error a score of 0, and a failed assertion an error."""
    if result.failure_reason == _MET_AN_ERROR:
        return False
    if result.success:
        return True
    if _grader_failed(result.grading_result):
        return False
    return result.failure_reason == _FAILED_AN_ASSERTION or result.grading_result is not None


def _variables(result: _Result) -> dict[str, Any]:
    """Without those that promptfoo adds as it runs."""
    given = result.test_case.vars or result.vars or {}
    return {key: each for key, each in given.items() if key[:1] != "_" and key != "sessionId"}


def _row(result: _Result, place: str) -> GradedRow:
    response = result.response or _Response()
    test = result.test_case
    expected = [each.get("value") for each in test.assertions or [] if each.get("type") == "equals"]
    described = {"description": test.description}
    row = GradedRow(
        place=place,
        id="",
        prompt=as_cell(result.prompt.raw),
        answer=as_cell(response.output),
        target=as_cell(expected[0]) if expected else None,
        tokens=response.token_usage.total if response.token_usage else None,
        metadata=scalars_in(described | (test.metadata or {}) | _variables(result)),
    )
    if not _is_graded(result):
        row.error = as_cell(result.error or response.error) or "Failed."
        return row
    row.grades = {"pass": float(result.success), "score": result.score}
    for key, value in (result.named_scores or {}).items():
        row.grades[f"metric.{key}" if key in ("pass", "score") else key] = as_grade(value)
    row.explanation = as_cell(result.grading_result.reason) if result.grading_result else None
    row.cost = response.cost if result.cost is None else result.cost
    # The time that it took to look an answer up in the cache is not the model's.
    milliseconds = response.latency_ms if response.cached else result.latency_ms
    row.latency = None if milliseconds is None else milliseconds / 1000
    return row


def _attempt(result: _Result, place: str) -> _Attempt:
    provider = result.provider
    if isinstance(provider, _Provider):
        provider = provider.label or provider.id
    test = result.test_case
    given = _variables(result)
    if not given and test.description:
        given = {"description": test.description}
    words = " ".join(" ".join(as_cell(given[key]) or "" for key in sorted(given)).split())
    inputs = f"{cut_off(words, _NAME_LENGTH)} #{_digest(given)}"
    if not given:
        inputs = f"test {(result.test_idx or 0) + 1}"
    label = result.prompt.label or result.prompt.display or ""
    return _Attempt(
        row=_row(result, place),
        column=(result.prompt_idx or 0, provider or "", " ".join(label.split())),
        test=result.test_idx or 0,
        inputs=inputs,
        checks=_digest([test.description, test.assertions, test.metadata]),
    )


def _model_names(attempts: Sequence[_Attempt]) -> dict[tuple[int, str, str], str]:
    columns = sorted({attempt.column for attempt in attempts})
    labels = list(dict.fromkeys(label for _, _, label in columns))
    short = dict(zip(labels, shortened_apart(labels, _NAME_LENGTH), strict=True))
    names = []
    for _, provider, label in columns:
        if len(labels) == 1:
            names.append(provider)
        else:
            names.append(f"{provider}: {short[label]}" if provider else short[label])
    return dict(zip(columns, unique_names(names) if len(names) > 1 else names, strict=True))


def _rows(attempts: Sequence[_Attempt]) -> list[GradedRow]:
    """promptfoo numbers each repeat as a new test, so items are told by what they hold."""
    models = _model_names(attempts)
    variants = Counter(inputs for inputs, _ in {(each.inputs, each.checks) for each in attempts})
    seen: Counter[tuple[str, str]] = Counter()
    rows = []
    for attempt in sorted(attempts, key=lambda each: (each.test, each.column)):
        row = attempt.row
        row.id = attempt.inputs
        if variants[attempt.inputs] > 1:
            row.id += f"-{attempt.checks}"
        row.model = models[attempt.column]
        seen[row.model, row.id] += 1
        row.epoch = seen[row.model, row.id]
        rows.append(row)
    return rows


def _records(data: bytes) -> Records:
    export = decoded_if_fits(data, _Export)
    if export is None:
        return records_in(data)
    results = export.results
    return Records.numbered(results if isinstance(results, list) else results.results)


def read_promptfoo(data: bytes, name: str, progress: Progress) -> Table | None:
    """None for any other JSON."""
    if not _SIGN.search(data, 0, _HEAD_BYTES):
        return None
    records = _records(without_mark(data))
    if not records.start_with(_Result):
        return None
    rows = _rows([_attempt(each, place) for place, each in records.each(_Result, name, progress)])
    notes = list(records.notes)
    unchecked = sum(row.explanation == _NOTHING_CHECKED for row in rows)
    if unchecked:
        notes.append(
            f"Answers that no assertion checked pass, as in promptfoo: {unchecked:,} of "
            f"{len(rows):,}."
        )
    return graded_table(rows, name, tool="promptfoo").noting(*notes)
