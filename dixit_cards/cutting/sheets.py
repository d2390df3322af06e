"""The finder for sheets: the pages of a PDF, or the pictures of a `--grid`, taken as one document.

1. Each page proposes its cards, by what it draws or else by its pixels.
2. One card size is settled, and the pages that disagree are cut by it.
3. The pieces are sorted into cards, backs, copies and blanks.
4. Whatever still disagrees is a doubt.
"""

import math
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING

from dixit_cards import limits
from dixit_cards.cutting.cuts import COPY, Cut, Doubt, LeftOut, Page, Proposal
from dixit_cards.cutting.cutter import Cutter, OpenFile, OpenPage, PdfSheet
from dixit_cards.cutting.found import Skipped, Why
from dixit_cards.cutting.grid import Cells, Colour, Sheet, within_marks
from dixit_cards.cutting.pieces import Piece, blank_pieces, find_backs, first_copies, looks_of
from dixit_cards.cutting.rects import (
    area,
    in_reading_order,
    is_larger_than_a_card,
    of_the_main_size,
    outermost,
    same_size,
    share_covered,
)
from dixit_cards.errors import DixitError
from dixit_cards.geometry import POINTS_PER_MM, Rect, Size
from dixit_cards.pictures.formats import PictureError
from dixit_cards.text import counted, listed, ranges
from dixit_cards.workers import Progress, in_parallel, no_progress

if TYPE_CHECKING:
    from dixit_cards.cutting.pdf.layout import Layout

Grid = tuple[int, int]  # columns, rows

_PIXELS_PER_POINT = 2  # at which a PDF page is searched: a hairline still shows
_A4_LONG, _A3_LONG = 297 * POINTS_PER_MM, 425 * POINTS_PER_MM
_SMALLEST_CELL_PX = 8  # one block of a JPEG
_FAR_SMALLER, _FAR_LARGER = 0.25, 2.5  # in area. A mini card is 0.47 of a poker card, and a Dixit card 1.7
_MOST_OF_A_PAGE = 0.4  # two cards on a page have less each, given margins
_TOO_LARGE = "too large"
_MOST_PIECES = 4 * limits.CARDS_PER_SET  # room for backs, copies and blanks


@dataclass
class _Draft:
    """A page on its way to its cuts. Rectangles are in the unit of its size."""

    page: Page
    size: Size
    cards: list[Rect] = field(default_factory=list)
    layout: "Layout | None" = None  # of a PDF page
    sheet: Sheet | None = None  # once its pixels have been searched
    scale: float = 1  # pixels of that sheet to a unit
    cells: Cells | None = None  # while the cards are those of its pixels
    inset: float = 0
    is_empty: bool = False
    exported: list[Cut] = field(default_factory=list)  # by `dixit export`, which marks its cards and backs
    pieces: list[Piece] = field(default_factory=list)

    def take(self, cells: Cells) -> None:
        self.cells, self.cards = cells, [rect.scaled(1 / self.scale) for rect in cells.rects]


# 1. What each page proposes


def _read(page: Page, open_page: OpenPage, grid: Grid | None) -> _Draft:
    draft = _Draft(page, open_page.size)
    if not isinstance(open_page, PdfSheet):
        _search_pixels(draft, open_page, grid)
        return draft
    draft.is_empty = not open_page.pdf.drawn
    if grid == (1, 1):
        draft.cards = [open_page.pdf.trimmed]
    elif exported := open_page.pdf.exported_cuts():
        draft.exported = exported
    else:
        draft.layout = layout = open_page.pdf.layout()
        draft.cards, draft.inset = layout.cards, layout.inset
        if layout.is_flattened:
            _search_pixels(draft, open_page, grid)
    return draft


