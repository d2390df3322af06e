"""Which card of the library each card on a photo is."""

import tempfile
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from PIL import Image

from dixit_cards.cards import Card
from dixit_cards.errors import DixitError
from dixit_cards.intake.cutting.photos.doubts import LAY_APART, Advice, doubts, why_left_over
from dixit_cards.intake.cutting.photos.finding import Findings, find_cards, shrunk
from dixit_cards.intake.cutting.photos.finishing import card_pictures
from dixit_cards.intake.cutting.photos.quads import Quad
from dixit_cards.intake.cutting.photos.scans import pixels_of
from dixit_cards.intake.found import Skipped, Why
from dixit_cards.intake.sources.listing import Kind, SourceFile, list_sources
from dixit_cards.pictures.decoding import decoded
from dixit_cards.pictures.formats import FORMAT_NAMES, PictureError
from dixit_cards.pictures.matching.likeness import Fingerprint
from dixit_cards.pictures.matching.searching import KnownCards, too_close_to_call
from dixit_cards.progress import Progress, no_progress
from dixit_cards.text import counted, indented, natural_key

_SHEET_PIXELS = 1600  # a photo's longer side on the sheet
_WHOLE_SHEET_PIXELS = 6000  # with many photos, each is smaller
_ADVICE = Advice(
    see_cuts="--sheet FILE shows the cuts",
    if_one_card="Take the photo with some table showing all round the cards",
    if_sheet="Cards must lie a few millimetres apart",
)


@dataclass(frozen=True)
class Answer:
    source: str  # such as table.jpg#3, the third card on that photo in reading order
    corners: Quad  # in pixels of the upright photo
    card: Card | None  # None if it is unknown
    also: tuple[Card, ...] = ()  # other cards of the library that show the same art


@dataclass(frozen=True)
class SortedPhoto:
    name: str
    size: tuple[int, int]
    answers: list[Answer]  # in reading order
    unclear: list[Quad]  # things that may be cards, but have no clear outline
    small_copy: Image.Image | None  # for the sheet
    warnings: list[str]


def _warnings(name: str, findings: Findings, photo_shape: tuple[int, ...]) -> list[str]:
    if not findings.cards:
        return [f"{name}: no card found on it. {LAY_APART}."]
    left_over = [f"{name}: {reason}." for reason in why_left_over(findings, photo_shape, _ADVICE)]
    return [*doubts(name, findings, photo_shape, _ADVICE), *left_over]


def _answer(source: str, corners: Quad, picture: Image.Image, known: KnownCards) -> Answer:
    matches = known.matches(Fingerprint.of(picture, detailed=True))
    if not matches:
        return Answer(source, corners, None)
    best = matches[0].card
    also = tuple(match.card for match in matches[1:] if known.show_same_art(best, match.card))
    if any(match.card not in (best, *also) for match in too_close_to_call(matches)):
        return Answer(source, corners, None)  # the photo does not show what tells them apart
    return Answer(source, corners, best, also)


def _sorted_photo(file: SourceFile, known: KnownCards, copy_side: int | None) -> SortedPhoto:
    try:
        image, _ = decoded(file.path)
    except PictureError as error:
        raise DixitError(f"{file.name}: {error}. Take the photo again, or leave it out.") from None
    pixels = pixels_of(image)
    findings = find_cards(pixels)
    pictures = card_pictures(pixels, findings.cards)
    answers = [
        _answer(f"{file.name}#{number}", seen.corners, picture, known)
        for number, (seen, picture) in enumerate(zip(findings.cards, pictures, strict=True), 1)
    ]
    small_copy = Image.fromarray(shrunk(pixels, copy_side)) if copy_side else None
    warnings = _warnings(file.name, findings, pixels.shape)
    return SortedPhoto(file.name, image.size, answers, findings.left_over, small_copy, warnings)


def _photos(listed: Sequence[SourceFile | Skipped]) -> list[SourceFile]:
    faults = [f"{item.name}: {item.reason}" for item in listed if isinstance(item, Skipped) and item.why is Why.BAD]
    photos = [item for item in listed if isinstance(item, SourceFile) and item.kind is Kind.PICTURE]
    if faults:
        raise DixitError(f"{counted(len(faults), 'file')} cannot be read. Mend or remove them.{indented(faults)}")
    if not photos:
        raise DixitError(f"no photo there. Name pictures ({FORMAT_NAMES}), or a folder of them.")
    return photos


def identify(
    sources: Sequence[Path], library_root: Path, known: KnownCards, for_sheet: bool, progress: Progress = no_progress
) -> list[SortedPhoto]:
    with tempfile.TemporaryDirectory() as scratch:
        files = _photos(list_sources(sources, library_root, Path(scratch)))
        copy_side = min(_SHEET_PIXELS, round(_WHOLE_SHEET_PIXELS / len(files) ** 0.5)) if for_sheet else None
        photos = []
        for file in files:
            photos.append(_sorted_photo(file, known, copy_side))
            progress(len(photos), len(files))
    if not any(photo.answers for photo in photos):
        raise DixitError(f"no card found on {files[0].name if len(files) == 1 else 'any photo'}. {LAY_APART}.")
    return photos


def by_set(photos: Sequence[SortedPhoto]) -> dict[str, list[Answer]]:
    """The known cards of each set, in reading order. The sets are in the order of their names."""
    groups: dict[str, list[Answer]] = {}
    for photo in photos:
        for answer in photo.answers:
            if answer.card:
                groups.setdefault(answer.card.set_name, []).append(answer)
    return {name: groups[name] for name in sorted(groups, key=natural_key)}
