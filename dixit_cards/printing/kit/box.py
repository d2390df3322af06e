"""Boxes, each a tray and a lid. The cards lie flat in it, so a deep pile needs no wider paper than its walls take."""

from collections.abc import Iterator, Sequence
from math import ceil
from typing import NamedTuple

from dixit_cards.errors import DixitError
from dixit_cards.geometry import Point, Rect, Size
from dixit_cards.printing.back_art import GOLD, IVORY, NIGHT, mixed
from dixit_cards.printing.kit.art import PANEL, Cutout, Group, Kit, draw_card, draw_plate
from dixit_cards.printing.kit.pen import SKY, Pen
from dixit_cards.printing.kit.pieces import PAWN_FOOT_MM, TAB_MM, TOKEN

CARD_MM = 0.35  # the thickness of a bought card, or of 300 g card stock

_SLEEVE_MM, _SLEEVE_EDGES_MM = 0.2, 3  # what a thick sleeve adds to a card: two films of 0.1 mm, and its seams
_PLAY_MM = 2  # round the contents and above them
_LID_PLAY_MM = 2  # the tray's two walls, two of the lid's glue flaps, and a little air
_SHALLOWEST_MM, _DEEPEST_LID_MM, _GRIP_MM = 16, 24, 4  # the tray stands out below the lid, for fingers to grip
_FLAP_MM, _FLAP_SLOPE_MM = 14, 2.5
_PLIES = {"Token": 2, "Number": 1, "Track": 8, "Leaflet": 8, "Reminder": 1}  # four for a board, and as much spring
_LOOSE_PER_LAYER = 4  # of tokens, where 8 would fit if people laid them neatly


class Box(NamedTuple):
    floor: Size
    depth_mm: float
    cards: int
    has_pieces: bool


def _pieces_depth_mm(pieces: Sequence[Cutout]) -> float:
    plies = sum(_PLIES.get(one.name, 0) / (_LOOSE_PER_LAYER if one.size.width == TOKEN.width else 1) for one in pieces)
    return plies * CARD_MM + (PAWN_FOOT_MM if any(one.name == "Pawn" for one in pieces) else 0)


def _deepest_mm(floor: Size, room: Size) -> float:
    """Of a tray whose net fits the room on the paper, either way round."""
    return min(free - side for free, side in zip(sorted(room), sorted(floor), strict=True)) / 2


