"""A preview: the cards as they will be once they are cut, with the safe zone drawn on them."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from tempfile import TemporaryDirectory

from PIL import Image, ImageDraw

from dixit_cards.cards import Card
from dixit_cards.errors import DixitError, UsageError
from dixit_cards.geometry import Rect, Size
from dixit_cards.pictures.quality import GOOD_DPI
from dixit_cards.printing.contact import Group, contact_sheet, id_caption, sheet_format
from dixit_cards.printing.export import wording
from dixit_cards.printing.export.job import Maker
from dixit_cards.printing.export.staging import backs_of, naming_every_fault, pictured
from dixit_cards.printing.faces.face import Face
from dixit_cards.printing.faces.files import unstaged_face
from dixit_cards.printing.faces.rendering import cut_out, draw_id, render, round_corners
from dixit_cards.printing.targets.target import ExportRequest, Result
from dixit_cards.progress import Progress
from dixit_cards.storage.files import refuse_existing, write_atomic
from dixit_cards.text import counted
from dixit_cards.workers import in_parallel

_TILE_PX = 420  # on the card's longer side
_DASH_PX = 6
_CUT_LINE = (150, 150, 150)


def _dashes(zone: Rect) -> Iterator[Rect]:
    for x in range(round(zone.left), round(zone.right), 2 * _DASH_PX):
        yield from (Rect(x, y, min(x + _DASH_PX, zone.right), y) for y in (zone.top, zone.bottom))
    for y in range(round(zone.top), round(zone.bottom), 2 * _DASH_PX):
        yield from (Rect(x, y, x, min(y + _DASH_PX, zone.bottom)) for x in (zone.left, zone.right))


def _cut_card(face: Face, size_px: tuple[int, int], with_id: bool) -> Image.Image:
    spec, (width, height) = face.spec, size_px
    per_mm = width / spec.size.width
    bleed_px = round(2 * spec.bleed_mm * per_mm)
    image = render(face, (width + bleed_px, height + bleed_px))
    if with_id:
        draw_id(image, face.card.id, spec)
    image = cut_out(image, spec).resize(size_px)
    if spec.corner_mm:
        round_corners(image, spec.corner_mm * per_mm)
    draw, card = ImageDraw.Draw(image), Rect.at(0, 0, Size(width - 1, height - 1))
    draw.rounded_rectangle(card, spec.corner_mm * per_mm, outline=_CUT_LINE)
    # Black dashes on a white line show on any picture.
    safe_zone = card.grown(-round(spec.safe_mm * per_mm))
    draw.rectangle(safe_zone, outline="white")
    for dash in _dashes(safe_zone):
        draw.line(dash, "black")
    return image


def _faults(face: Face) -> Iterator[str]:
    if face.fitting.has_bars:
        yield "has bars"
    if round(face.fitting.dpi) < GOOD_DPI:
        yield f"only {face.fitting.dpi:.0f} dpi"


def _draw(fronts: Sequence[Face], backs: Sequence[Face], with_ids: bool, path: Path, progress: Progress) -> bytes:
    """The content for a file of this name."""
    faces = {face.card.id: face for face in (*fronts, *backs)}
    front_ids, spec = {face.card.id for face in fronts}, fronts[0].spec

    def captions(card: Card) -> list[str]:
        faults = ", ".join(_faults(faces[card.id]))
        return [*id_caption(card), faults] if faults else id_caption(card)

    def tile(card: Card, size_px: tuple[int, int]) -> Image.Image:
        return _cut_card(faces[card.id], size_px, with_ids and card.id in front_ids)

    heading = f"Cut to {spec.size}. The dashes mark the safe zone."
    cards = Group([face.card for face in faces.values()], heading)
    width, height = map(round, spec.size.scaled(_TILE_PX / max(spec.size)))
    return contact_sheet([cards], sheet_format(path, "--preview"), progress, captions, tile, (width, height))


def check_preview(request: ExportRequest, path: Path) -> None:
    sheet_format(path, "--preview")
    refuse_existing(path, request.overwrite)


def write_preview(request: ExportRequest, path: Path, fronts: Sequence[Face], backs: Sequence[Face]) -> str:
    """Returns a line for the user."""
    content = _draw(fronts, backs, request.options.ids, path, request.progress)
    path.parent.mkdir(parents=True, exist_ok=True)
    write_atomic(path, content)
    return f"Drew {path}: {counted(len(fronts), 'card')} as cut. What matters should lie inside the dashed line."


def preview_alone(request: ExportRequest, maker: Maker, wanted: Sequence[Card], path: Path) -> Result:
    """A preview with no export."""
    if request.options.changed:
        raise UsageError("--changed compares with the last export into a folder. Name that folder with --out DIR.")
    check_preview(request, path)
    if not (cards := pictured(wanted, request.options.has_bleed_mm)):
        raise DixitError(f"none of these cards of {request.deck.name} has a picture, so there is nothing to preview.")

    with TemporaryDirectory() as scratch:
        distinct_backs = dict.fromkeys(backs_of(request, maker, Path(scratch)).values())
        backs = [unstaged_face(back.card, back.spec) for back in distinct_backs]
        with naming_every_fault(request.deck):
            fronts = list(
                in_parallel(lambda card: unstaged_face(card, maker.spec), cards, request.progress, len(cards))
            )
        line = write_preview(request, path, fronts, backs)
    warnings = [*wording.card_warnings(wanted, fronts, backs), *wording.bleed_warnings(request.deck, request.options)]
    return Result([line], warnings=warnings, details={"preview": path})
