"""Reading YAML as people type it, into nodes, and writing it.

YAML 1.1's own conversions turn `017` into 15 and `no` into false, so the tree is built here from the
parser's events. That is also where size, depth and aliases are bounded.
"""

import json
import re
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

import yaml

from dixit_cards import limits
from dixit_cards.errors import DixitError
from dixit_cards.storage.files import decode_typed, read_limited, refuse_git_conflict
from dixit_cards.storage.nodes import QUOTE_IT, Node, check_format
from dixit_cards.text import fold, quoted

_Parser = getattr(yaml, "CBaseLoader", yaml.BaseLoader)
_ODD_SPACE = re.compile("^[ \u00a0\u3000]*(-[\u00a0\u3000])?|(?<=:)\u00a0", re.MULTILINE)
_NEEDS_NO_QUOTES = re.compile(r"\w[\w./ -]*")
_ANCHOR_VALUE_AND_SPACE = re.compile(r"(&\S+\s+)?.*?(\s*)", re.DOTALL)


class _Builder:
    def __init__(self, path: Path, events: Iterator[Any]) -> None:
        self.path = path
        self.events = events
        self.anchors: dict[str, tuple[Node, int]] = {}
        self.values = 0

    def build(self, event: Any, key: str, depth: int, line: int | None = None) -> Node:
        line = line or event.start_mark.line + 1
        before = self.values
        self.values += 1
        if isinstance(event, yaml.AliasEvent):
            if event.anchor not in self.anchors:
                raise self.error(
                    line, f"{quoted(f'*{event.anchor}')} starts with *, which YAML does not read as text. {QUOTE_IT}"
                )
            known, size = self.anchors[event.anchor]
            self.values += size
            node = Node(self.path, line, key, known.value, known.is_quoted, known.repeats, known.span)
        elif event.tag and not event.tag.startswith("tag:yaml.org,2002:"):
            raise self.error(line, f"{quoted(event.tag)} starts with !, which YAML does not read as text. {QUOTE_IT}")
        elif isinstance(event, yaml.ScalarEvent):
            assert event.start_mark and event.end_mark
            span = event.start_mark.index, event.end_mark.index
            node = Node(self.path, line, key, event.value, bool(event.style), span=span)
        elif depth >= limits.YAML_DEPTH:
            raise self.error(line, f"nested deeper than the limit of {limits.YAML_DEPTH} levels.")
        elif isinstance(event, yaml.SequenceStartEvent):
            node = Node(self.path, line, key, [self.build(item, key, depth + 1) for item in self.members()])
        else:
            node = self.mapping(line, key, depth)
        if self.values > limits.YAML_VALUES:
            raise self.error(line, f"more than the limit of {limits.YAML_VALUES:,} values, aliases counted.")
        if event.anchor and not isinstance(event, yaml.AliasEvent):
            self.anchors[event.anchor] = node, self.values - before
        return node

    def mapping(self, line: int, outer_key: str, depth: int) -> Node:
        pairs: dict[str, Node] = {}
        repeats = []
        for event in self.members():
            key = self.build(event, outer_key, depth + 1)
            name = key.text()
            node = self.build(next(self.events), name, depth + 1, key.line)
            if pairs.setdefault(name, node) is not node:
                repeats.append(node)
        return Node(self.path, line, outer_key, pairs, repeats=tuple(repeats))

    def members(self) -> Iterator[Any]:
        while not isinstance(event := next(self.events), yaml.CollectionEndEvent):
            yield event

    def error(self, line: int, message: str) -> DixitError:
        return DixitError(f"{self.path}:{line}: {message}")


