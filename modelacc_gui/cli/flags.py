"""The options that several commands share."""

import shlex
from collections import Counter
from collections.abc import Callable
from pathlib import Path
from types import NoneType
from typing import Any, get_args

import click

from modelacc_gui.data.roles import roles_of
from modelacc_gui.data.table import DecimalMark
from modelacc_gui.errors import InputError
from modelacc_gui.request.options import Names, Option, Paths, option_table
from modelacc_gui.request.thresholds import Thresholds

Decorator = Callable[[Callable[..., None]], Callable[..., None]]
_REPEATABLE = (Names, Thresholds | None, Paths)


class StrictCommand(click.Command):
    """A command that refuses a flag given twice, where the parser would silently use the last."""

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        _, _, given = self.make_parser(ctx).parse_args(list(args))
        for parameter, times in Counter(given).items():
            if times > 1 and not parameter.multiple and not getattr(parameter, "is_flag", False):
                raise InputError(
                    f"{parameter.opts[-1]} takes one value, and is given {times} times."
                )
        return super().parse_args(ctx, args)


def together(*decorators: Decorator) -> Decorator:
    """One decorator for several flags, which are listed in this order."""

    def decorate(command: Callable[..., None]) -> Callable[..., None]:
        for decorator in reversed(decorators):
            command = decorator(command)
        return command

    return decorate


def one_of(literal: Any) -> click.Choice[str]:
    return click.Choice(get_args(literal))


def column(flag: str, meaning: str, multiple: bool = False) -> Decorator:
    return click.option(flag, help=meaning, metavar="COL", multiple=multiple)


def role(kind: type, name: str, parameter: str | None = None) -> Decorator:
    meaning = roles_of(kind)[name].meaning
    return click.option(as_flag(name), parameter or name, help=meaning, metavar="COL")


def as_flag(option: str, value: str | None = None) -> str:
    flag = "--" + option.replace("_", "-")
    return flag if value is None else f"{flag} {shlex.quote(value)}"


file = click.argument("file", metavar="FILE")
reading = together(
    click.option("--sheet", metavar="NAME", help="The sheet of a workbook."),
    click.option("--decimal", type=one_of(DecimalMark), help="The decimal mark, if ambiguous."),
    click.option("--encoding", metavar="NAME", help="Of a text file. Default: UTF-8."),
)
writing = together(
    click.option(
        "--format",
        "kind",
        type=click.Choice(["text", "json", "html", "pdf", "xlsx"]),
        help="Default: what the extension of -o says, else text.",
    ),
    click.option("-o", "--output", type=Path, metavar="FILE", help="Write here."),
)
direction = click.option(
    "--higher-is-better/--lower-is-better",
    default=None,
    help="Needed unless a name or the scores tell.",
)


def _value_type(kind: Any) -> Any:
    """Text, unless the field holds a number or one of a few words."""
    own = [each for each in get_args(kind) if each is not NoneType]
    if own in ([int], [float]):
        return own[0]
    if len(own) == 1 and get_args(own[0]):
        return one_of(own[0])
    return str


def _flag_of(option: Option) -> Decorator:
    flag = as_flag(option.name)
    if option.kind is bool:
        return click.option(flag, is_flag=True, help=option.flag.help)
    return click.option(
        flag,
        type=_value_type(option.kind),
        multiple=option.kind in _REPEATABLE,
        help=option.flag.help,
        metavar=option.flag.metavar,
    )


of_options = together(*map(_flag_of, option_table()))
"""One flag for each field of `Options`."""
