"""Reading plainly valid values from the command line without Typer's validation.

Typer hands every value to pydantic, whose loading takes a quarter of a quick command's time. Whatever might be wrong
still goes there, so the errors are Typer's own.
"""

from collections.abc import Callable
from enum import StrEnum
from functools import partial
from pathlib import Path
from types import NoneType, UnionType
from typing import Any, get_args, get_type_hints

_MOST_DIGITS = 18


def _without_none(kind: Any) -> Any:
    if not isinstance(kind, UnionType):
        return kind
    return next(member for member in get_args(kind) if member is not NoneType)


def _number(parameter: Any, typed: str) -> int | None:
    if not (typed.isascii() and typed.isdigit() and len(typed) <= _MOST_DIGITS):
        return None
    number = int(typed)
    is_too_small = parameter.min is not None and number < parameter.min
    is_too_large = parameter.max is not None and number > parameter.max
    return None if is_too_small or is_too_large else number


def _plain_value(parameter: Any, kind: Any, typed: Any) -> object | None:
    """None if it needs validating."""
    if kind is str:
        return str(typed)
    if kind is Path:
        return Path(typed)
    if kind == list[Path]:
        return [Path(word) for word in typed]
    if kind is int:
        return _number(parameter, str(typed))
    if isinstance(kind, type) and issubclass(kind, StrEnum):
        return next((choice for choice in kind if choice == typed), None)
    return None


def _process(parameter: Any, kind: Any, validate: Callable[[Any, Any], Any], ctx: Any, typed: Any) -> Any:
    value: object
    if typed is None or typed in ((), []):
        if parameter.required:
            return validate(ctx, typed)
        takes_several = parameter.multiple or parameter.nargs != 1
        value = () if takes_several else None
    elif (value := _plain_value(parameter, kind, typed)) is None:
        return validate(ctx, typed)
    return parameter.callback(ctx, parameter, value) if parameter.callback else value


def skip_needless_validation(command: Any, ctx: Any) -> None:
    """Call this before the command reads its arguments."""
    kinds = get_type_hints(command.callback)
    for parameter in command.get_params(ctx):
        kind = _without_none(kinds.get(parameter.name))
        parameter.process_value = partial(_process, parameter, kind, parameter.process_value)
