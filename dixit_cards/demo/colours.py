"""The paint box, and the moods that light a scene."""

from dataclasses import dataclass
from typing import NamedTuple

Colour = tuple[float, float, float]


class Ramp(NamedTuple):
    """One colour, from its deepest shade to its highlight."""

    deep: Colour
    shade: Colour
    base: Colour
    light: Colour
    highlight: Colour

    def hazed(self, air: Colour, share: float) -> "Ramp":
        return Ramp(*(mix(step, air, share) for step in self))


def rgb(code: str) -> Colour:
    """
    >>> rgb("ff8000")
    (255, 128, 0)
    """
    red, green, blue = bytes.fromhex(code)
    return red, green, blue


def mix(a: Colour, b: Colour, share: float) -> Colour:
    """`a` with this share of `b`."""
    red, green, blue = (one + (other - one) * share for one, other in zip(a, b, strict=True))
    return red, green, blue


def _times(a: Colour, b: Colour) -> Colour:
    red, green, blue = (one * other / 255 for one, other in zip(a, b, strict=True))
    return red, green, blue


WHITE = rgb("ffffff")
PAINTS = {
    "white": rgb("f8f3ea"),
    "cream": rgb("f3dfb2"),
    "skin": rgb("f4c6a0"),
    "tan": rgb("d2a06a"),
    "wood": rgb("a3683c"),
    "brown": rgb("653c2c"),
    "ink": rgb("221c30"),
    "slate": rgb("4d5470"),
    "grey": rgb("9c9eae"),
    "silver": rgb("ccd3dc"),
    "red": rgb("d6382f"),
    "wine": rgb("8e2340"),
    "pink": rgb("f09aa6"),
    "orange": rgb("ec7a2c"),
    "gold": rgb("eab23c"),
    "lime": rgb("a6c452"),
    "green": rgb("478c4c"),
    "pine": rgb("215848"),
    "teal": rgb("2a9c9a"),
    "ice": rgb("b0e0ea"),
    "blue": rgb("4580c4"),
    "navy": rgb("283c7a"),
    "violet": rgb("7c52a6"),
    "lamp": rgb("ffdf80"),
    "flame": rgb("ff9d3a"),
    "pearl": rgb("fff6d6"),
}
# These give light, so the night does not dim them.
LUMINOUS = frozenset({"lamp", "flame", "pearl"})


@dataclass(frozen=True)
class Mood:
    zenith: Colour
    sky: Colour
    horizon: Colour
    light: Colour
    shadow: Colour
    land: Colour
    water: Colour
    darkness: float
    words: tuple[str, ...]

    def lit(self, paint: Colour) -> Colour:
        """A paint as it looks in this light."""
        tinted = mix(paint, _times(paint, mix(self.light, self.sky, self.darkness)), 0.4)
        return mix(tinted, self.sky, 0.06)

    def ramp(self, colour: Colour) -> Ramp:
        deep = mix(_times(colour, mix(colour, self.sky, 0.4)), self.shadow, 0.55)
        red, green, blue = colour
        bright = (min(255, red * 1.3), min(255, green * 1.3), min(255, blue * 1.25))
        high = mix(bright, self.light, 0.45)
        return Ramp(deep, mix(deep, colour, 0.55), colour, mix(colour, high, 0.55), high)


def _mood(codes: str, darkness: float, words: str = "") -> Mood:
    zenith, sky, horizon, light, shadow, land, water = map(rgb, codes.split())
    return Mood(zenith, sky, horizon, light, shadow, land, water, darkness, tuple(words.split()))


MOODS = {
    #              zenith sky    horizon light shadow land   water
    "day": _mood("2f7cc4 7fc0e2 f2f0d2 fffbe2 243a62 6aa844 1f7fae", 0, "day"),
    "mint": _mood("3a9e9c 9ad6bc fbf3c4 fffad8 1c4650 58a066 23908e", 0, "day"),
    "dawn": _mood("7f8fcc f0b4b8 ffecc0 fff2d6 483a70 7f9c78 6a88bc", 0, "dawn"),
    "peach": _mood("e8776a f8b482 ffefc4 fff3d0 5c2c4c c88452 3f9098", 0, "dawn"),
    "honey": _mood("d98a20 f4c24c fff3bc fff6cc 522c22 b4902c 3c8678", 0, "day"),
    "rose": _mood("b8487c ee94a4 ffe2cc fff0e0 4a2050 a4527c 8a549c", 0.1, "dusk"),
    "lilac": _mood("6a5cb4 b8a0dc fce0e4 fff0ec 342866 7a70b4 5864b4", 0.1, "dusk"),
    "sepia": _mood("9c7444 d6b680 f6e8c4 fff2d2 38241a 9a7644 7c7458", 0.1),
    "paper": _mood("d8d0b8 eee6d0 fcf6e4 fffaec 3c3848 a8ac84 6c9ca4", 0, "day"),
    "frost": _mood("7ca4cc c0d8e8 fcf0e8 ffffff 3a4c80 dce8f4 5088b0", 0, "winter"),
    "fog": _mood("66787e a4b4b0 e6e8d8 f8f6e4 222e38 566e60 4a6c74", 0.2, "fog"),
    "moss": _mood("2c6440 84b058 eef0a4 fcfcc4 102c26 44823c 2c7462", 0.2),
    "lagoon": _mood("b4f0dc 34b0bc 0e5484 eafff0 0a2c52 3c8c8c 1678a0", 0.2, "underwater"),
    "azure": _mood("143c9c 2e74cc a8dcec fff8e0 141e58 e2b45c 1454a0", 0.1, "day"),
    "sunset": _mood("48307c dc5c60 ffcc70 ffe2a4 2c1840 74405c 5c4080", 0.3, "sunset"),
    "ember": _mood("4c0e22 bc3026 fca848 ffd690 260a18 74221e 7c2028", 0.4, "sunset"),
    "storm": _mood("1c2634 4a6070 c4c8a4 f4f0cc 10161e 3c5448 24505c", 0.4, "storm"),
    "dusk": _mood("14285c 40709c f8c490 ffe8bc 121838 305460 24487c", 0.4, "dusk"),
    "night": _mood("080e34 1a3274 4c84b8 e4f0ff 060a24 204070 14306c", 0.6, "night"),
    "plum": _mood("180c34 4c2470 d06c90 ffdcd8 120828 442660 38206c", 0.55, "night"),
    "petrol": _mood("041c28 0c505c 68bca4 e8ffdc 03141e 125050 0a4452", 0.55, "night"),
    "wood": _mood("06160f 1c4428 94b04c f4f8b0 04100c 1e4828 123c34", 0.55, "night"),
    "coal": _mood("0c0c14 2a2a3c 787890 f4f0e4 08080e 343444 222638", 0.5, "night"),
    "umber": _mood("1a0e0a 502c16 c48838 ffdc94 120806 50301a 3c2c1c", 0.45, "night"),
    "polar": _mood("0a1440 24488c 88b4d8 f0f8ff 141e54 a0bce4 1c3c78", 0.45, "night winter"),
    "wine": _mood("1c0616 5c1234 c4484c ffd0b0 14040e 48142c 44122e", 0.5, "night"),
    "abyss": _mood("2c84a8 0e3868 040c28 c8f8f4 030820 143858 0c2c58", 0.55, "underwater"),
}
