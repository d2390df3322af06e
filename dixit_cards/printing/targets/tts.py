"""The Tabletop Simulator target: sheets of cards, and a saved object that makes a deck of them.

That program keeps a picture for good once it has loaded its address, and takes two sheets with one id for the same
sheet. So each file's name, and each sheet's id, comes from the content.
"""

import hashlib
import json
from collections.abc import Collection, Iterator, Sequence
from math import ceil, sqrt
from typing import Any
from urllib.parse import quote

from PIL import Image

from dixit_cards.pictures.decoding import encode
from dixit_cards.printing.faces import StagedFace, render_finished
from dixit_cards.printing.targets import CARD_OPTIONS, Job, Piece, Result, Target
from dixit_cards.text import counted
from dixit_cards.workers import in_parallel

_FOLDER = "tts"
_HASH_DIGITS = 12

# That program's own limits for a custom deck.
_MOST_COLUMNS, _MOST_ROWS = 10, 7
_LEAST_COLUMNS = _LEAST_ROWS = 2
_MOST_SHEET_PIXELS = 4096
_MOST_CARD_PIXELS = 1024
_CARD_IDS_PER_SHEET = 100  # a card's id is its sheet's, followed by two digits for its place
_SHEET_IDS = range(10_000, 1_000_000)  # above the small ids that the program gives to decks made in it

_FACE_DOWN = {
    **{"posX": 0, "posY": 1, "posZ": 0},
    **{"rotX": 0, "rotY": 180, "rotZ": 180},
    **{"scaleX": 1, "scaleY": 1, "scaleZ": 1},
}


def _batches(job: Job) -> Iterator[tuple[StagedFace, Sequence[Piece]]]:
    """The cards of each sheet. A sheet has one back."""
    per_sheet = _MOST_COLUMNS * _MOST_ROWS
    for back in job.backs:
        pieces = [piece for piece in job.pieces if piece.back == back]
        for start in range(0, len(pieces), per_sheet):
            yield back, pieces[start : start + per_sheet]


def _grid(count: int) -> tuple[int, int]:
    """Columns and rows, in about the proportion of a full sheet."""
    columns = min(max(ceil(sqrt(count * _MOST_COLUMNS / _MOST_ROWS)), _LEAST_COLUMNS), _MOST_COLUMNS)
    return columns, max(ceil(count / columns), _LEAST_ROWS)


def _cell_px(job: Job, columns: int, rows: int) -> tuple[int, int]:
    width, height = job.spec.size
    per_mm = min(
        _MOST_SHEET_PIXELS / columns / width, _MOST_SHEET_PIXELS / rows / height, _MOST_CARD_PIXELS / max(width, height)
    )
    return int(width * per_mm), int(height * per_mm)


def _sheet(job: Job, pieces: Sequence[Piece], columns: int, rows: int) -> Image.Image:
    width, height = cell = _cell_px(job, columns, rows)
    sheet = Image.new("RGB", (columns * width, rows * height))
    faces = [piece.front.face for piece in pieces]
    cards = in_parallel(
        lambda face: render_finished(face, cell, bool(job.options.ids)), faces, job.progress, len(faces)
    )
    for index, card in enumerate(cards):
        row, column = divmod(index, columns)
        sheet.paste(card, (column * width, row * height))
    return sheet


def _save(job: Job, stem: str, image: Image.Image) -> str:
    """Returns the file's name."""
    content = encode(image, lossy=True)
    name = f"{stem}-{hashlib.sha256(content).hexdigest()[:_HASH_DIGITS]}.jpg"
    (job.staging / _FOLDER / name).write_bytes(content)
    return name


def _address(job: Job, base_url: str | None, name: str) -> str:
    """Where the program will find a picture."""
    if base_url:
        return f"{base_url.rstrip('/')}/{quote(name)}"
    return f"file:///{(job.out / _FOLDER / name).resolve().as_posix().lstrip('/')}"


def _sheet_id(sheet_name: str, back_name: str, taken: Collection[int]) -> int:
    number = int(hashlib.sha256(f"{sheet_name} {back_name}".encode()).hexdigest(), 16)
    while _SHEET_IDS[number % len(_SHEET_IDS)] in taken:
        number += 1
    return _SHEET_IDS[number % len(_SHEET_IDS)]


def _saved_object(name: str, sheets: dict[int, dict[str, Any]], cards: list[dict[str, Any]]) -> dict[str, Any]:
    deck = {
        "Name": "DeckCustom",
        "Nickname": name.replace("[", "(").replace("]", ")"),  # brackets are markup there
        "Transform": _FACE_DOWN,
        "DeckIDs": [card["CardID"] for card in cards],
        "CustomDeck": sheets,
        "ContainedObjects": cards,
    }
    return {"SaveName": name, "ObjectStates": [deck] if len(cards) > 1 else cards}


def _write(job: Job) -> Result:
    base_url = job.options.url
    (job.staging / _FOLDER).mkdir()
    back_names = {
        back: _save(job, f"back-{number}", render_finished(back.face, _cell_px(job, 1, 1)))
        for number, back in enumerate(job.backs, 1)
    }
    sheets: dict[int, dict[str, Any]] = {}
    cards: list[dict[str, Any]] = []
    files = []
    for number, (back, pieces) in enumerate(_batches(job), 1):
        columns, rows = _grid(len(pieces))
        name = _save(job, f"sheet-{number}", _sheet(job, pieces, columns, rows))
        files.append(job.out / _FOLDER / name)
        sheet_id = _sheet_id(name, back_names[back], sheets)
        sheets[sheet_id] = {
            "FaceURL": _address(job, base_url, name),
            "BackURL": _address(job, base_url, back_names[back]),
            "NumWidth": columns,
            "NumHeight": rows,
            "BackIsHidden": True,  # or the last cell would be shown for every card in another's hand
            "UniqueBack": False,
            "Type": 0,
        }
        # No nickname: the program would show it to everybody who points at a card.
        card = {"Name": "Card", "Transform": _FACE_DOWN, "Hands": True, "CustomDeck": {sheet_id: sheets[sheet_id]}}
        cards += [{**card, "CardID": _CARD_IDS_PER_SHEET * sheet_id + place} for place in range(len(pieces))]
    saved_object = json.dumps(_saved_object(job.deck.name, sheets, cards), indent=1)
    (job.staging / _FOLDER / "deck.json").write_bytes(saved_object.encode())
    next_steps = [
        f"Copy {job.out / _FOLDER / 'deck.json'} into the program's Saves/Saved Objects folder, under any name.",
        f"Upload the pictures to {base_url}."
        if base_url
        else "Other players will not see the pictures. For them, export with --url ADDRESS, and upload them there.",
    ]
    summary = f"{counted(len(cards), 'card')} on {counted(len(sheets), 'sheet')} for Tabletop Simulator"
    return Result([f"Wrote {job.out / _FOLDER}: {summary}.", *next_steps], files, pages=len(sheets))


TARGET = Target("tts", "Tabletop Simulator", CARD_OPTIONS | {"url"}, _write)
