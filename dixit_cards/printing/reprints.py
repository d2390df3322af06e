"""What is in the box: the cards that exports into one folder have printed, and how a later export matches them.

Cards are compared by how they look and not by their ids, so a renamed set needs no new print.
"""

from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from dixit_cards.cards import Card, Picture, id_ranges
from dixit_cards.decks.deck import Deck
from dixit_cards.errors import DixitError
from dixit_cards.geometry import Rect
from dixit_cards.library.identity import CardsToday
from dixit_cards.library.store import Library
from dixit_cards.pictures.rendering import Face
from dixit_cards.printing.style import (
    BACK_KEYS,
    LOOK_FIELDS,
    STORED_FIELDS,
    BackPicture,
    Options,
    as_flags,
    key_of,
    stored_options,
)
from dixit_cards.text import counted, indented, listed, natural_key

_ALL_OF_IT = Rect(0, 0, 100, 100)
_SAME_VIEW = 0.2  # per cent of the picture: a smaller move does not show
_SAME_RIM = 0.6  # per cent: releases measure a scan's rim differently by up to this much
_NEARLY_ALL = 2.5  # per cent: a card without a crop may lose this much at a side


@dataclass(frozen=True)
class PrintedCard:
    id: str
    source: str  # the original file's name, by which people may know the card
    picture: str  # the checksum of its picture without metadata. A turn changes it
    view: Rect | None = None  # what it shows, in per cent of the picture. None: a version 1 export did not say
    has_crop: bool = False
    has_bars: bool = False
    style: str = ""  # its size and border
    back: str = ""  # a checksum or a design; empty if no back was printed
    shows_id: bool = False
    is_draft: bool = False
    caption: str = ""


@dataclass(frozen=True)
class Batch:
    """The files of one run of a target, and the cards in them."""

    files: Sequence[str] = ()
    ids: Sequence[str] = ()
    is_reprint: bool = False


@dataclass(frozen=True)
class Made:
    """What one target has made in the folder."""

    deck: str = ""
    options: Mapping[str, str] | None = None  # as `Style.words`. None: an earlier release did not say
    deck_style: Mapping[str, str] = field(default_factory=dict)  # the deck's own, when all cards were last made
    printed: Sequence[PrintedCard] = ()
    latest: Batch = field(default_factory=Batch)
    earlier: Sequence[Batch] = ()  # since the last full export. Nobody knows whether they have been printed

    @property
    def files(self) -> set[str]:
        """With the picture of its back."""
        batches = {name for batch in (*self.earlier, self.latest) for name in batch.files}
        return batches | {(self.options or {}).get("back", "")}

    def is_of(self, deck: Deck, library: Library) -> bool:
        """A name that means nothing any more is taken for this deck's, from before a rename."""
        return self.deck in ("", deck.name) or not library.has(self.deck)


@dataclass(frozen=True)
class Changes:
    new: Sequence[PrintedCard]
    different: Sequence[PrintedCard]  # as they look now
    take_out: Mapping[PrintedCard, PrintedCard | None]  # as they were printed, each with the card that replaces it
    kept: Sequence[PrintedCard]  # what stays in the box

    @property
    def to_print(self) -> list[PrintedCard]:
        return [*self.new, *self.different]


def describe(face: Face, checksum: str, back: str, shows_id: bool, is_draft: bool) -> PrintedCard:
    spec = face.spec
    border = f", with a border of {spec.border_mm:g} mm in #{bytes(spec.border_colour).hex()}" if spec.border_mm else ""
    view = face.view.mapped(Rect.at(0, 0, face.pixels), _ALL_OF_IT)
    return PrintedCard(
        id=face.card.id,
        source=face.card.source or "",
        picture=checksum,
        view=Rect(*(round(side, 2) for side in view)),
        has_crop=face.card.crop is not None,
        has_bars=face.fitting.has_bars,
        style=f"{spec.size}{border}",
        back=back,
        shows_id=shows_id,
        is_draft=is_draft,
        caption=face.caption,
    )


def _are_near(one: Rect, other: Rect, within: float) -> bool:
    return all(abs(side - other_side) <= within for side, other_side in zip(one, other, strict=True))


def shared_difference(old: PrintedCard, new: PrintedCard) -> str | None:
    """How a printed card differs through the export's options rather than through its own picture."""
    if old.view is None:
        return None
    if old.is_draft and not new.is_draft:
        return "were only drafts"
    if old.style != new.style:
        return f"were {old.style}"
    if old.back != new.back:
        return "had no back" if not old.back else "had another back" if new.back else "had a back"
    if old.shows_id != new.shows_id:
        return "had an id" if old.shows_id else "had no id"
    if old.shows_id and old.id != new.id:
        return "show an id that is no longer theirs"
    return None


def _still_serves(old: PrintedCard, new: PrintedCard) -> bool:
    """Whether a printed card can stand for one that has the same picture."""
    assert new.view
    if shared_difference(old, new) or old.caption != new.caption:
        return False
    if old.view is None:
        return not new.has_crop or _are_near(new.view, _ALL_OF_IT, _NEARLY_ALL)
    return old.has_bars == new.has_bars and _are_near(old.view, new.view, _SAME_VIEW if new.has_crop else _SAME_RIM)