def _search_pixels(draft: _Draft, open_page: OpenPage, grid: Grid | None) -> None:
    if draft.layout:
        # A picture that was saved as a PDF without its resolution gives a huge page. It was most likely A4.
        long = max(draft.size)
        image = open_page.glance(round(_PIXELS_PER_POINT * (_A4_LONG if long > _A3_LONG else long)))
    else:
        image = open_page.image()
    if grid and min(image.width / grid[0], image.height / grid[1]) < _SMALLEST_CELL_PX:
        raise PictureError(f"{image.width} x {image.height} pixels are too few for a grid of {grid[0]}x{grid[1]}")
    draft.sheet, draft.scale = Sheet.of(image, grid), max(image.size) / max(draft.size)
    cells = draft.sheet.named_cells(*grid) if grid else Cells(draft.sheet.found_cells(_PIXELS_PER_POINT))
    if draft.layout and (marked := within_marks(image, draft.sheet.paper, cells.rects, _PIXELS_PER_POINT)):
        cells = Cells(marked)
    is_a_grid = bool(grid) or len(cells.rects) > 1  # what stands by a lone picture is more likely its text than a title
    if cells.rects and not cells.fault and draft.sheet.misses(cells.rects, may_have_title=is_a_grid):
        cells = Cells(cells.rects, "much of the print lies outside the cards")
    if cells.rects:
        draft.take(cells)
        draft.inset = 0 if grid else 1 / draft.scale  # the outermost pixel is partly paper


def _shows_grid(draft: _Draft, grid: Grid) -> bool:
    """Whether a page draws the named grid. That is more exact than its pixels."""
    cards = draft.cards
    if not draft.layout or draft.sheet or draft.layout.has_captions or len(cards) != grid[0] * grid[1]:
        return False
    in_first_row = sum(card.top < cards[0].bottom - card.height / 2 for card in cards)
    return in_first_row == grid[0] and all(same_size(card, cards[0]) for card in cards)


# 2. One size


def _model_page(drafts: Sequence[_Draft]) -> tuple[Rect, _Draft] | None:
    """A card of the size that covers the most, and the page that has the most of those."""
    rects = [card for draft in drafts for card in draft.cards if not (draft.cells and draft.cells.fault)]
    main = of_the_main_size([rect for rect in rects if not is_larger_than_a_card(rect)] or rects)
    if not drafts[0].layout:  # pixels have no size in millimetres
        main = of_the_main_size(rects)
    if not main:
        return None
    fullest = max(drafts, key=lambda draft: sum(same_size(main[0], card) for card in draft.cards))
    return next(card for card in fullest.cards if same_size(main[0], card)), fullest


def _cut_by_size(draft: _Draft, card: Rect, model: _Draft) -> None:
    if draft.layout and not draft.sheet:
        fitting = outermost(other for other in draft.layout.others if same_size(card, other))
        apart = [own for own in draft.cards if all(area(own.overlap(other)) == 0 for other in fitting)]
        # A larger shape may hold several cards, but is itself no card with a picture of that size on it.
        is_inner = any(0 < share_covered(own, fitting) < 0.5 and not is_larger_than_a_card(own) for own in draft.cards)
        if fitting and not is_inner:
            draft.cards, draft.inset = in_reading_order(fitting + apart, lambda rect: rect), model.inset
    elif draft.sheet and draft.size == model.size:
        cells = [rect.scaled(draft.scale) for rect in model.cards]
        if draft.sheet.lies_in(cells):
            draft.cards, draft.cells, draft.inset = model.cards, None, model.inset
        elif rects := draft.sheet.found_cells(_PIXELS_PER_POINT, card.size.scaled(draft.scale)):
            draft.take(Cells(rects))
            draft.inset = model.inset


def _disagrees(draft: _Draft, card: Rect) -> bool:
    if draft.cells:  # a grid is not turned from page to page
        is_turned = (draft.cards[0].width > draft.cards[0].height) != (card.width > card.height)
        if draft.cells.fault or is_turned:
            return True
    return not draft.is_empty and not (draft.cards and all(same_size(card, own) for own in draft.cards))


def _settle(drafts: Sequence[_Draft]) -> None:
    if model := _model_page(drafts):
        for draft in drafts:
            if _disagrees(draft, model[0]) and draft is not (model[1] if draft.sheet else None):
                _cut_by_size(draft, *model)


def _holds_no_cards(draft: _Draft, card: Rect) -> bool:
    """It has only tokens, or only lines."""
    assert draft.layout
    are_tokens = all(area(own) < _FAR_SMALLER * area(card) for own in draft.cards)
    return are_tokens and not draft.layout.has_loose_text


