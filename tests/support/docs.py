"""Reading the manual, and running the commands in it."""

import re
import shlex
from pathlib import Path

ROOT = Path(__file__).parents[2]
PAGES = {path.name: path for path in (ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md")))}


def blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", PAGES[page].read_text("utf-8"), re.DOTALL)


def commands(page):
    lines = (shlex.split(line, comments=True) for block in blocks(page, "sh") for line in block.splitlines())
    return [words[1:] for words in lines if words[:1] == ["dixit"]]


def run_page(dixit, page, typed=""):
    """Run the page's commands in order. One with --strict is there to show a failure."""
    assert commands(page)
    for arguments in commands(page):
        dixit(*arguments, status=1 if "--strict" in arguments else 0, typed=typed)
