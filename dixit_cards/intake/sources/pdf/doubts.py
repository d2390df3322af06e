"""What may be wrong with the cards that were found in a PDF. Each sentence names the flag that helps."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence

from dixit_cards.geometry import Rect, Size
from dixit_cards.intake.cutting.pieces import Piece
from dixit_cards.intake.cutting.rects import POINTS_PER_MM, area, is_larger_than_a_card, of_the_main_size, same_size
from dixit_cards.intake.cutting.sorting import Sorting
from dixit_cards.intake.found import Page, Remark
from dixit_cards.intake.sources.pdf.layout import Clue, PageLayout
from dixit_cards.text import counted, ranges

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
