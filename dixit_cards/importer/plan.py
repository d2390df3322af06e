"""The plan of an import: the cuts of each source file, whether typed, remembered by the set, or found.

`plan_cuts` stores nothing. The finders load NumPy, OpenCV or PDFium, so each is imported only when a file needs it.
"""

from collections import Counter
from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from itertools import chain, groupby, repeat
from pathlib import Path, PurePosixPath

from dixit_cards.cards import CardSet
from dixit_cards.cutting.cuts import FORMAT, WHOLE_PAGE, Cut, Doubt, LeftOut, Page, Proposal, dump_pages, read_pages
from dixit_cards.cutting.cutter import Cutter, OpenFile, may_have_pages, open_file
from dixit_cards.cutting.found import Found, Kind, Skipped, SourceFile, Why, page_numbers, parse_grid
from dixit_cards.errors import DixitError, UsageError
from dixit_cards.importer.archives import is_back
from dixit_cards.importer.sync import KnownFile
from dixit_cards.pictures.formats import PictureError, picture_fault
from dixit_cards.storage import yamlfile
from dixit_cards.storage.files import sha256_of
from dixit_cards.storage.nodes import Node
from dixit_cards.text import caseless, counted, did_you_mean, listed, quoted, tidy
from dixit_cards.workers import Progress, no_progress

FILE_NAME = "cuts.yaml"  # in the folder of a set


@dataclass(frozen=True)
class Cutting:
    """The flags that steer the finders, as they were typed."""

    grid: str | None = None
    count: int | None = None  # the cells to take, over all sheets
    scan: bool = False
    pages: str | None = None  # of each PDF or TIFF
    no_back: bool = False  # nothing is taken for a back, so every picture is a card
    back_is: str | None = None  # the label that a preview gives the picture that is the back: "2", "back2"


# What a set remembers


@dataclass(frozen=True)
class Remembered:
    """How one source file was cut."""

    source: str
    sha256: str
    cutting: Cutting | None  # None if a person gave the cuts
    pages: tuple[Page, ...]
    pictures: tuple[str, ...] = ()  # the checksum of what each cut gave


def _read_cutting(node: Node) -> Cutting:
    fields = node.fields(optional=vars(Cutting()))
    grid, pages, back_is = (fields[key].word() if key in fields else None for key in ("grid", "pages", "back_is"))
    scan, no_back = (key in fields and fields[key].boolean() for key in ("scan", "no_back"))
    return Cutting(grid, fields["count"].integer(least=1) if "count" in fields else None, scan, pages, no_back, back_is)


def recall(set_folder: Path | None) -> list[Remembered]:
    if set_folder is None or not (set_folder / FILE_NAME).is_file():
        return []
    root = yamlfile.load(set_folder / FILE_NAME, FORMAT)
    pages, memory = read_pages(root, is_typed=False), []
    for node in root.required("sources").items():
        fields = node.fields(["source", "sha256", "pictures"], ["found_with"])
        source, cutting = (
            fields["source"].word(),
            _read_cutting(fields["found_with"]) if "found_with" in fields else None,
        )
        own = tuple(page for page in pages if page.source == source)
        memory.append(Remembered(source, fields["sha256"].word(), cutting, own, fields["pictures"].texts()))
    return memory


def dump_memory(memory: Sequence[Remembered]) -> bytes:
    sources = []
    for one in memory:
        flags = one.cutting and yamlfile.Row({key: value for key, value in vars(one.cutting).items() if value})
        found_with = {} if flags is None else {"found_with": flags}
        sources.append({"source": one.source, "sha256": one.sha256, **found_with, "pictures": list(one.pictures)})
    return dump_pages((replace(page, left_out=()) for one in memory for page in one.pages), sources=sources)


# The plan


