"""From files to single pictures: the pages of a TIFF or PDF, the cells of a grid, the cards on a scan."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from pathlib import Path

from dixit_cards.intake.found import Found, Remark, Skipped, Why, Yielded
from dixit_cards.intake.sources.filenames import is_back
from dixit_cards.intake.sources.listing import Kind, SourceFile
from dixit_cards.pictures.colour import as_seen
from dixit_cards.pictures.decoding import decoded, is_lossy, opened
from dixit_cards.pictures.formats import HEAD_BYTES, PictureError, check_pixels, format_of

_SUBFILE_TYPE, _IS_PREVIEW = 254, 1


@dataclass(frozen=True)
class Cutting:
    """How each picture is cut into cards, if it is."""

    grid: tuple[int, int] | None = None  # columns, rows
    count: int | None = None  # the cells to take, over all sheets
    scan: bool = False
    pages: tuple[range, ...] | None = None  # the page numbers to read of each PDF or TIFF, from 1
    no_back: bool = False  # nothing is taken for a back, so every picture is a card
    back_is: str | None = None  # the label that a preview gives the picture that is the back: "2", "back2"


def _pages(file: SourceFile) -> Iterator[Yielded]:
    whole = Found(file.name, file.path, is_back=is_back(file.name))
    with file.path.open("rb") as handle:
        if format_of(handle.read(HEAD_BYTES)) != "TIFF":
            yield whole
            return
    with opened(file.path) as image:
        count = getattr(image, "n_frames", 1)
    if count == 1:
        yield whole
        return
    for index in range(count):
        with opened(file.path) as image:
            image.seek(index)
            if image.getexif().get(_SUBFILE_TYPE, 0) & _IS_PREVIEW:
                continue
            check_pixels(*image.size)
            page = Found(f"{file.name}#{index + 1}", lossy=is_lossy(image), content=as_seen(image))
        yield page


def _pictures_of(file: SourceFile, cutting: Cutting, scratch: Path) -> Iterator[Yielded]:
    if file.kind is Kind.PICTURE:
        return _pages(file)
    from dixit_cards.intake.sources.pdf import cards

    return cards.whole_pages(file) if cutting.grid or cutting.scan else cards.cards(file, scratch)


def _cut(found: Found, cutting: Cutting, cells_left: int | None) -> Iterator[Yielded]:
    image, lossy = decoded(found.content) if isinstance(found.content, Path) else (found.content, found.lossy)
    if cutting.grid:
        from dixit_cards.intake.cutting.grids import cut_grid

        yield from cut_grid(found.name, image, lossy, cutting.grid, cells_left)
        return
    from dixit_cards.intake.cutting.photos.scans import cut_scan

    parts = cut_scan(found.name, image, lossy)
    if not found.is_back:
        yield from parts
        return
    backs = (replace(part, is_back=True) for part in parts if isinstance(part, Found))
    yield next(backs, found)


def extract(files: Iterable[SourceFile | Skipped], cutting: Cutting, scratch: Path) -> Iterator[Yielded]:
    cells_left = cutting.count
    for file in files:
        if isinstance(file, Skipped):
            yield file
            continue
        try:
            for found in _pictures_of(file, cutting, scratch):
                if not isinstance(found, Found) or not (cutting.scan or (cutting.grid and not found.is_back)):
                    yield found
                    continue
                yield from _cut(found, cutting, cells_left)
                if cutting.grid and cells_left is not None:
                    cells_left = max(0, cells_left - cutting.grid[0] * cutting.grid[1])
        except PictureError as error:
            yield Skipped(file.name, str(error), Why.BAD)
    if cells_left and cutting.count:
        yield Remark(f"--count is {cutting.count}, but the sheets have only {cutting.count - cells_left} cells.")
