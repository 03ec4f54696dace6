"""Names, counts and numbers as they stand in a sentence."""

import math
import re
from collections import Counter
from collections.abc import Iterable, Sequence
from decimal import Decimal

_PLAIN_SIZES = (1e-9, 1e15)
"""Outside these, a number written out in full has too many zeros to count."""
_RAISED = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")
_MIDNIGHT = re.compile(r"(\d{4}-\d\d-\d\d)[ T]00:00:00(\.0+)?")


def cut_off(text: str, length: int) -> str:
    """The start of a long text."""
    return text if len(text) <= length else text[: length - 1] + "…"


def shorten(name: str, length: int = 60) -> str:
    """A long name without its middle, since names of one family differ most often at the end."""
    if len(name) <= length:
        return name
    tail = (length - 1) // 2
    return f"{name[: length - 1 - tail]}…{name[len(name) - tail :]}"


def shortened_apart(names: Sequence[str], length: int) -> list[str]:
    """Each name shortened, unless it would then read the same as another."""
    uses = Counter(shorten(name, length) for name in set(names))
    return [shorten(name, length) if uses[shorten(name, length)] == 1 else name for name in names]


def digits(value: float, significant: int = 6) -> str:
    """A number to so many digits, written out: 1,000,000 and 0.00005, never 1e6 or 5e-05."""
    if not math.isfinite(value):
        return "no value" if math.isnan(value) else str(value).replace("-", "−").replace("inf", "∞")
    size = Decimal(f"{abs(value):.{significant}g}")
    sign = "−" if value < 0 else ""
    smallest, largest = _PLAIN_SIZES
    if not value or smallest <= abs(value) < largest:
        return f"{sign}{size:,f}"
    power = size.adjusted()
    return f"{sign}{size.scaleb(-power).normalize():f} × 10{str(power).translate(_RAISED)}"


def without_midnight(cell: str) -> str:
    """A date that was stored as a moment, without the time of day that it never had."""
    found = _MIDNIGHT.fullmatch(cell)
    return found[1] if found else cell


def listing(names: Iterable[str], most: int = 8) -> str:
    quoted = [f"'{shorten(name)}'" for name in names]
    more = f" and {len(quoted) - most:,} more" if len(quoted) > most else ""
    return ", ".join(quoted[:most]) + more


def plural(noun: str) -> str:
    if re.search("[^aeiou]y$", noun):
        return f"{noun[:-1]}ies"
    return f"{noun}es" if noun.endswith(("s", "x")) else f"{noun}s"


def counted(number: float, noun: str) -> str:
    return f"{number:,.0f} {noun if number == 1 else plural(noun)}"


def and_list(items: Sequence[str], most: int = 6) -> str:
    shown = [*items[:most], f"{len(items) - most} more"] if len(items) > most + 1 else list(items)
    return " and ".join(filter(None, [", ".join(shown[:-1]), *shown[-1:]]))
