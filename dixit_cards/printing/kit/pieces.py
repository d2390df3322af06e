"""The pieces that lie on the table, and the dividers."""

from collections.abc import Iterator
from math import ceil, cos, pi, sqrt

from dixit_cards.geometry import Point, Rect, Size
from dixit_cards.printing.back_art import GOLD, IVORY, NIGHT, mixed
from dixit_cards.printing.kit.art import (
    BOARD,
    Cutout,
    Group,
    Kit,
    Player,
    SetArt,
    draw_card,
    draw_heading,
    draw_landscape,
    rectangle,
)
from dixit_cards.printing.kit.pen import SKY, WHITE, Pen
from dixit_cards.rules.scoring import highest_score

TOKEN = Rect(0, 0, 28, 28)
PAWN_FOOT_MM, TAB_MM = 12, 9

_WHITE_EDGE_MM = 2  # so that no slip of scissors or printer shows a neighbour's colour, and marks a token
_RED = (226, 40, 48)
_PAWN = Size(18, 26)  # one of its two faces
_MOST_SPACES = 63  # on one board, where they are still as wide as a pawn
_TAB_PLACES = 2


def _token(kit: Kit, player: Player, number: int, word: str) -> Cutout:
    """Its back is dark, so that no number shows through. Without duplex, the back is folded over and glued."""
    panel, middle, front = TOKEN.grown(-_WHITE_EDGE_MM), TOKEN.width / 2, Pen()
    front.panel(panel, player.colour, 3)
    front.panel(panel.grown(-1.2)._replace(top=11), WHITE, 2)
    front.numeral(number, middle, 17.4, 12, NIGHT)
    if word:
        front.centred(word, middle, 6.6, 5.5, WHITE, panel.width - 4)
    else:
        front.sign(player.sign, middle, 6.6, 3.6, NIGHT)

    def draw_back(pen: Pen) -> None:
        pen.panel(panel, NIGHT, 3)
        pen.panel(panel.grown(-1.4), player.colour, 2, line_mm=0.7)
        pen.sparkles(panel.grown(-0.6), player.colour, step_mm=5.5)
        pen.disc(middle, middle, 7.2, NIGHT)
        pen.sign(player.sign, middle, middle, 6.2, player.colour)

    if kit.is_duplex:
        draw_back(back := Pen())
        return rectangle("Token", TOKEN.size, front, back)
    with front.at(TOKEN.width, 2 * TOKEN.height, 180):
        draw_back(front)
    front.fold((0, TOKEN.height), (TOKEN.width, TOKEN.height))
    return rectangle("Token", Size(TOKEN.width, 2 * TOKEN.height), front)


def votes(kit: Kit) -> Iterator[Group]:
    """Two votes are for two different cards, so they need no more tokens. The red mark needs a row of its own."""
    for player in kit.players:
        yield [_token(kit, player, number, "") for number in kit.numbers]
    if kit.rules.has_red_mark:
        yield [_token(kit, Player("", _RED, "cross"), number, kit.words.red) for number in kit.numbers]


def numbers(kit: Kit) -> Iterator[Group]:
    def marker(number: int) -> Cutout:
        pen, middle = Pen(), TOKEN.width / 2
        pen.sign("sun", middle, middle, 13, GOLD)
        pen.disc(middle, middle, 9.6, kit.colour)
        pen.numeral(number, middle, middle, 12, IVORY)
        return rectangle("Number", TOKEN.size, pen)

    yield [marker(number) for number in kit.numbers]


def _pawn(kit: Kit, player: Player) -> Cutout:
    """A strip that folds to a tent, with one foot glued onto the other."""
    width, height = _PAWN
    pen, ridge = Pen(), PAWN_FOOT_MM + height
    for degrees in (0, 180):
        with pen.at(width / 2, ridge, degrees):
            pen.panel(Rect(-width / 2, 0, width / 2, height), player.colour)
            pen.disc(0, 10.5, 7.2, WHITE)
            pen.sign(player.sign, 0, 10.5, 5.2, NIGHT)
            pen.centred(player.name, 0, 21.8, 3, NIGHT, width - 3)
    pen.centred(kit.words.glue, width / 2, PAWN_FOOT_MM / 2, 2.6, GOLD)
    for y in (PAWN_FOOT_MM, ridge, ridge + height):
        pen.fold((0, y), (width, y), NIGHT)
    return rectangle("Pawn", Size(width, 2 * ridge), pen)


