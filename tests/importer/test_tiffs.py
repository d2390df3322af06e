import pytest
from PIL import TiffImagePlugin

from tests.support.samples import assert_shows, picture

PAGES = [picture(number, (40 + 2 * number, 60 + 3 * number)) for number in range(4)] + [picture(9, (46, 69))]


@pytest.mark.parametrize("compression", ["raw", "tiff_lzw"])
def test_every_page_is_read(dixit, compression):
    PAGES[0].save("pages.tif", save_all=True, append_images=PAGES[1:], compression=compression)
    dixit("import", "pages.tif")
    assert_shows(dixit, "pages", PAGES, within=1)


def test_pages_picks_the_pages_of_a_tiff(dixit):
    PAGES[0].save("pages.tif", save_all=True, append_images=PAGES[1:])
    dixit("import", "pages.tif", "--pages", "even")
    assert_shows(dixit, "pages", PAGES[1::2], within=1)


def test_a_thumbnail_in_a_tiff_is_no_card(dixit):
    with TiffImagePlugin.AppendingTiffWriter("pages.tif", new=True) as file:
        for page, subfile_type in zip(PAGES, (0, 1), strict=False):
            page.save(file, "TIFF", tiffinfo={254: subfile_type})
            file.newFrame()
    dixit("import", "pages.tif")
    assert_shows(dixit, "pages", PAGES[:1], within=1)
