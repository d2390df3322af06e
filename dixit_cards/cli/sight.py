"""The flags that give bots sight, and the perception that they lead to."""

from collections.abc import Iterable
from pathlib import Path
from typing import Annotated

import typer

from dixit_cards.cards import Card
from dixit_cards.cli.output import warn
from dixit_cards.game.bots.perception import Perception
from dixit_cards.game.bots.words import BY_WORDS

Sight = Annotated[
    bool | None,
    typer.Option(
        "--sight/--no-sight",
        help="Let bots see the pictures. The first use downloads a model of 1.5 GB. "
        "After that it is the default in games with a person.",
    ),
]
SightModel = Annotated[
    Path | None, typer.Option(metavar="DIR", help="Read the model from this folder, and download nothing.")
]


def perception_for(cards: Iterable[Card], sight: bool | None, model: Path | None, has_people: bool) -> Perception:
    if sight or model:
        warn("Sight is not available. The bots play by tags and colours.")
    return BY_WORDS
