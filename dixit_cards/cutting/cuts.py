"""Cuts: where the cards lie on a page or photo. Finders propose them, people may type them, and one cutter obeys."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from dixit_cards import limits
from dixit_cards.cutting.found import Skipped
from dixit_cards.geometry import Point, Rect, Size, bounds
from dixit_cards.storage import yamlfile
from dixit_cards.storage.nodes import Node

FORMAT = "dixit-cuts/1"

_DECIMALS = 4  # of a per cent: a fiftieth of a pixel on the largest picture
PER_CENT = Size(100, 100)
_OVERHANG = 25  # per cent by which a corner may lie off the page, where a photo cuts a card off
_LEAST_AREA = 0.5  # square per cent: half a cell of the finest grid, which is 100x100


def _bend(before: Point, corner: Point, after: Point) -> float:
    """Above 0 for a bend to the right."""
    return (corner[0] - before[0]) * (after[1] - corner[1]) - (corner[1] - before[1]) * (after[0] - corner[0])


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
        return cls.at(rect.corners, page)

    def on(self, page: Size) -> list[Point]:
        """The corners in the unit of `page`."""
        return [(x * page.width / 100, y * page.height / 100) for x, y in self.corners]

    def bounds_on(self, page: Size) -> Rect:
        return bounds(Rect(x, y, x, y) for x, y in self.on(page))

    def area_on(self, page: Size) -> float:
        (x0, y0), (x1, y1), (x2, y2), (x3, y3) = self.on(page)
        return ((x2 - x0) * (y3 - y1) - (x3 - x1) * (y2 - y0)) / 2  # half the cross product of the diagonals

    @property
    def quarter_turns(self) -> int | None:
        """How the card is turned clockwise as it is cut out, if it is a rectangle along the page's edges."""
        level = Cut.upright(self.bounds_on(PER_CENT), PER_CENT)
        turns = (turns for turns in range(4) if level.turned(turns).corners == self.corners)
        return None if self.shape else next(turns, None)

    @property
    def as_card(self) -> "Cut":
        return replace(self, back=False)

    @property
    def fault(self) -> str | None:
        """Why no card can be cut here, and how to mend that."""
        if not all(-_OVERHANG <= value <= 100 + _OVERHANG for corner in self.corners for value in corner):
            return "a corner lies off the page. Corners are in per cent, from 0 to 100, and not in pixels"
        a, b, c, d = self.corners
        bends = [_bend(*three) for three in ((a, b, c), (b, c, d), (c, d, a), (d, a, b))]
        if max(bends) < 0:
            return "the corners run anticlockwise, which would mirror the card. Exchange the second and the fourth"
        if min(bends) <= 0:
            return "the corners do not go round a card. Give them clockwise, from the card's own top left"
        if self.area_on(PER_CENT) < _LEAST_AREA or max(max(corner) for corner in self.corners) <= 1:
            return "this is too small for a card. Corners are in per cent, from 0 to 100, and not from 0 to 1"
        return None

    def turned(self, quarter_turns: int) -> "Cut":
        """The same place, for a picture that comes out turned clockwise."""
        first = -quarter_turns % 4
        shape = round(1 / self.shape, _DECIMALS) if self.shape and first % 2 else self.shape
        return replace(self, corners=self.corners[first:] + self.corners[:first], shape=shape)


