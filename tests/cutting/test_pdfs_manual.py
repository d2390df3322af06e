from tests.support.docs import run_page
from tests.support.pdfs import make_pdf, page_of
from tests.support.samples import picture
from tests.support.sources import sheet


def test_the_page_on_pdfs_and_grids_runs(dixit, tmp_path):
    (tmp_path / make_pdf([page_of("ab")], {key: picture(key) for key in "ab"})).rename("print-and-play.pdf")
    sheet([picture(number, (40, 60)) for number in range(64)], 10, 7)
    run_page(dixit, "pdfs.md")
