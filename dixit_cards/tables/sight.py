"""Getting the model that sees pictures ready for a game or a search, and what people are told meanwhile."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, ExitStack, contextmanager
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

from dixit_cards.cards import Card
from dixit_cards.errors import DixitError
from dixit_cards.game.bots.perception import Perception
from dixit_cards.game.bots.words import BY_WORDS, WordPerception
from dixit_cards.sight import model
from dixit_cards.sight.words import RankedCard, find_by_tags
from dixit_cards.tables.language import ENGLISH, Language, best_language, language_codes
from dixit_cards.tables.sentences.notices import warning
from dixit_cards.tables.sentences.turn import card_word
from dixit_cards.text import counted, how_to_install, listed
from dixit_cards.workers import Progress

if TYPE_CHECKING:
    from dixit_cards.sight.meaning import Meanings

USUAL_FINDS = 10  # cards that a search with the model gives


@dataclass(frozen=True)
class Sight:
    """What the user asked of sight. Whatever goes wrong with it, a game or a search goes on by words."""

    wanted: bool | None  # only True allows a download; None uses the model if it is there
    named_folder: Path | None
    remark: Callable[[str], None]
    progress_bar: Callable[[str], AbstractContextManager[Progress]]
    language: Language = ENGLISH

    @property
    def is_asked_for(self) -> bool:
        return bool(self.wanted or self.named_folder)

    def perception(self, cards: Sequence[Card], has_people: bool) -> Perception:
        """How the bots of a game judge these cards."""
        # Bots alone tell only in English, so their game need not read the catalogues.
        by_words = WordPerception(translations=translations_of) if has_people else BY_WORDS
        if self.wanted is False:
            return by_words
        try:
            if not (self.is_asked_for or _bots_see_by_default(cards, has_people)):
                return by_words
            meanings = self._meanings(cards, for_bots=True)
        except DixitError as error:
            instead = self.language.gettext("In this game, the bots go by tags and colours.")
            self._warn(f"{error}\n{instead}")
            return replace(by_words, advises_sight=False)  # the players have just heard why there is none

        from dixit_cards.game.bots.sight import SightPerception  # loads the model's libraries

        return SightPerception(meanings)

    def find(self, cards: Sequence[Card], search: str, top: int | None) -> tuple[list[RankedCard], bool]:
        """The cards that fit best, and whether the model found them."""
        if self.wanted is not False:
            try:
                return self._meanings(cards, for_bots=False).find(search)[: top or USUAL_FINDS], True
            except DixitError as error:
                self._warn(str(error))
        self.remark("Searched the titles and tags only, not the pictures.")
        return find_by_tags(cards, search)[:top], False

    def _warn(self, text: str) -> None:
        self.remark(warning(self.language, text))

    def _meanings(self, cards: Sequence[Card], for_bots: bool) -> "Meanings":
        """Let the model look at the cards. A DixitError says why it cannot."""
        if not any(card.picture for card in cards):
            raise DixitError(self.language.gettext("These cards have no pictures to look at."))
        folder = self._model_folder()
        try:
            from dixit_cards.sight.meaning import open_meanings
        except ImportError as error:  # installed, but not in working order
            raise DixitError(f"Sight could not start: {error}. {how_to_install('sight')}") from None
        with self._bar_once_needed(self.language.gettext("Looking at new cards")) as progress:
            meanings = open_meanings(cards, folder, progress)
        if unseen := [card.id for card in cards if card.id not in meanings.seen_ids]:
            self._warn(
                f"Only tags count for {counted(len(unseen), 'card')} with no picture that can be read: "
                f"{listed(unseen, most=3)}."
            )
        try:
            model.remember(self.named_folder, bots_see=for_bots)
        except (DixitError, OSError) as error:
            self._warn(f"This choice could not be saved for next time. {error}")
        return meanings

    def _model_folder(self) -> Path:
        try:
            return model.model_folder(self.named_folder)
        except model.DamagedDownload as error:
            fault = str(error)
        except model.NotDownloaded:
            fault = self.language.gettext("The model that sees pictures has not been downloaded.")
        if self.wanted:
            return self._download()
        mend = self.language.gettext("Add --sight to download it ({size}).", size=model.DOWNLOAD_SIZE)
        raise DixitError(f"{fault} {mend}")

    def _download(self) -> Path:
        language = self.language
        if model.is_download_forbidden():
            raise DixitError(
                language.gettext(
                    "The model could not be downloaded. HF_HUB_OFFLINE forbids it. "
                    "Unset that variable, or name a copy with --sight-model DIR."
                )
            )
        self.remark(
            language.gettext(
                "Downloading the model that sees pictures: {size}, once ({model} from huggingface.co).",
                size=model.DOWNLOAD_SIZE,
                model=model.MODEL_NAME,
            )
        )
        self.remark(language.gettext("If the download is interrupted, it starts again from the beginning."))
        self.remark(language.gettext("After that it works offline. No picture or clue leaves this computer."))
        try:
            return model.download()
        except model.NoConnection:
            raise DixitError(
                language.gettext(
                    "The model could not be downloaded. "
                    "Check the internet connection and try again, or name a copy with --sight-model DIR."
                )
            ) from None

    @contextmanager
    def _bar_once_needed(self, label: str) -> Iterator[Progress]:
        """A progress bar that appears with the first report, and so not at all if there is nothing to do."""
        with ExitStack() as stack:
            bar: Progress | None = None

            def report(done: int, total: int) -> None:
                nonlocal bar
                if bar is None:
                    bar = stack.enter_context(self.progress_bar(label))
                bar(done, total)

            yield report


@cache
def translations_of(word: str) -> frozenset[str]:
    """A bot's word in every other language, since each phone at a table has its own."""
    return frozenset(card_word(best_language([code]), word) for code in language_codes()) - {word}


def _bots_see_by_default(cards: Sequence[Card], has_people: bool) -> bool:
    return has_people and any(card.picture for card in cards) and model.read_settings().bots_see
