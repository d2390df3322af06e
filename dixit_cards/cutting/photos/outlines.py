"""The rough outlines of the cards on a photo.

The cards are chosen among all the shapes, which include mats, groups of cards, and frames in the art. Once some are
known, their size completes the broken outlines of others.
"""

from collections.abc import Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass

import cv2
import numpy as np

from dixit_cards.cutting.photos import quads, shapes
from dixit_cards.cutting.photos.quads import AREA_POWER, Array, Plane, Quad, fit_plane
from dixit_cards.cutting.photos.shapes import SmallPhoto, without_repeats

# Completing an outline that is broken by glare, a shadow or art in the table's colour. Once the plane and the cards'
# size are known, one corner is enough to place a card.

_CHANNEL_GAINS = (2, 4, 4)  # OpenCV's detector looks for steps of 5 levels, and a card's edge may be fainter
_LEAST_EDGE_PIXELS = 14  # a quarter of the width of one of 40 cards
_SAME_END = 4  # pixels: the width of a blurred edge

_LEAST_EDGE = 0.2  # in card widths. Chosen by eye, as are the next two
_MOST_COSINE = 0.06  # of a corner, which is then within 3.5 degrees of a right angle
_OVERHANG = 0.06  # in card widths: how far an edge may run past the card's corner

_MOST_EDGES, _MOST_PROPOSALS = 500, 1200  # these only bound the time, and leave room for 40 cards


@dataclass(frozen=True)
class _Corners:
    """Where pairs of edges cross. Each array has a row for each pair, and then one for each of its two edges."""

    points: Array
    directions: Array  # unit vectors from the corner along the edge
    starts: Array  # how far from the corner the edge begins
    ends: Array

    @property
    def seen_length(self) -> Array:
        return np.asarray((self.ends - self.starts).sum(axis=1))


