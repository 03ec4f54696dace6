"""The failures that are part of normal use, and the hook through which long work is stopped."""

from collections.abc import Callable


class InputError(ValueError):
    """The user's file or request cannot be used. The message names the cause."""


class Unavailable(InputError):
    """An analysis does not apply to this data. The message says why."""


class Cancelled(Exception):
    """Raised inside long work when nobody wants its result any more."""


Progress = Callable[[float], None]
"""Long work calls this with the share done, or -1 for "no news". It may raise `Cancelled`."""


def ignore_progress(share: float) -> None:
    """The `Progress` of callers that neither show it nor cancel."""
