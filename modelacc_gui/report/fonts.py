"""Fonts for the letters that matplotlib's own lacks. The window finds them by itself."""

import re
from contextlib import suppress
from functools import cache, lru_cache
from pathlib import Path

from matplotlib import font_manager, ft2font

_OWN = "DejaVu Sans"


@cache
def _system_fonts() -> list[str]:
    """Plain sans-serif ones first."""
    odd = re.compile(r"(?i)bold|black|italic|oblique|light|thin|serif|mono|emoji|lastresort")
    return sorted(
        font_manager.findSystemFonts(), key=lambda path: (bool(odd.search(Path(path).name)), path)
    )


def _lacking(path: str, letters: set[str]) -> set[str]:
    try:
        font = ft2font.FT2Font(path)
    except (RuntimeError, OSError):
        return letters
    return {letter for letter in letters if not font.get_char_index(ord(letter))}


@lru_cache(maxsize=256)
def families_for(text: str) -> list[str]:
    families = [_OWN]
    letters = {letter for letter in text if not letter.isascii()}
    if letters:
        letters = _lacking(font_manager.findfont(_OWN), letters)
    for path in _system_fonts() if letters else ():
        rest = _lacking(path, letters)
        if rest != letters:
            with suppress(RuntimeError, NotImplementedError):
                font_manager.fontManager.addfont(path)
                families.append(ft2font.FT2Font(path).family_name)
                letters = rest
        if not letters:
            break
    return families
