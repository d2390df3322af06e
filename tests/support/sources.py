"""Files as people bring them: from cameras, in archives and on sheets."""

import io
import zipfile

from PIL import Image

from tests.support.samples import encoded

# What a camera stored, given the upright picture.
STORED = {
    2: Image.Transpose.FLIP_LEFT_RIGHT,
    3: Image.Transpose.ROTATE_180,
    4: Image.Transpose.FLIP_TOP_BOTTOM,
    5: Image.Transpose.TRANSPOSE,
    6: Image.Transpose.ROTATE_90,
    7: Image.Transpose.TRANSVERSE,
    8: Image.Transpose.ROTATE_270,
}


def as_a_camera_stores(image, orientation, file_format="JPEG"):
    exif = Image.Exif()
    exif[0x0112] = orientation
    return encoded(image.transpose(STORED[orientation]) if orientation > 1 else image, file_format, exif=exif.tobytes())


def zipped(members):
    with zipfile.ZipFile(buffer := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return buffer.getvalue()


def sheet(cards, columns, rows, margin=0, gutter=0, ground="white", name="sheet.png"):
    width, height = cards[0].size
    size = (2 * margin + columns * (width + gutter) - gutter, 2 * margin + rows * (height + gutter) - gutter)
    image = Image.new("RGB", size, ground)
    for index, card in enumerate(cards):
        image.paste(card, (margin + index % columns * (width + gutter), margin + index // columns * (height + gutter)))
    image.save(name, quality=92)
    return name
