"""Installed fonts for the characters that matplotlib's own font lacks, such as Chinese or Thai."""

from contextlib import suppress
from dataclasses import replace
from functools import cache

from matplotlib.artist import Artist
from matplotlib.font_manager import (
    FontEntry,
    FontProperties,
    findfont,
    findSystemFonts,
    fontManager,
    get_font,
)
from matplotlib.text import Text


def add_fallbacks(artist: Artist) -> None:
    """Give every text in the artist the further font families that it needs."""
    for text in artist.findobj(Text):
        families = text.get_fontfamily()
        needed = dict.fromkeys(_fallback(character) for character in text.get_text())
        if missing := [family for family in needed if family and family not in families]:
            text.set_fontfamily([*families, *missing])


def text_width(text: str, bold: bool = False) -> float:
    """In units of the font size. A sum over characters, as laying out thousands of labels takes seconds."""
    return max(sum(_advance(character, bold) for character in line) for line in text.split("\n"))


@cache
def _advance(character: str, bold: bool) -> float:
    font = get_font(findfont(FontProperties(family=_fallback(character), weight=700 if bold else 400)))
    font.set_size(100, 72)
    is_known = font.get_char_index(ord(character))
    return font.load_char(ord(character)).linearHoriAdvance / 2**16 / 100 if is_known else 1.0


@cache
def _fallback(character: str) -> str | None:
    """The family to draw a character in, unless the default font has it or no font does."""
    if character.isascii() or get_font(findfont(FontProperties())).get_char_index(ord(character)):
        return None
    for entry in _installed():
        with suppress(OSError, RuntimeError):  # the file may be gone or unreadable
            if get_font(entry.fname).get_char_index(ord(character)):
                # Let it stand in for a weight that its family lacks, or matplotlib logs a warning.
                weights = {other.weight for other in fontManager.ttflist if other.name == entry.name}
                fontManager.ttflist += [replace(entry, weight=weight) for weight in {400, 700} - weights]
                return entry.name
    return None


@cache
def _installed() -> list[FontEntry]:
    """Upright sans-serif fonts come first. matplotlib's list omits any installed since its first run."""
    for path in set(findSystemFonts()) - {entry.fname for entry in fontManager.ttflist}:
        with suppress(OSError, RuntimeError):  # such as a bitmap font
            fontManager.addfont(path)
    # "Last Resort" has a box for every character.
    real = [entry for entry in fontManager.ttflist if "LastResort" not in entry.name.replace(" ", "")]
    return sorted(real, key=lambda entry: (entry.style != "normal", "Sans" not in entry.name, entry.name))
