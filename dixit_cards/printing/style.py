"""A style is how a deck's cards look in print. An export's options are a style, and the choices for one run.

Each option is one field, which says how it is typed. Files store options as they are typed, so one reader serves all.
"""

# ruff: noqa: RUF009 - each call that stands as a default returns a `field`

import hashlib
import re
import unicodedata
from collections.abc import Callable, Collection, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, fields, replace
from enum import StrEnum
from functools import partial
from pathlib import Path
from typing import Any, Self

from PIL import ImageColor

from dixit_cards import limits
from dixit_cards.cards import CARD_SIZE_MM, MOST_BLEED_MM, Picture
from dixit_cards.decks.changes import transaction
from dixit_cards.decks.deck import Deck
from dixit_cards.errors import DixitError, UsageError
from dixit_cards.geometry import LONGEST_SIDE_MM, Size, parse_length, parse_size
from dixit_cards.library.store import Library
from dixit_cards.library.transaction import Transaction
from dixit_cards.pictures.decoding import decoded, encode, opened, stripped_file
from dixit_cards.pictures.fit import CardSpec, Colour, Fit
from dixit_cards.pictures.formats import FORMAT_NAMES, PictureError, picture_fault, suffix_of
from dixit_cards.printing.back_art import typeset
from dixit_cards.printing.faces import VERIFY_HINT
from dixit_cards.printing.layout import REACH_MM, Flip, Marks, Offset, parse_offset
from dixit_cards.rules.rulesets import RuleSet
from dixit_cards.storage import yamlfile
from dixit_cards.storage.files import inside, read_limited, write_new
from dixit_cards.text import did_you_mean, fold, listed, quoted, shell_word

# Options as people type them

PAPERS = {
    "a4": Size(210, 297),
    "letter": Size(215.9, 279.4),
    "legal": Size(215.9, 355.6),
    "a3": Size(297, 420),
    "a5": Size(148, 210),
    "tabloid": Size(279.4, 431.8),
}
CARDS = {
    "dixit": CARD_SIZE_MM,
    "poker": Size(63.5, 88.9),
    "bridge": Size(57.15, 88.9),
    "tarot": Size(70, 120),
    "mini": Size(44.45, 63.5),
}
CARD_SIZES = {**CARDS, **PAPERS, "a6": Size(105, 148), "a7": Size(74, 105)}
MOST_GAP_MM = 50
MOST_THICKNESS_MM = 3  # of a card
MOST_MARGIN_MM = 200


def parse_colour(typed: str, flag: str) -> Colour:
    """A name from CSS, a hexadecimal code with or without its #, or three levels.

    >>> parse_colour("Dark Red", "--colour"), parse_colour("1a2b3c", "--colour"), parse_colour("1, 2, 3", "--colour")
    ((139, 0, 0), (26, 43, 60), (1, 2, 3))
    """
    word = fold(typed).replace("-", "") if typed.strip()[:1].isalpha() and "(" not in typed else typed.replace(" ", "")
    if re.fullmatch("[0-9a-fA-F]{3}|[0-9a-fA-F]{6}", word):
        word = f"#{word}"
    elif re.fullmatch(r"\d+,\d+,\d+", word):
        word = f"rgb({word})"
    with suppress(ValueError):
        red, green, blue = ImageColor.getrgb(word)[:3]
        if max(red, green, blue) <= 255:
            return red, green, blue
    raise UsageError(
        f'{flag} takes a name such as navy, or a code such as "#1a2b3c", not {quoted(typed)}.'
        f"{did_you_mean(typed, ImageColor.colormap)}"
    )


def _parse_choice(typed: str, flag: str, choices: Mapping[str, object]) -> object:
    if fold(typed) not in choices:
        raise UsageError(f"{flag} takes {listed(choices, 'or')}, not {quoted(typed)}.")
    return choices[fold(typed)]


def _parse_dpi(typed: str, flag: str) -> int:
    if not re.fullmatch("[0-9]{1,4}", typed) or not LEAST_DPI <= int(typed) <= MOST_DPI:
        raise UsageError(f"{flag} takes a number from {LEAST_DPI} to {MOST_DPI}, not {quoted(typed)}.")
    return int(typed)


# The kinds of option


def _option(parse: Callable[[str, str], object] = lambda typed, flag: typed, show: Callable[[Any], str] = str) -> Any:
    """`parse` takes the typed text and the flag's name. `show` gives text that it reads as the same value."""
    return field(default=None, metadata={"parse": parse, "show": show})


