"""What the window and the command line do before their imports. A user's Python is left alone."""

import gc
import os

_SHORTEST_BLAS_WAIT = "4"
_LARGEST_REUSED_BLOCK = 32_000_000


def prepare_for_imports() -> None:
    """The caller turns the collector on again, or runs it itself."""
    gc.disable()  # Collecting during the imports finds nothing.
    # Or else numpy's idle threads spin for a tenth of a second, on a core that reading needs.
    os.environ.setdefault("OPENBLAS_THREAD_TIMEOUT", _SHORTEST_BLAS_WAIT)
    # glibc reuses freed blocks up to the largest that it has seen (mallopt(3), M_MMAP_THRESHOLD).
    # Until then, each block of a file costs thousands of fresh pages.
    bytes(_LARGEST_REUSED_BLOCK)
