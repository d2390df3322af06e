from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Annotated

import typer

from dixit_cards.cli import style
from dixit_cards.cli.options import AsJson, DeckName, Force, library_of
from dixit_cards.cli.output import progress_bar, say_result, warn
from dixit_cards.decks.resolver import resolve
from dixit_cards.importer.origin import unsynced
from dixit_cards.pictures.fit import RIM_MM
from dixit_cards.printing.export import choose_target, export
from dixit_cards.printing.layout.marks import Marks
from dixit_cards.printing.layout.sheet import REACH_MM
from dixit_cards.printing.style import Arrangement, parse_options
from dixit_cards.printing.targets import sheets, shop, tts
from dixit_cards.sharing import pack
from dixit_cards.tables.sentences.findings import deck_warnings
from dixit_cards.text import listed

_backs, _bleed = style.backs_option, style.bleed_option
_sheets = partial(typer.Option, rich_help_panel="The sheets")
_quality = partial(typer.Option, rich_help_panel="Quality")
_others = partial(typer.Option, rich_help_panel="Shops, Tabletop Simulator and share files")

# A new target is a module with a `TARGET`, which is named here. The first is the default.
TARGETS = (sheets.TARGET, shop.TARGET, tts.TARGET, pack.TARGET)

_TARGET_NAMES = "|".join(row.name for row in TARGETS)
_FOR = f"Make files for {listed((row.purpose for row in TARGETS), 'or')}. Default: {TARGETS[0].name}."
_SHOPS = listed(shop.PRESETS, "or")


def command(
    ctx: typer.Context,
    name: DeckName,
    out: Annotated[
        Path | None, typer.Option(metavar="DIR", help="The folder to write into. Default: DECK-export.")
    ] = None,
    paper: style.Paper = None,
    backs: style.Backs = None,
    only: Annotated[
        list[str] | None, typer.Option(metavar="CARDS", help="Make only these, as in 3,17 or quest/5 or fox.jpg.")
    ] = None,
    changed: Annotated[
        bool, typer.Option("--changed", help="Make only what is new or looks different since the last export into DIR.")
    ] = False,
    preview: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Draw the cards as they will be cut: .png, .jpg or .pdf.")
    ] = None,
    target: Annotated[str | None, typer.Option("--for", metavar=_TARGET_NAMES, help=_FOR)] = None,
    card_size: style.CardSize = None,
    fit: style.Fit = None,
    border: style.Border = None,
    border_colour: style.BorderColour = None,
    corners: style.Corners = None,
    ids: style.Ids = None,
    captions: style.Captions = None,
    back: style.Back = None,
    back_text: style.BackText = None,
    split: Annotated[
        bool | None, _backs("--split/--no-split", help="Write fronts.pdf and backs.pdf, to turn the paper by hand.")
    ] = None,
    offset: Annotated[
        str | None, _backs(metavar="X,Y", help="Move the backs right and down. Default: what `calibrate` saved.")
    ] = None,
    bleed: style.Bleed = None,
    has_bleed: Annotated[
        str | None, _bleed(help="The bleed that all pictures carry already. Default: what each set remembers.")
    ] = None,
    rim: Annotated[
        str | None,
        _bleed(
            help="Keep this much of each picture's edge out of the bleed. "
            f"Default: {RIM_MM:g} mm for scans with round corners or a dark edge, otherwise 0."
        ),
    ] = None,
    layout: Annotated[
        Arrangement | None, _sheets(help="Default: tight, which turns some cards to save paper. grid turns none.")
    ] = None,
    margin: Annotated[
        str | None, _sheets(metavar="MM", help=f"The paper's edge that stays free of cards. Default: {REACH_MM:g}.")
    ] = None,
    gap: Annotated[str | None, _sheets(metavar="MM", help="Space between the cards. Default: 0.")] = None,
    marks: Annotated[
        Marks | None, _sheets(help="Cut marks. Default: ticks. lines draws the whole of every cut.")
    ] = None,
    dpi: Annotated[
        str | None, _quality(metavar="N", help="The resolution of reduced pictures and shop files. Default: 300.")
    ] = None,
    lossless: Annotated[bool | None, _quality("--lossless", help="Reduce no picture, however heavy it is.")] = None,
    draft: Annotated[bool, _quality("--draft", help="Low resolution, for a trial print.")] = False,
    shop: Annotated[str | None, _others(metavar="NAME", help=f"Fit a shop's product: {_SHOPS}.")] = None,
    url: Annotated[
        str | None, _others(metavar="ADDRESS", help="Where you will put the pictures for Tabletop Simulator.")
    ] = None,
    originals: Annotated[
        bool, _others("--originals", help="In a share file, send whole pictures with their crops, for a co-designer.")
    ] = False,
    force: Force = False,
    as_json: AsJson = False,
) -> None:
    """Writes sheets.pdf, manifest.yaml and cards/. It starts from the deck's style (`dixit style DECK`), and what is
    added to a folder matches what is there. Lengths are in mm, unless they end in cm or in.

    Examples:
      dixit export family-night
      dixit export family-night --out out --paper letter --backs long-edge --bleed 2
      dixit export photos --preview preview.png --border 3 --back-text "The Smiths, 2026"
      dixit export prototype --out out --changed
      dixit export harmonies --out order --for shop --shop tgc-tarot
    """
    typed = replace(parse_options(ctx.params), only=tuple(only) if only else None, preview=preview)
    typed = replace(typed, changed=changed or None, draft=draft or None, originals=originals or None)
    chosen = choose_target(TARGETS, target, typed)
    library = library_of(ctx)
    deck = resolve(library, name)
    with progress_bar("Exporting") as progress:
        result = export(library, deck, chosen, typed, out, force, progress)
    warnings = [*deck_warnings(deck), *result.warnings]
    for warning in warnings:
        warn(warning)
    behind = [one.message for one in unsynced((one.name for one in deck.sets), library)] if changed else []
    lines = [*(line for line in result.lines if not (behind and line.startswith("Nothing to print"))), *behind]
    counts = {"pages": result.pages, "cards": len(deck.cards), "printed": 0}
    document = {"manifest": None, "sheets": result.files, **counts, "warnings": [*warnings, *behind]}
    say_result("\n".join(lines), {**document, **result.details}, as_json)
