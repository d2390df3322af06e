"""Making a command of a function, with what all commands share: grouped help, examples and --library."""

import inspect
from collections.abc import Callable
from pathlib import Path
from typing import Annotated, Any

import typer
from typer.core import TyperCommand

from dixit_cards.cli.options import LIBRARY_HELP
from dixit_cards.cli.shortcuts import skip_needless_validation


class _Command(TyperCommand):
    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        """An option whose metavar is in brackets, as in --resume [FILE], may stand alone. Its value is then empty."""
        may_stand_alone = {flag for one in self.params if (one.metavar or "").startswith("[") for flag in one.opts}
        words = list(args)
        for place, word in enumerate(words):
            has_value = place + 1 < len(words) and not words[place + 1].startswith("-")
            if word.startswith("--") and word in may_stand_alone and not has_value:
                words[place] = f"{word}="
        skip_needless_validation(self, ctx)
        return super().parse_args(ctx, words)

    def format_options(self, ctx: Any, formatter: Any) -> None:
        """Options stand under the headings that their `rich_help_panel` names. Those without one come first."""
        groups: dict[str, list[tuple[str, str]]] = {"Arguments": [], "Options": []}
        for parameter in self.get_params(ctx):
            if row := parameter.get_help_record(ctx):
                usual = "Options"
                if parameter.param_type_name == "argument":
                    name, text = row
                    usual, row = "Arguments", (name.partition(" <")[0], text)  # without its Python type
                groups.setdefault(getattr(parameter, "rich_help_panel", None) or usual, []).append(row)
        for heading, rows in groups.items():
            if rows:
                with formatter.section(heading):
                    formatter.write_dl(rows)


def _pass_up(ctx: typer.Context, library: Path | None) -> None:
    if library:
        ctx.find_root().params["library"] = library


def _library_option() -> Any:
    """--library after a command, where it means what it does before one. Typer builds options only from functions."""
    option = typer.Option(metavar="DIR", help=LIBRARY_HELP, callback=_pass_up, is_eager=True)

    def holder(library: Annotated[Path | None, option] = None) -> None:
        """Never called."""

    single = typer.Typer(add_completion=False)
    single.command()(holder)
    (parameter,) = typer.main.get_command(single).params
    parameter.expose_value = False
    return parameter


def build_command(name: str, summary: str, function: Callable[..., None]) -> Any:
    """The function's docstring continues the summary, and may end with "Examples:"."""
    text, _, examples = (inspect.getdoc(function) or "").partition("Examples:")
    # A line of only \b keeps the paragraph under it from being wrapped.
    epilog = f"\b\nExamples:{examples}" if examples else None
    single = typer.Typer(add_completion=False, rich_markup_mode=None)
    single.command(name, cls=_Command, help=f"{summary}\n\n{text}", epilog=epilog)(function)
    command = typer.main.get_command(single)
    command.params.append(_library_option())
    return command
