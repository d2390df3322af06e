"""A game as the tables play it: pending until it has players, then a match whose moves count once they are recorded."""

import os
import re
from collections.abc import Sequence
from contextlib import ExitStack, suppress
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from dixit_cards.chance import draw, fresh_seed
from dixit_cards.decks.check import Verdict, check_deck, spare_cards
from dixit_cards.decks.deck import Deck
from dixit_cards.errors import DixitError
from dixit_cards.game.bots.perception import Perception
from dixit_cards.game.bots.strategy import bot_move, only_guesses
from dixit_cards.game.bots.words import BY_WORDS, vocabulary
from dixit_cards.game.engine import apply
from dixit_cards.game.lost_pictures import find_pictures
from dixit_cards.game.record import RECORDS, Header, Record, dump_record, move_line, numbered_path, read_record
from dixit_cards.game.saved import latest_record
from dixit_cards.game.state import Event, Handover, Move, State, Vote, bot_names, player_name
from dixit_cards.game.turns import awaited
from dixit_cards.game.view import View, view
from dixit_cards.library.store import Library
from dixit_cards.pictures.formats import require_pictures
from dixit_cards.rules.rulesets import RULE_SETS, HouseRules, RuleSet
from dixit_cards.sight.words import phrases
from dixit_cards.storage.files import write_atomic
from dixit_cards.storage.locks import claim

_SEED_DIGITS = 15  # too many to guess from one's own hand, and exact in any reader of JSON
_CLUES_REMEMBERED = 100  # five to seven games, and a quarter of the phrases of bots that see


@dataclass(frozen=True)
class Notices:
    """What the players should know before a game begins or goes on."""

    verdict: Verdict | None = None  # of the check before the deal
    torn_line: int | None = None
    doubtful_pictures: int = 0
    lost_pictures: int = 0


def _append(path: Path, line: bytes, wait_for_disk: bool) -> None:
    """Add the whole line, or nothing."""
    with path.open("r+b", buffering=0) as file:
        end = file.seek(0, os.SEEK_END)
        try:
            while line:
                line = line[file.write(line) :]
            if wait_for_disk:
                os.fsync(file.fileno())
        except OSError as error:
            with suppress(OSError):
                file.truncate(end)
            error.filename = str(path)
            raise


class Match:
    """A game that is being played. It holds its record for this process alone, until it is closed."""

    def __init__(self, record: Record, path: Path, held: ExitStack) -> None:
        self.path = path
        self.header = record.header
        self.state = record.state
        self.cards = {card.id: card for card in record.header.deck.cards}
        # Who plays which seat may change; the header tells how it began.
        self.bots = set(record.header.bots) & set(record.state.players)
        self.perception: Perception = BY_WORDS
        self.notices = Notices(torn_line=record.torn_line)
        self._moves = list(record.moves)
        self._can_append = record.can_be_appended_to
        self._held = held

    @property
    def people(self) -> list[str]:
        return [player for player in self.state.players if player not in self.bots]

    def view(self, player: str | None) -> View:
        return view(self.state, player)

    def _rewrite(self, header: Header, moves: Sequence[Event], state: State) -> None:
        write_atomic(self.path, dump_record(header, moves, state.ended_by, self.path.parent))
        self._can_append = True

    def play(self, move: Event) -> None:
        after = apply(self.state, move)
        if self._can_append and self.path.exists():
            # A bot would make the same move again after a power cut, so it need not wait for the disk.
            is_by_bot = isinstance(move, Move) and move.by_bot
            _append(self.path, move_line(move, after.ended_by), wait_for_disk=not is_by_bot)
        else:
            self._rewrite(self.header, [*self._moves, move], after)
        self._moves.append(move)
        self.state = after

    def bot_move(self, player: str) -> Move:
        """The move that a bot would make in this seat. It changes nothing, so it may run in another thread."""
        seat = self.view(player)
        luck = draw(self.header.seed, "bot", player)
        used_clues = [*self.header.heard, *(reveal.clue for reveal in seat.reveals)]
        move = bot_move(seat, self.cards, luck, self.perception, used_clues)
        if isinstance(move, Vote) and self.people and only_guesses(seat, self.cards, self.perception):
            move = replace(move, guessed=True)
        return replace(move, by_bot=True)

    def play_for(self, player: str) -> None:
        self.play(self.bot_move(player))

    def let_bots_finish(self) -> None:
        while waiting := awaited(self.state):
            self.play_for(waiting[0])

    def moves_made_by(self, person: str) -> int:
        return sum(isinstance(move, Move) and move.player == person and not move.by_bot for move in self._moves)

    def rename(self, player: str, typed: str) -> None:
        """Mend a name, in the earlier rounds too. For another person in the seat, play a Handover."""
        everybody = {*self.header.players, *(move.to for move in self._moves if isinstance(move, Handover))}
        name = player_name(typed, everybody - {player})

        def mended(move: Event) -> Event:
            if isinstance(move, Handover) and move.to == player:
                return replace(move, to=name)
            if isinstance(move, Move | Handover) and move.player == player:
                return replace(move, player=name)
            return move

        header = replace(
            self.header,
            players=tuple(name if other == player else other for other in self.header.players),
            bots=tuple(bot for bot in self.header.bots if bot != player),
        )
        moves = [mended(move) for move in self._moves]
        state = header.opening()
        for move in moves:
            state = apply(state, move)
        self._rewrite(header, moves, state)
        self.header, self._moves, self.state = header, moves, state

    def close(self) -> None:
        self._held.close()


