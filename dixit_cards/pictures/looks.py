"""Colour, brightness and mood words for a picture. Bots play by these, so untagged cards work too."""

from collections import Counter
from collections.abc import Iterator
from functools import cache
from typing import TYPE_CHECKING

if TYPE_CHECKING:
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
_GRID = (12, 18)


@cache
def _colour(hue_step: int, saturation_step: int, value_step: int) -> str:
    """The name of a colour whose hue is in 64 steps, and whose saturation and value are in 16."""
    hue, saturation, value = (hue_step + 0.5) * 360 / 64, saturation_step / 15, value_step / 15
    if value < 0.14:
        return "black"
    if saturation < 0.14:
        return "white" if value > 0.8 else "grey" if value > 0.27 else "black"
    name = next(name for name, end in _HUES if hue < end)
    if name == "orange" and value < 0.62:
        return "brown"
    return "pink" if name == "red" and saturation < 0.42 and value > 0.7 else name


def _moods(light: float, saturation: float, contrast: float, warmth: float) -> Iterator[str]:
    tests = {
        "dark": light < 0.3,
        "bright": light > 0.64,
        "vivid": saturation > 0.55 and light > 0.35,
        "pale": saturation < 0.25 and light > 0.5,
        "warm": warmth > 0.55,
        "cold": warmth < -0.6,
        "gloomy": light < 0.4 and saturation < 0.4,
        "cheerful": light > 0.55 and saturation > 0.38,
        "calm": contrast < 0.1,
        "dramatic": contrast > 0.22,
    }
    return (word for word, holds in tests.items() if holds)


def describe(image: "Image.Image") -> tuple[str, ...]:
    """The main colours, the largest first, then the moods. A thumbnail is enough, and much quicker."""
    from PIL import Image

    small = image.convert("RGB").resize(_GRID, Image.Resampling.BOX)
    hsv, greys = small.convert("HSV").tobytes(), small.convert("L").tobytes()
    cells = len(greys)
    areas = Counter(
        _colour(hue >> 2, saturation >> 4, value >> 4)
        for hue, saturation, value in zip(hsv[::3], hsv[1::3], hsv[2::3], strict=True)
    )
    # A patch of colour catches the eye sooner than as much grey.
    colours = [name for name, area in areas.most_common() if area / cells > (0.22 if name in _NEUTRAL else 0.1)]
    light = sum(greys) / cells
    contrast = (sum((grey - light) ** 2 for grey in greys) / cells) ** 0.5
    warmth = (sum(areas[name] for name in _WARM) - sum(areas[name] for name in _COLD)) / cells
    return (*colours[:3], *_moods(light / 255, sum(hsv[1::3]) / cells / 255, contrast / 255, warmth))
