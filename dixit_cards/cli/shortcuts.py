"""Reading text and paths from the command line without Typer's validation.

Typer hands every value to pydantic, whose loading takes a quarter of a quick command's time. A value that was left
out, a text and a path need no check. Numbers and choices still get Typer's.
"""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any, get_type_hints

# What makes a value of each type of parameter from the typed words.
_MAKERS: dict[object, Callable[[Any], object]] = {
    str: str,
    str | None: str,
    Path: Path,
    Path | None: Path,
    list[Path] | None: lambda words: [Path(word) for word in words],
}


def _process(parameter: Any, kind: object, validate: Callable[[Any, Any], Any], ctx: Any, typed: Any) -> Any:
    is_left_out = typed is None or typed in ((), [])
    if is_left_out and not parameter.required:
        takes_several = parameter.multiple or parameter.nargs != 1
        value: object = () if takes_several else None
    elif not is_left_out and kind in _MAKERS:
        value = _MAKERS[kind](typed)
    else:
        return validate(ctx, typed)
    return parameter.callback(ctx, parameter, value) if parameter.callback else value


def skip_needless_validation(command: Any, ctx: Any) -> None:
    """Call this before the command reads its arguments."""
    kinds = get_type_hints(command.callback)
    for parameter in command.get_params(ctx):
        parameter.process_value = partial(_process, parameter, kinds.get(parameter.name), parameter.process_value)
