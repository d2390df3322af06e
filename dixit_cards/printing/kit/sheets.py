"""Writing kit.pdf: draw the parts, lay their pieces on as few sheets as will do, and add the marks and the backs."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field

from dixit_cards.errors import DixitError, UsageError
from dixit_cards.geometry import HAIR_MM, Rect, Size, bounds
from dixit_cards.pictures.pdf_writer import PdfFile
from dixit_cards.printing import pdf_page
from dixit_cards.printing.calibration import offset_for
from dixit_cards.printing.kit import box, leaflet, pieces
from dixit_cards.printing.kit.art import Cutout, Group, Kit, Words, kit_of
from dixit_cards.printing.kit.pen import Pen
from dixit_cards.printing.layout import LABEL_MM, REACH_MM, Flip, Layout, Marks, Slot, back_layout, front_marks
from dixit_cards.printing.targets import Job, Result
from dixit_cards.rules.rulesets import RuleSet
from dixit_cards.text import counted, did_you_mean, fold, listed, quoted

FILE_NAME = "kit.pdf"

_LOOSE_PARTS = {"votes": pieces.votes, "numbers": pieces.numbers, "track": pieces.track, "rules": leaflet.rules}
_PARTS = (*_LOOSE_PARTS, "box", "dividers")
_GAP_MM = 3  # between pieces of different sizes. Those of one size share their cuts
_MARK_MM = 6
_LABEL_ROOM_MM = LABEL_MM + 2
_LEAST_ROW_SHARE = 0.6  # a piece joins a row only if it has this much of its height, or it would be left alone there


@dataclass
class _Sheet:
    cutouts: list[Cutout] = field(default_factory=list)
    slots: list[Slot] = field(default_factory=list)

    def take(self, group: Group, area: Rect) -> bool:
        """Add the whole group, in rows after the last piece, if there is room."""
        if any(one.name == "Leaflet" for one in self.cutouts):  # which may go on plain paper
            return False
        slots = list(self.slots)
        for cutout in group:
            is_turned = cutout.size.width > area.width or cutout.size.height > area.height
            cut = _next_cut([slot.cut for slot in slots], cutout.size.swapped if is_turned else cutout.size, area)
            if cut is None:
                return False
            slots.append(Slot(cut, 1 if is_turned else 0))
        self.cutouts, self.slots = [*self.cutouts, *group], slots
        return True


def _next_cut(cuts: Sequence[Rect], size: Size, area: Rect) -> Rect | None:
    places = [(area.left, area.top)]
    if cuts:
        last = cuts[-1]
        gap = 0 if abs(last.width - size.width) + abs(last.height - size.height) < HAIR_MM else _GAP_MM
        beside = [(last.right + gap, last.top)] if size.height >= _LEAST_ROW_SHARE * last.height else []
        bottom = bounds(cuts).bottom
        places = [*beside, (area.left, bottom + (gap if bottom < last.bottom + HAIR_MM else _GAP_MM))]
    rects = (Rect.at(left, top, size) for left, top in places)
    return next((one for one in rects if one.right < area.right + HAIR_MM and one.bottom < area.bottom + HAIR_MM), None)


def _laid_out(groups: Sequence[Group], area: Rect, paper: Size) -> list[_Sheet]:
    """The tallest first, each on the first sheet that has room."""
    sheets: list[_Sheet] = []
    for group in sorted(groups, key=lambda group: (group[0].name != "Leaflet", -group[0].size.height)):
        if not any(sheet.take(group, area) for sheet in sheets):
            sheets.append(_Sheet())
            if not sheets[-1].take(group, area):
                raise DixitError(
                    f"the kit's {group[0].name.lower()} does not fit on {paper} paper within its margins. "
                    "Use a larger --paper or a smaller --margin, or choose other --parts."
                )
    return sheets


def _chosen_parts(typed: Sequence[str] | None) -> list[str]:
    names = [fold(name) for word in typed or _PARTS for name in word.replace(",", " ").split()]
    for name in names or [""]:
        if name not in _PARTS:
            raise UsageError(f"--parts takes {listed(_PARTS, 'or')}, not {quoted(name)}.{did_you_mean(name, _PARTS)}")
    return [name for name in _PARTS if name in names]


def _drawn(name: str, pen: Pen, slot: Slot) -> str:
    return "\n".join([f"/{name} BMC q {pdf_page.turning(slot.quarter_turns, slot.cut)}", *pen.operators, "Q EMC"])


def _marks(kind: Marks, cutouts: Sequence[Cutout], layout: Layout, page: Rect, label: Rect) -> Iterator[Rect]:
    """For a knife and a ruler. They stay near their pieces, and a box, which has no straight edge, gets none."""
    cuts = [slot.cut for slot in layout.slots]
    straight = [cut for cut, one in zip(cuts, cutouts, strict=True) if one.name not in ("Tray", "Lid")]
    for mark in front_marks(kind, cuts, page, page.grown(-REACH_MM), 0, label.grown(1)):
        for cut in straight:
            near = mark.overlap(cut.grown(_MARK_MM))
            is_on_its_side = any(abs(own - other) < HAIR_MM for own, other in zip(near, cut, strict=True))
            if min(near.size) >= 0 and is_on_its_side:
                yield near


def _pages(job: Job, kit: Kit, sheets: Sequence[_Sheet], paper: Size, area: Rect, flip: Flip) -> Iterator[str]:
    """With duplex, a sheet that needs no back has an empty one."""
    page, options = Rect.at(0, 0, paper), job.options
    band = Rect(area.left, area.bottom + _LABEL_ROOM_MM - LABEL_MM, area.right, area.bottom + _LABEL_ROOM_MM)
    offset = offset_for(job.library, flip, options.offset)
    for number, sheet in enumerate(sheets, 1):
        whole = bounds(slot.cut for slot in sheet.slots)
        layout = Layout(tuple(sheet.slots), None).moved(
            (area.width - whole.width) / 2, (area.height - whole.height) / 2
        )
        marks = _marks(options.marks or Marks.TICKS, sheet.cutouts, layout, page, band)
        label = pdf_page.label(band, kit.title, kit.words.sheet(number, len(sheets)), kit.words.how_to_make)
        fronts = (_drawn(one.name, one.front, slot) for one, slot in zip(sheet.cutouts, layout.slots, strict=True))
        yield "\n".join([pdf_page.cut_marks(marks), label, *fronts])
        if flip is not Flip.NONE:
            behind = zip(sheet.cutouts, back_layout(layout, paper, flip, offset).slots, strict=True)
            yield "\n".join(_drawn("Back", one.back, slot) for one, slot in behind if one.back)


def _advice(parts: Mapping[str, object], boxes: Sequence[box.Box], card_mm: float, flip: Flip) -> Iterator[str]:
    sides = "one side" if flip is Flip.NONE else f"both sides, flipped on the {flip.replace('-', ' ')}"
    yield f'Print on card stock, at 100% ("actual size"), on {sides}. Cut the solid lines, and fold the dashed ones.'
    if "box" in parts:
        sizes = listed(f"{one.floor.width:.0f} x {one.floor.height:.0f} x {one.depth_mm:.0f} mm" for one in boxes)
        yield (
            f"{counted(len(boxes), 'box', 'boxes')} of {sizes}, for cards of {card_mm:g} mm. "
            "Measure your pile before you print: --thickness and --sleeves adjust the box."
        )


def write_kit(job: Job, rules: RuleSet, words: Words) -> Result:
    options, chosen = job.options, _chosen_parts(job.options.parts)
    if options.thickness_mm == 0:
        raise UsageError(f"--thickness takes that of one card, such as {box.CARD_MM}, not 0.")
    paper, card_mm = options.paper_size, options.thickness_mm or box.CARD_MM
    area = Rect.at(0, 0, paper).grown(-options.paper_margin_mm)
    area = area._replace(bottom=area.bottom - _LABEL_ROOM_MM)
    kit = kit_of(job, rules, words, job.staging.parent)

    parts = {name: list(draw(kit)) for name, draw in _LOOSE_PARTS.items()}
    boxes = []
    if "box" in chosen:  # it holds every piece, also if it is printed apart from them
        loose = [one for groups in parts.values() for group in groups for one in group]
        boxes = box.plan_boxes(kit, loose, card_mm, bool(options.sleeves), area.size)
    parts |= {"box": list(box.nets(kit, boxes)), "dividers": list(pieces.dividers(kit))}
    parts = {name: parts[name] for name in chosen}
    sheets = _laid_out([group for groups in parts.values() for group in groups], area, paper)

    cutouts = [one for sheet in sheets for one in sheet.cutouts]
    flip = options.flip if any(one.back for one in cutouts) else Flip.NONE
    pages = list(_pages(job, kit, sheets, paper, area, flip))
    with (job.staging / FILE_NAME).open("xb") as file:
        pdf = PdfFile(file)
        images = {name: image for one in cutouts for name, image in one.front.images.items()}
        references = {name: pdf.add_image(image) for name, image in images.items()}
        for content in pages:
            pdf.add_page(paper, content, {name: one for name, one in references.items() if f"{name} " in content})
        pdf.finish(kit.title, pdf_page.DUPLEX[flip])

    path, counts = job.out / FILE_NAME, {name: sum(map(len, groups)) for name, groups in parts.items()}
    summary = f"{listed(parts)} for {len(kit.players)} players, on {counted(len(sheets), 'sheet')} of {paper}"
    lines = [f"Wrote {path}: {summary}.", *_advice(parts, boxes, card_mm, flip)]
    return Result(lines, [path], pages=len(pages), details={"pieces": counts, "target": rules.target})
