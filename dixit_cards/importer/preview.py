"""An import before it is stored: a picture of each page or photo with its cuts, and what became of each."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from enum import Enum
from itertools import chain, groupby
from pathlib import Path

from PIL import Image

from dixit_cards.cutting.cuts import COPY, WHOLE_PAGE, Cut, Page
from dixit_cards.cutting.cutter import open_file
from dixit_cards.cutting.found import Why
from dixit_cards.errors import DixitError
from dixit_cards.geometry import Size
from dixit_cards.importer.plan import Plan
from dixit_cards.importer.report import Summary
from dixit_cards.pictures.formats import PictureError
from dixit_cards.proofs import check_proof_path, is_pdf, save_proof
from dixit_cards.text import counted, shell_word

_WHOLE_PICTURE_PX = 400  # enough where nothing was cut

Numbers = Sequence[tuple[str, int]]  # the name of each new card, and the number that it gets in the set


class Role(Enum):
    """The value is the colour. These three differ for colour-blind eyes too."""

    CARD = "#0072b2"
    BACK = "#7a1fa2"
    LEFT_OUT = "#d55e00"


def check_preview_path(path: Path, sources: Sequence[Path], overwrite: bool) -> None:
    if any(path.resolve().is_relative_to(source.resolve()) for source in sources):
        raise DixitError(f"--preview {path} lies among the sources, where it would be imported. Name another place.")
    check_proof_path(path, "--preview", overwrite)


_Outcome = tuple[Cut, str, Role]  # with its label


def _role_of(label: str) -> Role:
    """Of something that a finder left out."""
    if label.startswith("back"):
        return Role.BACK
    return Role.CARD if label == COPY else Role.LEFT_OUT


def _outcomes(plan: Plan, numbers: Numbers | None) -> dict[Page, list[_Outcome]]:
    waiting: dict[str, list[int]] = {}  # files from two folders may share a name
    for name, number in numbers or ():
        waiting.setdefault(name, []).append(number)
    outcomes = {page: [(one.cut, one.label, _role_of(one.label)) for one in page.left_out] for page in plan.pages}
    cards = 0
    for name, page, cut in plan.named_cuts():
        cards += not cut.back
        if cut.back:
            label, role = "back", Role.BACK
        elif numbers is None:
            label, role = str(cards), Role.CARD
        elif waiting.get(name):
            number = waiting[name].pop(0)
            label, role = str(number) if number == cards else f"{number} (#{cards})", Role.CARD
        else:
            label, role = "not added", Role.LEFT_OUT
        outcomes[page].append((cut, label, role))
    return {page: own or [(WHOLE_PAGE, "no card found", Role.LEFT_OUT)] for page, own in outcomes.items()}


def page_pictures(plan: Plan, pages: Sequence[Page], side_px: int) -> Iterator[tuple[Page, Image.Image]]:
    """One at a time, and each file is opened once. A file that cannot be read is left out; import names it."""
    for source, own in groupby(pages, lambda page: page.source):
        with suppress(PictureError), open_file(plan.files[source]) as opened:
            for page in own:
                with opened.page(page.number) as open_page:
                    yield page, open_page.glance(side_px)


def _marked(name: str, image: Image.Image, outcomes: Sequence[_Outcome]) -> Image.Image:
    from dixit_cards.proofs.marked_page import Mark, marked_page

    size = Size(image.width - 1, image.height - 1)
    marks = [
        Mark(cut.on(size), label, role.value, is_veiled=role is Role.LEFT_OUT or label == COPY)
        for cut, label, role in outcomes
    ]
    return marked_page(name, image, marks)


def write_preview(path: Path, plan: Plan, numbers: Numbers | None = None) -> bool:
    """Draw every page. Returns whether there was one.

    Where a card's number differs from the count of the cuts, which --back-is takes, both are shown.
    Without `numbers`, only the count is.
    """
    from dixit_cards.proofs.marked_page import page_side_px  # loads the fonts, which a plain import does not need

    outcomes = _outcomes(plan, numbers)
    side_px = page_side_px(pages_in_memory=1 if is_pdf(path) else max(1, len(outcomes)))
    if not plan.memory:
        side_px = min(side_px, _WHOLE_PICTURE_PX)
    pages = (
        _marked(replace(page, source=plan.files[page.source].name).name, image, outcomes[page])
        for page, image in page_pictures(plan, plan.pages, side_px)
    )
    first = next(pages, None)
    if first is None:
        return False
    save_proof(path, chain([first], pages))
    return True


def summary_of_cuts(plan: Plan, path: Path) -> Summary:
    """What `--save-cuts` reports."""
    count = sum(len(page.cuts) for page in plan.pages)
    unread = [f"{one.name}: {one.reason}." for one in plan.skipped if one.why in (Why.BAD, Why.NO_CARD)]
    warnings = [*unread, *plan.warnings, *(f"In doubt: {line}" for line in plan.doubt_lines())]
    lines = [
        f"Wrote {counted(count, 'cut')} on {counted(len(plan.pages), 'page')} to {path}. Nothing was stored.",
        f"Correct it, and import again with --cuts {shell_word(path)}",
    ]
    document = {"file": path, "pages": len(plan.pages), "cuts": count, "warnings": warnings}
    return Summary(document, warnings=warnings, lines=lines)
