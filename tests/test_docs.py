"""The docs and the help cannot drift: their commands and recipes are run."""

import re
import shlex
import shutil

import pytest
from PIL import Image

from dixit_cards.cli.app import COMMANDS
from tests.support.docs import PAGES, ROOT, commands, run_page
from tests.support.samples import picture_folder

EVERYWHERE = {"--help", "--json", "--library"}


def flags_of(dixit, command):
    """The flags that head a line of the command's help."""
    heads = re.findall(r"^  (-\S.*?)(?:  |$)", dixit(command, "--help").out, re.MULTILINE)
    return set(re.findall(r"--[a-z-]+", " ".join(heads))) | {"--library"}


def commands_named_in(text):
    return [name for name in re.findall(r"(?:dixit |`(?!dixit))([a-z]+)(?=[ `\n])", text) if name in COMMANDS]


def documented_flags(command):
    """The flags in sections that name the command. The first command of a page counts as named in all of it."""
    flags = set()
    for path in PAGES.values():
        text = path.read_text("utf-8")
        for section in re.split(r"^#+ ", text, flags=re.MULTILINE):
            if command in commands_named_in(text)[:1] + commands_named_in(section):
                others = rf"^dixit (?!{command}\b).*$"
                flags |= set(re.findall(r"--[a-z-]+", re.sub(others, "", section, flags=re.MULTILINE)))
    return flags


@pytest.mark.parametrize("command", COMMANDS)
def test_each_flag_is_documented_where_its_own_command_is(dixit, command):
    assert any(f"dixit {command}" in path.read_text("utf-8") for path in PAGES.values())
    assert flags_of(dixit, command) - documented_flags(command) - EVERYWHERE == set()


@pytest.mark.parametrize("command", COMMANDS)
def test_a_command_has_examples_and_no_example_has_a_flag_that_it_lacks(dixit, command):
    examples = [shlex.split(line)[1:] for line in dixit(command, "--help").out.partition("Examples:")[2].splitlines()]
    assert any(example[:1] == [command] for example in examples)
    flags = flags_of(dixit, command)
    for arguments in [*examples, *(arguments for page in PAGES for arguments in commands(page))]:
        assert arguments[:1] != [command] or {word for word in arguments if word.startswith("--")} <= flags


def test_the_commands_of_the_readme_run(dixit):
    picture_folder("scans", 84, (40, 60))
    run_page(dixit, "README.md")


@pytest.mark.parametrize(("name", "cards"), [("harmonies-merged", 168), ("harmonies-alone", 84), ("giant", 924)])
def test_the_example_recipes_pass_the_check(dixit, name, cards):
    shutil.copy(ROOT / "decks" / f"{name}.yaml", ".")
    assert dixit("check", f"{name}.yaml", "--players", 4, "--strict", "--json").json["cards"] == cards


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
