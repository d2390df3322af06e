"""What a person can do to the cuts of an import. Each correction is a pure function, and places are in per cent."""

import math
import statistics
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace

from dixit_cards import limits
from dixit_cards.cards import CARD_SIZE_MM
from dixit_cards.cutting.cuts import PER_CENT, WHOLE_PAGE, Cut, LeftOut, Page
from dixit_cards.cutting.cutter import to_page, true_shape
from dixit_cards.cutting.rects import in_reading_order
from dixit_cards.errors import DixitError
from dixit_cards.geometry import Point, Rect, Size, bounds
from dixit_cards.importer.archives import is_back

_DIXIT_SHAPE = CARD_SIZE_MM.height / CARD_SIZE_MM.width
_SAME_SHAPE = 0.04  # corners set by hand miss by a pixel or two of the screen; a poker card is 7% from Dixit's shape
_SMALL_CORRECTION = 0.1  # of a card's size: about its border
_MOST_CELLS_ACROSS = 100
_MOST_GAP = 500  # per cent of a card
_FIRST_CUT = Rect(35, 25, 65, 75)


def _between(one: Point, other: Point) -> Cut:
    """The level cut with these opposite corners, as far as it is on the page."""
    box = bounds(Rect(x, y, x, y) for x, y in (one, other))
    return Cut.upright(box.overlap(Rect.at(0, 0, PER_CENT)), PER_CENT)


def _checked(cut: Cut) -> Cut:
    if cut.fault:
        raise DixitError("no card can be cut there. Keep the corners on the page, apart, and in their order.")
    return cut


def with_corner(cut: Cut, corner: int, to: Point, keeps_level: bool) -> Cut:
    """With `keeps_level`, a rectangle along the page's edges stays one."""
    if keeps_level and cut.quarter_turns is not None:
        corners = _between(to, cut.corners[corner - 2]).turned(cut.quarter_turns).corners
    else:
        corners = Cut.at((to if at == corner else old for at, old in enumerate(cut.corners)), PER_CENT).corners
    return _checked(replace(cut, corners=corners))


def moved(cut: Cut, right: float, down: float) -> Cut:
    """It stops at the page's edge."""
    box = cut.bounds_on(PER_CENT)
    right = min(max(right, min(0, -box.left)), max(0, 100 - box.right))
    down = min(max(down, min(0, -box.top)), max(0, 100 - box.bottom))
    return _checked(replace(cut, corners=Cut.at(((x + right, y + down) for x, y in cut.corners), PER_CENT).corners))


def _shaped(cut: Cut, found: Sequence[Cut], page: Size) -> Cut:
    """A card that is seen askew keeps the shape that a finder gave it, unless a corner has gone far.

    Otherwise it gets the shape of the cards that were `found`, or Dixit's, if its corners nearly give that.
    """
    if (cut := replace(cut, shape=None)).quarter_turns is not None:
        return cut
    reach = _SMALL_CORRECTION * math.sqrt(cut.area_on(page))
    for other in (one.turned(turns) for one in found if one.shape for turns in range(4)):
        if max(map(math.dist, cut.on(page), other.on(page))) <= reach:
            return replace(cut, shape=other.shape)
    measured = true_shape(cut.on(page), page)
    usual = [*statistics.multimode(other.shape for other in found if other.shape), _DIXIT_SHAPE]
    near = (shape for one in usual for shape in (one, 1 / one) if abs(measured / shape - 1) <= _SAME_SHAPE)
    return replace(cut, shape=round(next(near, 0), 4) or None)


