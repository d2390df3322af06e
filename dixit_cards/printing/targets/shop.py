"""The shop target: one file for each card and each back, with bleed."""

from dixit_cards import limits
from dixit_cards.errors import DixitError
from dixit_cards.geometry import MM_PER_INCH
from dixit_cards.pictures.encoding import encode
from dixit_cards.pictures.formats import suffix_of
from dixit_cards.printing.export.job import Job, Written
from dixit_cards.printing.faces.face import Face, render
from dixit_cards.text import counted
from dixit_cards.workers import in_parallel


def write_shop_files(job: Job) -> Written:
    spec, dpi = job.options.card, job.options.dpi
    width, height = (round(side / MM_PER_INCH * dpi) for side in (spec.inked.width, spec.inked.height))
    if width * height > limits.PICTURE_PIXELS:
        raise DixitError(f"{width} x {height} pixels a card are past the limit for a picture. Lower --dpi.")
    folder = job.staging / "shop"
    folder.mkdir()

    def write(face: Face) -> str:
        content = encode(render(face, spec, (width, height)), lossy=True, dpi=dpi)
        (path := folder / f"{face.path.stem}{suffix_of(content)}").write_bytes(content)
        return f"{folder.name}/{path.name}"

    faces = [*(piece.front for piece in job.pieces), *job.backs]
    files = list(in_parallel(write, faces, job.progress, len(faces)))
    return Written(
        f"{counted(len(job.pieces), 'card')} and {counted(len(job.backs), 'back')}, each {width} x {height} pixels",
        files,
        next_step=f"Tell the shop: cut to {spec.size}, {spec.bleed_mm:g} mm bleed on each side, {dpi} dpi, sRGB.",
    )
