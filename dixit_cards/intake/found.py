"""What a source yields: named pictures, and a word on everything that it passes over."""

from dataclasses import dataclass
from enum import Enum, auto
from pathlib import Path, PurePosixPath

from PIL import Image

from dixit_cards.text import tidy


@dataclass(frozen=True)
class Found:
    name: str  # its path within the source; a part of a file ends in #1, #2, ...
    content: Path | Image.Image  # a file, or pixels as their owner sees them
    lossy: bool = False  # the pixels come from a lossy file, so a JPEG stores them well
    is_back: bool = False

    @property
    def file_name(self) -> str:
        return tidy(PurePosixPath(self.name).name)


class Why(Enum):
    CLUTTER = auto()  # nobody will miss it
    KNOWN = auto()  # the set has it already
    LEFT_OUT = auto()  # somebody may
    BAD = auto()  # stops the import, unless told otherwise


@dataclass(frozen=True)
class Skipped:
    name: str
    reason: str
    why: Why = Why.LEFT_OUT


@dataclass(frozen=True)
class Remark:
    text: str


Yielded = Found | Skipped | Remark