@dataclass(frozen=True)
class Grid:
    frame: Cut  # round all the cards
    columns: int
    rows: int
    gaps: Point = (0, 0)  # across and down, in per cent of a card's width and height

    @classmethod
    def over(cls, cuts: Sequence[Cut]) -> "Grid":
        """A first guess, from the cuts that a page has."""
        boxes = [cut.bounds_on(PER_CENT) for cut in cuts]
        if len(boxes) < 2:
            return cls(WHOLE_PAGE, 3, 3)
        box = bounds(boxes)
        columns, gap_across = _cells_along(box.width, statistics.median(one.width for one in boxes))
        rows, gap_down = _cells_along(box.height, statistics.median(one.height for one in boxes))
        return cls(_between((box.left, box.top), (box.right, box.bottom)), columns, rows, (gap_across, gap_down))

    def cells(self) -> list[Cut]:
        """Row by row. They follow the frame's perspective."""
        if not (1 <= self.columns <= _MOST_CELLS_ACROSS and 1 <= self.rows <= _MOST_CELLS_ACROSS):
            raise DixitError(f"a grid has from 1 to {_MOST_CELLS_ACROSS} columns and rows.")
        if not all(0 <= gap <= _MOST_GAP for gap in self.gaps):
            raise DixitError(f"a gap is from 0 to {_MOST_GAP} per cent of a card.")
        a, b, c, d, e, f, g, h = to_page(self.frame.corners)

        def on_page(u: float, v: float) -> Point:
            depth = g * u + h * v + 1
            return (a * u + b * v + c) / depth, (d * u + e * v + f) / depth

        cells = [
            [on_page(left, top), on_page(right, top), on_page(right, bottom), on_page(left, bottom)]
            for top, bottom in _spans(self.rows, self.gaps[1])
            for left, right in _spans(self.columns, self.gaps[0])
        ]
        is_level = self.frame.quarter_turns is not None
        return [_checked(_between(cell[0], cell[2]) if is_level else Cut.at(cell, PER_CENT)) for cell in cells]

    def with_first_card_to(self, corner: Point) -> "Grid":
        """With the gaps that put the first card's bottom right corner there."""
        a, b, c, d, e, f, g, h = to_page(self.frame.corners)
        x, y = corner
        # The perspective the other way, by Cramer's rule.
        determinant = (a - g * x) * (e - h * y) - (b - h * x) * (d - g * y)
        width = ((x - c) * (e - h * y) - (b - h * x) * (y - f)) / determinant
        height = ((a - g * x) * (y - f) - (x - c) * (d - g * y)) / determinant
        return replace(self, gaps=(_gap(1, width, self.columns), _gap(1, height, self.rows)))


def _gap(length: float, card: float, count: int) -> float:
    if count == 1 or card <= 0:
        return 0
    return round(min(max(100 * (length / card - count) / (count - 1), 0), _MOST_GAP), 2)


def _cells_along(length: float, card: float) -> tuple[int, float]:
    """How many cards fit, and their gap."""
    count = min(max(1, int(length / card + 0.2)), _MOST_CELLS_ACROSS)  # the last may lack a fifth
    return count, _gap(length, card, count)


def _spans(count: int, gap: float) -> list[tuple[float, float]]:
    """Where each card begins and ends, from 0 to 1."""
    step = 1 + gap / 100
    length = (count - 1) * step + 1
    return [(at * step / length, (at * step + 1) / length) for at in range(count)]


