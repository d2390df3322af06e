from tests.support.docs import run_page
from tests.support.flatbed import BACKGROUNDS, compose
from tests.support.samples import encoded, picture, write


def test_the_page_on_photos_runs(dixit):
    write("flatbed/1.png", encoded(compose([picture(4)], BACKGROUNDS["light"], 1)[0], "PNG"))
    run_page(dixit, "photos.md")
