"""The Tabletop Simulator target: sheets of cards, and a saved object that makes a deck of them."""

import json
from collections.abc import Iterator, Sequence
from math import ceil, sqrt
from typing import Any
from urllib.parse import quote

from PIL import Image

from dixit_cards.pictures.encoding import encode
from dixit_cards.printing.export.job import Job, Piece, Written
from dixit_cards.printing.faces.face import Face, render
from dixit_cards.text import counted
from dixit_cards.workers import in_parallel

# That program's own limits for a custom deck.
_COLUMNS, _ROWS = (2, 10), (2, 7)
_MOST_PIXELS = 4096
_MOST_CARD_PIXELS = 1024
_FACE_DOWN = {
    "posX": 0,
    "posY": 1,
    "posZ": 0,
    "rotX": 0,
    "rotY": 180,
    "rotZ": 180,
    "scaleX": 1,
    "scaleY": 1,
    "scaleZ": 1,
}


def _batches(job: Job) -> Iterator[tuple[Face, Sequence[Piece]]]:
    """A sheet has one back."""
    each = _COLUMNS[1] * _ROWS[1]
    for back in job.backs:
        pieces = [piece for piece in job.pieces if piece.back == back]
        yield from ((back, pieces[start : start + each]) for start in range(0, len(pieces), each))


def _grid(count: int) -> tuple[int, int]:
    columns = min(max(ceil(sqrt(count * _COLUMNS[1] / _ROWS[1])), _COLUMNS[0]), _COLUMNS[1])
    return columns, max(ceil(count / columns), _ROWS[0])


def _cell_px(job: Job, columns: int, rows: int) -> tuple[int, int]:
    width, height = job.options.card.size
    scale = min(_MOST_PIXELS / columns / width, _MOST_PIXELS / rows / height, _MOST_CARD_PIXELS / max(width, height))
    return int(width * scale), int(height * scale)


def _sheet(job: Job, pieces: Sequence[Piece], columns: int, rows: int) -> Image.Image:
    width, height = cell = _cell_px(job, columns, rows)
    sheet = Image.new("RGB", (columns * width, rows * height))
    cards = in_parallel(lambda piece: render(piece.front, job.options.card, cell), pieces, job.progress, len(pieces))
    for index, card in enumerate(cards):
        sheet.paste(card, (index % columns * width, index // columns * height))
    return sheet


def _saved(job: Job, name: str, image: Image.Image) -> str:
    """Write a picture, and return the address under which the program will find it."""
    (job.staging / "tts" / name).write_bytes(encode(image, lossy=True))
    base = job.options.url
    return (
        f"{base.rstrip('/')}/{quote(name)}"
        if base
        else f"file:///{(job.out / 'tts' / name).resolve().as_posix().lstrip('/')}"
    )


def write_tts_deck(job: Job) -> Written:
    (job.staging / "tts").mkdir()
    back_urls = {
        back: _saved(job, f"back-{number}.jpg", render(back, job.options.card, _cell_px(job, 1, 1)))
        for number, back in enumerate(job.backs, 1)
    }
    sheets: dict[str, dict[str, Any]] = {}
    cards: list[dict[str, Any]] = []
    for number, (back, pieces) in enumerate(_batches(job), 1):
        columns, rows = _grid(len(pieces))
        sheet = sheets[str(number)] = {
            "FaceURL": _saved(job, f"sheet-{number}.jpg", _sheet(job, pieces, columns, rows)),
            "BackURL": back_urls[back],
            "NumWidth": columns,
            "NumHeight": rows,
            "BackIsHidden": True,  # or the last cell would be shown for every card in another's hand
            "UniqueBack": False,
            "Type": 0,
        }
        # No nickname: the program would show it to everybody who points at a card.
        card = {"Name": "Card", "Transform": _FACE_DOWN, "Hands": True, "CustomDeck": {str(number): sheet}}
        cards += [{**card, "CardID": 100 * number + index} for index in range(len(pieces))]
    deck = {
        "Name": "DeckCustom",
        "Nickname": job.name.replace("[", "(").replace("]", ")"),  # brackets are markup there
        "Transform": _FACE_DOWN,
        "DeckIDs": [card["CardID"] for card in cards],
        "CustomDeck": sheets,
        "ContainedObjects": cards,
    }
    saved_object = {"SaveName": job.name, "ObjectStates": [deck if len(cards) > 1 else cards[0]]}
    (job.staging / "tts" / "deck.json").write_bytes(json.dumps(saved_object, indent=1).encode())
    where = (
        f"Upload the pictures to {job.options.url}."
        if job.options.url
        else "Only this computer sees the pictures; see --url."
    )
    return Written(
        f"{counted(len(cards), 'card')} on {counted(len(sheets), 'sheet')} for Tabletop Simulator",
        [f"tts/sheet-{number}.jpg" for number in sheets],
        len(sheets),
        f"Copy {job.out / 'tts' / 'deck.json'} into the program's Saves/Saved Objects folder. {where}",
    )
