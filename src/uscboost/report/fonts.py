"""Fonts for the characters that matplotlib's own lacks, such as Chinese ones."""

from contextlib import suppress
from functools import cache

from matplotlib import font_manager
from matplotlib.figure import Figure
from matplotlib.ft2font import FT2Font
from matplotlib.text import Text

_USUAL = "DejaVu Sans"


def find_glyphs(drawn: Figure) -> bool:
    """Let the figure's text fall back on the system's fonts. Has every character a glyph now?"""
    texts = drawn.findobj(Text)
    characters = frozenset("".join(text.get_text() for text in texts)) - {"\n"}
    lacking = _lacking(font_manager.get_font(font_manager.findfont(_USUAL)), characters)
    if lacking:
        families, lacking = _fallbacks(lacking)
        for text in texts:
            text.set_fontfamily([_USUAL, *families])
    return not lacking


@cache
def _fallbacks(lacking: frozenset[str]) -> tuple[list[str], frozenset[str]]:
    """The families that have some of these characters, and the characters that none has."""
    families = []
    # Not matplotlib's stored list, which misses fonts that were installed after it was made.
    for file in sorted(font_manager.findSystemFonts()):
        with suppress(OSError, RuntimeError):  # a damaged font, or one of bitmaps
            font = FT2Font(file)
            rest = _lacking(font, lacking)
            # A "last resort" font has a box for every character.
            if rest < lacking and "lastresort" not in font.family_name.lower().replace(" ", ""):
                font_manager.fontManager.addfont(file)
                families.append(font.family_name)
                lacking = rest
        if not lacking:
            break
    return families, lacking


def _lacking(font: FT2Font, characters: frozenset[str]) -> frozenset[str]:
    return frozenset(each for each in characters if not font.get_char_index(ord(each)))
