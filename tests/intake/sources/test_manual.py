from tests.support.docs import run_page
from tests.support.samples import picture
from tests.support.sources import sheet


def test_the_page_on_pdfs_and_grids_runs(dixit):
    picture(2).save("print-and-play.pdf")
    sheet([picture(number, (40, 60)) for number in range(64)], 10, 7)
    run_page(dixit, "pdfs.md")
