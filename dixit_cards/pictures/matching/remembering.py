"""The fingerprints of a library's cards, kept in the user's cache folder so that a second run is quick.

The file is a line that names its format, then records of one length. Anything wrong with it only costs time.
"""

import hashlib
import zlib
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from dixit_cards.cards import Card
from dixit_cards.errors import DixitError
from dixit_cards.pictures.matching.likeness import DETAIL_SIDE, THUMBNAIL_SIDE, TINY_SIDE, Fingerprint, fingerprint_of
from dixit_cards.pictures.showing import card_image
from dixit_cards.progress import Progress, no_progress
from dixit_cards.storage.files import write_atomic
from dixit_cards.storage.userfolders import user_cache
from dixit_cards.workers import in_parallel

_HEADER = b"dixit-cards fingerprints, format 1\n"
_KEY_BYTES, _TINY_BYTES, _DETAIL_BYTES, _CHECK_BYTES = 32, 3 * TINY_SIDE**2, 3 * DETAIL_SIDE**2, 4
_RECORD_BYTES = _KEY_BYTES + _TINY_BYTES + _DETAIL_BYTES + _CHECK_BYTES
_MOST_UNUSED = 1_500  # records that this run did not need, which a run on other sets may


class _View(NamedTuple):
    """A card's cardboard may be the original, or a print of its crop."""

    card: Card
    is_cropped: bool
    key: bytes


def _views(card: Card) -> Iterator[_View]:
    if card.picture is None:
        return
    try:
        status = card.picture.path.stat()
    except OSError:
        return
    file = f"{card.picture.sha256} {status.st_size} {status.st_mtime_ns}"
    yield _View(card, False, hashlib.sha256(file.encode()).digest())
    if card.crop or card.picture.bleed_mm:
        yield _View(card, True, hashlib.sha256(f"{file} {card.crop} {card.picture.bleed_mm}".encode()).digest())


def _compute(view: _View) -> Fingerprint | None:
    if not view.is_cropped:
        return fingerprint_of(view.card)
    try:
        return Fingerprint.of(card_image(view.card, (2 * THUMBNAIL_SIDE, 2 * THUMBNAIL_SIDE)), detailed=True)
    except DixitError:
        return None


def _record(key: bytes, fingerprint: Fingerprint) -> bytes:
    body = key + fingerprint.tiny + fingerprint.detail
    return body + zlib.crc32(body).to_bytes(_CHECK_BYTES)


def _read(path: Path) -> dict[bytes, Fingerprint]:
    try:
        content = path.read_bytes()
    except OSError:
        return {}
    remembered = {}
    for start in range(len(_HEADER), len(content), _RECORD_BYTES) if content.startswith(_HEADER) else ():
        record = content[start : start + _RECORD_BYTES]
        key, pixels = record[:_KEY_BYTES], record[_KEY_BYTES:-_CHECK_BYTES]
        fingerprint = Fingerprint(pixels[:_TINY_BYTES], pixels[_TINY_BYTES:])
        if len(record) == _RECORD_BYTES and record == _record(key, fingerprint):
            remembered[key] = fingerprint
    return remembered


def library_prints(
    library_root: Path, cards: Sequence[Card], progress: Progress = no_progress
) -> dict[Card, list[Fingerprint]]:
    """For each card whose picture can be read: the fingerprint of all of it, then that of its crop if it has one."""
    library_key = hashlib.sha256(bytes(library_root.resolve())).hexdigest()[:16]
    path = user_cache() / "fingerprints" / f"{library_key}.bin"
    remembered = _read(path)
    views = [view for card in cards for view in _views(card)]
    missing = [view for view in views if view.key not in remembered]
    computed = zip(missing, in_parallel(_compute, missing, progress, len(missing)), strict=True)
    if new := {view.key: fingerprint for view, fingerprint in computed if fingerprint}:
        remembered |= new
        used = dict.fromkeys(view.key for view in views if view.key in remembered)
        unused = [key for key in remembered if key not in used][:_MOST_UNUSED]
        with suppress(OSError):
            path.parent.mkdir(parents=True, exist_ok=True)
            write_atomic(path, _HEADER + b"".join(_record(key, remembered[key]) for key in (*used, *unused)))
    prints: dict[Card, list[Fingerprint]] = {}
    for view in views:
        if view.key in remembered:
            prints.setdefault(view.card, []).append(remembered[view.key])
    return prints
