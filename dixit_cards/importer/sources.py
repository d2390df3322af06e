"""From the paths that people name to the files of pictures that they hold, in order.

An export's folder is a source too. Its manifest tells which pictures are cards, and what their tags are.
"""

import os
import re
import zipfile
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path, PurePosixPath

from dixit_cards import limits
from dixit_cards.cards import Card, CardSet
from dixit_cards.cutting.found import Kind, Skipped, SourceFile, Why
from dixit_cards.decks.manifest import FILE_NAME, read_manifest
from dixit_cards.errors import DixitError
from dixit_cards.importer.archives import (
    HEAD_BYTES,
    Listing,
    Unpacker,
    decode_names,
    is_archive,
    is_back,
    is_system_clutter,
    path_order,
)
from dixit_cards.pictures.formats import FORMAT_NAMES, SUFFIXES, format_of, is_proof
from dixit_cards.sharing.sharefile import BROKEN_ZIP, INDEX_NAME, is_share_file
from dixit_cards.text import did_you_mean, indented, tidy

_ARCHIVE_DEPTH = 2  # an archive within an archive
_ARCHIVE_SUFFIXES = (".zip", ".tar", ".tgz", ".gz", ".bz2", ".xz", ".cbz")
# Most of these start as a TIFF does, whose first picture is only a thumbnail.
_RAW_FILE = re.compile(r"\.(3fr|arw|cr[23w]|dcr|dng|erf|iiq|kdc|m(ef|os|rw)|nef|nrw|orf|pef|ra[fw]|rw[2l]|sr[2fw])$")
_CONFLICT_COPY = re.compile(r"conflicted copy|\.sync-conflict-\d|_conflict-\d")  # Dropbox, Syncthing, ownCloud
_PLACEHOLDER = re.compile(r"(.*/)?\.([^/]+)\.icloud")  # stands for a file that is only in the cloud for now


_RECOGNISERS: dict[Kind, Callable[[bytes], object]] = {
    Kind.PICTURE: format_of,
    Kind.ARCHIVE: is_archive,
    Kind.PDF: lambda head: b"%PDF-" in head,
}


def _kind(head: bytes) -> Kind | None:
    return next((kind for kind, recognises in _RECOGNISERS.items() if recognises(head)), None)


def _identified(name: str, path: Path) -> SourceFile | Skipped:
    if _RAW_FILE.search(name.lower()):
        return Skipped(name, "a camera's RAW file; save it as a JPEG to import it")
    try:
        with path.open("rb") as file:
            head = file.read(HEAD_BYTES)
    except OSError as error:
        return Skipped(name, f"cannot be read ({error.strerror})", Why.BAD)
    if kind := _kind(head):
        return Skipped(name, "drawn by dixit itself") if is_proof(path) else SourceFile(name, path, kind)
    if name.lower().endswith(SUFFIXES):
        return Skipped(name, "not a picture, despite its name" if head else "an empty file", Why.BAD)
    return Skipped(name, "not a picture", Why.CLUTTER)


def _walk(folder: Path, library_root: Path) -> Iterator[tuple[Path, str | None]]:
    """Everything under a folder, with the reason to leave it alone if there is one."""
    root, waiting = folder.resolve(), [folder]
    while waiting:
        for path in waiting.pop().iterdir():
            if is_system_clutter(path.name):
                yield path, None
            elif path.is_symlink() and not (path.is_file() and path.resolve().is_relative_to(root)):
                yield path, "a link, which is not followed; name its target to import it"
            elif path.is_file():
                yield path, None
            elif not path.is_dir():
                yield path, "not an ordinary file"
            elif path.resolve() == library_root.resolve():
                yield path, "the library itself"
            else:
                waiting.append(path)


def _as_listed(name: str) -> str | bytes:
    """The system gives a name as text, but for bytes that it could not decode, which it escapes as unprintable."""
    return name if name.isprintable() else os.fsencode(name)


