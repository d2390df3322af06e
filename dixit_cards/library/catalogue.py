"""The official boxes: facts only, no art."""

from dataclasses import dataclass, replace

from dixit_cards.cards import CardSet, pictureless_set
from dixit_cards.text import fold

CARDS_PER_BOX = 84


@dataclass(frozen=True)
class OlderEdition:
    """Boxes made before a year, which hold fewer pieces."""

    before_year: int
    pieces: int


@dataclass(frozen=True)
class Box:
    name: str
    title: str
    year: int
    artist: str
    pieces: int | None = None  # how many players a base box has pieces for
    older_edition: OlderEdition | None = None
    # Libraries are older than this box, so its name may mean a user's own set or deck. True for every new box.
    is_newcomer: bool = False

    @property
    def kind(self) -> str:
        return "base" if self.pieces else "expansion"


_BOXES = (
    Box("dixit", "Dixit", 2008, "Marie Cardouat", pieces=8, older_edition=OlderEdition(before_year=2021, pieces=6)),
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
    Box("disney", "Dixit Disney Edition", 2023, "Natalie Dombois", pieces=6, is_newcomer=True),
)

CATALOGUE = {box.name: box for box in _BOXES}
BASE_BOXES = tuple(box for box in CATALOGUE.values() if box.pieces)


def find_box(name: str) -> Box | None:
    """The box with this name or title, whatever its case or accents."""
    key = fold(name.replace(":", " "))
    return next((box for box in CATALOGUE.values() if key in (box.name, fold(box.title))), None)


def official_box(name: str, is_marked: bool) -> Box | None:
    """The box that a stored name stands for. What the user stored wins: it is a newcomer only if its file says so."""
    box = CATALOGUE.get(name)
    return box if box and (is_marked or not box.is_newcomer) else None


def box_of(card_set: CardSet) -> Box | None:
    """None for a user's own set."""
    return official_box(card_set.name, is_marked=card_set.box == card_set.name)


def title_of(card_set: CardSet) -> str:
    box = box_of(card_set)
    return card_set.title or (box.title if box else card_set.name)


def set_of_box(box: Box) -> CardSet:
    """The box as a set, while nothing of it is stored."""
    return replace(pictureless_set(box.name, CARDS_PER_BOX, box.title), box=box.name)
