"""The kit, judged by what its PDF draws."""

import json
import re
import subprocess
import sys
from collections import Counter, defaultdict
from dataclasses import dataclass, field
from itertools import combinations
from math import dist

import pikepdf
import pypdfium2
import pytest

from dixit_cards.geometry import POINTS_PER_MM, Rect, bounds
from dixit_cards.rules.odds import target_for_95
from dixit_cards.rules.rulesets import HARMONIES
from dixit_cards.tables.players import COLOURS
from tests.support.paper import hue, marked_set, render
from tests.support.samples import snapshot

KIT = "out/kit.pdf"


@dataclass
class Drawn:
    """One piece. Lengths are in mm from the page's top left."""

    name: str
    page: int
    texts: list = field(default_factory=list)
    outline: list = field(default_factory=list)
    folds: list = field(default_factory=list)
    operators: list = field(default_factory=list)

    @property
    def rect(self):
        return around(self.outline)


def around(points):
    return bounds(Rect(*point, *point) for point in points)


def instructions(page):
    """Each as its operands and its operator. This is many times quicker than pikepdf's parser."""
    return map(str.split, re.findall(r"(?:[^a-zA-Z\s]\S*\s+)*[a-zA-Z]+", page.Contents.read_bytes().decode()))


def pieces_in(path):
    pieces = []
    with pikepdf.open(path) as pdf:
        for index, page in enumerate(pdf.pages):
            matrices = [
                pikepdf.Matrix(1, 0, 0, -1, 0, float(page.MediaBox[3]))
                @ pikepdf.Matrix().scaled(*[1 / POINTS_PER_MM] * 2)
            ]
            marks = []
            for *operands, operator in instructions(page):
                match operator:
                    case "q":
                        matrices.append(matrices[-1])
                    case "Q":
                        matrices.pop()
                    case "cm":
                        matrices[-1] = pikepdf.Matrix(*map(float, operands)) @ matrices[-1]
                    case "BMC":
                        marks.append(operands[0][1:])
                        if len(marks) == 1:
                            pieces.append(Drawn(marks[0], index))
                    case "EMC":
                        marks.pop()
                    case "Tj" if marks:
                        pieces[-1].texts.append(bytes.fromhex(operands[0][1:-1]).decode("cp1252"))
                    case "m" | "l" if marks[1:]:
                        point = tuple(round(one, 2) for one in matrices[-1].transform(tuple(map(float, operands))))
                        (pieces[-1].outline if marks[1] == "Cut" else pieces[-1].folds).append(point)
                if marks:
                    pieces[-1].operators.append((operator, *operands))
    return pieces


def kit(dixit, *flags, deck="harmonies", players=6):
    """The --json document, and the pieces by their kind."""
    document = json.loads(
        dixit("export", deck, "--out", "out", "--for", "kit", "--players", players, "--json", *flags).out
    )
    by_name = defaultdict(list)
    for piece in pieces_in(KIT):
        by_name[piece.name].append(piece)
    return document, by_name


def first_fill(piece):
    return bytes(round(255 * float(level)) for level in next(op for op in piece.operators if op[0] == "rg")[1:]).hex()


@pytest.mark.parametrize(
    ("rules", "players", "on_table"),
    [
        ("harmonies", 3, 5),
        *(("harmonies", count, count) for count in range(4, 13)),
        ("classic", 3, 5),
        ("odyssey", 7, 7),
        ("party", 12, 12),
        ("team", 6, 4),
        ("team", 12, 7),
    ],
)
def test_each_player_can_vote_for_every_card_on_the_table(dixit, rules, players, on_table):
    document, pieces = kit(dixit, "--rules", rules, "--target", 30, "--parts", "votes,numbers", players=players)
    numbers, hands = list(range(1, on_table + 1)), defaultdict(list)
    for token in pieces["Token"]:
        hands[first_fill(token), *token.texts[1:]].append(int(token.texts[0]))
    red_marks = [hands.pop(key) for key in list(hands) if key[1:] == ("RED",)]
    assert hands == {(colour[1:],): numbers for colour in list(COLOURS.values())[:players]}
    assert red_marks == ([numbers] if rules == "party" else [])
    assert [int(one.texts[0]) for one in pieces["Number"]] == numbers
    assert document["pieces"] == {"votes": len(pieces["Token"]), "numbers": on_table}


def grey(piece, page, rect=None):
    """Its pixels in a grey print, at 4 to the mm."""
    return page.crop([round(4 * side) for side in (rect or piece.rect).grown(-1)]).convert("L")


def differing(one, other):
    """The share of the pixels that clearly differ."""
    pairs = zip(one.tobytes(), other.resize(one.size).tobytes(), strict=True)
    return sum(abs(a - b) > 90 for a, b in pairs) / (one.width * one.height)


