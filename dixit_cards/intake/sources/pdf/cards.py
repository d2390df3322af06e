"""The cards of a PDF, with a warning wherever the result is a guess."""

from collections.abc import Generator, Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import dataclass, field, replace
from pathlib import Path
from statistics import median_high

from dixit_cards.geometry import Size
from dixit_cards.intake.cutting.pieces import Piece, check_piece_count
from dixit_cards.intake.cutting.rects import area, is_larger_than_a_card
from dixit_cards.intake.cutting.sorting import Sorting, blank_pieces, guess_backs, results
from dixit_cards.intake.found import Found, Page, Skipped, Why, Yielded
from dixit_cards.intake.sources.listing import SourceFile
from dixit_cards.intake.sources.pages import page_indexes
from dixit_cards.intake.sources.pdf.document import open_pdf, page_rect
from dixit_cards.intake.sources.pdf.doubts import doubts, page_numbers
from dixit_cards.intake.sources.pdf.extraction import PageCutter
from dixit_cards.intake.sources.pdf.layout import PageLayout, find_layout
from dixit_cards.intake.sources.pdf.objects import drawn_on
from dixit_cards.text import counted

FAR_SMALLER = 0.25  # of the usual card's area
_FAR_LARGER = 2.5
_FEW = 1 / 3  # if no more of the pictures than this have a card's size, the cards are simply large

Pages = Sequence[range] | None


@dataclass
class _Contents:
    pieces: list[Piece] = field(default_factory=list)
    layouts: dict[Page, PageLayout] = field(default_factory=dict)
    empty_pages: list[Skipped] = field(default_factory=list)
    tagged: dict[Piece, bool] = field(default_factory=dict)  # by `dixit export`; True for a back


@contextmanager
def open_pages(file: SourceFile, pages: Pages, scratch: Path, separator: str) -> Iterator[Iterator[PageCutter]]:
    """One page is open at a time. Its name is that of the file, the separator and its number."""

    def cutters() -> Generator[PageCutter, None, None]:
        for index in page_indexes(file.name, len(document), pages):
            with closing(document[index]) as pdf_page:
                page = Page(f"{file.name}{separator}{index + 1}", file.path, index, Size(*pdf_page.get_size()))
                yield PageCutter(pdf_page, page, drawn_on(pdf_page), scratch)

    with open_pdf(file.path) as document, closing(cutters()) as opened:
        yield opened


def _read_page(cutter: PageCutter, contents: _Contents) -> None:
    tagged = [(item, item.tag) for item in cutter.drawn if item.tag]
    for item, tag in tagged:
        piece = cutter.exported(item, tag.orientation)
        contents.pieces.append(piece)
        contents.tagged[piece] = tag.is_back
    if tagged:
        return
    layout = find_layout(cutter.pdf_page, cutter.drawn, next(reversed(contents.layouts.values()), None))
    if layout.cards:
        contents.layouts[cutter.page] = layout
        contents.pieces += [cutter.cut(card, layout.inset) for card in layout.cards]
    else:
        reason = "no card found on it; --grid COLSxROWS cuts pages into equal parts"
        why = Why.LEFT_OUT if cutter.drawn else Why.CLUTTER
        contents.empty_pages.append(Skipped(cutter.page.name, reason, why, page=cutter.page))


def _leave_out_odd_sizes(file_name: str, sorting: Sorting) -> None:
    """Logos and tokens are far smaller than the usual card, and a cover or a page of rules is far larger."""
    distinct = {sorting.first_copy[piece] for piece in sorting.kept}
    card_sized = [piece for piece in distinct if not is_larger_than_a_card(piece.rect)]
    if not distinct:
        return
    typical = card_sized if len(card_sized) > _FEW * len(distinct) else distinct
    usual = median_high(area(piece.rect) for piece in typical)
    small = [piece for piece in sorting.kept if area(piece.rect) < FAR_SMALLER * usual]
    large = [piece for piece in sorting.kept if area(piece.rect) > _FAR_LARGER * usual]
    for pieces, looks in (
        (small, "far smaller than the cards, like a logo or a token"),
        ([piece for piece in large if is_larger_than_a_card(piece.rect)], "far larger than the cards, like a cover"),
    ):
        name = f"{file_name}, {page_numbers(piece.page for piece in pieces)}"
        reason = f"{counted(len(pieces), 'picture')} {looks}; --pages N reads a page by itself"
        for piece in pieces:
            sorting.leave_out(piece, name, reason)


def _sorted_pieces(file: SourceFile, contents: _Contents, no_back: bool) -> Sorting:
    if contents.tagged:
        # These are stored pictures, so only the same bytes are a copy, and a blank one is a card like any other.
        first_by_path = {piece.path: piece for piece in reversed(contents.pieces)}
        sorting = Sorting(contents.pieces, {piece: first_by_path[piece.path] for piece in contents.pieces})
        sorting.backs = {piece for piece, is_back in contents.tagged.items() if is_back and not no_back}
        return sorting
    sorting = Sorting.of(contents.pieces)
    for number, piece in enumerate(blank_pieces(contents.pieces), 1):
        sorting.leave_out(piece, f"{file.name}#blank{number}", "a blank card", Why.CLUTTER)
    _leave_out_odd_sizes(file.name, sorting)
    if not no_back:
        guess_backs(sorting, {file.path: file.name})
    return sorting


def find_cards(file: SourceFile, pages: Pages, no_back: bool, scratch: Path) -> Iterator[Yielded]:
    contents = _Contents()
    with open_pages(file, pages, scratch, ", page ") as cutters:
        for cutter in cutters:
            _read_page(cutter, contents)
            check_piece_count(len(contents.pieces))
    sorting = _sorted_pieces(file, contents, no_back)
    yield from results(file.name, sorting, lambda _, number: f"{file.name}#{number}", {file.path: file.name})
    for skipped in contents.empty_pages:
        yield skipped if sorting.kept else replace(skipped, why=Why.NO_CARD)
    if not contents.tagged:
        yield from doubts(file.name, sorting, contents.layouts, no_back)


def whole_pages(file: SourceFile, pages: Pages, scratch: Path) -> Iterator[Found]:
    """Each page as a picture, for a PDF that holds scans."""
    with open_pages(file, pages, scratch, "#") as cutters:
        for cutter in cutters:
            image = cutter.render(page_rect(cutter.pdf_page))
            yield Found(cutter.page.name, image, cutter.is_lossy, page=replace(cutter.page, size=Size(*image.size)))
