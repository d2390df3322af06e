"""Sheets of cards in rows and columns, as `--grid` cuts them."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from dixit_cards.cutting.backs import Sorting, blank_pieces, guess_backs, is_same_colour, results
from dixit_cards.cutting.found import Page, Remark, Skipped, Why, Yielded
from dixit_cards.cutting.gutters import Cells, Mask, border_colour, find_cells, ink_mask
from dixit_cards.cutting.pieces import Piece, check_piece_count, make_piece
from dixit_cards.cutting.rects import area, of_the_main_size, same_size
from dixit_cards.geometry import Rect, Size, bounds
from dixit_cards.pictures.decoding import encode
from dixit_cards.pictures.formats import PictureError
from dixit_cards.text import listed
from dixit_cards.workers import in_parallel

# Cutting a part-filled sheet like the fullest one, since a few cards do not show where the grid lies.

_SEARCHED_SIDE_PX = 800
_BLUR_PX = 3
_MOST_INK_OUTSIDE = 0.25  # a title has less than this share of a sheet's ink
_STRAY_INK = 0.0001  # of the sheet; about one small word
_SAME_PLACE = 0.01  # of a cell's width, as are the next two
_SHIFTED = 0.05
_BLEED = 0.125


@dataclass(frozen=True)
class Fit:
    holds_the_cards: bool
    leaves_print_out: bool


def _coarse_ink(image: Image.Image) -> Mask | None:
    """None if the sheet has no margin."""
    paper = border_colour(image)
    return None if paper is None else ink_mask(image.reduce(max(1, max(image.size) // _SEARCHED_SIDE_PX)), paper)


def fullness(image: Image.Image) -> float:
    """The share of a sheet that is ink, or 0 if it has no margin."""
    ink = _coarse_ink(image)
    return 0 if ink is None else float(ink.mean())


def fit_of(image: Image.Image, rects: Sequence[Rect]) -> Fit:
    """How the print on a sheet lies in these cells, which are in pixels."""
    ink = _coarse_ink(image)
    if ink is None:
        return Fit(holds_the_cards=False, leaves_print_out=True)
    outside, scale = ink.copy(), ink.shape[1] / image.width
    for rect in rects:
        left, top, right, bottom = (max(0, round(side)) for side in rect.scaled(scale).grown(_BLUR_PX))
        outside[top:bottom, left:right] = False
    return Fit(bool(outside.sum() <= _MOST_INK_OUTSIDE * ink.sum()), bool(outside.mean() > _STRAY_INK))


def _distance(one: Rect, other: Rect) -> float:
    return float(np.abs(np.subtract(one, other)).max())


def _stands_alone(own: Sequence[Rect], fullest: Sequence[Rect]) -> bool:
    """Whether a sheet shows a grid of its own, as backs do that are shifted or have bleed."""
    cell = fullest[0]
    if all(min(_distance(rect, other) for other in fullest) <= _SAME_PLACE * cell.width for rect in own):
        return False
    block, full_block = bounds(own), bounds(fullest)
    is_full = len(own) == len(fullest) and _distance(block, full_block) < _BLEED * cell.width
    is_shifted = same_size(own[0], cell) and _distance(own[0], cell) > _SHIFTED * cell.width
    return is_full or is_shifted


def like_the_fullest(image: Image.Image, own: Cells, fullest: Cells) -> Cells:
    """The cells of the fullest sheet, unless this one is laid out differently. Both are in its pixels."""
    if own.paper is not None and _stands_alone(own.rects, fullest.rects):
        return own
    fit = fit_of(image, fullest.rects)
    is_whole_grid = own.paper is not None and own.fits and len(own.rects) == len(fullest.rects)
    is_fuller = is_whole_grid and fit.leaves_print_out and area(own.rects[0]) > area(fullest.rects[0])
    if is_fuller or not fit.holds_the_cards:
        return own
    return Cells(fullest.rects, border_colour(image), title_left_out=fit.leaves_print_out)


# Checking a grid of cards that touch against the seams, where the colour jumps from one card to the next.

_LINES = 96  # of pixels are sampled along each seam
_NEAR_PX = 3  # a seam may lie this far from where it is expected
_JUMP_LEVELS = 24  # of 255
_SEAM = 0.45  # the share of a seam along which the colour jumps, at least
_NO_SEAM = 0.35  # and at most, for a cut that surely runs through a picture
_TOUCHING_PX = 2

_Shares = NDArray[np.float64]


def _jump_shares(image: Image.Image, block: Rect, across: bool) -> _Shares:
    """For each column of pixels in the block, or else each row, the share of it along which the colour jumps."""
    size = (int(block.width), _LINES) if across else (_LINES, int(block.height))
    pixels = np.asarray(image.resize(size, Image.Resampling.NEAREST, block).convert("RGB"), np.int16)
    if not across:
        pixels = pixels.transpose(1, 0, 2)
    shares: _Shares = (np.abs(pixels[:, 2:] - pixels[:, :-2]).max(axis=2) > _JUMP_LEVELS).mean(axis=0)
    return shares


def _at_cuts(shares: _Shares, count: int) -> list[float]:
    cuts = (round(len(shares) * cut / count) for cut in range(1, count))
    return [float(shares[max(0, cut - _NEAR_PX) : cut + _NEAR_PX].max(initial=0)) for cut in cuts]


def _has_seams(shares: _Shares, count: int) -> bool:
    return all(share >= _SEAM for share in _at_cuts(shares, count))


def _cuts_pictures(shares: _Shares, count: int) -> bool:
    return any(share <= _NO_SEAM for share in _at_cuts(shares, count))


def _filled_count(shares: _Shares, count: int, room: float) -> int:
    """How many of the `count` columns or rows the block is. `room` runs from its start to the sheet's far edge."""
    if any(share >= _SEAM for share in _at_cuts(shares, count)):
        return count
    fitting = (fewer for fewer in range(1, count) if len(shares) / fewer * count <= room)
    return max((fewer for fewer in fitting if _has_seams(shares, fewer)), default=count)


