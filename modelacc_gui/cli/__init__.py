"""The `modelacc` command."""

import sys

from modelacc_gui.errors import InputError


def main() -> None:
    from modelacc_gui.cli.commands import app

    try:
        app(prog_name="modelacc")
    except InputError as error:
        print(f"Error: {error}", file=sys.stderr)
        sys.exit(2)
    except MemoryError:
        print("Error: there is not enough memory for this file.", file=sys.stderr)
        sys.exit(2)
