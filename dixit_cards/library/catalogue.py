"""The official boxes: facts only, no art."""

from dataclasses import dataclass

from dixit_cards.cards import CardSet
from dixit_cards.text import fold

CARDS_PER_BOX = 84
CARD_SIZE_MM = (80.0, 120.0)


@dataclass(frozen=True)
class Box:
    name: str
    title: str
    year: int
    artist: str
    pieces: int | None = None  # the players that a base box has pieces for
    older_pieces: tuple[int, int] | None = None  # (players, the year from which boxes hold more)

    @property
    def kind(self) -> str:
        return "base" if self.pieces else "expansion"


CATALOGUE = {
    box.name: box
    for box in (
        Box("dixit", "Dixit", 2008, "Marie Cardouat", pieces=8, older_pieces=(6, 2021)),
        Box("quest", "Dixit Quest", 2010, "Marie Cardouat"),
        Box("odyssey", "Dixit Odyssey", 2011, "Pierô, Marie Cardouat", pieces=12),
        Box("journey", "Dixit Journey", 2012, "Xavier Collette"),
        Box("origins", "Dixit Origins", 2013, "Clément Lefèvre"),
        Box("daydreams", "Dixit Daydreams", 2014, "Franck Dion"),
        Box("memories", "Dixit Memories", 2015, "Carine Hinder, Jérôme Pélissier"),
        Box("revelations", "Dixit Revelations", 2016, "Marina Coudray"),
        Box("harmonies", "Dixit Harmonies", 2017, "Paul Echegoyen"),
        Box("anniversary", "Dixit Anniversary", 2018, "several"),
        Box("mirrors", "Dixit Mirrors", 2020, "Sébastien Telleschi"),
    )
}
BASE_BOXES = tuple(box for box in CATALOGUE.values() if box.pieces)


def find_box(name: str) -> Box | None:
    """The box with this name or title, whatever its case or accents."""
    key = fold(name.replace(":", " "))
    return next((box for box in CATALOGUE.values() if key in (box.name, fold(box.title))), None)


def box_of(card_set: CardSet) -> Box | None:
    """The official box that a set is, if any."""
    return CATALOGUE.get(card_set.name)


def title_of(card_set: CardSet) -> str:
    box = box_of(card_set)
    return card_set.title or (box.title if box else card_set.name)