def _straight_edges(photo: SmallPhoto) -> Array:
    """The two ends of each."""
    detector = cv2.createLineSegmentDetector(cv2.LSD_REFINE_NONE, scale=1)
    found = [np.zeros((0, 2, 2))]
    for channel, gain in zip(cv2.split(photo.lab), _CHANNEL_GAINS, strict=True):
        middle = float(np.median(channel[::8, ::8]))
        # A curve that is steepest at the table's own level, and never clips.
        stretched = 127.5 * (1 + np.tanh((channel - middle) * (gain / 127.5)))
        if (segments := detector.detect(stretched.astype(np.uint8))[0]) is not None:
            found.append(segments.reshape(-1, 2, 2) + 0.5)
    edges = np.concatenate(found)
    edges = edges[_lengths(edges) >= _LEAST_EDGE_PIXELS]
    in_either_order = np.sort(edges, axis=1).reshape(-1, 4)
    return np.asarray(edges[np.unique(in_either_order // _SAME_END, axis=0, return_index=True)[1]])


def _lengths(edges: Array) -> Array:
    return quads.lengths(edges[:, 1] - edges[:, 0])


def _longest(edges: Array, count: int) -> Array:
    return np.asarray(edges[np.argsort(-_lengths(edges))[:count]])


def _corners(longest_first: Array) -> _Corners:
    """In each pair, the first edge is the longer."""
    directions = (longest_first[:, 1] - longest_first[:, 0]) / _lengths(longest_first)[:, None]
    pairs = np.argwhere(np.triu(np.abs(directions @ directions.T) < _MOST_COSINE))
    edges, axes = longest_first[pairs], directions[pairs]
    points = quads.crossings(edges[:, 0, 0], axes[:, 0], edges[:, 1, 0], axes[:, 1])
    reach = ((edges - points[:, None, None]) * axes[:, :, None]).sum(axis=3)
    outwards = np.where(reach.sum(axis=2, keepdims=True) < 0, -1, 1)  # turns each edge away from the corner
    distances = reach * outwards
    return _Corners(points, axes * outwards, starts=distances.min(axis=2), ends=distances.max(axis=2))


def _clockwise(many: Array) -> Array:
    return np.where(quads.area(many)[:, None, None] > 0, many, many[:, ::-1])


def _cards_at_corners(edges: Array, plane: Plane, taken: Array) -> Array:
    """A quad of the cards' size wherever two edges could be neighbouring sides of one. `taken` masks known cards."""
    middle_x, middle_y = edges.mean(axis=1).astype(int).clip(0, np.array(taken.shape[::-1]) - 1).T
    flat = plane.on_table(edges[~taken[middle_y, middle_x]])
    short, long = plane.card_size
    overhang = _OVERHANG * short
    flat = flat[(_lengths(flat) > _LEAST_EDGE * short) & (_lengths(flat) < long + 2 * overhang)]
    corners = _corners(_longest(flat, _MOST_EDGES))
    # The longer edge gives the direction more exactly.
    along = corners.directions[:, 0]
    towards_other_edge = np.sign(quads.cross(along, corners.directions[:, 1]))
    across = quads.turned(along, np.pi / 2) * towards_other_edge[:, None]
    proposals = []
    for size in (plane.card_size, plane.card_size[::-1]):
        fits = np.flatnonzero(((corners.starts > -overhang) & (corners.ends < size + overhang)).all(axis=1))
        fits = fits[np.argsort(-corners.seen_length[fits])[:_MOST_PROPOSALS]]
        axes = np.stack([along[fits], across[fits]], axis=1)
        proposals.append(corners.points[fits, None] + quads.rectangle(*size) @ axes)
    return without_repeats(_clockwise(plane.on_photo(np.concatenate(proposals))))


# Choosing the cards

# Support is the share of an outline along which the photo has an edge. The figures were chosen by eye.
CLEAR_SUPPORT, CLEAR_SIDE_SUPPORT = 0.78, 0.55  # to be believed alone: more than three sides, and over half of each
_LEAST_SUPPORT = 0.62  # for an outline that has the size of the other cards: two sides and a half
_MOST_RUNNING_ON = 0.6  # neighbours in a neat row also continue a card's edges
_LITTLE_RUNNING_ON = 0.3

# The part of a card whose colours are not the table's. Chosen by eye, with pale cards on white and on checked cloth.
_LEAST_FOREIGN, _LEAST_FOREIGN_IF_CLEAR = 0.2, 0.04
_MOSTLY_FOREIGN = 0.5  # for an outline that no other card vouches for
_MOST_COVERED_IN_STRIP = 0.15  # the share of the strip round all cards that one colour of a covered card may take
_MOST_STRAY_PRINT = 0.5  # in cards. Real photos of white on white had 0.17 with all cards found, and else 2.8 or more

# A rough outline may be off by a border, which is up to this share of a card's width.
_MOST_MISFIT = _MOST_OVERLAP = 0.06
_RIM = 0.02  # in widths: the blur of an outline, which is a pixel on one of 40 cards
_SIZES_TRIED = 3  # a mat or a row of cards, the cards, and the frames in their art
_CLEARLY_BETTER = 1.3  # for smaller outlines to win, which are often only the frames in the art. Chosen by eye
_LARGE = 0.08  # of the photo: one of twelve. Beside a larger outline lie too few cards to show that it is wrong

# A shape is the long side in short sides.
DIXIT_SHAPE = 1.5
_CARD_SHAPES = (1.25, 1.95)  # from a print of 4 x 5 to a tall tarot card
_LONGEST_SEEN = 2.2  # a tarot card of 1.75, seen at 37 degrees
_ODD_AREAS = (0.35, 2.6)  # of a card of another size, in usual cards: from a mini card to two Dixit cards and a gap

# What tells a mat or a sheet from a card with boxes in its art. Chosen by eye, on scans with a sheet under the cards.
_INSIDE = 0.92  # of an outline's area, for it to lie within another
_MOST_PART = 0.6  # of an outline's area; anything larger within it is its own border
_LEAST_HELD = 0.2  # of a mat, that its cards cover if it is not plain
_MOST_FOREIGN_IN_GAP = 0.3  # between two cards
_LEAST_SHEET, _MOST_ON_SHEET = 0.25, 0.25  # a plain sheet's share of the photo, and the share of it under one card
_WHOLE_TABLE = 0.7  # of the photo
_PLAIN_SLOPE, _PLAIN_PERCENTILE = 2.5, 90  # levels per pixel


@dataclass(frozen=True)
class RoughCards:
    usual: list[Quad]  # of one size
    odd: list[Quad]  # of other sizes, or cut off by the frame
    left_over: list[Quad]  # things that may be cards, but have no clear outline
    may_hide_cards: bool = False  # the cards have the table's colour, and print lies where none was found


def _overlap(one: Quad, other: Quad) -> bool:
    if quads.contains(other, one.mean(axis=0)):
        return True
    return quads.shared_area(one, other) > _MOST_OVERLAP * min(float(quads.area(one)), float(quads.area(other)))


def _apart(preferred_first: Iterable[Quad], known: Sequence[Quad] = ()) -> list[Quad]:
    """Each quad that overlaps no known one, and none that was kept before it."""
    kept = list(known)
    middles = np.array([quad.mean(axis=0) for quad in kept]).reshape(-1, 2)
    for quad in preferred_first:
        nearest_first = np.argsort(quads.lengths(middles - quad.mean(axis=0)))
        if not any(_overlap(quad, kept[index]) for index in nearest_first):
            kept.append(quad)
            middles = np.vstack([middles, quad.mean(axis=0)])
    return kept[len(known) :]


def _shape(many: Array) -> Array:
    sizes = quads.short_and_long(many)
    return np.asarray(sizes[..., 1] / sizes[..., 0])


def _distance_from_dixit(quad: Quad) -> float:
    return abs(float(np.log(_shape(quad) / DIXIT_SHAPE)))


def _parts_of(outer: Quad, largest_first: Array) -> list[Quad]:
    middles = largest_first.mean(axis=1)
    is_near = ((middles > outer.min(axis=0)) & (middles < outer.max(axis=0))).all(axis=1)
    possible = largest_first[is_near & (quads.area(largest_first) < _MOST_PART * quads.area(outer))]
    return _apart(quad for quad in possible if quads.shared_area(quad, outer) > _INSIDE * quads.area(quad))


def _holds_cards(outer: Quad, largest_first: Array, foreign: Array, photo: SmallPhoto) -> bool:
    """Whether an outline is that of a mat, a sheet or a group of cards, and not a card with boxes in its art."""
    parts = _parts_of(outer, largest_first)
    if not parts:
        return False
    outer_size = quads.width_and_height(outer)
    flat_parts = quads.mapped(np.array(parts), quads.mapping_between(outer, quads.rectangle(*outer_size)))
    shares = quads.area(flat_parts) / outer_size.prod()
    sizes = quads.short_and_long(flat_parts)
    are_alike = np.abs(np.log(sizes[:, None] / sizes)).max(axis=2) < _MOST_MISFIT
    equal = are_alike[(are_alike @ shares).argmax()]
    if equal.sum() > 2 and shares[equal].sum() > _LEAST_HELD:
        return True

    rest = quads.mask_of([quads.grown(outer, -_RIM)], photo.shape)
    rest &= ~quads.mask_of((quads.grown(part, _RIM) for part in parts), photo.shape)
    if equal.sum() == 2 and shares[equal].sum() > _LEAST_HELD:
        if rest.any() and foreign[rest].mean() < _MOST_FOREIGN_IN_GAP:
            return True
        # Two cards that touch, or one card with two panels: the reading that is nearer to a Dixit card wins.
        true_outer, true_part = fit_plane(outer[None], photo.shape).on_table(np.array([outer, parts[equal.argmax()]]))
        return _distance_from_dixit(true_part) < _distance_from_dixit(true_outer)

    photo_share = quads.area(outer) / photo.slope.size
    has_card_shape = _CARD_SHAPES[0] < _shape(flat_parts[0]) < _CARD_SHAPES[1]
    if photo_share < _LEAST_SHEET or shares[0] > _MOST_ON_SHEET or not has_card_shape:
        return False
    return bool(rest.any() and np.percentile(photo.slope[rest], _PLAIN_PERCENTILE) < _PLAIN_SLOPE)


def _clear_outlines(many: Array, foreign: Array, photo: SmallPhoto) -> Array:
    """Those that show clearly, the largest first."""
    support = shapes.side_support(many, photo)
    is_clear = (support.mean(axis=1) >= CLEAR_SUPPORT) & (support.min(axis=1) >= CLEAR_SIDE_SUPPORT)
    is_clear &= _shape(many) < _LONGEST_SEEN
    # What has two sides on the frame and fills most of the photo is the table itself.
    is_clear &= (quads.sides_on_frame(many, photo.shape).sum(axis=1) < 2) | (
        quads.area(many) < _WHOLE_TABLE * photo.slope.size
    )
    is_clear &= shapes.running_on(many, photo) < _MOST_RUNNING_ON
    is_large = is_clear & (quads.area(many) > _LARGE * photo.slope.size)
    is_clear[is_large] = ~shapes.take_in_table(many[is_large], foreign, photo)
    clear, mean_support = many[is_clear], support[is_clear].mean(axis=1)
    return np.asarray(clear[np.argsort(-quads.area(clear) * mean_support**2)])


def _outermost(largest_first: Array, foreign: Array, photo: SmallPhoto) -> list[Quad]:
    kept: list[Quad] = []
    for quad in largest_first:
        if _apart([quad], kept) and not _holds_cards(quad, largest_first, foreign, photo):
            kept.append(quad)
    return kept


def _merits(many: Array, foreign: Array, photo: SmallPhoto) -> Array:
    """Up to 1, for an outline that shows all round, has other colours than the table and ends at its corners."""
    foreign_share = np.array([shapes.share_inside(foreign, quad) for quad in many])
    support = shapes.side_support(many, photo).mean(axis=1)
    return np.asarray(support**2 * (1 + foreign_share) / 2 * (1 - shapes.running_on(many, photo) / 2))


def _best_first(many: Array, plane: Plane, foreign: Array, photo: SmallPhoto) -> Array:
    return np.asarray(many[np.argsort(plane.misfit(many) - _merits(many, foreign, photo))])


def _first_cards(clear: Array, foreign: Array, photo: SmallPhoto) -> tuple[list[Quad], Plane] | None:
    """Of the groups of outlines that have one size, the one that explains most of the photo."""
    best, best_score = None, 0.0
    for _ in range(_SIZES_TRIED):
        outermost = np.array(_outermost(clear, foreign, photo))
        if not len(outermost) or (quads.area(outermost) ** AREA_POWER).sum() <= best_score:
            break
        plane = fit_plane(outermost, photo.shape)
        fits = plane.misfit(clear) <= max(_MOST_MISFIT, plane.misfit(outermost).min())
        group = np.array(_apart(_best_first(clear[fits], plane, foreign, photo)))
        score = float(_merits(group, foreign, photo) @ quads.area(group) ** AREA_POWER)
        is_squat = plane.card_size[1] < _CARD_SHAPES[0] * plane.card_size[0]
        is_checked_cloth = is_squat and np.median([shapes.share_inside(foreign, q) for q in group]) < _MOSTLY_FOREIGN
        if score > _CLEARLY_BETTER * best_score and not is_checked_cloth:
            best, best_score = (list(group), plane), score
        clear = clear[~fits]
    return best


def _of_usual_size(many: Array, plane: Plane, foreign: Array, photo: SmallPhoto, known: Sequence[Quad]) -> list[Quad]:
    many = many[plane.misfit(many) < _MOST_MISFIT]
    support = shapes.side_support(many, photo).mean(axis=1)
    many, support = many[support >= _LEAST_SUPPORT], support[support >= _LEAST_SUPPORT]
    foreign_share = np.array([shapes.share_inside(foreign, quad) for quad in many])
    running_on = shapes.running_on(many, photo)
    has_three_sides = (support >= 3 / 4) & (running_on < _MOST_RUNNING_ON)
    is_foreign = foreign_share >= np.where(has_three_sides, _LEAST_FOREIGN_IF_CLEAR, _LEAST_FOREIGN)
    many = many[is_foreign | ((support >= CLEAR_SUPPORT) & (running_on < _LITTLE_RUNNING_ON))]
    return _apart(_best_first(many, plane, foreign, photo), known)


def _is_odd_card(quad: Quad, plane: Plane, foreign: Array) -> bool:
    flat = plane.on_table(quad)
    is_rectangle = np.abs(quads.corner_cosines(flat)).max() < 2 * _MOST_MISFIT
    has_size = _ODD_AREAS[0] < quads.area(flat) / plane.card_size.prod() < _ODD_AREAS[1]
    return bool(is_rectangle and has_size and shapes.share_inside(foreign, quad) > _MOSTLY_FOREIGN)


def rough_cards(photo: SmallPhoto) -> RoughCards:
    with ThreadPoolExecutor(1) as pool:
        coming_edges = pool.submit(_straight_edges, photo)
        proposed = shapes.possible_cards(photo)
        unlike_outer_part = shapes.TableColours(photo, shapes.outer_part(photo.shape)).foreign_pixels
        clear = _clear_outlines(proposed, unlike_outer_part, photo)
        edges = coming_edges.result()
    first = _first_cards(clear, unlike_outer_part, photo)
    if first is None:
        return RoughCards([], [], [])
    usual, plane = first

    # Each card that is found tells more about the plane and the table, which may reveal further ones.
    while True:
        foreign = shapes.TableColours(photo, shapes.strip_round(usual, photo.shape)).foreign_pixels
        taken = quads.mask_of((quads.grown(card, _RIM / 2) for card in usual), photo.shape)
        completed = _cards_at_corners(edges, plane, taken)
        completed = completed[~quads.on_frame(completed, photo.shape).any(axis=1)]
        many = np.concatenate([proposed, completed])
        found = _of_usual_size(many, plane, foreign & unlike_outer_part, photo, usual)
        further = [quads.from_top_left(quad) for quad in found]
        if not further:
            break
        usual += further
        plane = fit_plane(np.array(usual), photo.shape)

    odd = [quad for quad in _apart(clear, usual) if _is_odd_card(quad, plane, foreign)]
    # A card that lies partly under another shows in the strip round that one, where it would pass for table.
    uncommon = shapes.TableColours(photo, shapes.strip_round(usual, photo.shape), _MOST_COVERED_IN_STRIP).foreign_pixels
    left_over = shapes.left_over(photo, foreign, usual + odd)
    left_over += _apart(shapes.left_over(photo, uncommon & unlike_outer_part, usual + odd), left_over)
    blend_in = np.median([shapes.share_inside(foreign, card) for card in usual]) < _MOSTLY_FOREIGN
    may_hide_cards = blend_in and shapes.stray_print(photo, foreign, usual, odd + left_over) > _MOST_STRAY_PRINT
    return RoughCards(usual, odd, left_over, bool(may_hide_cards))