def checked_by_seams(image: Image.Image, cells: Cells, columns: int, rows: int) -> Cells:
    """Cut anew if the cards fill only the first rows or columns, and note if the grid was named the wrong way round."""
    block, first = bounds(cells.rects), cells.rects[0]
    if len(cells.rects) < columns * rows:
        return cells
    across, down = _jump_shares(image, block, across=True), _jump_shares(image, block, across=False)
    is_wrong = _cuts_pictures(across, columns) or _cuts_pictures(down, rows)
    if is_wrong and _has_seams(across, rows) and _has_seams(down, columns):
        return replace(cells, is_swapped=True)
    gutter = max(block.width / columns - first.width, block.height / rows - first.height)
    if cells.paper is None or gutter > _TOUCHING_PX:
        return cells
    if not any(share >= _SEAM for share in _at_cuts(across, columns) + _at_cuts(down, rows)):
        return cells  # these cards show no seams, perhaps since their borders are alike
    filled_columns = _filled_count(across, columns, image.width - block.left)
    filled_rows = _filled_count(down, rows, image.height - block.top)
    if (filled_columns, filled_rows) == (columns, rows):
        return cells
    width, height = block.width / filled_columns, block.height / filled_rows
    lefts = [round(block.left + column * width) for column in range(filled_columns)]
    tops = [round(block.top + row * height) for row in range(filled_rows)]
    rects = [Rect(left, top, left + int(width), top + int(height)) for top in tops for left in lefts]
    return replace(cells, rects=rects)


# The sheets and their cards

_SMALLEST_CELL_PX = 8


def _on_white(image: Image.Image) -> Image.Image:
    if image.mode != "RGBA":
        return image
    paper = Image.new("RGB", image.size, "white")
    paper.paste(image, mask=image)
    return paper


@dataclass
class Sheets:
    """Sheets that belong together, so that one may hold the backs or the copies of another's cards."""

    columns: int
    rows: int
    scratch: Path
    cells: list[list[Piece]] = field(default_factory=list)  # of each sheet, in reading order
    file_names: dict[Path, str] = field(default_factory=dict)
    unfitting: list[str] = field(default_factory=list)  # the names of sheets, as are the titled
    titled: list[str] = field(default_factory=list)
    swapped: list[str] = field(default_factory=list)
    skipped: list[Skipped] = field(default_factory=list)  # whole sheets
    bare_paper: set[Piece] = field(default_factory=set)
    fullest: dict[Size, Cells] = field(default_factory=dict)  # so far, by the sheets' size in pixels

    def add(self, file_name: str, page: Page, pieces: list[Piece]) -> None:
        """A sheet that is cut already."""
        self.file_names[page.path] = file_name
        self.cells.append(pieces)
        check_piece_count(sum(map(len, self.cells)))

    def cells_of(self, image: Image.Image) -> Cells:
        """A sheet with margins and a whole grid is remembered, and later ones of its size are cut like it."""
        if min(image.width / self.columns, image.height / self.rows) < _SMALLEST_CELL_PX:
            raise PictureError(f"{image.width} x {image.height} pixels are too few for a grid of {self}")
        cells = checked_by_seams(image, find_cells(image, self.columns, self.rows), self.columns, self.rows)
        size = Size(*image.size)
        if size in self.fullest:
            cells = like_the_fullest(image, cells, self.fullest[size])
        is_whole_grid = cells.fits and not cells.is_swapped and len(cells.rects) == self.columns * self.rows
        if is_whole_grid and cells.paper is not None:
            self.fullest.setdefault(size, cells)
        return cells

    def cut(self, file_name: str, page: Page, image: Image.Image, lossy: bool, place: Rect | None = None) -> None:
        """`place` is the part of the page that `image` shows, if that is not all of it."""
        cells = self.cells_of(_on_white(image))
        place = place or Rect.at(0, 0, page.size)
        scale = place.width / image.width

        def piece_of(rect: Rect) -> Piece:
            pixels = image.crop(rect)
            on_page = rect.scaled(scale).moved(place.left, place.top)
            content = encode(pixels, lossy and pixels.mode != "RGBA")  # import fills transparent corners later
            return make_piece(page, on_page, content, _on_white(pixels), lossy, self.scratch)

        image.load()  # before several threads read it
        pieces = list(in_parallel(piece_of, cells.rects))
        self.add(file_name, page, pieces)
        for piece in pieces:
            colour = piece.flat_colour
            if colour is not None and cells.paper is not None and is_same_colour(colour, cells.paper):
                self.bare_paper.add(piece)
        if cells.is_swapped:
            self.swapped.append(page.name)
        elif not cells.fits:
            self.unfitting.append(page.name)
        if cells.title_left_out:
            self.titled.append(page.name)

    def __str__(self) -> str:
        return f"{self.columns}x{self.rows}"


