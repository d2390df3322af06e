from tests.support.docs import run_page
from tests.support.samples import picture_folder


def test_the_page_on_printing_runs(dixit):
    dixit("import", picture_folder("harmonies", 17, (40, 60)))
    dixit("merge", "dixit", "harmonies", "--name", "friday")
    dixit("export", "friday", "--out", "out")
    run_page(dixit, "printing.md")
