"""From source files to single pictures: the pages of a TIFF, and the cards of a PDF, a grid or a photo.

The finders in `cutting` load NumPy, OpenCV or PDFium, so each is imported only when a file needs it.
"""

from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from PIL import Image

from dixit_cards.cutting.found import (
    Found,
    Kind,
    Page,
    Remark,
    Skipped,
    SourceFile,
    Why,
    Yielded,
    back_label,
    page_indexes,
)
from dixit_cards.errors import UsageError
from dixit_cards.geometry import Size
from dixit_cards.importer.archives import is_back
from dixit_cards.pictures.colour import as_seen
from dixit_cards.pictures.decoding import decoded, is_lossy, opened
from dixit_cards.pictures.formats import (
    HEAD_BYTES,
    PictureError,
    check_pixels,
    format_of,
)
from dixit_cards.text import counted, quoted

_TIFF_PIXELS_AT_ONCE = 20_000_000
_TIFF_SUBFILE_TYPE = 254  # a tag
_TIFF_THUMBNAIL = 1  # a flag in that tag


@dataclass(frozen=True)
class Cutting:
    """How the files are cut into cards, if they are."""

    grid: tuple[int, int] | None = None  # columns, rows
    count: int | None = None  # the cells to take, over all sheets
    scan: bool = False
    pages: tuple[range, ...] | None = None  # the page numbers to read of each PDF or TIFF, from 1
    no_back: bool = False  # nothing is taken for a back, so every picture is a card
    back_is: str | None = None  # the label that a preview gives the picture that is the back: "2", "back2"


def cut_files(files: Iterable[SourceFile | Skipped], cutting: Cutting, scratch: Path) -> Iterator[Yielded]:
    items = _grid_cells(files, cutting.grid, cutting, scratch) if cutting.grid else _each_file(files, cutting, scratch)
    if cutting.no_back:
        items = (replace(item, is_back=False) if isinstance(item, Found) else item for item in items)
    return items if cutting.back_is is None else _with_chosen_back(items, cutting.back_is)


def _each_file(files: Iterable[SourceFile | Skipped], cutting: Cutting, scratch: Path) -> Iterator[Yielded]:
    cut = _loose_cards if cutting.scan else _whole_pictures
    for file in files:
        if isinstance(file, Skipped):
            yield file
            continue
        try:
            yield from cut(file, cutting, scratch)
        except PictureError as error:
            yield Skipped(file.name, str(error), Why.BAD)


def _whole_pictures(file: SourceFile, cutting: Cutting, scratch: Path) -> Iterator[Yielded]:
    if file.kind is Kind.PICTURE:
        return _pictures(file, cutting.pages)
    from dixit_cards.cutting.pdf.cards import find_cards

    return find_cards(file, cutting.pages, cutting.no_back, scratch)


def _loose_cards(file: SourceFile, cutting: Cutting, scratch: Path) -> Iterator[Yielded]:
    from dixit_cards.cutting.photos.cards import cut_scan

    if file.kind is Kind.PDF:
        from dixit_cards.cutting.pdf.cards import whole_pages

        photos = whole_pages(file, cutting.pages, scratch)
    else:
        photos = _pictures(file, cutting.pages)
    for photo in photos:
        page, image, lossy = _opened_page(photo)
        cut = cut_scan(photo.name, image, lossy)
        parts = (part if isinstance(part, Remark) else replace(part, page=page) for part in cut)
        if photo.is_back:
            yield next((replace(part, is_back=True) for part in parts if isinstance(part, Found)), photo)
        else:
            yield from parts


