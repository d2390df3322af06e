"""What bots can say. They always tell in English, and each table shows the clue in its reader's language."""

from dixit_cards.game.bots.vocabulary import THEMES
from dixit_cards.sight.repertoire import phrases

# The colour and mood words that import computes, then the tags of the demo's cards.
_CARD_WORDS = """
red orange yellow green turquoise blue purple pink brown black white grey dark bright vivid pale warm cold gloomy
cheerful calm dramatic anchor apple astronaut aurora autumn balloon bear bed bird boat book bottle boy bridge bubble
butterfly cactus cage candle castle cat chair city clock cloud crown dancer dandelion dawn day deer desert door
dragon dusk egg elephant eye feather firefly fish fisherman floor flower fog forest fox girl hand hat heart hill
horse hourglass house island jellyfish key keyhole king kite ladder lake lamp lantern letter lighthouse meadow
mirror moon mountain mushroom music night octopus owl planet rabbit rain rainbow road rocket room sea ship sky snail
snow snowglobe snowman spring staircase star storm sun sunset swan teacup teapot tent theatre town train traveller
tree turtle umbrella underwater violin whale windmill window woman
"""


def translatable_clues() -> list[str]:
    """Every clue that a bot can tell, apart from a user's own tags."""
    return [*phrases(), *THEMES, *_CARD_WORDS.split()]
