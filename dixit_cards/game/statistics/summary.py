"""The figures of many games, added up for each card of a deck."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from dixit_cards.cards import Card
from dixit_cards.decks.deck import Deck
from dixit_cards.errors import DixitError
from dixit_cards.game.record import read_record
from dixit_cards.game.saved import RECORD_SUFFIX
from dixit_cards.game.statistics.counting import Figures, count_game
from dixit_cards.game.statistics.recognising import RecordMatcher
from dixit_cards.progress import Progress, no_progress

DEALS_TO_TRUST = 10  # a rule of thumb: with fewer, the luck of the deal outweighs the card


@dataclass
class CardSummary:
    card: Card
    figures: Figures = field(default_factory=Figures)
    had_other_picture: bool = False  # in some of the games

    @property
    def is_shunned(self) -> bool:
        """Its holders had the chance to play it, and never did."""
        return self.figures.passed_over > 0 and self.figures.played == 0


@dataclass(frozen=True)
class Unreadable:
    path: Path
    error: DixitError


@dataclass
class Summary:
    cards: list[CardSummary]  # the least played first, and last those that nobody could play
    games: int = 0
    games_of_bots: int = 0  # left out, since no person moved in them
    unreadable: list[Unreadable] = field(default_factory=list)

    @property
    def deals_per_card(self) -> float:
        return sum(one.figures.dealt for one in self.cards) / max(1, len(self.cards))


def _records_in(folder: Path) -> Iterator[Path]:
    for path in sorted(folder.rglob("*")):
        is_hidden = any(part.startswith(".") for part in path.relative_to(folder).parts)
        if path.suffix.lower() == RECORD_SUFFIX and not is_hidden and path.is_file():
            yield path


def record_paths(games_folder: Path, named: Sequence[Path]) -> list[Path]:
    """Each named record, and those in each named folder, once. If none is named, those of the library."""
    paths = [] if named else list(_records_in(games_folder))
    for path in named:
        if path.is_dir():
            paths += _records_in(path)
        elif path.is_file():
            paths.append(path)
        else:
            raise DixitError(f"{path}: no such record or folder. Check the path.")
    return list({path.resolve(): path for path in paths}.values())


def _place_in_order(one: CardSummary) -> tuple[bool, float, int]:
    figures = one.figures
    chances = figures.played + figures.passed_over
    share_played = figures.played / chances if chances else 0
    return chances == 0, share_played, -chances


def summarise(deck: Deck, paths: Sequence[Path], with_bots: bool, progress: Progress = no_progress) -> Summary:
    """A game counts if it was played with any of the deck's cards, whatever its deck was called."""
    cards = {card.id: CardSummary(card) for card in deck.cards}
    summary = Summary(list(cards.values()))
    recogniser = RecordMatcher(deck)
    for done, path in enumerate(paths):
        progress(done, len(paths))
        try:
            record = read_record(path)
        except DixitError as error:
            summary.unreadable.append(Unreadable(path, error))
            continue
        except OSError as error:
            summary.unreadable.append(Unreadable(path, DixitError(f"{path}: {error.strerror}.")))
            continue
        recognised = recogniser.recognise(record.header.deck.cards)
        if not recognised or not record.moves:
            continue
        figures_by_card = count_game(record, with_bots)
        if not figures_by_card:
            summary.games_of_bots += 1
            continue
        summary.games += 1
        for played_id, figures in figures_by_card.items():
            if match := recognised.get(played_id):
                cards[match.card_id].figures.add(figures)
                cards[match.card_id].had_other_picture |= match.had_other_picture
    summary.cards.sort(key=_place_in_order)
    return summary