@pytest.mark.parametrize("flip", ["none", "long-edge", "short-edge"])
def test_a_players_tokens_look_alike_from_behind_and_unlike_anothers_in_grey(dixit, flip):
    _, pieces = kit(dixit, "--parts", "votes", "--backs", flip, players=4)
    (index,) = {token.page for token in pieces["Token"]}
    page, backs = render(KIT, index + (flip != "none"), per_mm=4), defaultdict(list)
    for token in pieces["Token"]:
        left, top, right, bottom = token.rect
        behind = {
            "none": Rect(left, (top + bottom) / 2, right, bottom),  # the half that is folded over
            "long-edge": Rect(210 - right, top, 210 - left, bottom),
            "short-edge": Rect(left, 297 - bottom, right, 297 - top),
        }
        backs[first_fill(token)].append(grey(token, page, behind[flip]))
    assert all(differing(one, other) < 0.005 for own in backs.values() for one, other in combinations(own, 2))
    assert all(differing(one[0], other[0]) > 0.02 for one, other in combinations(backs.values(), 2))


def test_twelve_pawns_have_twelve_signs_and_6_is_not_9(dixit):
    _, pieces = kit(dixit, "--parts", "track,numbers", "--target", 5, players=12)
    assert len({tuple(op for op in pawn.operators if op[0] == "l") for pawn in pieces["Pawn"]}) == 12
    six, nine = (next(one for one in pieces["Number"] if one.texts == [digit]) for digit in "69")
    page = render(KIT, six.page, per_mm=4)
    assert differing(grey(six, page), grey(nine, page).rotate(180)) > 0.015


def floor_and_depth(net):
    """Once it is checked that the net folds: four walls of one height, and a flap to glue at each corner."""
    lines = list(zip(net.folds[::2], net.folds[1::2], strict=True))
    flaps, floor = lines[4:], around(point for line in lines[:4] for point in line)
    depth = floor.left - net.rect.left
    assert net.rect == pytest.approx(floor.grown(depth), abs=0.03)
    assert len({corner for corner, _ in flaps}) == 4
    for corner, end in flaps:
        neighbour = net.outline[net.outline.index(corner) - 1], net.outline[net.outline.index(corner) + 1]
        # The flap's fold and the next wall's edge start at one corner, square to each other, and meet when folded.
        assert dist(corner, end) == pytest.approx(depth, abs=0.03)
        assert any(
            (dist(corner, one), dist(end, one)) == pytest.approx((depth, depth * 2**0.5), abs=0.05) for one in neighbour
        )
    return sorted(floor.size), depth


@pytest.mark.parametrize(
    ("sets", "flags", "card", "boxes"),
    [
        (1, [], (80, 120, 0.35), 1),
        (1, ["--sleeves", "--paper", "letter"], (82, 123, 0.55), 2),
        (1, ["--card-size", "poker", "--thickness", "0.3"], (63.5, 88.9, 0.3), 2),
        (4, ["--thickness", "0.5", "--paper", "letter"], (80, 120, 0.5), 4),
    ],
)
def test_the_boxes_fold_close_and_hold_the_cards(dixit, sets, flags, card, boxes):
    if sets > 1:
        dixit("merge", "dixit", "quest", "journey", "harmonies", "--name", "all")
    _, pieces = kit(dixit, *flags, "--target", 30, deck="all" if sets > 1 else "harmonies")
    width, height, thickness = card
    assert len(pieces["Tray"]) == len(pieces["Lid"]) == boxes
    assert len(pieces["Divider"]) == sets + 1
    held = 0
    for tray in pieces["Tray"]:
        label = next(text for text in tray.texts if text != "glue")
        (floor, depth), (top, lid_depth) = map(
            floor_and_depth, (tray, next(one for one in pieces["Lid"] if label in one.texts))
        )
        assert all(1 <= outer - inner <= 3 for outer, inner in zip(top, floor, strict=True))
        assert 10 < lid_depth < depth
        if cards := sum(int(text.split()[0]) for text in tray.texts if text.endswith(" cards")):
            assert width < floor[0] < width + 6 and floor[1] > max(height, pieces["Divider"][0].rect.height)
            assert depth > cards * thickness + (12 if "Pieces and rules" in tray.texts else 0)
        if "Pieces and rules" in tray.texts:
            assert all(own > board / 2 for own, board in zip(floor, pieces["Track"][0].rect.size, strict=True))
        held += cards
    assert held == 84 * sets


@pytest.mark.parametrize("paper", ["a4", "letter"])
@pytest.mark.parametrize(("lang", "rules", "players"), [("en", "team", 8), ("fr", "party", 12), ("nl", "odyssey", 12)])
def test_nothing_is_cut_off(dixit, paper, lang, rules, players):
    _, by_name = kit(dixit, "--paper", paper, "--lang", lang, "--rules", rules, players=players)
    pieces = [piece for own in by_name.values() for piece in own]
    with pypdfium2.PdfDocument(KIT) as pdf:
        for index, page in enumerate(pdf):
            width, height = (side / POINTS_PER_MM for side in page.get_size())
            reach, rects = Rect(0, 0, width, height).grown(-4.95), [one.rect for one in pieces if one.page == index]
            assert all(reach.overlap(rect) == rect for rect in rects)
            assert all(one.grown(-0.02).overlap(other).is_empty for one, other in combinations(rects, 2))
            texts = []
            for text in page.get_objects([pypdfium2.raw.FPDF_PAGEOBJ_TEXT]):
                left, bottom, right, top = (side / POINTS_PER_MM for side in text.get_bounds())
                texts.append(rect := Rect(left, height - top, right, height - bottom))
                homes = [reach] if rect.top > bounds(rects).bottom else [one.grown(-0.5) for one in rects]
                assert any(home.overlap(rect) == rect for home in homes)
            assert all(one.grown(-0.3).overlap(other).is_empty for one, other in combinations(texts, 2))


