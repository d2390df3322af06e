"""Colour, brightness and mood words for a picture. Bots play by these, so untagged cards work too."""

from collections import Counter
from functools import cache
from typing import NamedTuple

from PIL import Image

# Each colour with the hue, in degrees, at which it ends.
_HUES = (
    ("red", 14),
    ("orange", 40),
    ("yellow", 68),
    ("green", 160),
    ("turquoise", 192),
    ("blue", 252),
    ("purple", 300),
    ("pink", 342),
    ("red", 361),
)
_WARM = ("red", "orange", "yellow", "pink", "brown")
_COLD = ("turquoise", "blue", "purple")
_NEUTRAL = ("black", "white", "grey")

# Saturations and values, from 0 to 1.
_BLACK_VALUE = 0.14  # below this, no hue shows
_NEUTRAL_SATURATION = 0.14
_GREY_VALUE, _WHITE_VALUE = 0.27, 0.8  # where each begins
_BROWN_VALUE = 0.62  # an orange below this
_PINK_SATURATION, _PINK_VALUE = 0.42, 0.7  # a red that is paler and lighter than these

# The share of a picture from which a colour is named. A patch of colour catches the eye sooner than as much grey.
_COLOUR_SHARE, _NEUTRAL_SHARE = 0.1, 0.22
_MOST_COLOURS = 3

_GRID = (12, 18)
_HUE_STEPS, _STEPS = 64, 16  # coarse, so that the cache of names stays small


class _Measures(NamedTuple):
    light: float  # these three run from 0 to 1
    saturation: float
    contrast: float
    warmth: float  # from -1, all cold colours, to 1, all warm ones


class _Mood(NamedTuple):
    """A word, and the measures that must lie above and below these limits for it."""

    word: str
    above: dict[str, float]
    below: dict[str, float]

    def suits(self, measures: _Measures) -> bool:
        is_above = all(getattr(measures, name) > limit for name, limit in self.above.items())
        return is_above and all(getattr(measures, name) < limit for name, limit in self.below.items())


_MOODS = (
    _Mood("dark", above={}, below={"light": 0.3}),
    _Mood("bright", above={"light": 0.64}, below={}),
    _Mood("vivid", above={"saturation": 0.55, "light": 0.35}, below={}),
    _Mood("pale", above={"light": 0.5}, below={"saturation": 0.25}),
    _Mood("warm", above={"warmth": 0.55}, below={}),
    _Mood("cold", above={}, below={"warmth": -0.6}),
    _Mood("gloomy", above={}, below={"light": 0.4, "saturation": 0.4}),
    _Mood("cheerful", above={"light": 0.55, "saturation": 0.38}, below={}),
    _Mood("calm", above={}, below={"contrast": 0.1}),
    _Mood("dramatic", above={"contrast": 0.22}, below={}),
)


@cache
def _colour_name(hue_step: int, saturation_step: int, value_step: int) -> str:
    hue = (hue_step + 0.5) * 360 / _HUE_STEPS
    saturation, value = saturation_step / (_STEPS - 1), value_step / (_STEPS - 1)
    if value < _BLACK_VALUE:
        return "black"
    if saturation < _NEUTRAL_SATURATION:
        if value > _WHITE_VALUE:
            return "white"
        return "grey" if value > _GREY_VALUE else "black"
    name = next(name for name, end in _HUES if hue < end)
    if name == "orange" and value < _BROWN_VALUE:
        return "brown"
    if name == "red" and saturation < _PINK_SATURATION and value > _PINK_VALUE:
        return "pink"
    return name


def _in_steps(levels: bytes, steps: int) -> bytes:
    return levels.translate(_step_table(steps))


@cache
def _step_table(steps: int) -> bytes:
    return bytes(level * steps // 256 for level in range(256))


def describe(image: Image.Image) -> tuple[str, ...]:
    """The main colours, the largest first, then the moods. A thumbnail is enough, and much quicker."""
    small = image.convert("RGB").resize(_GRID, Image.Resampling.BOX)
    hsv, greys = small.convert("HSV").tobytes(), small.convert("L").tobytes()
    hues, saturations, values = hsv[0::3], hsv[1::3], hsv[2::3]
    cells = len(greys)
    steps = (_in_steps(hues, _HUE_STEPS), _in_steps(saturations, _STEPS), _in_steps(values, _STEPS))
    areas = Counter(map(_colour_name, *steps))
    colours = [
        name
        for name, area in areas.most_common()
        if area / cells > (_NEUTRAL_SHARE if name in _NEUTRAL else _COLOUR_SHARE)
    ]
    light = sum(greys) / cells
    measures = _Measures(
        light=light / 255,
        saturation=sum(saturations) / cells / 255,
        contrast=(sum((grey - light) ** 2 for grey in greys) / cells) ** 0.5 / 255,
        warmth=(sum(areas[name] for name in _WARM) - sum(areas[name] for name in _COLD)) / cells,
    )
    return (*colours[:_MOST_COLOURS], *(mood.word for mood in _MOODS if mood.suits(measures)))