def _pairs(box: Sequence[PrintedCard], deck: Sequence[PrintedCard]) -> dict[str, PrintedCard]:
    """For each id of the deck, the printed card that still serves for it. None serves twice."""
    unused: dict[str, list[PrintedCard]] = defaultdict(list)
    for old in box:
        unused[old.picture].append(old)
    pairs: dict[str, PrintedCard] = {}
    for needs_same_id in (True, False):
        for new in deck:
            serving = (old for old in unused[new.picture] if _still_serves(old, new))
            found = next((old for old in serving if old.id == new.id or not needs_same_id), None)
            if found and new.id not in pairs:
                pairs[new.id] = found
                unused[new.picture].remove(found)
    return pairs


def ids_today(box: Sequence[PrintedCard], deck: Deck) -> dict[PrintedCard, str]:
    """Which card each printed one is a print of. Since then it may have been renamed, redrawn or both."""
    as_cards = {old: Card(old.id, Picture(Path(), old.picture)) for old in box}
    found = CardsToday(deck.cards, deck.sets).of(list(as_cards.values()))
    return {old: found[card].id for old, card in as_cards.items() if card in found}


def compare(
    box: Sequence[PrintedCard], deck: Sequence[PrintedCard], wanted: Collection[str], today: Mapping[PrintedCard, str]
) -> Changes:
    """`wanted` holds the ids that may be printed now. The old print of any other card stays until it is replaced."""
    pairs = _pairs(box, deck)
    serving = set(pairs.values())
    missing = {new.id: new for new in deck if new.id not in pairs}
    outdated = {old: missing.get(today.get(old, old.id)) for old in box if old not in serving}
    waiting = [old for old, new in outdated.items() if new and new.id not in wanted]
    to_print, replacing = [new for new in missing.values() if new.id in wanted], set(outdated.values())
    return Changes(
        new=[new for new in to_print if new not in replacing],
        different=[new for new in to_print if new in replacing],
        take_out={old: new for old, new in outdated.items() if new is None or new.id in wanted},
        kept=[*(_as_known_now(pairs[new.id], new) for new in deck if new.id in pairs), *waiting],
    )


def _as_known_now(old: PrintedCard, new: PrintedCard) -> PrintedCard:
    """A printed card follows a rename, unless its old id is printed on it."""
    if old.view is None:  # from now on it is known in full
        return replace(new, is_draft=False)
    return old if old.shows_id else replace(old, id=new.id, source=new.source)


def after_reprint(box: Sequence[PrintedCard], printed: Sequence[PrintedCard]) -> list[PrintedCard]:
    """The box once some cards are printed again, whether or not they had changed."""
    replaced = set(_pairs(box, printed).values())
    ids = {new.id for new in printed}
    return [*(old for old in box if old not in replaced and old.id not in ids), *printed]


# What an export with --changed tells people


def _named(card: PrintedCard) -> str:
    return f"{card.id} ({card.source})" if card.source else card.id


def change_lines(
    changes: Changes, box: Sequence[PrintedCard], out: Path, remade: Sequence[str], is_behind: bool
) -> Iterator[str]:
    """A deck that `is_behind` its source may have cards to print after a sync, so it is not called up to date."""
    if remade:
        yield f"No card has changed since the latest reprint, so that is made again: {id_ranges(remade)}."
    elif not box:
        yield f"No earlier export into {out} printed anything, so every card counts as new."
    elif not changes.to_print and not is_behind:
        yield f"Nothing to print: no card is new or looks different since the last export into {out}."
    else:
        for heading, cards in (("New", changes.new), ("Changed", changes.different)):
            if cards:
                named = id_ranges(card.id for card in cards)
                yield f"{heading} since the last export: {counted(len(cards), 'card')} ({named})."
    if changes.take_out:
        lines = (
            f"{_named(card)}: {'replaced' if changes.take_out[card] else 'no longer in the deck'}"
            for card in sorted(changes.take_out, key=lambda card: natural_key(card.id))
        )
        yield f"Take {counted(len(changes.take_out), 'card')} out of the box:{indented(lines)}"


def change_warnings(changes: Changes, box: Sequence[PrintedCard]) -> Iterator[str]:
    """Why cards whose pictures are the same are printed again."""
    if any(card.view is None for card in box):
        yield (
            "The last export, by an earlier release, did not record what it printed. "
            "Every card of its manifest is taken to be printed, at the size that you ask for now."
        )
    pairs = ((old, new) for old, new in changes.take_out.items() if new and new.picture == old.picture)
    reasons = [reason for old, new in pairs if (reason := shared_difference(old, new))]
    for reason in dict.fromkeys(reasons):
        yield f"Printed again, because the earlier ones {reason}: {counted(reasons.count(reason), 'card')}."


def mismatch_warnings(box: Sequence[PrintedCard], printed_ids: Collection[str]) -> Iterator[str]:
    """Whether the cards that are printed now would stand out among the rest of their box."""
    new = next((card for card in box if card.id in printed_ids), None)
    rest = (card for card in box if card.id not in printed_ids and not card.is_draft)
    if new and (reasons := [shared_difference(old, replace(new, id=old.id)) for old in rest]) and all(reasons):
        yield f"These cards will stand out, since the others that were made here {reasons[0]}."