def plan_boxes(kit: Kit, pieces: Sequence[Cutout], thickness_mm: float, has_sleeves: bool, room: Size) -> list[Box]:
    """The cards are shared evenly among the fewest boxes. The pieces join the last, or else get their own."""
    edges_mm = _SLEEVE_EDGES_MM if has_sleeves else 0
    card_mm = thickness_mm + (_SLEEVE_MM if has_sleeves else 0)
    floor = Size(kit.card.width + edges_mm + _PLAY_MM, kit.card.height + TAB_MM + _PLAY_MM)
    spare_mm = _PLAY_MM + CARD_MM * (len(kit.sets) + 1)  # with the dividers
    deepest_mm = _deepest_mm(floor, room)
    if deepest_mm < max(_SHALLOWEST_MM, spare_mm + card_mm):
        raise DixitError(
            f"a box for cards of {kit.card} does not fit on this paper. "
            "Use a larger --paper, or leave the box out with --parts."
        )
    cards = sum(one.cards for one in kit.sets)
    count = ceil(cards / ((deepest_mm - spare_mm) // card_mm))
    shares = [cards // count + (index < cards % count) for index in range(count)]
    boxes = [Box(floor, share * card_mm + spare_mm, share, False) for share in shares]
    pieces_mm, last = _pieces_depth_mm(pieces), boxes[-1]
    pieces_floor = Size(PANEL.width + _PLAY_MM, PANEL.height + _PLAY_MM)
    is_wide_enough = all(own >= needed for own, needed in zip(sorted(floor), pieces_floor, strict=True))
    if is_wide_enough and last.depth_mm + pieces_mm <= deepest_mm:
        boxes[-1] = Box(floor, last.depth_mm + pieces_mm, last.cards, True)
    else:  # with the cards' floor if it can, so that the boxes stack and the reminder fits
        own_floor = Size(*map(max, sorted(floor), pieces_floor))
        count = ceil(pieces_mm / max(_SHALLOWEST_MM, _deepest_mm(own_floor, room) - _PLAY_MM))
        boxes += [Box(own_floor, pieces_mm / count + _PLAY_MM, 0, True)] * count
    return [box._replace(depth_mm=max(box.depth_mm, _SHALLOWEST_MM)) for box in boxes]


def _net(kit: Kit, pen: Pen, floor: Rect, label: str, is_lid: bool) -> Cutout:
    """Adds four walls round the floor. Those at the top and bottom have flaps, which are glued inside the others."""
    depth, middle_x, middle_y = floor.left, floor.left + floor.width / 2, floor.top + floor.height / 2
    ground = kit.colour if is_lid else mixed(kit.colour, SKY, 0.92)
    flap = min(_FLAP_MM, depth)
    for degrees in (0, 90, 180, 270):
        length, across = floor.size.swapped if degrees % 180 else floor.size
        wall = Rect(-length / 2, across / 2, length / 2, across / 2 + depth)
        with pen.at(middle_x, middle_y, degrees):
            pen.panel(wall, ground)
            if not degrees % 180:
                for side in (-1, 1):
                    with pen.at(side * (length + flap) / 2, wall.top + depth / 2, 90):
                        pen.centred(kit.words.glue, 0, 0, 3, GOLD, depth - 2 * _FLAP_SLOPE_MM)
            if is_lid:
                pen.centred(label, 0, wall.top + depth / 2, min(6, depth / 2.5), IVORY, length - 22)
                for side in (-1, 1):
                    pen.sign("sparkle", side * (length / 2 - 6), wall.top + depth / 2, 2.6, GOLD)
            else:
                pen.sparkles(wall, IVORY, step_mm=10)

    def corner(x: float, y: float, right: int, down: int) -> list[Point]:
        """From the end of the flapped wall, round its flap, to the end of the plain wall."""
        outer_x, outer_y = x + right * flap, y + down * depth
        flap_edge = [(outer_x, outer_y - down * _FLAP_SLOPE_MM), (outer_x, y + down * _FLAP_SLOPE_MM)]
        pen.fold((x, y), (x, outer_y), GOLD)
        return [(x, outer_y), *flap_edge, (x, y), (x + right * depth, y)]

    points = floor.corners
    for start, end in zip(points, [*points[1:], points[0]], strict=True):
        pen.fold(start, end, GOLD if is_lid else kit.colour)
    top_left, top_right, bottom_right, bottom_left = points
    outline = [*corner(*top_left, -1, -1)[::-1], *corner(*top_right, 1, -1)]
    pen.cut([*outline, *corner(*bottom_right, 1, 1)[::-1], *corner(*bottom_left, -1, 1)])
    return Cutout("Lid" if is_lid else "Tray", floor.grown(depth).size, pen)


def _draw_players(pen: Pen, kit: Kit, x: float, y: float, room_mm: float) -> None:
    step = min(9, room_mm / len(kit.players))
    for index, player in enumerate(kit.players):
        own_x = x + (index - (len(kit.players) - 1) / 2) * step
        pen.disc(own_x, y, 0.42 * step, player.colour)
        pen.sign(player.sign, own_x, y, 0.29 * step, NIGHT)


def _lid(kit: Kit, box: Box, label: str) -> Cutout:
    depth = min(_DEEPEST_LID_MM, box.depth_mm - _GRIP_MM)
    pen, top = Pen(), Rect.at(depth, depth, Size(*(side + _LID_PLAY_MM for side in box.floor)))
    pen.panel(top, kit.colour)
    # The design is 84 by 132 round its middle, and is scaled to the lid.
    with pen.at(depth + top.width / 2, depth + top.height / 2, scale=min(top.width / 84, top.height / 132)):
        pen.sparkles(Rect(-39, -63, 39, 44), GOLD, step_mm=9)
        pen.panel(Rect(-39, -63, 39, 63), GOLD, 3, line_mm=0.4)
        draw_plate(pen, kit, 0, -44, 68)
        pictures = [*kit.fan[:-1], *[None] * (3 - len(kit.fan)), *kit.fan[-1:]]
        for scene, degrees in enumerate((-10, 10, 0)):
            with pen.at(1.65 * degrees, 12 if degrees else 2, degrees):
                draw_card(pen, kit, pictures[scene], 0, 0, Size(29, 46) if degrees else Size(34, 52), scene * 2)
        _draw_players(pen, kit, 0, 48, 72)
        pen.centred(kit.words.subtitle, 0, 57, 3, IVORY, 70)
    return _net(kit, pen, top, label, is_lid=True)


def _tray(kit: Kit, box: Box, label: str) -> Cutout:
    pen, floor = Pen(), Rect.at(box.depth_mm, box.depth_mm, box.floor)
    contents = [*([kit.words.cards(box.cards)] if box.cards else []), *([kit.words.pieces] if box.has_pieces else [])]
    with pen.at(floor.left + floor.width / 2, floor.top + floor.height / 2, scale=min(floor.size) / 82):
        pen.sign("moon", 0, -24, 7, GOLD)
        pen.centred(label, 0, -7, 7, kit.colour, 70)
        for index, line in enumerate(contents):
            pen.centred(line, 0, 4 + 6 * index, 3.6, kit.colour, 70)
        _draw_players(pen, kit, 0, 24, 72)
    return _net(kit, pen, floor, label, is_lid=False)


def nets(kit: Kit, boxes: Sequence[Box]) -> Iterator[Group]:
    for number, box in enumerate(boxes, 1):
        label = f"{kit.title} · {number}/{len(boxes)}" if len(boxes) > 1 else kit.title
        yield from ([_lid(kit, box, label)], [_tray(kit, box, label)])
