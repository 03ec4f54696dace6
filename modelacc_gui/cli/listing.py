"""The list of commands, which is shown without importing what they need."""

from typing import Annotated

import typer

from modelacc_gui.version import VERSION

SUMMARIES = {
    "report": "Evaluate predictions, or re-run a saved review.",
    "decide": "Write each row's repaired score and decision, by a saved review.",
    "simplest": "Occam's razor on the results of a search.",
    "learning-curve": "Would more data help? Scores by training size, or by epoch.",
    "rank": "Compare models across datasets.",
    "bias-variance": "Split the error of repeated predictions into bias, variance and noise.",
    "install-launcher": "Add ModelAcc to the desktop and the application menu, for this user.",
}


def _show_version(wanted: bool) -> None:
    if wanted:
        print(f"ModelAcc {VERSION}")
        raise typer.Exit


def _common(
    version: Annotated[
        bool, typer.Option("--version", callback=_show_version, help="Show it.")
    ] = False,
) -> None:
    pass


def without_commands() -> typer.Typer:
    return typer.Typer(
        callback=_common,
        help="How good is this model, really? For the window, run modelacc-gui.",
        epilog="\b\nExamples:\n  modelacc report predictions.csv\n  modelacc report --help",
        no_args_is_help=True,
        add_completion=False,
        rich_markup_mode=None,
        pretty_exceptions_enable=False,
    )


def listing_only() -> typer.Typer:
    """For arguments that name no command, and so can run none."""
    app = without_commands()
    for name, summary in SUMMARIES.items():
        app.command(name, short_help=summary)(lambda: None)
    return app
