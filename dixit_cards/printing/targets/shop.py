"""The shop target: one file for each card and each back, with bleed."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from math import ceil

from dixit_cards import limits
from dixit_cards.cards import id_ranges
from dixit_cards.errors import DixitError, UsageError
from dixit_cards.geometry import MM_PER_INCH, Size
from dixit_cards.pictures.fit import CardSpec
from dixit_cards.pictures.formats import suffix_of
from dixit_cards.printing.faces import DEFAULT_DPI, StagedFace, finished_file
from dixit_cards.printing.style import Options, card_spec, flag_of
from dixit_cards.printing.targets import PAPER_OPTIONS, Job, Result, Target
from dixit_cards.text import counted, did_you_mean, fold, indented, listed, quoted
from dixit_cards.workers import in_parallel


@dataclass(frozen=True)
class Preset:
    shop: str
    product: str  # as the shop names it
    pixels: Size  # of a file, with its bleed
    bleed_px: float  # on each side
    safe_px: float  # from the cut inwards
    most_cards: int | None = None  # to a deck, if the shop is known to have a limit
    dpi: int = 300

    def in_mm(self, pixels: float) -> float:
        return round(pixels / self.dpi * MM_PER_INCH, 4)

    @property
    def card_size(self) -> Size:
        return Size(*(self.in_mm(side - 2 * self.bleed_px) for side in self.pixels))


# The products of print shops, as their templates give them. A new one is a row.
PRESETS = {
    "tgc-tarot": Preset("The Game Crafter", "Tarot Deck", Size(900, 1500), bleed_px=37.5, safe_px=37.5),
    "tgc-jumbo": Preset("The Game Crafter", "Jumbo Deck", Size(1125, 1725), bleed_px=37.5, safe_px=37.5),
    "mpc-tarot": Preset("MakePlayingCards", "Blank Tarot Cards", Size(897, 1497), 36, 36, most_cards=160),
    "mpc-jumbo": Preset("MakePlayingCards", "Blank Jumbo Cards", Size(1122, 1572), 36, 36, most_cards=105),
}


def find_preset(typed: str) -> Preset:
    if fold(typed) not in PRESETS:
        raise UsageError(f"--shop takes {listed(PRESETS, 'or')}, not {quoted(typed)}.{did_you_mean(typed, PRESETS)}")
    return PRESETS[fold(typed)]


_FOLDER = "shop"
_BLEED_MM = 3


def _file_pixels(spec: CardSpec, dpi: int) -> tuple[int, int]:
    width, height = map(round, spec.inked.size.scaled(dpi / MM_PER_INCH))
    return width, height


def split_order(ids: Sequence[str], most_cards: int | None) -> list[Sequence[str]]:
    """As few decks as the shop allows, of about one size.

    >>> split_order("abcde", 4)
    ['ab', 'cde']
    """
    decks = ceil(len(ids) / most_cards) if most_cards else 1
    return [ids[len(ids) * index // decks : len(ids) * (index + 1) // decks] for index in range(decks)]


def _next_steps(job: Job, dpi: int, preset: Preset | None) -> Iterator[str]:
    spec = job.spec
    if preset is None:
        yield f"Tell the shop: cut to {spec.size}, {spec.bleed_mm:g} mm bleed on each side, {dpi} dpi, sRGB."
        return
    inches = Size(*(round(side / MM_PER_INCH, 2) for side in spec.size))
    order = f'At {preset.shop}, order "{preset.product}" ({inches.width:g} x {inches.height:g} in, {spec.size})'
    decks = split_order([piece.front.face.card.id for piece in job.pieces], preset.most_cards)
    if len(decks) == 1:
        yield f"{order} with {counted(len(job.pieces), 'card')}."
    else:
        each = indented(f"{counted(len(ids), 'card')}: {id_ranges(ids)}" for ids in decks)
        yield f"{order} as {len(decks)} decks, since one holds at most {preset.most_cards}:{each}"
    if len(job.backs) == 1:
        yield f"Upload the files as they are: {job.backs[0].face.card.id}.jpg as every back, and the rest as faces."
    else:
        yield "Upload the files as they are: those whose names end in back.jpg as backs, and the rest as faces."


def _write(job: Job) -> Result:
    preset = None if job.options.shop is None else find_preset(job.options.shop)
    dpi = preset.dpi if preset else job.options.dpi or DEFAULT_DPI
    width, height = _file_pixels(job.spec, dpi)
    (job.staging / _FOLDER).mkdir()
    backs = job.backs

    def write(staged: StagedFace) -> str:
        content = finished_file(staged.face, (width, height), bool(job.options.ids) and staged not in backs, dpi)
        name = f"{_FOLDER}/{staged.face.card.id.replace('/', '-')}{suffix_of(content)}"
        (job.staging / name).write_bytes(content)
        return name

    faces = [*(piece.front for piece in job.pieces), *backs]
    files = list(in_parallel(write, faces, job.progress, len(faces)))
    summary = f"{counted(len(job.pieces), 'card')} and {counted(len(backs), 'back')}, each {width} x {height} pixels"
    lines = [f"Wrote {job.out / _FOLDER}: {summary}.", *_next_steps(job, dpi, preset)]
    return Result(lines, [job.out / name for name in files])


def _spec_of_preset(preset: Preset, options: Options, typed: Options) -> CardSpec:
    """The product overrides a style, but a flag that contradicts it is a mistake."""
    bleed_mm = preset.in_mm(preset.bleed_px)
    fixed = Options(card_size=preset.card_size, bleed_mm=bleed_mm, dpi=preset.dpi, corners_mm=0)
    for name, value in fixed.given().items():
        if getattr(typed, name) not in (None, value):
            raise UsageError(
                f"--shop {options.shop} sets the size, bleed, resolution and corners that {preset.shop} takes. "
                f"Leave out {flag_of(name)}, or use --for shop without --shop."
            )
    return replace(card_spec(options.under(fixed)), safe_mm=preset.in_mm(preset.safe_px))


def _card_spec(options: Options, typed: Options) -> CardSpec:
    if options.shop is not None:
        return _spec_of_preset(find_preset(options.shop), options, typed)
    spec = card_spec(options if options.bleed_mm is not None else replace(options, bleed_mm=_BLEED_MM))
    width, height = _file_pixels(spec, options.dpi or DEFAULT_DPI)
    if width * height > limits.PICTURE_PIXELS:
        raise DixitError(f"{width} x {height} pixels a card are past the limit for a picture. Lower --dpi.")
    return spec


TARGET = Target("shop", "a print shop", PAPER_OPTIONS | {"shop"}, _write, _card_spec, chosen_by="shop")
