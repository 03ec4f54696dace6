"""Writing a command's result where it was asked for, with progress and warnings beside it."""

import json
import sys
import time
from pathlib import Path

from modelacc_gui.cli.flags import as_flag
from modelacc_gui.data.kinds import TableKind
from modelacc_gui.errors import InputError
from modelacc_gui.report.results import result_for
from modelacc_gui.review.questions.asking import Asker
from modelacc_gui.review.saved.safe_write import refuse_inputs, written_whole
from modelacc_gui.review.saved.storage import input_paths
from modelacc_gui.review.state.review import Review

WITH_FINGERPRINTS = ("html", "pdf", "xlsx")
_QUIET_SECONDS = 1.0
_REQUIREMENT_MISSED = 3
_NOT_TEXT = {"pdf": "A PDF", "xlsx": "A workbook"}


def terminal_asker() -> Asker:
    """Shows progress on a terminal, once the work has taken long enough to wonder about."""
    due = time.monotonic() + _QUIET_SECONDS

    def progress(share: float) -> None:
        nonlocal due
        if share >= 0 and time.monotonic() > due and sys.stderr.isatty():
            print(f"Working: {share:4.0%}", end="\r", file=sys.stderr, flush=True)
            due = time.monotonic() + 0.1

    return Asker(progress=progress)


def format_of(kind: str | None, output: Path | None) -> str:
    suffix = output.suffix[1:].lower() if output else ""
    return kind or (suffix if suffix in ("json", *WITH_FINGERPRINTS) else "text")


def deliver(
    ask: Asker,
    review: Review,
    about: TableKind | None,
    kind: str | None,
    output: Path | None,
    also_read: list[str],
) -> None:
    kind = format_of(kind, output)
    if output is not None:
        refuse_inputs(output, [*input_paths(review), *also_read])
    elif kind in _NOT_TEXT and sys.stdout.isatty():
        raise InputError(f"{_NOT_TEXT[kind]} cannot be shown in a terminal. Name a file with -o.")
    # Always asked, so that what has no result is refused alike in every format.
    plain = result_for(ask, review, about).as_json(as_flag)
    if kind == "json":
        content = json.dumps(plain, indent=2, ensure_ascii=False, allow_nan=False).encode() + b"\n"
    else:
        from modelacc_gui.report.output import rendered

        content = rendered(ask, review, kind)
    for warning in plain["warnings"]:
        print(f"Warning: {warning}", file=sys.stderr)
    if output is None:
        sys.stdout.buffer.write(content)
        sys.stdout.buffer.flush()
    else:
        with written_whole(output) as stream:
            stream.write(content)
    missed = [each for each in plain.get("requirements", ()) if not each["met"]]
    for each in missed:
        because = f", because {each['reason']}" if each["reason"] else ""
        where = f" in {', '.join(each['where'].values())}" if each.get("where") else ""
        said = f"Missed: '{each['model']}' does not meet {each['rule']}{where}{because}."
        print(said, file=sys.stderr)
    if missed:
        sys.exit(_REQUIREMENT_MISSED)
