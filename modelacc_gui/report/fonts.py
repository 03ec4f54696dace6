"""The bundled typeface, how wide it sets a text, and the system's fonts for other scripts."""

import re
import unicodedata
from contextlib import suppress
from functools import cache
from importlib.resources import files
from pathlib import Path

from matplotlib import font_manager, ft2font, get_data_path

_FOLDER = Path(str(files("modelacc_gui.resources").joinpath("fonts")))
_REGULAR = str(_FOLDER / "OpenSans-Regular.ttf")
_SEMIBOLD = str(_FOLDER / "OpenSans-Semibold.ttf")
_SYMBOLS = str(Path(get_data_path(), "fonts", "ttf", "DejaVuSans.ttf"))
_UNPRINTABLE = ("Cc", "Cs", "Co", "Cn")
"""Unicode's categories of controls, surrogates, private and unassigned letters."""
_INVISIBLE = ("Cf", "Mn", "Me")
_MEASURED_AT = 100
_WIDTH_OF_A_DIGIT = 1171 / 2048
"""Letters are measured against it, since matplotlib's units vary by release."""


@cache
def _system_fonts() -> list[str]:
    """Plain sans-serif ones first."""
    odd = re.compile(r"(?i)bold|black|italic|oblique|light|thin|serif|mono|emoji")
    found = [path for path in font_manager.findSystemFonts() if "lastresort" not in path.lower()]
    return sorted(found, key=lambda path: (bool(odd.search(Path(path).name)), path))


@cache
def _code_points(path: str) -> frozenset[int]:
    try:
        return frozenset(ft2font.FT2Font(path).get_charmap())
    except (RuntimeError, OSError):
        return frozenset()


@cache
def _family_of(path: str) -> str | None:
    """Also makes the font known to matplotlib. None if it cannot draw with it."""
    with suppress(RuntimeError, NotImplementedError):
        font_manager.fontManager.addfont(path)
        return ft2font.FT2Font(path).family_name
    return None


@cache
def _font_with(letter: str) -> str | None:
    for path in (_REGULAR, _SYMBOLS):
        if ord(letter) in _code_points(path):
            return path
    having = (path for path in _system_fonts() if ord(letter) in _code_points(path))
    return next(filter(_family_of, having), None)


def _fonts_for(text: str) -> list[str]:
    needed = [_font_with(letter) for letter in sorted(set(text)) if not letter.isascii()]
    return list(dict.fromkeys(filter(None, [_REGULAR, _SYMBOLS, *needed])))


def families_for(text: str) -> list[str]:
    return list(dict.fromkeys(filter(None, map(_family_of, _fonts_for(text)))))


def folders_for(text: str) -> list[str]:
    return list(dict.fromkeys(str(Path(path).parent) for path in _fonts_for(text)))


def _printable_letter(letter: str) -> str:
    if letter == "\n":
        return letter
    if letter.isspace() and letter != "\N{NO-BREAK SPACE}":
        return " "
    category = unicodedata.category(letter)
    if category == "Cf" or (category not in _UNPRINTABLE and _font_with(letter)):
        return letter
    return f"[U+{ord(letter):04X}]"


def printable(text: str) -> str:
    """A letter that no font has is given by its code, since empty boxes all look alike."""
    if text.isascii() and text.isprintable():
        return text
    return "".join(map(_printable_letter, text))


@cache
def _advance(letter: str, is_bold: bool) -> float:
    """As a share of the size of the type."""
    if unicodedata.category(letter) in _INVISIBLE:
        return 0.0
    if ord(letter) not in _code_points(_REGULAR):
        return 1.0
    font = ft2font.FT2Font(_SEMIBOLD if is_bold else _REGULAR)
    font.set_size(_MEASURED_AT, 72)
    digit_zero = font.load_char(ord("0")).linearHoriAdvance
    return _WIDTH_OF_A_DIGIT * font.load_char(ord(letter)).linearHoriAdvance / digit_zero


def text_width(text: str, size: float, is_bold: bool = False) -> float:
    """Of its longest line, in points."""
    lines = text.split("\n")
    return size * max(sum(_advance(letter, is_bold) for letter in line) for line in lines)


def _pieces(word: str, room: float, size: float, is_bold: bool) -> list[str]:
    """A word that is too long for a line, parted at its joints where it has any."""
    pieces = [""]
    for joint in re.findall(r"[^_/.-]*[_/.-]*", word):
        for part in [joint] if text_width(joint, size, is_bold) <= room else joint:
            if pieces[-1] and text_width(pieces[-1] + part, size, is_bold) > room:
                pieces.append("")
            pieces[-1] += part
    return pieces


def wrapped(text: str, room: float, size: float, is_bold: bool = False) -> str:
    """With line breaks, so that no line is wider than the room."""
    if text_width(text, size, is_bold) <= room:
        return text
    lines: list[str] = []
    for paragraph in text.split("\n"):
        lines.append("")
        for word in paragraph.split(" "):
            longer = f"{lines[-1]} {word}" if lines[-1] else word
            if text_width(longer, size, is_bold) <= room:
                lines[-1] = longer
                continue
            if not lines[-1]:
                lines.pop()
            lines += _pieces(word, room, size, is_bold)
    return "\n".join(lines)
