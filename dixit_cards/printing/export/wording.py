"""What an export tells people about its cards."""

from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from dixit_cards.cards import Card
from dixit_cards.decks.deck import Deck
from dixit_cards.pictures.quality import GOOD_DPI
from dixit_cards.printing.export.changes import BLANK_BACK, Changes, PrintedCard, shared_difference
from dixit_cards.printing.faces.face import Face
from dixit_cards.printing.options import Options
from dixit_cards.text import counted, indented, listed, natural_key, ranges, shell_word


def _by_set(ids: Iterable[str]) -> str:
    """
    >>> _by_set(["quest/001", "quest/002", "mine/007"])
    'quest/1-2 and mine/7'
    """
    numbers: dict[str, list[int]] = {}
    for card in map(Card, ids):
        numbers.setdefault(card.set_name, []).append(card.number)
    return listed(f"{set_name}/{ranges(own)}" for set_name, own in numbers.items())


def card_warnings(wanted: Sequence[Card], fronts: Sequence[Face], backs: Sequence[Face]) -> Iterator[str]:
    if blank := [card.id for card in wanted if card.picture is None]:
        yield f"No pictures, so in the manifest but not printed: {counted(len(blank), 'card')} ({_by_set(blank)})."
    if coarse := [face for face in fronts if round(face.fitting.dpi) < GOOD_DPI]:
        lowest, named = min(face.fitting.dpi for face in coarse), _by_set(face.card.id for face in coarse)
        yield f"Under {GOOD_DPI} dpi at this size, down to {lowest:.0f}, so they may print blurred: {named}."
    if barred := [face.card for face in fronts if face.fitting.has_bars]:
        yield (
            f"Plain bars fill the rest of {counted(len(barred), 'card')}, since the picture has another shape: "
            f"{_by_set(card.id for card in barred)}. To fill the cards with the pictures, "
            f"run `dixit crop {shell_word(barred[0].set_name)}`, or add --fit fill."
        )
    if any(face.fitting.has_bars for face in backs):
        yield "The back has plain bars, since its picture has another shape than the card. --fit fill crops it instead."


def bleed_warnings(deck: Deck, options: Options) -> Iterator[str]:
    """--has-bleed speaks for every picture, which is seldom right for more than one set."""
    if not options.has_bleed_mm:
        return
    pictured = [card for card in deck.cards if card.picture]
    unsure = dict.fromkeys(card.set_name for card in pictured if card.picture and not card.picture.bleed_mm)
    if unsure and len({card.set_name for card in pictured}) > 1:
        yield (
            f"--has-bleed cuts {options.has_bleed_mm:g} mm off every picture of the deck, those of {listed(unsure)} "
            "too. If only some sets have bleed, leave the flag out, and let each of those remember it: "
            f"`dixit crop SET --has-bleed {options.has_bleed_mm:g}`"
        )


def _named(card: PrintedCard) -> str:
    return f"{card.id} ({card.source})" if card.source else card.id


def change_lines(changes: Changes, box: Sequence[PrintedCard], out: Path) -> Iterator[str]:
    if not box:
        yield f"No earlier export into {out} printed anything, so every card counts as new."
    elif not changes.to_print:
        yield f"Nothing to print: no card is new or looks different since the last export into {out}."
    else:
        for heading, cards in (("New", changes.new), ("Changed", changes.different)):
            if cards:
                named = _by_set(card.id for card in cards)
                yield f"{heading} since the last export: {counted(len(cards), 'card')} ({named})."
    if changes.take_out:
        replaced = {key for card in changes.different for key in (card.id, card.picture)}
        lines = (
            f"{_named(card)}: {'replaced' if {card.id, card.picture} & replaced else 'no longer in the deck'}"
            for card in sorted(changes.take_out, key=lambda card: natural_key(card.id))
        )
        yield f"Take {counted(len(changes.take_out), 'card')} out of the box:{indented(lines)}"


def change_warnings(changes: Changes, box: Sequence[PrintedCard], shows_ids: bool) -> Iterator[str]:
    """Why cards whose pictures are the same are printed again, and how those that stay differ from the new ones."""
    if any(card.view is None for card in box):
        yield (
            "The last export, by an earlier release, did not record what it printed. "
            "Every card of its manifest is taken to be printed, at the size that you ask for now."
        )
    by_picture = {card.picture: card for card in changes.different}
    pairs = ((old, by_picture[old.picture]) for old in changes.take_out if old.picture in by_picture)
    reasons = [reason for old, new in pairs if (reason := shared_difference(old, new))]
    for reason in dict.fromkeys(reasons):
        yield f"Printed again, because the earlier ones {reason}: {counted(reasons.count(reason), 'card')}."
    if any(card.back == BLANK_BACK for card in changes.to_print):
        yield (
            "These cards get no back, but the others in the box have one, so they would stand out. "
            "To give them the same back, export again with --changed and the earlier --backs, --back or --back-text."
        )
    if changes.to_print and not shows_ids and any(card.shows_id for card in changes.kept):
        yield "These cards get no id, but others in the box have one. For ids, export them with --only and --ids."
    if shows_ids and (bare := sum(not card.shows_id for card in changes.kept)):
        yield f"Printed earlier without an id: {counted(bare, 'card')}. To print those again, leave out --changed."
