"""Names and counts as they stand in a sentence."""

from collections.abc import Iterable, Sequence


def shorten(text: str, length: int = 60) -> str:
    return text if len(text) <= length else text[: length - 1] + "…"


def listing(names: Iterable[str], most: int = 8) -> str:
    quoted = [f"'{shorten(name)}'" for name in names]
    more = f" and {len(quoted) - most:,} more" if len(quoted) > most else ""
    return ", ".join(quoted[:most]) + more


def counted(number: float, noun: str) -> str:
    plural = "es" if noun.endswith(("s", "x")) else "s"
    if number == 1:
        plural = ""
    return f"{number:,.0f} {noun}{plural}"


def and_list(items: Sequence[str], most: int = 6) -> str:
    shown = [*items[:most], f"{len(items) - most} more"] if len(items) > most + 1 else list(items)
    return " and ".join(filter(None, [", ".join(shown[:-1]), *shown[-1:]]))
