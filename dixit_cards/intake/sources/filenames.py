"""File names as other systems leave them: their encodings, their order and their clutter."""

import re
import unicodedata
from collections.abc import Sequence
from contextlib import suppress
from pathlib import PurePosixPath

from dixit_cards.text import fold, natural_key

_SYSTEM_NAMES = ("__macosx", "thumbs.db", "ehthumbs.db", "desktop.ini", "@eadir")
_BACK = re.compile("(card-?)?back")

# Windows names files in a zip by the code page of its language, and does not say which.
_CODE_PAGES = (
    ("cp437", ("LATIN",)),
    ("cp1252", ("LATIN",)),
    ("cp850", ("LATIN",)),
    ("cp866", ("CYRILLIC",)),
    ("cp932", ("CJK", "HIRAGANA", "KATAKANA", "FULLWIDTH")),
    ("gbk", ("CJK", "FULLWIDTH")),
)


def _reads_as(text: str, scripts: tuple[str, ...]) -> bool:
    """Whether every letter belongs to these scripts."""
    if scripts == ("LATIN",) and re.search(r"[^\x00-\x7f]{3}", text):
        return False  # three accented letters in a row come from another script that was misread
    return all(sign.isascii() or sign in "’–°№" or unicodedata.name(sign, "").startswith(scripts) for sign in text)


def decode_names(names: Sequence[bytes]) -> list[str]:
    r"""UTF-8 where it is valid, and for the rest the one code page in which they read as words.

    >>> decode_names([b"r\x88ve.jpg"]), decode_names([b"\xe9t\xe9.jpg"]), decode_names([b"\xaa\xae\xe2.jpg"])
    (['rêve.jpg'], ['été.jpg'], ['кот.jpg'])
    """
    decoded: dict[bytes, str] = {}
    for name in names:
        with suppress(UnicodeDecodeError):
            decoded[name] = name.decode()
    rest = b"/".join(name for name in names if name not in decoded)
    pages = (page for page, scripts in _CODE_PAGES if _reads_as(rest.decode(page, "replace"), scripts))
    page = next(pages, "cp850")
    return [decoded.get(name) or name.decode(page, "replace") for name in names]


def is_system_clutter(name: str) -> bool:
    parts = (part for part in name.split("/") if part not in (".", ".."))
    return any(part.startswith(".") or part.lower() in _SYSTEM_NAMES for part in parts)


def is_back(name: str) -> bool:
    return bool(_BACK.fullmatch(fold(PurePosixPath(name).stem)))


def path_order(name: str) -> list[object]:
    """Natural order, folder by folder. A file's ending counts last, so card.png comes before card 2.jpg."""
    path = PurePosixPath(name)
    return [natural_key(part) for part in (*path.parts[:-1], path.stem, path.suffix)]