def _folder_listing(folder: Path, library_root: Path) -> Listing:
    entries = []
    for entry in _walk(folder, library_root):
        entries.append(entry)
        if len(entries) > limits.FILES_PER_SOURCE:
            most = limits.FILES_PER_SOURCE
            raise DixitError(f"{folder} holds more than the limit of {most:,} files. Name a folder within it.")
    names = decode_names([_as_listed(path.relative_to(folder).as_posix()) for path, _ in entries])
    listing: Listing = []
    for name, (path, reason) in zip(names, entries, strict=True):
        if placeholder := _PLACEHOLDER.fullmatch(name):
            listing.append(Skipped("".join(placeholder.groups("")), "in iCloud, and not downloaded to this computer"))
        elif _CONFLICT_COPY.search(name.lower()):
            listing.append(Skipped(name, "a sync service's conflicted copy; rename it to import it"))
        elif is_system_clutter(name):
            listing.append(Skipped(name, "a hidden or system file", Why.CLUTTER))
        elif reason:
            listing.append(Skipped(name, reason))
        else:
            listing.append((name, path))
    return listing


def _under(prefix: str, files: Sequence[SourceFile | Skipped]) -> list[SourceFile | Skipped]:
    """The same files, named as lying in the folder or archive `prefix`."""
    return [replace(file, name="/".join(filter(None, (prefix, file.name)))) for file in files]


def _refuse_share_files(files: Sequence[SourceFile | Skipped], has_cards: bool) -> None:
    """As loose pictures, their cards would lose their ids, tags and crops. Beside pictures, no archive is opened."""
    archives = (file for file in files if isinstance(file, SourceFile) and file.kind is Kind.ARCHIVE)
    zipped = [file.name for file in archives if not has_cards and is_share_file(file.path)]
    unpacked = [str(path.parent) for file in files if (path := PurePosixPath(file.name)).name == INDEX_NAME]
    if zipped or unpacked:
        raise DixitError(
            "the source holds share files, so nothing was imported. "
            f"Import each by itself, with `dixit import FILE`:{indented(sorted([*zipped, *unpacked]), most=20)}"
        )


def _contents(listing: Listing, unpacker: Unpacker, depth: int) -> list[SourceFile | Skipped]:
    files = [entry if isinstance(entry, Skipped) else _identified(*entry) for entry in listing]
    has_cards = any(isinstance(one, SourceFile) and one.kind is Kind.PICTURE and not is_back(one.name) for one in files)
    _refuse_share_files(files, has_cards)
    contents: list[SourceFile | Skipped] = []
    for file in sorted(files, key=lambda file: path_order(file.name)):
        if isinstance(file, Skipped) or file.kind is Kind.PICTURE:
            contents.append(file)
        elif file.kind is Kind.ARCHIVE and not file.name.lower().endswith(_ARCHIVE_SUFFIXES):
            contents.append(Skipped(file.name, "not a picture", Why.CLUTTER))  # office documents are zips too
        elif has_cards:
            # Beside loose pictures, a PDF is usually the rules, and an archive is usually where they came from.
            mend = "unpack it and name it" if depth else "name it"
            contents.append(Skipped(file.name, f"lies beside loose pictures; {mend} to import it too"))
        elif file.kind is Kind.PDF:
            contents.append(file)
        elif depth < _ARCHIVE_DEPTH:
            contents += _under(file.name, _contents(unpacker.unpack(file.path, _is_known), unpacker, depth + 1))
        else:
            contents.append(Skipped(file.name, "an archive within an archive within another; unpack it yourself"))
    return contents


def _is_known(head: bytes) -> bool:
    return _kind(head) is not None


def own_name(path: Path) -> str:
    """The last part of a path, also of "." or "..". A link keeps its own name."""
    return decode_names([_as_listed(Path(os.path.abspath(path)).name)])[0]  # noqa: PTH100


def _one_source(source: Path, library_root: Path, unpacker: Unpacker, among_others: bool) -> list[SourceFile | Skipped]:
    name = own_name(source)
    if source.is_dir():
        return _under(name if among_others else "", _contents(_folder_listing(source, library_root), unpacker, 0))
    if not source.is_file():
        near = did_you_mean(name, map(own_name, source.parent.iterdir())) if source.parent.is_dir() else ""
        raise DixitError(f"{source}: no such file or folder.{near or ' Check the path.'}")
    file = _identified(name, source)
    if isinstance(file, Skipped) and file.why is Why.CLUTTER and not among_others:
        mend = " If it is a table of cards, rename it to end in .csv." if source.suffix.lower() == ".txt" else ""
        raise DixitError(f"{source} is not a picture ({FORMAT_NAMES}), a PDF, a zip or a tar archive.{mend}")
    if isinstance(file, SourceFile) and file.kind is Kind.ARCHIVE:
        contents = _contents(unpacker.unpack(source, _is_known), unpacker, 1)
        is_damaged = any(not one.name for one in contents)  # then the archive itself is all that can be named
        return _under(name if among_others or is_damaged else "", contents)
    return [file]


