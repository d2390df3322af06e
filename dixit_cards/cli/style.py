from functools import partial
from typing import Annotated

import typer

from dixit_cards.cli.options import AsJson, DeckName, library_of
from dixit_cards.cli.output import say_result
from dixit_cards.pictures import fit
from dixit_cards.printing.layout import Flip
from dixit_cards.printing.style import CARDS, PAPERS, as_flags, change_style, parse_options, read_style
from dixit_cards.text import indented, shell_word

cards_option = partial(typer.Option, rich_help_panel="The cards")
backs_option = partial(typer.Option, rich_help_panel="Backs (each of these also asks for --backs long-edge)")
bleed_option = partial(typer.Option, metavar="MM", rich_help_panel="Bleed")

# The flags of a style, which `export` takes too. `parse_options` finds each by the name of its parameter.
Paper = Annotated[
    str | None, typer.Option(metavar="NAME|WxH", help=f"{', '.join(PAPERS)}, or a size such as 8x10in. Default: a4.")
]
Backs = Annotated[
    Flip | None, typer.Option(help="Print backs too, for paper that is flipped on this edge. Default: none.")
]
CardSize = Annotated[
    str | None,
    cards_option(metavar="NAME|WxH", help=f"{', '.join(CARDS)}, a paper such as a6, or a size. Default: dixit."),
]
Fit = Annotated[
    fit.Fit | None,
    cards_option(help="For cards without a crop. Default: auto, which fills a card if that cuts off little."),
]
Border = Annotated[str | None, cards_option(metavar="MM", help="Frame every card with a border this wide.")]
BorderColour = Annotated[
    str | None,
    cards_option("--border-colour", "--border-color", metavar="COLOUR", help="Such as navy or 1a2b3c. Default: white."),
]
Corners = Annotated[str | None, cards_option(metavar="MM", help="Round the corners with this radius.")]
Ids = Annotated[bool | None, cards_option("--ids/--no-ids", help="Print a small id on each card's face.")]
Captions = Annotated[bool | None, cards_option("--captions/--no-captions", help="Print each card's title on it.")]
Back = Annotated[
    str | None, backs_option(metavar="FILE|SET|own|plain", help="Which back. Default: the first set's, for all cards.")
]
BackText = Annotated[
    str | None,
    backs_option(metavar="WORDS", help='Words for the back, over the picture of --back. "" for none.'),
]
Bleed = Annotated[str | None, bleed_option(help="Extend the art past the cut. Default: 0, or 3 mm for a shop.")]


def command(
    ctx: typer.Context,
    name: DeckName,
    paper: Paper = None,
    backs: Backs = None,
    card_size: CardSize = None,
    fit: Fit = None,
    border: Border = None,
    border_colour: BorderColour = None,
    corners: Corners = None,
    ids: Ids = None,
    captions: Captions = None,
    back: Back = None,
    back_text: BackText = None,
    bleed: Bleed = None,
    reset: Annotated[bool, typer.Option("--reset", help="Drop the style.")] = False,
    as_json: AsJson = False,
) -> None:
    """Every export and preview starts from it. Flags add to the style; without any, it is shown.

    Examples:
      dixit style photos --border 3 --back-text "The Smiths, 2026"
      dixit style prototype --ids --paper letter
      dixit style photos
      dixit style photos --reset
    """
    library, typed = library_of(ctx), parse_options(ctx.params)
    if reset or typed.given():
        change_style(library, name, typed, reset)
    name = library.find(name).name
    style = read_style(library, name)
    words = style.words()
    if style.files():
        words["back"] = str(library.style_folder(name) / words["back"])
    text = f"{name} has no style, so exports use the defaults. Give it one: dixit style {shell_word(name)} --border 3"
    if words:
        text = f"The style of {name}, from which every export starts:{indented(as_flags(words))}"
    say_result(text, {"name": name, "style": words}, as_json)
