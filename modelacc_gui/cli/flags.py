"""The options that several commands share."""

from pathlib import Path
from typing import Annotated, Any, Literal

import typer


def column(meaning: str, *names: str) -> Any:
    return typer.Option(*names, help=meaning, metavar="COL", show_default=False)


File = Annotated[
    str, typer.Argument(metavar="FILE", help="A table, a folder of part files, or a saved review.")
]
Format = Annotated[
    Literal["text", "json", "html", "pdf"] | None,
    typer.Option("--format", help="Default: what the extension of -o says, else text."),
]
Output = Annotated[Path | None, typer.Option("-o", "--output", metavar="FILE", help="Write here.")]
RowView = Annotated[str | None, typer.Option(metavar="NAME", help="The sheet of a workbook.")]
Decimal = Annotated[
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
Truth = Annotated[str | None, column("The true class or value.")]
Id = Annotated[str | None, column("What identifies a case.", "--id")]
Fold = Annotated[str | None, column("The cross-validation fold.")]
ModelColumn = Annotated[str | None, column("In long form, the model's name.")]
