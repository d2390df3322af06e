from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from dixit_cards.cli.options import AsJson, DeckName, Force, Paper, library_of
from dixit_cards.cli.output import progress_bar, say, say_json, warn
from dixit_cards.decks.resolving import resolve
from dixit_cards.errors import UsageError
from dixit_cards.printing.calibration import saved_offsets
from dixit_cards.printing.export.job import Options
from dixit_cards.printing.export.making import TARGETS, export_deck
from dixit_cards.printing.layout.duplex import Flip, Offset, parse_offset
from dixit_cards.printing.layout.fitting import RIM_MM, CardSpec, Fit
from dixit_cards.printing.layout.sheet import REACH_MM
from dixit_cards.printing.sizes import CARDS, PAPERS, parse_length, parse_size
from dixit_cards.text import counted, listed, quoted

_SHOP_BLEED_MM = 3
_MOST_BLEED_MM = 10
_PRINT_ONLY = ("paper", "margin", "gap", "layout", "backs", "offset", "split", "draft")
_TARGETS_OF = {
    **dict.fromkeys(_PRINT_ONLY, ("print",)),
    **dict.fromkeys(("bleed", "rim", "corners"), ("print", "shop")),
    "dpi": ("shop",),
    "url": ("tts",),
}


class Arrangement(StrEnum):
    TIGHT = "tight"
    GRID = "grid"


def _length(text: str) -> typer.models.OptionInfo:
    option: typer.models.OptionInfo = typer.Option(metavar="MM", help=text)
    return option


def command(
    ctx: typer.Context,
    name: DeckName,
    out: Annotated[Path, typer.Option(metavar="DIR", help="The folder to write into.")],
    target: Annotated[
        str, typer.Option("--for", metavar="|".join(TARGETS), help="Your printer, a print shop or Tabletop Simulator.")
    ] = "print",
    paper: Paper = "a4",
    card_size: Annotated[str, typer.Option(metavar="NAME|WxH", help=f"{', '.join(CARDS)}, or a size.")] = "dixit",
    margin: Annotated[str, _length("The paper's edge that stays free of cards.")] = f"{REACH_MM:g}",
    bleed: Annotated[
        str | None, _length(f"Extend the art past the cut. Default: 0; {_SHOP_BLEED_MM} for a shop.")
    ] = None,
    has_bleed: Annotated[str, _length("The bleed that the pictures carry already.")] = "0",
    rim: Annotated[
        str | None, _length(f"The edge kept out of the bleed. Default: {RIM_MM:g} if a scan's shows.")
    ] = None,
    gap: Annotated[str, _length("Space between cards.")] = "0",
    corners: Annotated[str, _length("Round the corners with this radius.")] = "0",
    fit: Annotated[
        Fit, typer.Option(help="Fill the card, or show the picture whole. auto crops only a little.")
    ] = Fit.AUTO,
    layout: Annotated[Arrangement, typer.Option(help="tight turns some cards to save paper.")] = Arrangement.TIGHT,
    backs: Annotated[Flip, typer.Option(help="Print backs, for paper that is flipped on this edge.")] = Flip.NONE,
    back: Annotated[
        str | None, typer.Option(metavar="FILE|SET|own|plain", help="Which back. Default: the first set's, for all.")
    ] = None,
    offset: Annotated[
        str | None, typer.Option(metavar="X,Y", help="Move backs right and down. Default: what `calibrate` saved.")
    ] = None,
    split: Annotated[bool, typer.Option("--split", help="Write fronts.pdf and backs.pdf, to turn by hand.")] = False,
    only: Annotated[list[str] | None, typer.Option(metavar="CARDS", help="Make only these, as in quest/3,17.")] = None,
    draft: Annotated[bool, typer.Option("--draft", help="Low resolution, for a trial print.")] = False,
    dpi: Annotated[int, typer.Option(metavar="N", min=72, max=1200, help="The resolution for a shop.")] = 300,
    url: Annotated[str | None, typer.Option(metavar="ADDRESS", help="Where you will host the tts pictures.")] = None,
    force: Force = False,
    as_json: AsJson = False,
) -> None:
    """Writes sheets.pdf, manifest.yaml and cards/. Lengths are in mm, unless they end in cm or in.

    Examples:
      dixit export family-night --out out
      dixit export family-night --out out --paper letter --backs long-edge --bleed 2
      dixit export harmonies --out again --only 3,17
      dixit export harmonies --out shop --for shop --dpi 600
    """
    if target not in TARGETS:
        raise UsageError(f"--for takes {listed(TARGETS, 'or')}, not {quoted(target)}.")
    _warn_of_idle_flags(ctx, target)
    if target == "print" and backs is Flip.NONE and (back or split or offset):
        raise UsageError("--back, --offset and --split are about backs. Add --backs long-edge or --backs short-edge.")
    library = library_of(ctx)
    bleed_mm = _SHOP_BLEED_MM * (target == "shop") if bleed is None else parse_length(bleed, "--bleed", _MOST_BLEED_MM)
    size = parse_size(card_size, CARDS, "--card-size")
    spec = CardSpec(
        size,
        fit,
        bleed_mm * (target != "tts"),
        parse_length(has_bleed, "--has-bleed", _MOST_BLEED_MM),
        None if rim is None else parse_length(rim, "--rim", _MOST_BLEED_MM),
        parse_length(corners, "--corners", min(size) / 2) * (target != "tts"),
    )
    shift = Offset() if backs is Flip.NONE else saved_offsets(library).get(backs, Offset())
    options = Options(
        target=target,
        card=spec,
        paper=parse_size(paper, PAPERS, "--paper"),
        margin_mm=parse_length(margin, "--margin", 200),
        gap_mm=parse_length(gap, "--gap", 50),
        grid_only=layout is Arrangement.GRID,
        flip=backs,
        offset=shift if offset is None else parse_offset(offset, "--offset"),
        split=split,
        draft=draft,
        dpi=dpi,
        url=url,
        back=back,
        only=only or (),
    )
    deck = resolve(library, name)
    with progress_bar("Exporting") as progress:
        export = export_deck(library, deck, out, options, force, progress)
    for warning in export.warnings:
        warn(warning)
    written, sheets = export.written, [out / sheet for sheet in export.written.sheets]
    if as_json:
        counts = {"pages": written.pages, "cards": len(deck.cards), "printed": export.made}
        say_json({"manifest": export.manifest, "sheets": sheets, **counts, "warnings": export.warnings})
        return
    if sheets:
        say(f"Wrote {listed(map(str, sheets)) if target == 'print' else out / target}: {written.summary}.")
    say(f"Wrote {export.manifest}: {counted(len(deck.cards), 'card')}, for `dixit play`.")
    if sheets and target == "print" and any(options.offset):
        say(f"The backs are moved by {options.offset} mm.")
    if written.next_step:
        say(written.next_step)


def _warn_of_idle_flags(ctx: typer.Context, target: str) -> None:
    for flag, targets in _TARGETS_OF.items():
        source = ctx.get_parameter_source(flag)
        if target not in targets and source and source.name == "COMMANDLINE":
            warn(f"--{flag} has no effect with --for {target}.")