@dataclass
class Plan(Proposal):
    """The pages are in the order of the cards."""

    files: dict[str, SourceFile] = field(default_factory=dict)  # by the name that pages have as their source
    memory: dict[str, Remembered] = field(default_factory=dict)  # of the files that are cut
    cutter: Cutter = field(kw_only=True)

    def named_cuts(self) -> Iterator[tuple[str, Page, Cut]]:
        """With the name of its picture: that of a whole file, or one that ends in #1, #2, ... or #back."""
        counts: Counter[tuple[str, bool]] = Counter()
        for page in self.pages:
            file = self.files[page.source]
            for cut in page.cuts:
                counts[page.source, cut.back] += 1
                number = counts[page.source, cut.back]
                if file.kind is Kind.PICTURE and cut.as_card == WHOLE_PAGE:
                    yield file.name if page.number is None else f"{file.name}#{page.number}", page, cut
                else:
                    yield f"{file.name}#{back_label(number) if cut.back else number}", page, cut

    def _checksums(self, source: str) -> Iterator[str]:
        """What each cut gave the last time, if the file is as it was then."""
        return chain(self.memory[source].pictures if source in self.memory else (), repeat(""))

    def cut_out(
        self, synced: CardSet | None = None, intact: Collection[str] = ()
    ) -> Iterator[Found | KnownFile | Skipped]:
        """In a sync, an unchanged file is not opened for the pictures that are `intact`, nor for removed cards."""
        yield from self.skipped
        removed = {checksum for card in synced.removed for checksum in card.checksums} if synced else set()
        has_back = synced and synced.back and not picture_fault(synced.back)
        for source, cuts in groupby(self.named_cuts(), lambda named: named[1].source):
            items: list[KnownFile | tuple[str, Cut]] = []
            wanted = []
            for (name, page, cut), checksum in zip(cuts, self._checksums(source), strict=False):
                if checksum in intact and not cut.back:
                    items.append(KnownFile(name, checksum))
                elif not (checksum and has_back if cut.back else checksum in removed):
                    items.append((name, cut))
                    wanted.append((page.number, cut))
            try:
                paths = iter(self.cutter.pictures(self.files[source], wanted))
            except PictureError as error:
                yield Skipped(self.files[source].name, str(error), Why.BAD)
                continue
            yield from (one if isinstance(one, KnownFile) else Found(one[0], next(paths), one[1].back) for one in items)

    def to_remember(
        self, checksums: Mapping[str, str], earlier: Sequence[Remembered], is_sync: bool
    ) -> list[Remembered]:
        """`checksums` are those of the new pictures, by name. The cuts of a missing file stay: it may come back."""
        memory = {one.source: replace(one, pictures=()) if is_sync else one for one in earlier}
        named = {source: list(cuts) for source, cuts in groupby(self.named_cuts(), lambda named: named[1].source)}
        for source, pages in groupby(self.pages, lambda page: page.source):
            # A file that a person left without cuts stays out. One on which none were found is looked at again.
            if source in self.memory and (source in named or self.memory[source].cutting is None):
                pairs = zip(named.get(source, ()), self._checksums(source), strict=False)
                pictures = tuple(checksums.get(name, old) for (name, _, _), old in pairs)
                memory[source] = replace(self.memory[source], pages=tuple(pages), pictures=pictures)
        here = {one.sha256 for one in self.memory.values()}
        return [one for one in memory.values() if one.source in self.memory or one.sha256 not in here]

    def doubt_lines(self) -> list[str]:
        return [f"{doubt.cause}." + "".join(f"\n  {way}." for way in doubt.ways) for doubt in self.doubts]


class DoubtError(DixitError):
    """A refusal that a look at the pages can settle."""


def stop_on_doubt(plan: Plan) -> None:
    if plan.doubts:
        lines = "\n".join(plan.doubt_lines())
        raise DoubtError(
            f"nothing was imported, since the cuts are in doubt.\n{lines}\n"
            "--review opens the cuts in your browser, where you can correct them. "
            "--preview FILE shows the guess, and --yes takes it. "
            "--save-cuts FILE writes it for you to correct, and --cuts FILE reads it again."
        )


def back_label(number: int) -> str:
    """What a preview and `--back-is` call the first back, the second, and so on."""
    return "back" if number == 1 else f"back{number}"


