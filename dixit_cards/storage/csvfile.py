"""Tables as spreadsheets open and save them.

A spreadsheet runs `=1+1`, and turns `007` or `May 1974` into a number or a date. Such text is written with an
apostrophe before it, and read without.
"""

import csv
import io
import re
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path

from dixit_cards import limits
from dixit_cards.errors import DixitError, UsageError
from dixit_cards.storage.files import decode_typed, read_limited, refuse_existing, refuse_git_conflict, write_atomic
from dixit_cards.text import fold

# Excel's plain CSV on a Mac, and on a Russian, Japanese or Chinese Windows. They are not read, since a short table in
# Windows-1252 can pass for one of them: "café" would be stored as "cafÈ".
_OTHER_CODE_PAGES = ("mac-roman", "cp1251", "cp932", "gb18030")
_WORKBOOK_STARTS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")  # a zip, and Excel's older container
# In English, French, Dutch and German, as `fold` spells them.
_TRUTHS = ("true", "false", "vrai", "faux", "waar", "onwaar", "wahr", "falsch")
_MONTHS = (
    " january february march april may june july august september october november december"
    " janvier fevrier mars avril mai juin juillet aout septembre octobre novembre decembre"
    " januari februari maart mrt mei juni juli augustus oktober marz dezember"
)
_BESIDE_NUMBERS = ("a", "p", "am", "pm", "e", "t", "eur")  # as in 5 pm, 1e5 and 2026-05-01T12:00


def _is_misread(text: str) -> bool:
    """Whether a spreadsheet may take this for something else than text.

    >>> [text for text in ("=A1", "3-4", "Sept 1974", "Oma, 1974", "'t Huis", "May") if _is_misread(text)]
    ['=A1', '3-4', 'Sept 1974']
    """
    bare = fold(text.lstrip("' "))
    if bare.startswith(("=", "+", "-", "@", "#")) or bare in _TRUTHS:
        return True
    words = re.findall(r"[^\W\d]+", bare)
    return any(map(str.isdigit, bare)) and all(word in _BESIDE_NUMBERS or f" {word}" in _MONTHS for word in words)


def write(path: Path, header: Sequence[str], rows: Iterable[Sequence[object]], overwrite: bool) -> None:
    """With the byte order mark by which Excel knows UTF-8."""
    if path.suffix.lower() != ".csv":
        raise UsageError(f"--csv takes a file that ends in .csv, not {path}.")
    refuse_existing(path, overwrite)
    writer = csv.writer(text := io.StringIO())
    for row in (header, *rows):
        writer.writerow(f"'{cell}" if isinstance(cell, str) and _is_misread(cell) else cell for cell in row)
    path.parent.mkdir(parents=True, exist_ok=True)
    write_atomic(path, text.getvalue().encode("utf-8-sig"))


def workbook_error(path: Path) -> DixitError:
    return DixitError(f"{path} is a workbook. In your spreadsheet program, save it as CSV (UTF-8), and use that file.")


def _rows(text: str, separator: str, path: Path, strict: bool) -> list[list[str]]:
    rows: list[list[str]] = []
    try:
        for row in csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True, strict=strict):
            rows.append([cell[1:] if cell.startswith("'") and _is_misread(cell) else cell for cell in row])
    except csv.Error:
        if strict:
            raise DixitError(
                f"{path}, row {len(rows) + 1}: a quote is out of place. "
                'Put a whole cell in quotes, and double those inside it: "the ""old"" mill".'
            ) from None
    return rows


def read(path: Path, is_header: Callable[[list[str]], bool]) -> list[tuple[int, list[str]]]:
    """The header and the rows under it, each with its number as a spreadsheet shows it. Empty if there is no header.

    The separator is the one that makes a header.
    """
    content = read_limited(path, limits.TABLE_BYTES)
    if content.startswith(_WORKBOOK_STARTS):
        raise workbook_error(path)
    text = decode_typed(content, path, refused=_OTHER_CODE_PAGES)
    refuse_git_conflict(text, path)
    for separator in ",;\t|":
        for start, row in enumerate(_rows(text, separator, path, strict=False)):
            if is_header(row):
                return list(enumerate(_rows(text, separator, path, strict=True), 1))[start:]
    return []
