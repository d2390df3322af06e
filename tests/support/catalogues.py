"""The sentences that need a translation, and bringing the catalogues up to date with them.

python -m tests.support.catalogues [NEW_CODE]
"""

import sys
from functools import cache
from pathlib import Path

from babel.messages.catalog import Catalog
from babel.messages.extract import extract_from_file
from babel.messages.pofile import read_po, write_po

import dixit_cards
from dixit_cards.game.bots.words import THEMES, sayings
from dixit_cards.sight.words import phrases
from dixit_cards.tables.language import LOCALES
from dixit_cards.tables.sentences.turn import CLUE_CONTEXT

PACKAGE = Path(dixit_cards.__file__).parent
FOLDERS_THAT_SPEAK = ("tables", "cli")
KEYWORDS = {"gettext": None, "ngettext": (1, 2), "pgettext": ((1, "c"), 2), "translatable": None}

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
    return list(dict.fromkeys([*phrases(), *THEMES, *_CARD_WORDS.split(), *sayings()]))


@cache
def template():
    catalogue = Catalog()
    for folder in FOLDERS_THAT_SPEAK:
        for path in sorted((PACKAGE / folder).rglob("*.py")):
            place = (path.relative_to(PACKAGE).as_posix(), None)
            for _, message, comments, context in extract_from_file("python", path, KEYWORDS, ["Translators:"]):
                catalogue.add(message, locations=[place], auto_comments=comments, context=context)
    for clue in translatable_clues():
        catalogue.add(clue, context=CLUE_CONTEXT)
    return catalogue


def read_catalogue(path):
    with path.open("rb") as file:
        return read_po(file, abort_invalid=True)


def update(path):
    """Add new sentences without a translation, and drop those that are no longer said."""
    if path.exists():
        catalogue = read_catalogue(path)
    else:
        catalogue = Catalog(path.stem, project="dixit-cards", header_comment="", fuzzy=False)
    catalogue.update(template(), no_fuzzy_matching=True, update_creation_date=False)
    with path.open("wb") as file:
        write_po(file, catalogue, width=120, ignore_obsolete=True, include_lineno=False)


if __name__ == "__main__":
    for code in sys.argv[1:] or [path.stem for path in LOCALES.glob("*.po")]:
        update(LOCALES / f"{code}.po")