def _cut(draft: _Draft, source: OpenFile, cutter: Cutter) -> None:
    with source.page(draft.page.number) as page:
        rects = draft.cards
        if isinstance(page, PdfSheet):
            inset_rects = (rect.grown(-draft.inset) for rect in rects)
            rects = list(inset_rects) if draft.sheet else [page.pdf.exact_card(rect, draft.inset) for rect in rects]
        cuts = draft.exported or [Cut.upright(rect, draft.size) for rect in rects]
        paths, lossy = cutter.from_page(source.file, draft.page.number, page, cuts), page.is_lossy
    looks = in_parallel(looks_of, paths)
    draft.pieces = [
        Piece(draft.page, draft.size, cut, path, lossy, *look)
        for cut, path, look in zip(cuts, paths, looks, strict=True)
    ]


# 3. Sorting


def _where(pages: Iterable[Page]) -> str:
    """Such as "cards.pdf, pages 2-4"."""
    numbers: dict[str, set[int | None]] = {}
    for page in pages:
        numbers.setdefault(page.source, set()).add(page.number)
    places = (
        source if None in own else f"{source}, {'page' if len(own) == 1 else 'pages'} {ranges(filter(None, own))}"
        for source, own in numbers.items()
    )
    return listed(places, most=3)


def _doubt(pages: Collection[Page], cause: str, ways: tuple[str, ...]) -> Doubt:
    return Doubt(f"{_where(pages)}: {cause}", ways, tuple(pages))


def _odd_sizes(pieces: Sequence[Piece]) -> dict[str, list[Piece]]:
    """Logos and tokens are far smaller than the usual card, and a cover or a page of rules is far larger."""
    card_sized = [piece for piece in pieces if not is_larger_than_a_card(piece.rect)]
    typical = card_sized if len(card_sized) > len(pieces) / 3 else pieces  # or else the cards are simply large
    distinct = {piece.path: piece.rect for piece in typical}
    usual = max(map(area, of_the_main_size(list(distinct.values()))), default=0)
    large = (piece for piece in pieces if is_larger_than_a_card(piece.rect))
    return {
        "too small": [piece for piece in pieces if area(piece.rect) < _FAR_SMALLER * usual],
        _TOO_LARGE: [one for one in large if area(one.rect) > _FAR_LARGER * usual],
    }


def _hidden_faces(sheets: Sequence[list[Piece]], cards: set[Piece], first_copy: Mapping[Piece, Piece]) -> list[Piece]:
    """Tabletop Simulator shows a full sheet's last cell in place of a card that a player may not see.

    It is known by being the same on every sheet, or by standing alone after empty cells.
    """
    full = [cells for cells in sheets if len(cells) > 2 and cells[-1] in cards]
    last_cells = Counter(first_copy[cells[-1]] for cells in full)
    everywhere = Counter(first_copy[piece] for piece in cards)
    hidden = []
    for *before, last in full:
        picture = first_copy[last]
        on_every_sheet = last_cells[picture] == len(full) > 1
        after_empty_cells = before[-1] not in cards and before[0] in cards
        if everywhere[picture] == last_cells[picture] and (on_every_sheet or after_empty_cells):
            hidden.append(last)
    return hidden


