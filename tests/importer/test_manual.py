from tests.support.docs import run_page
from tests.support.samples import encoded, picture, picture_folder, write
from tests.support.sources import zipped


def test_the_page_on_importing_runs(dixit):
    picture_folder("scans", 84, (40, 60))
    write("friend.zip", zipped({"1.jpg": encoded(picture(1))}))
    picture(2).save("print-and-play.pdf")
    picture(3).save("photo.jpg")
    run_page(dixit, "importing.md")
