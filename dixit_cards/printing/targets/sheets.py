"""The print target: a PDF of sheets to cut."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache

from dixit_cards.geometry import MM_PER_INCH
from dixit_cards.pictures.fit import CardSpec
from dixit_cards.pictures.orientation import UPRIGHT
from dixit_cards.pictures.pdf_writer import (
    BACK_MARK,
    CARD_MARK,
    PdfFile,
    PdfImage,
    draft_image,
    pdf_image,
)
from dixit_cards.printing import pdf_page
from dixit_cards.printing.calibration import offset_for
from dixit_cards.printing.faces import StagedFace
from dixit_cards.printing.layout import (
    Flip,
    Layout,
    Marks,
    Offset,
    SheetSpec,
    back_layout,
    back_marks,
    front_marks,
    lay_out,
)
from dixit_cards.printing.style import Arrangement, Options, card_spec
from dixit_cards.printing.targets import PAPER_OPTIONS, Job, Result, Target
from dixit_cards.text import counted, listed
from dixit_cards.workers import in_parallel

_OPTIONS = PAPER_OPTIONS | {"paper", "margin_mm", "gap_mm", "layout", "marks", "backs", "offset", "split", "draft"}
_DRAFT_DPI = 90


@dataclass(frozen=True)
class _Setup:
    sheet: SheetSpec
    layout: Layout
    flip: Flip
    offset: Offset
    is_split: bool  # fronts and backs go to a file each
    is_draft: bool


@dataclass(frozen=True)
class _Page:
    faces: Sequence[StagedFace]
    layout: Layout
    caption: str
    is_back: bool


def _pages(job: Job, setup: _Setup) -> Iterator[_Page]:
    per_sheet = len(setup.layout.slots)
    starts = range(0, len(job.pieces), per_sheet)
    for number, start in enumerate(starts, 1):
        pieces, caption = job.pieces[start : start + per_sheet], f"sheet {number} of {len(starts)}"
        yield _Page([piece.front for piece in pieces], setup.layout, caption, is_back=False)
        if backs := [piece.back for piece in pieces if piece.back]:
            behind = back_layout(setup.layout, setup.sheet.paper, setup.flip, setup.offset)
            yield _Page(backs, behind, f"back of {caption}", is_back=True)


@lru_cache(maxsize=4)  # all full sheets have the same marks
def _marks(sheet: SheetSpec, layout: Layout, cards: int, is_back: bool) -> str:
    cuts = [slot.cut for slot in layout.slots[:cards]]
    if is_back:
        return pdf_page.cut_marks(back_marks(sheet.marks, cuts, sheet.page, layout.label))
    reach = sheet.page.grown(-sheet.reach_mm)
    return pdf_page.cut_marks(front_marks(sheet.marks, cuts, sheet.page, reach, sheet.bleed_mm, layout.label))


def _content(job: Job, setup: _Setup, page: _Page, names: Mapping[StagedFace, str]) -> str:
    slots, parts = page.layout.slots[: len(page.faces)], []
    mark = BACK_MARK if page.is_back else CARD_MARK
    for staged, slot in zip(page.faces, slots, strict=True):
        orientation = UPRIGHT if setup.is_draft else staged.orientation
        parts.append(pdf_page.card(staged.laid, names[staged], orientation, slot, mark))
        if job.options.ids and not page.is_back:
            parts.append(pdf_page.card_id(staged.face.card.id, slot, job.spec))
    parts.append(_marks(setup.sheet, page.layout, len(slots), page.is_back))
    if page.layout.label:
        is_mixed = len({slot.quarter_turns for slot in slots}) > 1
        hint = "Cut between upright and turned cards first." if is_mixed and not page.is_back else "Print at 100%."
        parts.append(pdf_page.label(page.layout.label, job.deck.name, page.caption, hint))
    return "\n".join(parts)


def _image(staged: StagedFace, is_draft: bool) -> PdfImage:
    if not is_draft:
        return pdf_image(staged.printed)
    on_card = staged.laid.fitting.art.picture
    upright_width_mm = on_card.height if staged.laid.is_turned else on_card.width
    return draft_image(staged.printed, upright_width_mm / MM_PER_INCH * _DRAFT_DPI)


def _write_pdf(job: Job, setup: _Setup, file_name: str, pages: Sequence[_Page]) -> None:
    faces = list(dict.fromkeys(face for page in pages for face in page.faces))
    images = in_parallel(lambda face: _image(face, setup.is_draft), faces, job.progress, len(faces))
    with (job.staging / file_name).open("xb") as file:
        pdf = PdfFile(file)
        references = {face: pdf.add_image(image) for face, image in zip(faces, images, strict=True)}
        for page in pages:
            names = {face: f"/Im{references[face]}" for face in page.faces}
            on_page = {name: references[face] for face, name in names.items()}
            pdf.add_page(setup.sheet.paper, _content(job, setup, page, names), on_page)
        pdf.finish(job.deck.name, pdf_page.DUPLEX[Flip.NONE if setup.is_split else setup.flip])


def _page_is_the_card(job: Job, setup: _Setup) -> bool:
    return len(setup.layout.slots) == 1 and setup.layout.label is None


def _warnings(job: Job, setup: _Setup) -> Iterator[str]:
    layout = setup.layout
    if _page_is_the_card(job, setup):
        return
    if not layout.label_in_reach:
        lost = "is in the margin, where a printer may not reach" if layout.label else "is left off"
        yield f"The cards fill the sheet, so its label with the scale bar {lost}."


def _next_steps(job: Job, setup: _Setup) -> Iterator[str]:
    if any(setup.offset):
        yield f"The backs are moved by {setup.offset} mm."
    if setup.layout.label_in_reach:
        yield 'Print at 100% ("actual size"), and measure the scale bar on the first sheet.'
    else:
        yield f'Print at 100% ("actual size"), and check that the first card measures {job.spec.size}.'
    edge = setup.flip.replace("-", " ")
    if setup.is_split:
        yield f"Print the fronts, turn the stack over its {edge}, and print the backs."
    elif setup.flip is not Flip.NONE:
        yield f"Print on both sides, flipped on the {edge}."


def _sheet_spec(options: Options, spec: CardSpec) -> SheetSpec:
    return SheetSpec(
        paper=options.paper_size,
        card=spec.size,
        margin_mm=options.paper_margin_mm,
        bleed_mm=spec.bleed_mm,
        gap_mm=options.gap_mm or 0,
        grid_only=options.layout is Arrangement.GRID,
        marks=options.marks or Marks.TICKS,
    )


def _card_spec(options: Options, typed: Options) -> CardSpec:
    spec = card_spec(options)
    lay_out(_sheet_spec(options, spec))  # refuses a card that does not fit the paper
    return spec


def _setup(job: Job) -> _Setup:
    options, sheet = job.options, _sheet_spec(job.options, job.spec)
    if options.flip is Flip.NONE:
        return _Setup(sheet, lay_out(sheet), Flip.NONE, Offset(), False, bool(options.draft))
    offset = offset_for(job.library, options.flip, options.offset)
    return _Setup(sheet, lay_out(sheet), options.flip, offset, bool(options.split), bool(options.draft))


def _write(job: Job) -> Result:
    setup = _setup(job)
    pages = list(_pages(job, setup))
    fronts, backs = [page for page in pages if not page.is_back], [page for page in pages if page.is_back]
    files = {"fronts.pdf": fronts, "backs.pdf": backs} if setup.is_split else {"sheets.pdf": pages}
    for file_name, own_pages in files.items():
        _write_pdf(job, setup, file_name, own_pages)
    summary = (
        f"{counted(len(job.pieces), 'card')} of {job.spec.size} on {counted(len(fronts), 'sheet')} "
        f"of {setup.sheet.paper}, {len(setup.layout.slots)} to a sheet"
    )
    paths = [job.out / name for name in files]
    lines = [f"Wrote {listed(map(str, paths))}: {summary}.", *_next_steps(job, setup)]
    return Result(lines, paths, list(_warnings(job, setup)), len(pages))


TARGET = Target("print", "your printer", _OPTIONS, _write, _card_spec)
