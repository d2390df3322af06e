"""A deck's style in the library: `styles/NAME/style.yaml`, beside the picture of its back."""

from dixit_cards.decks.changes import transaction
from dixit_cards.decks.deck import Deck
from dixit_cards.library.store import Library
from dixit_cards.library.transaction import Transaction
from dixit_cards.printing.back_art import typeset
from dixit_cards.printing.backs import with_back_picture
from dixit_cards.printing.style import (
    BACK_BLEED_KEY,
    STYLE_FIELDS,
    Options,
    as_flags,
    card_spec,
    key_of,
    parse_options,
    stored_options,
)
from dixit_cards.storage import yamlfile
from dixit_cards.storage.files import write_new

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