def _size(named: Mapping[str, Size]) -> Any:
    names = {size: name for name, size in named.items()}
    return _option(
        lambda typed, flag: parse_size(typed, named, flag),
        lambda size: names.get(size, f"{size.width:.10g}x{size.height:.10g}"),
    )


def _length(most_mm: float) -> Any:
    return _option(partial(parse_length, most_mm=most_mm), "{:.10g}".format)


def _choice(members: type[StrEnum]) -> Any:
    return _option(partial(_parse_choice, choices={member.value: member for member in members}))


def _switch() -> Any:
    choices = {"yes": True, "no": False, "true": True, "false": False}
    return _option(partial(_parse_choice, choices=choices), lambda is_on: "yes" if is_on else "no")


# The values

OWN, PLAIN = "own", "plain"  # what --back takes besides a picture
LEAST_DPI, MOST_DPI = 72, 1200
DEFAULT_BORDER_MM = 3  # for --border-colour alone

_WIDEST_BORDER = 1 / 4  # of the card's shorter side


class Arrangement(StrEnum):
    TIGHT = "tight"
    GRID = "grid"


@dataclass(frozen=True)
class BackPicture:
    """A copy of the picture, without metadata. It is stored beside whatever file names it."""

    content: bytes = field(repr=False)
    bleed_mm: float = 0  # that it carries
    cut_from: str = ""  # if this is only the part that cards show: the `Back.name` of the whole, a checksum first

    def __str__(self) -> str:
        """The name of its file."""
        return f"back-{self.short_checksum}{suffix_of(self.content)}"

    @property
    def short_checksum(self) -> str:
        return (self.cut_from or hashlib.sha256(self.content).hexdigest())[:8]


@dataclass(frozen=True)
class Style:
    """Each field is named after its flag, and is None if it was not given."""

    card_size: Size | None = _size(CARD_SIZES)
    fit: Fit | None = _choice(Fit)
    border_mm: float | None = _length(MOST_MARGIN_MM)
    border_colour: Colour | None = _option(parse_colour, lambda colour: f"#{bytes(colour).hex()}")
    corners_mm: float | None = _length(LONGEST_SIDE_MM / 2)
    ids: bool | None = _switch()
    captions: bool | None = _switch()
    backs: Flip | None = _choice(Flip)
    back: BackPicture | str | None = _option()  # OWN or PLAIN, once `with_back_picture` has read what was typed
    back_text: str | None = _option(lambda typed, flag: unicodedata.normalize("NFC", typed))  # empty for none
    paper: Size | None = _size(PAPERS)
    bleed_mm: float | None = _length(MOST_BLEED_MM)

    def given(self) -> dict[str, Any]:
        return {one.name: value for one in fields(self) if (value := getattr(self, one.name)) is not None}

    def taking(self, other: "Style", names: Collection[str]) -> Self:
        """With these fields as `other` has them, given or not."""
        return replace(self, **{name: getattr(other, name) for name in names})

    def under(self, typed: "Style") -> Self:
        """With the fields that were typed. They also drop whatever they contradict."""
        given = typed.given()
        if typed.back == PLAIN:
            given.setdefault("back_text", None)
        if self.backs is Flip.NONE and typed.asks_for_backs():
            given.setdefault("backs", None)
        if typed.backs is Flip.NONE and (about_backs := typed.asks_for_backs()):
            raise UsageError(f"{flag_of(about_backs[0])} is about backs, but --backs none prints none. Leave one out.")
        return replace(self, **given)

    def asks_for_backs(self) -> list[str]:
        """The given fields that make sense only with backs."""
        return [name for name, value in self.given().items() if name in _ABOUT_BACKS and value not in ("", False)]

    @property
    def flip(self) -> Flip:
        """Any option about backs asks for them, flipped as most printers do."""
        return self.backs or (Flip.LONG_EDGE if self.asks_for_backs() else Flip.NONE)

    @property
    def paper_size(self) -> Size:
        return self.paper or PAPERS["a4"]

    def words(self) -> dict[str, str]:
        """The given fields as they are stored, by their keys."""
        given = self.given()
        typed_fields = (one for one in fields(self) if one.name in given and one.metadata)
        words = {key_of(one.name): one.metadata["show"](given[one.name]) for one in typed_fields}
        if isinstance(self.back, BackPicture) and self.back.bleed_mm:
            words[BACK_BLEED_KEY] = f"{self.back.bleed_mm:g}"
        if isinstance(self.back, BackPicture) and self.back.cut_from:
            words[BACK_CUT_KEY] = self.back.cut_from
        return words

    def files(self) -> dict[str, bytes]:
        """What must be stored beside its words."""
        return {str(self.back): self.back.content} if isinstance(self.back, BackPicture) else {}


