"""The languages that players read. Each but English is one gettext catalogue, `locales/CODE.po`.

A catalogue is read as it is, when it is first needed, so there is no compiled file to forget.
"""

import ctypes
import io
import locale
import os
import sys
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache
from gettext import GNUTranslations, NullTranslations
from pathlib import Path

import polib

from dixit_cards.errors import UsageError
from dixit_cards.text import fold, listed, quoted

LOCALES = Path(__file__).parent / "locales"


def translatable(message: str) -> str:
    """Marks a constant for the catalogues. It is translated where it is used."""
    return message


@dataclass(frozen=True)
class Language:
    """Messages are whole English sentences, with placeholders such as `{name}`."""

    code: str
    translations: NullTranslations

    def gettext(self, message: str, /, **values: object) -> str:
        """Without values, the placeholders are left for the caller to fill."""
        translated = self.translations.gettext(message)
        return _filled(translated, message, values) if values else translated

    def ngettext(self, singular: str, plural: str, count: int, /, **values: object) -> str:
        """The form that suits `count`, which also fills `{count}`."""
        translated = self.translations.ngettext(singular, plural, count)
        return _filled(translated, singular if count == 1 else plural, {"count": count, **values})

    def pgettext(self, context: str, message: str, /) -> str:
        return self.translations.pgettext(context, message)

    @property
    def name(self) -> str:
        # Translators: the name of your own language, in that language.
        return self.gettext("English")

    def listed(self, items: Iterable[str]) -> str:
        """
        >>> ENGLISH.listed(["Ana", "Ben", "Cy"])
        'Ana, Ben and Cy'
        """
        return self._joined(translatable("{others} and {last}"), list(items))

    def either(self, items: Iterable[str]) -> str:
        return self._joined(translatable("{others} or {last}"), list(items))

    def _joined(self, pattern: str, items: list[str]) -> str:
        if len(items) < 2:
            return "".join(items)
        return self.gettext(pattern, others=", ".join(items[:-1]), last=items[-1])


def _filled(translated: str, english: str, values: dict[str, object]) -> str:
    try:
        return translated.format(**values)
    except (KeyError, IndexError, ValueError):
        return english.format(**values)  # a mistyped placeholder in a catalogue must not stop a game


ENGLISH = Language("en", NullTranslations())


def language_codes() -> list[str]:
    return [ENGLISH.code, *sorted(path.stem for path in LOCALES.glob("*.po"))]


@cache
def _load(code: str) -> Language:
    if code == ENGLISH.code:
        return ENGLISH
    compiled = io.BytesIO(polib.pofile(LOCALES / f"{code}.po", encoding="utf-8").to_binary())
    return Language(code, GNUTranslations(compiled))


def language_names() -> dict[str, str]:
    """Each code, with the language's name for itself."""
    return {code: _load(code).name for code in language_codes()}


def find_language(tag: str) -> Language | None:
    """The language for a browser's tag or a locale's name, such as `fr-BE` or `nl_NL.UTF-8`."""
    with_region = tag.strip().partition(".")[0].partition("@")[0].replace("-", "_").lower()
    codes = {code.lower(): code for code in language_codes()}
    code = codes.get(with_region) or codes.get(with_region.partition("_")[0])
    return _load(code) if code else None


def best_language(wishes: Iterable[str]) -> Language:
    """The first of them that there is, or else English."""
    return next(filter(None, map(find_language, wishes)), ENGLISH)


def _locale_wishes() -> list[str]:
    """In the order in which GNU gettext reads them."""
    settings = (os.environ.get(name) for name in ("LC_ALL", "LC_MESSAGES", "LANG"))
    chosen = next(filter(None, settings), "")
    if sys.platform == "win32" and not chosen:
        chosen = locale.windows_locale.get(ctypes.windll.kernel32.GetUserDefaultUILanguage(), "")
    if chosen in ("C", "POSIX"):  # which ask for no translation, whatever LANGUAGE says
        return []
    return [*os.environ.get("LANGUAGE", "").split(":"), chosen]


def named_language(typed: str) -> Language:
    """By its code, or by its name for itself."""
    if language := find_language(typed):
        return language
    names = language_names()
    for code, name in names.items():
        if fold(name) == fold(typed):
            return best_language([code])
    known = listed(f"{code} ({name})" for code, name in names.items())
    raise UsageError(f"no language named {quoted(typed)}. There are {known}.")


def locale_language() -> Language:
    """The language that this computer is set to, or else English."""
    return best_language(_locale_wishes())