# Where an export's options come from: the typed flags, then what its folder holds already, then the deck's style.

BACK_COPIES = ".dixit-style"  # the folder, in an export's, for the pictures that its list of contents names

_LOOK_KEYS = {*map(key_of, LOOK_FIELDS), *BACK_KEYS}


def _restyled(made: Made, style: Options) -> set[str]:
    """The fields of the deck's style that have changed since."""
    now = style.words()
    return {name for name in STORED_FIELDS if now.get(key_of(name)) != made.deck_style.get(key_of(name))}


def _taking(style: Options, made: Made, names: Collection[str], out: Path) -> Options:
    keys = {*map(key_of, names), *BACK_KEYS}
    try:
        stored = stored_options({key: word for key, word in (made.options or {}).items() if key in keys}, out)
    except DixitError as error:
        raise DixitError(f"the earlier export into {out} cannot be matched: {error}") from None
    whole, part = style.back, stored.back
    if (
        isinstance(whole, BackPicture)
        and isinstance(part, BackPicture)
        and part.cut_from.startswith(whole.short_checksum)
    ):
        stored = replace(stored, back=whole)
    return style.taking(stored, names)


def inherited(style: Options, typed: Options, target: str, targets: Mapping[str, Made], out: Path) -> Options:
    """The deck's style, as the exports in the folder override it. What is typed anew is not read from there."""
    known = {name: made for name, made in targets.items() if made.options is not None}
    own = known.pop(target, None)
    if own and (typed.changed or typed.only):
        # These cards join a box, so not even a new style may make them look different.
        return _taking(style, own, (STORED_FIELDS - _restyled(own, style) | LOOK_FIELDS) - typed.given().keys(), out)
    if known:
        latest = list(known.values())[-1]
        names = LOOK_FIELDS - _restyled(latest, style) - typed.given().keys()
        style, sheets = _taking(style, latest, names, out), known.get("print")
        if target == "kit" and sheets and not typed.paper and "paper" not in _restyled(sheets, style):
            return _taking(style, sheets, ["paper"], out)  # it goes through the same printer
    return style


def words_to_remember(options: Options, own: Made) -> dict[str, str]:
    """What the folder remembers of a run. A few cards that are made with --only do not change the look of the rest."""
    if options.offset is not None or options.split:
        # An offset corrects a printer, and `calibrate` remembers that. The backs that these two ask for must stay.
        options = replace(options, backs=options.flip, offset=None)
    words = options.words()
    if options.files():
        words["back"] = f"{BACK_COPIES}/{words['back']}"
    if options.only and own.options is not None:
        return {**look_of(own.options), **for_the_paper(words)}
    return words


def look_of(words: Mapping[str, str]) -> dict[str, str]:
    return {key: word for key, word in words.items() if key in _LOOK_KEYS}


def for_the_paper(words: Mapping[str, str]) -> dict[str, str]:
    """The options that do not show on a cut card."""
    return {key: word for key, word in words.items() if key not in _LOOK_KEYS}


def inheritance_lines(style: Options, options: Options, typed: Options, out: Path) -> Iterator[str]:
    """What was not typed, and still counts."""
    untyped = options.taking(Options(), typed.given()).words()
    from_style = {key: word for key, word in untyped.items() if style.words().get(key) == word}
    from_folder = {key: word for key, word in untyped.items() if key not in from_style}
    if from_style:
        yield f"From the deck's style: {' '.join(as_flags(from_style))}"
    if from_folder:
        yield f"As in the earlier export into {out}: {' '.join(as_flags(from_folder))}"


def reprint_warnings(style: Options, options: Options, own: Made) -> Iterator[str]:
    if own.options is not None and not own.deck:
        yield (
            "An earlier release made this folder, and did not record --paper, --shop, --bleed, --fit, --corners or "
            "the edge for --backs. If you used any and have not typed it now, export again with it."
        )
    names = (_restyled(own, style) & LOOK_FIELDS) if own.options is not None else ()
    if any(getattr(style, name) != getattr(options, name) for name in names):
        yield (
            "The deck's style has changed, but a reprint keeps the look of the cards that it joins. "
            "For the new style, export all cards again, without --changed or --only."
        )


def difference_warnings(made: Made, others: Mapping[str, Made], out: Path) -> Iterator[str]:
    """Other targets' files stay as they are, so they may no longer match."""

    def look(one: Made) -> dict[str, str]:
        return {key: word for key, word in look_of(one.options or {}).items() if key != "backs"}

    differing = [one for one in others.values() if one.options is not None and look(one) != look(made)]
    if files := [name for one in differing for name in one.latest.files]:
        yield f"Made earlier, in another style, and left as it is: {places(files, out)}."


def places(names: Collection[str], out: Path) -> str:
    """Files in a folder of their own are named by that folder."""
    return listed(dict.fromkeys(str(out / name.split("/")[0]) for name in names))