@dataclass
class Document:
    """Sheets that belong together, so that one may hold the backs or the copies of another's cards."""

    grid: Grid | None
    cutter: Cutter
    no_back: bool = False
    has_back: bool = False  # from elsewhere, so no single card is suspected of being it
    count: int | None = None  # what is left of --count, which runs over all the documents of an import
    progress: Progress = no_progress
    _drafts: list[_Draft] = field(default_factory=list)
    _left_out: dict[Piece, str] = field(default_factory=dict)  # with its label
    _proposal: Proposal = field(default_factory=Proposal)

    def add(self, source: OpenFile, pages: Sequence[Page]) -> None:
        """A file is cut while it is open, so its size is settled by its own pages and those before."""
        drafts = []
        for page in pages:
            with source.page(page.number) as open_page:
                drafts.append(_read(page, open_page, self.grid))
        if self.grid:
            self._obey_grid(source, drafts, self.grid)
        if drafts:
            _settle([*(replace(draft) for draft in self._drafts if draft.size == drafts[0].size), *drafts])
        if sum(len(draft.cards) for draft in [*self._drafts, *drafts]) > _MOST_PIECES:
            raise DixitError(
                f"more than the limit of {limits.CARDS_PER_SET:,} cards in one set. Import them as several."
            )
        for done, draft in enumerate(drafts, 1):
            _cut(draft, source, self.cutter)
            self.progress(done, len(drafts))
        self._drafts += drafts

    def _obey_grid(self, source: OpenFile, drafts: Sequence[_Draft], grid: Grid) -> None:
        shown = max((draft.cards[0] for draft in drafts if _shows_grid(draft, grid)), key=area, default=None)
        for draft in drafts:
            if not draft.layout or draft.sheet or draft.is_empty:
                continue
            if shown and (_holds_no_cards(draft, shown) or not _disagrees(draft, shown)):
                continue
            with source.page(draft.page.number) as open_page:
                _search_pixels(draft, open_page, grid)

    @property
    def _kept(self) -> list[Piece]:
        return [piece for draft in self._drafts for piece in draft.pieces if piece not in self._left_out]

    def _leave_out(self, pieces: Sequence[Piece], reason: str, label: str = "left out") -> None:
        self._left_out |= dict.fromkeys(pieces, label)
        if pieces:
            self._proposal.skipped.append(Skipped(_where(piece.page for piece in pieces), reason))

    def _leave_out_what_is_no_card(self) -> None:
        papers: list[Colour] = [one.sheet.paper for one in self._drafts if one.sheet and one.sheet.paper is not None]
        for piece in blank_pieces(self._kept, papers):
            self._left_out[piece] = "blank"
            self._proposal.skipped.append(Skipped(piece.page.name, "an empty cell", Why.CLUTTER))
        if any(draft.layout for draft in self._drafts):
            for looks, pieces in _odd_sizes(self._kept).items():
                reason = (
                    f"{counted(len(pieces), 'picture')} far {looks} for the cards; --pages N reads a page by itself"
                )
                self._leave_out(pieces, reason, looks)

    def _apply_count(self, cells_per_sheet: int, cards: set[Piece], first_copy: Mapping[Piece, Piece]) -> None:
        all_cells = len(self._drafts) * cells_per_sheet
        full = [draft.pieces for draft in self._drafts if len(draft.pieces) == cells_per_sheet]
        if self.count is None or self.count < all_cells:
            reason = f"its last cell is the hidden face of Tabletop Simulator; --count {all_cells} takes every cell"
            self._leave_out(_hidden_faces(full, cards, first_copy), reason)
        if self.count is None:
            return
        for cells in (draft.pieces for draft in self._drafts):
            places = [piece for piece in cells if piece in cards or piece in self._left_out]  # backs do not count
            if len(places) < len(cells) and cards.isdisjoint(cells):
                continue
            if len(cells) == cells_per_sheet > 1 and cells[-1] in self._left_out:
                places.pop()  # the hidden face, or the empty cell that is kept free for one
            self._left_out |= {piece: "past --count" for piece in places[self.count :] if piece in cards}
            self.count = max(0, self.count - len(places) - (cells_per_sheet - len(cells)))

    def propose(self) -> Proposal:
        name = listed(dict.fromkeys(draft.page.source for draft in self._drafts), most=2)
        if any(draft.exported for draft in self._drafts):
            # These are stored pictures, so only the same bytes are a copy, and a blank one is a card like any other.
            first_by_path = {piece.path: piece for piece in reversed(self._kept)}
            first_copy = {piece: first_by_path[piece.path] for piece in self._kept}
            backs = {piece: first_copy[piece] for piece in self._kept if piece.cut.back and not self.no_back}
        else:
            self._leave_out_what_is_no_card()
            first_copy = first_copies(self._kept)
            backs, doubt = ({}, None) if self.no_back else find_backs(name, self._kept, first_copy, self.has_back)
            if self.grid:
                self._apply_count(self.grid[0] * self.grid[1], set(self._kept) - set(backs), first_copy)
            self._proposal.doubts += self._doubts([piece for piece in self._kept if piece not in backs])
            self._proposal.doubts += [doubt] if doubt else []
        self._leave_out_copies(name, first_copy, backs)
        for draft in self._drafts:
            self._propose_page(draft, backs)
        return self._proposal

    def _leave_out_copies(self, name: str, first_copy: Mapping[Piece, Piece], backs: Mapping[Piece, Piece]) -> None:
        seen, copies = set(), 0
        for piece in self._kept:
            picture = (piece in backs, backs.get(piece, first_copy[piece]))
            if picture in seen:
                self._left_out[piece] = "back" if piece in backs else COPY
                copies += piece not in backs
            seen.add(picture)
        if copies:
            reason = f"{counted(copies, 'copy', 'copies')} of other cards; each card is kept once"
            self._proposal.skipped.append(Skipped(name, reason))

    def _propose_page(self, draft: _Draft, backs: Mapping[Piece, Piece]) -> None:
        cuts = (replace(piece.cut, back=piece in backs) for piece in draft.pieces if piece not in self._left_out)
        left_out = (LeftOut(piece.cut, self._left_out[piece]) for piece in draft.pieces if piece in self._left_out)
        self._proposal.pages.append(replace(draft.page, cuts=tuple(cuts), left_out=tuple(left_out)))
        if not draft.pieces:
            why = Why.CLUTTER if draft.is_empty else Why.LEFT_OUT
            reason = "no card found on it; --grid COLSxROWS cuts pages into equal parts"
            has_cards = any(other.pieces for other in self._drafts)
            self._proposal.skipped.append(Skipped(draft.page.name, reason, why if has_cards else Why.NO_CARD))

    # 4. Doubts

    def _doubts(self, cards: Sequence[Piece]) -> Iterator[Doubt]:
        if not cards:
            return
        pages = {card.page for card in cards}
        drafts = [draft for draft in self._drafts if draft.page in pages]
        by_grid, by_pages = "--grid COLSxROWS cuts each page into equal cells", "--pages N-M takes only some pages"
        one_card, by_scan = "--grid 1x1 takes each page for one card", "--scan finds cards that lie loose"
        ways = (by_pages, by_grid) if cards[0].page.number else ("import the sheets one at a time, with --update",)

        faults: dict[tuple[str, str | None], list[Page]] = {}
        for draft in drafts:
            if draft.cells and draft.cells.fault:
                faults.setdefault((draft.cells.fault, draft.cells.other_grid), []).append(draft.page)
        for (fault, other_grid), faulty in faults.items():
            way = (
                f"--grid {other_grid} fits, since columns come first"
                if other_grid
                else "--grid COLSxROWS names the grid"
            )
            yield _doubt(faulty, fault, (way, by_scan))

        usual, *_ = of_the_main_size([card.rect for card in cards])
        if odd := [card for card in cards if not same_size(usual, card.rect)]:
            sizes = [_size_text(rect, drafts[0]) for rect in (odd[0].rect, usual)]
            cause = f"the cards differ in size, with {len(odd)} such as {sizes[0]} where most are {sizes[1]}"
            yield _doubt([card.page for card in odd], cause, ways)
        covers = {piece.page for piece, label in self._left_out.items() if label == _TOO_LARGE} - pages
        first, last = drafts[0].page.number or 0, drafts[-1].page.number or 0
        if len(covers) > len(pages) or any(first < (page.number or 0) < last for page in covers):
            yield _doubt(covers, "no cards were told apart in the print, so it would be left out", ways)
        if self.grid:
            if cut_off := [one.page for one in drafts if one.layout and one.layout.has_loose_text and not one.sheet]:
                self._proposal.warnings.append(f"{_where(cut_off)}: text outside the grid was left out.")
            return
        large = (card for card in cards if is_larger_than_a_card(card.rect))
        if whole := [one.page for one in large if area(one.rect) > _MOST_OF_A_PAGE * math.prod(one.page_size)]:
            yield _doubt(whole, "one card would be all or most of the page", (by_grid, one_card, by_scan))
        captioned = [draft.page for draft in drafts if draft.layout and draft.layout.has_captions]
        if len(captioned) > len(drafts) / 2:
            yield _doubt(captioned, "text lies outside the cards, so they may be scraps", (by_grid, one_card))


def _size_text(rect: Rect, draft: _Draft) -> str:
    if draft.layout:
        return str(Size(round(rect.width / POINTS_PER_MM), round(rect.height / POINTS_PER_MM)))
    return f"{rect.width:.0f} x {rect.height:.0f} pixels"