def list_sources(sources: Sequence[Path], library_root: Path, scratch: Path) -> list[SourceFile | Skipped]:
    """Pictures and PDFs, with every archive unpacked into `scratch`."""
    typed = [str(source) for source in sources]
    if typed in (sorted(typed), sorted(typed, key=str.casefold)):
        # The shell puts 10.jpg before 2.jpg when it expands *.jpg. Any other order is the user's own.
        sources = sorted(sources, key=lambda source: path_order(source.as_posix()))
    unpacker = Unpacker(scratch)
    return [file for source in sources for file in _one_source(source, library_root, unpacker, len(sources) > 1)]


# Tables among the pictures

TABLE_SUFFIXES = (".csv", ".tsv")
WORKBOOK_SUFFIXES = (".xlsx", ".xlsm", ".xls", ".ods", ".numbers")


def tables_among(sources: Sequence[Path], files: Sequence[SourceFile | Skipped]) -> tuple[dict[str, Path], list[str]]:
    """Each cards.csv by its name among the files, and a warning for each table that cannot be read where it is."""
    tables, warnings = {}, []
    for name in (PurePosixPath(file.name) for file in files if file.name.lower().endswith("cards.csv")):
        if name.name.lower() == "cards.csv":
            paths = [one.parent / name for one in sources if own_name(one) == name.parts[0]]
            paths = paths if len(sources) > 1 else [sources[0] / name]
            if paths and paths[0].is_file():
                tables[str(name)] = paths[0]
            else:
                warnings.append(f"{name} was not read. Unpack or download it, and import the folder.")
    for name in (PurePosixPath(file.name) for file in files if file.name.lower().endswith(WORKBOOK_SUFFIXES)):
        if name.stem.lower() == "cards" and not tables:
            warnings.append(f"{name} is a workbook, and was not read. Save it as CSV (UTF-8), as cards.csv.")
    return tables, warnings


# Exports as sources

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


def _exported_cards(sources: Sequence[Path], scratch: Path) -> dict[str, Card]:
    """The cards of the manifests that come with the sources, by the names of their files."""
    cards: dict[str, Card] = {}
    for source in sources:
        with suppress(DixitError):  # some other program's file of that name
            if manifest := _manifest_of(source, scratch):
                cards |= {tidy(card.picture.path.name): card for card in read_manifest(manifest).cards if card.picture}
    return cards


def _without_inner_exports(files: Sequence[SourceFile | Skipped]) -> list[SourceFile | Skipped]:
    """Leave out exports that lie in a folder of other pictures, since they hold old copies of those."""
    paths = [PurePosixPath(file.name) for file in files]
    with_manifest = {path.parent for path in paths if path.name == FILE_NAME and path.parent.name}
    exports = with_manifest & {path.parent.parent for path in paths if path.parent.name == _CARD_FOLDER}
    outside = [file for file, path in zip(files, paths, strict=True) if exports.isdisjoint(path.parents)]
    if not any(isinstance(file, SourceFile) for file in outside):
        return list(files)
    return [*outside, *(Skipped(str(folder), "an export; import it by itself") for folder in sorted(exports))]


def _without_printed_copies(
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


def card_sources(
    sources: Sequence[Path], library_root: Path, scratch: Path
) -> tuple[list[SourceFile | Skipped], dict[str, Card]]:
    """The files that an import takes or passes over, and what exports among the sources say of their cards."""
    files = _without_inner_exports(list_sources(sources, library_root, scratch))
    exported = _exported_cards(sources, scratch)
    return _without_printed_copies(files, exported), exported


def with_exported_tags(card_set: CardSet, new_numbers: Collection[int], exported: Mapping[str, Card]) -> CardSet:
    def tagged(card: Card) -> Card:
        if card.number not in new_numbers or card.source is None or card.source not in exported:
            return card
        known = exported[card.source]
        tags = tuple(dict.fromkeys([*card.tags, *known.tags]))
        return replace(card, tags=tags, title=card.title or known.title, artist=card.artist or known.artist)

    return replace(card_set, cards=tuple(map(tagged, card_set.cards)))
