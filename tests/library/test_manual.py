import pytest

from tests.support.docs import blocks, run_page
from tests.support.samples import picture_folder, write


def test_the_page_on_the_library_runs(dixit):
    dixit("import", picture_folder("harmonies", 24, (40, 60)))
    dixit("import", picture_folder("homemade", 2))
    run_page(dixit, "library.md")


@pytest.mark.slow
def test_the_page_on_decks_runs(dixit):
    run_page(dixit, "decks.md")


def test_the_recipe_in_the_manual_is_valid(dixit):
    (recipe,) = blocks("decks.md", "yaml")
    assert len(dixit("show", write("recipe.yaml", recipe), "--json").json["cards"]) == 150
