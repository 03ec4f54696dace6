"""The `modelacc` command."""

import gc
import io
import sys

from modelacc_gui.cli.listing import SUMMARIES, listing_only
from modelacc_gui.errors import InputError
from modelacc_gui.quick_start import prepare_for_imports


def main() -> None:
    if not SUMMARIES.keys() & sys.argv[1:]:
        listing_only()(prog_name="modelacc")
        return
    prepare_for_imports()
    from modelacc_gui.cli.commands import app
    from modelacc_gui.cli.flags import as_flag

    if isinstance(sys.stderr, io.TextIOWrapper):
        # As standard output is. On Windows, a pipe would otherwise get escapes for non-Latin names.
        sys.stderr.reconfigure(encoding="utf-8", errors="backslashreplace")
    gc.freeze()
    gc.enable()

    try:
        app(prog_name="modelacc")
    except InputError as error:
        print(f"Error: {error.caution.told(as_flag)}", file=sys.stderr)
        sys.exit(2)
    except MemoryError:
        print("Error: there is not enough memory for this file.", file=sys.stderr)
        sys.exit(2)
    finally:
        gc.freeze()  # Or else the exit spends a twentieth of a short run on collecting.