def _grid_cells(
    files: Iterable[SourceFile | Skipped], grid: tuple[int, int], cutting: Cutting, scratch: Path
) -> Iterator[Yielded]:
    """Each PDF is sorted into cards and backs by itself. Picture files in a row are sorted together."""
    from dixit_cards.cutting.grid import CellCount, Sheets, grid_cards

    count, pictures = CellCount(cutting.count), Sheets(*grid, scratch)
    for file in files:
        try:
            if isinstance(file, Skipped):
                yield file
            elif file.kind is Kind.PDF:
                from dixit_cards.cutting.pdf.cards import add_sheets

                yield from grid_cards(pictures, count, cutting.no_back)
                pictures, pages = Sheets(*grid, scratch), Sheets(*grid, scratch)
                add_sheets(file, cutting.pages, pages)
                yield from grid_cards(pages, count, cutting.no_back)
            else:
                for found in _pictures(file, cutting.pages):
                    if found.is_back:
                        yield found
                    else:
                        pictures.cut(file.name, *_opened_page(found, keep_transparency=True))
        except PictureError as error:
            yield Skipped(file.name, str(error), Why.BAD)
    yield from grid_cards(pictures, count, cutting.no_back)
    if count.left and cutting.count:
        cells = counted(cutting.count - count.left, "cell")
        yield Remark(f"--count is {cutting.count}, but the sheets have only {cells} for cards.")


def _with_chosen_back(items: Iterable[Yielded], typed: str) -> Iterator[Yielded]:
    """Make the picture with this label the back, and leave out all other backs."""
    wanted = "".join(typed.lower().split()).lstrip("#0")
    cards = backs = 0
    is_found = False
    for item in items:
        if not isinstance(item, Found):
            if not (isinstance(item, Remark) and item.is_about_back):
                yield item
            continue
        if item.is_back:
            backs += 1
            label = back_label(backs)
        else:
            cards += 1
            label = str(cards)
        if label == wanted:
            is_found = True
            yield replace(item, is_back=True)
        elif item.is_back:
            yield Skipped(item.name, "a back other than that of --back-is", outline=item.outline, page=item.page)
        else:
            yield item
    if not is_found:
        there_are = f"{counted(cards, 'card')} and {counted(backs, 'back')}"
        raise UsageError(f"--back-is {quoted(typed)} names none of the {there_are}. --preview FILE shows their labels.")


def _pictures(file: SourceFile, pages: Sequence[range] | None) -> Iterator[Found]:
    """The picture in a file, or each page of a TIFF that has several."""
    whole = Found(file.name, file.path, is_back=is_back(file.name))
    with file.path.open("rb") as handle:
        is_tiff = format_of(handle.read(HEAD_BYTES)) == "TIFF"
    if not is_tiff:
        yield whole
        return
    with opened(file.path) as image:
        page_count = getattr(image, "n_frames", 1)
    if page_count == 1:
        yield whole
        return
    waiting = deque(page_indexes(file.name, page_count, pages))
    while waiting:
        yield from _next_tiff_pages(file, waiting)


def _next_tiff_pages(file: SourceFile, waiting: deque[int]) -> list[Found]:
    """Take as many pages from `waiting` as may be in memory together.

    A page is found only by way of all those before it, so opening the file for each would be slow. But it cannot
    stay open either, since other threads may wait for the memory that an open picture claims.
    """
    pages: list[Found] = []
    pixels_read = 0
    with opened(file.path) as image:
        while waiting and pixels_read < _TIFF_PIXELS_AT_ONCE:
            index = waiting.popleft()
            image.seek(index)
            if image.getexif().get(_TIFF_SUBFILE_TYPE, 0) & _TIFF_THUMBNAIL:
                continue
            check_pixels(*image.size)
            lossy, name = is_lossy(image), f"{file.name}#{index + 1}"
            pixels = as_seen(image)
            if pixels is image:
                pixels = image.copy()  # the next page will take the place of this one
            pages.append(Found(name, pixels, lossy, page=Page(name, file.path, index, Size(*pixels.size))))
            pixels_read += pixels.width * pixels.height
    return pages


def _opened_page(found: Found, keep_transparency: bool = False) -> tuple[Page, Image.Image, bool]:
    """The page that a whole picture is, its pixels, and whether they come from a lossy file."""
    if isinstance(found.content, Path):
        image, lossy = decoded(found.content, keep_transparency)
        return Page(found.name, found.content, 0, Size(*image.size)), image, lossy
    assert found.page
    return found.page, found.content, found.lossy
