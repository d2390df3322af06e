"""The cards of a PDF, found by themselves or by `--grid`, with a warning wherever the result is a guess."""

from collections import Counter
from collections.abc import Generator, Iterable, Iterator, Mapping, Sequence
from contextlib import closing, contextmanager
from dataclasses import dataclass, field, replace
from pathlib import Path
from statistics import median_high

from dixit_cards.cutting.backs import Sorting, blank_pieces, guess_backs, results
from dixit_cards.cutting.found import Found, Page, Remark, Skipped, SourceFile, Why, Yielded, page_indexes
from dixit_cards.cutting.grid import Sheets, fit_of, fullness
from dixit_cards.cutting.pdf.document import Paint, drawn_on, open_pdf, page_rect, render, trimmed_rect
from dixit_cards.cutting.pdf.extraction import PageCutter
from dixit_cards.cutting.pdf.layout import Clue, PageLayout, find_layout
from dixit_cards.cutting.pieces import Piece, check_piece_count
from dixit_cards.cutting.rects import POINTS_PER_MM, area, is_larger_than_a_card, of_the_main_size, same_size
from dixit_cards.geometry import Rect, Size
from dixit_cards.text import counted, ranges

# Warnings. Each names the flag that helps.

_MOST_OF_A_PAGE = 0.4
_FOLD_GAP = 0.15  # of a card's width lies between it and its back, at most
_CUTS = {
    Clue.MARKS: "cut at the crop marks",
    Clue.RULES: "cut along the ruled lines",
    Clue.PIXELS: "stored as one picture, and cut where its cards seem to be",
}


def page_numbers(pages: Iterable[Page]) -> str:
    numbers = {page.index + 1 for page in pages}
    return f"{'page' if len(numbers) == 1 else 'pages'} {ranges(numbers)}"


def _in_mm(rect: Rect) -> Size:
    return Size(round(rect.width / POINTS_PER_MM), round(rect.height / POINTS_PER_MM))


def _unlike_sizes(cards: Sequence[Piece]) -> Iterator[str]:
    usual, *_ = of_the_main_size([card.rect for card in cards])
    if odd := [card for card in cards if not same_size(card.rect, usual)]:
        yield (
            f"the cards differ in size, such as {_in_mm(usual)} and {_in_mm(odd[0].rect)} "
            f"({counted(len(odd), 'card')} on {page_numbers(card.page for card in odd)}). "
            "--preview FILE shows them, --pages N picks pages, and --grid COLSxROWS cuts equal cells."
        )


def _whole_pages(cards: Sequence[Piece]) -> Iterator[str]:
    large = (card for card in cards if is_larger_than_a_card(card.rect))
    if pages := [
        card.page for card in large if area(card.rect) > _MOST_OF_A_PAGE * area(Rect.at(0, 0, card.page.size))
    ]:
        yield (
            f"one card takes up all or most of {page_numbers(pages)}. If there are several, "
            "--grid COLSxROWS cuts a sheet, and --scan finds cards that lie loose."
        )


def _are_folded_pairs(cards: Sequence[Piece]) -> bool:
    """Two pictures on each page, edge to edge, may be folded into one card."""
    if set(Counter(card.page for card in cards).values()) != {2}:
        return False
    pairs = zip(cards[::2], cards[1::2], strict=True)
    return all(area(one.rect.grown(_FOLD_GAP * one.rect.width).overlap(other.rect)) > 0 for one, other in pairs)


def _cuts(sorting: Sorting, layouts: Mapping[Page, PageLayout]) -> Iterator[str]:
    used = {piece.page: layouts[piece.page] for piece in sorting.kept}
    for clue, how in _CUTS.items():
        if pages := [page for page, layout in used.items() if layout.clue is clue]:
            yield f"{page_numbers(pages)}: {how}. --preview FILE shows the cuts, and --grid COLSxROWS sets others."
    if pages := [page for page, layout in used.items() if layout.print_left_out]:
        yield (
            f"text outside the cards was left out on {page_numbers(pages)}. "
            "If it belongs on the cards, --grid COLSxROWS cuts whole cells."
        )


def doubts(file_name: str, sorting: Sorting, layouts: Mapping[Page, PageLayout], no_back: bool) -> Iterator[Remark]:
    cards = sorting.cards
    if not cards:
        return
    for doubt in (*_cuts(sorting, layouts), *_whole_pages(cards), *_unlike_sizes(cards)):
        yield Remark(f"{file_name}: {doubt}")
    if not no_back and not sorting.backs and _are_folded_pairs(cards):
        yield Remark(
            f"{file_name}: the two pictures on a page were taken for two cards, but may be a card and its back. "
            "--back-is 2 makes the second one the back, and --no-back confirms that there is none.",
            is_about_back=True,
        )


# Finding the cards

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


# Pages as the sheets of a --grid

_GLANCE_PX = 800  # the long side of a rendering that only shows where the ink is


@dataclass(frozen=True)
class _ShownGrid:
    """The named grid as the PDF itself shows it. That is more exact than pixels, and knows of crop marks and bleed."""

    layout: PageLayout
    page_size: Size


def _glance_scale(cutter: PageCutter) -> float:
    return _GLANCE_PX / max(cutter.page.size)


