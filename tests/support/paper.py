"""Looking at a PDF from the outside: rendered by PDFium, which shares no code with the writer."""

import colorsys

import numpy as np
import pypdfium2
from PIL import Image

from tests.support.samples import encoded, write

PER_MM = 8


def render(path, index=0, per_mm=PER_MM):
    """A page at exactly `per_mm` pixels to the millimetre."""
    page = pypdfium2.PdfDocument(path)[index]
    scale, (width, height) = per_mm * 25.4 / 72, page.get_size()
    size = round(width * scale), round(height * scale)
    bitmap = pypdfium2.PdfBitmap.new_native(*size, pypdfium2.raw.FPDFBitmap_BGRx)
    bitmap.fill_rect((255, 255, 255, 255), 0, 0, *size)
    matrix, clip = pypdfium2.raw.FS_MATRIX(scale, 0, 0, scale, 0, 0), pypdfium2.raw.FS_RECTF(0, 0, *size)
    pypdfium2.raw.FPDF_RenderPageBitmapWithMatrix(bitmap, page, matrix, clip, 0)
    return bitmap.to_pil().convert("RGB")


def text_of(path, index=0):
    return pypdfium2.PdfDocument(path)[index].get_textpage().get_text_range()


def hue(number):
    return tuple(round(255 * part) for part in colorsys.hsv_to_rgb(number * 0.077 % 1, 0.8, 0.85))


def marked_card(colour, size=(200, 300)):
    """One colour, with a black square near the top left that tells which way it lies."""
    image = Image.new("RGB", size, colour)
    image.paste("black", (size[0] // 8, size[1] // 12, size[0] * 3 // 8, size[1] // 4))
    return image


def marked_set(dixit, name, numbers, back=None, size=(200, 300)):
    for number in numbers:
        write(f"{name}/{number}.png", encoded(marked_card(hue(number), size), "PNG"))
    if back is not None:
        marked_card(hue(back)).save(f"{name}/back.png")
    dixit("import", name)


def box_of(page, colour, least=20):
    """Left, top, right and bottom, in pixels, of the rows and columns with more than `least` pixels of this colour."""
    pixels = np.asarray(page)
    near = np.logical_and.reduce([np.abs(pixels[..., band].astype(np.int16) - colour[band]) < 10 for band in range(3)])
    xs, ys = np.flatnonzero(near.sum(axis=0) > least), np.flatnonzero(near.sum(axis=1) > least)
    return int(xs[0]), int(ys[0]), int(xs[-1]) + 1, int(ys[-1]) + 1


def sides_mm(box, per_mm=PER_MM):
    return sorted([(box[2] - box[0]) / per_mm, (box[3] - box[1]) / per_mm])
