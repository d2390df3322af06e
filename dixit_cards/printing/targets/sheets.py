"""The print target: a PDF of sheets to cut."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from dixit_cards.decks import sheet_marks
from dixit_cards.printing.export.job import Job, Options, Written
from dixit_cards.printing.faces.face import Face
from dixit_cards.printing.layout.duplex import Flip, back_layout
from dixit_cards.printing.layout.marks import cut_marks, shows_every_cut
from dixit_cards.printing.layout.sheet import REACH_MM, Layout, SheetSpec, lay_out
from dixit_cards.printing.pdf import drawing
from dixit_cards.printing.pdf.images import pdf_image
from dixit_cards.printing.pdf.writer import PdfFile
from dixit_cards.text import counted
from dixit_cards.workers import in_parallel

_PALE = 230

DUPLEX = {Flip.NONE: "/Simplex", Flip.LONG_EDGE: "/DuplexFlipLongEdge", Flip.SHORT_EDGE: "/DuplexFlipShortEdge"}


@dataclass(frozen=True)
class _Page:
    faces: Sequence[Face]
    layout: Layout
    caption: str
    is_back: bool


def sheet_spec(options: Options) -> SheetSpec:
    card = options.card
    return SheetSpec(options.paper, card.size, options.margin_mm, card.bleed_mm, options.gap_mm, options.grid_only)


def _pages(job: Job, layout: Layout) -> Iterator[_Page]:
    options, each = job.options, len(layout.slots)
    starts = range(0, len(job.pieces), each)
    for number, start in enumerate(starts, 1):
        pieces, caption = job.pieces[start : start + each], f"sheet {number} of {len(starts)}"
        yield _Page([piece.front for piece in pieces], layout, caption, is_back=False)
        if backs := [piece.back for piece in pieces if piece.back]:
            behind = back_layout(layout, options.paper, options.flip, options.offset)
            yield _Page(backs, behind, f"back of {caption}", is_back=True)


def _content(job: Job, page: _Page, names: dict[Face, str]) -> str:
    spec, slots = job.options.card, page.layout.slots[: len(page.faces)]
    mark = sheet_marks.BACK if page.is_back else sheet_marks.CARD
    parts = [drawing.card(face, names[face], slot, spec, mark) for face, slot in zip(page.faces, slots, strict=True)]
    if not page.is_back:  # on the back, a mark would show on the card as soon as the printer misses
        cuts = [slot.cut for slot in slots]
        parts.append(drawing.lines(cut_marks(cuts, sheet_spec(job.options).page, spec.bleed_mm, page.layout.label)))
    if page.layout.label:
        mixed = len({slot.quarter_turns for slot in slots}) > 1
        hint = "Cut between upright and turned cards first." if mixed and not page.is_back else "Print at 100%."
        parts.append(drawing.label(page.layout.label, job.name, page.caption, hint))
    return "\n".join(parts)


def _write(job: Job, file_name: str, pages: Sequence[_Page], flip: Flip) -> None:
    faces = list(dict.fromkeys(face for page in pages for face in page.faces))
    images = in_parallel(lambda face: pdf_image(face, job.options.draft), faces, job.progress, len(faces))
    with (job.staging / file_name).open("xb") as file:
        pdf = PdfFile(file, job.options.paper)
        references = {face: pdf.add_image(image) for face, image in zip(faces, images, strict=True)}
        for page in pages:
            names = {face: f"/Im{references[face]}" for face in page.faces}
            pdf.add_page(_content(job, page, names), {name: references[face] for face, name in names.items()})
        pdf.finish(job.name, DUPLEX[flip])


def _warnings(job: Job, layout: Layout) -> Iterator[str]:
    if not layout.label_in_reach:
        lost = "is in the margin, where a printer may not reach" if layout.label else "is left off"
        yield f"The cards fill the sheet, so its label with the scale bar {lost}."
    if any(piece.front.padding and min(piece.front.padding) > _PALE for piece in job.pieces):
        cuts, reach = [slot.cut for slot in layout.slots], sheet_spec(job.options).page.grown(-REACH_MM)
        if not shows_every_cut(cuts, cut_marks(cuts, reach, job.options.card.bleed_mm)):
            yield (
                f"Some cards have white edges, and some cuts are marked only within {REACH_MM:g} mm of the paper's "
                "edge. If your printer leaves those marks off, use --layout grid."
            )


def write_sheets(job: Job) -> Written:
    options, layout = job.options, lay_out(sheet_spec(job.options))
    pages = list(_pages(job, layout))
    fronts = [page for page in pages if not page.is_back]
    files = {"fronts.pdf": fronts, "backs.pdf": pages[1::2]} if options.split else {"sheets.pdf": pages}
    for file_name, own_pages in files.items():
        _write(job, file_name, own_pages, Flip.NONE if options.split else options.flip)
    edge = options.flip.replace("-", " ")
    sides = f" Print the fronts, turn the stack over its {edge}, and print the backs." if options.split else ""
    if options.flip is not Flip.NONE and not options.split:
        sides = f" Print on both sides, flipped on the {edge}."
    return Written(
        f"{counted(len(job.pieces), 'card')} of {options.card.size} on {counted(len(fronts), 'sheet')} "
        f"of {options.paper}, {len(layout.slots)} to a sheet",
        list(files),
        len(pages),
        f'Print at 100% ("actual size"), and measure the scale bar on the first sheet.{sides}',
        list(_warnings(job, layout)),
    )
