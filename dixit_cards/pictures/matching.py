"""Finding a picture's art among known cards, though its light and its cut differ.

A wrong match would send a card to the wrong box or move an id to other art. So the two are aligned, all that light
can explain is taken away, and they must then agree everywhere. A detail is a square array of RGB levels.
"""

from collections.abc import Container, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from dixit_cards.cards import Card
from dixit_cards.pictures.fingerprints import DETAIL_SIDE, Fingerprint, copied_cards, in_order
from dixit_cards.workers import Progress, no_progress

Array = NDArray[Any]
Zoom = tuple[float, float]  # across and down: how large the known art appears in the new picture

# Lengths are in pixels of a detail, and colours in levels of 255.
_MARGIN = 3  # left out on each side, where rims, round corners and bits of table differ
_ALIGNING_BLURS = (2.2, 2.2, 2.2, 1.4, 1.4, 0.9, 0.9, 0.9)  # one step for each, from coarse to fine
_FLAT = 2.0  # less contrast than this is noise
_LEAST_OVERLAP = 0.72  # of the known picture, that the new one must show
_LEAST_ALIGNED = 0.5  # the correlation below which aligning is given up
_COARSE_STEPS = 3
# For each number of a warp. Without it, simple art would let the warp drift wherever it makes no difference.
_PULL_TO_START = np.array([0.002, 0.004, 0.02, 0.002, 0.004, 0.02, 0.02, 0.02], np.float32)
_MOST_SKEW = 0.08  # of a warp: more would bend other art into shape

_STRIPES = 0.004  # the squared slope along them, as a share of that across them

_FINE_BLUR = 0.9
_LIGHT_BLUR = 4.0  # what changes more slowly than this may be light or glare
_SPOT_BLUR = 1.3  # a difference is averaged over a spot of about this radius
_LOCAL_GAINS = (0.7, 1.4)  # of contrast, beyond what glare explains
_GLARE_BLUR = 2.4
_FAINT_GLARE = 0.04  # a share of white
_BLINDING_GLARE = 0.6  # the share of white above which a spot tells nothing
_LEAST_HEADROOM = 30  # under white; on art that is lighter, glare cannot be measured
_MOST_BLINDED = 0.2  # of the picture
# Edges never align exactly. What is allowed for follows from how well most of them do, so clean pictures get little.
_EDGE_PERCENTILE = 75  # of the local contrast
_EDGE_ALLOWANCE = 2.5  # times the usual difference there
_EDGE_ERRORS = (0.03, 0.3)  # the least and the most, as a share of the local contrast
_NOISE_ALLOWANCE = 2.5  # times the usual difference
_LEAST_ALLOWANCE = 1.2
_COLOURFUL = 6.0  # the spread of hues above which they must agree too
# The spread of hues in fine lines, as a share of that of their brightness, above which those hues must agree.
_COLOURED_LINES = 0.12  # grey art under a warm lamp gave up to 0.05, and photos of coloured outlines 0.26 or more
_HAZE = 60  # added to levels before they are divided, since a camera lifts a weak colour by much
_MOST_CAST = 0.65  # the logarithm of how much more a lamp may favour one colour over another
_MOST_EXPOSURE = 0.9  # the same for overall brightness

_LEAST_CORRELATION = 0.9
_LEAST_HUE_CORRELATION = 0.6
_MOST_DIFFERENCE = 1.25
# Noise lowers the correlation of faint art, which then has to agree more closely instead.
_LEAST_CORRELATION_OF_FAINT_ART = 0.82
_TINY_DIFFERENCE = 0.8


@dataclass(frozen=True)
class Agreement:
    correlation: float  # of the fine structure
    hue_correlation: float
    worst_difference: float  # of any spot, in multiples of what is allowed for there

    @property
    def is_same_art(self) -> bool:
        if self.hue_correlation < _LEAST_HUE_CORRELATION:
            return False
        if self.worst_difference <= _TINY_DIFFERENCE:
            return self.correlation >= _LEAST_CORRELATION_OF_FAINT_ART
        return self.correlation >= _LEAST_CORRELATION and self.worst_difference <= _MOST_DIFFERENCE


_UNLIKE = Agreement(0, 0, np.inf)


