"""Every command that a message, a help text or the manual suggests can be typed as it stands."""

import ast
import re
import shlex

import pytest
import typer

from dixit_cards.cli.app import COMMANDS, app
from tests.support.docs import ROOT

# A suggestion stands in backticks, after a colon, or on a line of its own.
SUGGESTION = re.compile(rf"(?:`|: |^ *|\$ )dixit ((?:{'|'.join(COMMANDS)})\b[^`\n]*)", re.MULTILINE)
FILLED_IN = "7"  # in place of what a message fills in: it is a name, a number and a path at once
CHOICES = {"--backs": "long-edge"}


def text_of(node):
    if isinstance(node, ast.Constant):
        return node.value if isinstance(node.value, str) else ""
    return "".join(text_of(part) if isinstance(part, ast.Constant) else FILLED_IN for part in node.values)


def messages(path):
    """Its strings, apart from docstrings that users never see."""
    tree = ast.parse(path.read_text("utf-8"))
    nodes = list(ast.walk(tree))
    parts = {part for node in nodes if isinstance(node, ast.JoinedStr) for part in node.values}
    docstrings = {node.value for node in nodes if isinstance(node, ast.Expr)}
    for node in nodes:
        if isinstance(node, ast.Constant | ast.JoinedStr) and node not in parts:
            text = text_of(node)
            if node not in docstrings or "Examples:" in text:
                yield text


def suggestions():
    for path in sorted((ROOT / "dixit_cards").rglob("*.py")):
        for text in messages(path):
            yield from ((path.name, found.strip()) for found in SUGGESTION.findall(text))


def parse(suggestion):
    suggestion = re.sub(r"%\(\w+\)[sd]|\{\w*\}|\bN\b", FILLED_IN, suggestion)
    name, *words = shlex.split(suggestion)
    words = [CHOICES.get(before, word) for before, word in zip([name, *words], words, strict=False)]
    group = typer.main.get_command(app)
    with group.make_context("dixit", [name]) as root:
        group.get_command(root, name).make_context(name, words, parent=root)


def test_each_suggested_command_parses():
    found, faults = set(suggestions()), []
    for module, suggestion in sorted(found):
        if "--help" not in suggestion:
            try:
                parse(suggestion)
            except Exception as error:
                faults.append(f"{module}: dixit {suggestion}: {error}")
    assert len(found) > 60
    assert not faults, "\n".join(faults)


@pytest.mark.parametrize("suggestion", ["rotate SET", "show --cards", "import x --synch"])
def test_a_command_that_lacks_a_part_is_noticed(suggestion):
    with pytest.raises(Exception, match=r"(?i)missing|no such option"):
        parse(suggestion)
