"""What the window and the command line do before their imports. A user's Python is left alone."""

import gc
import os

_SHORTEST_BLAS_WAIT = "4"


def prepare_for_imports() -> None:
    """The caller turns the collector on again, or runs it itself."""
    gc.disable()  # Collecting during the imports finds nothing.
    # Or else numpy's idle threads spin for a tenth of a second, on a core that reading needs.
    os.environ.setdefault("OPENBLAS_THREAD_TIMEOUT", _SHORTEST_BLAS_WAIT)
