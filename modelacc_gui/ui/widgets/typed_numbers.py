"""Reading the numbers that are typed into the window, under the user's locale."""

import re

import numpy as np
from PySide6.QtCore import QLocale

from modelacc_gui.data.numbers import typed_number
from modelacc_gui.errors import InputError

_THOUSANDS_OR_FRACTION = re.compile(r"[^\d.,]*[1-9]\d{0,2}(?P<mark>[.,])\d{3}[^\d.,]*")
_NUMBER_WITH_MARKS = re.compile(r"(?<![\w.])\d+(?:[.,]\d+)+")


def read_number(text: str) -> float:
    """The number in a box. One that reads two ways is refused, with a spelling for each."""
    if text.startswith("%"):  # As in Turkish.
        text = text.removeprefix("%") + "%"
    doubtful = _THOUSANDS_OR_FRACTION.fullmatch(text)
    # The locale cannot settle it: the window itself writes 1,000 and 1.234 the English way.
    if doubtful and "," in (doubtful["mark"], QLocale().decimalPoint()):
        thousands = text.replace(doubtful["mark"], "")
        fraction = re.sub(r"(?<=[.,]\d{3})", "0", text)
        raise InputError(
            f"'{text}' could hold a decimal mark or a thousands separator. "
            f"Type {thousands} or {fraction}."
        )
    return typed_number(text)


def with_plain_numbers(text: str, shown: str) -> str:
    """The text with each number written as a program would. Those in `shown` already are."""
    already_plain = set(_NUMBER_WITH_MARKS.findall(shown))

    def plain(number: re.Match[str]) -> str:
        if number[0] in already_plain:
            return number[0]
        return np.format_float_positional(read_number(number[0]), trim="-")

    return _NUMBER_WITH_MARKS.sub(plain, text)
