"""Proposing cards whose outline is broken by glare, a shadow or art in the table's colour, from its straight parts.

Two opposite corners are enough to place a card. Once the plane and the cards' size are known, one corner is.
"""

from dataclasses import dataclass

import cv2
import numpy as np

from dixit_cards.intake.cutting.photos import quads
from dixit_cards.intake.cutting.photos.plane import Plane
from dixit_cards.intake.cutting.photos.quads import Array
from dixit_cards.intake.cutting.photos.shapes import SmallPhoto, without_repeats

_CHANNEL_GAINS = (2, 4, 4)  # the detector looks for steps of 5 levels, and a card's edge may be fainter
_LEAST_EDGE_PIXELS = 14
_SAME_END = 4  # pixels

_MOST_FREE_EDGES = 150  # the longest are kept
_MOST_FREE_COSINE = 0.45
_MOST_CORNERS = 200
_CORNER_GAP = 0.6  # of an edge's length: how far from the corner it may begin
_OPPOSITE_COSINE = -0.9

_LEAST_EDGE = 0.2  # in card widths
_MOST_EDGES = 500
_MOST_COSINE = 0.06
_OVERHANG = 0.06  # in card widths: how far an edge may run past the card's corner
_MOST_PROPOSALS = 1200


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


def straight_edges(photo: SmallPhoto) -> Array:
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


def _corners(longest_first: Array, most_cosine: float) -> _Corners:
    """In each pair, the first edge is the longer."""
    directions = (longest_first[:, 1] - longest_first[:, 0]) / _lengths(longest_first)[:, None]
    pairs = np.argwhere(np.triu(np.abs(directions @ directions.T) < most_cosine))
    edges, axes = longest_first[pairs], directions[pairs]
    points = quads.crossings(edges[:, 0, 0], axes[:, 0], edges[:, 1, 0], axes[:, 1])
    reach = ((edges - points[:, None, None]) * axes[:, :, None]).sum(axis=3)
    outwards = np.where(reach.sum(axis=2, keepdims=True) < 0, -1, 1)
    return _Corners(points, axes * outwards, (reach * outwards).min(axis=2), (reach * outwards).max(axis=2))


def _clockwise(many: Array) -> Array:
    return np.where(quads.area(many)[:, None, None] > 0, many, many[:, ::-1])


def between_opposite_corners(edges: Array) -> Array:
    corners = _corners(_longest(edges, _MOST_FREE_EDGES), _MOST_FREE_COSINE)
    is_close = (corners.starts > -_SAME_END) & (corners.starts < _CORNER_GAP * (corners.ends - corners.starts))
    kept = np.flatnonzero(is_close.all(axis=1))
    kept = kept[np.argsort(-corners.seen_length[kept])[:_MOST_CORNERS]]
    points, axes = corners.points[kept], corners.directions[kept]
    axes = np.where(quads.cross(axes[:, 0], axes[:, 1])[:, None, None] > 0, axes, axes[:, ::-1])
    are_opposite = (np.einsum("iex,jex->ije", axes, axes) < _OPPOSITE_COSINE).all(axis=2)
    lies_ahead = (np.einsum("ijx,iex->ije", points - points[:, None], axes) > _LEAST_EDGE_PIXELS).all(axis=2)
    one, other = np.nonzero(np.triu(are_opposite & lies_ahead & lies_ahead.T))
    second = quads.crossings(points[one], axes[one, 0], points[other], axes[other, 1])
    fourth = quads.crossings(points[one], axes[one, 1], points[other], axes[other, 0])
    many = np.stack([points[one], second, points[other], fourth], axis=1)
    seen_length = corners.seen_length[kept][one] + corners.seen_length[kept][other]
    seen_share = seen_length / quads.lengths(quads.sides(many)).sum(axis=1)
    return _clockwise(many[np.argsort(-seen_share)[:_MOST_PROPOSALS]])


def cards_at_corners(edges: Array, plane: Plane, taken: Array) -> Array:
    """A quad of the cards' size wherever two edges could be neighbouring sides of one. `taken` masks known cards."""
    middle_x, middle_y = edges.mean(axis=1).astype(int).clip(0, np.array(taken.shape[::-1]) - 1).T
    flat = plane.on_table(edges[~taken[middle_y, middle_x]])
    short, long = plane.card_size
    overhang = _OVERHANG * short
    flat = flat[(_lengths(flat) > _LEAST_EDGE * short) & (_lengths(flat) < long + 2 * overhang)]
    corners = _corners(_longest(flat, _MOST_EDGES), _MOST_COSINE)
    # The longer edge gives the direction more exactly.
    along = corners.directions[:, 0]
    across = along[:, ::-1] * (-1, 1) * np.sign(quads.cross(along, corners.directions[:, 1]))[:, None]
    proposals = []
    for size in (plane.card_size, plane.card_size[::-1]):
        fits = np.flatnonzero(((corners.starts > -overhang) & (corners.ends < size + overhang)).all(axis=1))
        fits = fits[np.argsort(-corners.seen_length[fits])[:_MOST_PROPOSALS]]
        axes = np.stack([along[fits], across[fits]], axis=1)
        proposals.append(corners.points[fits, None] + quads.rectangle(*size) @ axes)
    return without_repeats(_clockwise(plane.on_photo(np.concatenate(proposals))))
