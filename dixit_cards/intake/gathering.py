"""Reading the sources of an import, up to pictures that are ready to become cards."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING

from dixit_cards import limits
from dixit_cards.errors import DixitError
from dixit_cards.intake.extracting import Cutting, extract
from dixit_cards.intake.found import Found, Remark, Skipped, Why, Yielded
from dixit_cards.intake.placing.syncing import Incoming, KnownFile
from dixit_cards.intake.preparing import Arrival, prepare
from dixit_cards.intake.sources.listing import Kind, SourceFile, list_sources, own_name
from dixit_cards.pictures.formats import FORMAT_NAMES
from dixit_cards.progress import Progress
from dixit_cards.storage.files import sha256_of
from dixit_cards.text import counted, indented, listed
from dixit_cards.workers import in_parallel

if TYPE_CHECKING:
    from dixit_cards.intake.previewing import Cut


@dataclass(frozen=True)
class Request:
    """An import as it was asked for."""

    sources: Sequence[Path]
    name: str | None = None
    back: Path | None = None
    cutting: Cutting = field(default_factory=Cutting)
    update: bool = False
    sync: bool = False
    as_card: str | None = None  # the card that the one picture is for
    crop: bool = False
    bleed_mm: float | None = None  # that the pictures carry already
    skip_bad: bool = False
    dry_run: bool = False
    preview: Path | None = None  # only with `dry_run`

    @property
    def changes_a_set(self) -> bool:
        return self.update or self.sync


@dataclass
class Gathered:
    fronts: list[Incoming] = field(default_factory=list)
    backs: list[Arrival] = field(default_factory=list)
    skipped: list[Skipped] = field(default_factory=list)
    unread: list[str] = field(default_factory=list)  # files that are there, but are damaged or were not opened
    warnings: list[str] = field(default_factory=list)
    cuts: "list[Cut]" = field(default_factory=list)  # only for a preview

    @property
    def arrivals(self) -> list[Arrival]:
        return [front for front in self.fronts if isinstance(front, Arrival)]


def check_count(cards: int) -> None:
    if cards > limits.CARDS_PER_SET:
        raise DixitError(f"more than the limit of {limits.CARDS_PER_SET:,} cards in one set. Import them as several.")


def _within_limit(yielded: Iterable[Yielded]) -> Iterator[Yielded]:
    cards = 0
    for item in yielded:
        if isinstance(item, Found) and not item.is_back:
            cards += 1
            check_count(cards)
        yield item


def source_files(request: Request, library_root: Path, scratch: Path) -> list[SourceFile | Skipped]:
    if request.back and not request.back.is_file():
        raise DixitError(f"--back {request.back}: no such file. Check the path.")
    files = list_sources(request.sources, library_root, scratch)
    check_count(sum(isinstance(file, SourceFile) for file in files) - 1)  # one may be the back
    if back := request.back:
        return [file for file in files if not (isinstance(file, SourceFile) and file.path.samefile(back))]
    return files


def _found_pictures(request: Request, files: Sequence[SourceFile | Skipped], scratch: Path) -> Iterator[Yielded]:
    if request.back:
        yield Found(own_name(request.back), request.back, is_back=True)
    yield from _within_limit(extract(files, request.cutting, scratch))


def _noting_cuts(found: Iterable[Yielded], cuts: "list[Cut]") -> Iterator[Yielded]:
    from dixit_cards.intake.previewing import cut_of

    for item in found:
        if cut := cut_of(item):
            cuts.append(cut)
        yield item


def _has_pages(file: SourceFile | Skipped) -> bool:
    return isinstance(file, SourceFile) and (file.kind is Kind.PDF or file.name.lower().endswith((".tif", ".tiff")))


def _expected_count(request: Request, files: Sequence[SourceFile | Skipped]) -> int:
    """For the progress bar. It is 0 where a file may hold any number of cards."""
    has_pdf = any(isinstance(file, SourceFile) and file.kind is Kind.PDF for file in files)
    if has_pdf or request.cutting != Cutting():
        return 0
    return len(files) + 1 if request.back else len(files)


def gather(
    request: Request, files: Sequence[SourceFile | Skipped], staging: Path, known: Collection[str], progress: Progress
) -> Gathered:
    """A file whose checksum is `known` is not decoded."""

    def prepared(item: Yielded) -> Incoming | Skipped | Remark:
        if not isinstance(item, Found):
            return item
        if known and not item.is_back and isinstance(item.content, Path):
            checksum = sha256_of(item.content)
            if checksum in known:
                return KnownFile(item.name, checksum)
        return prepare(item, staging, write=not request.dry_run, detailed=request.changes_a_set or request.cutting.scan)

    gathered = Gathered(unread=[file.name for file in files if isinstance(file, Skipped) and file.why is Why.LEFT_OUT])
    if request.cutting.pages and not any(map(_has_pages, files)):
        gathered.warnings.append("--pages has no effect, since no source is a PDF or a TIFF.")
    found = _found_pictures(request, files, staging)
    if request.preview:
        found = _noting_cuts(found, gathered.cuts)
    for item in in_parallel(prepared, found, progress, _expected_count(request, files)):
        if isinstance(item, Remark):
            if not (item.is_about_back and request.back):
                gathered.warnings.append(item.text)
        elif isinstance(item, Skipped):
            gathered.skipped.append(item)
        elif isinstance(item, Arrival) and item.is_back:
            gathered.backs.append(item)
        else:
            gathered.fronts.append(item)
    gathered.unread += [one.name for one in gathered.skipped if one.why in (Why.BAD, Why.NO_CARD)]
    return gathered


def refuse_unusable(request: Request, gathered: Gathered) -> None:
    has_pictures = bool(gathered.fronts or gathered.backs)
    if bad := [f"{one.name}: {one.reason}" for one in gathered.skipped if one.why is Why.BAD]:
        if not (request.skip_bad and has_pictures):
            mend = "Mend or remove what is listed" + (", or add --skip-bad to go on without it" if has_pictures else "")
            raise DixitError(
                f"{counted(len(bad), 'file')} cannot be read, so nothing was imported. {mend}.{indented(bad)}"
            )
        if not request.sync:
            gathered.warnings.append(
                "No number is kept for a file that was left out. Once mended, it joins with --update."
            )
    if not gathered.fronts and not (request.update and gathered.backs):
        seen = indented((f"{one.name}: {one.reason}" for one in gathered.skipped), most=5)
        where = listed(map(str, request.sources), most=3)
        if empty := [f"{one.name}: {one.reason}" for one in gathered.skipped if one.why is Why.NO_CARD]:
            raise DixitError(f"no card was found in {where}, so nothing was imported.{indented(empty, most=5)}")
        raise DixitError(f"no cards in {where}. Import takes pictures ({FORMAT_NAMES}) and PDFs.{seen}")
