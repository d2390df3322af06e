"""Where an export's options come from: the typed flags, then what its folder holds already, then the deck's style."""

from collections.abc import Collection, Iterator, Mapping
from dataclasses import replace
from pathlib import Path

from dixit_cards.errors import DixitError
from dixit_cards.printing.record import Made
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
from dixit_cards.text import listed

BACK_COPIES = ".dixit-style"  # the folder, in an export's, for the pictures that its record names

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


def recorded_words(options: Options, own: Made) -> dict[str, str]:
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
