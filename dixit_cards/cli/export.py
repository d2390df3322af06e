from dataclasses import asdict, replace
from functools import partial
from pathlib import Path
from typing import Annotated

import typer

from dixit_cards.cli import options, style
from dixit_cards.cli.options import AsJson, DeckName, Force, library_with
from dixit_cards.cli.output import progress_bar, say_result, warn
from dixit_cards.decks.resolver import resolve
from dixit_cards.pictures.fit import RIM_MM
from dixit_cards.printing.export import choose_target, export
from dixit_cards.printing.layout import REACH_MM, Marks
from dixit_cards.printing.style import Arrangement, parse_options
from dixit_cards.printing.targets import sheets, shop, tts
from dixit_cards.sharing import pack
from dixit_cards.tables import kit
from dixit_cards.tables.sentences.findings import deck_warnings
from dixit_cards.text import listed

_backs, _bleed = style.backs_option, style.bleed_option
_sheets = partial(typer.Option, rich_help_panel="The sheets")
_quality = partial(typer.Option, rich_help_panel="Quality")
_others = partial(typer.Option, rich_help_panel="Shops, Tabletop Simulator and share files")
_kit = partial(typer.Option, rich_help_panel="The kit")

# A new target is a module with a `TARGET`, which is named here. The first is the default.
TARGETS = (sheets.TARGET, shop.TARGET, tts.TARGET, pack.TARGET, kit.TARGET)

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
        bool | None,
        typer.Option("--changed", help="Make only what is new or looks different since the last export into DIR."),
    ] = None,
    preview: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Draw the cards as they will be cut: .png, .jpg or .pdf.")
    ] = None,
    made_for: Annotated[str | None, typer.Option("--for", metavar=_TARGET_NAMES, help=_FOR)] = None,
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
    draft: Annotated[bool | None, _quality("--draft", help="Low resolution, for a trial print.")] = None,
    shop: Annotated[str | None, _others(metavar="NAME", help=f"Fit a shop's product: {_SHOPS}.")] = None,
    url: Annotated[
        str | None, _others(metavar="ADDRESS", help="Where you will put the pictures for Tabletop Simulator.")
    ] = None,
    originals: Annotated[
        bool | None,
        _others("--originals", help="In a share file, send whole pictures with their crops, for a co-designer."),
    ] = None,
    players: Annotated[int | None, _kit(metavar="N", help="The most people who will play.")] = None,
    parts: Annotated[
        list[str] | None, _kit(metavar="NAMES", help="Some of votes, numbers, track, rules, box and dividers.")
    ] = None,
    thickness: Annotated[str | None, _kit(metavar="MM", help="Of one card, for the box. Default: 0.35.")] = None,
    sleeves: Annotated[bool | None, _kit("--sleeves", help="Make the box for cards in sleeves.")] = None,
    rules: options.RulesName = None,
    target: options.Target = None,
    hand: options.Hand = None,
    reshuffle: options.Reshuffle = None,
    tells: options.Tells = None,
    lang: options.Lang = None,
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
      dixit export family-night --out out --for kit --players 6
    """
    rule_set, house = options.chosen_rules(rules, target, hand, reshuffle, tells)
    typed = replace(
        parse_options(ctx.params),
        only=only,
        changed=changed,
        draft=draft,
        originals=originals,
        preview=preview,
        players=players,
        rules=rule_set if rules else None,
        lang=lang,
        parts=parts,
        **asdict(house),
    )
    chosen = choose_target(TARGETS, made_for, typed)
    if chosen is kit.TARGET:
        typed = replace(typed, lang=options.language_of(ctx, lang, as_json).code)
    library = library_with(ctx, name)
    deck = resolve(library, name)
    behind = []
    if changed:
        from dixit_cards.importer.origin import unsynced  # it loads the readers of archives

        behind = [one.message for one in unsynced((one.name for one in deck.sets), library)]
    with progress_bar("Exporting") as progress:
        result = export(library, deck, chosen, typed, out, force, progress, is_behind=bool(behind))
    warnings = [*deck_warnings(deck), *result.warnings]
    for warning in warnings:
        warn(warning)
    counts = {"pages": result.pages, "cards": len(deck.cards), "printed": 0}
    document = {"manifest": None, "sheets": result.files, **counts, "warnings": [*warnings, *behind]}
    say_result("\n".join([*result.lines, *behind]), {**document, **result.details}, as_json)
