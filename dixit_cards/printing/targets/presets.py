"""The products of print shops, as their templates give them. A new one is a row."""

from dataclasses import dataclass

from dixit_cards.errors import UsageError
from dixit_cards.geometry import MM_PER_INCH, Size
from dixit_cards.text import did_you_mean, fold, listed, quoted


@dataclass(frozen=True)
class Preset:
    shop: str
    product: str  # as the shop names it
    pixels: Size  # of a file, with its bleed
    bleed_px: float  # on each side
    safe_px: float  # from the cut inwards
    dpi: int = 300

    def in_mm(self, pixels: float) -> float:
        return round(pixels / self.dpi * MM_PER_INCH, 4)

    @property
    def card_size(self) -> Size:
        return Size(*(self.in_mm(side - 2 * self.bleed_px) for side in self.pixels))


PRESETS = {
    "tgc-tarot": Preset("The Game Crafter", "Tarot Deck", Size(900, 1500), bleed_px=37.5, safe_px=37.5),
    "tgc-jumbo": Preset("The Game Crafter", "Jumbo Deck", Size(1125, 1725), bleed_px=37.5, safe_px=37.5),
    "mpc-tarot": Preset("MakePlayingCards", "Blank Tarot Cards", Size(897, 1497), bleed_px=36, safe_px=36),
    "mpc-jumbo": Preset("MakePlayingCards", "Blank Jumbo Cards", Size(1122, 1572), bleed_px=36, safe_px=36),
}


def find_preset(typed: str) -> Preset:
    if fold(typed) not in PRESETS:
        raise UsageError(f"--shop takes {listed(PRESETS, 'or')}, not {quoted(typed)}.{did_you_mean(typed, PRESETS)}")
    return PRESETS[fold(typed)]
