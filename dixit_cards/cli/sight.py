"""The flags for sight, and all that `play` and `find` say while the model gets ready."""

from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from dixit_cards.cards import Card
from dixit_cards.cli.output import progress_bar, remark, warn
from dixit_cards.errors import DixitError
from dixit_cards.sight.modelfiles import DOWNLOAD_SIZE, MODEL_NAME, NotDownloaded, download
from dixit_cards.sight.opening import model_folder, open_meanings, remember
from dixit_cards.sight.settings import read_settings
from dixit_cards.text import counted, listed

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


def _ready_model(named: Path | None, may_download: bool) -> Path:
    try:
        return model_folder(named)
    except NotDownloaded as error:
        if not may_download:
            raise NotDownloaded(f"{error} Add --sight to download it ({DOWNLOAD_SIZE}).") from None
    remark(f"Downloading the model that sees pictures: {DOWNLOAD_SIZE}, once ({MODEL_NAME} from huggingface.co).")
    remark("After that it works offline. No picture or clue leaves this computer.")
    return download()


def meanings_for(cards: Sequence[Card], named: Path | None, may_download: bool, for_bots: bool = False) -> "Meanings":
    """Let the model look at the cards. A DixitError says why it cannot."""
    if not any(card.picture for card in cards):
        raise DixitError("These cards have no pictures to look at.")
    folder = _ready_model(named, may_download)
    with progress_bar("Looking at new cards") as progress:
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


def perception_for(cards: Iterable[Card], sight: bool | None, model: Path | None, has_people: bool) -> "Perception":
    """Whatever goes wrong with sight, the game goes on with bots that play by words."""
    from dixit_cards.game.bots.words import BY_WORDS

    deck = list(cards)
    if sight is False:
        return BY_WORDS
    try:
        if not (sight or model or _sees_by_default(deck, has_people)):
            return BY_WORDS
        meanings = meanings_for(deck, model, may_download=sight is True, for_bots=True)
    except DixitError as error:
        warn(f"{error}\nIn this game, the bots go by tags and colours.")
        return BY_WORDS

    from dixit_cards.game.bots.seeing import SightPerception

    return SightPerception(meanings)


def _sees_by_default(cards: Sequence[Card], has_people: bool) -> bool:
    return has_people and any(card.picture for card in cards) and read_settings().bots_see
