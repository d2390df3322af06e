"""A picture of an import before it is stored: each page or photo with its cuts, and what became of each."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from enum import Enum
from itertools import chain, groupby
from pathlib import Path

from PIL import Image, ImageOps

from dixit_cards.cutting.found import Found, Kind, Outline, Page, Remark, Why, Yielded, back_label, outline_of
from dixit_cards.errors import DixitError
from dixit_cards.geometry import Rect, Size
from dixit_cards.importer.sources import kind_of
from dixit_cards.pictures.colour import as_seen
from dixit_cards.pictures.decoding import opened
from dixit_cards.pictures.formats import PictureError
from dixit_cards.proofs import check_proof_path, is_pdf, save_proof
from dixit_cards.proofs.marked_page import Mark, marked_page, page_side_px

_WHOLE_PICTURE_PX = 400  # enough where nothing was cut

Numbers = Sequence[tuple[str, int]]  # the name of each new card, and the number that it gets in the set


class Role(Enum):
    """The value is the colour. These three differ for colour-blind eyes too."""

    CARD = "#0072b2"
    BACK = "#7a1fa2"
    LEFT_OUT = "#d55e00"


@dataclass(frozen=True)
class Cut:
    """Where one found or skipped thing lay. It holds no pixels."""

    name: str
    role: Role
    page: Page
    outline: Outline | None  # None for the whole page
    copies: tuple[tuple[Page, Outline], ...] = ()
    label: str = "left out"  # what is written on it, unless it is imported


@dataclass(frozen=True)
class _Outcome:
    """What became of a cut, in one of the places where it lay."""

    outline: Outline | None
    label: str
    role: Role
    is_imported: bool


def check_preview_path(path: Path, sources: Sequence[Path], overwrite: bool) -> None:
    if any(path.resolve().is_relative_to(source.resolve()) for source in sources):
        raise DixitError(f"--preview {path} lies among the sources, where it would be imported. Name another place.")
    check_proof_path(path, "--preview", overwrite)


def cut_of(item: Yielded) -> Cut | None:
    """None for a remark, and for a skipped file that has no page to show."""
    if isinstance(item, Remark):
        return None
    if isinstance(item, Found):
        role = Role.BACK if item.is_back else Role.CARD
        if item.page:
            return Cut(item.name, role, item.page, item.outline, item.copies)
        if isinstance(item.content, Path):
            return Cut(item.name, role, Page(item.name, item.content, 0, Size(1, 1)), None)
        return None
    if item.page is None:
        return None
    if item.outline is None:
        return Cut(item.name, Role.LEFT_OUT, item.page, None, label="no card found")
    label = "blank" if item.why is Why.CLUTTER else "left out"
    return Cut(item.name, Role.LEFT_OUT, item.page, item.outline, item.copies, label)


def _outcomes_by_page(cuts: Sequence[Cut], numbers: Numbers | None) -> dict[Page, list[_Outcome]]:
    outcomes: dict[Page, list[_Outcome]] = {}
    cards = backs = 0
    waiting: dict[str, list[int]] = {}  # files from two folders may share a name
    for name, own_number in numbers or ():
        waiting.setdefault(name, []).append(own_number)
    for cut in cuts:
        role, label = cut.role, cut.label
        if role is Role.BACK:
            backs += 1
            label = back_label(backs)
        elif role is Role.CARD:
            cards += 1
            if numbers is None:
                label = str(cards)
            elif waiting.get(cut.name):
                number = waiting[cut.name].pop(0)
                label = str(number) if number == cards else f"{number} (#{cards})"
            else:
                role, label = Role.LEFT_OUT, "not added"
        outcomes.setdefault(cut.page, []).append(_Outcome(cut.outline, label, role, role is not Role.LEFT_OUT))
        for page, outline in cut.copies:
            copy_label = f"copy of {label}" if role is Role.CARD else label
            outcomes.setdefault(page, []).append(_Outcome(outline, copy_label, role, is_imported=role is Role.BACK))
    return outcomes


def _pages_in_order(pages: Iterable[Page]) -> list[Page]:
    by_file: dict[Path, list[Page]] = {}
    for page in pages:
        by_file.setdefault(page.path, []).append(page)
    return [page for own in by_file.values() for page in sorted(own, key=lambda page: page.index)]


def _pdf_images(path: Path, pages: Iterable[Page], side_px: int) -> Iterator[Image.Image]:
    from dixit_cards.cutting.pdf.document import open_pdf, page_rect, render  # loads PDFium

    with open_pdf(path) as document:
        for page in pages:
            pdf_page = document[page.index]
            yield render(pdf_page, page_rect(pdf_page), side_px / max(pdf_page.get_size()))
            pdf_page.close()


def _picture_images(path: Path, pages: Iterable[Page], side_px: int) -> Iterator[Image.Image]:
    with opened(path) as image:
        for page in pages:
            image.seek(page.index)
            image.draft(None, (side_px, side_px))
            yield ImageOps.contain(as_seen(image), (side_px, side_px)).convert("RGB")


def _page_images(pages: Sequence[Page], side_px: int) -> Iterator[tuple[Page, Image.Image]]:
    """One at a time, and each file is opened once. A picture that cannot be read is left out; import names it."""
    for path, group in groupby(pages, lambda page: page.path):
        own = list(group)
        read = _pdf_images if kind_of(path) is Kind.PDF else _picture_images
        try:
            yield from zip(own, read(path, own, side_px), strict=True)
        except PictureError:
            continue


def _marked(page: Page, image: Image.Image, outcomes: Sequence[_Outcome]) -> Image.Image:
    scale = image.width / page.size.width
    whole_page = outline_of(Rect(0, 0, image.width - 1, image.height - 1))
    marks = []
    for outcome in outcomes:
        corners = [(x * scale, y * scale) for x, y in outcome.outline] if outcome.outline else whole_page
        marks.append(Mark(corners, outcome.label, outcome.role.value, is_veiled=not outcome.is_imported))
    return marked_page(page.name, image, marks)


def write_preview(path: Path, cuts: Sequence[Cut], numbers: Numbers | None) -> bool:
    """Draw every page that has a cut. Returns whether there was one.

    Where a card's number differs from the count of the cuts, which --back-is takes, both are shown.
    Without `numbers`, only the count is. The files that the cuts came from must still exist.
    """
    outcomes = _outcomes_by_page(cuts, numbers)
    if not outcomes:
        return False
    side_px = page_side_px(pages_in_memory=1 if is_pdf(path) else len(outcomes))
    if not any(cut.outline or cut.role is Role.LEFT_OUT for cut in cuts):
        side_px = min(side_px, _WHOLE_PICTURE_PX)
    images = _page_images(_pages_in_order(outcomes), side_px)
    pages = (_marked(page, image, outcomes[page]) for page, image in images)
    first = next(pages, None)
    if first is None:
        return False
    save_proof(path, chain([first], pages))
    return True
