"""What players are told about the deck, the record and the bots."""

from dixit_cards.decks.check import Finding, Level, Verdict, percent
from dixit_cards.game.bots.words import WordPerception
from dixit_cards.game.match import Match
from dixit_cards.rules.legality import count_refusal, deal_refusal
from dixit_cards.tables.language import ENGLISH, Language
from dixit_cards.tables.sentences.refusals import refusal_text
from dixit_cards.text import shell_word

AFTER_SIGHT_FAILED = WordPerception()
"""For bots that were meant to see. The players have been told why they cannot, so --sight is not advised again."""


def _short_pile(language: Language, verdict: Verdict) -> str:
    lasts = language.ngettext(
        "The pile lasts {count} round, and {chance} of such games reach {target} points.",
        "The pile lasts {count} rounds, and {chance} of such games reach {target} points.",
        verdict.rounds or 0,
        chance=percent(verdict.chance or 0),
        target=verdict.rules.target,
    )
    mend = language.ngettext(
        "Add {count} card, or shuffle the discards back in with --reshuffle.",
        "Add {count} cards, or shuffle the discards back in with --reshuffle.",
        (verdict.cards_for_good_chance or 0) - verdict.cards,
    )
    return f"{lasts} {mend}"


def finding_text(language: Language, verdict: Verdict, finding: Finding) -> str:
    """The check writes English, with advice from the library. Other languages get the gist of its findings."""
    if language is ENGLISH:
        return finding.message
    rules, players = verdict.rules, verdict.players
    refusal = count_refusal(rules, players) or deal_refusal(rules, players, verdict.cards)
    match finding.code:
        case "players" | "deal" if refusal:
            return refusal_text(language, refusal)
        case "pieces":
            return language.gettext("The base box has too few pieces for {players} players.", players=players)
        case "older_pieces":
            return language.gettext("An older base box has too few pieces for {players} players.", players=players)
        case "short_pile" if verdict.cards_for_good_chance:
            return _short_pile(language, verdict)
        case "short_pile" | "not_all_tell":
            return language.ngettext(
                "The pile lasts only {count} round, so some players will miss their turn to tell.",
                "The pile lasts only {count} rounds, so some players will miss their turn to tell.",
                verdict.rounds or 0,
            )
        case "same_picture":
            return language.gettext("The same picture is in the deck twice.")
    return finding.message  # about a line of a recipe, which is written in English


def findings_at(language: Language, verdict: Verdict, level: Level) -> list[str]:
    return [finding_text(language, verdict, finding) for finding in verdict.findings if finding.level is level]


def deck_advice(language: Language, verdict: Verdict) -> list[str]:
    """The check's errors, then its warnings."""
    return findings_at(language, verdict, Level.ERROR) + findings_at(language, verdict, Level.WARNING)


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


def sight_hint(language: Language, match: Match) -> list[str]:
    """After the first round in which a bot without sight did not understand a typed clue, and only then."""
    if match.perception is AFTER_SIGHT_FAILED:
        return []
    puzzling = [reveal for reveal in match.view(None).reveals if reveal.guessers and reveal.clue]
    if match.perception.has_sight or not puzzling or puzzling[0].number != len(match.state.history):
        return []
    return [language.gettext("Bots that see the pictures play better: start the game with --sight.")]