def _winding(count: int, area: Rect) -> tuple[list[Point], float]:
    """The middles of so many spaces, to and fro from the bottom left, and the radius of each."""
    columns = max(3, ceil(sqrt(count * area.width / area.height)))
    rows = ceil(count / columns)
    across, down = area.width / columns, area.height / rows
    radius = 0.41 * min(across, down)
    sway = 0.6 * min(down / 2 - radius, 4)
    points = []
    for index in range(count):
        row, step = divmod(index, columns)
        column = columns - 1 - step if row % 2 else step
        rise = -sway * cos(pi * step / (columns - 1))  # each row climbs towards the next
        points.append((area.left + (column + 0.5) * across, area.bottom - (row + 0.5) * down - rise))
    return points, radius


def _board(kit: Kit, scores: range) -> Cutout:
    pen, target = Pen(), kit.rules.target
    draw_landscape(pen, BOARD, mixed(kit.colour, SKY, 0.85), mixed(kit.colour, (170, 200, 215), 0.6))
    points, radius = _winding(len(scores), BOARD._replace(top=draw_heading(pen, kit)).grown(-6))
    pen.line(points, kit.colour, 3.4)
    pen.line(points, GOLD, 2.4)
    for score, (x, y) in zip(scores, points, strict=True):
        is_end, is_beyond = score in (0, target), target is not None and score > target
        own_radius = 0.72 * radius if is_beyond else radius
        if score == target:
            pen.sign("sun", x, y, 1.4 * radius, GOLD)
        ground = kit.colour if is_end else WHITE if score % 5 else mixed(GOLD, IVORY, 0.45)
        pen.disc(x, y, own_radius, ground)
        pen.disc(x, y, own_radius, GOLD if is_end else kit.colour, line_mm=0.5)
        pen.numeral(score, x, y, 0.85 * own_radius, IVORY if is_end else kit.colour)
    return rectangle("Track", BOARD.size, pen)


def track(kit: Kit) -> Iterator[Group]:
    """It goes on past the target, since the last round is scored whole and the highest score wins."""
    scores = range(highest_score(kit.rules, len(kit.players)) + 1)
    per_board = ceil(len(scores) / ceil(len(scores) / _MOST_SPACES))
    for start in scores[::per_board]:
        yield [_board(kit, scores[start : start + per_board])]
    yield [_pawn(kit, player) for player in kit.players]


def _divider(kit: Kit, index: int, one: SetArt) -> Cutout:
    pen, (width, height) = Pen(), kit.card
    body = Rect(0, TAB_MM, width, TAB_MM + height)
    tab = Rect.at(width / _TAB_PLACES * (index % _TAB_PLACES), 0, Size(width / _TAB_PLACES, TAB_MM))
    slope = 2
    shoulders = [(tab.left, TAB_MM), (tab.left + slope, 0), (tab.right - slope, 0), (tab.right, TAB_MM)]
    pen.shape(shoulders, kit.colour)
    pen.panel(body, IVORY)
    pen.panel(body._replace(bottom=TAB_MM + 0.17 * height), kit.colour)
    pen.centred(one.title, tab.left + tab.width / 2, TAB_MM / 2 + 0.3, 4, IVORY, tab.width - 3 * slope)
    pen.centred(one.title, width / 2, TAB_MM + 0.085 * height, height / 18, IVORY, 0.88 * width)
    pen.sparkles(body._replace(top=TAB_MM + 0.17 * height, bottom=body.bottom - 0.12 * height), GOLD)
    draw_card(pen, kit, one.picture, width / 2, TAB_MM + 0.55 * height, kit.card.scaled(0.62), index)
    if one.cards:
        pen.centred(kit.words.cards(one.cards), width / 2, body.bottom - 0.065 * height, height / 30, kit.colour)
    pen.cut([(0, TAB_MM), *shoulders, (width, TAB_MM), (width, body.bottom), (0, body.bottom)])
    return Cutout("Divider", Size(width, body.bottom), pen)


def dividers(kit: Kit) -> Iterator[Group]:
    for index, one in enumerate([*kit.sets, SetArt(kit.words.played, 0, None)]):
        yield [_divider(kit, index, one)]
