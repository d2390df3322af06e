"""Contact sheets: small cards in rows, with captions under them and headings over their groups."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from math import ceil, sqrt
from pathlib import Path

from PIL import Image, ImageDraw, ImageOps

from dixit_cards.cards import Card, CardSet
from dixit_cards.decks.deck import Deck, steps_by_hand, what_to_pull
from dixit_cards.errors import DixitError
from dixit_cards.library.catalogue import title_of
from dixit_cards.pictures.rendering import card_image
from dixit_cards.proofs import check_proof_path, is_pdf, save_proof
from dixit_cards.proofs.fonts import draw_centred, draw_text, shortened_id, wrapped
from dixit_cards.text import counted
from dixit_cards.workers import Progress, in_parallel, no_progress

Captions = Callable[[Card], Sequence[str]]
"""The lines under a card. The first is larger than the others."""

Tile = Callable[[Card, tuple[int, int]], Image.Image]
"""A card's picture, at exactly this size in pixels."""

_TILE_PX = (200, 300)
_SHEET_PIXELS = 1200 * 200 * 300  # of all tiles. More cards than that are drawn smaller, to bound the memory
_COLUMNS_TO_ROWS = 1.7  # gives a picture about the shape of a screen
_LEAST_COLUMNS_UNDER_A_HEADING = 4
_PDF_COLUMNS = 7
_PDF_WIDTH_INCHES = 7.9  # fits A4 and Letter
_PDF_HEIGHT_TO_WIDTH = 1.42


@dataclass(frozen=True)
class Group:
    cards: Sequence[Card]  # in the order in which they are drawn
    heading: str = ""
    always_shown: bool = False  # its heading is drawn even if it has no cards


@dataclass(frozen=True)
class _Row:
    cards: Sequence[Card]
    heading: str  # over the first row of a group


@dataclass(frozen=True)
class _Grid:
    """The sheet's measures, in pixels. Spaces and letters grow with the tile."""

    tile_width: int
    tile_height: int
    columns: int
    caption_lines: int

    @property
    def space(self) -> int:
        return max(4, round(0.06 * self.tile_width))

    @property
    def heading_size(self) -> int:
        return max(16, round(0.17 * self.tile_width))

    @property
    def heading_line(self) -> int:
        return self.heading_size + self.space // 2

    @property
    def width(self) -> int:
        return self.columns * (self.tile_width + self.space) + self.space

    def caption_size(self, line: int) -> int:
        return max(12, round((0.125 if line == 0 else 0.105) * self.tile_width))

    def heading_lines(self, row: _Row) -> list[str]:
        """A heading may be a long list of numbers, so it is wrapped and never cut."""
        return wrapped(row.heading, self.heading_size, self.width - 2 * self.space)

    def heading_height(self, row: _Row) -> int:
        return len(self.heading_lines(row)) * self.heading_line + 3 * self.space // 2 if row.heading else 0

    def row_height(self, row: _Row) -> int:
        if not row.cards:
            return self.heading_height(row)
        captions = sum(self.caption_size(line) for line in range(self.caption_lines))
        return self.heading_height(row) + self.tile_height + captions + self.space * 3 // 2


def id_caption(card: Card) -> list[str]:
    return [f"{card.set_name}/{card.number}" if card.number else card.id]


def number_caption(card: Card) -> list[str]:
    return [str(card.number)]


def _card_tile(card: Card, size: tuple[int, int]) -> Image.Image:
    if card.picture is None:
        return Image.new("RGB", size, "gainsboro")
    return ImageOps.pad(card_image(card, size), size, color="whitesmoke")


def _rows(groups: Sequence[Group], columns: int) -> Iterator[_Row]:
    for group in groups:
        if group.always_shown and not group.cards:
            yield _Row((), group.heading)
        for start in range(0, len(group.cards), columns):
            yield _Row(group.cards[start : start + columns], group.heading if start == 0 else "")


def _pdf_pages(rows: Sequence[_Row], grid: _Grid) -> list[list[_Row]]:
    pages: list[list[_Row]] = [[]]
    for row in rows:
        if pages[-1] and sum(map(grid.row_height, [*pages[-1], row])) > _PDF_HEIGHT_TO_WIDTH * grid.width:
            pages.append([])
        pages[-1].append(row)
    return pages


