from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Annotated, TypeVar

import typer

from dixit_cards.cards import MOST_BLEED_MM
from dixit_cards.cli.options import AsJson, DeckName, Force, library_of
from dixit_cards.cli.output import progress_bar, say_result, warn
from dixit_cards.decks.resolver import resolve
from dixit_cards.errors import UsageError
from dixit_cards.pictures.fit import RIM_MM, Fit
from dixit_cards.printing import style
from dixit_cards.printing.export import run_target
from dixit_cards.printing.layout.sheet import REACH_MM, Flip, parse_offset
from dixit_cards.printing.style import Arrangement, Options
from dixit_cards.printing.targets import sheets, shop, tts
from dixit_cards.printing.targets.target import ExportRequest, TargetRow, choose_target
from dixit_cards.sharing import pack
from dixit_cards.tables.sentences.findings import deck_warnings
from dixit_cards.text import listed

_Value = TypeVar("_Value")

_cards = partial(typer.Option, rich_help_panel="The cards")
_backs = partial(typer.Option, rich_help_panel="Backs (each of these also asks for --backs long-edge)")
_bleed = partial(typer.Option, metavar="MM", rich_help_panel="Bleed")
_sheets = partial(typer.Option, rich_help_panel="The sheets")
_quality = partial(typer.Option, rich_help_panel="Quality")
_others = partial(typer.Option, rich_help_panel="Shops and Tabletop Simulator")

# A new target is a module with a `TARGET`, and a row here. The first is the default.
TARGETS = (
    TargetRow("print", sheets.TARGET, "your printer"),
    TargetRow("shop", shop.TARGET, "a print shop", chosen_by="shop"),
    TargetRow("tts", tts.TARGET, "Tabletop Simulator"),
    TargetRow("share", pack.TARGET, "a friend's library"),
)

_TARGET_NAMES = "|".join(row.name for row in TARGETS)
_FOR = f"Make files for {listed((row.purpose for row in TARGETS), 'or')}. Default: {TARGETS[0].name}."
_SHOPS = listed(shop.PRESETS, "or")


def _parsed(typed: str | None, parse: Callable[..., _Value], *how: object) -> _Value | None:
    return None if typed is None else parse(typed, *how)


def command(
    ctx: typer.Context,
    name: DeckName,
    out: Annotated[
        Path | None, typer.Option(metavar="DIR", help="The folder to write into. Needed, except for a preview.")
    ] = None,
    paper: Annotated[
        str | None,
        typer.Option(metavar="NAME|WxH", help=f"{', '.join(style.PAPERS)}, or a size such as 8x10in. Default: a4."),
    ] = None,
    backs: Annotated[
        Flip | None, typer.Option(help="Print backs too, for paper that is flipped on this edge. Default: none.")
    ] = None,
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
    card_size: Annotated[
        str | None, _cards(metavar="NAME|WxH", help=f"{', '.join(style.CARDS)}, or a size. Default: dixit.")
    ] = None,
    fit: Annotated[
        Fit | None, _cards(help="For cards without a crop. Default: auto, which fills a card if that cuts off little.")
    ] = None,
    border: Annotated[str | None, _cards(metavar="MM", help="Frame every card with a border this wide.")] = None,
    border_colour: Annotated[
        str | None,
        _cards("--border-colour", "--border-color", metavar="COLOUR", help="Such as navy or 1a2b3c. Default: white."),
    ] = None,
    corners: Annotated[str | None, _cards(metavar="MM", help="Round the corners with this radius.")] = None,
    ids: Annotated[bool, _cards("--ids", help="Print a small id on each card's face.")] = False,
    back: Annotated[
        str | None, _backs(metavar="FILE|SET|own|plain", help="Which back. Default: the first set's, for all cards.")
    ] = None,
    back_text: Annotated[str | None, _backs(metavar="WORDS", help="Draw a back with these words on it.")] = None,
    split: Annotated[
        bool, _backs("--split", help="Write fronts.pdf and backs.pdf, to turn the paper by hand.")
    ] = False,
    offset: Annotated[
        str | None, _backs(metavar="X,Y", help="Move the backs right and down. Default: what `calibrate` saved.")
    ] = None,
    bleed: Annotated[str | None, _bleed(help="Extend the art past the cut. Default: 0, or 3 mm for a shop.")] = None,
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
    dpi: Annotated[
        int | None,
        _quality(
            metavar="N", min=72, max=1200, help="The resolution of reduced pictures and shop files. Default: 300."
        ),
    ] = None,
    lossless: Annotated[bool, _quality("--lossless", help="Reduce no picture, however heavy it is.")] = False,
    draft: Annotated[bool, _quality("--draft", help="Low resolution, for a trial print.")] = False,
    shop: Annotated[str | None, _others(metavar="NAME", help=f"Fit a shop's product: {_SHOPS}.")] = None,
    url: Annotated[
        str | None, _others(metavar="ADDRESS", help="Where you will put the pictures for Tabletop Simulator.")
    ] = None,
    force: Force = False,
    as_json: AsJson = False,
) -> None:
    """Writes sheets.pdf, manifest.yaml and cards/. Lengths are in mm, unless they end in cm or in.

    Examples:
      dixit export family-night --out out
      dixit export family-night --out out --paper letter --backs long-edge --bleed 2
      dixit export photos --preview preview.png --border 3 --back-text "The Smiths, 2026"
      dixit export prototype --out out --changed --ids
      dixit export harmonies --out order --for shop --shop tgc-tarot
    """
    options = Options(
        only=tuple(only) if only else None,
        changed=changed,
        preview=preview,
        card_size=_parsed(card_size, style.parse_size, style.CARDS, "--card-size"),
        fit=fit,
        border_mm=_parsed(border, style.parse_length, "--border", style.MOST_MARGIN_MM),
        border_colour=_parsed(border_colour, style.parse_colour, "--border-colour"),
        corners_mm=_parsed(corners, style.parse_length, "--corners", style.LONGEST_SIDE_MM / 2),
        ids=ids,
        backs=backs,
        back=back,
        back_text=back_text,
        split=split,
        offset=_parsed(offset, parse_offset, "--offset"),
        bleed_mm=_parsed(bleed, style.parse_length, "--bleed", MOST_BLEED_MM),
        has_bleed_mm=_parsed(has_bleed, style.parse_length, "--has-bleed", MOST_BLEED_MM),
        rim_mm=_parsed(rim, style.parse_length, "--rim", MOST_BLEED_MM),
        paper=_parsed(paper, style.parse_size, style.PAPERS, "--paper"),
        margin_mm=_parsed(margin, style.parse_length, "--margin", style.MOST_MARGIN_MM),
        gap_mm=_parsed(gap, style.parse_length, "--gap", style.MOST_GAP_MM),
        layout=layout,
        dpi=dpi,
        lossless=lossless,
        draft=draft,
        shop=shop,
        url=url,
    )
    if out is None and preview is None:
        raise UsageError("name the folder to write into, with --out DIR.")
    chosen = choose_target(TARGETS, target, options)
    library = library_of(ctx)
    deck = resolve(library, name)
    with progress_bar("Exporting") as progress:
        result = run_target(chosen, ExportRequest(library, deck, options, force, progress), out)
    warnings = [*deck_warnings(deck), *result.warnings]
    for warning in warnings:
        warn(warning)
    counts = {"pages": result.pages, "cards": len(deck.cards), "printed": result.printed}
    document = {"manifest": result.manifest, "sheets": result.files, **counts, "warnings": warnings}
    say_result("\n".join(result.lines), {**document, **result.details}, as_json)
