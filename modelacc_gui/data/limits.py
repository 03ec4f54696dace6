"""The sizes past which input is refused instead of exhausting memory."""

from modelacc_gui.errors import InputError

LIMITS = {
    # Qt's table view hangs once its rows pass 2³¹ pixels, at about 70 million.
    "rows": 50_000_000,
    "columns": 5_000,
    "cells": 1_000_000_000,
    "classes": 2_000,
    "models": 100,
    "bytes when unpacked": 8_000_000_000,
}
_ADVICE = {
    "rows": " Group equal rows and give a count column instead.",
    "classes": " If it holds quantities, set the task to regression.",
}


def check_limit(what: str, amount: int, holder: str) -> None:
    if amount > LIMITS[what]:
        raise InputError(
            f"{holder} has more than {LIMITS[what]:,} {what}, which is the limit."
            + _ADVICE.get(what, "")
        )


def check_shape(rows: int, columns: int, holder: str) -> None:
    for what, amount in (("rows", rows), ("columns", columns), ("cells", rows * columns)):
        check_limit(what, amount, holder)
