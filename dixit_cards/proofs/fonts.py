"""Drawing people's words on pictures: in EB Garamond, which is installed with us, or else in one of the system's fonts.

Garamond has the Latin, Greek and Cyrillic letters. No character is ever drawn as an empty box.
"""

import os
import re
import unicodedata
from collections.abc import Iterator
from contextlib import suppress
from functools import cache, lru_cache
from importlib.resources import files
from itertools import groupby
from pathlib import Path

from anyascii import anyascii
from PIL import ImageDraw, ImageFont, features

from dixit_cards.text import in_lines, tidy

Ink = str | int | tuple[int, int, int]

_WEIGHT = 520  # a little heavier than regular (400), so that small and light-on-dark letters hold
_PROBE_PX = 24
_IN_NO_FONT = "\U0010fffd"  # so a font draws its "missing" box for it
_FONT_SUFFIXES = (".ttf", ".otf", ".ttc")
_STYLED = ("bold", "italic", "oblique", "light", "thin", "black", "mono", "math", "condensed")
_ALL_BOXES = ("lastresort", "adobeblank")  # these claim every character, and draw none
_JOINERS = "\u200c\u200d\ufe0e\ufe0f"
_UNSPACED = "\u3000-\u30ff\u3400-\u9fff"  # Chinese and Japanese, in which a line may break anywhere
_SHAPED_SCRIPTS = range(0x0590, 0x1100)  # Hebrew to Myanmar: written right to left, or with letters that join


def _own_font() -> Path:
    return Path(str(files("fontpkg_eb_garamond") / "files" / "EBGaramond[wght].ttf"))


def _font_folders() -> Iterator[Path]:
    yield from map(Path, ("/usr/share/fonts", "/usr/local/share/fonts", "/System/Library/Fonts", "/Library/Fonts"))
    with suppress(RuntimeError):  # there may be no home folder
        yield from (Path.home() / name for name in (".fonts", ".local/share/fonts", "Library/Fonts"))
    for variable, below in (("WINDIR", "Fonts"), ("LOCALAPPDATA", "Microsoft/Windows/Fonts")):
        if variable in os.environ:
            yield Path(os.environ[variable], below)


@cache
def _system_fonts() -> list[Path]:
    """Regular styles first, and among those the serif ones, which go best with Garamond."""

    def preference(path: Path) -> tuple[bool, bool, str]:
        name = path.stem.lower()
        return any(style in name for style in _STYLED), "serif" not in name, name

    found = (path for folder in _font_folders() for path in folder.rglob("*") if path.suffix.lower() in _FONT_SUFFIXES)
    return sorted((path for path in found if path.stem.lower() not in _ALL_BOXES), key=preference)


@lru_cache(maxsize=64)
def _font(path: Path, size_px: int) -> ImageFont.FreeTypeFont:
    font = ImageFont.truetype(path, size_px)
    if path == _own_font():
        font.set_variation_by_axes([_WEIGHT])
    return font


@lru_cache(maxsize=16)
def _probe(path: Path) -> ImageFont.FreeTypeFont:
    return ImageFont.truetype(path, _PROBE_PX, layout_engine=ImageFont.Layout.BASIC)


@cache
def _has(path: Path, character: str) -> bool:
    if character == " " or character in _JOINERS:
        return True
    try:
        drawn, box = (bytes(_probe(path).getmask(sign)) for sign in (character, _IN_NO_FONT))
    except OSError:
        return False  # a damaged font, or one of fixed-size pictures such as emoji
    return any(drawn) and drawn != box


def lacks_shaping(text: str) -> bool:
    """Whether Pillow would draw these letters unjoined, or in the wrong order. Its wheels need FriBiDi for them."""
    return any(ord(sign) in _SHAPED_SCRIPTS for sign in text) and not features.check("raqm")


@cache
def _font_with(characters: str) -> Path | None:
    """The first font that draws all of these."""
    if lacks_shaping(characters):
        return None
    if all(_has(_own_font(), sign) for sign in characters):
        return _own_font()
    return next((path for path in _system_fonts() if all(_has(path, sign) for sign in characters)), None)


def undrawable(text: str) -> list[str]:
    """The characters that no font at hand has."""
    return [sign for sign in dict.fromkeys(tidy(text)) if _font_with(sign) is None]


def _spelt_out(text: str) -> str:
    """With Latin letters in the place of the characters that no font has."""
    text = tidy(text)
    for sign in undrawable(text):
        text = text.replace(sign, anyascii(sign) or "?")
    return text


def _runs(text: str) -> list[tuple[Path, str]]:
    """The text in pieces, each with its font."""
    text = _spelt_out(text)
    needs_one_font = any(ord(sign) in _SHAPED_SCRIPTS or unicodedata.combining(sign) for sign in text)
    if needs_one_font and (path := _font_with(text)):
        return [(path, text)]
    return [(path or _own_font(), "".join(signs)) for path, signs in groupby(text, _font_with)]


def text_width(text: str, size_px: int) -> float:
    return sum(_font(path, size_px).getlength(run) for path, run in _runs(text))


def wrapped(text: str, size_px: int, width_px: float) -> list[str]:
    """Lines that fit the width, but for a single word that is wider."""
    words = re.findall(f" ?(?:[{_UNSPACED}][、。]?|[^ {_UNSPACED}]+)", text)
    return in_lines(words, lambda line: text_width(line, size_px) <= width_px)


def shortened(text: str, size_px: int, width_px: float) -> str:
    """As much of the text as fits the width, with an ellipsis if that is not all."""
    if text_width(text, size_px) <= width_px:
        return text
    kept = ""
    for sign in text:
        if text_width(f"{kept}{sign}…", size_px) > width_px:
            break
        kept += sign
    return f"{kept.rstrip()}…"


def shortened_id(text: str, size_px: int, width_px: float) -> str:
    """As `shortened`, but a card's id keeps its number."""
    name, slash, number = text.rpartition("/")
    if slash and number.isdecimal():
        return f"{shortened(name, size_px, width_px - text_width(slash + number, size_px))}/{number}"
    return shortened(text, size_px, width_px)


def draw_text(draw: ImageDraw.ImageDraw, text: str, left: float, baseline: float, size_px: int, ink: Ink) -> None:
    for path, run in _runs(text):
        font = _font(path, size_px)
        draw.text((left, baseline), run, ink, font, anchor="ls")
        left += font.getlength(run)


def draw_centred(draw: ImageDraw.ImageDraw, text: str, middle: float, baseline: float, size_px: int, ink: Ink) -> None:
    draw_text(draw, text, middle - text_width(text, size_px) / 2, baseline, size_px, ink)
