"""PDFs that are written operator by operator. Lengths are in points, with y running up."""

import pikepdf

from tests.support.samples import encoded

A4, CARD = (595, 842), (200, 300)
PLACES = [(50, 450), (300, 450), (50, 100), (300, 100)]  # in reading order


def make_pdf(pages, images, size=A4, rotate=0, in_form=False, **entries):
    """`pages` are content streams that call `images` by name."""
    pdf, name = pikepdf.new(), pikepdf.Name
    objects = {
        f"/{key}": pdf.make_stream(
            encoded(image, quality=90),
            Subtype=name.Image,
            Width=image.width,
            Height=image.height,
            ColorSpace=name.DeviceRGB,
            BitsPerComponent=8,
            Filter=name.DCTDecode,
            **entries,
        )
        for key, image in images.items()
    }
    font = {"/Type": name.Font, "/Subtype": name.Type1, "/BaseFont": name.Helvetica}
    for content in pages:
        page = pdf.add_blank_page(page_size=size)
        page.Resources = pikepdf.Dictionary(XObject=objects, Font={"/F": font})
        page.Rotate = rotate
        if in_form:
            matrix = [2, 0, 0, 2, 0, 0]
            form = pdf.make_stream(content.encode(), Subtype=name.Form, BBox=[0, 0, *size], Matrix=matrix)
            form.Resources, page.Resources = page.Resources, pikepdf.Dictionary(XObject={"/Form": form})
            content = "0.45 0 0 0.45 20 30 cm /Form Do"
        page.Contents = pdf.make_stream(content.encode())
    pdf.save("cards.pdf")
    return "cards.pdf"


def put(key, place, size=CARD):
    return f"q {size[0]} 0 0 {size[1]} {place[0]} {place[1]} cm /{key} Do Q "


def text(words, x, y, size=12):
    return f"0 g BT /F {size} Tf {x} {y} Td ({words}) Tj ET "


def page_of(keys):
    """Up to four cards, with a space for an empty place."""
    return "".join(put(key, place) for key, place in zip(keys, PLACES, strict=False) if key != " ")