def plan_cuts(
    files: Sequence[SourceFile | Skipped],
    cutting: Cutting,
    scratch: Path,
    *,
    typed: Sequence[Page] = (),
    memory: Sequence[Remembered] = (),
    has_back: bool = False,
    keep_landscape: bool = False,
    progress: Progress = no_progress,
) -> Plan:
    """`has_back` says that the back comes from elsewhere. `keep_landscape` leaves wide prints on a photo unturned."""
    plan = Plan(skipped=[file for file in files if isinstance(file, Skipped)], cutter=Cutter(scratch))
    names: Counter[str] = Counter()
    for file in (file for file in files if isinstance(file, SourceFile)):
        names[name := tidy(file.name)] += 1  # files from two folders may share a name
        plan.files[name if names[name] == 1 else f"{name} ({names[name]})"] = file
    if cutting.pages and not any(map(may_have_pages, plan.files.values())):
        plan.warnings.append("--pages has no effect, since no source is a PDF or a TIFF.")

    given = _typed_pages(typed, plan.files)
    cutting = _settle_given(plan, given, memory, cutting)
    unnamed = [source for source in plan.files if source not in given and not is_back(source)]
    if typed and unnamed and not memory:
        plan.warnings.append(f"The cuts do not name {listed(unnamed, most=3)}, which is imported as without them.")
    _find(plan, given, cutting, has_back or bool(cutting.back_is), keep_landscape, progress)
    order = {source: place for place, source in enumerate(plan.files)}
    plan.pages.sort(key=lambda page: order[page.source])
    _keep_one_back(plan, given, cutting)
    for page in plan.pages:
        file = plan.files[page.source]
        is_cut = page.number is not None or [cut.as_card for cut in page.cuts] != [WHOLE_PAGE]
        if page.source not in plan.memory and (is_cut or page.source in given):
            how = None if page.source in given else cutting
            plan.memory[page.source] = Remembered(page.source, sha256_of(file.path), how, ())
    return plan


def _typed_pages(typed: Sequence[Page], sources: Collection[str]) -> dict[str, list[Page]]:
    """By their source, which people may type with more or fewer of its folders, or with other capitals."""

    def parts(name: str) -> tuple[str, ...]:
        return PurePosixPath(caseless(name).replace("\\", "/")).parts[::-1]

    given: dict[str, list[Page]] = {}
    for page in typed:
        name, own = page.source, parts(page.source)
        near = (one for one in sources if all(a == b for a, b in zip(own, parts(one), strict=False)))
        found = [name] if name in sources else list(near)
        if len(found) > 1:
            raise DixitError(f"the cuts name {quoted(name)}, which may be {listed(found, 'or', most=3)}. Say which.")
        if not found:
            mend = did_you_mean(name, sources) or " Name that file as a SOURCE too, or take it out of the cuts."
            raise DixitError(f"the cuts name {quoted(name)}, which is not among the sources.{mend}")
        given.setdefault(found[0], []).append(replace(page, source=found[0]))
    return given


def _settle_given(plan: Plan, given: dict[str, list[Page]], memory: Sequence[Remembered], cutting: Cutting) -> Cutting:
    """Add to `given` the remembered cuts that still stand. Returns the flags for finding the others."""
    by_checksum, by_name = {one.sha256: one for one in memory}, {one.source: one for one in memory}
    found_before: dict[str, Remembered] = {}
    flags = cutting
    for source, file in plan.files.items() if memory else ():
        if source in given:
            continue
        checksum = sha256_of(file.path)
        old = by_name.get(source)
        if not old or old.sha256 != checksum:  # its name counts first, since a copy of it may have other cuts
            old = by_checksum.get(checksum, old)
        if not old:
            continue
        pages = tuple(replace(page, source=source) for page in old.pages)
        now = replace(old, source=source, sha256=checksum, pages=pages)
        if old.cutting is None:
            if checksum != old.sha256:
                now = replace(now, pictures=())
            if checksum != old.sha256 and any(cut.as_card != WHOLE_PAGE for page in pages for cut in page.cuts):
                afresh = "to find them afresh, use --save-cuts FILE without --sync or --update, and then --cuts FILE"
                plan.doubts.append(
                    Doubt(f"{source} has changed since you gave its cuts, which may not fit now", (afresh,), pages)
                )
            given[source], plan.memory[source] = list(pages), now
            continue
        flags = old.cutting if cutting == Cutting() else cutting
        if checksum == old.sha256 and flags == old.cutting:
            found_before[source] = now
    others = (source for source in plan.files if source not in given and not is_back(source))
    are_found_together = flags.grid or flags.back_is  # copies, backs and counts then run over several files
    if not are_found_together or all(source in found_before for source in others):
        given |= {source: list(one.pages) for source, one in found_before.items()}
        plan.memory |= found_before
    return flags


def _pages_of(source: str, opened: OpenFile, cutting: Cutting) -> list[Page]:
    if opened.page_count is None:
        return [Page(source)]
    numbers = page_numbers(source, opened.page_count, cutting.pages)
    return [Page(source, number) for number in numbers if not opened.is_thumbnail(number)]


