"""An export's folder: its list of contents, and moving finished files in beside those of other targets.

Only files that an export wrote are ever replaced, and the folder's manifest plays after every single step. Files are
not forced to disk first, which would take a third of the time: an export can always be made again.
"""

import json
import re
import shutil
from collections import Counter
from collections.abc import Collection, Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import asdict, dataclass, field, replace
from itertools import count
from pathlib import Path, PurePosixPath
from typing import Any

from dixit_cards.cards import Card, Picture
from dixit_cards.decks import manifest
from dixit_cards.decks.deck import Deck
from dixit_cards.errors import DixitError
from dixit_cards.geometry import Rect
from dixit_cards.library.store import Library, file_stem
from dixit_cards.printing.reprints import Batch, Made, PrintedCard, ids_today
from dixit_cards.storage import jsonfile
from dixit_cards.storage.files import inside, sha256_of, write_new
from dixit_cards.storage.nodes import NewerFormatError, Node
from dixit_cards.text import listed

# The contents of the folder: which files are ours, and what each target has made there, with which options.

FORMAT = "dixit-export/3"
FILE_NAME = ".dixit-export.json"

_NO_BACK_IN_VERSION_2 = "blank"


@dataclass(frozen=True)
class Contents:
    files: Collection[str] = ()  # all that exports of cards wrote, and may replace or remove
    targets: Mapping[str, Made] = field(default_factory=dict)  # by name, the latest last
    parcels: Mapping[str, str] = field(default_factory=dict)  # the checksum of each file that stands alone, by its name


def _dump_contents(contents: Contents) -> bytes:
    def fields_of(made: Made) -> dict[str, Any]:
        return {
            "deck": made.deck,
            "options": made.options,
            "deck_style": made.deck_style,
            "printed": [_card_fields(card) for card in sorted(made.printed, key=lambda card: card.id)],
            "latest": asdict(made.latest),
            "earlier": [asdict(batch) for batch in made.earlier],
        }

    targets = {name: fields_of(made) for name, made in contents.targets.items()}
    document = {"format": FORMAT, "files": sorted(contents.files), "targets": targets, "parcels": contents.parcels}
    return json.dumps(document).encode()


def read_contents(out: Path) -> Contents:
    if not (out / FILE_NAME).is_file():
        return Contents()
    try:
        root = jsonfile.load(out / FILE_NAME, FORMAT)
        files = {name for name in root.required("files").texts() if inside(out, name)}
        if "targets" not in root.pairs():
            return Contents(files, _targets_of_old_version(root, files, out))
        targets = {name: _read_made(node, files) for name, node in root.required("targets").pairs().items()}
        return Contents(files, targets, _read_words(root.required("parcels")))
    except NewerFormatError:
        raise
    except DixitError:
        return Contents()  # it is damaged, so no file counts as ours, and none is replaced unasked


def default_folder(library: Library, deck: Deck, target: str, wants_changes: bool) -> Path:
    """Changes count from the last export, which may lie under the name that the deck had then."""
    own, ids = Path(f"{file_stem(deck.name)}-export"), {card.id for card in deck.cards}
    if not wants_changes or target in read_contents(own).targets:
        return own
    for folder in sorted(Path().glob("*-export")):
        with suppress(NewerFormatError, OSError):
            made = read_contents(folder).targets.get(target, Made())
            still_in_deck = ids.intersection(ids_today(made.printed, deck).values())
            if made.is_of(deck, library) and len(still_in_deck) > len(made.printed) / 2:
                return folder
    return own


def _read_words(node: Node) -> dict[str, str]:
    return {key: value.text() for key, value in node.pairs().items()}


