"""What an import reports: what it did, in words and as JSON, and advice on the new cards."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

from dixit_cards.cards import CARD_SIZE_MM, Card, CardSet, id_ranges
from dixit_cards.cutting.found import Skipped, Why
from dixit_cards.geometry import MM_PER_INCH, Size
from dixit_cards.library.catalogue import CARDS_PER_BOX, box_of
from dixit_cards.library.selection import source_path, typed_numbers, which_cards
from dixit_cards.pictures.fingerprints import Fingerprint, copied_cards, in_order
from dixit_cards.pictures.formats import GOOD_DPI, fills_card, is_sideways, printed_dpi
from dixit_cards.text import counted, indented, listed, quoted, shell_word

_MOST_LOST_UNASKED = 0.5  # of a set's pictures. A sync that loses more was probably given the wrong folder


class Rewording(NamedTuple):
    """A card's title, artist, note or tags, as a table changes them."""

    id: str
    column: str
    before: str | tuple[str, ...]
    after: str | tuple[str, ...]


@dataclass(frozen=True)
class Report:
    card_set: CardSet  # as it is afterwards
    added: Sequence[Card] = ()
    replaced: Sequence[Card] = ()
    renamed: Sequence[Card] = ()  # whose source file has another name now
    removed: Sequence[Card] = ()
    reworded: Sequence[Rewording] = ()
    back: str | None = None  # the source of a new back
    skipped: Sequence[Skipped] = ()
    remarks: Sequence[str] = ()
    warnings: Sequence[str] = ()
    lost: Sequence[Card] = ()  # removed, or given other art from what may be the wrong folder
    updated: Sequence[Card] = ()  # with other tags, words or crops from a share file
    is_sync: bool = False
    dry_run: bool = False
    preview: Path | None = None

    @property
    def loses_most(self) -> bool:
        pictured_before = self.card_set.pictured - len(self.added) + len(self.removed)
        return len(self.lost) > _MOST_LOST_UNASKED * pictured_before

    @property
    def loss(self) -> str:
        """What a person is asked about, if the sync `loses_most`."""
        files = listed((card.source or card.id for card in self.lost), most=3)
        verb = "remove" if self.lost == self.removed else "remove or replace"
        return f"this sync would {verb} {counted(len(self.lost), 'card')}, most of {self.card_set.name} ({files})"


@dataclass
class Summary:
    """What people are told, in this order. With --json, `document` takes the place of the table and the lines."""

    document: dict[str, Any]
    remarks: list[str] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    headings: Sequence[str] = ()  # of the table
    number_columns: Collection[str] = ()
    rows: list[Sequence[object]] = field(default_factory=list)
    lines: list[str] = field(default_factory=list)


def summary_of(report: Report) -> Summary:
    summary = Summary({**document_of(report), "preview": report.preview})
    _add_skipped(summary, report)
    summary.remarks += report.remarks
    summary.warnings += report.warnings
    if report.dry_run and report.loses_most:
        summary.warnings.append("This would remove or replace most of the set. Is it the right folder?")
    if report.is_sync:
        _add_sync(summary, report)
    else:
        summary.lines += _import_lines(report)
    summary.lines += _rewording_lines(report)
    if report.preview:
        summary.lines.append(
            f"Drew {report.preview}. Nothing was stored. If it looks right, import again without --preview."
        )
    elif report.dry_run:
        summary.lines.append("Nothing was written.")
    elif report.added or report.replaced or report.removed:
        summary.lines.append(_next_step(report))
    return summary


def document_of(report: Report) -> dict[str, Any]:
    return {
        "set": report.card_set.name,
        "added": len(report.added),
        "replaced": len(report.replaced),
        "removed": len(report.removed),
        "cards": len(report.card_set.cards),
        "added_ids": [card.id for card in report.added],
        "replaced_ids": [card.id for card in report.replaced],
        "renamed_ids": [card.id for card in report.renamed],
        "removed_ids": [card.id for card in report.removed],
        "reworded": [one._asdict() for one in report.reworded],
        "back": report.back,
        "skipped": [{"source": one.name, "reason": one.reason} for one in report.skipped],
        "warnings": report.warnings,
        "dry_run": report.dry_run,
    }