@dataclass
class CellCount:
    """What is left of `--count`, which runs over all the sheets of an import."""

    left: int | None


def _hidden_faces(sheets: Sheets, sorting: Sorting) -> set[Piece]:
    """Tabletop Simulator shows a sheet's last cell in place of a card that a player may not see.

    It is known by being the same on every sheet, or by standing alone after empty cells.
    """
    cards = set(sorting.cards)
    full = [cells for cells in sheets.cells if len(cells) == sheets.columns * sheets.rows > 2 and cells[-1] in cards]
    last_cells = Counter(sorting.first_copy[cells[-1]] for cells in full)
    everywhere = Counter(sorting.first_copy[piece] for piece in cards)
    hidden = set()
    for *before, last in full:
        picture = sorting.first_copy[last]
        on_every_sheet = last_cells[picture] == len(full) > 1
        after_empty_cells = before[-1] in sorting.left_out and before[0] in cards
        if everywhere[picture] == last_cells[picture] and (on_every_sheet or after_empty_cells):
            hidden.add(last)
    return hidden


def _counted_cells(sheets: Sheets, sorting: Sorting) -> Iterator[Piece | None]:
    """The cells that use up `--count`, in order. None stands for an empty one that was not even cut."""
    cards = set(sorting.cards)
    for cells in sheets.cells:
        has_only_backs = sorting.backs.intersection(cells) and cards.isdisjoint(cells)
        if has_only_backs:
            continue
        uncut = sheets.columns * sheets.rows - len(cells)
        if not uncut and cells[-1] in sorting.left_out and len(cells) > 1:
            cells = cells[:-1]  # the hidden face, or the empty cell that is kept free for one
        yield from (piece for piece in cells if piece not in sorting.backs)
        yield from [None] * uncut


def _apply_count(sheets: Sheets, sorting: Sorting, count: CellCount) -> None:
    if count.left is None:
        return
    counted = list(_counted_cells(sheets, sorting))
    for piece in counted[count.left :]:
        if piece and piece not in sorting.left_out:
            sorting.left_out[piece] = None
    count.left = max(0, count.left - len(counted))


def _doubts(sheets: Sheets, cards: Sequence[Piece]) -> Iterator[Remark]:
    usual = of_the_main_size([card.rect for card in cards])
    if odd_sheets := dict.fromkeys(card.page.name for card in cards if not same_size(usual[0], card.rect)):
        yield Remark(
            f"{listed(odd_sheets, most=3)}: the cards differ in size from the others, so the cuts may be wrong. "
            "--preview FILE shows them."
        )
    if sheets.swapped:
        yield Remark(
            f"{listed(sheets.swapped, most=3)}: the cuts seem to run through the cards. "
            f"Columns come first, so try --grid {sheets.rows}x{sheets.columns}."
        )
    if sheets.unfitting:
        yield Remark(
            f"{listed(sheets.unfitting, most=3)}: no {sheets} grid fits within the margins, so the cuts are even. "
            "Check --grid with --preview FILE, or try --scan."
        )
    if sheets.titled:
        yield Remark(
            f"{listed(sheets.titled, most=3)}: print outside the grid was taken for a title or footer, and left out. "
            "--preview FILE shows the cuts."
        )


def grid_cards(sheets: Sheets, count: CellCount, no_back: bool) -> Iterator[Yielded]:
    names = {piece: f"{piece.page.name}#{number}" for cells in sheets.cells for number, piece in enumerate(cells, 1)}
    pieces: Sequence[Piece] = list(names)
    sorting = Sorting.of(pieces)
    blanks = sheets.bare_paper.union(blank_pieces(pieces))
    for piece in pieces:
        if piece in blanks:
            sorting.leave_out(piece, names[piece], "an empty cell", Why.CLUTTER)
    if not no_back:
        guess_backs(sorting, sheets.file_names)
    all_cells = len(sheets.cells) * sheets.columns * sheets.rows
    if count.left is None or count.left < all_cells:
        for piece in sorted(_hidden_faces(sheets, sorting), key=pieces.index):
            reason = f"taken for the hidden face of a Tabletop Simulator sheet; --count {all_cells} takes every cell"
            sorting.leave_out(piece, names[piece], reason)
    _apply_count(sheets, sorting, count)
    source = listed(sheets.file_names.values(), most=2)
    yield from results(source, sorting, lambda piece, _: names[piece], sheets.file_names)
    yield from sheets.skipped
    yield from _doubts(sheets, sorting.cards)
