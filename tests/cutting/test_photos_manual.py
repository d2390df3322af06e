from tests.support.docs import run_page
from tests.support.samples import encoded, picture, write
from tests.support.tabletop import Scene, photograph


def test_the_page_on_photos_runs(dixit):
    for name, numbers in (("photos/1.jpg", (1, 2, 3)), ("table.jpg", (3, 9, 1))):
        write(name, encoded(photograph([picture(number) for number in numbers], Scene(size=(1000, 750)))[0]))
    run_page(dixit, "photos.md")