def _layouts(file: SourceFile, pages: Pages, sheets: Sheets) -> dict[Page, PageLayout]:
    layouts: dict[Page, PageLayout] = {}
    with open_pages(file, pages, sheets.scratch, "#") as cutters:
        for cutter in cutters:
            if cutter.drawn:
                layouts[cutter.page] = find_layout(
                    cutter.pdf_page, cutter.drawn, next(reversed(layouts.values()), None)
                )
    return layouts


def _may_lose_captions(layout: PageLayout) -> bool:
    return layout.print_left_out and layout.clue in (Clue.SHAPES, Clue.PIXELS)


def _is_named_grid(layout: PageLayout, sheets: Sheets) -> bool:
    if len(layout.cards) != sheets.columns * sheets.rows:
        return False
    first = layout.cards[0]
    in_first_row = sum(1 for card in layout.cards if card.top < first.bottom - card.height / 2)
    return in_first_row == sheets.columns and all(same_size(card, first) for card in layout.cards)


def _shown_grid(layouts: dict[Page, PageLayout], sheets: Sheets) -> _ShownGrid | None:
    """Of several, that with the largest cards."""
    grids = [_ShownGrid(layout, page.size) for page, layout in layouts.items() if _is_named_grid(layout, sheets)]
    if not grids or any(_may_lose_captions(grid.layout) for grid in grids):
        return None
    return max(grids, key=lambda grid: area(grid.layout.cards[0]))


def _holds_only_tokens(layout: PageLayout, card: Rect) -> bool:
    are_small = all(area(shape) < FAR_SMALLER * area(card) for shape in layout.cards)
    return bool(layout.cards) and are_small and not layout.print_left_out


def _layout_in_grid(cutter: PageCutter, own: PageLayout, grid: _ShownGrid) -> PageLayout | None:
    """The page's own cards if they have the grid's size, or else the grid's cells if its print lies in them."""
    card = grid.layout.cards[0]
    if own.cards and not _may_lose_captions(own) and all(same_size(found, card) for found in own.cards):
        return own
    if cutter.page.size != grid.page_size:
        return None
    scale = _glance_scale(cutter)
    glance = render(cutter.pdf_page, page_rect(cutter.pdf_page), scale)
    fit = fit_of(glance, [cell.scaled(scale) for cell in grid.layout.cards])
    return replace(grid.layout, print_left_out=fit.leaves_print_out) if fit.holds_the_cards else None


def _learn_from_fullest_pages(file: SourceFile, pages: Pages, sheets: Sheets) -> None:
    """Show `sheets` the fullest page of each size first, wherever it comes in the file."""
    by_size: dict[Size, dict[Page, float]] = {}
    with open_pages(file, pages, sheets.scratch, "#") as cutters:
        for cutter in cutters:
            glance = render(cutter.pdf_page, trimmed_rect(cutter.pdf_page), _glance_scale(cutter))
            by_size.setdefault(cutter.page.size, {})[cutter.page] = fullness(glance)
    fullest = [max(inks, key=inks.__getitem__) for inks in by_size.values() if len(inks) > 1]
    if fullest:
        numbers = [range(page.index + 1, page.index + 2) for page in fullest]
        with open_pages(file, numbers, sheets.scratch, "#") as cutters:
            for cutter in cutters:
                sheets.cells_of(cutter.render(trimmed_rect(cutter.pdf_page)))


def _add_by_pixels(file_name: str, cutter: PageCutter, sheets: Sheets) -> None:
    trimmed = trimmed_rect(cutter.pdf_page)
    sheets.cut(file_name, cutter.page, cutter.render(trimmed), cutter.is_lossy, trimmed)


def _add_in_grid(file_name: str, cutter: PageCutter, own: PageLayout, grid: _ShownGrid, sheets: Sheets) -> None:
    if _holds_only_tokens(own, grid.layout.cards[0]):
        reason = "its pictures are far smaller than the cards, like tokens; --pages N reads a page by itself"
        sheets.skipped.append(Skipped(cutter.page.name, reason, page=cutter.page))
    elif not own.cards and all(item.paint is Paint.LINES for item in cutter.drawn):
        sheets.skipped.append(Skipped(cutter.page.name, "it has only lines, and no card", page=cutter.page))
    elif layout := _layout_in_grid(cutter, own, grid):
        sheets.add(file_name, cutter.page, [cutter.cut(card, layout.inset) for card in layout.cards])
        if layout.print_left_out:
            sheets.titled.append(cutter.page.name)
    else:
        _add_by_pixels(file_name, cutter, sheets)


def add_sheets(file: SourceFile, pages: Pages, sheets: Sheets) -> None:
    """Cut each page into the grid. A grid of one cell is the whole page."""
    takes_whole_pages = sheets.columns == sheets.rows == 1
    layouts = {} if takes_whole_pages else _layouts(file, pages, sheets)
    grid = _shown_grid(layouts, sheets)
    if grid is None and len(layouts) > 1:
        _learn_from_fullest_pages(file, pages, sheets)
    with open_pages(file, pages, sheets.scratch, "#") as cutters:
        for cutter in cutters:
            if takes_whole_pages:
                sheets.add(file.name, cutter.page, [cutter.cut(trimmed_rect(cutter.pdf_page))])
            elif grid is None:
                _add_by_pixels(file.name, cutter, sheets)
            elif cutter.page in layouts:
                _add_in_grid(file.name, cutter, layouts[cutter.page], grid, sheets)
