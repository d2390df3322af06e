"""Cuts: where the cards lie on a page or photo. Finders propose them, people may type them, and one cutter obeys."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace

from dixit_cards.cutting.found import Skipped
from dixit_cards.geometry import Rect, Size, bounds

Point = tuple[float, float]

_DECIMALS = 4  # of a per cent: a fiftieth of a pixel on the largest picture


@dataclass(frozen=True)
class Cut:
    """The corners are in per cent of the page as it is shown, clockwise from the card's own top left."""

    corners: tuple[Point, ...]
    back: bool = False
    shape: float | None = None  # the card's true height in widths, where a finder knows more than the corners tell
    radius: float = 0  # of round corners, in per cent of the short side. The cutter continues the art over them

    @classmethod
    def at(cls, corners: Iterable[Iterable[float]], page: Size, shape: float | None = None, radius: float = 0) -> "Cut":
        """From corners in the unit of `page`. They are rounded as a file holds them, so a saved cut is the same cut."""
        in_per_cent = ((100 * float(x) / page.width, 100 * float(y) / page.height) for x, y in corners)
        rounded = tuple((round(x, _DECIMALS), round(y, _DECIMALS)) for x, y in in_per_cent)
        return cls(rounded, shape=shape and round(float(shape), _DECIMALS), radius=round(float(radius), 1))

    @classmethod
    def upright(cls, rect: Rect, page: Size) -> "Cut":
        left, top, right, bottom = rect
        return cls.at([(left, top), (right, top), (right, bottom), (left, bottom)], page)

    def on(self, page: Size) -> list[Point]:
        """The corners in the unit of `page`."""
        return [(x * page.width / 100, y * page.height / 100) for x, y in self.corners]

    def bounds_on(self, page: Size) -> Rect:
        return bounds(Rect(x, y, x, y) for x, y in self.on(page))

    def turned(self, quarter_turns: int) -> "Cut":
        """The same place, for a picture that comes out turned clockwise."""
        first = -quarter_turns % 4
        shape = round(1 / self.shape, _DECIMALS) if self.shape and first % 2 else self.shape
        return replace(self, corners=self.corners[first:] + self.corners[:first], shape=shape)


WHOLE_PAGE = Cut(((0, 0), (100, 0), (100, 100), (0, 100)))


@dataclass(frozen=True)
class LeftOut:
    """Something that a finder saw and does not propose. A preview shows it."""

    cut: Cut
    label: str = "left out"


@dataclass(frozen=True)
class Page:
    """A photo, a sheet, or a page of a PDF or TIFF, with its cuts in the order of the cards. It holds no pixels."""

    source: str  # the file's path within what is imported
    number: int | None = None  # from 1, in a file that has pages
    cuts: tuple[Cut, ...] = ()
    left_out: tuple[LeftOut, ...] = ()

    @property
    def name(self) -> str:
        return self.source if self.number is None else f"{self.source}, page {self.number}"


@dataclass(frozen=True)
class Doubt:
    """Evidence that disagrees with itself. It stops an import until a person decides.

    `ways` are those that are particular to the cause. The message adds --preview, --save-cuts and --yes.
    Neither has a full stop.
    """

    cause: str  # begins with the name of the file or page
    ways: tuple[str, ...] = ()


@dataclass
class Proposal:
    """What a finder hands back."""

    pages: list[Page] = field(default_factory=list)  # also those on which nothing was found
    doubts: list[Doubt] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)  # about a result that is sure enough to store
    skipped: list[Skipped] = field(default_factory=list)

    def extend(self, other: "Proposal") -> None:
        self.pages += other.pages
        self.doubts += other.doubts
        self.warnings += other.warnings
        self.skipped += other.skipped