@cache
def _blur_matrix(side: int, sigma: float) -> Array:
    places = np.arange(side)
    weights = np.exp(-((places[:, None] - places) ** 2) / (2 * sigma**2))
    weights[weights < 1e-6] = 0  # tiny numbers make the multiplication very slow
    return np.asarray(weights / weights.sum(axis=1, keepdims=True), np.float32)


def blurred(planes: Array, sigma: float) -> Array:
    """The last two axes are the picture's."""
    matrix = _blur_matrix(planes.shape[-1], sigma)
    return np.asarray(matrix @ planes @ matrix.T)


def _structure(planes: Array, sigma: float) -> Array:
    """What is left without the local brightness and most of the local contrast."""
    band = blurred(planes, sigma) - blurred(planes, 3 * sigma)
    return np.asarray(band / (np.sqrt(blurred((band**2).mean(axis=-3, keepdims=True), 5 * sigma)) + _FLAT))


def _correlation(one: Array, other: Array) -> float:
    return float((one * other).sum() / (np.sqrt((one**2).sum() * (other**2).sum()) + 1e-9))


_HALF = (DETAIL_SIDE - 1) / 2
_Y, _X = (np.indices((DETAIL_SIDE, DETAIL_SIDE), dtype=np.float32) - _HALF) / _HALF  # from -1 to 1
_INNER = 1 - _MARGIN / _HALF
# How each number of a warp moves a pixel: a shift, a zoom and a shear in each direction, and two for perspective.
_NONE, _ALL = np.zeros_like(_X), np.ones_like(_X)
_MOVES_X = np.stack([_ALL, _X, _Y, _NONE, _NONE, _NONE, _X * _X, _X * _Y])
_MOVES_Y = np.stack([_NONE, _NONE, _NONE, _ALL, _Y, _X, _X * _Y, _Y * _Y])


# Broad patches, whose sum can stand for glare anywhere on the picture.
_PATCH_MIDDLES, _PATCH_RADIUS = (-0.9, -0.3, 0.3, 0.9), 0.6
_PATCHES = np.stack(
    [np.exp(-((_X - x) ** 2 + (_Y - y) ** 2) / _PATCH_RADIUS**2) for x in _PATCH_MIDDLES for y in _PATCH_MIDDLES]
)
# How much brightness, contrast, the curve's bend, saturation and each patch are held back in a fit.
# Unrestrained, they could turn one colour into another.
_RESTRAINTS = [0, 1e-6, 1e-4, 2e-3, *[1e-4] * len(_PATCHES)]


def _warped(planes: Array, warp: Array) -> tuple[Array, Array]:
    """The planes as the warp moves them, and where they have something to show."""
    x, y = _X + np.tensordot(warp, _MOVES_X, 1), _Y + np.tensordot(warp, _MOVES_Y, 1)
    is_shown = np.maximum(np.maximum(np.abs(x), np.abs(y)), np.maximum(np.abs(_X), np.abs(_Y))) <= _INNER
    x, y = (((place + 1) * _HALF).clip(0, DETAIL_SIDE - 1.001) for place in (x, y))
    left, top = np.floor(x), np.floor(y)
    cells, flat = (top * DETAIL_SIDE + left).astype(int), planes.reshape(*planes.shape[:-2], -1)
    upper, lower = (
        flat.take(row, axis=-1) * (left + 1 - x) + flat.take(row + 1, axis=-1) * (x - left)
        for row in (cells, cells + DETAIL_SIDE)
    )
    return upper * (top + 1 - y) + lower * (y - top), is_shown


def _alignment(known: Array, new: Array, zoom: Zoom) -> Array | None:
    """The warp that lays one picture over another, by the method of Lucas and Kanade."""
    warp = start = np.array([0, zoom[0] - 1, 0, 0, zoom[1] - 1, 0, 0, 0], np.float32)
    for step, sigma in enumerate(_ALIGNING_BLURS):
        moved, is_shown = _warped(new, warp)
        if is_shown.mean() < _LEAST_OVERLAP * _INNER**2:
            return None
        # Both get the same margin, so that a rim on one of them does not bleed into the comparison.
        weight = blurred(is_shown.astype(np.float32), sigma) + 1e-6
        both = np.stack([known, moved])
        both = np.where(is_shown, both, blurred(both * is_shown, sigma) / weight)
        target, tried = _structure(both, sigma) * is_shown
        if step == _COARSE_STEPS and _correlation(target, tried) < _LEAST_ALIGNED:
            return None
        slope_y, slope_x = np.gradient((target + tried) / 2 * _HALF, axis=(1, 2))
        effects = ((slope_x * _MOVES_X[:, None] + slope_y * _MOVES_Y[:, None]) * is_shown).reshape(len(warp), -1)
        normal = effects @ effects.T
        pull = _PULL_TO_START * (np.trace(normal) / len(warp) + 1)
        warp = warp + np.linalg.solve(
            normal + np.diag(pull), effects @ (target - tried).ravel() + pull * (start - warp)
        )
    _, _, shear_x, _, _, shear_y, *perspective = np.abs(warp)
    return warp if max(shear_x, shear_y, *perspective) <= _MOST_SKEW else None


