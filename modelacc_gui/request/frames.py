"""A review of a data frame, whether its rows are here or in an engine."""

import tempfile
from pathlib import Path

from msgspec import Struct, field

from modelacc_gui.data.loading import interpret, with_joins
from modelacc_gui.data.read.frames import read_frame
from modelacc_gui.data.roles import Roles
from modelacc_gui.data.table import Table
from modelacc_gui.errors import InputError
from modelacc_gui.records import replace
from modelacc_gui.request.opening import opened_with, with_options
from modelacc_gui.request.options import Options
from modelacc_gui.review.questions.asking import Asker
from modelacc_gui.review.saved.handover import FRAME_NAME
from modelacc_gui.review.state.declaration import Change
from modelacc_gui.review.state.review import Review
from modelacc_gui.review.state.settings import WITHOUT_BOOTSTRAP

_ENGINE_PACKAGES = ("duckdb", "_duckdb", "pyspark")
_ONLY_FOR_FILES = ("sheet", "encoding")


class TakenFrame(Struct, frozen=True):
    table: Table
    roles: Roles | None = None
    """Settled already, if the rows were reduced to counts."""
    readings: Change = field(default_factory=Change)
    """Of the engine's rows, which the counts may no longer show."""


def is_in_an_engine(frame: object) -> bool:
    return type(frame).__module__.partition(".")[0] in _ENGINE_PACKAGES


def take_frame(frame: object, options: Options) -> TakenFrame:
    for name in _ONLY_FOR_FILES:
        if getattr(options, name) is not None and options.join is None:
            raise InputError(f"{name}= is for files, not for a data frame.")
    if options.beside:
        raise InputError("beside= is for files. Give a data frame a column for each model instead.")
    if not is_in_an_engine(frame):
        return TakenFrame(read_frame(frame))
    from modelacc_gui.request.reduction.counts import reduced

    return TakenFrame(*reduced(frame, options))


def _applied(ask: Asker, table: Table, options: Options) -> Review:
    """A saved review is applied to a file, so the frame passes through one."""
    if table.source.path:
        return opened_with(ask, table.source.path, options, options.outputs())
    with tempfile.TemporaryDirectory() as folder:
        copy = Path(folder) / FRAME_NAME
        table.read(table.columns).write_parquet(copy)
        return opened_with(ask, str(copy), options, options.outputs())


def opened_table(ask: Asker, taken: TakenFrame, options: Options) -> Review:
    if options.apply is not None:
        return _applied(ask, taken.table, options)
    wanted = options.input_for(taken.table.source)
    table = replace(taken.table, source=wanted.source)
    if taken.roles is None:
        data = interpret(*with_joins(table, wanted), options.outputs())
    else:
        data = interpret(table, replace(wanted, roles=taken.roles))
    return with_options(
        ask, Review(settings=WITHOUT_BOOTSTRAP.changed(taken.readings)).holding(data), options
    )


def opened_frame(ask: Asker, frame: object, options: Options) -> Review:
    return opened_table(ask, take_frame(frame, options), options)
