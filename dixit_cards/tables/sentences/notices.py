"""What players are told besides the game itself: refusals, errors, and warnings about the deck, record and bots."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from dixit_cards.decks.check import Level
from dixit_cards.errors import DixitError
from dixit_cards.game.match import Match, UnplayableError
from dixit_cards.rules.refusals import Breach, Refusal
from dixit_cards.tables.language import Language, translatable
from dixit_cards.tables.sentences.findings import TOO_FEW_CARDS, findings_at, wrong_player_count
from dixit_cards.tables.sentences.points import why_ended
from dixit_cards.text import nearest, quoted, shell_word

# The refusal's parameters fill these as they are. The other breaches are worded in `_rule`.
_SENTENCES = {
    Breach.TOO_FEW_CARDS: TOO_FEW_CARDS,
    Breach.LISTED_TWICE: translatable("A card or a player is listed twice."),
    Breach.NAME_EMPTY: translatable("A player needs a name."),
    Breach.NOT_A_MOVE: translatable("That is not a move. A move tells, gives or votes, and names its cards."),
    Breach.NO_CLUE_YET: translatable("Out of turn: the storyteller has not given a clue yet."),
    Breach.TIME_TO_GIVE: translatable("Out of turn: the clue is given, and cards are being gathered."),
    Breach.TIME_TO_VOTE: translatable("Out of turn: the cards are on the table, and it is time to vote."),
    Breach.GAME_OVER: translatable("The game is over."),
    Breach.NOT_THE_STORYTELLER: translatable("Out of turn: {storyteller} is the storyteller."),
    Breach.CLUE_BEFORE_CARDS: translatable("The storyteller gives the clue before looking at any card."),
    Breach.ONE_CARD: translatable("Play 1 card."),
    Breach.TWO_CARDS: translatable("With three players, each gives two cards."),
    Breach.SAME_CARD_TWICE: translatable("The same card cannot be given twice."),
    Breach.CARD_NOT_HELD: translatable("A player may play only a card that they hold."),
    Breach.STORYTELLER_GIVES: translatable("The storyteller gives no decoy."),
    Breach.GIVES_TWICE: translatable("A player gives only once a round."),
    Breach.ONE_OF_A_PAIR: translatable("One of each pair gives a card, and the other votes."),
    Breach.STORYTELLER_VOTES: translatable("The storyteller does not vote."),
    Breach.PARTNER_VOTES: translatable("The storyteller's partner does not vote."),
    Breach.VOTES_TWICE: translatable("A player votes only once a round."),
    Breach.CARD_NOT_ON_TABLE: translatable("Only a card on the table can be chosen."),
    Breach.ONE_VOTE: translatable("Vote for one card."),
    Breach.ONE_OR_TWO_VOTES: translatable("Vote for one card, or for two."),
    Breach.OWN_CARD: translatable("Nobody may vote for their own card."),
    Breach.PAIRS_CARD: translatable("Nobody may vote for their own pair's card."),
    Breach.SAME_VOTE_TWICE: translatable("Two votes must be for different cards."),
    Breach.RED_MARK: translatable("The storyteller of a party round marks one card red, and nobody else does."),
    Breach.REPEATED_VOTER: translatable("{voter} votes twice. A player votes only once a round."),
    Breach.MISSING_RED: translatable(
        'The storyteller marks one card red. Add "red:" with the player whose card it was.'
    ),
    Breach.NO_RED_IN_THESE_RULES: translatable("Only party rules have a red card."),
    Breach.WRONG_STORYTELLER: translatable(
        "{named} tells out of turn; it is {storyteller}'s. "
        '"players" is the seating, the first tells first, and the role passes to the next seat.'
    ),
}


def _unknown_name(language: Language, typed: str, players: Sequence[str]) -> str:
    if near := nearest(typed, players):
        return language.gettext("{typed} is not playing. Did you mean {name}?", typed=quoted(typed), name=quoted(near))
    return language.gettext(
        "{typed} is not playing. The players are {names}.", typed=quoted(typed), names=language.listed(players)
    )


def _illegal_vote(language: Language, voter: str, owners: Sequence[str], cause: Refusal) -> str:
    if owners:
        vote = language.gettext("{voter} votes for {owners}.", voter=voter, owners=language.listed(owners))
    else:
        vote = language.gettext("{voter} votes for nobody.", voter=voter)
    return f"{vote} {_rule(language, cause)}"


def _rule(language: Language, refusal: Refusal) -> str:
    given: dict[str, Any] = refusal.parameters
    match refusal.breach:
        case Breach.PLAYER_COUNT:
            return wrong_player_count(language, given["rules"], given["players"])
        case Breach.NAME_TOO_LONG:
            return language.gettext(
                "The name {name} is longer than {most} characters. Shorten it.",
                name=quoted(given["typed"]),
                most=given["most"],
            )
        case Breach.NAME_TAKEN:
            return language.gettext(
                "Two players are called {name}. Add an initial to one.", name=quoted(given["typed"])
            )
        case Breach.NAME_UNKNOWN:
            return _unknown_name(language, given["typed"], given["players"])
        case Breach.CLUE_TOO_LONG:
            return language.gettext("A clue has {most:,} characters at most.", most=given["most"])
        case Breach.ILLEGAL_VOTE:
            return _illegal_vote(language, given["voter"], given["owners"], given["cause"])
        case Breach.MISSING_VOTE:
            return language.gettext("A vote is missing: {voter} must vote.", voter=language.either(given["voters"]))
        case Breach.BOTH_VOTE:
            return language.gettext(
                "{voters} both vote. One of each pair gives a card, and the other votes.",
                voters=language.listed(given["voters"]),
            )
        case Breach.ROUND_AFTER_THE_END:
            ended = language.gettext("The game ended with round {number}, so no round follows.", number=given["rounds"])
            return f"{ended} {why_ended(language, given['rules'], given['ended_by'])}"
    return language.gettext(_SENTENCES[refusal.breach], **given)


def refusal_text(language: Language, refusal: Refusal) -> str:
    """The rule, after the file, line and round that break it, if they are known."""
    text = _rule(language, refusal)
    if refusal.round_number:
        text = language.gettext("round {number}: {rule}", number=refusal.round_number, rule=text)
    return f"{refusal.where}: {text}" if refusal.where else text


def match_warnings(language: Language, match: Match) -> list[str]:
    notices = match.notices
    warnings = findings_at(language, notices.verdict, Level.WARNING) if notices.verdict else []
    if notices.torn_line:
        where = f"{match.path}:{notices.torn_line}"
        warnings.append(
            language.gettext("{where} was cut off in the writing. That move is asked for again.", where=where)
        )
    if notices.doubtful_pictures:
        warnings.append(
            language.ngettext(
                "{count} card is shown from another picture file than the game began with. It may look different.",
                "{count} cards are shown from other picture files than the game began with. They may look different.",
                notices.doubtful_pictures,
            )
        )
    if notices.lost_pictures:
        command = f"dixit play DECK --resume {shell_word(match.path)}"
        warnings.append(
            language.ngettext(
                "Pictures missing or changed: {count} card, shown by number. If the deck has moved, name it: {command}",
                "Pictures missing or changed: {count} cards, shown by number. "
                "If the deck has moved, name it: {command}",
                notices.lost_pictures,
                command=command,
            )
        )
    return warnings


def warning(language: Language, text: str) -> str:
    return language.gettext("Warning: {text}", text=text)


def going_on_with(language: Language, path: Path) -> str:
    return language.gettext("Going on with the latest unfinished game, {path}.", path=path)


def where_saved(language: Language, path: Path, command: str, is_over: bool) -> str:
    if is_over:
        return language.gettext("Saved in {path}.", path=path)
    resuming = f"dixit {command} --resume {shell_word(path)}"
    return language.gettext("Saved in {path}. Go on with: {command}", path=path, command=resuming)


def sight_hint(language: Language, match: Match) -> list[str]:
    """After the first round in which a bot without sight did not understand a typed clue, and only then."""
    if not match.perception.advises_sight:
        return []
    puzzling = [reveal for reveal in match.view(None).reveals if reveal.guessers and reveal.clue]
    if not puzzling or puzzling[0].number != len(match.state.history):
        return []
    return [language.gettext("Bots that see the pictures play better: start the game with --sight.")]


def _unplayable(language: Language, error: UnplayableError) -> str:
    verdict = error.verdict
    sentences = findings_at(language, verdict, Level.ERROR)
    if verdict.players < min(verdict.rules.player_counts):
        sentences.append(language.gettext("Fill seats with --bots N."))
    return " ".join(sentences)


def error_text(language: Language, error: DixitError) -> str:
    """Any error that reaches a player, in their language where there is a sentence for it."""
    if isinstance(error, Refusal):
        return refusal_text(language, error)
    if isinstance(error, UnplayableError):
        return _unplayable(language, error)
    return str(error)


@contextmanager
def errors_in(language: Language) -> Iterator[None]:
    """Rules raise codes. This words those that end a command."""
    try:
        yield
    except (Refusal, UnplayableError) as error:
        raise DixitError(error_text(language, error)) from None
