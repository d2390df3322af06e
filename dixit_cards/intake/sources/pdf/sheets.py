"""The pages of a PDF as the sheets of a `--grid`."""

from dataclasses import dataclass, replace

from dixit_cards.geometry import Rect, Size
from dixit_cards.intake.cutting.fullest import fit_of, fullness
from dixit_cards.intake.cutting.grids import Sheets
from dixit_cards.intake.cutting.rects import area, same_size
from dixit_cards.intake.found import Page, Skipped
from dixit_cards.intake.sources.listing import SourceFile
from dixit_cards.intake.sources.pdf.cards import FAR_SMALLER, Pages, open_pages
from dixit_cards.intake.sources.pdf.document import page_rect, render, trimmed_rect
from dixit_cards.intake.sources.pdf.extraction import PageCutter
from dixit_cards.intake.sources.pdf.layout import Clue, PageLayout, find_layout
from dixit_cards.intake.sources.pdf.objects import Paint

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
