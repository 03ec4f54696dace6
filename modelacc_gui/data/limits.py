"""The sizes past which input is refused instead of exhausting memory."""

from modelacc_gui.data.free_memory import free_memory
from modelacc_gui.errors import InputError

LIMITS = {
    "rows": 200_000_000,
    "columns": 5_000,
    "classes": 2_000,
    "models": 100,
    "bytes when unpacked": 8_000_000_000,
}
_ADVICE = {
    "rows": " Group equal rows and give a count column instead.",
    "classes": " If it holds quantities, set the task to regression.",
}
_BYTES_A_ROW = 45
"""For a truth and one score: the column, its sorted copy and the room to sort it."""
_BYTES_A_CELL = 20
_SURELY_FITS = 200_000_000


def check_limit(what: str, amount: int, holder: str) -> None:
    if amount > LIMITS[what]:
        raise InputError(
            f"{holder} has more than {LIMITS[what]:,} {what}, which is the limit."
            + _ADVICE.get(what, "")
        )


def check_shape(rows: int, columns: int, holder: str) -> None:
    check_limit("rows", rows, holder)
    check_limit("columns", columns, holder)


def check_memory(rows: int, parsed_columns: int, holder: str) -> None:
    """Refuse a table that would not fit in memory.

    `parsed_columns` are those that are held whether or not they have a role.
    """
    needed = rows * (_BYTES_A_ROW + _BYTES_A_CELL * parsed_columns)
    if needed <= _SURELY_FITS:
        return
    free = free_memory()
    if needed > free:
        raise InputError(
            f"{holder} needs about {needed / 1e9:.1f} GB of memory, and {free / 1e9:.1f} GB is "
            "free. Save only the columns that you need, as Parquet. Or reduce it to counts with "
            "evaluate_table, through DuckDB or Spark."
        )
