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
from dixit_cards.game.bots.words import translatable_clues
from dixit_cards.tables.language import LOCALES
from dixit_cards.tables.sentences.turn import CLUE_CONTEXT

PACKAGE = Path(dixit_cards.__file__).parent
FOLDERS_THAT_SPEAK = ("tables", "cli")
KEYWORDS = {"gettext": None, "ngettext": (1, 2), "pgettext": ((1, "c"), 2), "translatable": None}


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
