"""The values of a stored file, YAML or JSON. Every one is text until its reader converts it, and knows its line.

So each damaged file gets the same kind of message: the file, the line, the key, and what was expected.
"""

import math
import re
import unicodedata
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from dixit_cards.errors import DixitError
from dixit_cards.text import did_you_mean, fold, listed, quoted, tidy

_NULLS = ("", "~", "null", "Null", "NULL")
_MOST_DIGITS = 4000  # a seed may be any number that Python reads from text
_WHOLE = re.compile(rf"[+-]?(\d{{1,{_MOST_DIGITS}}}|\d{{1,3}}(,\d{{3}}){{1,9}})(\.0)?")
_CURLY = re.compile("[“„‘«](.*)[”“’»]")
QUOTE_IT = "Put text that holds a colon, or starts with a sign such as [ { * & ! @ or a quote, in quotes."


class FileError(DixitError):
    """Its message starts with a file and a line."""


class NewerFormatError(FileError):
    """The file was written by a later release."""


def unquoted(typed: str) -> str:
    """Tidied, and without the curly quotes that word processors put in the place of straight ones."""
    curly = _CURLY.fullmatch(word := tidy(typed))
    return curly[1].strip() if curly else word


@dataclass(frozen=True, slots=True)
class Node:
    """One value of a file. Its methods convert it, or raise an error that names its file, line and key."""

    path: Path
    line: int
    key: str
    value: "str | list[Node] | dict[str, Node]"
    is_quoted: bool = False
    repeats: "tuple[Node, ...]" = ()  # the later values of keys that a mapping has twice
    span: tuple[int, int] = (0, 0)  # where a single YAML value starts and ends in its file's text

    @property
    def where(self) -> str:
        return f"{self.path}:{self.line}"

    def error(self, message: str) -> DixitError:
        return FileError(f"{self.where}: {message}")

    @contextmanager
    def blamed(self) -> Iterator[None]:
        """Errors within get this value's file and line, unless they name their own."""
        try:
            yield
        except FileError:
            raise
        except DixitError as error:
            raise self.error(str(error)) from None

    @property
    def is_null(self) -> bool:
        return not self.is_quoted and self.value in _NULLS

    @property
    def is_mapping(self) -> bool:
        return isinstance(self.value, dict)

    def text(self) -> str:
        if not isinstance(self.value, str):
            found = "a list" if isinstance(self.value, list) else "further keys"
            mend = QUOTE_IT if self.path.suffix.lower() in (".yaml", ".yml") else "Restore the file from a copy."
            raise self.error(f"{quoted(self.key)} takes one value, but has {found}. {mend}")
        return self.value

    def word(self) -> str:
        """Text that names something: tidied, and never empty."""
        if not (word := unquoted(self.text())):
            raise self.error(f"{quoted(self.key)} has no value. Write one after it, or remove the line.")
        return word

    def integer(self, least: int | None = None) -> int:
        word = self.text()
        is_bare_digits = word.isascii() and word.isdigit() and len(word) < _MOST_DIGITS
        if not is_bare_digits:
            word = unicodedata.normalize("NFKC", self.word()).replace("−", "-")
            if not _WHOLE.fullmatch(word):
                raise self.error(f"{quoted(self.key)} must be a whole number, not {quoted(word)}.")
        number = int(word.replace(",", "").removesuffix(".0"))
        if least is not None and number < least:
            raise self.error(f"{quoted(self.key)} must be {least} or more, not {number}.")
        return number

    def number(self, least: float = -math.inf, most: float = math.inf) -> float:
        try:
            number = float(self.word().removesuffix("%").replace("−", "-"))
        except ValueError:
            number = math.nan
        if not (math.isfinite(number) and least <= number <= most):
            wanted = f"from {least:g} to {most:g}" if math.isfinite(most) else "such as 12.5"
            raise self.error(f"{quoted(self.key)} must be a number {wanted}, not {quoted(self.word())}.")
        return number

    def choice(self, choices: Collection[str]) -> str:
        word = self.word()
        if fold(word) not in choices:
            raise self.error(
                f"{quoted(self.key)} is {listed(choices, 'or')}, not {quoted(word)}.{did_you_mean(word, choices)}"
            )
        return fold(word)

    def boolean(self) -> bool:
        return self.choice(("yes", "no", "true", "false", "on", "off")) in ("yes", "true", "on")

    def items(self) -> "list[Node]":
        """The members of a list. A single value counts as a list of one."""
        if isinstance(self.value, list):
            return self.value
        return [] if self.value == "" else [self]

    def words(self) -> "list[Node]":
        """Like `items`, but `a, b` without brackets counts as two members."""
        found = []
        for item in self.items():
            if isinstance(item.value, str) and "," in item.value:
                parts = (part for part in item.value.split(",") if part.strip())
                found += [Node(item.path, item.line, item.key, part.strip(), span=item.span) for part in parts]
            else:
                found.append(item)
        return found

    def _mapping(self) -> "dict[str, Node]":
        if not isinstance(self.value, dict):
            found = "a list" if isinstance(self.value, list) else quoted(self.value)
            place = f"under {quoted(self.key)}" if self.key else "here"
            raise self.error(f'expected "key: value" lines {place}, with a space after the colon; found {found}.')
        return self.value

    def entries(self) -> "list[Node]":
        """All values of a mapping whose keys the user chooses, including those of repeated keys."""
        return [*self._mapping().values(), *self.repeats]

    def pairs(self) -> "dict[str, Node]":
        """A mapping that has no key twice. Each value carries its key's line."""
        if self.repeats:
            raise _repeated(self.repeats[0], self._mapping()[self.repeats[0].key])
        return self._mapping()

    def required(self, key: str) -> "Node":
        """One value of a mapping whose other keys do not matter."""
        if key not in self.pairs():
            raise self.error(f"{quoted(key)} is missing. Restore the file from a copy.")
        return self.pairs()[key]

    def texts(self) -> tuple[str, ...]:
        """A list of texts, each exactly as it is written."""
        if not isinstance(self.value, list):
            raise self.error(f"{quoted(self.key)} must be a list.")
        return tuple(item.text() for item in self.value)

    def fields(self, required: Collection[str] = (), optional: Collection[str] = ()) -> "dict[str, Node]":
        """A mapping with known keys, whatever their case. An unknown or missing key is an error."""
        found: dict[str, Node] = {}
        for typed, node in self.pairs().items():
            key = typed if typed in required or typed in optional else fold(typed).replace("-", "_")
            if key not in required and key not in optional:
                known = [*required, *optional]
                mend = did_you_mean(typed, known) or f" The keys here are {listed(known)}."
                raise node.error(f"unknown key {quoted(typed)}.{mend}")
            if key in found:
                raise _repeated(node, found[key])
            found[key] = node
        for key in required:
            if key not in found:
                raise self.error(f'{quoted(key)} is missing. Add a line that starts with "{key}:".')
        return found


def _repeated(node: Node, first: Node) -> DixitError:
    return node.error(f"{quoted(node.key)} is repeated; it is also on line {first.line}. Keep one of them.")


def check_format(found: str, expected: str, where: str) -> None:
    """Refuse a file of another kind, or of a version later than `expected` (such as `dixit-deck/1`)."""
    kind, _, latest = expected.partition("/")
    found_kind, _, version = found.lower().replace(" ", "").partition("/")
    if found_kind != kind or not re.fullmatch("0*[1-9][0-9]{0,8}", version):
        raise DixitError(f"{where}: the format is {quoted(found)}, but a {expected} file is needed here.")
    if int(version) > int(latest):
        raise NewerFormatError(
            f"{where}: {found} is a newer format than this release reads ({expected}). Upgrade dixit-cards."
        )
