"""The list of commands, which is shown without importing what they need."""

import click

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


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        """In the order of their summaries, which starts with the one most used."""
        return list(SUMMARIES)


def without_commands() -> click.Group:
    group = _Commands(
        help="How good is this model, really? For the window, run modelacc-gui.",
        epilog="\b\nExamples:\n  modelacc report predictions.csv\n  modelacc report --help",
    )
    return click.version_option(VERSION, message="ModelAcc %(version)s", help="Show it.")(group)


def listing_only() -> click.Group:
    """For arguments that name no command, and so can run none."""
    group = without_commands()
    for name, summary in SUMMARIES.items():
        group.add_command(click.Command(name, short_help=summary))
    return group