def _read_made(node: Node, ours: Collection[str]) -> Made:
    def batch(node: Node) -> Batch:
        files = [name for name in node.required("files").texts() if name in ours]
        return Batch(files, node.required("ids").texts(), node.required("is_reprint").boolean())

    return Made(
        deck=node.required("deck").text(),
        options=_read_words(node.required("options")) if "options" in node.pairs() else None,
        deck_style=_read_words(node.required("deck_style")),
        printed=[_read_card(card) for card in node.required("printed").items()],
        latest=batch(node.required("latest")),
        earlier=[batch(one) for one in node.required("earlier").items()],
    )


def _card_fields(card: PrintedCard) -> dict[str, Any]:
    fields = {
        "id": card.id,
        "source": card.source,
        "picture": card.picture,
        "view": card.view,
        "crop": card.has_crop,
        "bars": card.has_bars,
        "style": card.style,
        "back": card.back,
        "shows_id": card.shows_id,
        "draft": card.is_draft,
        "caption": card.caption,
    }
    return {key: value for key, value in fields.items() if value}


def _read_view(node: Node) -> Rect:
    try:
        return Rect(*map(float, node.texts()))
    except (TypeError, ValueError):
        raise node.error('"view" must be four numbers.') from None


def _read_card(node: Node) -> PrintedCard:
    fields = node.pairs()

    def text(key: str) -> str:
        return fields[key].text() if key in fields else ""

    def is_set(key: str) -> bool:
        return key in fields and fields[key].boolean()

    return PrintedCard(
        id=node.required("id").text(),
        source=text("source"),
        picture=node.required("picture").text(),
        view=_read_view(fields["view"]) if "view" in fields else None,
        has_crop=is_set("crop"),
        has_bars=is_set("bars"),
        style=text("style"),
        caption=text("caption"),
        back="" if text("back") == _NO_BACK_IN_VERSION_2 else text("back"),
        shows_id=is_set("shows_id"),
        is_draft=is_set("draft"),
    )


# Versions 1 and 2, whose folders held one export and did not store its options


def _cards_of_manifest(out: Path) -> list[PrintedCard]:
    """Version 1 did not say what was printed, so all cards of its manifest count."""
    try:
        cards = manifest.read_manifest(out / manifest.FILE_NAME).cards
    except DixitError:
        return []
    return [PrintedCard(card.id, "", card.picture.sha256) for card in cards if card.picture]


def _options_of_cards(printed: Sequence[PrintedCard], files: Collection[str], out: Path) -> dict[str, str] | None:
    """As far as the cards tell them. Where the cards differ, most of them decide."""
    looks = Counter((card.style, card.shows_id) for card in printed)
    if not looks:
        return None
    (style, shows_id), _ = looks.most_common(1)[0]
    found = re.fullmatch(r"(\S+) x (\S+) mm(?:, with a border of (\S+) mm in (#\w+))?", style)
    if not found:
        return None
    width, height, border, colour = found.groups()
    words = {"card_size": f"{width}x{height}", "border": border, "border_colour": colour}
    words["ids"] = "yes" if shows_id else None
    back, _ = Counter(card.back for card in printed).most_common(1)[0]
    if back:
        words["backs"] = "long-edge"
    if back.startswith("drawn: "):
        words |= {"back": "plain", "back_text": back.removeprefix("drawn: ")}
    elif len({card.back for card in printed} - {""}) > 1:
        words["back"] = "own"
    else:
        pictures = (name for name in files if name.startswith("backs/") and (out / name).is_file())
        words["back"] = next((name for name in pictures if sha256_of(out / name) == back), None)
    return {key: word for key, word in words.items() if word}


def _targets_of_old_version(root: Node, files: Collection[str], out: Path) -> dict[str, Made]:
    has_cards = "printed" in root.pairs()
    printed = [_read_card(node) for node in root.required("printed").items()] if has_cards else _cards_of_manifest(out)
    shop, tts = (sorted(name for name in files if name.startswith(folder)) for folder in ("shop/", "tts/"))
    sheets = sorted(name for name in files if name.endswith(".pdf"))
    on_paper = Made(options=_options_of_cards(printed, files, out), printed=printed, latest=Batch(shop or sheets))
    return {"tts": Made(latest=Batch(tts)), "shop" if shop else "print": on_paper}


