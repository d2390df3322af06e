"""What a set or deck may be called. A name becomes a file name, on any system."""

import re

from dixit_cards import limits
from dixit_cards.errors import DixitError
from dixit_cards.text import quoted, tidy

RECIPE_SUFFIXES = (".yaml", ".yml")

# Commas separate names in lists; the rest are paths, or are forbidden in a file name on Windows.
_FORBIDDEN = re.compile('[/\\\\:*?"<>|,\ufffd]')
_DEVICES = re.compile(r"(con|prn|aux|nul|com\d|lpt\d)(\..*)?", re.IGNORECASE)
_MOST_BYTES = 200  # most disks allow 255 for a file name, with its ending
_STEM_CHARACTERS = 40


def _fault(name: str) -> str | None:
    """Why a name cannot be used, if it cannot."""
    if "/" in name or "\\" in name:
        return "it holds a path"
    if sign := _FORBIDDEN.search(name):
        return f"it has the sign {sign[0]}"
    if not name:
        return "it is empty"
    if name[0] in ".-" or name[-1] == ".":
        return "it starts with a dot or dash, or ends with a dot"
    if len(name) > limits.NAME_CHARACTERS or len(name.encode()) > _MOST_BYTES:
        return f"it is longer than {limits.NAME_CHARACTERS} characters"
    if name.lower().endswith(RECIPE_SUFFIXES):
        return "it ends in .yaml or .yml, so it would be taken for a recipe's file"
    return "Windows does not allow it as a file name" if _DEVICES.fullmatch(name) else None


def valid_name(typed: str) -> str:
    name = tidy(typed)
    if fault := _fault(name):
        raise DixitError(
            f"{quoted(typed)} cannot be a name: {fault}. Use letters, digits and dashes, as in family-night."
        )
    return name


def file_stem(text: str) -> str:
    """Any text as a part of a file's name."""
    return _FORBIDDEN.sub("-", tidy(text))[:_STEM_CHARACTERS].strip(". ") or "game"
