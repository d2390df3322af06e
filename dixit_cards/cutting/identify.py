"""Which card of the library each card on a photo is, and the photos with the answers written on them."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import cycle
from pathlib import Path

import numpy as np
from PIL import Image, ImageOps

from dixit_cards.cards import Card
from dixit_cards.cutting.cuts import Cut, Page, Proposal
from dixit_cards.cutting.cutter import straightened
from dixit_cards.cutting.found import Kind, Skipped, SourceFile, Why
from dixit_cards.cutting.photos.finder import LAY_APART, propose
from dixit_cards.cutting.photos.quads import Quad
from dixit_cards.errors import DixitError
from dixit_cards.geometry import Size
from dixit_cards.pictures.decoding import decoded
from dixit_cards.pictures.fingerprints import Fingerprint
from dixit_cards.pictures.formats import FORMAT_NAMES, PictureError
from dixit_cards.pictures.matching import KnownCards, too_close_to_call
from dixit_cards.proofs import check_proof_path, save_proof
from dixit_cards.proofs.marked_page import Mark, marked_page, page_side_px
from dixit_cards.text import counted, indented, natural_key
from dixit_cards.workers import Progress, no_progress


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


def _warnings(proposal: Proposal) -> list[str]:
    """Nothing is stored, so a doubt stops nothing. The ways to decide it are those of `import`."""
    doubts = [f"{doubt.cause}. --sheet FILE shows the cuts." for doubt in proposal.doubts]
    left_out = [f"{item.name}: {item.reason}." for item in proposal.skipped if item.why is Why.LEFT_OUT]
    empty = [f"{page.name}: no card found on it. {LAY_APART}." for page in proposal.pages if not page.cuts]
    return doubts + left_out + empty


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
    proposal = propose(Page(file.name), image, keep_landscape=True)
    (page,) = proposal.pages

    def corners(cut: Cut) -> Quad:
        return np.array(cut.on(Size(*image.size)))

    answers = [
        _answer(f"{file.name}#{number}", corners(cut), straightened(image, cut), known)
        for number, cut in enumerate(page.cuts, 1)
    ]
    unclear = [corners(thing.cut) for thing in page.left_out]
    small_copy = ImageOps.contain(image.convert("RGB"), (min(copy_side, max(image.size)),) * 2) if copy_side else None
    return SortedPhoto(file.name, image.size, answers, unclear, small_copy, _warnings(proposal))


def _photos(listed: Sequence[SourceFile | Skipped]) -> list[SourceFile]:
    faults = [f"{item.name}: {item.reason}" for item in listed if isinstance(item, Skipped) and item.why is Why.BAD]
    photos = [item for item in listed if isinstance(item, SourceFile) and item.kind is Kind.PICTURE]
    if faults:
        raise DixitError(f"{counted(len(faults), 'file')} cannot be read. Mend or remove them.{indented(faults)}")
    if not photos:
        raise DixitError(f"no photo there. Name pictures ({FORMAT_NAMES}), or a folder of them.")
    return photos


def identify(
    listed: Sequence[SourceFile | Skipped], known: KnownCards, for_sheet: bool, progress: Progress = no_progress
) -> list[SortedPhoto]:
    files = _photos(listed)
    copy_side = page_side_px(len(files)) if for_sheet else None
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


# The sheet

# A colour for each box. The first few differ for colour-blind eyes too.
_BOX_COLOURS = ("#0072b2", "#c85200", "#007f5f", "#a0287d", "#7a6000", "#4b3bb0", "#b3122b", "#00707f", "#5c3a21")
_UNKNOWN_COLOUR = "#202020"


def check_sheet_path(path: Path, photos: Iterable[Path], overwrite: bool) -> None:
    if path.exists() and any(path.resolve().is_relative_to(photo.resolve()) for photo in photos):
        raise DixitError(f"--sheet {path} is one of the photos. Pick another name, outside their folder.")
    check_proof_path(path, "--sheet", overwrite)


def _label(answer: Answer) -> str:
    if answer.card is None:
        return "unknown"
    other_sets = dict.fromkeys(card.set_name for card in answer.also if card.set_name != answer.card.set_name)
    return "\n".join([answer.card.set_name, str(answer.card.number), *(f"or {name}" for name in other_sets)])


def _marked(photo: SortedPhoto, colours: Mapping[str, str]) -> Image.Image:
    assert photo.small_copy
    scale = max(photo.small_copy.size) / max(photo.size)

    def mark(corners: Quad, label: str, colour: str) -> Mark:
        return Mark([(x, y) for x, y in corners * scale], label, colour)

    marks = [mark(outline, "unclear", _UNKNOWN_COLOUR) for outline in photo.unclear]
    for answer in photo.answers:
        colour = colours[answer.card.set_name] if answer.card else _UNKNOWN_COLOUR
        marks.append(mark(answer.corners, _label(answer), colour))
    return marked_page(photo.name, photo.small_copy.copy(), marks)


def write_sheet(path: Path, photos: Sequence[SortedPhoto]) -> None:
    colours = dict(zip(by_set(photos), cycle(_BOX_COLOURS), strict=False))
    save_proof(path, (_marked(photo, colours) for photo in photos))
