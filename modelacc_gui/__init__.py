"""ModelAcc: how good is this model, really?

The public Python surface is what `__all__` lists. Every submodule is private and may change.
"""

from typing import TYPE_CHECKING

from modelacc_gui.errors import InputError
from modelacc_gui.version import VERSION

if TYPE_CHECKING:
    from modelacc_gui.api.functions import (
        evaluate,
        evaluate_file,
        evaluate_table,
        plot,
        show,
        write_report,
    )
    from modelacc_gui.api.score_tables import bias_variance, learning_curve, rank, simplest

__version__ = VERSION
__all__ = [
    "InputError",
    "bias_variance",
    "evaluate",
    "evaluate_file",
    "evaluate_table",
    "learning_curve",
    "plot",
    "rank",
    "show",
    "simplest",
    "write_report",
]


def __getattr__(name: str) -> object:
    # Imported late, so that starting the window or asking for help does not pay for it.
    if name in __all__:
        from modelacc_gui.api import functions, score_tables

        return getattr(functions if hasattr(functions, name) else score_tables, name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