@pytest.mark.parametrize("lang", ["en", "fr", "nl"])
def test_the_leaflet_has_the_sentences_of_dixit_rules_for_these_players(dixit, lang):
    house = ["--target", 20, "--hand", 5, "--lang", lang]
    _, pieces = kit(dixit, "--parts", "rules", "--rules", "odyssey", *house, players=8)
    sentences = [line.strip() for line in dixit("rules", "odyssey", *house).out.splitlines() if line.startswith(" ")]
    leaflet = " ".join(" ".join(pieces["Leaflet"][0].texts).split())
    missing = [one for one in sentences if " ".join(one.split()) not in leaflet]
    assert missing == [sentences[0], sentences[3]]  # "3 to 12 players", and what three players give
    assert pieces["Reminder"][0].rect.size == pytest.approx((80, 120), abs=0.02)


def test_the_example_is_scored_by_the_rules(dixit):
    _, pieces = kit(dixit, "--parts", "rules", "--target", 30, players=4)
    leaflet = " ".join(pieces["Leaflet"][0].texts)
    assert "+5 Blue – Found the card: +3. Their card got 2 votes: +2. 0 Yellow – Voted for Blue's card." in leaflet


@pytest.mark.parametrize("flags", [[], ["--target", 100], ["--reshuffle"]])
def test_a_small_deck_plays_to_a_target_that_it_reaches_unless_told_otherwise(dixit, flags):
    target = {"--target": 100, "--reshuffle": 30}[flags[0]] if flags else target_for_95(HARMONIES, 6, 84)
    document, pieces = kit(dixit, "--parts", "track", "--parts", "rules", *flags)
    assert document["target"] == target != (None if flags else 30)
    assert f"somebody reaches {target}." in " ".join(pieces["Leaflet"][0].texts)
    spaces = [int(text) for board in pieces["Track"] for text in board.texts if text.isdecimal()]
    assert spaces == list(range(target + 7))  # the last round can bring 7 points to somebody who lacked one
    assert len(pieces["Pawn"]) == 6


def test_the_kit_lies_beside_the_sheets_in_their_style_and_shows_the_art(dixit):
    marked_set(dixit, "mine", [1, 2, 3])
    dixit("export", "mine", "--out", "out", "--card-size", "tarot", "--paper", "letter")
    before = snapshot("out")
    kit(dixit, "--parts", "numbers", deck="mine")
    document, pieces = kit(dixit, "--parts", "box,dividers", deck="mine", players=3)  # replaces the first
    assert "needs 18" in document["warnings"][0]
    assert all(snapshot("out")[name] == content for name, content in before.items() if ".json" not in str(name))
    assert pieces["Divider"][0].rect.width == pytest.approx(70, abs=0.02)
    lid = render(KIT, pieces["Lid"][0].page, per_mm=2)
    assert lid.width == pytest.approx(2 * 215.9, abs=1)
    colours = Counter(zip(*[iter(lid.convert("RGB").tobytes())] * 3, strict=True))
    assert all(sum(count for colour, count in colours.items() if dist(colour, hue(n)) < 20) > 300 for n in (1, 2, 3))


@pytest.mark.parametrize(
    ("flags", "status", "message"),
    [
        ([], 2, "Add --players N"),
        (["--players", 13], 2, "3 to 12"),
        (["--players", 6, "--parts", "vote"], 2, 'Did you mean "votes"'),
        (["--players", 6, "--thickness", "thick"], 2, "--thickness takes a length"),
        (["--players", 6, "--thickness", 0], 2, "that of one card"),
        (["--players", 6, "--paper", "a5", "--parts", "track"], 1, "track does not fit"),
        (["--players", 6, "--card-size", "a5", "--parts", "box", "--margin", 20], 1, "leave the box out"),
    ],
)
def test_a_kit_that_cannot_be_made_says_why(dixit, flags, status, message):
    assert message in dixit("export", "harmonies", "--out", "out", "--for", "kit", *flags, status=status).err


def test_other_exports_do_not_load_the_kit():
    code = "import sys, dixit_cards.cli.export; print([name for name in sys.modules if 'printing.kit' in name])"
    assert subprocess.run([sys.executable, "-c", code], capture_output=True, check=True).stdout.strip() == b"[]"
