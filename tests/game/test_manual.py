from tests.support.docs import blocks, run_page
from tests.support.samples import picture_folder, write


def test_the_pages_on_playing_and_rules_run(dixit):
    dixit("import", picture_folder("harmonies", 30, (40, 60)))
    dixit("merge", "dixit", "harmonies", "--name", "friday")
    dixit("export", "friday", "--out", "out")
    run_page(dixit, "playing.md", typed="Ana\n\n")
    run_page(dixit, "rules.md")


def test_the_score_file_in_the_manual_is_valid(dixit):
    (scores,) = blocks("playing.md", "yaml")
    assert dixit("score", write("scores.yaml", scores), "--json").json["scores"]["Ben"] == 5
