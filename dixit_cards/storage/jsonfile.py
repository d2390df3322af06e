"""Stored JSON, read into the same nodes as YAML so that both are validated in one way."""

import json
from pathlib import Path
from typing import Any

from dixit_cards import limits
from dixit_cards.errors import DixitError
from dixit_cards.storage.files import decode_typed, read_limited
from dixit_cards.storage.nodes import Node, check_format


def _node(value: Any, path: Path, line: int, key: str) -> Node:
    """A key whose value is null counts as absent."""
    if isinstance(value, dict):
        pairs = {name: _node(item, path, line, name) for name, item in value.items() if item is not None}
        return Node(path, line, key, pairs)
    if isinstance(value, list):
        return Node(path, line, key, [_node(item, path, line, key) for item in value])
    if isinstance(value, str):
        return Node(path, line, key, value, is_quoted=True)
    return Node(path, line, key, json.dumps(value))


def parse(text: str, path: Path, line: int = 1) -> Node | None:
    """The JSON object in `text`, or None if it holds none. `path` and `line` are for messages."""
    try:
        document = json.loads(text)
        return _node(document, path, line, "") if isinstance(document, dict) else None
    except (ValueError, RecursionError):
        return None


def load(path: Path, expected_format: str) -> Node:
    """Read a file whose `format` is `expected_format` or an earlier version of it."""
    root = parse(decode_typed(read_limited(path, limits.YAML_BYTES), path), path)
    if root is None:
        raise DixitError(f"{path} is damaged: it is not a JSON object. Restore it from a copy, or remove it.")
    check_format(root.required("format").text(), expected_format, str(path))
    return root