@dataclass(frozen=True)
class Draft(Page):
    """A page under review. One that is left out keeps its cuts, so that it can be taken in again."""

    is_taken: bool = True
    keeps_back: bool = False  # though it is left out, as one of the pages of backs
    grid: Grid | None = None  # the last that was laid

    @classmethod
    def of(cls, page: Page) -> "Draft":
        whole = () if page.cuts else (LeftOut(WHOLE_PAGE, "the whole page"),)
        return cls(page.source, page.number, page.cuts, page.left_out or whole)

    @property
    def page(self) -> Page:
        return Page(self.source, self.number, tuple(filter(self.takes, self.cuts)))

    def takes(self, cut: Cut) -> bool:
        return self.is_taken or (self.keeps_back and cut.back)

    def with_cut(self, at: int, cut: Cut, found: Sequence[Cut], size: Size) -> "Draft":
        return replace(self, cuts=(*self.cuts[:at], _shaped(cut, found, size), *self.cuts[at + 1 :]))

    def with_new_cut(self, cut: Cut) -> "Draft":
        """It is numbered as one reads the page."""
        order = in_reading_order([*self.cuts, cut], lambda one: one.bounds_on(PER_CENT))
        at = order.index(cut)
        left_out = tuple(one for one in self.left_out if one.cut.as_card not in (cut, WHOLE_PAGE))
        return replace(self, cuts=(*self.cuts[:at], cut, *self.cuts[at:]), left_out=left_out, is_taken=True)

    def drawn(self, one: Point, other: Point) -> "Draft":
        return self.with_new_cut(_checked(_between(one, other)))

    def with_another_cut(self) -> "Draft":
        """Like the last one, in the middle of the page."""
        like = self.cuts[-1].as_card if self.cuts else WHOLE_PAGE
        if like == WHOLE_PAGE:
            like = Cut.upright(_FIRST_CUT, PER_CENT)
        box = like.bounds_on(PER_CENT)
        return self.with_new_cut(moved(like, 50 - (box.left + box.right) / 2, 50 - (box.top + box.bottom) / 2))

    def without(self, chosen: Collection[int]) -> "Draft":
        return replace(self, cuts=tuple(cut for at, cut in enumerate(self.cuts) if at not in chosen))

    def turned(self, chosen: Collection[int]) -> "Draft":
        return replace(self, cuts=tuple(cut.turned(1) if at in chosen else cut for at, cut in enumerate(self.cuts)))

    def with_grid(self, grid: Grid, size: Size) -> "Draft":
        """The cards stay turned as they were."""
        turns = (self.cuts[0].quarter_turns or 0) if self.cuts else 0
        cuts = tuple(_shaped(cell, (), size).turned(turns) for cell in grid.cells())
        return replace(self, cuts=cuts, left_out=(), grid=grid, is_taken=True)


def with_back(drafts: Sequence[Draft], page: int, at: int) -> list[Draft]:
    """Make a cut the back, or a card if it is the back. A set has one back, so the one before is left out."""
    cut = drafts[page].cuts[at]
    changed = list(drafts)
    cuts = (replace(one, back=not one.back) if place == at else one for place, one in enumerate(drafts[page].cuts))
    changed[page] = replace(drafts[page], cuts=tuple(cuts), keeps_back=True)
    if cut.back:
        return changed
    return [_without_backs(draft, but=at if place == page else None) for place, draft in enumerate(changed)]


def _without_backs(draft: Draft, but: int | None) -> Draft:
    backs = {at: cut for at, cut in enumerate(draft.cuts) if cut.back and at != but}
    left_out = tuple(LeftOut(cut.as_card, "the earlier back") for cut in backs.values())
    return replace(draft.without(backs), left_out=draft.left_out + left_out)


def _fellow_pages(drafts: Sequence[Draft], page: int, which: str) -> list[int]:
    """The places of "all", the "odd" or the "even" pages of this file. Files of one page count as one file together."""
    with_pages = {draft.source for draft in drafts if (draft.number or 1) > 1}
    source = drafts[page].source
    if source in with_pages:
        numbers = {at: draft.number or 1 for at, draft in enumerate(drafts) if draft.source == source}
    else:
        single = (at for at, draft in enumerate(drafts) if draft.source not in with_pages and not is_back(draft.source))
        numbers = {at: number for number, at in enumerate(single, 1)}
    remainders = {"all": (0, 1), "odd": (1,), "even": (0,)}[which]
    return [at for at, number in numbers.items() if number % 2 in remainders]


def with_taken(drafts: Sequence[Draft], page: int, which: str | None, is_taken: bool) -> list[Draft]:
    """Take in or leave out one page, or its fellows. Those are often the pages of backs, so the set's back stays."""
    places = _fellow_pages(drafts, page, which) if which else [page]
    return [
        replace(draft, is_taken=is_taken, keeps_back=bool(which)) if at in places else draft
        for at, draft in enumerate(drafts)
    ]


def copied(drafts: Sequence[Draft], page: int, which: str) -> list[Draft]:
    model, to = drafts[page], _fellow_pages(drafts, page, which)
    if len(model.cuts) * len(to) > limits.CARDS_PER_SET:
        raise DixitError(f"that would be more than the limit of {limits.CARDS_PER_SET:,} cards in one set.")
    return [
        replace(draft, cuts=model.cuts, grid=model.grid, left_out=()) if at in to and at != page else draft
        for at, draft in enumerate(drafts)
    ]