def _add_skipped(summary: Summary, report: Report) -> None:
    if clutter := [one.name for one in report.skipped if one.why is Why.CLUTTER]:
        items, places = counted(len(clutter), "item"), listed(dict.fromkeys(clutter), most=3)
        summary.remarks.append(f"Passed over {items} with no picture: {places}.")
    known = sum(one.why is Why.KNOWN for one in report.skipped)
    if known and not report.is_sync:
        summary.remarks.append(f"Passed over {counted(known, 'picture')} that the set has already.")
    if others := [f"{one.name}: {one.reason}" for one in report.skipped if one.why not in (Why.CLUTTER, Why.KNOWN)]:
        summary.warnings.append(f"Left out:{indented(others, most=20)}")


def _ids(cards: Sequence[Card]) -> str:
    return id_ranges(card.id for card in cards)


def _import_lines(report: Report) -> Iterator[str]:
    name = report.card_set.name
    if report.added:
        verb = "Would import" if report.dry_run else "Imported"
        yield f"{verb} {counted(len(report.added), 'card')} into {name} ({_ids(report.added)})."
    if report.replaced:
        verb = "Would replace" if report.dry_run else "Replaced"
        yield f"{verb} {counted(len(report.replaced), 'picture')} in {name} ({_ids(report.replaced)})."
    if report.back:
        yield f"The back is {report.back}."
    if not (report.added or report.replaced or report.back or report.reworded):
        yield f"Nothing new for {name}."


def _rewording_lines(report: Report) -> Iterator[str]:
    """What new cards were given is only counted."""

    def shown(value: str | tuple[str, ...]) -> str:
        return quoted(value if isinstance(value, str) else ", ".join(value)) if value else "none"

    if ids := {one.id for one in report.reworded}:
        verb, added = "Would change" if report.dry_run else "Changed", {card.id for card in report.added}
        changes = (one for one in report.reworded if one.id not in added)
        lines = indented(f"{one.id} {one.column}: {shown(one.before)} -> {shown(one.after)}" for one in changes)
        yield f"{verb} the words or tags of {counted(len(ids), 'card')}, as the table says.{lines}"


def _add_sync(summary: Summary, report: Report) -> None:
    name, total = report.card_set.name, counted(len(report.card_set.cards), "card")
    changes = {"added": report.added, "replaced": report.replaced, "renamed": report.renamed, "removed": report.removed}
    changes["updated"] = list(report.updated)
    if not any(changes.values()):
        if not report.reworded:
            summary.lines.append(f"{name} matches its source already: {total}.")
        return
    summary.rows = [(card.id, what, source_path(card)) for what, cards in changes.items() for card in cards]
    summary.headings = ["card", "change", "file"]
    counts = ", ".join(f"{len(cards)} {what}" for what, cards in changes.items() if cards)
    summary.lines.append(
        f"{name} would have {total}: {counts}." if report.dry_run else f"{name} now has {total}: {counts}."
    )


def _next_step(report: Report) -> str:
    name = report.card_set.name
    is_first_import = len(report.added) == report.card_set.pictured and not report.removed
    if report.is_sync and not is_first_import:
        export = f"dixit export {shell_word(name)} --out DIR --changed"
        return f"Print what changed with `{export}`, or go back with `dixit undo`."
    return f"Next: dixit show {shell_word(name)} --sheet {shell_word(f'{name}.png')}"


# Advice and warnings


def _count_advice(card_set: CardSet) -> Iterator[str]:
    box = box_of(card_set)
    if box and card_set.pictured != CARDS_PER_BOX:
        blank = len(card_set.cards) - card_set.pictured
        rest = f" The other {blank} stay in the set without pictures." if blank else ""
        yield f"{counted(card_set.pictured, 'card')}; {box.title.removeprefix('Dixit ')} has {CARDS_PER_BOX}.{rest}"


