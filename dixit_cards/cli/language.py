"""Which language the playing commands speak."""

import locale
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Annotated, TextIO

import typer

from dixit_cards.cli.options import language_flag
from dixit_cards.errors import DixitError, UsageError
from dixit_cards.tables.language import ENGLISH, Language, best_language, find_language, language_names
from dixit_cards.text import fold, listed, quoted

Lang = Annotated[
    str | None,
    typer.Option(
        metavar="CODE", help="The players' language, such as en, fr or nl. Default: your locale's; English in a pipe."
    ),
]


def players_stream(as_json: bool) -> TextIO:
    """Where the players read. With --json, standard output holds only the document."""
    return sys.stderr if as_json else sys.stdout


def _locale_wishes() -> list[str]:
    """In the order in which GNU gettext reads them."""
    settings = (os.environ.get(name) for name in ("LC_ALL", "LC_MESSAGES", "LANG"))
    chosen = next(filter(None, settings), "")
    if sys.platform == "win32" and not chosen:
        import ctypes

        chosen = locale.windows_locale.get(ctypes.windll.kernel32.GetUserDefaultUILanguage(), "")
    if chosen in ("C", "POSIX"):  # which ask for no translation, whatever LANGUAGE says
        return []
    return [*os.environ.get("LANGUAGE", "").split(":"), chosen]


def _named_language(typed: str) -> Language:
    if language := find_language(typed):
        return language
    names = language_names()
    for code, name in names.items():
        if fold(name) == fold(typed):
            return best_language([code])
    known = listed(f"{code} ({name})" for code, name in names.items())
    raise UsageError(f"no language named {quoted(typed)}. There are {known}.")


def language_of(ctx: typer.Context, lang: str | None, as_json: bool) -> Language:
    if typed := lang or language_flag(ctx):
        return _named_language(typed)
    return best_language(_locale_wishes()) if players_stream(as_json).isatty() else ENGLISH


@contextmanager
def errors_in(language: Language) -> Iterator[None]:
    """Rules raise codes. This words those that end a command."""
    try:
        yield
    except UsageError:
        raise
    except DixitError as error:
        from dixit_cards.tables.sentences.notices import error_text

        raise DixitError(error_text(language, error)) from None
