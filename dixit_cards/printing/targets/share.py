"""The share target: the deck and its sets in one file, which a friend imports or plays."""

from pathlib import Path

from dixit_cards.decks.sharing.packing import pack
from dixit_cards.decks.sharing.sharefile import is_share_file
from dixit_cards.limits import MIB
from dixit_cards.printing.targets.target import ExportRequest, Result, Target
from dixit_cards.storage.files import refuse_existing
from dixit_cards.text import counted, shell_word


def _export(request: ExportRequest, out: Path) -> Result:
    deck = request.deck
    path = out / f"{deck.name}.zip"
    refuse_existing(path, request.overwrite or is_share_file(path))
    pack(request.library, deck, path, request.progress)
    pictures = counted(sum(card.picture is not None for card in deck.cards), "picture")
    lines = [
        f"Wrote {path}: {counted(len(deck.cards), 'card')} with {pictures}, {path.stat().st_size / MIB:.1f} MiB.",
        f"Your friend runs: dixit import {shell_word(path.name)}",
    ]
    return Result(
        lines,
        [path],
    )


TARGET = Target(_export)