def _in_light_of(known: Array, new: Array, is_shown: Array, broad_glare: bool) -> Array:
    """The known picture with the new one's tone curves and saturation, and its broad glare if that is asked for."""
    grey = known.mean(axis=0)
    lit = []
    for known_plane, new_plane in zip(known, new, strict=True):
        centred = (known_plane - known_plane[is_shown].mean()) / 255
        terms = np.stack([np.ones_like(grey), centred, centred**2, (grey - known_plane) / 255])
        if broad_glare:
            terms = np.concatenate([terms, _PATCHES * (1 - known_plane / 255)])
        samples = terms[:, is_shown]
        restraint = np.diag(_RESTRAINTS[: len(terms)]) * samples.shape[1]
        weights = np.linalg.solve(samples @ samples.T + restraint, samples @ new_plane[is_shown])
        lit.append(np.tensordot(weights, terms, 1))
    return np.array(lit, np.float32)


def _hue_correlation(known: Array, new: Array) -> float:
    """Of two arrays with a row for each of red, green and blue. 0 if no lamp could turn one into the other."""
    known_mean, new_mean = (colours.mean(axis=1, keepdims=True) + _HAZE for colours in (known, new))
    change = np.log(new_mean / known_mean)
    if np.ptp(change) > _MOST_CAST or abs(change.mean()) > _MOST_EXPOSURE:
        return 0.0
    known_hues, new_hues = (
        colours - colours.mean(axis=0) for colours in (known, (new + _HAZE) * known_mean / new_mean)
    )
    known_hues, new_hues = (hues - hues.mean(axis=1, keepdims=True) for hues in (known_hues, new_hues))
    if max(known_hues.std(), new_hues.std()) < _COLOURFUL:
        return 1.0
    return _correlation(known_hues, new_hues)


def _line_hue_correlation(known: Array, new: Array) -> float:
    """The same for fine structure alone. Thin lines in another colour hardly change a picture's hues as a whole."""
    known_hues, new_hues = (lines - lines.mean(axis=0) for lines in (known, new))
    if known_hues.std() <= _COLOURED_LINES * known.std() and new_hues.std() <= _COLOURED_LINES * new.std():
        return 1.0
    return _correlation(known_hues, new_hues)


def _is_only_stripes(planes: Array) -> bool:
    """Stripes look the same wherever they are cut, so they prove nothing."""
    inner = blurred(planes, _FINE_BLUR)[:, _MARGIN:-_MARGIN, _MARGIN:-_MARGIN]
    slopes = np.reshape(np.gradient(inner, axis=(1, 2)), (2, -1))
    along, across = np.linalg.eigvalsh(slopes @ slopes.T)
    return bool(along <= _STRIPES * across)


def compare(known_detail: Array, new_detail: Array, zoom: Zoom = (1, 1)) -> Agreement:
    known, new = (np.moveaxis(detail, -1, 0).astype(np.float32, order="C") for detail in (known_detail, new_detail))
    warp = _alignment(known, new, zoom)
    if warp is None or _is_only_stripes(known):
        return _UNLIKE
    new, is_shown = _warped(new, warp)
    if is_shown.mean() < _LEAST_OVERLAP * _INNER**2:
        return _UNLIKE
    # Broad patches fit a small patch of glare badly, so they are only the second try.
    agreement = _agreement(known, new, is_shown, broad_glare=False)
    return agreement if agreement.is_same_art else _agreement(known, new, is_shown, broad_glare=True)