WHOLE_PAGE = Cut(((0, 0), (100, 0), (100, 100), (0, 100)))
COPY = "a copy"  # the label of a card that is left out because it comes twice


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

    `ways` are those that are particular to the cause. The message adds --review, --save-cuts and --yes.
    Neither has a full stop.
    """

    cause: str  # begins with the name of the file or page
    ways: tuple[str, ...] = ()
    pages: tuple[Page, ...] = ()  # that it is about. A finder may name none, and then means all that it saw


@dataclass
class Proposal:
    """What a finder hands back."""

    pages: list[Page] = field(default_factory=list)  # also those on which nothing was found
    doubts: list[Doubt] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)  # about a result that is sure enough to store
    skipped: list[Skipped] = field(default_factory=list)

    def extend(self, other: "Proposal") -> None:
        self.pages += other.pages
        self.doubts += [replace(doubt, pages=doubt.pages or tuple(other.pages)) for doubt in other.doubts]
        self.warnings += other.warnings
        self.skipped += other.skipped


# The file

_HEADING = "# Corners are in per cent of the page as shown, clockwise from the card's own top left.\n"
_SHAPES = (0.1, 10)  # no card is longer
_MOST_RADIUS = 15  # per cent; `colour.opaque` fills no larger corner


def _read_cut(node: Node, is_typed: bool) -> Cut:
    fields = node.fields(["corners"], ["back", "shape", "radius"])
    pairs = [corner.items() for corner in fields["corners"].items()]
    if [len(pair) for pair in pairs] != [2, 2, 2, 2]:
        raise fields["corners"].error(
            '"corners" takes four pairs, as in [[10, 12.5], [30, 12.5], [30, 50], [10, 50]]. Decimals follow a point.'
        )
    cut = Cut(
        tuple((round(x.number(), _DECIMALS), round(y.number(), _DECIMALS)) for x, y in pairs),
        back="back" in fields and fields["back"].boolean(),
        shape=fields["shape"].number(*_SHAPES) if "shape" in fields else None,
        radius=fields["radius"].number(0, _MOST_RADIUS) if "radius" in fields else 0,
    )
    if is_typed and cut.fault:
        raise fields["corners"].error(f"{cut.fault}.")
    return cut


def read_pages(root: Node, is_typed: bool = True) -> list[Page]:
    """What a set remembers is not checked for slips of typing, since it has been cut already."""
    pages = []
    for node in root.fields(["pages"], ["format", "sources"])["pages"].items():
        fields = node.fields(["source", "cuts"], ["page"])
        number = fields["page"].integer(least=1) if "page" in fields else None
        cuts = () if fields["cuts"].is_null else tuple(_read_cut(one, is_typed) for one in fields["cuts"].items())
        pages.append(Page(fields["source"].word(), number, cuts))
    if sum(len(page.cuts) for page in pages) > 2 * limits.CARDS_PER_SET:  # each may have a back
        raise root.error(f"more than the limit of {limits.CARDS_PER_SET:,} cards in one set. Import them as several.")
    return pages


def read_cuts(path: Path) -> list[Page]:
    root = yamlfile.load(path, FORMAT)
    if not (pages := read_pages(root)):
        raise root.error('"pages" lists nothing. `dixit import SOURCE --save-cuts FILE` writes a file to start from.')
    return pages


def _cut_text(cut: Cut) -> str:
    corners = ", ".join(f"[{x:.10g}, {y:.10g}]" for x, y in cut.corners)
    more = {"back": "true" if cut.back else None, "shape": cut.shape, "radius": cut.radius}
    return (
        "{" + ", ".join([f"corners: [{corners}]", *(f"{key}: {value}" for key, value in more.items() if value)]) + "}"
    )


def dump_pages(pages: Iterable[Page], **more: Any) -> bytes:
    """What was left out is a comment, so that deleting one sign takes it in."""
    lines = [f"format: {FORMAT}", f"{_HEADING}pages:"]
    for page in pages:
        lines.append("  - " + yamlfile.dump({"source": " ".join(page.source.splitlines())}).decode().rstrip())
        if page.number:
            lines.append(f"    page: {page.number}")
        lines.append("    cuts:")
        lines += [f"      - {_cut_text(cut)}" for cut in page.cuts]
        lines += [f"      #- {_cut_text(one.cut)}  # {one.label}" for one in page.left_out]
    return "\n".join([*lines, ""]).encode() + (yamlfile.dump(more) if more else b"")