@dataclass(frozen=True)
class Options(Style):
    has_bleed_mm: float | None = _length(MOST_BLEED_MM)
    rim_mm: float | None = _length(MOST_BLEED_MM)

    split: bool | None = _switch()
    offset: Offset | None = _option(parse_offset)
    margin_mm: float | None = _length(MOST_MARGIN_MM)
    gap_mm: float | None = _length(MOST_GAP_MM)
    layout: Arrangement | None = _choice(Arrangement)
    marks: Marks | None = _choice(Marks)
    dpi: int | None = _option(_parse_dpi)
    lossless: bool | None = _switch()
    shop: str | None = _option()
    url: str | None = _option()
    thickness_mm: float | None = _length(MOST_THICKNESS_MM)
    sleeves: bool | None = _switch()

    # These hold for one run, and are never stored.
    only: Sequence[str] | None = None
    changed: bool | None = None
    draft: bool | None = None
    originals: bool | None = None
    preview: Path | None = None

    # So do those of a kit.
    players: int | None = None
    rules: RuleSet | None = None
    target: int | None = None
    hand: int | None = None
    reshuffle: bool | None = None
    tells: int | None = None
    lang: str | None = None
    parts: Sequence[str] | None = None

    @property
    def paper_margin_mm(self) -> float:
        return REACH_MM if self.margin_mm is None else self.margin_mm


_ABOUT_BACKS = ("back", "back_text", "offset", "split")

STYLE_FIELDS = frozenset(one.name for one in fields(Style))
STORED_FIELDS = frozenset(one.name for one in fields(Options) if one.metadata)
LOOK_FIELDS = STYLE_FIELDS - {"paper", "bleed_mm"} | {"has_bleed_mm", "rim_mm"}
"""Those that show on a cut card, so that all cards of a box must agree in them."""

BACK_BLEED_KEY, BACK_CUT_KEY = BACK_KEYS = "back_bleed", "back_cut_from"


def key_of(field_name: str) -> str:
    return field_name.removesuffix("_mm")


def flag_of(field_name: str) -> str:
    """
    >>> flag_of("has_bleed_mm")
    '--has-bleed'
    """
    return "--" + key_of(field_name).replace("_", "-")


def as_flags(words: Mapping[str, str]) -> list[str]:
    """
    >>> as_flags({"border": "3", "ids": "no"})
    ['--border 3', '--no-ids']
    """
    switches = {key_of(one.name) for one in fields(Options) if one.type == bool | None}

    def typed(key: str, word: str) -> str:
        if key in switches:
            return flag_of(key if word == "yes" else f"no_{key}")
        return f"{flag_of(key)} {shell_word(word)}"

    return [typed(key, word) for key, word in words.items() if key not in BACK_KEYS]


def parse_options(words: Mapping[str, object]) -> Options:
    """From the options that can be stored, by their keys. Any other key is passed over."""
    values = {
        one.name: one.metadata["parse"](str(word), flag_of(one.name))
        for one in fields(Options)
        if one.metadata and (word := words.get(key_of(one.name))) is not None
    }
    return Options(**values)


def stored_options(words: Mapping[str, str], folder: Path) -> Options:
    """The reverse of `Style.words`. `folder` holds the back's picture."""
    options = parse_options(words)
    if options.back in (None, OWN, PLAIN):
        return options
    path = inside(folder, words["back"])
    if path is None or not path.is_file():
        raise DixitError(f"the back's picture {quoted(words['back'])} is not in {folder}. Name it again with --back.")
    try:
        with opened(content := read_limited(path, limits.PICTURE_BYTES)):
            content, _ = stripped_file(content)
    except PictureError as error:
        raise DixitError(f"{path} is {error}. Name the back again with --back.") from None
    bleed_mm = parse_length(words.get(BACK_BLEED_KEY, "0"), BACK_BLEED_KEY, MOST_BLEED_MM)
    return replace(options, back=BackPicture(content, bleed_mm, words.get(BACK_CUT_KEY, "")))


def copy_of(back: Picture, set_name: str) -> BackPicture:
    if fault := picture_fault(back):
        raise DixitError(f"the back of {set_name} cannot be used: {fault}. {VERIFY_HINT}")
    content, _ = stripped_file(back.path.read_bytes())
    return BackPicture(content, back.bleed_mm)