def _agreement(known: Array, new: Array, is_shown: Array, broad_glare: bool) -> Agreement:
    """Of two pictures that are aligned."""

    def local_mean(planes: Array, sigma: float) -> Array:
        return np.asarray(blurred(planes * is_shown, sigma) / (blurred(is_shown.astype(np.float32), sigma) + 1e-6))

    known, new = local_mean(known, _FINE_BLUR), local_mean(new, _FINE_BLUR)
    logarithms = np.log(np.stack([known, new]) + _HAZE)  # in which a lamp's colour is only an offset
    lines = (logarithms - local_mean(logarithms, _LIGHT_BLUR))[..., is_shown]
    hue_correlation = min(_hue_correlation(known[:, is_shown], new[:, is_shown]), _line_hue_correlation(*lines))
    lit = _in_light_of(known, new, is_shown, broad_glare)
    lit_mean, new_mean = local_mean(lit, _LIGHT_BLUR), local_mean(new, _LIGHT_BLUR)
    expected, seen = lit - lit_mean, new - new_mean

    # Glare mixes in white, which takes away as much contrast.
    glare = ((new_mean - lit_mean) / np.maximum(255 - lit_mean, _LEAST_HEADROOM)).min(axis=0).clip(0, 1)
    is_visible = is_shown & (glare < _BLINDING_GLARE)
    if is_visible.sum() < (1 - _MOST_BLINDED) * is_shown.sum():
        return _UNLIKE
    energy = local_mean((expected**2).mean(axis=0), _LIGHT_BLUR)
    gain = (local_mean((expected * seen).mean(axis=0), _LIGHT_BLUR) + _FLAT**2) / (energy + _FLAT**2)
    expected = expected * gain.clip(_LOCAL_GAINS[0] * (1 - glare), _LOCAL_GAINS[1])
    # A small patch of glare changes faster than other light does, but still has no sharp edge.
    near_glare = (blurred(glare, _LIGHT_BLUR) / _FAINT_GLARE).clip(0, 1)
    seen = seen - near_glare * local_mean(seen - expected, _GLARE_BLUR)

    difference = np.sqrt(local_mean(((expected - seen) ** 2).mean(axis=0), _SPOT_BLUR))
    contrast = np.sqrt(local_mean(np.stack([expected, seen]) ** 2, 2 * _SPOT_BLUR).mean(axis=1).min(axis=0))
    at_edges = is_visible & (contrast >= np.percentile(contrast[is_visible], _EDGE_PERCENTILE))
    edge_error = _EDGE_ALLOWANCE * np.median(difference[at_edges] / (contrast[at_edges] + _FLAT))
    allowance = _LEAST_ALLOWANCE + _NOISE_ALLOWANCE * np.median(difference[is_visible])
    allowance += np.clip(edge_error, *_EDGE_ERRORS) * contrast
    worst = float((difference / allowance)[is_visible].max())
    return Agreement(_correlation(expected[:, is_visible], seen[:, is_visible]), hue_correlation, worst)


# The search: a quick look at all known cards, and a close one at the likeliest

# The same cut; a border more or less; a tall picture printed whole, or cropped to the card; and the reverse of those.
_ZOOMS: tuple[Zoom, ...] = ((1, 1), (0.92, 0.94), (1.09, 1.06), (0.88, 1), (1, 1.13), (1.13, 1), (1, 0.88))
_SKETCH_SIDE = 14
_SKETCHED = 0.8  # of the picture's width and height, round its middle
_SKETCH_BLUR = 2.0  # in pixels of the sketch
_SKETCH_FLAT = 3.0  # levels of 255
_LEAST_RESEMBLANCE = 0.55
_NEAR_BEST = 0.15  # a resemblance so much under the best one still gets a close look
_MOST_CLOSE_LOOKS = 6
_CLEARLY_BETTER = 1.5  # the ratio of two differences at which the smaller one decides


@dataclass(frozen=True)
class Match:
    card: Card
    quarter_turns: int  # clockwise, that make the new picture lie as the known one does
    agreement: Agreement


def _detail(fingerprint: Fingerprint) -> Array:
    return np.frombuffer(fingerprint.detail, np.uint8).reshape(DETAIL_SIDE, DETAIL_SIDE, 3)


@cache
def _sampling_matrix(zoom: float) -> Array:
    cell = _SKETCHED * zoom * DETAIL_SIDE / _SKETCH_SIDE
    middles = (DETAIL_SIDE - 1) / 2 + cell * (np.arange(_SKETCH_SIDE) - (_SKETCH_SIDE - 1) / 2)
    weights = (1 - np.abs(np.arange(DETAIL_SIDE) - middles[:, None]) / (1.2 * cell)).clip(0)
    return np.asarray(weights / weights.sum(axis=1, keepdims=True), np.float32)