def _syntax_error(path: Path, text: str, error: yaml.YAMLError) -> DixitError:
    lines = text.split("\n")
    if not isinstance(error, yaml.MarkedYAMLError) or error.problem_mark is None:
        odd = yaml.reader.Reader.NON_PRINTABLE.search(text)
        line = text.count("\n", 0, odd.start() if odd else 0) + 1
        return DixitError(f"{path}:{line}: a control character, which YAML does not allow. Retype the line.")
    index = min(error.problem_mark.line, len(lines) - 1)
    context = error.context or ""
    if lines[index].startswith("```"):
        return DixitError(
            f"{path}:{index + 1}: the ``` lines around a pasted example are not YAML. Remove those lines."
        )
    if re.match(r"[ -]*\t", lines[index]) or ("\t" in lines[index] and "token" in context):
        return DixitError(f"{path}:{index + 1}: a tab. YAML is indented with spaces: replace it with two.")
    if error.context_mark and ("flow" in context or "quoted" in context):
        index, mend = error.context_mark.line, "Close the bracket or quote, and put commas between values."
    elif error.context_mark and "simple key" in context:
        index, mend = error.context_mark.line, 'Write it as "key: value", with a space after the colon.'
    else:
        mend = f"Check the indentation, and the space after each colon and dash. {QUOTE_IT}"
    index = min(index, text.rstrip().count("\n"))
    if re.match(r" *-[^\s-]", lines[index]):
        mend = "Put a space after the dash."
    return DixitError(f"{path}:{index + 1}: cannot read {quoted(lines[index].strip())}. {mend}")


def parse(text: str, path: Path) -> Node:
    """The one document in `text`; `path` is for messages."""
    refuse_git_conflict(text, path)
    if "\u00a0" in text or "\u3000" in text:
        # Web pages and some keyboards indent with spaces that YAML takes for letters.
        text = _ODD_SPACE.sub(lambda found: re.sub(r"\s", " ", found[0]), text)
    builder = _Builder(path, iter(yaml.parse(text, Loader=_Parser)))
    root = None
    try:
        for event in builder.events:
            if isinstance(event, yaml.NodeEvent) and (node := builder.build(event, "", 0)).value != "":
                if root is not None:
                    raise node.error('a second document starts here. Remove the "---" above it.')
                root = node
    except yaml.YAMLError as error:
        raise _syntax_error(path, text, error) from None
    return root or Node(path, 1, "", {})


def read_text(path: Path) -> str:
    return decode_typed(read_limited(path, limits.YAML_BYTES), path)


def read(path: Path) -> Node:
    return parse(read_text(path), path)


def load(path: Path, expected_format: str, text: str | None = None) -> Node:
    """Read a file whose `format`, if it names one, is `expected_format` or an earlier version of it.

    `text` stands in for what the file holds.
    """
    root = read(path) if text is None else parse(text, path)
    for key, node in root.pairs().items():
        if fold(key) == "format":
            check_format(node.word(), expected_format, node.where)
    return root


def written(value: str) -> str:
    """A single value as it may stand anywhere in a file."""
    return value if _NEEDS_NO_QUOTES.fullmatch(value) else json.dumps(value, ensure_ascii=False)


def with_values(text: str, values: Mapping[tuple[int, int], str]) -> str:
    """The text with other single values at these spans of its nodes. All else stays, comments too."""
    for (start, end), value in sorted(values.items(), reverse=True):
        old = _ANCHOR_VALUE_AND_SPACE.fullmatch(text, start, end)
        assert old
        text = f"{text[:start]}{old[1] or ''}{written(value)}{old[2]}{text[end:]}"
    return text


class Row(dict[str, Any]):
    """A mapping that `dump` writes on one line."""


class Inline(list[Any]):
    """A list that `dump` writes on one line."""


class _Dumper(yaml.SafeDumper):
    def ignore_aliases(self, data: Any) -> bool:
        return True

    def increase_indent(self, flow: bool = False, indentless: bool = False) -> None:
        super().increase_indent(flow, False)


class _QuickDumper(getattr(yaml, "CSafeDumper", yaml.SafeDumper)):  # type: ignore[misc]
    def ignore_aliases(self, data: Any) -> bool:
        return True


for _dumper in (_Dumper, _QuickDumper):
    _dumper.add_representer(Row, lambda out, row: out.represent_mapping("tag:yaml.org,2002:map", row, True))
    _dumper.add_representer(Inline, lambda out, row: out.represent_sequence("tag:yaml.org,2002:seq", row, True))


def dump(document: Mapping[str, Any], *, for_editing: bool = False) -> bytes:
    """UTF-8 YAML in the given key order. `for_editing` indents lists as people do, and is slower."""
    dumper = _Dumper if for_editing else _QuickDumper
    text: str = yaml.dump(dict(document), Dumper=dumper, sort_keys=False, allow_unicode=True, width=2**30)
    return text.encode()
