"""The work of `modelacc decide`."""

import sys
from pathlib import Path

from modelacc_gui.data.table import Source
from modelacc_gui.errors import InputError
from modelacc_gui.report.decided_rows import KINDS, decided_rows
from modelacc_gui.review.questions.asking import Asker
from modelacc_gui.review.saved.safe_write import refuse_inputs, written_whole
from modelacc_gui.review.saved.storage import read_document


def write_decided(ask: Asker, review: str, source: Source, model: str | None, output: Path) -> None:
    kind = output.suffix[1:].lower()
    if kind not in KINDS:
        raise InputError(f"The name after -o must end in .{' or .'.join(KINDS)}.")
    document = read_document(Path(review))
    own_data = [each.path for given in document.all_inputs for each in given.sources]
    refuse_inputs(output, [review, source.path, *own_data])
    decided = decided_rows(ask, document, source, model)
    with written_whole(output) as stream:
        decided.write(stream, kind, ask.progress)
    for warning in decided.warnings:
        print(f"Warning: {warning}", file=sys.stderr)
    print(decided.summary, file=sys.stderr)
