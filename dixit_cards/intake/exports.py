"""An export's folder as a source. Its manifest tells which pictures are cards, and what their tags are."""

import zipfile
from collections.abc import Collection, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path, PurePosixPath

from dixit_cards import limits
from dixit_cards.cards import Card, CardSet
from dixit_cards.decks.manifest import FILE_NAME, read_manifest
from dixit_cards.decks.sharing.sharefile import BROKEN_ZIP
from dixit_cards.errors import DixitError
from dixit_cards.intake.found import Skipped, Why
from dixit_cards.intake.sources.listing import SourceFile
from dixit_cards.text import tidy

_CARD_FOLDER = "cards"
_BACK_FOLDER = "backs"  # holds the back as it is cut; a shop's copy of it has bleed
_MOST_DEPTH = 2  # a zipped export has its manifest at the top, or in the one folder that was zipped


def _manifest_in_zip(source: Path, scratch: Path) -> Path | None:
    with suppress(*BROKEN_ZIP, OSError), zipfile.ZipFile(source) as archive:
        for member in archive.infolist():
            parts = PurePosixPath(member.filename).parts
            if parts[-1:] == (FILE_NAME,) and len(parts) <= _MOST_DEPTH and member.file_size <= limits.YAML_BYTES:
                (scratch / FILE_NAME).write_bytes(archive.read(member))
                return scratch / FILE_NAME
    return None


def _manifest_of(source: Path, scratch: Path) -> Path | None:
    if source.is_dir():
        places = [source, source.resolve().parent] if source.resolve().name == _CARD_FOLDER else [source]
        return next((place / FILE_NAME for place in places if (place / FILE_NAME).is_file()), None)
    return _manifest_in_zip(source, scratch) if source.suffix.lower() == ".zip" else None


def exported_cards(sources: Sequence[Path], scratch: Path) -> dict[str, Card]:
    """The cards of the manifests that come with the sources, by the names of their files."""
    cards: dict[str, Card] = {}
    for source in sources:
        with suppress(DixitError):  # some other program's file of that name
            if manifest := _manifest_of(source, scratch):
                cards |= {tidy(card.picture.path.name): card for card in read_manifest(manifest).cards if card.picture}
    return cards


def without_inner_exports(files: Sequence[SourceFile | Skipped]) -> list[SourceFile | Skipped]:
    """Leave out exports that lie in a folder of other pictures, since they hold old copies of those."""
    paths = [PurePosixPath(file.name) for file in files]
    with_manifest = {path.parent for path in paths if path.name == FILE_NAME and path.parent.name}
    exports = with_manifest & {path.parent.parent for path in paths if path.parent.name == _CARD_FOLDER}
    outside = [file for file, path in zip(files, paths, strict=True) if exports.isdisjoint(path.parents)]
    if not any(isinstance(file, SourceFile) for file in outside):
        return list(files)
    return [*outside, *(Skipped(str(folder), "an export; import it by itself") for folder in sorted(exports))]


def without_printed_copies(
    files: Sequence[SourceFile | Skipped], exported: Mapping[str, Card]
) -> list[SourceFile | Skipped]:
    """Pass over what the export made of its cards: its sheets, and its files for a shop or Tabletop Simulator."""
    folders = {card.picture.path.parent.name for card in exported.values() if card.picture}
    paths = [PurePosixPath(file.name) for file in files]
    card_folders = {path.parent for path in paths if tidy(path.name) in exported and path.parent.name in folders}
    export_folders = {folder.parent for folder in card_folders}

    kept: list[SourceFile | Skipped] = []
    for file, path in zip(files, paths, strict=True):
        is_in_other_folder = path.parent not in card_folders | export_folders and path.parent.parent in export_folders
        if path.parent in export_folders and path.suffix == ".pdf":
            kept.append(Skipped(file.name, "the export's sheets", Why.CLUTTER))
        elif is_in_other_folder and isinstance(file, SourceFile) and path.parent.name != _BACK_FOLDER:
            kept.append(Skipped(file.name, "not among the export's cards; name its folder to import it"))
        else:
            kept.append(file)
    return kept


def with_exported_tags(card_set: CardSet, new_numbers: Collection[int], exported: Mapping[str, Card]) -> CardSet:
    def tagged(card: Card) -> Card:
        if card.number not in new_numbers or card.source is None or card.source not in exported:
            return card
        return replace(card, tags=tuple(dict.fromkeys([*card.tags, *exported[card.source].tags])))

    return replace(card_set, cards=tuple(map(tagged, card_set.cards)))
