"""The options that several commands share."""

import inspect
import shlex
from collections import Counter
from collections.abc import Callable
from pathlib import Path
from typing import Annotated, Any, Literal

import typer
from typer.core import TyperCommand

from modelacc_gui.data.roles import roles_of
from modelacc_gui.errors import InputError
from modelacc_gui.request.options import FilePath, Names, Option, Paths, option_table
from modelacc_gui.request.thresholds import Thresholds


class StrictCommand(TyperCommand):
    """A command that refuses a flag given twice, where the parser would silently use the last."""

    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        _, _, given = self.make_parser(ctx).parse_args(list(args))
        for parameter, times in Counter(given).items():
            if times > 1 and not parameter.multiple and not getattr(parameter, "is_flag", False):
                raise InputError(
                    f"{parameter.opts[-1]} takes one value, and is given {times} times."
                )
        return super().parse_args(ctx, args)


def column(meaning: str, *names: str) -> Any:
    return typer.Option(*names, help=meaning, metavar="COL", show_default=False)


File = Annotated[
    str, typer.Argument(metavar="FILE", help="A table, a folder of part files, or a saved review.")
]
Format = Annotated[
    Literal["text", "json", "html", "pdf", "xlsx"] | None,
    typer.Option("--format", help="Default: what the extension of -o says, else text."),
]
Target = Annotated[Path | None, typer.Option("-o", "--output", metavar="FILE", help="Write here.")]
SheetFlag = Annotated[str | None, typer.Option(metavar="NAME", help="The sheet of a workbook.")]
EncodingFlag = Annotated[
    str | None, typer.Option(metavar="NAME", help="Of a text file. Default: UTF-8.")
]
DecimalFlag = Annotated[
    Literal["point", "comma"] | None, typer.Option(help="The decimal mark, if it is ambiguous.")
]
Direction = Annotated[
    bool | None,
    typer.Option(
        "--higher-is-better/--lower-is-better",
        help="Needed unless the column's name tells.",
        show_default=False,
    ),
]


def role_flag(kind: type, role: str) -> Any:
    return column(roles_of(kind)[role].meaning, as_flag(role))


def as_flag(option: str, value: str | None = None) -> str:
    flag = "--" + option.replace("_", "-")
    return flag if value is None else f"{flag} {shlex.quote(value)}"


def _parameter(option: Option) -> inspect.Parameter:
    as_typed: dict[Any, Any] = {
        Names: list[str] | None,
        Thresholds | None: list[str] | None,
        Paths: list[str] | None,
        FilePath | None: str | None,
        object: str | None,
    }
    flag = typer.Option(
        as_flag(option.name),
        help=option.flag.help,
        metavar=option.flag.metavar,
        show_default=False,
    )
    return inspect.Parameter(
        option.name,
        inspect.Parameter.KEYWORD_ONLY,
        default=False if option.kind is bool else None,
        annotation=Annotated[as_typed.get(option.kind, option.kind), flag],
    )


def with_option_flags(command: Callable[..., None]) -> Callable[..., None]:
    """Give a command that takes `**options` one flag for each field of `Options`."""
    signature = inspect.signature(command)
    file, *own, _ = signature.parameters.values()
    flags = map(_parameter, option_table())
    command.__signature__ = signature.replace(parameters=[file, *flags, *own])  # type: ignore[attr-defined]
    return command
