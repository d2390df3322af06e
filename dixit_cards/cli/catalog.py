import typer

from dixit_cards.cli.options import AsJson, library_of
from dixit_cards.cli.output import say, say_json, say_table
from dixit_cards.library.catalogue import CARDS_PER_BOX, CATALOGUE, Box
from dixit_cards.library.store import Library


def command(ctx: typer.Context, as_json: AsJson = False) -> None:
    """Each can be named in a deck without being imported.

    Examples:
      dixit catalog
    """
    library = library_of(ctx)
    rows = [
        {
            "name": box.name,
            "title": box.title,
            "year": box.year,
            "artist": box.artist,
            "kind": box.kind,
            "pieces": box.pieces,
            "cards": CARDS_PER_BOX,
            "pictures": _pictures(library, box),
        }
        for box in CATALOGUE.values()
    ]
    if as_json:
        say_json({"sets": rows})
        return
    columns = ["name", "title", "year", "artist", "pieces", "pictures"]
    say_table(columns, ([row[key] or "-" for key in columns] for row in rows), right=["pieces", "pictures"])
    for box in CATALOGUE.values():
        if library.entry_of_box(box) is None:
            say(f"\nIn this library, {box.name} means a set or deck of your own, not {box.title}.")


def _pictures(library: Library, box: Box) -> int:
    entry = library.entry_of_box(box)
    return library.load_set(entry).pictured if entry else 0