# Moving finished files in

SPARE_FOLDER = ".dixit-spare"


def _refuse_foreign(out: Path, names: Sequence[str], ours: Collection[str], overwrite: bool) -> None:
    present = {path.name.casefold() for path in out.iterdir()}
    names = [name for name in names if name.split("/")[0].casefold() in present]  # nothing is in the others' way
    for name in names:
        parent = (out / name).parent
        if (out / name).is_dir() or not inside(out, name) or (parent.exists() and not parent.is_dir()):
            raise DixitError(
                f"{out / name} cannot be written: a folder, file or link is in the way. Use another --out."
            )
    foreign = [name for name in names if name not in ours and (out / name).exists()]
    if foreign and not overwrite:
        raise DixitError(
            f"{out} holds {listed(foreign, most=3)}, which no export wrote there. Use another --out, or add --force."
        )


def _move(staged: Path, target: Path, held: Path | None = None) -> None:
    """`held` is the one of the two that another program may have open, unless that is `target`."""
    try:
        if not target.parent.is_dir():
            target.parent.mkdir()
        staged.replace(target)
    except OSError as error:
        raise DixitError(
            f"{held or target} cannot be replaced ({error.strerror}). If another program has it open, close it there. "
            "Then export again: until you do, the folder still plays, but its sheets may be out of date."
        ) from None


def _put_contents(contents: Contents, staging: Path, out: Path) -> None:
    write_new(staging / FILE_NAME, _dump_contents(contents))
    _move(staging / FILE_NAME, out / FILE_NAME)


def _remove(out: Path, names: Iterable[str], kept: Collection[str]) -> set[str]:
    """Returns the names that could not be removed."""
    by_folded_name = {name.casefold(): out / name for name in kept}
    left = set()
    for name in names:
        path, twin = out / name, by_folded_name.get(name.casefold())
        try:
            # Where file names ignore case, an old name may be a new file's.
            if not (twin and twin.exists() and path.exists() and path.samefile(twin)):
                path.unlink(missing_ok=True)
        except OSError:
            left.add(name)
        if path.parent != out:
            with suppress(OSError):
                path.parent.rmdir()
    return left


def _stage_spares(deck: Deck, staging: Path, out: Path) -> tuple[Deck, dict[str, str]]:
    """Copy each picture that would take the name of a different one, under a name that nothing else can have.

    Returns the deck with those copies for its pictures, and the name of each copy by that of its picture.
    """
    spares: dict[str, str] = {}

    def with_spare(card: Card) -> Card:
        if card.picture is None:
            return card
        name = card.picture.path.relative_to(staging).as_posix()
        if not (out / name).is_file() or sha256_of(out / name) == card.picture.sha256:
            return card
        spares[name] = f"{SPARE_FOLDER}/{card.picture.sha256}{card.picture.path.suffix}"
        (staging / SPARE_FOLDER).mkdir(exist_ok=True)
        shutil.copyfile(card.picture.path, staging / spares[name])
        return replace(card, picture=replace(card.picture, path=staging / spares[name]))

    return replace(deck, cards=tuple(map(with_spare, deck.cards))), spares


def _numbered(name: str, number: int) -> str:
    """
    >>> _numbered("sheets.pdf", 2), _numbered("shop/back.jpg", 2)
    ('sheets-2.pdf', 'shop-2/back.jpg')
    """
    top, *rest = map(PurePosixPath, name.split("/"))
    return str(top.with_stem(f"{top.stem}-{number}").joinpath(*rest))


def _still_there(batches: Iterable[Batch], out: Path) -> list[Batch]:
    present = (replace(batch, files=[name for name in batch.files if (out / name).is_file()]) for batch in batches)
    return [batch for batch in present if batch.files]