def _draw_page(rows: Sequence[_Row], grid: _Grid, tiles: Iterator[Image.Image], captions: Captions) -> Image.Image:
    page = Image.new("RGB", (grid.width, grid.space + sum(map(grid.row_height, rows))), "white")
    draw, row_top = ImageDraw.Draw(page), grid.space
    for row in rows:
        for line, words in enumerate(grid.heading_lines(row), 1):
            draw_text(draw, words, grid.space, row_top + line * grid.heading_line, grid.heading_size, "black")
        top = row_top + grid.heading_height(row)
        for column, card in enumerate(row.cards):
            left = grid.space + column * (grid.tile_width + grid.space)
            page.paste(next(tiles), (left, top))
            baseline = top + grid.tile_height
            for line, caption in enumerate(captions(card)):
                size = grid.caption_size(line)
                baseline += size
                text = shortened_id(caption, size, grid.tile_width)
                draw_centred(draw, text, left + grid.tile_width / 2, baseline, size, "black")
        row_top += grid.row_height(row)
    return page


def draw_card_sheet(
    groups: Sequence[Group],
    path: Path,
    progress: Progress = no_progress,
    captions: Captions = id_caption,
    tile: Tile = _card_tile,
    tile_px: tuple[int, int] = _TILE_PX,
) -> None:
    """The path must have been checked. A sheet without cards is a page of its headings."""
    cards = [card for group in groups for card in group.cards]
    width, height = tile_px
    scale = min(1, sqrt(_SHEET_PIXELS / (max(1, len(cards)) * width * height)))
    size = max(1, round(width * scale)), max(1, round(height * scale))
    columns = _PDF_COLUMNS if is_pdf(path) else ceil(sqrt(len(cards) * _COLUMNS_TO_ROWS))
    columns = min(columns, max(len(group.cards) for group in groups)) if cards else _PDF_COLUMNS
    if any(group.heading for group in groups):
        columns = max(columns, _LEAST_COLUMNS_UNDER_A_HEADING)
    grid = _Grid(*size, columns, caption_lines=max((len(captions(card)) for card in cards), default=0))
    rows = list(_rows(groups, columns))
    tiles = in_parallel(lambda card: tile(card, size), cards, progress, len(cards))
    rows_by_page = _pdf_pages(rows, grid) if is_pdf(path) else [rows]
    dpi = _PDF_COLUMNS * (grid.tile_width + grid.space) / _PDF_WIDTH_INCHES
    save_proof(path, (_draw_page(page, grid, tiles, captions) for page in rows_by_page), dpi)


def write_card_sheet(
    groups: Sequence[Group],
    path: Path,
    overwrite: bool,
    progress: Progress = no_progress,
    captions: Captions = id_caption,
) -> None:
    """Draw any cards into a .png, .jpg or .pdf file."""
    check_proof_path(path, "--sheet", overwrite)
    if not any(group.cards or group.always_shown for group in groups):
        raise DixitError(f"there are no cards to draw, so {path} was not written.")
    draw_card_sheet(groups, path, progress, captions)


def _box_group(deck: Deck, card_set: CardSet) -> Group:
    cards = deck.cards_of(card_set)
    if card_set.pictured:
        return Group(cards, f"{title_of(card_set)}: {counted(len(cards), 'card')}")
    pull = what_to_pull(deck, card_set)
    return Group((), f"{title_of(card_set)}: {pull}", always_shown=bool(cards))


def write_contact_sheet(deck: Deck, path: Path, overwrite: bool, progress: Progress) -> None:
    """A set, or a deck box by box: a guide for pulling its cards and for sorting them back."""
    if deck.recipe_path:
        groups = [_box_group(deck, card_set) for card_set in deck.sets]
        groups += [Group((), step, always_shown=True) for step in steps_by_hand(deck)]
    elif any(card.picture for card in deck.cards):
        groups = [Group(deck.cards)]
    else:
        lacks = "pictures" if deck.cards else "cards"
        raise DixitError(f"{deck.name} has no {lacks}, so there is nothing to draw. Add some with `dixit import`.")
    write_card_sheet(groups, path, overwrite, progress, number_caption)
