from functools import cache
from itertools import combinations
from math import dist

import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

from dixit_cards.geometry import Size, bounds
from dixit_cards.pictures.fit import Artwork, CardSpec, Fit, fit_picture
from dixit_cards.printing.layout import Marks, SheetSpec, back_marks, front_marks, lay_out
from dixit_cards.printing.style import CARDS, PAPERS

HAIR = 1e-3


def tenths(least, most):
    return st.integers(10 * least, 10 * most).map(lambda number: number / 10)


SPECS = st.builds(
    SheetSpec,
    paper=st.sampled_from(list(PAPERS.values())) | st.builds(Size, tenths(140, 450), tenths(140, 450)),
    card=st.sampled_from(list(CARDS.values())) | st.builds(Size, tenths(40, 130), tenths(40, 130)),
    margin_mm=st.sampled_from([3, 5, 5, 12.7]),
    bleed_mm=st.sampled_from([0, 0, 1, 3]),
    gap_mm=st.sampled_from([0, 0, 2.5]),
)


def grid_count(spec):
    room = [side - 2 * spec.margin_mm + spec.gap_mm + 1e-9 for side in spec.paper]
    cell = [side + 2 * spec.bleed_mm + spec.gap_mm for side in spec.card]
    return max((room[0] // across) * (room[1] // down) for across, down in (cell, cell[::-1]))


def can_be_cut(rects):
    """By straight cuts from edge to edge, piece after piece."""
    for axis in (0, 1):
        for line in {rect[axis + 2] for rect in rects}:
            before = [rect for rect in rects if rect[axis + 2] <= line + HAIR]
            after = [rect for rect in rects if rect[axis] >= line - HAIR]
            if before and after and len(before) + len(after) == len(rects):
                return can_be_cut(before) and can_be_cut(after)
    return len(rects) == 1


@pytest.mark.parametrize(("paper", "count"), [("a4", 5), ("letter", 5), ("a3", 11)])
def test_dixit_cards_to_a_sheet(paper, count):
    layout = lay_out(SheetSpec(PAPERS[paper], CARDS["dixit"]))
    assert len(layout.slots) == count
    assert layout.label_in_reach


@given(SPECS)
def test_cards_lie_inside_the_margins_and_apart_can_be_cut_and_are_no_fewer_than_a_grid(spec):
    assume(grid_count(spec))
    layout = lay_out(spec)
    inked = [slot.cut.grown(spec.bleed_mm) for slot in layout.slots]
    room = spec.page.grown(HAIR - spec.margin_mm)
    assert len(inked) >= grid_count(spec)
    assert all(rect.overlap(room) == rect for rect in inked)
    assert all(a.grown(spec.gap_mm - HAIR).overlap(b).is_empty for a, b in combinations(inked, 2))
    assert can_be_cut(inked)
    for slot in layout.slots:
        size = Size(slot.cut.width, slot.cut.height)
        assert (size.swapped if slot.quarter_turns else size) == pytest.approx(spec.card)
    if layout.label:
        assert all(layout.label.overlap(rect).is_empty for rect in inked)
        reach = spec.page.grown(HAIR - 5 * layout.label_in_reach)
        assert layout.label.overlap(reach) == layout.label


def part_filled(spec, data):
    assume(grid_count(spec))
    layout = lay_out(spec)
    return [slot.cut for slot in layout.slots[: data.draw(st.integers(1, len(layout.slots)))]], layout.label


def upright_and_level(*groups):
    return [groups, [[rect.transposed for rect in group] for group in groups]]


@given(SPECS, st.data())
def test_every_cut_has_a_mark_that_prints_with_no_card_across_the_way_to_it(spec, data):
    cuts, label = part_filled(spec, data)
    reach = spec.page.grown(-5)
    all_marks = front_marks(Marks.TICKS, cuts, spec.page, spec.page.grown(-spec.reach_mm), spec.bleed_mm, label)
    for cards, marks, (printed,) in upright_and_level(cuts, all_marks, [reach]):
        for card, x in ((one, side) for one in cards for side in (one.left, one.right)):
            if not printed.left <= x <= printed.right:
                continue  # a margin under 5 mm lays the cut itself where no printer is sure to reach
            on_line = [mark.overlap(printed) for mark in marks if mark.width == 0 and abs(mark.left - x) < HAIR]
            ways = [bounds([mark, card._replace(left=x, right=x)]) for mark in on_line if mark.height > 2 - HAIR]
            assert any(all(way.grown(HAIR).overlap(one.grown(-0.1)).is_empty for one in cards) for way in ways)


@given(SPECS, st.data())
def test_a_tick_touches_a_card_only_at_a_corner_and_a_mark_on_the_back_never(spec, data):
    cuts, label = part_filled(spec, data)
    for mark in front_marks(Marks.TICKS, cuts, spec.page, spec.page.grown(-5), spec.bleed_mm, label):
        for cut in cuts:
            touched = mark.grown(0.2).overlap(cut)
            corners = [(x, y) for x in cut[::2] for y in cut[1::2]]
            assert touched.is_empty or min(max(dist(touched[:2], one), dist(touched[2:], one)) for one in corners) < 4.3
    marks = back_marks(Marks.LINES, cuts, spec.page, label)
    assert all(mark.grown(1.9).overlap(cut).is_empty for mark in marks for cut in cuts)


@given(SPECS, st.data())
def test_lines_run_along_every_side_and_across_no_card(spec, data):
    cuts, label = part_filled(spec, data)
    lines = front_marks(Marks.LINES, cuts, spec.page, spec.page, spec.bleed_mm, label)
    for cards, marks in upright_and_level(cuts, lines):
        for card in cards:
            for side in (card._replace(right=card.left), card._replace(left=card.right)):
                assert any(side.overlap(mark.grown(HAIR)) == side for mark in marks)
            assert all(mark.grown(HAIR).overlap(card.grown(-0.3)).is_empty for mark in marks)


@pytest.mark.parametrize("card", CARDS)
@pytest.mark.parametrize("paper", PAPERS)
def test_no_way_of_cutting_gives_more_cards(paper, card):
    across, down = (round(100 * side) for side in CARDS[card])
    lengths = sorted({i * across + j * down for i in range(12) for j in range(12)})

    @cache
    def most(width, height):
        if min(width, height) < across or max(width, height) < down:
            return 0

        def usable(length):
            return max(one for one in lengths if one <= length)

        upright = (most(x, height) + most(usable(width - x), height) for x in lengths if 0 < x <= width / 2)
        level = (most(width, y) + most(width, usable(height - y)) for y in lengths if 0 < y <= height / 2)
        return max(1, 1, *upright, *level)

    best = most(*(round(100 * (side - 10)) for side in PAPERS[paper]))
    assert len(lay_out(SheetSpec(PAPERS[paper], CARDS[card])).slots) == best


@given(st.integers(1, 5000), st.integers(1, 5000), st.sampled_from(Fit), tenths(0, 10), tenths(0, 5), st.booleans())
def test_no_patch_is_stretched_and_bleed_takes_nothing_from_the_card(width, height, fit, bleed, has_bleed, has_rim):
    artwork = Artwork(Size(width, height), has_bleed, is_ragged=has_rim)
    fitting = fit_picture(artwork, CardSpec(CARDS["dixit"], fit, bleed))
    for patch in (fitting.art, *fitting.reflections):
        assert abs(patch.picture.width / patch.picture.height) == pytest.approx(width / height)
    assert fitting.art.picture == fit_picture(artwork, CardSpec(CARDS["dixit"], fit, 0)).art.picture
    if not fitting.has_bars:
        covered = sum(patch.window.width * patch.window.height for patch in (fitting.art, *fitting.reflections))
        assert covered == pytest.approx((80 + 2 * bleed) * (120 + 2 * bleed), rel=1e-4)
