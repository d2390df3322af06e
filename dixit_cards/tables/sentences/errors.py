"""Any error that reaches a player, in their language where there is a sentence for it."""

from dixit_cards.decks.check import Level
from dixit_cards.errors import DixitError
from dixit_cards.game.pending import UnplayableError
from dixit_cards.rules.refusals import Refusal
from dixit_cards.tables.language import Language
from dixit_cards.tables.sentences.notices import findings_at
from dixit_cards.tables.sentences.refusals import refusal_text


def _unplayable(language: Language, error: UnplayableError) -> str:
    verdict = error.verdict
    sentences = findings_at(language, verdict, Level.ERROR)
    if verdict.players < min(verdict.rules.player_counts):
        sentences.append(language.gettext("Fill seats with --bots N."))
    return " ".join(sentences)


def error_text(language: Language, error: DixitError) -> str:
    if isinstance(error, Refusal):
        return refusal_text(language, error)
    if isinstance(error, UnplayableError):
        return _unplayable(language, error)
    return str(error)