def _lay_side_by_side(one: Card, other: Card) -> bool:
    """Two cards on one photo are two pieces of cardboard, however alike they look."""
    photo, mark, _ = (one.source or "").rpartition("#")
    return bool(mark) and (other.source or "").startswith(photo + mark)


def _look_alikes(new: Sequence[Card], prints: Mapping[Card, Fingerprint]) -> list[tuple[Card, Card]]:
    """Copies of the new cards and, where their prints are detailed, other scans and photos of their art."""
    pairs = copied_cards(prints)
    detailed = {card: [fingerprint] for card, fingerprint in prints.items() if fingerprint.detail}
    if wanted := [card for card in new if card in detailed]:
        from dixit_cards.pictures.matching import KnownCards  # loads NumPy

        pairs.update(pair for pair in KnownCards(detailed).pairs(wanted) if not _lay_side_by_side(*pair))
    fresh = set(new)
    return in_order((pair for pair in pairs if not fresh.isdisjoint(pair)), prints)


def _look_alike_advice(set_name: str, new: Sequence[Card], prints: Mapping[Card, Fingerprint]) -> Iterator[str]:
    if pairs := _look_alikes(new, prints):
        named = (f"{one.id} ({one.source}) ~ {other.id} ({other.source})" for one, other in pairs)
        remove = f"dixit remove {shell_word(set_name)} NUMBER"
        yield f"Look-alikes, all kept: {listed(named, most=5)}. If two are one card, `{remove}` drops one."


def _size_with_bleed(card: Card) -> Size:
    bleed_mm = card.picture.bleed_mm if card.picture else 0
    return Size(CARD_SIZE_MM.width + 2 * bleed_mm, CARD_SIZE_MM.height + 2 * bleed_mm)


def _shape_advice(set_name: str, new: Sequence[Card]) -> Iterator[str]:
    """Cards with a crop got their own warnings when it was chosen."""
    sizes = {card: (card.picture.width, card.picture.height) for card in new if card.picture and not card.crop}
    if coarse := [card for card, size in sizes.items() if round(printed_dpi(size, CARD_SIZE_MM)) < GOOD_DPI]:
        lowest = min(printed_dpi(sizes[card], CARD_SIZE_MM) for card in coarse)
        width, height = (round(side / MM_PER_INCH * GOOD_DPI) for side in CARD_SIZE_MM)
        yield (
            f"Too few pixels to print well: {which_cards(coarse, 'picture')}, down to {lowest:.0f} dpi. "
            f"{width} x {height} pixels give {GOOD_DPI} dpi."
        )
    name = shell_word(set_name)
    if odd := [card for card in sizes if not fills_card(sizes[card], _size_with_bleed(card))]:
        yield (
            f"An odd shape, not a Dixit card's 2:3: {which_cards(odd, 'picture')}. "
            f"Each is printed whole, between bars. `dixit crop {name}` makes it fill its card, "
            "as import's --crop does."
        )
    if sideways := [card for card in sizes if is_sideways(sizes[card], CARD_SIZE_MM)]:
        cards = typed_numbers(sideways)
        yield (
            f"Wider than high: {which_cards(sideways, 'picture')}. Each is printed on its side. "
            f"`dixit crop {name} {cards}` or --crop cuts an upright card from it, "
            f"and `dixit rotate {name} {cards}` turns it."
        )


def advice(card_set: CardSet, new: Sequence[Card], prints: Mapping[Card, Fingerprint]) -> Iterator[str]:
    """`new` are the cards that got a picture. Look-alikes are sought among the cards in `prints`."""
    yield from _count_advice(card_set)
    yield from _look_alike_advice(card_set.name, new, prints)
    yield from _shape_advice(card_set.name, new)


def lost_edits_warning(cards: Sequence[Card]) -> str:
    return (
        f"Edited inside the library, and no longer in use: {which_cards(cards, 'picture')}. "
        "`dixit undo` takes an import back. `dixit verify --accept` keeps an edit until its source is redrawn."
    )
