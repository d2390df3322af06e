"""What may be wrong with the cuts on a photo, in the words that both `import` and `identify` use."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

from dixit_cards.intake.cutting.photos import quads
from dixit_cards.intake.cutting.photos.finding import Findings, SeenCard
from dixit_cards.intake.cutting.photos.quads import Quad
from dixit_cards.text import listed

LAY_APART = "Lay the cards a few millimetres apart, on a plain background that differs from their edges"
_LEAVE_ROOM = "Leave room round the cards"

_WHOLE_PHOTO = 0.8  # of its area
_MOST_SCRAPS = 0.3  # of a picture's area: what the shapes in one card's art cover, if they are taken for cards
_USUAL_SHAPES = (1.35, 1.9)  # the long side in short sides. Two Dixit cards side by side make 1.33
_TOUCHING = 0.005  # card widths between two outlines
_STEEP_DEGREES = 38


@dataclass(frozen=True)
class Advice:
    """The sentences that depend on the command, each without its full stop."""

    see_cuts: str
    if_one_card: str  # for a picture that is a card, and no photo of one
    if_sheet: str  # for a picture that cards fill without a gap


def _has_odd_shape(card: SeenCard) -> bool:
    return not _USUAL_SHAPES[0] < card.shape < _USUAL_SHAPES[1]


def _touches_another(card: SeenCard, cards: Sequence[SeenCard]) -> bool:
    """The cut of a partly covered card ends at the card on top of it, so this finds overlaps too."""
    reach = quads.grown(card.corners, _TOUCHING)
    return any(quads.shared_area(reach, other.corners) > 0 for other in cards if other is not card)


def _are_scraps(cards: Sequence[SeenCard], photo_area: int) -> bool:
    doubtful = [card for card in cards if _has_odd_shape(card) or not card.is_clear or not card.has_usual_size]
    covered = sum(float(quads.area(card.corners)) for card in cards)
    return len(doubtful) > len(cards) / 2 and covered < _MOST_SCRAPS * photo_area


def doubts(name: str, findings: Findings, photo_shape: tuple[int, ...], advice: Advice) -> Iterator[str]:
    """Each warning begins with the photo's name, or with that of its cards, such as table.jpg#2."""
    cards, photo_area = findings.cards, photo_shape[0] * photo_shape[1]

    def which(is_meant: Callable[[SeenCard], object]) -> str:
        numbers = [f"#{number}" for number, card in enumerate(cards, 1) if is_meant(card)]
        return f"{name}{listed(numbers)} (counted row by row on that photo)" if numbers else ""

    if _are_scraps(cards, photo_area):
        yield f"{name}: what was found may be scraps of a picture, not cards. {advice.if_one_card}."
    if which(lambda card: quads.area(card.corners) > _WHOLE_PHOTO * photo_area):
        yield f"{name}: its one card is nearly the whole picture. {advice.if_one_card}. {advice.if_sheet}."
    elif names := which(lambda card: quads.on_frame(card.corners, photo_shape).any()):
        yield f"{names}: cards that reach the picture's edge may be cut off. {_LEAVE_ROOM}."
    if names := which(lambda card: not card.has_usual_size):
        yield f"{names}: the cards are of unlike sizes, so this may be something else. {advice.see_cuts}."
    if names := which(_has_odd_shape):
        yield f"{names}: an odd shape for a card. Part of a card, or cards that touch? {advice.see_cuts}. {LAY_APART}."
    if names := which(lambda card: _touches_another(card, cards)):
        yield f"{names}: cards that touch or overlap may be cut wrongly. {advice.see_cuts}. {LAY_APART}."
    if names := which(lambda card: not card.is_clear):
        yield f"{names}: edges that are hard to see may be cut wrongly. {advice.see_cuts}. {LAY_APART}."
    if findings.tilt_degrees > _STEEP_DEGREES:
        yield f"{name}: taken at a steep angle, so the cards may come out stretched. Hold the camera above them."


def _place(outline: Quad, photo_shape: tuple[int, ...]) -> str:
    """Which ninth of the photo holds its middle, such as "top right"."""
    column, row = (3 * outline.mean(axis=0) / photo_shape[1::-1]).clip(0, 2).astype(int)
    return f"{('top', 'middle', 'bottom')[row]} {('left', 'centre', 'right')[column]}"


def why_left_over(findings: Findings, photo_shape: tuple[int, ...], advice: Advice) -> Iterator[str]:
    """For each thing that was not taken for a card: where it lies, and what may help. There is no full stop."""
    places = [_place(outline, photo_shape) for outline in findings.left_over]
    for index, (outline, place) in enumerate(zip(findings.left_over, places, strict=True)):
        thing = f"something at the {place}"
        if places.count(place) > 1:
            thing += f" ({places[: index + 1].count(place)} of {places.count(place)} there)"
        if quads.on_frame(outline, photo_shape).any():
            yield f"{thing} runs off the picture, perhaps a card that is cut off. {advice.see_cuts}. {_LEAVE_ROOM}"
        else:
            yield f"{thing} has no clear outline, perhaps cards that touch or overlap. {advice.see_cuts}. {LAY_APART}"
