"""The flags for sight, and all that `play` and `find` say while the model gets ready."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from dixit_cards.cards import Card
from dixit_cards.cli.output import progress_bar, remark, warn
from dixit_cards.errors import DixitError
from dixit_cards.sight.model import (
    DOWNLOAD_SIZE,
    MODEL_NAME,
    DamagedDownload,
    NoConnection,
    NotDownloaded,
    download,
    is_download_forbidden,
    model_folder,
    read_settings,
    remember,
)
from dixit_cards.tables.language import ENGLISH, Language
from dixit_cards.tables.sentences import notices as sentences
from dixit_cards.text import counted, how_to_install, listed
from dixit_cards.workers import Progress

if TYPE_CHECKING:
    from dixit_cards.game.bots.perception import Perception
    from dixit_cards.sight.meaning import Meanings

Sight = Annotated[
    bool | None,
    typer.Option(
        "--sight/--no-sight",
        help=f"Let bots see the pictures. The first use downloads a model of {DOWNLOAD_SIZE}. "
        "After that it is the default in games with a person.",
    ),
]
SightModel = Annotated[
    Path | None,
    typer.Option(metavar="DIR", help="Read the model from this folder from now on, and download nothing."),
]


def _ready_model(named: Path | None, may_download: bool, language: Language) -> Path:
    try:
        return model_folder(named)
    except NotDownloaded as error:
        if not may_download:
            fault = str(error) if isinstance(error, DamagedDownload) else language.gettext(sentences.NO_MODEL)
            raise NotDownloaded(f"{fault} {language.gettext(sentences.HOW_TO_DOWNLOAD, size=DOWNLOAD_SIZE)}") from None
    if is_download_forbidden():
        raise DixitError(language.gettext(sentences.DOWNLOAD_FORBIDDEN))
    remark(language.gettext(sentences.DOWNLOADING, size=DOWNLOAD_SIZE, model=MODEL_NAME))
    remark(language.gettext(sentences.STAYS_PRIVATE))
    try:
        return download()
    except NoConnection:
        raise DixitError(language.gettext(sentences.NO_CONNECTION)) from None


@contextmanager
def _bar_once_needed(label: str) -> Iterator[Progress]:
    """A progress bar that appears with the first report, and so not at all if there is nothing to do."""
    with ExitStack() as stack:
        bar: Progress | None = None

        def report(done: int, total: int) -> None:
            nonlocal bar
            bar = bar or stack.enter_context(progress_bar(label))
            bar(done, total)

        yield report


def meanings_for(
    cards: Sequence[Card], named: Path | None, may_download: bool, for_bots: bool = False, language: Language = ENGLISH
) -> "Meanings":
    """Let the model look at the cards. A DixitError says why it cannot."""
    if not any(card.picture for card in cards):
        raise DixitError(language.gettext(sentences.NO_PICTURES))
    folder = _ready_model(named, may_download, language)
    try:
        from dixit_cards.sight.meaning import open_meanings
    except ImportError as error:  # installed, but not in working order
        raise DixitError(f"Sight could not start: {error}. {how_to_install('sight')}") from None
    with _bar_once_needed(language.gettext(sentences.LOOKING)) as progress:
        meanings = open_meanings(cards, folder, progress)
    if unseen := [card.id for card in cards if card.id not in meanings.seen_ids]:
        warn(
            f"Only tags count for {counted(len(unseen), 'card')} with no picture that can be read: "
            f"{listed(unseen, most=3)}."
        )
    try:
        remember(named, bots_see=for_bots)
    except (DixitError, OSError) as error:
        warn(f"This choice could not be saved for next time. {error}")
    return meanings


def perception_for(
    cards: Iterable[Card], sight: bool | None, model: Path | None, has_people: bool, language: Language
) -> "Perception":
    """Whatever goes wrong with sight, the game goes on with bots that play by words."""
    from dixit_cards.game.bots.words import BY_WORDS
    from dixit_cards.tables.sentences.notices import AFTER_SIGHT_FAILED, warning

    deck = list(cards)
    if sight is False:
        return BY_WORDS
    try:
        if not (sight or model or _sees_by_default(deck, has_people)):
            return BY_WORDS
        meanings = meanings_for(deck, model, may_download=sight is True, for_bots=True, language=language)
    except DixitError as error:
        remark(warning(language, f"{error}\n{language.gettext(sentences.WITHOUT_SIGHT)}"))
        return AFTER_SIGHT_FAILED

    from dixit_cards.game.bots.sight import SightPerception

    return SightPerception(meanings)


def _sees_by_default(cards: Sequence[Card], has_people: bool) -> bool:
    return has_people and any(card.picture for card in cards) and read_settings().bots_see