def _set_aside(made: Made, out: Path) -> tuple[list[Batch], dict[str, str]]:
    """A target's batches once its latest has a number too, and the new name of each file of that one."""
    earlier = _still_there(made.earlier, out)
    if not (latest := _still_there([made.latest], out)):
        return earlier, {}
    tops = {name.split("/")[0] for name in latest[0].files}
    number = next(n for n in count(len(earlier) + 1) if not any((out / _numbered(top, n)).exists() for top in tops))
    new_names = {name: _numbered(name, number) for name in latest[0].files}
    return [*earlier, replace(latest[0], files=list(new_names.values()))], new_names


def move_in(
    staging: Path,
    out: Path,
    deck: Deck,
    back: Picture | None,
    before: Contents,
    target: str,
    made: Made,
    overwrite: bool,
) -> tuple[Made, list[str]]:
    """Move every file of `staging` into `out`, with a manifest of `deck`, whose pictures lie in `staging`.

    If `made.latest` is a new reprint, the target's earlier files stay, under numbered names. Other targets' always do.
    Returns `made` as it is recorded, and the old files that should have gone, but could not be removed.
    """
    staged = (path.relative_to(staging).as_posix() for path in staging.rglob("*") if path.is_file())
    # The target's files come first: a viewer may hold one open, and then nothing has changed yet.
    names = sorted(staged, key=lambda name: ("/" in name, name))
    _refuse_foreign(out, [*names, manifest.FILE_NAME], before.files, overwrite)
    deck_of_spares, spares = _stage_spares(deck, staging, out)

    def put_manifest(content: bytes) -> None:
        (staging / manifest.FILE_NAME).write_bytes(content)
        _move(staging / manifest.FILE_NAME, out / manifest.FILE_NAME)

    meanwhile, new_names = dict(before.targets), dict[str, str]()
    if target in before.targets and made.latest.is_reprint and made.latest is not before.targets[target].latest:
        earlier, new_names = _set_aside(before.targets[target], out)
        meanwhile[target], made = replace(before.targets[target], earlier=earlier), replace(made, earlier=earlier)
    else:
        made = replace(made, earlier=_still_there(made.earlier, out))
    targets = {**{name: one for name, one in before.targets.items() if name != target}, target: made}

    # The list of contents comes first, so that an export that is killed leaves no file unlisted.
    every_file = {*before.files, *names, manifest.FILE_NAME, *spares.values(), *new_names.values()}
    _put_contents(replace(before, files=every_file, targets=meanwhile), staging, out)
    for name, new_name in new_names.items():
        _move(out / name, out / new_name, held=out / name)
    for name in [*names, *set(spares.values())]:
        if name not in spares:
            _move(staging / name, out / name)
    if spares:
        # The old manifest needs the pictures that are about to be replaced, so one that names the copies stands in.
        put_manifest(manifest.dump_manifest(deck_of_spares, staging))
        for name in spares:
            _move(staging / name, out / name)
    put_manifest(manifest.dump_manifest(deck, staging, back))
    kept = every_file & {*names, manifest.FILE_NAME, *(name for one in targets.values() for name in one.files)}
    left = _remove(out, every_file - kept, kept)
    _put_contents(replace(before, files=kept | left, targets=targets), staging, out)
    return made, sorted(left)


def move_parcels_in(staging: Path, out: Path, before: Contents, overwrite: bool) -> None:
    """Move in files that stand alone, such as a share file.

    People pass these around, so another's may have taken the place of ours. Only its checksum tells.
    """
    checksums = {path.name: sha256_of(path) for path in staging.iterdir()}
    present = [name for name in checksums if (out / name).is_file()]
    ours = [name for name in present if sha256_of(out / name) in (before.parcels.get(name), checksums[name])]
    _refuse_foreign(out, list(checksums), ours, overwrite)
    for name in checksums:
        _move(staging / name, out / name)
    _put_contents(replace(before, parcels={**before.parcels, **checksums}), staging, out)