def with_back_picture(library: Library, typed: Options) -> Options:
    """With the picture itself, in the place of the file or set that --back names."""
    name = typed.back
    if not isinstance(name, str) or name in (OWN, PLAIN):
        return typed
    if Path(name).is_file():
        try:
            return replace(typed, back=BackPicture(encode(*decoded(Path(name)))))
        except PictureError as error:
            raise DixitError(f"--back {name}: {error}. Name a picture ({FORMAT_NAMES}).") from None
    if (entry := library.lookup(name)) is None:
        raise DixitError(f"--back {name}: no such file or set. It takes a picture, a set, {OWN} or {PLAIN}.")
    if (back := library.load_set(entry).back) is None:
        raise DixitError(
            f"{entry.name} has no back. Add one: `dixit import --name {shell_word(entry.name)} --update --back FILE`"
        )
    return replace(typed, back=copy_of(back, entry.name))


def card_spec(options: Options) -> CardSpec:
    """With the default for each option that was not given."""
    size = options.card_size or CARD_SIZE_MM
    corner_mm, border_mm = options.corners_mm or 0, options.border_mm
    if border_mm is None:
        border_mm = DEFAULT_BORDER_MM if options.border_colour else 0
    bounds = (("--corners", corner_mm, min(size) / 2), ("--border", border_mm, _WIDEST_BORDER * min(size)))
    for flag, length_mm, most_mm in bounds:
        if length_mm > most_mm:
            raise UsageError(f"{flag} takes a length from 0 to {most_mm:g} mm on a card of {size}, not {length_mm:g}.")
    return CardSpec(
        size=size,
        fit=options.fit or Fit.AUTO,
        bleed_mm=options.bleed_mm or 0,
        rim_mm=options.rim_mm,
        corner_mm=corner_mm,
        border_mm=border_mm,
        border_colour=options.border_colour or CardSpec.border_colour,
        has_captions=bool(options.captions),
        has_ids=bool(options.captions and options.ids),
    )


# A deck's style in the library: `styles/NAME/style.yaml`, beside the picture of its back.

FORMAT = "dixit-style/1"
FILE_NAME = "style.yaml"

_KEYS = sorted([*map(key_of, STYLE_FIELDS), BACK_BLEED_KEY])


def read_style(library: Library, name: str, skipping: frozenset[str] = frozenset()) -> Options:
    """The fields in `skipping` are not read, so that a flag can mend a value that is damaged."""
    path = library.style_folder(name) / FILE_NAME
    if not path.exists():
        return Options()
    root = yamlfile.load(path, FORMAT)
    nodes = root.fields(optional=["format", *_KEYS])
    words = {}
    for key in nodes.keys() - {"format", *map(key_of, skipping)}:
        words[key] = nodes[key].text() if key == "back_text" else nodes[key].word()
        with nodes[key].blamed():
            parse_options({key: words[key]})
    with nodes.get("back", root).blamed():
        return stored_options(words, path.parent)


def style_of(library: Library, deck: Deck) -> Options:
    """A recipe that lies outside the library has none, whatever its name."""
    if deck.recipe_path and not library.holds_recipe(deck.recipe_path):
        return Options()
    return read_style(library, deck.name)


def style_files(style: Options) -> dict[str, bytes]:
    """The files of a style's folder, by their names. An empty style has none."""
    words = style.words()
    return {FILE_NAME: yamlfile.dump({"format": FORMAT, **words}), **style.files()} if words else {}


def save_style(change: Transaction, name: str, style: Options) -> None:
    folder, files = change.library.style_folder(name), style_files(style)
    if folder.exists():
        if {path.name: path.read_bytes() for path in folder.iterdir() if path.is_file()} == files:
            return
        change.remove(folder)
    if files:
        (draft := change.staging / "style").mkdir()
        for file_name, content in files.items():
            write_new(draft / file_name, content)
        change.add([(draft, folder)], known_checksums={})


def change_style(library: Library, typed_name: str, typed: Options, reset: bool) -> None:
    """Add the typed options to the stored style, or with `reset` to none."""
    with transaction(library) as change:
        name = library.find(typed_name).name
        typed = with_back_picture(library, typed)
        style = (Options() if reset else read_style(library, name, frozenset(typed.given()))).under(typed)
        card_spec(style)  # refuses what no export could make
        if style.back_text:
            typeset(style.back_text)
        change.description = " ".join(["style", name, *(["--reset"] if reset else []), *as_flags(typed.words())])
        save_style(change, name, style)