def begin(header: Header, log: Path | None, games_folder: Path) -> Match:
    record = Record(header, (), header.opening(), torn_line=None, can_be_appended_to=True)
    content = dump_record(header, (), None, log.parent if log else games_folder)
    with ExitStack() as held:
        path = RECORDS.create(log, games_folder, header.deck.name, content, held)
        return Match(record, path, held.pop_all())


def resume(path: Path, library: Library, pictures_from: Deck | None = None) -> Match:
    with ExitStack() as held:
        if path.is_file():  # reading anything else fails below, with the reason
            held.enter_context(claim(path))
        record = read_record(path)
        found = find_pictures(record.header.deck.cards, library, pictures_from)
        match = Match(record, path, held.pop_all())
    match.cards = found.cards
    match.notices = replace(match.notices, doubtful_pictures=len(found.doubtful), lost_pictures=len(found.lost))
    return match


def _heard_after(game: Match | Record) -> tuple[str, ...]:
    told = (past.reveal.clue for past in game.state.history if past.reveal.clue_by_bot)
    return (*game.header.heard, *told)[-_CLUES_REMEMBERED:]


class UnplayableError(DixitError):
    """The deck fails the check for so many players."""

    def __init__(self, verdict: Verdict) -> None:
        super().__init__(f"the deck cannot be played by {verdict.players}. `dixit check DECK` tells why.")
        self.verdict = verdict


@dataclass(frozen=True)
class PendingGame:
    """A game that waits only for its players."""

    library: Library
    deck: Deck
    rule_set: RuleSet
    house: HouseRules
    seed: int | None = None
    log: Path | None = None
    perception: Perception = BY_WORDS
    heard: tuple[str, ...] = ()  # in the games that led to this one

    def __post_init__(self) -> None:
        """What would stop the game is said before anybody is asked for a name."""
        RECORDS.refuse_existing(self.log)
        require_pictures(
            self.deck.name, self.deck.cards, "Export the deck again, or run `dixit verify` if it is in the library."
        )

    @property
    def rules(self) -> RuleSet:
        return self.house.applied_to(self.rule_set)

    def verdict(self, players: int) -> Verdict:
        spares = partial(spare_cards, self.library, self.deck)
        return check_deck(self.deck, players, self.rules, spares, needs_pieces=False)

    def require_playable(self, players: int) -> Verdict:
        verdict = self.verdict(players)
        if not verdict.passes():
            raise UnplayableError(verdict)
        return verdict

    def _heard_lately(self) -> tuple[str, ...]:
        """A game with a seed must be the same every time, so it depends on no other record."""
        folders = [self.library.games_folder, *([self.log.parent] if self.log else [])]
        if self.seed is not None or (last := latest_record(folders)) is None:
            return self.heard
        # The tags of another deck may be private, and stay out of this game's record.
        tellable = {*phrases(), *vocabulary(self.deck.cards)}
        return tuple(clue for clue in _heard_after(last) if clue in tellable)

    def begin(self, players: Sequence[str], bots: Sequence[str]) -> Match:
        """Check the deck, deal, and start the record. `bots` are among the `players`."""
        verdict = self.require_playable(len(players))
        seed = fresh_seed(_SEED_DIGITS) if self.seed is None else self.seed
        heard = self._heard_lately()
        header = Header(self.rule_set.name, self.house, tuple(players), tuple(bots), seed, self.deck, heard)
        match = begin(header, self.log, self.library.games_folder)
        match.perception = self.perception
        match.notices = Notices(verdict)
        return match

    def begin_with(self, people: Sequence[str], bots: int) -> Match:
        names = bot_names(bots, people)
        return self.begin([*people, *names], names)


Game = Match | PendingGame


def _next_log(record: Path, library: Library) -> Path | None:
    """After friday.jsonl comes friday-2.jsonl, and then friday-3.jsonl. The library names its own records."""
    if record.parent.resolve() == library.games_folder.resolve():
        return None
    first_stem = re.sub(r"-\d+$", "", record.stem)
    is_in_series = record.with_stem(first_stem).exists() if first_stem else False
    return numbered_path(record.parent, first_stem if is_in_series else record.stem, record.suffix)


def next_game(match: Match, library: Library) -> PendingGame:
    """The same deck and rules, with a new deal and a new record."""
    return PendingGame(
        library=library,
        deck=replace(match.header.deck, cards=tuple(match.cards.values())),
        rule_set=RULE_SETS[match.header.rules],
        house=match.header.house,
        seed=draw(match.header.seed, "next game") % 10**_SEED_DIGITS,
        log=_next_log(match.path, library),
        perception=match.perception,
        heard=_heard_after(match),
    )