def _sketch(detail: Array, zoom: Zoom) -> Array:
    """A few hundred numbers that change little with the light. Their product with another's is the resemblance."""
    across, down = zoom
    planes = _sampling_matrix(down) @ np.moveaxis(detail, -1, 0).astype(np.float32) @ _sampling_matrix(across).T
    planes -= blurred(planes, _SKETCH_BLUR)
    planes /= np.sqrt(blurred((planes**2).mean(axis=0), _SKETCH_BLUR)) + _SKETCH_FLAT
    return np.asarray(planes.ravel() / (np.linalg.norm(planes) + 1e-6))


def too_close_to_call(closest_first: Sequence[Match]) -> list[Match]:
    """The closest match, and any that are too near it to tell apart."""
    most = _CLEARLY_BETTER * closest_first[0].agreement.worst_difference if closest_first else 0
    return [match for match in closest_first if match.agreement.worst_difference <= most]


class KnownCards:
    """Each card has one detailed fingerprint, or several if its cardboard may look several ways."""

    def __init__(self, prints: Mapping[Card, Sequence[Fingerprint]]) -> None:
        self._prints = prints
        self._entries = [(card, _detail(fingerprint)) for card, own in prints.items() for fingerprint in own]
        self._sketches = np.array([_sketch(detail, (1, 1)) for _, detail in self._entries])

    def matches(self, new: Fingerprint, is_candidate: Array | bool = True) -> list[Match]:
        """The cards that show the same art, the closest first. `is_candidate` has a place for each entry."""
        turned = [np.rot90(_detail(new), -quarter_turns) for quarter_turns in range(4)]
        views = [(quarter_turns, zoom) for quarter_turns in range(4) for zoom in _ZOOMS]
        sketches = np.array([_sketch(turned[quarter_turns], zoom) for quarter_turns, zoom in views])
        resemblance = self._sketches @ sketches.T
        best = np.where(is_candidate, resemblance.max(axis=1), 0)
        found = []
        for index in np.argsort(-best, kind="stable")[:_MOST_CLOSE_LOOKS]:
            if best[index] >= max(_LEAST_RESEMBLANCE, best.max() - _NEAR_BEST):
                card, detail = self._entries[index]
                quarter_turns, zoom = views[resemblance[index].argmax()]
                found.append(Match(card, quarter_turns, compare(detail, turned[quarter_turns], zoom)))
        closest: dict[Card, Match] = {}
        for match in sorted(found, key=lambda match: match.agreement.worst_difference):
            if match.agreement.is_same_art:
                closest.setdefault(match.card, match)
        return list(closest.values())

    def best_matches(self, new: Fingerprint) -> list[Match]:
        return too_close_to_call(self.matches(new))

    def show_same_art(self, one: Card, other: Card) -> bool:
        only_one = KnownCards({one: self._prints[one]})
        return any(only_one.best_matches(fingerprint) for fingerprint in self._prints[other])

    def pairs(self, cards: Sequence[Card], progress: Progress = no_progress) -> Iterator[tuple[Card, Card]]:
        """Each of these known cards with every other that shows its art. The one that was given first comes first."""
        places = {card: place for place, card in enumerate(self._prints)}
        entry_places = np.array([places[card] for card, _ in self._entries])
        is_candidate = np.ones(len(self._entries), bool)
        for done, card in enumerate(cards, 1):
            is_candidate &= entry_places != places[card]  # so each pair is looked at once
            for fingerprint in self._prints[card]:
                for match in self.matches(fingerprint, is_candidate):
                    yield (card, match.card) if places[card] < places[match.card] else (match.card, card)
            progress(done, len(cards))


def duplicates(
    prints: Mapping[Card, Sequence[Fingerprint]], progress: Progress = no_progress, compared: Container[Card] = ()
) -> list[tuple[Card, Card]]:
    """Every two cards that are copies or show the same art, in order. A card's first print is its whole picture's.

    The cards in `compared` have been compared with each other before, and are spared the slow look.
    """
    pairs = copied_cards({card: own[0] for card, own in prints.items()})
    pairs.update(KnownCards(prints).pairs([card for card in prints if card not in compared], progress))
    return in_order(pairs, prints)
