"""The docs and the help cannot drift: their commands and recipes are run."""

import re
import shlex
import shutil
from pathlib import Path

import pytest
from PIL import Image

from dixit_cards.cli.app import COMMANDS
from tests.support.flatbed import BACKGROUNDS, compose
from tests.support.samples import encoded, picture, picture_folder, write
from tests.support.sources import sheet, zipped

ROOT = Path(__file__).parent.parent
PAGES = {path.name: path for path in (ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md")))}


def blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", PAGES[page].read_text("utf-8"), re.DOTALL)


def commands(page):
    return [shlex.split(line, comments=True)[1:] for block in blocks(page, "sh") for line in block.splitlines()]


def flags_of(dixit, command):
    return set(
        re.findall(r"--[a-z-]+", dixit(command, "--help").out.partition("Options:")[2].partition("Examples:")[0])
    )


@pytest.mark.parametrize("page", ["README.md", "importing.md", "decks.md", "printing.md", "playing.md", "rules.md"])
def test_the_commands_of_a_page_run_in_order(dixit, page):
    picture_folder("scans", 84, (40, 60))
    if page == "importing.md":
        write("friend.zip", zipped({"1.jpg": encoded(picture(1))}))
        picture(2).save("print-and-play.pdf")
        picture(3).save("photo.jpg")
        sheet([picture(number, (40, 60)) for number in range(64)], 10, 7)
        write("flatbed/1.png", encoded(compose([picture(4)], BACKGROUNDS["light"], 1)[0], "PNG"))
    if page in ("printing.md", "playing.md"):
        dixit(
            "import",
            *(f"scans/{number}.jpg" for number in range(1, 31 if page == "playing.md" else 18)),
            "--name",
            "harmonies",
        )
        dixit("merge", "dixit", "harmonies", "--name", "friday")
        dixit("export", "friday", "--out", "out")
    assert commands(page)
    for arguments in commands(page):
        # --strict is there to show a failure.
        dixit(*arguments, status=int("--strict" in arguments), typed="Ana\n\n")


def test_the_files_in_the_docs_are_valid(dixit):
    (recipe,), (scores,) = blocks("decks.md", "yaml"), blocks("playing.md", "yaml")
    assert len(dixit("show", write("recipe.yaml", recipe), "--json").json["cards"]) == 150
    assert dixit("score", write("scores.yaml", scores), "--json").json["scores"]["Ben"] == 5


@pytest.mark.parametrize(("name", "cards"), [("harmonies-merged", 168), ("harmonies-alone", 84), ("giant", 924)])
def test_the_example_recipes_pass_the_check(dixit, name, cards):
    shutil.copy(ROOT / "decks" / f"{name}.yaml", ".")
    assert dixit("check", f"{name}.yaml", "--players", 4, "--strict", "--json").json["cards"] == cards


@pytest.mark.parametrize("command", COMMANDS)
def test_a_command_has_examples_and_is_in_the_docs_with_all_its_flags_and_no_others(dixit, command):
    docs, flags = "".join(path.read_text("utf-8") for path in PAGES.values()), flags_of(dixit, command)
    examples = [shlex.split(line)[1:] for line in dixit(command, "--help").out.partition("Examples:")[2].splitlines()]
    assert any(example[:1] == [command] for example in examples)
    assert f"dixit {command}" in docs
    assert flags <= set(re.findall(r"--[a-z-]+", docs))
    for arguments in [*examples, *(arguments for page in PAGES for arguments in commands(page))]:
        assert arguments[:1] != [command] or {word for word in arguments if word.startswith("--")} <= flags


@pytest.mark.parametrize("page", PAGES)
def test_links_lead_somewhere(page):
    for target, _, anchor in (
        link.partition("#") for link in re.findall(r"\]\((\S+)\)", PAGES[page].read_text("utf-8"))
    ):
        path = PAGES[page].parent / target
        if path.suffix != ".md":
            assert Image.open(path).width > 300
            continue
        headings = re.findall(r"^#+ (.*)", path.read_text("utf-8"), re.MULTILINE)
        assert not anchor or anchor in [heading.lower().replace(" ", "-") for heading in headings]