def _find(
    plan: Plan, given: Mapping[str, list[Page]], cutting: Cutting, has_back: bool, landscape: bool, progress: Progress
) -> None:
    """Each PDF is a document by itself. The picture files of a grid are one together."""
    grid, count = parse_grid(cutting.grid) if cutting.grid else None, cutting.count
    documents: list[list[str]] = []
    for done, (source, file) in enumerate(plan.files.items()):
        is_picture = file.kind is Kind.PICTURE
        if source in given:
            plan.pages += given[source]
        elif cutting.scan:
            _find_loose_cards(plan, source, cutting, landscape)
            progress(done + 1, len(plan.files))
        elif is_picture and (not grid or is_back(file.name)):
            _take_whole(plan, source, cutting)
        elif is_picture and documents and plan.files[documents[-1][0]].kind is Kind.PICTURE:
            documents[-1].append(source)
        else:
            documents.append([source])
    for sources in documents:
        from dixit_cards.cutting.sheets import Document

        document = Document(grid, plan.cutter, cutting.no_back, has_back, count, progress)
        for source in sources:
            with _noting_damage(plan, source), open_file(plan.files[source]) as opened:
                document.add(opened, _pages_of(source, opened, cutting))
        plan.extend(document.propose())
        count = document.count
    if documents and count and cutting.count:
        cells = counted(cutting.count - count, "cell")
        plan.warnings.append(f"--count is {cutting.count}, but the sheets have only {cells} for cards.")


@contextmanager
def _noting_damage(plan: Plan, source: str) -> Iterator[None]:
    try:
        yield
    except PictureError as error:
        plan.skipped.append(Skipped(plan.files[source].name, str(error), Why.BAD))


def _take_whole(plan: Plan, source: str, cutting: Cutting) -> None:
    file, pages = plan.files[source], [Page(source)]
    with _noting_damage(plan, source):
        if may_have_pages(file):
            with open_file(file) as opened:
                pages = _pages_of(source, opened, cutting)
        cut = replace(WHOLE_PAGE, back=is_back(file.name) and not cutting.no_back and pages == [Page(source)])
        plan.pages += [replace(page, cuts=(cut,)) for page in pages]


def _find_loose_cards(plan: Plan, source: str, cutting: Cutting, keep_landscape: bool) -> None:
    from dixit_cards.cutting.photos.finder import propose

    file = plan.files[source]
    with _noting_damage(plan, source), open_file(file) as opened:
        for page in _pages_of(source, opened, cutting):
            with opened.page(page.number) as open_page:
                found = propose(page, open_page.image(), keep_landscape)
                if is_back(file.name) and page.number is None and not cutting.no_back:
                    cut = next(iter(found.pages[0].cuts), WHOLE_PAGE)
                    found = Proposal([replace(page, cuts=(replace(cut, back=True),))])
                plan.cutter.from_page(file, page.number, open_page, found.pages[0].cuts)  # while it is decoded
            plan.extend(found)


def _keep_one_back(plan: Plan, given: Collection[str], cutting: Cutting) -> None:
    """Of the backs that were found, a set takes that of --back-is, or else the first."""
    wanted = "".join((cutting.back_is or "back").lower().split()).lstrip("#0")
    cards = backs = others = 0
    for at, page in enumerate(plan.pages):
        cuts, left_out = [], list(page.left_out)
        for cut in page.cuts:
            cards, backs = cards + (not cut.back), backs + cut.back
            label = back_label(backs) if cut.back else str(cards)
            is_a_file = cut.as_card == WHOLE_PAGE and page.number is None  # the import names further files of backs
            if page.source in given:
                cuts.append(cut)
            elif label == wanted or not cut.back or (is_a_file and not cutting.back_is):
                cuts.append(replace(cut, back=cut.back or label == wanted))
            else:
                left_out.append(LeftOut(cut, label))
                others += 1
        plan.pages[at] = replace(page, cuts=tuple(cuts), left_out=tuple(left_out))
    labels = [*map(str, range(1, cards + 1)), *map(back_label, range(1, backs + 1))]
    if cutting.back_is and wanted not in labels and not plan.memory:
        there_are = f"{counted(cards, 'card')} and {counted(backs, 'back')}"
        raise UsageError(
            f"--back-is {quoted(cutting.back_is)} names none of the {there_are}. --preview FILE shows their labels."
        )
    if others and not cutting.back_is:
        plan.warnings.append(
            f"There are {others + 1} different backs, and a set takes the first. "
            "--back-is back2 takes the second, and --no-back takes them all for cards."
        )
